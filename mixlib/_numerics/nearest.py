"""The nearest centre to each row, at the cost of one matrix product."""

import numpy as np

from mixlib._data.checks import Array, Indices
from mixlib._data.rows import Rows
from mixlib._numerics.deviations import squared_lengths

EPSILON, TINY = np.finfo(np.float64).eps, np.finfo(np.float64).tiny
# With fewer differences x_nd - c_kd than this, it is quickest just to take them all.
FEW = 2**14
# J may be taken as a difference of terms up to this many times its size.
CANCELLATION = 100


def nearest_centres(X: Array, centres: Array) -> Indices:
    """Return the number of the nearest centre for each row. A tie goes to the lower one."""
    return _rank(X, centres)[0]


def assign(rows: Rows, centres: Array) -> tuple[Indices, float]:
    """Return :func:`nearest_centres`, and J, the weighted sum of squared distances to them."""
    labels, distortion = _rank(rows.X, centres)
    if distortion is None or rows.weights is not None:
        gaps = centres.take(labels, axis=0)
        gaps -= rows.X
        distortion = float(np.vdot(rows.weigh(gaps), gaps))
    return labels, distortion


def _rank(X: Array, centres: Array) -> tuple[Indices, float | None]:
    """Return the labels, and the unweighted J if it comes with them accurately."""
    K, D = centres.shape
    if K * X.size < FEW:
        return squared_lengths(X, centres).argmin(axis=1), None
    # With c = origin + a, |x - c|^2 is |x - origin|^2 plus the score a.(a + 2 origin) - 2 a.x.
    origin = centres.sum(axis=0) / K
    arms = centres - origin
    products = (-2 * np.concatenate([arms, origin[None]])) @ X.T
    scores = products[:K]
    scores += np.vecdot(arms, arms + 2 * origin)[:, None]
    least = scores.min(axis=0)
    # Any centre whose score is within rounding error of the least may be the nearest.
    squares = np.vdot(X, X) + len(X) * np.vdot(origin, origin)
    arm = np.vdot(arms, arms) ** 0.5
    error = 4 * (D + 3) * EPSILON * arm * (arm + 2 * squares**0.5) + TINY
    candidates = (scores <= least + error).astype(np.min_scalar_type(K))
    labels = np.einsum("k,kn->n", np.arange(K, dtype=candidates.dtype), candidates).astype(np.intp)
    # A row with one candidate now has its number. For the rest, subtracting keeps every digit.
    if np.count_nonzero(candidates) > len(X):
        doubtful = candidates.sum(axis=0) > 1
        labels[doubtful] = squared_lengths(X[doubtful], centres).argmin(axis=1)
    distortion = float(squares + (products[K] + least).sum())
    return labels, distortion if squares < CANCELLATION * distortion else None


def one_hot(labels: Indices, K: int) -> Array:
    """Return the (N, K) array that has a 1 at each row's label, and 0 elsewhere."""
    r = np.zeros((len(labels), K))
    r.ravel()[np.arange(0, r.size, K) + labels] = 1
    return r
