"""The parameter that widens a Poisson into a negative binomial, or a Gaussian into a Student-t.

Both are usually written with a size (r, or nu) whose best value is often infinite. Here they use
its reciprocal, so that the limit is the ordinary value 0, which the M step can reach and leave.
"""

from collections.abc import Callable

import numpy as np

from mixlib._data.checks import Array
from mixlib._numerics.special import log_gamma
from mixlib.moments import TINY

# From this size on, four terms of Stirling's series are exact to rounding.
STIRLING_FROM = 20
# The gap between the three points of a parabola, and the step at which a search has converged.
PROBE, SETTLED = 1e-3, 1e-4
LONGEST_STEP, MOST_STEPS = 2.0, 60


def log1p_over(x: Array, a: Array) -> Array:
    """Return ln(1 + a x) / a, which is x at a = 0."""
    a = np.maximum(a, 1e-200)
    return np.log1p(a * x) / a


def log_rising(x: Array | float, a: Array) -> Array:
    """Return ln Gamma(r + x) - ln Gamma(r) - x ln r for r = 1 / a, which is 0 at a = 0.

    For large r the three terms cancel, so the cancelling is done in Stirling's series instead.
    """

    def series(b: Array) -> Array:
        return b * (1 / 12 - b * b * (1 / 360 - b * b * (1 / 1260 - b * b / 1680)))

    x = np.asarray(x)
    result = log1p_over(x, a) - x + (x - 0.5) * np.log1p(a * x)
    result += series(a / (1 + a * x)) - series(a)
    if (small := a > 1 / STIRLING_FROM).any():
        r = 1 / np.where(small, a, 1)
        result = np.where(small, log_gamma(r + x) - log_gamma(r) - x * np.log(r), result)
    return result


def best_dispersion(
    Q: Callable[[Array], Array], old: Array, unit: Array | float, most: float
) -> Array:
    """Return each component's maximiser of Q from 0 to `most`. It is never worse than `old`.

    This is Newton's method from `old`, with bisection whenever a step would leave the interval
    known to hold the peak. It works on ln(1 + a / unit), which is linear near 0 and
    logarithmic far from it.

    Parameters
    ----------
    Q : callable
        Maps candidates of shape (3, K) to their values, with the same shape.
    old : ndarray of shape (K,)
    unit : float or ndarray of shape (K,)
        A value at which the dispersion begins to matter.
    most : float
    """
    top = np.log1p(most / unit)
    at = np.minimum(np.log1p(old / unit), top)
    low, high = np.full_like(at, -1), np.full_like(at, 1) + top
    for _ in range(MOST_STEPS):
        centre = np.clip(at, PROBE, top - PROBE)
        left, middle, right = Q(unit * np.expm1(centre + PROBE * np.array([[-1], [0], [1]])))
        curvature = (left - 2 * middle + right) / PROBE**2
        slope = (right - left) / (2 * PROBE) + curvature * (at - centre)
        low, high = np.where(slope > 0, at, low), np.where(slope > 0, high, at)
        step = slope / np.maximum(-curvature, np.abs(slope) / LONGEST_STEP + TINY)
        goal = np.clip(at + step, 0, top)
        overshoots = ((goal <= low) | (goal >= high)) & (goal != at)
        previous, at = at, np.where(overshoots, (low + high) / 2, goal)
        if np.abs(at - previous).max() < SETTLED:
            break
    # Should Q have a second peak, the comparison still keeps the likelihood from falling.
    candidates = np.array([old, np.zeros_like(old), unit * np.expm1(at)])
    return np.choose(Q(candidates).argmax(axis=0), candidates)
