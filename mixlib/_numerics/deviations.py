"""Sums over x_n - mean_k, where a fit spends nearly all its time.

Rows run along the last axis, where NumPy is fastest. Small data take all K components at once,
and large data a few at a time, so that the working arrays stay in cache.
Products with a small result use np.dot, which lets other threads run meanwhile; @ does not.
"""

from collections.abc import Iterator

import numpy as np

from mixlib._data.checks import Array
from mixlib._numerics.quadratic import expanded_squares, worth_expanding

CACHED_NUMBERS = 2**16
# A triangular matrix is applied this many rows at a time, to skip most of its zeros.
BAND = 16
# From this many features on, it pays to leave out the rows that a component all but ignores.
WIDE = 8
NEGLIGIBLE = 1e-20


def deviations(X: Array, means: Array) -> Iterator[tuple[slice, Array]]:
    """Yield a slice of the components, and their x_n - mean_k with shape (k, D, N), in turn."""
    columns = np.ascontiguousarray(X.T)
    at_once = max(1, CACHED_NUMBERS // X.size)
    for first in range(0, len(means), at_once):
        some = slice(first, first + at_once)
        yield some, columns - means[some, :, None]


def squared_lengths(X: Array, means: Array, whiteners: Array | None = None) -> Array:
    """Return the squared length of each deviation, with shape (N, K).

    With lower triangular `whiteners` of shape (K, D, D), multiply by them first.
    """
    if whiteners is not None and worth_expanding(len(X), X.shape[1], len(means)):
        expanded = expanded_squares(X, means, whiteners)
        if expanded is not None:
            return expanded
    squares = np.empty((len(means), len(X)))
    for some, gaps in deviations(X, means):
        if whiteners is not None:
            whitened = np.empty_like(gaps)
            for top in range(0, X.shape[1], BAND):
                band, seen = slice(top, top + BAND), slice(top + BAND)
                np.matmul(whiteners[some, band, seen], gaps[:, seen], out=whitened[:, band])
            gaps = whitened
        np.einsum("kdn,kdn->kn", gaps, gaps, out=squares[some])
    return squares.T


def scaled_squares(X: Array, means: Array, precisions: Array) -> Array:
    """Return the sum over features of precision times squared deviation, with shape (N, K)."""
    parts = deviations(X, means)
    return np.vstack([(precisions[some, None] @ (gaps * gaps))[:, 0] for some, gaps in parts]).T


def scatter(X: Array, means: Array, weights: Array) -> Array:
    """Return the sums of outer products of deviations, (K, D, D), for `weights` of shape (K, N)."""
    K, D = means.shape
    sums = np.empty((K, D, D))
    if D < WIDE or K * X.size <= CACHED_NUMBERS:
        for some, gaps in deviations(X, means):
            sums[some] = np.vecdot((gaps * weights[some, None])[:, :, None], gaps[:, None])
        return sums
    for k in range(K):
        own = np.flatnonzero(weights[k] > NEGLIGIBLE * weights[k].max())
        gaps = X.take(own, axis=0)
        gaps -= means[k]
        # A matrix times its own transpose takes BLAS half the work of any other product.
        gaps *= np.sqrt(weights[k, own])[:, None]
        sums[k] = np.dot(gaps.T, gaps)
    return sums


def diagonal_scatter(X: Array, means: Array, weights: Array) -> Array:
    """Return only the diagonals of :func:`scatter`, with shape (K, D)."""
    parts = deviations(X, means)
    return np.vstack([np.vecdot(gaps * gaps, weights[some, None]) for some, gaps in parts])
