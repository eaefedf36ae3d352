"""The nearest centre to each row, at the cost of one matrix product."""

import numpy as np

from mixlib._data.checks import Array, Indices
from mixlib._numerics.deviations import squared_lengths

EPSILON, TINY = np.finfo(np.float64).eps, np.finfo(np.float64).tiny
# With fewer differences x_nd - c_kd than this, it is quickest just to take them all.
FEW = 2**14


def nearest_centres(X: Array, centres: Array) -> Indices:
    """Return the number of the nearest centre for each row. A tie goes to the lower one."""
    K, D = centres.shape
    if K * X.size < FEW:
        return squared_lengths(X, centres).argmin(axis=1)
    # With c = origin + a, |x - c|^2 is a.(a + 2 origin) - 2 a.x, plus a term that all c share.
    origin = centres.mean(axis=0)
    arms = centres - origin
    scores = (-2 * arms) @ X.T
    scores += np.vecdot(arms, arms + 2 * origin)[:, None]
    # Any centre whose score is within rounding error of the least may be the nearest.
    size = np.linalg.norm(X) + 3 * np.linalg.norm(centres)
    error = 4 * (D + 3) * EPSILON * size * np.linalg.norm(arms) + TINY
    candidates = (scores <= scores.min(axis=0) + error).astype(np.min_scalar_type(K))
    labels = np.einsum("k,kn->n", np.arange(K, dtype=candidates.dtype), candidates).astype(np.intp)
    # A row with one candidate now has its number. For the rest, subtracting keeps every digit.
    if np.count_nonzero(candidates) > len(X):
        doubtful = candidates.sum(axis=0) > 1
        labels[doubtful] = squared_lengths(X[doubtful], centres).argmin(axis=1)
    return labels


def one_hot(labels: Indices, K: int) -> Array:
    """Return the (N, K) array that has a 1 at each row's label, and 0 elsewhere."""
    r = np.zeros((len(labels), K))
    r.ravel()[np.arange(0, r.size, K) + labels] = 1
    return r
