"""One sequence of observations, or several that are independent of each other."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from math import sqrt
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.blocks import Blocks, merge
from mixlib._data.checks import Array, as_rows, column_names, require_columns
from mixlib._data.rows import Rows
from mixlib.table import Table

T = TypeVar("T")


class Sequences:
    """Several sequences, of any lengths. A plain array is always a single sequence.

    Parameters
    ----------
    sequences : iterable of array_like
        Each has shape (N, D), or (N,) for one feature, with its rows in time order. Those that name
        their columns must agree, and the names are kept in `columns`.

    Examples
    --------
    >>> [len(X) for X in Sequences([[3, 1, 4], [1, 5]]).arrays]
    [3, 2]
    """

    def __init__(self, sequences: Iterable[ArrayLike]) -> None:
        if len(getattr(sequences, "shape", ())) == 2:
            raise ValueError(
                "a table is ambiguous: write Sequences([X]) if its rows are the steps of one "
                "sequence, and Sequences(list(np.asarray(X))) if each row is a sequence"
            )
        given = list(sequences)
        self.arrays = tuple(as_rows(X, name=f"sequence {i}") for i, X in enumerate(given))
        if not self.arrays:
            raise ValueError("there must be at least one sequence")
        if len(widths := {X.shape[1] for X in self.arrays}) > 1:
            raise ValueError(f"the sequences differ in their numbers of features: {sorted(widths)}")
        self.columns = next(filter(None, map(column_names, given)), ())
        for i, X in enumerate(given):
            require_columns(X, self.columns, f"sequence {i}", "another")


def as_sequence(X: Any, n_features: int | None = None) -> Array:
    """Return one sequence with shape (N, D), and refuse what might be meant as several."""
    if isinstance(X, Sequences):
        raise ValueError("this takes one sequence at a time; loop over the `arrays` of Sequences")
    if isinstance(X, Table):
        raise ValueError("a Table holds independent rows; pass a sequence as a plain array")
    advice = "pass several sequences as Sequences([first, second, ...])"
    if isinstance(X, list | tuple) and X and getattr(X[0], "ndim", 0) > 0:
        raise ValueError(f"a list of arrays is ambiguous: {advice}, and one as a single array")
    try:
        return as_rows(X, n_features)
    except ValueError as error:
        if isinstance(X, list | tuple) and X and np.iterable(X[0]):
            raise ValueError(f"{error}; {advice}") from None
        raise


def as_sequences(data: Any, n_features: int | None = None) -> tuple[Array, ...]:
    """Return each sequence in `data`, which is an array or :class:`Sequences`."""
    given = data.arrays if isinstance(data, Sequences) else [data]
    return tuple(as_sequence(X, n_features) for X in given)


@dataclass(frozen=True, eq=False)
class Batch(Rows):
    """Sequences of equal length, one after another."""

    n_sequences: int = 1


class SequenceBlocks(Blocks):
    """Checked sequences, in batches. Steps are not independent, so no sequence is cut."""

    def __init__(self, arrays: Iterable[Array]) -> None:
        self._blocks, first = [], 0
        for length, group in groupby(sorted(arrays, key=len), len):
            alike = list(group)
            # A batch takes one turn of a Python loop for each step. A sequence alone takes a few
            # times the square root of that, which is fewer if the sequences are few and long.
            together = 4 * len(alike) >= sqrt(length)
            for batch in [alike] if together else [[X] for X in alike]:
                self._blocks.append(Batch(np.concatenate(batch), None, first, len(batch)))
                first += length * len(batch)

    def total(self, function: Callable[[Batch], T]) -> T:
        """Apply `function` to every batch and merge the results in order."""
        return reduce(merge, map(function, self._blocks))
