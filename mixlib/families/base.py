"""What a mixture needs of its components."""

from abc import ABC, abstractmethod
from dataclasses import fields, replace
from typing import Any, Self

import numpy as np

from mixlib._data.checks import Array, Indices


class Family(ABC):
    """K distributions of one kind over D features, held together as one frozen value.

    A family is a frozen dataclass. Its positional fields hold one entry for each component, and
    its keyword-only fields are shared by all. The methods take arrays that
    :class:`~mixlib.Mixture` has already checked.

    Attributes
    ----------
    means : ndarray of shape (K, D)
        The mean of each component.
    """

    means: Array

    @property
    def n_components(self) -> int:
        """K, the number of components."""
        return self.means.shape[0]

    @property
    def n_features(self) -> int:
        """D, the number of features."""
        return self.means.shape[1]

    @property
    @abstractmethod
    def n_parameters(self) -> int:
        """The number of free parameters in all the components together."""

    def check_support(self, X: Array) -> None:  # noqa: B027
        """Raise ValueError if `X` holds a value that the family cannot produce."""

    @abstractmethod
    def log_density(self, X: Array) -> Array:
        """Return ln p(x_n | k), with shape (N, K)."""

    @abstractmethod
    def summarise(self, X: Array, responsibilities: Array) -> Any:
        """Return weighted statistics that add across blocks: an array, or a tuple of them."""

    @abstractmethod
    def maximise(self, statistics: Any) -> Self:
        """Return the components of highest weighted likelihood. One with no weight stays put."""

    @abstractmethod
    def sample(self, labels: Indices, rng: np.random.Generator) -> Array:
        """Draw one row from the component that each label names."""

    def select(self, order: Indices) -> Self:
        """Return the components at these positions, in this order."""
        family: Any = self
        own = [field.name for field in fields(family) if field.init and not field.kw_only]
        return replace(family, **{name: getattr(family, name)[order] for name in own})

    def marginal(self, columns: Indices) -> Self:
        """Return each component's distribution over `columns` alone."""
        raise NotImplementedError(f"{type(self).__name__} does not define marginals")

    def condition(self, given: Indices, values: Array, rest: Indices) -> Self:
        """Return each component's distribution over `rest`, where `given` equals `values`.

        This is the marginal if a component's features are independent. A family whose
        features are not independent overrides it.
        """
        return self.marginal(rest)

    def violations(self, X: Array) -> Array:
        """Count the events in each row that each component rules out, with shape (N, K).

        A family overrides this if its `log_density` gives such an event a tiny probability.
        By default one row of zeros stands for all.
        """
        return np.zeros((1, self.n_components))

    def view(self, X: Array) -> Array:
        """Return the rows on the scale where a search should look for groups."""
        return X

    def placed(self, X: Array, responsibilities: Array) -> Self:
        """Return a first guess for a search. It matters if `maximise` builds on the old values."""
        return self


def require_family(components: Any) -> None:
    """Raise ValueError unless `components` is a :class:`Family`."""
    if not isinstance(components, Family):
        raise ValueError(
            f"components must be a family, such as Gaussian, not {type(components).__name__}; "
            "a mixture keeps its own in .components"
        )
