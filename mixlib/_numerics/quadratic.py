"""K quadratic forms at once, as one matrix product with the products x_i x_j that they share."""

import numpy as np

from mixlib._data.checks import Array

# The terms of an expanded square cancel. Up to this size, the error stays near 1e-11 or below.
LARGEST_TERMS = 1e5
PRODUCTS_AT_ONCE = 2**19


def worth_expanding(N: int, D: int, K: int) -> bool:
    """Say whether there are enough rows and components to repay forming the products."""
    return max(8, D / 2) <= K and D <= 32 and N * D * K >= 2**18


def expanded_squares(X: Array, means: Array, whiteners: Array) -> Array | None:
    """Return |W_k (x_n - mean_k)|^2 with shape (N, K), or None if too much would cancel."""
    # With u = (1, x - origin), the whitened deviation is A_k u, and its square is u' A_k' A_k u.
    origin = means.mean(axis=0)
    A = np.concatenate([whiteners @ (origin - means)[:, :, None], whiteners], axis=2)
    u = np.ones((A.shape[2], len(X)))
    np.subtract(X.T, origin[:, None], out=u[1:])
    reach = np.abs(A) @ np.maximum(u.max(axis=1), -u.min(axis=1))
    if np.hypot.reduce(reach, axis=1).max() > LARGEST_TERMS**0.5:
        return None
    i, j = np.tril_indices(len(u))
    coefficients = (A.mT @ A)[:, i, j] * np.where(i == j, 1, 2)
    squares = np.empty((len(means), len(X)))
    at_once = max(1, PRODUCTS_AT_ONCE // len(i))
    for first in range(0, len(X), at_once):
        some = slice(first, first + at_once)
        products = np.empty((len(i), len(X[some])))
        for d, row in enumerate(u[:, some]):
            np.multiply(u[: d + 1, some], row, out=products[d * (d + 1) // 2 :][: d + 1])
        np.matmul(coefficients, products, out=squares[:, some])
    # Rounding can leave a zero just negative.
    return np.abs(squares, out=squares).T
