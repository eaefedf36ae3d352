"""The form of an assignment's key, ``exercises/keys/<name>.py``, and how it is loaded."""

import json
import re
import runpy
import textwrap
import traceback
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

    In an assignment with one language, give one hint.

    Work gets the hint if it behaves the same on every case. Cancellation gives no repeatable
    values, so on edge cases of the kind `only_on` it is enough to return rounding noise too. An
    empty `only_on` stands for the ordinary cases.
    """

    name: str
    old: str
    new: str
    en: str
    ko: str = ""
    only_on: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "ko", self.ko or self.en)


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
    solution, setup, kinds
        Filled in by `load_key`: the answer cell and the setup cell of the source notebook, and
        the key's ``KINDS``, which describes each kind of `Edge` in English and Korean.
    """

    cases: Callable[[np.random.Generator], Iterable[tuple | Edge]]
    mistakes: Sequence[Mistake]
    alternatives: Sequence[str]
    view: Callable[..., Any] | None = None
    equality: Callable[..., bool] | None = None
    uses: Sequence[str] = ()
    integers: Sequence[int] = ()
    solution: str = field(default="", repr=False)
    setup: str = field(default="", repr=False)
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


@cache
def _set_up(setup: str) -> dict[str, Any]:
    namespace: dict[str, Any] = {"np": np}
    exec(setup, namespace)
    return namespace


def define(name: str, cell: str, helpers: Mapping[str, Callable], setup: str = "") -> Callable:
    """Run an answer cell after the `setup` cell and `helpers`, and return its function `name`."""
    namespace = {**_set_up(setup), **helpers}
    exec(cell, namespace)
    return namespace[name]


def _run_key(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise CourseError(f"{path.stem} has no key; it belongs in {path}")
    try:
        key = runpy.run_path(str(path))
    except Exception as error:  # this is the instructor's code, which may raise anything
        frames = traceback.extract_tb(error.__traceback__)
        line = "".join([f", line {it.lineno}" for it in frames if it.filename == str(path)][-1:])
        raise CourseError(f"{path}{line}: {type(error).__name__}: {error}") from error
    tasks = key.get("TASKS")
    if not isinstance(tasks, dict) or not all(isinstance(it, Task) for it in tasks.values()):
        raise CourseError(f"{path} must define TASKS, a dict with a Task for each function")
    return key


@cache
def load_key(root: Path, name: str) -> dict[str, Task]:
    """Return an assignment's tasks by the name of their function, which is also the grade id."""
    # Plain JSON: every graded kernel comes here, and nbformat is slow to import.
    path = root / "exercises" / "source" / name / f"{name}.ipynb"
    sources = {
        cell["metadata"].get("nbgrader", {}).get("grade_id"): "".join(cell["source"])
        for cell in json.loads(path.read_bytes())["cells"]
    }
    key = _run_key(root / "exercises" / "keys" / f"{name}.py")
    for function in key["TASKS"]:
        if f"{function}-answer" not in sources:
            raise CourseError(
                f"the key of {name} has the task {function}, "
                f"but its notebook has no cell with the grade id {function}-answer"
            )
    kinds = {
        kind: (words, words) if isinstance(words, str) else words
        for kind, words in key.get("KINDS", {}).items()
    }
    setup = sources.get("setup", "")
    return {
        function: replace(task, solution=sources[f"{function}-answer"], setup=setup, kinds=kinds)
        for function, task in key["TASKS"].items()
    }
