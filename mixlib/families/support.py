"""Checks of data and parameters, and arithmetic on counts, that several families share."""

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array, Mask, as_numbers, require
from mixlib._numerics.special import log_gamma
from mixlib.families.bernoulli import IMPOSSIBLE

# A log probability is a difference of terms as large as x ln x. At this count, rounding them
# already costs it the fourth decimal.
LARGEST_COUNT = 1e10


def is_count(X: Array, largest: float | Array = LARGEST_COUNT) -> Mask:
    """Return which values are whole numbers from 0 to `largest`."""
    return (X >= 0) & (largest >= X) & (np.floor(X) == X)


def require_counts(X: Array, family: str) -> None:
    """Raise ValueError unless every value is a count."""
    require(is_count(X), X, f"a {family} mixture needs counts (0, 1, 2, ... up to 1e10)")


def as_distributions(probabilities: Array, name: str = "each set of probabilities") -> Array:
    """Check that each vector along the last axis is a distribution, and remove its rounding."""
    if probabilities.min() < 0:
        raise ValueError(f"{name} must not be negative, but contains {probabilities.min():g}")
    totals = probabilities.sum(axis=-1, keepdims=True)
    worst = totals.flat[np.abs(totals - 1).argmax()]
    if abs(worst - 1) > 1e-6:
        raise ValueError(f"{name} must add up to 1, not {worst:.8g}")
    return probabilities / totals


def log_possible(values: Array) -> Array:
    """Return logarithms, scoring what a component rules out as the Bernoulli family does."""
    return np.log(np.maximum(values, IMPOSSIBLE))


def log_factorial(counts: Array) -> Array:
    """Return ln x! for each count."""
    largest = int(counts.max())
    if largest < counts.size:  # counts repeat, so a table is cheaper
        return log_gamma(np.arange(largest + 1) + 1)[counts.astype(np.intp)]
    return log_gamma(counts + 1)


def per_entry(values: ArrayLike, shape: tuple[int, ...], name: str) -> Array:
    """Spread one number, or one for each component, over an array of shape (K, D)."""
    given = as_numbers(values, name)
    if given.shape not in ((), shape[:1], shape):
        raise ValueError(
            f"{name} must be a number or have shape {shape[:1]} or {shape}, not {given.shape}"
        )
    return np.broadcast_to(given[:, None] if given.ndim == 1 else given, shape)
