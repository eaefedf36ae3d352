"""Arithmetic on probabilities that are too small to hold except as logarithms."""

import numpy as np

from mixlib._data.checks import Array


def log(values: Array) -> Array:
    """Return the logarithm, with ln 0 = -inf and no warning about it."""
    with np.errstate(divide="ignore"):
        return np.log(values)


def normalise(log_terms: Array) -> tuple[Array, Array]:
    """Turn each row of logarithms into probabilities that add up to one.

    Parameters
    ----------
    log_terms : ndarray of shape (N, K)

    Returns
    -------
    shares : ndarray of shape (N, K)
        Each term divided by the sum of its row.
    log_sums : ndarray of shape (N,)
        The logarithm of each row's sum.
    """
    # Shifted, each row holds exp(0) = 1, so its sum cannot underflow.
    largest = log_terms.max(axis=1, keepdims=True)
    shares = log_terms - largest
    np.exp(shares, out=shares)
    sums = shares.sum(axis=1, keepdims=True)
    shares /= sums
    return shares, (largest + np.log(sums))[:, 0]
