"""The form of an assignment's key, ``exercises/keys/<name>.py``, and how it is loaded."""

import json
import re
import runpy
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mixbook.course import CourseError

SOLUTION_REGION = re.compile(r" *### BEGIN SOLUTION\n.*?### END SOLUTION", re.DOTALL)


@dataclass(frozen=True)
class Edge:
    """Arguments that probe one weakness, such as underflow, named by `kind`."""

    kind: str
    arguments: tuple


@dataclass(frozen=True)
class Mistake:
    """A typical wrong answer: the solution with `old` replaced by `new`, and its hints.

    Work gets the hint if it behaves the same on every case. Cancellation gives no repeatable
    values, so on edge cases of the kind `only_on` it is enough to return rounding noise too.
    """

    name: str
    old: str
    new: str
    en: str
    ko: str
    only_on: str | None = None


@dataclass(frozen=True, eq=False)
class Task:
    """Everything that is needed to judge one function.

    Attributes
    ----------
    cases
        Given a random generator, yields tuples of arguments and `Edge` cases.
    mistakes
        Typical wrong answers.
    alternatives
        Other right answers, as code for the solution region.
    view
        ``view(result, *arguments)`` is compared in place of the result, where more than one
        result is right. It is given only finite results of the right shapes.
    equality
        For a line of a derivation, ``equality(result, *arguments)`` tells whether the line's
        value is the one found by enumeration or quadrature.
    uses
        Earlier answers that this one must call.
    integers
        The positions, from 0, of the returned values that must have an integer type.
    solution, kinds
        Filled in by `load_key`: the answer cell of the source notebook, and the key's ``KINDS``,
        which describes each kind of `Edge` in English and Korean.
    """

    cases: Callable[[np.random.Generator], Iterable[tuple | Edge]]
    mistakes: Sequence[Mistake]
    alternatives: Sequence[str]
    view: Callable[..., Any] | None = None
    equality: Callable[..., bool] | None = None
    uses: Sequence[str] = ()
    integers: Sequence[int] = ()
    solution: str = field(default="", repr=False)
    kinds: Mapping[str, tuple[str, str]] = field(default_factory=dict, repr=False)

    def wrong_cell(self, mistake: Mistake) -> str:
        """Return the answer cell of a student who makes this mistake."""
        if self.solution.count(mistake.old) != 1:
            raise CourseError(f"{mistake.name}: {mistake.old!r} must occur once in the solution")
        return self.solution.replace(mistake.old, mistake.new)

    def right_cells(self) -> list[str]:
        """Return the answer cell of each alternative."""
        before, after = SOLUTION_REGION.split(self.solution)
        bodies = (textwrap.dedent(body).strip() for body in self.alternatives)
        return [before + textwrap.indent(body, "    ") + after for body in bodies]


def define(name: str, cell: str, helpers: Mapping[str, Callable]) -> Callable:
    """Run an instructor's answer cell beside `helpers` and return its function `name`."""
    namespace: dict[str, Any] = {"np": np, **helpers}
    exec(cell, namespace)
    return namespace[name]


@cache
def load_key(root: Path, name: str) -> dict[str, Task]:
    """Return an assignment's tasks by the name of their function, which is also the grade id."""
    # Plain JSON: every graded kernel comes here, and nbformat is slow to import.
    path = root / "exercises" / "source" / name / f"{name}.ipynb"
    sources = {
        cell["metadata"].get("nbgrader", {}).get("grade_id"): "".join(cell["source"])
        for cell in json.loads(path.read_bytes())["cells"]
    }
    key = runpy.run_path(str(root / "exercises" / "keys" / f"{name}.py"))
    return {
        function: replace(task, solution=sources[f"{function}-answer"], kinds=key.get("KINDS", {}))
        for function, task in key["TASKS"].items()
    }
