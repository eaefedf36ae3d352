"""Two Markov chains that draw the labels: stochastic EM and Gibbs sampling.

Their objective is the log-likelihood, which goes up and down for ever. `em.run` takes a fall for
a fault and raises `ObjectiveFell`, so run them with :func:`chain`.
"""

from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import islice
from secrets import randbits
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mixlib import em
from mixlib._data.blocks import Blocks
from mixlib._data.checks import Array, as_count
from mixlib._data.rows import Rows
from mixlib.bayes.prior import MixturePrior
from mixlib.mixture import Mixture
from mixlib.table import Table


def draw_labels(responsibilities: Array, repeats: Array | None, rng: np.random.Generator) -> Array:
    """Draw one-hot labels. A repeated row gets the average of one label for each repeat."""
    if repeats is None:
        return rng.multinomial(1, responsibilities).astype(float)
    if (repeats % 1).any():
        raise ValueError("drawing labels needs whole sample weights: a row cannot be half seen")
    return rng.multinomial(repeats.astype(int), responsibilities) / np.maximum(repeats, 1)[:, None]


@dataclass(frozen=True, eq=False)
class StochasticEM:
    """Draw the labels, and then estimate the parameters as if those labels were true.

    The estimates wander about a maximum. They are not draws from the posterior. A component that
    draws no row gets weight 0 and never returns, unless a concentration above 1 holds it up.

    Parameters
    ----------
    mixture : Mixture
        The current parameters.
    prior : MixturePrior, optional
        With one, the estimate is the posterior mode. Without, it is that of maximum likelihood,
        and a Gaussian that draws too few rows raises `SingularCovariance`.
    seed : int, optional
        Without one, every chain is different.
    step : int
        The number of steps taken so far.
    """

    mixture: Mixture
    prior: MixturePrior | None = None
    _: KW_ONLY
    seed: int = field(default_factory=lambda: randbits(63))
    step: int = 0

    def __post_init__(self) -> None:
        as_count(self.seed, "seed", least=0)
        if self.prior is not None:
            self.prior.check_mixture(self.mixture)

    def split(self, data: ArrayLike | Table) -> Blocks:
        """Check that the estimates exist, and cut the data into blocks."""
        if self.prior is None:
            return self.mixture.split(data)
        self.prior.mode()
        return self.prior.split(data)

    def infer(self, rows: Rows) -> tuple[Array, float]:
        """Draw each label with the responsibilities as its probabilities."""
        responsibilities, objective = self.mixture.infer(rows)
        rng = self._generator(stream=1 + rows.first)
        return draw_labels(responsibilities, rows.weights, rng), objective

    def summarise(self, rows: Rows, labels: Array) -> Any:
        """Return the statistics of the labelled rows."""
        return (self.prior or self.mixture).summarise(rows, labels)

    def maximise(self, statistics: Any) -> Self:
        """Estimate the parameters from the labelled rows."""
        if self.prior is None:
            mixture = self.mixture.maximise(statistics)
        else:
            mixture = self.prior.update(statistics).mode()
        return replace(self, mixture=mixture, step=self.step + 1)

    def _generator(self, stream: int) -> np.random.Generator:
        # Each step and block has numbers of its own, whichever thread asks first.
        key = np.random.SeedSequence(self.seed, spawn_key=(self.step, stream))
        return np.random.default_rng(key)


@dataclass(frozen=True, eq=False)
class Gibbs(StochasticEM):
    """Draw the labels, and then draw the parameters too. In the long run this is the posterior.

    The arguments are those of :class:`StochasticEM`, but the prior is required.
    """

    prior: MixturePrior = field()

    def __post_init__(self) -> None:
        if self.prior is None:
            raise ValueError("Gibbs sampling needs a prior to draw the parameters from")
        super().__post_init__()

    def split(self, data: ArrayLike | Table) -> Blocks:
        """Check the data and cut it into blocks."""
        return self.prior.split(data)

    def maximise(self, statistics: Any) -> Self:
        """Draw the parameters from their posterior, given the labelled rows."""
        posterior = self.prior.update(statistics)
        mixture = posterior.draw(self._generator(stream=0))
        return replace(self, mixture=mixture, step=self.step + 1)


def chain(
    sampler: StochasticEM, data: ArrayLike | Table, n_draws: int, *, burn_in: int = 100
) -> list[Mixture]:
    """Discard `burn_in` steps, and return the mixtures of the next `n_draws`."""
    first = as_count(burn_in, "burn_in", least=0)
    steps = islice(em.steps(sampler, data), first, first + as_count(n_draws, "n_draws"))
    return [step.after.mixture for step in steps]
