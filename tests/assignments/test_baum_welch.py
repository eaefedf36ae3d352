"""The solutions of ``baum-welch`` against enumeration, hmmlearn and numerical optimisation."""

import sys
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hmmlearn.hmm import GaussianHMM
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special
from sklearn.mixture import GaussianMixture

from mixbook.assignments.hidden import judge
from mixbook.assignments.key import define, load_key
from mixbook.assignments.release import whole_notebook

ROOT = Path(__file__).parents[2]
INITIAL = np.array([0.6, 0.4, 0.0])
TRANSITIONS = np.array([[0.5, 0.5, 0.0], [0.1, 0.3, 0.6], [0.7, 0.1, 0.2]])
MEANS, VARIANCES = np.array([-1.0, 0.5, 2.0]), np.array([1.0, 0.5, 2.0])


@pytest.fixture(scope="module")
def solved():
    namespace = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "matplotlib.pyplot", None)
        for cell in whole_notebook(ROOT, "baum-welch", "en").cells:
            if cell.cell_type == "code" and not cell.metadata.get("nbgrader", {}).get("grade"):
                exec(cell.source, namespace)
    return SimpleNamespace(**namespace)


def enumerate_paths(table):
    """Every path, and its joint density with the data."""
    paths = np.array(list(product(range(3), repeat=len(table))))
    chain = INITIAL[paths[:, 0]] * TRANSITIONS[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    return paths, chain * np.exp(table[np.arange(len(table)), paths].sum(axis=1))


def reference(initial, transitions, means, variances, **options):
    model = GaussianHMM(len(initial), init_params="", covars_prior=0, **options)
    model.startprob_, model.transmat_, model.n_features = initial, transitions, 1
    model.means_, model.covars_ = means[:, None], variances[:, None]
    return model


@pytest.mark.parametrize("N", [1, 2, 6])
def test_passes_and_best_path_agree_with_enumeration(solved, N):
    table = np.random.default_rng(N).normal(size=(N, 3))
    filtered, log_c = solved.forward(table, INITIAL, TRANSITIONS)
    for n in range(N):
        paths, joint = enumerate_paths(table[: n + 1])
        assert_allclose(log_c[: n + 1].sum(), np.log(joint.sum()))
        assert_allclose(filtered[n], np.bincount(paths[:, -1], joint) / joint.sum())
    posterior, one_hot = joint / joint.sum(), np.eye(3)[paths]
    resp, counts = solved.smooth(filtered, TRANSITIONS)
    assert_allclose(resp, np.einsum("p,pnk->nk", posterior, one_hot))
    assert_allclose(counts, np.einsum("p,pnj,pnk->jk", posterior, one_hot[:, :-1], one_hot[:, 1:]))
    rivals = np.max(joint[:, None, None] * one_hot, axis=0) / joint.max()
    assert_allclose(solved.best_through(table, INITIAL, TRANSITIONS), rivals)


def test_paths_are_drawn_with_their_posterior_probabilities(solved):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(3, 3))
    filtered, _ = solved.forward(table, INITIAL, TRANSITIONS)
    drawn = np.array([solved.sample_path(filtered, TRANSITIONS, u) for u in rng.random((3000, 3))])
    _, joint = enumerate_paths(table)
    expected = 3000 * joint / joint.sum()
    seen = np.bincount(drawn @ [9, 3, 1], minlength=27)
    assert np.all(np.abs(seen - expected) <= 4 * np.sqrt(expected))


def test_forecast_agrees_with_enumeration(solved):
    table = np.random.default_rng(0).normal(size=(3, 3))
    last = solved.forward(table, INITIAL, TRANSITIONS)[0][-1]
    paths, joint = enumerate_paths(np.vstack([table, np.zeros((3, 3))]))
    mean = np.average(MEANS[paths[:, 3:]], axis=0, weights=joint)
    square = np.average((VARIANCES + MEANS**2)[paths[:, 3:]], axis=0, weights=joint)
    got = solved.forecast(last, TRANSITIONS, MEANS, VARIANCES, 3)
    assert_allclose(got, (mean, square - mean**2))


def test_a_long_sequence_agrees_with_hmmlearn(solved):
    model = reference(INITIAL, TRANSITIONS, MEANS, VARIANCES)
    X = np.random.default_rng(0).normal(0, 2, (5000, 1))
    table = solved.gaussian_table(X[:, 0], MEANS, VARIANCES)
    filtered, log_c = solved.forward(table, INITIAL, TRANSITIONS)
    assert_allclose(log_c.sum(), model.score(X))
    assert_allclose(solved.smooth(filtered, TRANSITIONS)[0], model.predict_proba(X), atol=1e-8)
    best_path = solved.best_through(table, INITIAL, TRANSITIONS).argmax(axis=1)
    assert_array_equal(best_path, model.predict(X))


def test_pooled_m_step_agrees_with_hmmlearn(solved):
    x, firsts, counts = np.random.default_rng(0).normal(0, 2, 40), [], []
    for piece in np.split(x, [1, 8]):
        table = solved.gaussian_table(piece, MEANS, VARIANCES)
        resp, moves = solved.smooth(solved.forward(table, INITIAL, TRANSITIONS)[0], TRANSITIONS)
        firsts.append(resp[0])
        counts.append(moves)
    initial, transitions = solved.chain_m_step(np.array(firsts), np.array(counts), TRANSITIONS)
    model = reference(INITIAL, TRANSITIONS, MEANS, VARIANCES, n_iter=1).fit(x[:, None], [1, 7, 32])
    assert_allclose(initial, model.startprob_)
    assert_allclose(transitions, model.transmat_)


def test_tied_transitions_agree_with_numerical_maximisation(solved):
    def matrix(parameters):
        stay, b, c = parameters
        return stay * np.eye(3) + (1 - stay) * np.array([[0, 1, 0], [b, 0, 1 - b], [c, 1 - c, 0]])

    counts = np.array([[9.0, 2.5, 0], [1, 3, 4.5], [0.7, 2, 12]])
    best = optimize.minimize(
        lambda p: -special.xlogy(counts, matrix(p)).sum(), [0.5] * 3, bounds=[(0.01, 0.99)] * 3
    )
    assert_allclose(solved.tied_transitions(counts, counts > 0), matrix(best.x), atol=1e-4)


def test_geyser_scores_agree_with_other_libraries(solved):
    X, scores, means = solved.waits[:, None], solved.scores, np.array([55.0, 80.0])
    start = np.full(2, 0.5), np.full((2, 2), 0.5), means, np.full(2, 100.0)
    chain = reference(*start, n_iter=200, tol=1e-6).fit(X[:200])
    assert_allclose(chain.score(X[:200]), -723.31, atol=0.005)
    assert_allclose(scores["free"][200:].sum(), chain.score(X) - chain.score(X[:200]), atol=0.05)
    mixture = GaussianMixture(2, tol=1e-9, means_init=means[:, None], random_state=0).fit(X[:200])
    assert_allclose(scores["mixture"][200:].sum(), mixture.score_samples(X[200:]).sum(), atol=0.05)
    assert scores["free"][200:].sum() > scores["tied"][200:].sum() > scores["mixture"][200:].sum()


def test_the_geysers_best_path_is_as_probable_as_hmmlearns_despite_a_tie(solved):
    initial, transitions, *_ = fit = solved.fits["free"]
    path = solved.best_path
    score = np.log(initial[path[0]]) + np.log(transitions[path[:-1], path[1:]]).sum()
    score += solved.table[np.arange(len(path)), path].sum()
    assert_allclose(score, reference(*fit).decode(solved.waits[:, None])[0])
    ratios = solved.best_through(solved.table, initial, transitions)
    assert_array_equal(np.flatnonzero(ratios.min(axis=1) > 1 - 1e-6) + 1, [278, 279])


@pytest.mark.parametrize("shift", [0, 1])
def test_a_forward_pass_normalised_only_at_the_end_is_told_that_long_sequences_fail(shift):
    def forward(log_emissions, initial, transitions):
        tops = shift * log_emissions.max(axis=1)
        alpha = np.exp(log_emissions - tops[:, None])
        for n in range(len(alpha)):
            alpha[n] *= alpha[n - 1] @ transitions if n else initial
        totals = alpha.sum(axis=1)
        return alpha / totals[:, None], np.diff(np.log(totals), prepend=0) + tops

    failure = judge(load_key(ROOT, "baum-welch"), "forward", {"forward": forward}, 0)
    assert failure.mistake is None and "a long sequence" in failure.message("en")


@pytest.mark.parametrize(
    "function", ["forward", "smooth", "chain_m_step", "tied_transitions", "best_through"]
)
def test_a_small_number_in_place_of_a_zero_loses_the_points(function):
    key = load_key(ROOT, "baum-welch")
    right = define(function, key[function].solution, {})

    def padded(*arguments):
        result = right(*arguments)
        return (result[0] + 1e-30, result[1]) if isinstance(result, tuple) else result + 1e-30

    assert judge(key, function, {function: padded}, 0).fault == "value"
