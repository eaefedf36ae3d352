"""Distances between rows."""

import numpy as np

from mixlib._data.checks import Array
from mixlib._numerics.deviations import deviations, squared_lengths


def squared_distances(X: Array, centres: Array) -> Array:
    """Return the squared distance from each row to each centre, with shape (N, K)."""
    # Subtracting first keeps every digit; |x|^2 - 2 x.c + |c|^2 does not, far from the origin.
    return squared_lengths(X, centres)


def euclidean_distances(X: Array, centres: Array) -> Array:
    """Return the distance from each row to each centre, with shape (N, K)."""
    return np.sqrt(squared_distances(X, centres))


def manhattan_distances(X: Array, centres: Array) -> Array:
    """Return the sum over features of the absolute differences, with shape (N, K)."""
    return np.vstack([np.abs(gaps).sum(axis=1) for _, gaps in deviations(X, centres)]).T
