"""Find values that lie far beyond the rest of their column, such as 999 for "not recorded"."""

import numpy as np

from mixlib._data.checks import Array
from mixlib.fit.columns import blocks_among, tally

# Outliers are at most this share of the rows, or else at most a few rows of a small table.
LARGEST_SHARE, FEW_ROWS = 0.05, 3
# The nearest of them is this many times as far from the median as any other value: at least the
# first number, and more among few values or where the tail is heavy. The second is always enough.
LEAST_RATIO, SURE_RATIO, SMALL_SAMPLE = 2.0, 100.0, 40
# The tail is measured on this many values. A gap this many times the usual one is not part of it.
TAIL_VALUES, SURPRISE = 20, 8.0


def fences(X: Array, weights: Array) -> Array:
    """Return the lowest and highest value of each column that is no outlier, with shape (2, D)."""
    share = max(LARGEST_SHARE, min(2 * LARGEST_SHARE, FEW_ROWS / len(X)))
    return np.array([_fences(*tally(column, weights), share) for column in X.T]).T


def _fences(values: Array, counts: Array, share: float) -> tuple[float, float]:
    median = values[np.searchsorted(counts.cumsum(), counts.sum() / 2)]
    order = np.argsort(-np.abs(values - median))[:-1]  # farthest first, without the median
    distances = np.abs(values[order] - median)
    few = counts[order].cumsum() <= share * counts.sum() * (1 + 1e-9)
    radius, n_outliers = np.inf, 0
    gaps = few[:-1] & (distances[:-1] > LEAST_RATIO * distances[1:])
    for n in (1 + np.flatnonzero(gaps)).tolist():
        inner = np.unique(distances[n:])[::-1]
        if (ratio := distances[n - 1] / inner[0]) < min(_least_ratio(inner, n), SURE_RATIO):
            continue
        beyond = order[n_outliers:n]
        zeros = 0 in values[beyond] and 0 in blocks_among(values, counts)
        if zeros or _is_group(values[beyond], distances[n - 1] - inner[0], inner[0]):
            break
        radius, n_outliers = inner[0] * np.sqrt(ratio), n
    return median - radius, median + radius


def _least_ratio(inner: Array, n: int) -> float:
    """Return how many times as far out as the `inner` distances n outliers must lie."""
    if len(inner) < 3:
        return np.inf
    # In a tail as heavy as a power law, n times the log of that ratio is an exponential variable.
    # Hill's estimator (1975) gives its mean.
    m = min(TAIL_VALUES, max(2, len(inner) // 3))
    usual = np.log(inner[:m] / inner[m]).mean()
    return max(LEAST_RATIO + SMALL_SAMPLE / len(inner), np.exp(min(SURPRISE * usual / n, 9)))


def _is_group(values: Array, gap: float, bulk: float) -> bool:
    """Say whether distinct far values lie too close together to be unrelated errors."""
    spread = float(np.ptp(np.quantile(values, [0.25, 0.75])))
    return len(values) >= 3 and spread <= max(bulk / 3, gap * min(0.2, len(values) / 100))
