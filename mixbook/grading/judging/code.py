"""A notebook's code, and which of its statements an answer may depend on.

This never decides which of the student's statements run. It tells whom an error concerns, what to
show beside a verdict, and which of the cells that were given can be passed over.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from mixbook.grading.judging.cells import split
from mixbook.grading.judging.statements import ANY_NAME, Statement


@dataclass(frozen=True)
class CodeCell:
    """A cell to run.

    `is_given` says that the student did not write it. `checks` is the task whose check cell it is,
    and `is_ticked` says that its stored output shows it passing.
    """

    text: str
    is_given: bool = False
    checks: str = ""
    is_ticked: bool = False


class Code:
    """The cells of one notebook. A *step* is a statement's number in the whole of it.

    Attributes
    ----------
    statements, cell_of, writes
        For each step: the statement, the number of its cell, and the names that it may change.
    steps
        For each cell, its steps.
    """

    def __init__(self, cells: Sequence[CodeCell], answers: Collection[str]) -> None:
        self.cells, self.answers = cells, frozenset(answers)
        self.statements: list[Statement] = []
        self.steps: list[range] = []
        for cell in cells:
            # An answer that was written elsewhere must not be replaced by the empty one.
            kept = [s for s in split(cell.text) if s.kind != "stub" or not s.binds & self.answers]
            self.steps.append(range(len(self.statements), len(self.statements) + len(kept)))
            self.statements += kept
        self.cell_of = [number for number, steps in enumerate(self.steps) for _ in steps]

        effects: dict[str, set[str]] = defaultdict(set)
        for statement in self.statements:
            for name in statement.binds if statement.is_code else ():
                effects[name] |= set() if name in answers else statement.alters | statement.stores
        self.writes: list[frozenset[str]] = []
        self._writers: dict[str, list[int]] = defaultdict(list)
        for step, statement in enumerate(self.statements):
            written = statement.binds
            if statement.kind == "other":
                altered = statement.alters.union(*(effects.get(f, ()) for f in statement.calls))
                # Calling np.seterr or passing a function to help() changes neither of them.
                written |= statement.stores | altered.difference(effects)
            self.writes.append(written)
            for name in written:
                self._writers[name].append(step)

    def needs(self, names: Iterable[str], without: Collection[str] = ()) -> set[int]:
        """Return the steps on which `names` may depend, if those in `without` come from outside."""
        waiting, seen, steps = [*names, ANY_NAME], set(without), set()
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                for step in self._writers.get(name, ()):
                    steps.add(step)
                    waiting += self.statements[step].reads
        return steps

    def definitions(self, name: str) -> list[int]:
        """Return the steps that give `name` a value."""
        return [step for step in self._writers.get(name, ()) if name in self.statements[step].binds]

    def is_own(self, step: int) -> bool:
        """Whether the student wrote the cell of this step."""
        return not self.cells[self.cell_of[step]].is_given
