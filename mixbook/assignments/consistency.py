"""Whether an assignment's notebook and key agree, in themselves and with each other."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from copy import deepcopy
from math import isclose
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from mixbook.assignments import wording
from mixbook.assignments.blocks import numbers_in, split_blocks
from mixbook.assignments.hidden import trials
from mixbook.assignments.key import SOLUTION_REGION, Task, define, load_key
from mixbook.assignments.release import instructor_notebook, without_answers
from mixbook.assignments.source import graded_cells, languages_of, points_of, source_notebook
from mixbook.assignments.tailoring import CONDITIONAL, HIDDEN_TESTS, stated_parts
from mixbook.course import LANGUAGES, CourseError


def _start(cell: NotebookNode) -> str:
    return repr(cell.source.strip().partition("\n")[0][:50])


def _cell_faults(source: NotebookNode) -> Iterator[str]:
    tasks = points_of(source)
    if "setup" not in graded_cells(source):
        yield "no cell has the grade id setup"
    if not any(tasks.values()):
        yield "no cell earns points"
    ids = [c.metadata.nbgrader.grade_id for c in source.cells if "nbgrader" in c.metadata]
    yield from (f"two cells have the grade id {i}" for i in dict.fromkeys(ids) if ids.count(i) > 1)
    tags = [None, *(cell.metadata.get("lang", "both") for cell in source.cells), None]
    for number, cell in enumerate(source.cells, start=1):
        where, tag = f"cell {number}, {_start(cell)},", tags[number]
        if tag not in (*LANGUAGES, "both"):
            yield f"{where} has the language {tag!r}; use en, ko or both"
        elif tag in LANGUAGES and len(languages_of(source)) > 1:
            twin, side, step = ("ko", "after", 1) if tag == "en" else ("en", "before", -1)
            if tags[number + step] != twin:
                yield f"{where} has no twin with the language {twin} just {side} it"
        named = [*cell.metadata.get("needs", ()), *dict(CONDITIONAL.findall(cell.source))]
        yield from (f"{where} names {it!r}, which is no task" for it in named if it not in tasks)


def _points_faults(source: NotebookNode, lang: str) -> Iterator[str]:
    notebook = deepcopy(source)
    notebook.cells = [c for c in notebook.cells if c.metadata.get("lang", "both") in (lang, "both")]
    points, blocks = points_of(notebook), split_blocks(notebook)
    by_number = {block.number: points[block.task] for block in blocks if block.task}
    if len(by_number) < len(points):
        yield f"two tasks have the same number in their headings ({lang})"
    claims = []
    for block in (block for block in blocks if block.task):
        heading = wording.HEADING_POINTS.search(block.cells[0].source.partition("\n")[0])
        claims.append(
            (f"the heading of {block.task}", heading and heading["stated"], points[block.task])
        )
        if parts := stated_parts(block):
            claims.append((f"the parts of {block.task}", str(sum(parts)), points[block.task]))
    for text in (cell.source for cell in blocks[0].prose):
        for total in wording.TOTAL_POINTS.finditer(text):
            claims.append(("the total", total["stated"], sum(points.values())))
        rows = list(wording.TABLE_ROW.finditer(text)) if wording.TABLE_HEAD.search(text) else []
        listed = sorted(number for row in rows for number in numbers_in(row["tasks"]))
        if rows and listed != sorted(by_number):
            yield (
                f"the table of points ({lang}) lists tasks {wording.spans(listed)}, "
                f"but the tasks are {wording.spans(sorted(by_number))}"
            )
        for row in rows:
            worth = sum(by_number.get(number, 0) for number in numbers_in(row["tasks"]))
            claims.append((f"the table's row {row['tasks']}", row["stated"], worth))
    for place, stated, worth in claims:
        if stated and not isclose(float(stated), worth):
            yield (
                f"the points disagree: {float(stated):g} in {place} ({lang}), "
                f"and {worth:g} in the cells' metadata"
            )


def _key_faults(source: NotebookNode, name: str, key: Mapping[str, Task]) -> Iterator[str]:
    cells = graded_cells(source)
    tests = [i for i in points_of(source) if not cells[i].metadata.nbgrader.get("solution")]
    yield from (
        f"the notebook has the task {i}, but the key does not" for i in tests if i not in key
    )
    for function, task in key.items():
        if function not in tests:
            yield f"the key has the task {function}, but the notebook has no test cell for it"
            continue
        block = HIDDEN_TESTS.search(cells[function].source)
        call = f'hidden.check("{name}","{function}",globals())'
        if not block or call not in "".join(block[0].replace("'", '"').split()):
            yield (
                f"the test cell of {function} needs a hidden block with the line "
                + call.replace(",", ", ")
            )
        if not re.search(rf"^def {function}\(", task.solution, re.MULTILINE):
            yield f"the cell {function}-answer does not define {function}"
        if len(SOLUTION_REGION.findall(task.solution)) != 1:
            yield f"the cell {function}-answer needs one BEGIN SOLUTION and one END SOLUTION line"
        for used in (used for used in task.uses if used not in key):
            yield f"{function} uses {used!r}, which is no task"


def _judging_faults(key: Mapping[str, Task], function: str) -> Iterator[str]:
    task = key[function]
    try:
        trial = next(trials(key, function, 0))
        if failed := trial.failed(trial.expected):
            fault = trial.expected[failed[0]].error or trial.fault(
                failed[0], trial.expected[failed[0]]
            )
            yield f"the solution of {function} fails case {failed[0] + 1} of its key: {fault}"
            return
        if trial.failed(trial.run(trial.solution)):
            yield f"the solution of {function} gives another result each time"
        for number, cell in enumerate(task.right_cells(), start=1):
            if trial.failed(trial.run(define(function, cell, trial.helpers, task.setup))):
                yield f"alternative {number} of {function} fails the hidden check"
        for mistake in task.mistakes:
            if not trial.failed(trial.run_mistake(mistake)):
                yield f"the mistake {mistake.name} of {function} passes the hidden check"
    except NameError as error:
        yield (
            f"the solution or the key of {function} fails: {error}. A solution may use the setup "
            "cell, its own cell, and the tasks that its key lists in uses"
        )
    except Exception as error:  # this is the instructor's code, which may raise anything
        yield f"the solution or the key of {function} fails: {type(error).__name__}: {error}"


def _running_faults(solved: NotebookNode) -> Iterator[str]:
    """Run the release as a student would who gave the solutions, but draw nothing."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for full, given in zip(solved.cells, without_answers(solved).cells, strict=True):
        mark = full.metadata.get("nbgrader", {})
        if full.cell_type == "code":
            try:
                with redirect_stdout(io.StringIO()):
                    exec((full if mark.get("solution") else given).source, namespace)
            except Exception as error:
                where = mark.get("grade_id") or _start(given)
                yield f"with the solutions, the cell {where} fails: {type(error).__name__}: {error}"
                return
            namespace["pyplot"] = lambda: None


def _stages(root: Path, name: str, lang: str) -> Iterator[list[str]]:
    """Yield lists of faults. Each stage assumes that those before it found none."""
    source = source_notebook(root, name)
    yield list(_cell_faults(source))
    solved = instructor_notebook(root, name, lang)
    key = load_key.__wrapped__(root, name)  # its cache would miss an edit
    yield list(_key_faults(source, name, key))
    yield [fault for each in languages_of(source) for fault in _points_faults(source, each)]
    with warnings.catch_warnings(action="ignore"):  # known mistakes divide by zero
        faults = [fault for function in key for fault in _judging_faults(key, function)]
    yield faults
    yield list(_running_faults(solved))


def check_assignment(root: Path, name: str, lang: str) -> None:
    """Raise `CourseError`, with the causes, if an assignment must not be released."""
    for faults in _stages(root, name, lang):
        if faults:
            raise CourseError("\n  - ".join([f"{name} was not released:", *faults]))
