"""Recognising a known mistake, which an answer must reproduce on every input."""

from collections.abc import Callable, Iterable

import numpy as np

from mixbook.assignments.key import Mistake
from mixbook.assignments.outcome import Outcome, call
from mixbook.assignments.trial import Trial

LAST_BITS = 2.0**-51


def _is_rounding_noise(trial: Trial, index: int, answer: Callable, got: Outcome) -> bool:
    """Whether a wrong result moves when only the last bits of the input do."""
    rng = np.random.default_rng(index)
    for _ in range(3):  # a coarsely rounded result can repeat by chance
        nudged = tuple(
            argument * (1 - LAST_BITS * rng.integers(2, size=argument.shape))
            if isinstance(argument, np.ndarray) and argument.dtype.kind == "f"
            else argument
            for argument in trial.cases[index].arguments
        )
        if not got.equals(call(answer, nudged, trial.several)):
            return True
    return False


def _behaves_like(mistake: Mistake, trial: Trial, answer: Callable, got: list[Outcome]) -> bool:
    theirs = trial.run_mistake(mistake)
    unlike = [i for i in range(len(got)) if not trial.same(i, got[i], theirs[i])]
    return all(trial.cases[i].kind == mistake.only_on for i in unlike) and all(
        trial.fault(i, got[i]) and _is_rounding_noise(trial, i, answer, got[i]) for i in unlike
    )


def known_mistake(
    answer: Callable, trial: Trial, got: list[Outcome], further: Iterable[Trial]
) -> Mistake | None:
    """Return the mistake that `answer` reproduces throughout `trial` and the `further` ones."""
    if not any(outcome.is_sound for outcome in got):
        return None  # there are too many ways to fail on everything
    likely = [each for each in trial.task.mistakes if _behaves_like(each, trial, answer, got)]
    for other in further if likely else ():
        again = other.run(answer)
        likely = [each for each in likely if _behaves_like(each, other, answer, again)]
    return likely[0] if likely else None
