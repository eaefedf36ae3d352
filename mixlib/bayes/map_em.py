"""EM that climbs the posterior density instead of the likelihood."""

from dataclasses import dataclass, replace
from typing import Any, Self

from numpy.typing import ArrayLike

from mixlib._data.blocks import Blocks
from mixlib._data.checks import Array
from mixlib._data.rows import Rows
from mixlib.bayes.prior import MixturePrior
from mixlib.mixture import Mixture
from mixlib.table import Table


@dataclass(frozen=True, eq=False)
class MapEM:
    """A mixture whose objective is the log-likelihood plus the log prior. Run it with `em.run`.

    Parameters
    ----------
    mixture : Mixture
        The current estimate.
    prior : MixturePrior

    Notes
    -----
    A run is refused if a Dirichlet concentration is under 1. Whatever the data, the objective then
    grows without limit as a component's weight, or one of its probabilities, goes to 0.
    """

    mixture: Mixture
    prior: MixturePrior

    def __post_init__(self) -> None:
        self.prior.check_mixture(self.mixture)

    def split(self, data: ArrayLike | Table) -> Blocks:
        """Check that there is a maximum to find, and cut the data into blocks."""
        self.prior.mode()
        return self.prior.split(data)

    def infer(self, rows: Rows) -> tuple[Array, float]:
        """Take the usual E step."""
        return self.mixture.infer(rows)

    def log_prior(self) -> float:
        """Return the log density of the estimate under the prior."""
        return self.prior.log_density(self.mixture)

    def summarise(self, rows: Rows, responsibilities: Array) -> Any:
        """Return the statistics that update the prior."""
        return self.prior.summarise(rows, responsibilities)

    def maximise(self, statistics: Any) -> Self:
        """Move to the mode of the updated prior."""
        return replace(self, mixture=self.prior.update(statistics).mode())
