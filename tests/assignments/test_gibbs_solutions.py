"""The solutions of ``gibbs`` against SciPy, quadrature and enumeration."""

from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, optimize, stats
from scipy.spatial.distance import cdist

from mixbook.assignments.key import load_key
from mixbook.assignments.release import whole_notebook
from mixbook.assignments.source import graded_cells

ROOT = Path(__file__).parents[2]
X, ALPHA, A, B = np.array([0, 2, 7]), 0.6, 1.5, 0.5


@pytest.fixture(scope="module")
def solved():
    namespace = {"np": np}
    for task in load_key(ROOT, "gibbs").values():
        exec(task.solution, namespace)
    return SimpleNamespace(**namespace)


def joint(rate, counts):
    return stats.gamma.pdf(rate, A, scale=1 / B) * stats.poisson.pmf(counts, rate).prod()


def test_label_probabilities_and_predictive_agree_with_scipy(solved):
    weights, rates = np.array([[0.3, 0.7], [0.9, 0.1]]), np.array([[1.0, 4.0], [6.0, 0.5]])
    first, second = (
        w * stats.poisson.pmf(X[:, None], r) for w, r in zip(weights, rates, strict=True)
    )
    got = solved.label_probabilities(X, weights[0], rates[0])
    assert_allclose(got, first / first.sum(axis=1, keepdims=True))
    assert_allclose(solved.predictive(X, weights, rates), (first + second).sum(axis=1) / 2)


def test_evenly_spread_numbers_give_labels_in_proportion(solved):
    labels = solved.draw_labels(np.tile([0.2, 0, 0.5, 0.3], (100, 1)), np.arange(0.005, 1, 0.01))
    assert_array_equal(np.bincount(labels), [20, 0, 50, 30])


def test_update_and_marginal_agree_with_quadrature(solved):
    _, a, b = solved.update(X, np.array([1, 0, 1]), 2, ALPHA, A, B)
    evidence = integrate.quad(joint, 0, 60, args=([0, 7],))[0]
    assert_allclose(stats.gamma.pdf(2.5, a[1], scale=1 / b[1]), joint(2.5, [0, 7]) / evidence)
    with_one_more = integrate.quad(joint, 0, 60, args=([0, 7, 3],))[0]
    assert_allclose(
        solved.log_marginal(np.array([3]), a, b)[0, 1], np.log(with_one_more / evidence)
    )


def test_collapsed_sweeps_visit_labellings_as_often_as_they_should(solved):
    def weight(labels):
        groups = [X[np.array(labels) == k] for k in (0, 1)]
        of_labels = stats.betabinom.pmf(len(groups[0]), 3, ALPHA, ALPHA)
        of_labels /= 3 if all(map(len, groups)) else 1  # the labellings with these sizes
        rates = np.linspace(0, 60, 6001)
        prior = stats.gamma.pdf(rates, A, scale=1 / B)
        likelihoods = [stats.poisson.pmf(g[:, None], rates).prod(axis=0) for g in groups]
        return of_labels * np.prod([np.trapezoid(prior * each, rates) for each in likelihoods])

    exact = np.array([weight(labels) for labels in product((0, 1), repeat=3)])
    draws = [np.zeros(3, int)]
    for u in np.random.default_rng(0).random((2000, 3)):
        draws.append(solved.collapsed_sweep(X, draws[-1], 2, ALPHA, A, B, u))
    seen = np.bincount(np.array(draws) @ [4, 2, 1]) / len(draws)
    # A labelling and its mirror image are equally probable, and are pooled.
    assert_allclose(seen + seen[::-1], 2 * exact / exact.sum(), atol=0.04)


def test_summaries_of_labels_agree_with_scipy(solved):
    rng = np.random.default_rng(0)
    draws, pivot = rng.integers(4, size=(10, 30)), rng.integers(4, size=30)
    assert_allclose(solved.together(draws), 1 - cdist(draws.T, draws.T, "hamming"))
    for labels, order in zip(draws, solved.best_orders(draws, pivot, 4), strict=True):
        overlap = stats.contingency.crosstab(labels, pivot).count
        best = overlap[optimize.linear_sum_assignment(overlap, maximize=True)].sum()
        assert np.sum(order[pivot] == labels) == best


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_an_earlier_mistake_does_not_cost_the_sweep():
    key = load_key(ROOT, "gibbs")
    cells = graded_cells(whole_notebook(ROOT, "gibbs", "en"))
    lost = []
    for used in key["collapsed_sweep"].uses:
        for mistake in key[used].mistakes:
            answers = [key[f].wrong_cell(mistake) if f == used else key[f].solution for f in key]
            student = {}
            try:
                for cell in [cells["setup"].source, *answers, cells["collapsed_sweep"].source]:
                    exec(cell, student)
            except Exception as error:
                lost.append((used, mistake.name, error))
    assert lost == []
