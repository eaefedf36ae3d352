"""Run EM from many starts, and spend the steps on those that are ahead."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import ceil
from typing import Any, Generic

import numpy as np

from mixlib import em
from mixlib._data.blocks import Blocks
from mixlib.covariance import SingularCovariance
from mixlib.em import M, Run

# In each heat, this share of the starts takes this many more steps.
HEATS = ((1.0, 8), (0.35, 16), (0.12, 50))


def at_start(model: M) -> Run[M]:
    """Return a run that has taken no step yet."""
    return Run(model, -np.inf, np.empty(0), converged=False)


@dataclass(frozen=True)
class Race(Generic[M]):
    """The rules of a race.

    Attributes
    ----------
    blocks : Blocks
        The data.
    min_gain : float
        A run has converged when a step gains no more than this.
    max_iter : int
        The most steps that any one start may take.
    is_sound : callable
        Says whether a model may win. Any other is dropped, however high its objective.
    on_step : callable
    """

    blocks: Blocks
    min_gain: float
    max_iter: int
    is_sound: Callable[[M], bool]
    on_step: Callable[[Any], object]

    def finishers(self, starts: Iterable[M], wanted: int) -> list[Run[M]]:
        """Return up to `wanted` finished sound runs, best first; none if every start fails."""
        queue = [at_start(start) for start in starts]
        n_starts = len(queue)
        for share, n_steps in HEATS:
            leaders, waiting = self._heat(queue, max(wanted, ceil(share * n_starts)), n_steps)
            queue = leaders + waiting
        return self.finish(queue, wanted)

    def finish(self, queue: list[Run[M]], wanted: int) -> list[Run[M]]:
        """Take runs to the end in turn, until `wanted` of them have stayed sound."""
        return self._heat(queue, wanted, self.max_iter)[0]

    def advance(self, run: Run[M], n_steps: int) -> Run[M]:
        """Continue `run` for at most `n_steps` steps."""
        n_steps = min(n_steps, self.max_iter - run.n_iter)
        if run.converged or n_steps == 0:
            return run
        more = em.run(
            run.model, self.blocks, min_gain=self.min_gain, max_iter=n_steps, on_step=self.on_step
        )
        return replace(more, history=np.concatenate([run.history, more.history]))

    def _heat(
        self, queue: list[Run[M]], places: int, n_steps: int
    ) -> tuple[list[Run[M]], list[Run[M]]]:
        """Advance runs from the front of `queue` until `places` of them have stayed sound.

        Return those, ranked, and the runs whose turn did not come.
        """
        survivors: list[Run[M]] = []
        waiting = list(queue)
        while waiting and len(survivors) < places:
            try:
                run = self.advance(waiting.pop(0), n_steps)
            except SingularCovariance:
                continue
            if self.is_sound(run.model):
                survivors.append(run)
        return self.ranked(survivors), waiting

    def ranked(self, runs: list[Run[M]]) -> list[Run[M]]:
        """Sort the runs, best first. Of several that have met, keep one."""
        ranked: list[Run[M]] = []
        for run in sorted(runs, key=lambda run: -run.objective):
            if not ranked or ranked[-1].objective - run.objective > self.min_gain * 10:
                ranked.append(run)
        return ranked
