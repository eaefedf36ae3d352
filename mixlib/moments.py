"""Weighted counts, means and scatter that merge without losing digits."""

from dataclasses import dataclass

import numpy as np

from mixlib._data.checks import Array
from mixlib._numerics.deviations import diagonal_scatter, scatter

TINY = np.finfo(np.float64).tiny


@dataclass(frozen=True, eq=False)
class Moments:
    """What K Gaussians need to know about the rows that they are responsible for.

    The scatter is taken about the mean. Sums of raw squares would be simpler to add, but on
    data near 1e8 they round away the whole variance.

    Attributes
    ----------
    counts : ndarray of shape (K,)
    means : ndarray of shape (K, D)
    scatter : ndarray of shape (K, D, D), or (K, D) if only the diagonal is kept
    """

    counts: Array
    means: Array
    scatter: Array

    @classmethod
    def of(cls, X: Array, responsibilities: Array, diagonal: bool = False) -> "Moments":
        """Summarise the rows of `X`, weighted by each column of `responsibilities` in turn."""
        weights = np.ascontiguousarray(responsibilities.T)
        counts = weights.sum(axis=1)
        means = np.dot(weights, X) / np.maximum(counts, TINY)[:, None]
        return cls(counts, means, (diagonal_scatter if diagonal else scatter)(X, means, weights))

    def __add__(self, other: "Moments") -> "Moments":
        """Pool two sets of rows, by the update of Chan, Golub and LeVeque (1983)."""
        counts = self.counts + other.counts
        share = (other.counts / np.maximum(counts, TINY))[:, None]
        gap = other.means - self.means
        weighted_gap = self.counts[:, None] * share * gap
        if self.scatter.ndim == 2:
            between = weighted_gap * gap
        else:
            between = weighted_gap[:, :, None] * gap[:, None, :]
        return Moments(counts, self.means + share * gap, self.scatter + other.scatter + between)

    def __mul__(self, factor: float) -> "Moments":
        """Count every row `factor` times as much. The means do not move."""
        return Moments(self.counts * factor, self.means, self.scatter * factor)
