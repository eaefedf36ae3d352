"""The hidden check: one answer against its key, on random inputs."""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any
from unittest.mock import patch

import numpy as np

from mixbook.assignments.behaviour import behaviour
from mixbook.assignments.feedback import Failure, describe
from mixbook.assignments.hints import known_mistake
from mixbook.assignments.key import Task, define, load_key
from mixbook.assignments.outcome import Outcome
from mixbook.assignments.trial import Trial
from mixbook.assignments.visible import NotYet
from mixbook.course import LANGUAGES, find_root

FURTHER_SEEDS = 2  # on which a hint must hold too


@lru_cache(maxsize=64)  # the whole class meets the same inputs
def _trial(name: str, task: Task, used: tuple[tuple[str, Task], ...], seed: int) -> Trial:
    helpers: dict[str, Callable] = {}
    for each, earlier in used:
        helpers[each] = define(each, earlier.solution, helpers, earlier.setup)
    return Trial(name, task, helpers, seed)


def trials(key: Mapping[str, Task], name: str, seed: int) -> Iterator[Trial]:
    """Yield the trial that decides a task's verdict, then those that confirm a hint."""
    used = tuple((each, key[each]) for each in key[name].uses)
    return (_trial(name, key[name], used, seed + step) for step in range(1 + FURTHER_SEEDS))


def _follows_through(
    name: str, task: Task, answers: Mapping[str, Any], got: list[Outcome], seed: int
) -> bool:
    """Whether `got` is what the solution gives when it calls the student's earlier answers."""
    try:
        with np.errstate(all="ignore"):
            trial = Trial(name, task, {used: answers[used] for used in task.uses}, seed)
    except Exception:  # the earlier answers are missing, or too broken to build on
        return False
    sound = {i for i, each in enumerate(trial.expected) if each.is_sound}
    # The cases on which the solution still runs must expose every known mistake.
    return sound.isdisjoint(trial.failed(got)) and not any(
        sound.isdisjoint(trial.failed(trial.run_mistake(mistake))) for mistake in task.mistakes
    )


def judge(
    key: Mapping[str, Task], name: str, answers: Mapping[str, Any], seed: int
) -> Failure | None:
    """Judge the function `name` among a student's `answers`; return None if it is right.

    The answers are only ever called with plain data, so they may be proxies. The same seed gives
    the same inputs and the same verdict.
    """
    if not callable(answers.get(name)):
        return Failure(name, "missing")
    further = trials(key, name, seed)
    trial = next(further)
    got = trial.run(answers[name])
    if not trial.failed(got):
        return None
    if trial.task.uses and _follows_through(name, trial.task, answers, got, seed):
        return None
    failure = describe(trial, got, known_mistake(answers[name], trial, got, further))
    return failure if failure.mistake else replace(failure, behaviour=behaviour(trial, got))


@dataclass(frozen=True)
class Counterexample:
    """An input on which an answer fails, for the instructor alone. `got` is None if it raised."""

    arguments: dict[str, Any]
    got: Any
    expected: Any
    error: str | None = None


def smallest_failure(
    key: Mapping[str, Task], name: str, answers: Mapping[str, Callable], seed: int
) -> Counterexample | None:
    """Return the input that the feedback is about: the smallest that fails, ordinary ones first."""
    if not callable(answers.get(name)):
        return None
    trial = next(trials(key, name, seed))
    got = trial.run(answers[name])
    if not (failed := trial.failed(got)):
        return None
    index = failed[0]
    arguments = dict(zip(trial.parameters, deepcopy(trial.cases[index].arguments), strict=False))
    result = got[index].returned if got[index].parts else None
    return Counterexample(arguments, result, trial.expected[index].returned, got[index].error)


class WrongAnswer(NotYet):
    """A failed hidden check, with its `failure` for a grader to record."""

    def __init__(self, failure: Failure, lang: str) -> None:
        super().__init__(failure.message(lang))
        self.failure = failure


def check(assignment: str, name: str, namespace: dict[str, Any]) -> None:
    """Raise `WrongAnswer` unless the function `name` in a test cell's `namespace` is right.

    Besides the answers, it reads ``LANGUAGE`` and ``MIXBOOK_SEED`` from the namespace.
    """
    key, seed = load_key(find_root(), assignment), namespace.get("MIXBOOK_SEED", 0)
    failure = judge(key, name, namespace, seed)
    if failure and key[name].uses:  # one mistake costs one task, so try it with right helpers
        with patch.dict(namespace, next(trials(key, name, seed)).helpers):
            failure = judge(key, name, namespace, seed)
    if failure:
        lang = namespace.get("LANGUAGE")
        raise WrongAnswer(failure, str(lang) if lang in LANGUAGES else "en")
