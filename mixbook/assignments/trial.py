"""One task's hidden inputs for one seed, and what is right on each."""

import inspect
import re
from collections.abc import Callable, Mapping
from copy import deepcopy

import numpy as np

from mixbook.assignments.key import Edge, Mistake, Task, define
from mixbook.assignments.outcome import Outcome, call


def stated_shapes(function: Callable) -> dict[str, list[str]]:
    """Return the parameters' shapes as a docstring such as ``X (N, D), K -> ...`` states them."""
    given = (function.__doc__ or "").partition("->")[0]
    shapes = {
        name: re.findall(r"[^, ]+", axes) for name, axes in re.findall(r"(\w+) \((.*?)\)", given)
    }
    return {name: shapes[name] for name in inspect.signature(function).parameters if name in shapes}


class Trial:
    """The cases of the task `name`, and the outcomes of its solution built on `helpers`."""

    def __init__(self, name: str, task: Task, helpers: Mapping[str, Callable], seed: int) -> None:
        self.name, self.task, self.helpers = name, task, helpers
        drawn = task.cases(np.random.default_rng([seed, *name.encode()]))
        self.cases = [case if isinstance(case, Edge) else Edge("", case) for case in drawn]
        self.solution = define(name, task.solution, helpers, task.setup)
        self.parameters = list(inspect.signature(self.solution).parameters)
        self.several = isinstance(self.solution(*deepcopy(self.cases[0].arguments)), tuple)
        self.expected = self.run(self.solution)
        self._mistaken: dict[Mistake, list[Outcome]] = {}

    def run(self, function: Callable) -> list[Outcome]:
        """Call `function` on every case."""
        return [call(function, case.arguments, self.several) for case in self.cases]

    def run_mistake(self, mistake: Mistake) -> list[Outcome]:
        """Return what a known wrong answer gives on every case."""
        if mistake not in self._mistaken:
            cell = self.task.wrong_cell(mistake)
            wrong = define(self.name, cell, self.helpers, self.task.setup)
            self._mistaken[mistake] = self.run(wrong)
        return self._mistaken[mistake]

    def same(self, index: int, first: Outcome, second: Outcome) -> bool:
        """Whether two outcomes of one case count as equal, be they right or wrong."""
        view, shapes = self.task.view, self.expected[index].shapes
        if view and all(each.is_sound and each.shapes == shapes for each in (first, second)):
            arguments = self.cases[index].arguments
            first = call(view, (first.result, *arguments), several=True)
            second = call(view, (second.result, *arguments), several=True)
        return first.equals(second)

    def fault(self, index: int, got: Outcome) -> str:
        """Return the entry of `feedback.FAULTS` that describes an outcome, or "" if it is right."""
        expected = self.expected[index]
        if got.error:
            return "missing" if got.error == "NotImplementedError" else "error"
        if got.shapes != expected.shapes:
            return "shape"
        if not got.is_sound:
            return "not-finite"
        if not self.same(index, got, expected):
            if self.task.equality is None:
                return "value"
            return "equality" if self._breaks_equality(index, got) else "terms"
        if self._breaks_equality(index, got):
            return "equality"
        if got.changed - expected.changed:
            return "changed"
        return "integers" if got.not_integer.intersection(self.task.integers) else ""

    def _breaks_equality(self, index: int, got: Outcome) -> bool:
        """Whether a line's value differs from the one found by enumeration or quadrature."""
        equality = self.task.equality
        with np.errstate(all="ignore"):
            return equality is not None and not equality(got.result, *self.cases[index].arguments)

    def failed(self, got: list[Outcome]) -> list[int]:
        """Return the cases on which `got` is wrong: ordinary ones first, and the smallest first."""
        wrong = (index for index, outcome in enumerate(got) if self.fault(index, outcome))
        return sorted(wrong, key=lambda index: (bool(self.cases[index].kind), self.size(index)))

    def size(self, index: int) -> int:
        """Return how many numbers a case holds."""
        return sum(np.size(argument) for argument in self.cases[index].arguments)

    def dimensions(self, index: int) -> dict[str, int]:
        """Return a case's sizes by the capital letters that the task uses for them."""
        shapes = stated_shapes(self.solution)
        found: dict[str, int] = {}
        for name, argument in zip(self.parameters, self.cases[index].arguments, strict=False):
            found |= dict(zip(shapes.get(name, ()), np.shape(argument), strict=False))
            if isinstance(argument, int):
                found[name] = argument
        return {letter: size for letter, size in found.items() if re.fullmatch("[A-Z]", letter)}
