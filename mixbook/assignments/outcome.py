"""Calling an answer, and comparing what came of it with what came of another."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mixbook.assignments.rules import changed_arguments
from mixbook.assignments.visible import real_array

TOLERANCE = 1e-6


def close(got: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Return which entries are equal to six digits, whatever the units. NaN equals NaN."""
    scale = np.clip(np.abs(expected[np.isfinite(expected)]).max(initial=0), TOLERANCE, 1)
    with np.errstate(all="ignore"):
        return np.isclose(got, expected, TOLERANCE, TOLERANCE * scale, equal_nan=True)


@dataclass(frozen=True)
class Outcome:
    """The arrays that a call returned, or the name of the exception that it raised.

    `not_integer` holds the positions of the arrays that had no integer type, and `changed` those
    of the arguments that the call overwrote.
    """

    parts: tuple[np.ndarray, ...] = ()
    error: str | None = None
    not_integer: frozenset[int] = frozenset()
    changed: frozenset[int] = frozenset()

    @classmethod
    def of(cls, result: Any, several: bool) -> "Outcome":
        """Reduce a result to plain arrays; there are none if it is not made of real numbers."""
        values = result if several and isinstance(result, tuple | list) else [result]
        arrays = [array for array in map(real_array, values) if array is not None]
        if len(arrays) < len(values):
            return cls()
        parts = tuple(array.astype(float) for array in arrays)
        others = (
            i for i, array in enumerate(arrays) if array.size and array.dtype.kind not in "iu"
        )
        return cls(parts, not_integer=frozenset(others))

    @property
    def shapes(self) -> list[tuple[int, ...]]:
        """The shape of each array."""
        return [part.shape for part in self.parts]

    @property
    def is_sound(self) -> bool:
        """Whether the call returned finite numbers."""
        return bool(self.parts) and all(np.isfinite(part).all() for part in self.parts)

    @property
    def result(self) -> Any:
        """The arrays, as floats, in the form that the function gave them: one, or a tuple."""
        return self.parts[0] if len(self.parts) == 1 else self.parts

    @property
    def returned(self) -> Any:
        """The result to show to a person, in which integers are integers again."""
        parts = (p if i in self.not_integer else p.astype(int) for i, p in enumerate(self.parts))
        return replace(self, parts=tuple(parts)).result

    def equals(self, other: "Outcome") -> bool:
        """Whether both raised the same exception, or returned the same values, NaN included."""
        return (self.error, self.shapes) == (other.error, other.shapes) and all(
            close(mine, theirs).all() for mine, theirs in zip(self.parts, other.parts, strict=True)
        )


def call(function: Callable, arguments: tuple, several: bool) -> Outcome:
    """Call `function` on a copy of `arguments`. `several` says that a tuple is due."""
    given = deepcopy(arguments)
    try:
        with np.errstate(all="ignore"):
            outcome = Outcome.of(function(*given), several)
    except Exception as error:
        return Outcome(error=type(error).__name__)
    return replace(outcome, changed=frozenset(changed_arguments(arguments, given)))
