"""How likely a grouping of the rows is, with the groups' parameters integrated out."""

import numpy as np

from mixlib._data.checks import Array
from mixlib._numerics.special import log_gamma
from mixlib.moments import Moments

# How many rows the prior on a covariance is worth. The data choose among these.
PRIOR_STRENGTHS = 4.0 ** np.arange(-1, 7)


def log_evidence(groups: Moments, floor: Array | int) -> float:
    """Return the log marginal likelihood of Gaussian groups, less a constant.

    The means have a flat prior. The covariances have an inverse-Wishart prior centred on the
    pooled variances, and are either separate or all equal, whichever is likelier.
    """
    counts, scatter, D = groups.counts, groups.scatter, groups.means.shape[1]
    squares = scatter.diagonal(0, 1, 2) if scatter.ndim == 3 else scatter
    pooled = squares.sum(axis=0) / counts.sum() + floor + 1e-200
    joint = D if scatter.ndim == 3 else 1  # how many features one covariance covers

    def evidence(degrees: Array, scatter: Array, sizes: Array) -> float:
        relative = 1 / np.sqrt(sizes[:, None] * pooled)
        if scatter.ndim == 3:
            seen = np.linalg.eigvalsh(scatter * relative[:, :, None] * relative[:, None, :])
        else:
            seen = scatter * relative**2
        strength, n = PRIOR_STRENGTHS[:, None, None], degrees[:, None]
        nu = strength + joint + 1
        halves = (nu - np.arange(D) % joint) / 2
        terms = log_gamma(halves + n / 2) - log_gamma(halves) + nu / 2 * np.log(strength)
        terms += n * np.log(relative) - (nu + n) / 2 * np.log(strength + np.maximum(seen, 0))
        return float((terms - n / 2 * np.log(np.pi)).sum(axis=(1, 2)).max())

    degrees = np.maximum(counts - 1, 0)
    sizes = ((squares / pooled).mean(axis=1) + 2) / (degrees + 2)
    separate = evidence(degrees, scatter, sizes)
    equal = evidence(degrees.sum(keepdims=True), scatter.sum(axis=0, keepdims=True), np.ones(1))
    return max(separate, equal) - D / 2 * float(np.log(degrees + 1).sum())
