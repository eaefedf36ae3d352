"""K-means and K-medoids against scikit-learn, brute force and R's PAM."""

from collections import Counter

import numpy as np
import pytest
import sklearn.cluster
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from mixlib import KMeans, KMedoids, build_medoids, datasets, dissimilarities, em, kmeans_plus_plus


def test_kmeans_agrees_with_scikit_learn(gaussians, rng):
    X, _ = gaussians().sample(300, rng)
    start = kmeans_plus_plus(X, 4, rng)
    ours = em.run(start, X, min_gain=0)
    theirs = sklearn.cluster.KMeans(4, init=start.centres.copy(), n_init=1, tol=0).fit(X)
    assert_allclose(ours.model.centres, theirs.cluster_centers_)
    assert list(ours.model.predict(X)) == list(theirs.labels_)
    assert -ours.objective == pytest.approx(theirs.inertia_)
    assert ours.model.distortion(X) == pytest.approx(theirs.inertia_)


def test_an_empty_cluster_keeps_its_centre():
    assert_allclose(em.run(KMeans([0, 99]), [0, 1, 2]).model.centres, [[1], [99]])


def test_kmeans_plus_plus_draws_by_squared_distance():
    rng = np.random.default_rng(0)
    pairs = Counter(tuple(kmeans_plus_plus([0, 1, 3], 2, rng).centres.flat) for _ in range(3000))
    expected = {(0, 1): 1 / 10, (0, 3): 9 / 10, (1, 0): 1 / 5, (1, 3): 4 / 5, (3, 0): 9 / 13}
    for pair, chance in expected.items():
        assert pairs[pair] / 3000 == pytest.approx(chance / 3, abs=0.02)


@pytest.mark.parametrize(
    ("metric", "total"), [("euclidean", 1270.1815878679), ("manhattan", 1343.391)]
)
def test_pam_agrees_with_r_on_old_faithful(metric, total):
    costs = dissimilarities(datasets.load("faithful").X, metric)
    run = em.run(build_medoids(costs, 2), costs, min_gain=0)
    assert -run.objective == pytest.approx(total)
    assert sorted(run.model.medoids) == [40, 235]


@pytest.mark.parametrize("K", [1, 3])
def test_no_swap_improves_on_pam_even_if_costs_are_not_symmetric(rng, K):
    costs = rng.random((15, 15))
    run = em.run(KMedoids(range(K)), costs, min_gain=0)
    medoids = list(run.model.medoids)
    swaps = [[*medoids[:k], m, *medoids[k + 1 :]] for k in range(K) for m in range(15)]
    assert -run.objective == pytest.approx(min(costs[:, s].min(axis=1).sum() for s in swaps))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("manhattan", "cityblock"),
        *((name, name) for name in ("euclidean", "sqeuclidean", "cosine")),
    ],
)
def test_named_metrics_agree_with_scipy(ours, theirs):
    X, Y = np.random.default_rng(0).normal(size=(2, 1100, 3))
    assert_allclose(dissimilarities(X, ours, Y), cdist(X, Y, theirs), atol=1e-14)


def test_a_row_of_zeros_has_no_cosine():
    with pytest.raises(ValueError, match="no direction"):
        dissimilarities([[1, 2], [0, 0]], "cosine")


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_costs_that_rounding_made_negative_become_zero(dtype):
    X = np.random.default_rng(0).normal(size=(40, 5)).astype(dtype)
    U = X / np.linalg.norm(X, axis=1, keepdims=True)
    rounded = 1 - U @ U.T
    costs = dissimilarities(rounded, "precomputed")
    assert rounded.min() < 0 == costs.min()
    assert_allclose(costs, cdist(X, X, "cosine"), atol=1e-6)


def test_similarities_are_not_taken_for_costs():
    X = np.random.default_rng(0).random((400, 5))
    for S in (np.exp(-cdist(X, X)), X @ X.T, np.corrcoef(X), np.eye(400), -cdist(X, X)):
        with pytest.raises(ValueError, match=r"similarities.*1 - S"):
            build_medoids(dissimilarities(S, "precomputed"), 3)
    with pytest.raises(ValueError, match="look like similarities"):
        em.run(KMedoids([0, 1]), X @ X.T)


def test_costs_may_be_asymmetric_and_an_item_may_cost_itself_something():
    costs = np.random.default_rng(0).random((30, 30))
    assert build_medoids(costs, 1).medoids == [costs.sum(axis=0).argmin()]
    assert KMedoids([0, 1]).predict(np.eye(2)).tolist() == [1, 0]  # new rows have no diagonal


def test_items_can_be_anything_with_a_dissimilarity():
    words = ["cat", "cot", "cut", "cab", "dog", "dig", "dug", "fog"]
    costs = dissimilarities(words, lambda a, b: sum(map(str.__ne__, a, b)))
    model = em.run(build_medoids(costs, 2), costs).model
    assert {words[m] for m in model.medoids} == {"cat", "dog"}
