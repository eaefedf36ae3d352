"""The gamma function's logarithm and its derivative, so that the library needs no SciPy."""

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array

# The asymptotic series are exact to rounding from here on; a recurrence moves x this far up.
SHIFT = 10
# The Bernoulli numbers B_2, B_4, ..., B_14, and their indices.
BERNOULLI = np.array([1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6])
ORDERS = np.arange(2, 16, 2)


def log_gamma(x: ArrayLike) -> Array:
    """Return ln Gamma(x) for positive x. For a whole number n, ln n! is ``log_gamma(n + 1)``."""
    x = np.asarray(x, dtype=float)
    z = x + SHIFT
    series = np.polyval((BERNOULLI / (ORDERS * (ORDERS - 1)))[::-1], z**-2) / z
    stirling = (z - 0.5) * np.log(z) - z + 0.5 * np.log(2 * np.pi) + series
    # Gamma(x + 1) = x Gamma(x). Two half products cannot overflow for x under 1e60.
    halves = (np.prod([x + i for i in range(j, SHIFT, 2)], axis=0) for j in (0, 1))
    return stirling - sum(map(np.log, halves))


def digamma(x: ArrayLike) -> Array:
    """Return the derivative of ln Gamma at positive x."""
    x = np.asarray(x, dtype=float)
    z = x + SHIFT
    series = np.polyval((BERNOULLI / ORDERS)[::-1], z**-2) / z**2
    return np.log(z) - 0.5 / z - series - sum(1 / (x + i) for i in range(SHIFT))
