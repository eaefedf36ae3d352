"""The cache-friendly sums against their plain definitions, at sizes that take every path."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mixlib._numerics.deviations import diagonal_scatter, scaled_squares, scatter, squared_lengths
from mixlib._numerics.quadratic import expanded_squares, worth_expanding


@pytest.mark.parametrize(("N", "D", "K"), [(9, 1, 2), (30, 20, 3), (12_000, 2, 5), (900, 37, 4)])
def test_each_sum_equals_its_definition(N, D, K):
    rng = np.random.default_rng(0)
    X, means, precisions = rng.normal(size=(N, D)), rng.normal(size=(K, D)), rng.random((K, D))
    whiteners = np.tril(rng.normal(size=(K, D, D)))
    weights = np.exp(-100 * rng.random((K, N)))
    weights[-1] = 0
    gaps = X[:, None] - means
    whitened = np.einsum("kij,nkj->nki", whiteners, gaps)
    sums = np.einsum("kn,nki,nkj->kij", weights, gaps, gaps)
    assert_allclose(squared_lengths(X, means), np.sum(gaps**2, axis=2))
    assert_allclose(squared_lengths(X, means, whiteners), np.sum(whitened**2, axis=2))
    assert_allclose(scaled_squares(X, means, precisions), np.sum(precisions * gaps**2, axis=2))
    assert_allclose(scatter(X, means, weights), sums, rtol=0, atol=1e-13 * sums.max())
    assert_allclose(diagonal_scatter(X, means, weights), sums.diagonal(0, 1, 2))


@pytest.mark.parametrize(
    ("offset", "apart", "width", "expands"),
    [
        (0, 2, 1, True),
        (1e8, 2, 1, True),
        (0, 1e3, 1, False),
        (0, 1e9, 1, False),
        (0, 2, 1e-6, False),
    ],
)
def test_many_quadratic_forms_keep_their_digits(offset, apart, width, expands):
    rng = np.random.default_rng(0)
    N, D, K = 4000, 16, 8
    means = offset + apart * rng.normal(size=(K, D))
    X = np.vstack([means, means[rng.integers(K, size=N)] + rng.normal(size=(N, D))])
    whiteners = np.eye(D) + np.tril(rng.normal(size=(K, D, D))) / 8
    whiteners[0, -1] /= width
    gaps = X.astype(np.longdouble) - means[:, None]
    exact = np.square(gaps @ whiteners.mT).sum(axis=2).T
    assert worth_expanding(N, D, K)
    assert (expanded_squares(X, means, whiteners) is not None) == expands
    squares = squared_lengths(X, means, whiteners)
    assert_allclose(squares, exact, rtol=1e-12 if width == 1 else 1e-9, atol=1e-12)
    assert squares.min() >= 0
