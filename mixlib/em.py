"""The one EM loop. Every model in the library is fitted by :func:`steps`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np

from mixlib._data.blocks import Blocks
from mixlib._data.checks import Array, as_count

# Rounding can lower an objective by up to this share of its size.
ROUNDING = 1e-6


class Model(Protocol):
    """What the loop needs of a model. A model is a frozen value: no method changes it.

    One with a prior or a penalty also has a method ``log_prior()``. It returns the term of the
    objective that belongs to no block.
    """

    def split(self, data: Any) -> Blocks:
        """Check the data and cut it into blocks that are independent under this model."""

    def infer(self, block: Any) -> tuple[Any, float]:
        """Return the posterior over the block's latent variables, and the block's objective."""

    def summarise(self, block: Any, posterior: Any) -> Any:
        """Return all that the M step needs of the block, in a form that adds across blocks."""

    def maximise(self, statistics: Any) -> Self:
        """Return the model that maximises Q for these statistics."""


M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Step(Generic[M]):
    """One E step and the M step after it.

    Attributes
    ----------
    before, after : Model
        The model that the E step used, and the one that the M step returned.
    objective : float
        The objective of `before`, which the E step yields at no extra cost. It never falls.
    """

    before: M
    after: M
    objective: float


def expect(model: Model, block: Any) -> tuple[float, Any]:
    """Take the E step on one block, and return its objective and its statistics."""
    posterior, objective = model.infer(block)
    return objective, model.summarise(block, posterior)


def log_prior(model: Model) -> float:
    """Return the term of the objective that belongs to no block. It is 0 for most models."""
    return float(model.log_prior()) if hasattr(model, "log_prior") else 0.0


def steps(model: M, data: Any) -> Iterator[Step[M]]:
    """Yield the steps of EM from `model` on `data`, without end."""
    blocks = data if isinstance(data, Blocks) else model.split(data)
    while True:
        objective, statistics = blocks.total(partial(expect, model))  # E step
        improved = model.maximise(statistics)  # M step
        yield Step(model, improved, float(objective) + log_prior(model))
        model = improved


@dataclass(frozen=True, eq=False)
class Run(Generic[M]):
    """Where EM stopped, and how it got there.

    Attributes
    ----------
    model : Model
        The model after the last M step.
    objective : float
        The objective of `model`: the log-likelihood for a mixture, the log evidence for a
        regression, and minus the distortion for K-means and K-medoids.
    history : ndarray of shape (n_iter,)
        The objective before each M step.
    converged : bool
        Whether the gain became small. False if the run stopped at `max_iter`.
    """

    model: M
    objective: float
    history: Array
    converged: bool

    @property
    def n_iter(self) -> int:
        """The number of steps taken."""
        return len(self.history)


class ObjectiveFell(ValueError):
    """A step lowered the objective, which no correct E step and M step can do."""

    def __str__(self) -> str:
        name, n_steps, highest, now = self.args
        return (
            f"the objective of {name} fell from {highest:.10g} to {now:.10g} after {n_steps} M "
            "step(s). EM never lowers it, so check that `maximise` maximises Q for the density "
            "that the E step uses, that the start obeys the M step's constraints, and that no "
            "variance has shrunk to rounding error"
        )


def run(
    model: M,
    data: Any,
    *,
    min_gain: float = 1e-6,
    max_iter: int = 10_000,
    on_step: Callable[[Step[M]], object] | None = None,
) -> Run[M]:
    """Run plain EM from `model` until the objective stops rising.

    Parameters
    ----------
    model : Model
        The start.
    data : array_like or Table
        The data, in the form that ``model.split`` takes.
    min_gain : float
        Stop once a step's objective is at most this far above the previous step's.
    max_iter : int
        Stop after this many steps in any case.
    on_step : callable, optional
        Called with every :class:`Step`. Pass a list's ``append`` to keep them.

    Returns
    -------
    Run

    Raises
    ------
    ObjectiveFell
        If the objective falls by more than rounding, or than a negative `min_gain`, allows.
    """
    blocks = data if isinstance(data, Blocks) else model.split(data)
    return follow(steps(model, blocks), blocks, min_gain, max_iter, on_step)


def follow(
    sequence: Iterable[Step[M]],
    blocks: Blocks,
    min_gain: float,
    max_iter: int,
    on_step: Callable[[Step[M]], object] | None = None,
) -> Run[M]:
    """Apply the stopping rule of :func:`run` to any sequence of steps on `blocks`."""
    if np.isnan(min_gain):
        raise ValueError("min_gain must be a number, not NaN")
    history: list[float] = []
    model, highest, converged = None, -np.inf, False

    def require_no_fall(objective: float) -> None:
        if objective < highest - max(ROUNDING * (1 + abs(highest)), -min_gain):
            raise ObjectiveFell(type(model).__name__, len(history), highest, objective)

    for step in islice(sequence, as_count(max_iter, "max_iter")):
        if on_step is not None:
            on_step(step)
        require_no_fall(step.objective)
        # Only a plain step shows convergence, and small falls are followed to see if they add up.
        if step.before is model:
            falling = step.objective < history[-1] - abs(min_gain) - 1e-12 * abs(highest)
            converged = step.objective - highest <= min_gain and not falling
        history.append(step.objective)
        model, highest = step.after, max(highest, step.objective)
        if converged:
            break
    assert model is not None
    objective = float(blocks.total(lambda block: model.infer(block)[1])) + log_prior(model)
    require_no_fall(objective)
    return Run(model, objective, np.array(history), converged)
