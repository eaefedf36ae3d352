"""Components for waiting times that have no memory."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mixlib._data.checks import Array, Indices, as_rows, freeze
from mixlib.covariance import require_width
from mixlib.families.base import Family
from mixlib.families.support import require
from mixlib.moments import TINY


@dataclass(frozen=True, eq=False)
class Exponential(Family):
    """K distributions over D independent exponential times.

    Parameters
    ----------
    means : array_like of shape (K, D), or (K,) for one feature
        The mean times, which are the reciprocals of the rates.

    Raises
    ------
    SingularCovariance
        If a mean is 0. A component can collapse so only if the data hold exact zeros.
    """

    means: Array

    def __post_init__(self) -> None:
        means = as_rows(self.means, name="means")
        if means.min() < 0:
            raise ValueError("exponential means must be positive")
        require_width(means, means, means)  # the mean is also the standard deviation
        freeze(self, means=means)

    @property
    def n_parameters(self) -> int:
        """One mean for each component and feature."""
        return self.means.size

    def check_support(self, X: Array) -> None:
        """Raise ValueError if a value is negative."""
        require(X >= 0, X, "an exponential mixture needs values that are not negative")

    def log_density(self, X: Array) -> Array:
        """Return ln p(x_n | k), with shape (N, K)."""
        return -X @ (1 / self.means).T - np.log(self.means).sum(axis=1)

    def summarise(self, X: Array, responsibilities: Array) -> tuple[Array, Array]:
        """Add up the rows and the time that each component is responsible for."""
        return responsibilities.sum(axis=0)[:, None], responsibilities.T @ X

    def maximise(self, statistics: tuple[Array, Array]) -> Self:
        """Set each mean to the time per row."""
        rows, time = statistics
        return type(self)(np.divide(time, rows, out=self.means.copy(), where=rows > TINY))

    def sample(self, labels: Indices, rng: np.random.Generator) -> Array:
        """Draw one row of times from the component that each label names."""
        return rng.exponential(self.means[labels])

    def marginal(self, columns: Indices) -> Self:
        """Keep the means of the chosen features."""
        return type(self)(self.means[:, columns])
