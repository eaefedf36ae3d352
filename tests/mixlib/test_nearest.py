"""A K-means step against exact arithmetic, on data where |x|^2 - 2 x.c + |c|^2 fails."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mixlib import KMeans, Table, em


def exact_squares(X, centres):
    """Return the squared distances as Python integers, and their common denominator."""
    unit = max(Fraction(value).denominator for value in np.append(X, centres))
    whole = np.frompyfunc(lambda value: int(Fraction(value) * unit), 1, 1)
    return ((whole(X)[:, None] - whole(centres)) ** 2).sum(axis=2), unit**2


PLACES = {
    "at the origin": lambda X: X,
    "at 5": lambda X: X + 5,
    "at 1e3": lambda X: X + 1e3,
    "at 1e9": lambda X: X + 1e9,
    "at -1e12": lambda X: X - 1e12,
    "groups 1e9 apart": lambda X: X + 1e9 * (np.arange(len(X)) % 3)[:, None],
    "one wild row": lambda X: np.vstack([X[:1] + 1e12, X[1:]]),
    "tiny": lambda X: X * 1e-100,
    "huge": lambda X: X * 1e90,
    "ties": lambda X: np.round(2 * X),
    "ties at 1e9": lambda X: np.round(2 * X) + 1e9,
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("N", "D", "K"), [(40, 2, 3), (1400, 1, 12), (220, 11, 7)])
def test_a_step_is_exact(place, N, D, K):
    rng = np.random.default_rng(0)
    X, weights = PLACES[place](rng.normal(size=(N, D))), rng.integers(1, 4, N)
    start = KMeans(X[:K])
    squares, denominator = exact_squares(X, start.centres)
    labels = squares.argmin(axis=1)
    assert_array_equal(start.predict(X), labels)
    assert_allclose(
        -next(em.steps(start, X)).objective, squares.min(axis=1).sum() / denominator, rtol=1e-12
    )
    step = next(em.steps(start, Table(X, weights)))
    assert_allclose(-step.objective, weights @ squares.min(axis=1) / denominator, rtol=1e-13)
    for k in set(labels):
        own = np.repeat(X, weights * (labels == k), axis=0)
        mean = [float(sum(map(Fraction, column)) / len(own)) for column in own.T]
        assert_allclose(step.after.centres[k], mean, rtol=0, atol=2e-14 * np.abs(own).max())


@pytest.mark.parametrize("K", [1, 255, 256, 257])
def test_labels_and_ties_among_many_centres(K):
    X = np.arange(17_000) % (2 * K) / 2
    assert_array_equal(KMeans(np.arange(K)).predict(X), np.floor(X))
    assert not KMeans(np.ones(K)).predict(X).any()
