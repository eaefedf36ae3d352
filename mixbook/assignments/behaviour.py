"""A digest of what a wrong answer returns, which the same bug gives however it is written."""

import hashlib

import numpy as np

from mixbook.assignments.outcome import Outcome, call
from mixbook.assignments.trial import Trial

DIGITS = 5  # fewer than two ways to compute one thing have in common


def _is_filler(part: np.ndarray, arguments: tuple) -> bool:
    """Whether an array is what a placeholder returns: one value throughout, or an argument."""
    is_constant = part.item() in (-1, 0, 1) if part.size == 1 else len(np.unique(part)) <= 1
    return is_constant or any(np.array_equal(part, argument) for argument in arguments)


def _rounded(part: np.ndarray) -> tuple[str, list[float]]:
    scale = np.abs(part).max(initial=0) or 1
    return f"{scale:.{DIGITS}e}", (np.round(part / scale, DIGITS) + 0).ravel().tolist()


def behaviour(trial: Trial, got: list[Outcome]) -> str:
    """Return a digest of the wrong values on ordinary inputs, or "" if they tell nothing.

    Errors, wrong shapes, placeholders and slips on edge cases are what strangers share too.
    """
    wrong = []
    for index, case in enumerate(trial.cases):
        outcome, expected = got[index], trial.expected[index]
        if case.kind or not outcome.is_sound or outcome.shapes != expected.shapes:
            continue
        is_telling = any(
            not Outcome((part,)).equals(Outcome((right,))) and not _is_filler(part, case.arguments)
            for part, right in zip(outcome.parts, expected.parts, strict=True)
        )
        if is_telling and not trial.same(index, outcome, expected):
            if view := trial.task.view:
                outcome = call(view, (outcome.result, *case.arguments), several=True)
            wrong.append((index, list(map(_rounded, outcome.parts))))
    return hashlib.sha256(repr(wrong).encode()).hexdigest()[:32] if wrong else ""
