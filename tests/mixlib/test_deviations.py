"""The cache-friendly sums against their plain definitions, at sizes that take every path."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mixlib._numerics.deviations import diagonal_scatter, scaled_squares, scatter, squared_lengths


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
