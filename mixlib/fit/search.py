"""The search for the best sound optimum, for any model that can start from labelled rows."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Generic

import numpy as np

from mixlib._data.checks import Array, Indices, as_count, as_numbers
from mixlib.covariance import SingularCovariance
from mixlib.em import M, Run
from mixlib.fit import partitions
from mixlib.fit.race import Race
from mixlib.fit.survey import Survey

MOST_STARTS, FEWEST_STARTS = 64, 8
# A step that touches more numbers than this is slow enough to call for fewer starts.
CHEAP_STEP = 100_000
FINALISTS = 3
MOST_FRESH_ROUNDS = 4  # more than one only if no start stays sound
MOST_REARRANGEMENTS = 6
QUALIFYING_STEPS = 400


@dataclass(frozen=True)
class Effort:
    """How hard to search. The fields are the arguments of the same names in :mod:`mixlib.fit`."""

    n_starts: int | None
    tol: float
    max_iter: int
    on_step: Callable[[Any], object]

    def __post_init__(self) -> None:
        as_count(self.max_iter, "max_iter")
        as_tolerance(self.tol)
        if self.n_starts is not None:
            as_count(self.n_starts, "n_starts")


def as_tolerance(tol: float) -> float:
    """Return `tol` if it is a number that is not negative."""
    if as_numbers(tol, "tol").ndim or tol < 0:
        raise ValueError(f"tol must be a number that is not negative, not {tol!r}")
    return tol


@dataclass(frozen=True)
class Search(ABC, Generic[M]):
    """Race fresh starts, then rearrangements of the winner, then finish on all the data."""

    survey: Survey
    K: int
    effort: Effort
    rng: np.random.Generator

    @abstractmethod
    def views(self) -> list[Array]:
        """Return versions of the surveyed rows in which nearness suggests a shared component."""

    @abstractmethod
    def start(self, labels: Indices) -> M:
        """Return a model that fits this labelling of the surveyed rows."""

    @abstractmethod
    def scores(self, model: M) -> Array:
        """Return how well each component suits each surveyed row, with shape (N, K)."""

    def is_sound(self, model: M) -> bool:
        """Say whether the model may win."""
        return True

    def min_gain(self) -> float:
        """Return the gain at which a run has converged."""
        return self.effort.tol * self.survey.total_weight

    def step_cost(self) -> float:
        """Return roughly how many numbers one step on the surveyed rows touches."""
        return self.survey.X.size * self.K

    def final(self) -> Race[M]:
        """Return the rules for running to convergence on all the data."""
        data = self.survey if self.survey.complete else self.survey.table
        effort = self.effort
        return Race(
            data.blocks(self.K), self.min_gain(), effort.max_iter, self.is_sound, effort.on_step
        )

    def qualifying(self) -> Race[M]:
        """Return looser rules for the surveyed rows: enough to tell which optimum is best."""
        slack = 100 if self.survey.complete else 10_000
        blocks, max_iter = self.survey.blocks(self.K), min(self.effort.max_iter, QUALIFYING_STEPS)
        return Race(blocks, slack * self.min_gain(), max_iter, self.is_sound, self.effort.on_step)

    def best(self) -> Run[M] | None:
        """Return the best sound run found, or None if there is none."""
        race, views, weights = self.qualifying(), self.views(), self.survey.weights
        affordable = int(MOST_STARTS * np.sqrt(CHEAP_STEP / self.step_cost()))
        n_starts = self.effort.n_starts or min(MOST_STARTS, max(FEWEST_STARTS, affordable))
        labellings = partitions.fresh(views, weights, self.K, self.rng)
        for _ in range(MOST_FRESH_ROUNDS):
            if leaders := race.finishers(self._starts(labellings, n_starts), FINALISTS):
                break
        failures = 0
        for _ in range(MOST_REARRANGEMENTS if leaders and self.K > 1 and n_starts > 1 else 0):
            to_beat = leaders[0]
            labellings = partitions.rearranged(self.scores(to_beat.model), views, weights, self.rng)
            rivals = race.finishers(self._starts(labellings, n_starts // 2), FINALISTS - 1)
            leaders = race.ranked(leaders + rivals)[:FINALISTS]
            margin = 100 * race.min_gain
            failures = 0 if leaders[0].objective > to_beat.objective + margin else failures + 1
            # Where runs end on different peaks, a higher one may hide, so try once more.
            rugged = leaders[-1].objective < leaders[0].objective - margin
            if failures > rugged:
                break
        if self.survey.complete:
            winners = self.final().finish([replace(run, converged=False) for run in leaders], 1)
        else:
            winners = self.final().finishers([run.model for run in leaders], 1)
        return winners[0] if winners else None

    def _starts(self, labellings: Iterable[Indices], n_starts: int) -> Iterator[M]:
        seen = set()
        for labels in islice(labellings, n_starts):
            # Naming each group after its first row makes relabellings look alike.
            _, firsts, groups = np.unique(labels, return_index=True, return_inverse=True)
            if (key := firsts[groups].tobytes()) not in seen:
                seen.add(key)
                with suppress(SingularCovariance):
                    yield self.start(labels)
