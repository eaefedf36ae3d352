"""What the Bayesian methods need of a prior over a family's parameters."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array, Indices, as_numbers
from mixlib.families.base import Family, own_fields, select_components

F = TypeVar("F", bound=Family)


class Conjugate(ABC, Generic[F]):
    """Independent distributions over the parameters of K components.

    The same class describes the prior and the posterior. Like a family, it is a frozen
    dataclass whose positional fields hold one entry for each component. The first has shape
    (K, D, ...).
    """

    @cached_property
    def shape(self) -> tuple[int, int]:
        """K and D, the numbers of components and of features."""
        first, *_ = own_fields(self).values()
        return first.shape[:2]

    @abstractmethod
    def check_family(self, components: Family) -> None:
        """Raise ValueError unless this is a distribution over such components."""

    def check_support(self, X: Array) -> None:  # noqa: B027
        """Raise ValueError if `X` holds a value that the components cannot produce."""

    @abstractmethod
    def summarise(self, X: Array, responsibilities: Array) -> Any:
        """Return weighted statistics of the rows, which add across blocks."""

    @abstractmethod
    def update(self, statistics: Any) -> Self:
        """Return the posterior, given rows with these statistics."""

    @abstractmethod
    def mode(self) -> F:
        """Return the components at which the density is highest."""

    @abstractmethod
    def mean(self) -> F:
        """Return the components whose parameters are the expected ones."""

    @abstractmethod
    def draw(self, rng: np.random.Generator) -> F:
        """Draw the parameters of every component."""

    @abstractmethod
    def log_density(self, components: F) -> Array:
        """Return the log density of each component's parameters, with shape (K,)."""

    @abstractmethod
    def expected_log_density(self, X: Array) -> Array:
        """Return ln p(x_n | k) averaged over the parameters, with shape (N, K)."""

    @abstractmethod
    def log_evidence(self, statistics: Any) -> Array:
        """Return ln p(a component's rows), its parameters integrated out, with shape (K,)."""

    @abstractmethod
    def divergence(self, prior: Self) -> Array:
        """Return the Kullback-Leibler divergence KL(self, prior), with shape (K,)."""

    def select(self, order: Indices) -> Self:
        """Return the distributions at these positions, in this order."""
        return select_components(self, order)


def as_above(values: ArrayLike, least: float, shape: tuple[int, ...], name: str) -> Array:
    """Return numbers above `least` with this shape, given one for all or one a component."""
    array = as_numbers(values, name, largest=1e300)
    if array.shape not in ((), shape[:1], shape):
        raise ValueError(f"{name} must be one number or have shape {shape}, not {array.shape}")
    if array.min() <= least:
        raise ValueError(f"{name} must be above {least:g}, but contains {array.min():g}")
    return array * np.ones(shape) if array.shape == shape else (array * np.ones(shape).T).T
