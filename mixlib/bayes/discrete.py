"""Dirichlet priors for categorical and multinomial components."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array, as_numbers, as_rows, freeze
from mixlib.bayes.conjugate import Conjugate
from mixlib.bayes.dirichlet import Dirichlet
from mixlib.families import Family
from mixlib.families.categorical import Categorical
from mixlib.families.multinomial import Multinomial, log_orderings
from mixlib.families.support import require_counts


@dataclass(frozen=True, eq=False)
class DirichletCategorical(Conjugate[Categorical]):
    """A Dirichlet over the levels of each feature, in each component.

    Parameters
    ----------
    concentrations : array_like of shape (K, D, L)
        Positive for the levels that a feature has, and 0 for any after its last.
    """

    concentrations: Array
    _mean: Categorical = field(init=False, repr=False)

    def __post_init__(self) -> None:
        given = as_numbers(self.concentrations, "concentrations")
        if given.ndim != 3 or given.size == 0:
            raise ValueError(f"concentrations must have shape (K, D, L), not {given.shape}")
        levels = np.maximum((given[0] > 0).sum(axis=1), 1)
        if (np.sign(given) != (np.arange(given.shape[2]) < levels[:, None])).any():
            raise ValueError("concentrations must be positive up to a feature's last level, then 0")
        freeze(self, concentrations=given)
        mean = Categorical(given / given.sum(axis=2, keepdims=True), levels=levels)
        object.__setattr__(self, "_mean", mean)

    @classmethod
    def symmetric(cls, n_components: int, levels: ArrayLike, concentration: float = 1.0) -> Self:
        """Give the same concentration to every level, for features with these numbers of them."""
        return cls(concentration * (Categorical.uniform(n_components, levels).probabilities > 0))

    def check_family(self, components: Family) -> None:
        """Raise ValueError unless the components are categorical, with the prior's levels."""
        if not (
            isinstance(components, Categorical)
            and np.array_equal(components.levels, self._mean.levels)
        ):
            raise ValueError("this prior needs Categorical components with the same levels as it")

    def check_support(self, X: Array) -> None:
        """Raise ValueError unless every value is the code of one of its feature's levels."""
        self._mean.check_support(X)

    def summarise(self, X: Array, responsibilities: Array) -> Array:
        """Count each level of each feature for each component, with shape (K, D, L)."""
        one_hot = X[:, :, None] == np.arange(self.concentrations.shape[2])
        return np.tensordot(responsibilities.T, one_hot, axes=1)

    def update(self, statistics: Array) -> Self:
        """Add the counts to the concentrations."""
        return type(self)(self.concentrations + statistics)

    def mode(self) -> Categorical:
        """Return the probabilities of highest density. See :meth:`Dirichlet.mode`."""
        return replace(self._mean, probabilities=self._table(Dirichlet.mode))

    def mean(self) -> Categorical:
        """Return the expected probabilities."""
        return self._mean

    def draw(self, rng: np.random.Generator) -> Categorical:
        return replace(self._mean, probabilities=self._table(lambda group: group.draw(rng)))

    def log_density(self, components: Categorical) -> Array:
        return self._total(lambda group, at: group.log_density(components.probabilities[at]))

    def expected_log_density(self, X: Array) -> Array:
        logs = self._table(Dirichlet.expected_log)
        return logs[:, np.arange(X.shape[1]), X.astype(np.intp)].sum(axis=2).T

    def log_evidence(self, statistics: Array) -> Array:
        return self._total(lambda group, at: group.log_evidence(statistics[at]))

    def divergence(self, prior: Self) -> Array:
        return self._total(lambda group, at: group.divergence(Dirichlet(prior.concentrations[at])))

    def _groups(self) -> Iterator[tuple[Dirichlet, Any]]:
        """Yield one Dirichlet for all features with equally many levels, and where it lies."""
        for size in np.unique(self._mean.levels):
            at = np.s_[:, self._mean.levels == size, : int(size)]
            yield Dirichlet(self.concentrations[at]), at

    def _table(self, of_group: Callable[[Dirichlet], Array]) -> Array:
        table = np.zeros(self.concentrations.shape)
        for group, at in self._groups():
            table[at] = of_group(group)
        return table

    def _total(self, of_group: Callable[[Dirichlet, Any], Array]) -> Array:
        return np.hstack([of_group(group, at) for group, at in self._groups()]).sum(axis=1)


@dataclass(frozen=True, eq=False)
class DirichletMultinomial(Conjugate[Multinomial]):
    """A Dirichlet over the D outcomes of each multinomial component.

    Parameters
    ----------
    concentrations : array_like of shape (K, D)
    trials : int
        Passed on to the components, which use it only to sample rows.
    """

    concentrations: Array
    _: KW_ONLY
    trials: int = 1
    _dirichlet: Dirichlet = field(init=False, repr=False)

    def __post_init__(self) -> None:
        dirichlet = Dirichlet(as_rows(self.concentrations, name="concentrations"))
        object.__setattr__(self, "_dirichlet", dirichlet)
        object.__setattr__(self, "concentrations", dirichlet.concentrations)

    def check_family(self, components: Family) -> None:
        """Raise ValueError unless the components are multinomial, with the prior's trials."""
        if not isinstance(components, Multinomial) or components.trials != self.trials:
            raise ValueError(f"this prior needs Multinomial components with trials={self.trials}")

    def check_support(self, X: Array) -> None:
        """Raise ValueError unless every value is a count."""
        require_counts(X, "multinomial")

    def summarise(self, X: Array, responsibilities: Array) -> tuple[Array, Array]:
        """Return each component's counts, and its rows' log coefficients for the evidence."""
        return responsibilities.T @ X, responsibilities.T @ log_orderings(X)

    def update(self, statistics: tuple[Array, Array]) -> Self:
        """Add the counts to the concentrations."""
        return replace(self, concentrations=self.concentrations + statistics[0])

    def mode(self) -> Multinomial:
        """Return the probabilities of highest density. See :meth:`Dirichlet.mode`."""
        return Multinomial(self._dirichlet.mode(), trials=self.trials)

    def mean(self) -> Multinomial:
        """Return the expected probabilities."""
        return Multinomial(self._dirichlet.mean(), trials=self.trials)

    def draw(self, rng: np.random.Generator) -> Multinomial:
        return Multinomial(self._dirichlet.draw(rng), trials=self.trials)

    def log_density(self, components: Multinomial) -> Array:
        return self._dirichlet.log_density(components.probabilities)

    def expected_log_density(self, X: Array) -> Array:
        return X @ self._dirichlet.expected_log().T + log_orderings(X)[:, None]

    def log_evidence(self, statistics: tuple[Array, Array]) -> Array:
        counts, orderings = statistics
        return self._dirichlet.log_evidence(counts) + orderings

    def divergence(self, prior: Self) -> Array:
        return self._dirichlet.divergence(prior._dirichlet)
