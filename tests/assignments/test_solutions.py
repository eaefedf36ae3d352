"""The solutions against SciPy, scikit-learn, quadrature, enumeration and optimisation."""

from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, optimize, special, stats
from scipy.spatial.distance import cdist
from sklearn import cluster, linear_model, metrics

from mixbook.assignments.inputs import random_mixture, random_responsibilities
from mixbook.assignments.key import load_key
from mixbook.assignments.release import whole_notebook, whole_release
from mixbook.assignments.source import graded_cells
from mixlib.datasets import load, standardise

ROOT = Path(__file__).parents[2]
RNG = np.random.default_rng(0)
WEIGHTS, MEANS, COVS = random_mixture(RNG, 3, 2)
X, RESP = RNG.normal(size=(30, 2)), random_responsibilities(RNG, 30, 3)
GRID = np.linspace(-20, 20, 401)
LABELS = np.append(np.arange(29) % 3, 3)  # the last point is alone
BITS, COINS = RNG.integers(2, size=(30, 4)).astype(float), RNG.uniform(0.1, 0.9, (3, 4))
PHI = RNG.normal(size=(30, 4))
T = PHI @ [1, -2, 0.5, 1] + RNG.normal(size=30)
TABLE = RNG.normal(-3, 1, (3, 4))
normal = stats.multivariate_normal


def solution(name, function):
    namespace = {"np": np}
    for task in load_key(ROOT, name).values():
        exec(task.solution, namespace)
    return namespace[function]


def density(x, y):
    points = np.stack(np.broadcast_arrays(x, y), axis=-1)
    return sum(WEIGHTS[k] * normal.pdf(points, MEANS[k], COVS[k]) for k in range(3))


def q_function(covs):
    return sum(RESP[:, k] @ normal.logpdf(X, MEANS[k], covs[k]) for k in range(3))


def test_log_gaussian_agrees_with_scipy():
    got = solution("gaussian-em", "log_gaussian")(X, MEANS[0], COVS[0])
    assert_allclose(got, normal.logpdf(X, MEANS[0], COVS[0]))


@pytest.mark.parametrize("nudge", [-1e-4, 1e-4])
def test_constrained_covariances_maximise_q(nudge):
    tied = solution("gaussian-em", "tied_covariance")(X, RESP, MEANS)
    for direction in (np.diag([1, 0]), np.diag([0, 1]), 1 - np.eye(2)):
        assert q_function([tied + nudge * direction] * 3) < q_function([tied] * 3)
    scales = solution("gaussian-em", "component_scales")(X, RESP, MEANS, COVS[0])
    best = q_function(np.multiply.outer(scales, COVS[0]))
    for direction in np.eye(3):
        assert q_function(np.multiply.outer(scales + nudge * direction, COVS[0])) < best


def test_moments_and_projection_agree_with_quadrature():
    x, y = (axis.ravel() for axis in np.meshgrid(GRID, GRID))
    mean, cov = solution("marginal-mixture", "mixture_moments")(WEIGHTS, MEANS, COVS)
    assert_allclose(mean, np.average([x, y], axis=1, weights=density(x, y)))
    assert_allclose(cov, np.cov([x, y], aweights=density(x, y), bias=True))
    project = solution("marginal-mixture", "projected_density")
    got = project(np.array([0.7]), np.array([2.0, 1.0]), WEIGHTS, MEANS, COVS)
    assert_allclose(got, np.trapezoid(density(GRID, 0.7 - 2 * GRID), GRID))


def test_forecast_agrees_with_quadrature():
    name, x_a = "conditional-mixture", 0.4
    condition = solution(name, "condition_gaussian")
    parts = [condition(MEANS[k], COVS[k], np.array([0]), np.array([x_a])) for k in range(3)]
    m, v = (np.ravel(values) for values in zip(*parts, strict=True))
    marginals = stats.norm.pdf(x_a, MEANS[:, 0], np.sqrt(COVS[:, 0, 0]))
    lambdas = solution(name, "line_3")(WEIGHTS, marginals)
    mean, sd = solution(name, "forecast")(lambdas[None], m[None], v)
    assert_allclose(mean, np.average(GRID, weights=density(x_a, GRID)))
    assert_allclose(sd**2, np.cov(GRID, aweights=density(x_a, GRID), bias=True))
    (t,) = solution(name, "quantiles")(np.array([0.3]), lambdas, m, v)
    below = integrate.quad(lambda y: density(x_a, y), -20, t)[0]
    assert_allclose(below / np.trapezoid(density(x_a, GRID), GRID), 0.3)


def test_interval_weights_agree_with_quadrature():
    m, v = MEANS[:, 0], COVS[:, 0, 0]
    joint = integrate.quad_vec(lambda x: WEIGHTS * stats.norm.pdf(x, m, np.sqrt(v)), -1, 2)[0]
    got = solution("conditional-mixture", "weights_given_interval")(-1, 2, WEIGHTS, m, v)
    assert_allclose(got, joint / joint.sum())


def argmax(function, size):
    start = np.zeros(size)
    return optimize.minimize(lambda u: -function(u), start, jac="3-point", tol=1e-9).x


def test_k_means_agrees_with_scikit_learn():
    theirs = cluster.KMeans(3, init=X[:3], tol=0).fit(X)
    centres, history = solution("k-means", "fit")(X, X[:3], 100)
    assert_allclose(centres, theirs.cluster_centers_)
    assert_allclose(history[-1], theirs.inertia_)
    got = solution("k-means", "silhouettes")(cdist(X, X), LABELS, 4)
    assert_allclose(got, metrics.silhouette_samples(X, LABELS))


def test_what_k_means_says_of_the_penguins():
    penguins = load("penguins")
    best = cluster.KMeans(3, n_init=20, random_state=0).fit(standardise(penguins))
    assert round(best.inertia_, 2) == 379.39
    species = np.repeat(["Adelie", "Gentoo", "Chinstrap"], [151, 123, 68])
    assert list(penguins.labels["species"]) == list(species)


def test_online_update_agrees_with_mini_batches_of_one():
    theirs = cluster.MiniBatchKMeans(3, init=X[:3], reassignment_ratio=0).partial_fit(X[:3])
    for x in X[3:]:
        theirs.partial_fit([x])
    centres, _ = solution("k-means", "absorb")(X[3:], X[:3], np.ones(3))
    assert_allclose(centres, theirs.cluster_centers_)


def test_candidates_moves_and_medoids_agree_with_trying_them():
    squared = cdist(X, X, "sqeuclidean")
    odds, after = solution("k-means", "candidates")(X, X[:2])
    assert_allclose(after, [squared[[0, 1, m]].min(axis=0).sum() for m in range(30)])
    assert_allclose(odds * after[0], squared[:2].min(axis=0))

    def distortion(z):  # from pairs of points, with no means
        return np.sum(squared * (z[:, None] == z) / np.bincount(z)[z]) / 2

    changes = solution("k-means", "move_costs")(X, LABELS, 4)
    for n, k in np.ndindex(changes.shape):
        moved = np.where(np.arange(30) == n, k, LABELS)
        assert_allclose(distortion(LABELS) + changes[n, k], distortion(moved))
    V = squared + np.arange(30)
    choices = product(*(np.flatnonzero(k == LABELS) for k in range(4)))
    best = min(choices, key=lambda rows: V[range(30), np.take(rows, LABELS)].sum())
    assert tuple(solution("k-means", "update_medoids")(V, LABELS, 4)) == best


def test_bernoulli_inference_agrees_with_enumeration():
    name, rows = "bernoulli-em", np.array(list(product([0.0, 1.0], repeat=4)))
    given_class = stats.bernoulli.pmf(rows[:, None], COINS).prod(axis=2)
    assert_allclose(solution(name, "log_bernoulli")(rows, COINS), np.log(given_class))
    joint, holed = WEIGHTS * given_class, np.array([[1, np.nan, 0, np.nan]])
    fits = (rows[:, 0] == 1) & (rows[:, 2] == 0)
    resp, log_p = solution(name, "e_step")(solution(name, "log_observed")(holed, COINS), WEIGHTS)
    assert_allclose(log_p, np.log(joint[fits].sum()))
    filled = np.average(rows[fits], axis=0, weights=joint[fits].sum(axis=1))
    assert_allclose(solution(name, "fill_in")(holed, resp, COINS), [filled])
    for i, got in enumerate(solution(name, "information")(WEIGHTS, COINS)):
        pairs = np.array([joint[rows[:, i] == x].sum(axis=0) for x in (0, 1)])
        assert_allclose(got, special.rel_entr(pairs, np.outer(pairs.sum(1), WEIGHTS)).sum())


def test_bernoulli_m_steps_maximise_q():
    def best_means(bits, a0, b0):
        def objective(u):
            means = special.expit(u).reshape(3, 4)
            log_probs = np.nansum(stats.bernoulli.logpmf(bits[:, None], means), axis=2)
            return np.sum(RESP * log_probs) + stats.beta.logpdf(means, a0, b0).sum()

        return pytest.approx(special.expit(argmax(objective, 12)).reshape(3, 4), abs=1e-6)

    name, holed = "bernoulli-em", np.where(PHI > 0.5, np.nan, BITS)
    assert solution(name, "m_step")(BITS, RESP)[1] == best_means(BITS, 1, 1)
    assert solution(name, "map_means")(BITS, RESP, 2, 5) == best_means(BITS, 2, 5)
    assert solution(name, "means_with_holes")(holed, RESP, COINS) == best_means(holed, 1, 1)


def test_both_evidence_updates_rest_where_scikit_learn_does():
    flat = dict.fromkeys(["alpha_1", "alpha_2", "lambda_1", "lambda_2"], 0)
    theirs = linear_model.BayesianRidge(fit_intercept=False, tol=1e-13, **flat).fit(PHI, T)
    name, alpha, beta = "evidence-em", theirs.lambda_, theirs.alpha_
    m, S = solution(name, "posterior")(PHI, T, alpha, beta)
    assert_allclose(solution(name, "em_update")(PHI, T, m, S), (alpha, beta))
    assert_allclose(solution(name, "mackay_update")(PHI, T, alpha, m, S)[1:], (alpha, beta))
    mean, sd = theirs.predict(BITS, return_std=True)
    assert_allclose(solution(name, "predict")(BITS, beta, m, S), (mean, sd**2))


def test_evidence_and_leaving_out_agree_with_the_targets_joint_gaussian():
    name, C = "evidence-em", PHI @ PHI.T / 0.4 + np.eye(30) / 3
    m, S = solution(name, "posterior")(PHI, T, 0.4, 3)
    assert_allclose(solution(name, "log_evidence")(PHI, T, 0.4, 3, m, S), normal.logpdf(T, cov=C))
    means, variances = solution(name, "leave_one_out")(PHI, T, 3, m, S)
    conditional = normal.logpdf(T, cov=C) - normal.logpdf(T[1:], cov=C[1:, 1:])
    assert_allclose(stats.norm.logpdf(T[0], means[0], variances[0] ** 0.5), conditional)


def test_group_precisions_rest_at_the_top_of_the_evidence():
    groups = np.array([1, 0, 1, 1])

    def log_evidence(u):
        return normal.logpdf(T, cov=PHI / np.exp(u)[groups] @ PHI.T + np.eye(30))

    alphas = np.exp(argmax(log_evidence, 2))
    S = np.linalg.inv(np.diag(alphas[groups]) + PHI.T @ PHI)
    got = solution("evidence-em", "group_precisions")(groups, S @ PHI.T @ T, S)
    assert_allclose(got, alphas, rtol=1e-5)


def test_bound_and_gaps_agree_with_scipy():
    q = np.insert(RESP[:3], 1, 0, axis=1)
    gaps = solution("elbo", "gaps")(TABLE, q)
    assert_allclose(gaps, stats.entropy(q, np.exp(TABLE), axis=1))
    total = special.logsumexp(TABLE, axis=1).sum()
    assert_allclose(solution("elbo", "lower_bound")(TABLE, q), total - gaps.sum())


def test_constrained_e_steps_agree_with_numerical_optimisation():
    def best_row(rows, temperature=1):
        def bound(u):
            q = special.softmax(u)
            return np.sum(rows @ q + temperature * special.entr(q).sum())

        u = argmax(bound, rows.shape[1])
        return bound(u), special.softmax(u)

    tempered = solution("elbo", "tempered_q")(TABLE, 2.5)
    assert_allclose(tempered[0], best_row(TABLE[:1], 2.5)[1], atol=1e-6)
    shared = solution("elbo", "shared_q")(TABLE, np.array([1, 0, 1]))
    assert_allclose(shared[1], best_row(TABLE[[0, 2]])[1], atol=1e-6)
    sparse = solution("elbo", "sparse_q")(TABLE[:1], 2)
    best = max(best_row(TABLE[:1, pair])[0] for pair in combinations(range(4), 2))
    assert np.count_nonzero(sparse) == 2
    assert_allclose(solution("elbo", "lower_bound")(TABLE[:1], sparse), best)


def test_refresh_agrees_with_starting_again():
    def summary(q):
        return q.sum(axis=0), np.array([np.average(X, axis=0, weights=column) for column in q.T])

    new = np.vstack([RESP[-5:], RESP[5:]])
    got = solution("elbo", "refresh")(X[:5], RESP[:5], new[:5], *summary(RESP))
    assert_allclose(np.column_stack(got), np.column_stack(summary(new)))


def test_digits_reach_the_student_bit_for_bit():
    namespace = {}
    exec(graded_cells(whole_release(ROOT, "bernoulli-em", "en"))["setup"].source, namespace)
    assert np.array_equal(namespace["digits"], load("digits8x8").X >= 8)


def test_an_earlier_mistake_does_not_cost_the_k_means_loop():
    key = load_key(ROOT, "k-means")
    cells = graded_cells(whole_notebook(ROOT, "k-means", "en"))
    for used in key["fit"].uses:
        for mistake in key[used].mistakes:
            student = {}
            answers = [key[f].wrong_cell(mistake) if f == used else key[f].solution for f in key]
            for cell in [cells["setup"].source, *answers, cells["fit"].source]:
                exec(cell, student)  # the checks raise if the loop loses its points
