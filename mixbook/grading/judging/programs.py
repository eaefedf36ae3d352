"""The part of a notebook that one answer needs. Scratch work, checks and plots are left out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mixbook.grading.judging.statements import Statement, statements


@dataclass(frozen=True)
class Program:
    """Statements in the notebook's order, and the cells that they came from."""

    statements: tuple[Statement, ...]
    cells: tuple[str, ...]

    def without(self, names: Iterable[str]) -> "Program":
        """Return the program with no definition of `names`."""
        return Program(tuple(s for s in self.statements if s.binds.isdisjoint(names)), self.cells)

    def defines(self, name: str) -> bool:
        """Whether anything in it could be the function `name`."""
        return any(name in statement.binds for statement in self.statements)


class Code:
    """A notebook's code cells, indexed by the names that their statements touch."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = cells
        self.lines = [(number, s) for number, cell in enumerate(cells) for s in statements(cell)]
        effects: dict[str, set[str]] = defaultdict(set)
        fixed: set[str] = set()
        for _, statement in self.lines:
            if statement.kind != "other":
                fixed |= statement.binds
                for name in statement.binds:
                    effects[name] |= statement.alters | statement.stores
        self.writers: dict[str, list[int]] = defaultdict(list)
        for index, (_, statement) in enumerate(self.lines):
            written = statement.binds
            if statement.kind == "other":
                altered = statement.alters.union(*(effects[f] for f in statement.calls))
                # Calling np.seterr or passing a function to help() changes neither of them.
                written |= statement.stores | (altered - fixed)
            for name in written:
                self.writers[name].append(index)

    def _cells_binding(self, name: str) -> list[int]:
        lines = (self.lines[index] for index in self.writers[name])
        return [number for number, statement in lines if name in statement.binds]

    def program(self, names: Iterable[str], last_cell: int) -> Program:
        """Return what `names` need as of `last_cell`. Later cells supply only what is lacking."""
        waiting, seen, chosen = [*names, "*"], set(), set()
        while waiting:
            if (name := waiting.pop()) in seen:
                continue
            seen.add(name)
            first = min(self._cells_binding(name), default=len(self.cells))
            for index in self.writers[name]:
                number, statement = self.lines[index]
                if index not in chosen and (number <= max(last_cell, first) or name == "*"):
                    chosen.add(index)
                    waiting += statement.reads
        lines = [self.lines[index] for index in sorted(chosen)]
        cells = dict.fromkeys(self.cells[number] for number, _ in lines)
        return Program(tuple(statement for _, statement in lines), tuple(cells))

    def readings(self, name: str, uses: Iterable[str], check: int | None) -> tuple[Program, ...]:
        """Return an answer as it stands at its `check` cell and, if that differs, at the end."""
        first = min(self._cells_binding(name), default=0)
        cuts = (max(first, check or 0), len(self.cells))
        early, late = (self.program([name, *uses], cut) for cut in cuts)
        same = dict.fromkeys(early.statements) == dict.fromkeys(late.statements)
        return (early,) if same else (early, late)
