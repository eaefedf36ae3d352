"""Releases follow the plan, and work begun under another plan is still understood."""

import builtins
import re
import symtable
from copy import deepcopy
from pathlib import Path

import nbformat
import pytest

from mixbook.assignments import wording
from mixbook.assignments.preprocessors import Localise
from mixbook.assignments.release import instructor_notebook, student_notebook
from mixbook.assignments.source import (
    assignment_names,
    graded_cells,
    languages_of,
    points_of,
    source_notebook,
)
from mixbook.assignments.tailoring import tailor
from mixbook.grading.intake.attempts import read_attempt
from mixbook.grading.judging.assignment import load_assignment
from mixbook.plan import Planned

ROOT = Path(__file__).parents[2]
NAME = "marginal-mixture"
PLAN = f"""
time_zone: Asia/Seoul
late: {{per_day: 10%, at_most: 50%, grace: 15 minutes}}
assignments:
  {NAME}:
    deadline: 2027-03-15 23:59
    extensions: {{made-up-student: 2027-04-29}}
    points: {{line_1: 1, proof: 7.5}}
    drop: [line_2, labelling_terms, projected_density]
"""


def text_of(notebook):
    return "\n".join(cell.source for cell in notebook.cells)


def global_names(table):
    """The names that a cell reads and sets, by Python's own symbol table."""
    symbols = [symbol for symbol in table.get_symbols() if symbol.is_global()]
    read = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    bound = {symbol.get_name() for symbol in symbols if symbol.is_local() or symbol.is_assigned()}
    return read.union(*(global_names(inner)[0] for inner in table.get_children())), bound


@pytest.mark.parametrize("name", assignment_names(ROOT))
def test_any_one_task_can_be_dropped(name):
    source = source_notebook(ROOT, name)
    usual, scopes, shapes = points_of(source), {}, {}
    for lang in languages_of(source) if len(usual) > 1 else ():
        resources = {"nbgrader": {"assignment": name}}
        whole, _ = Localise(lang=lang).preprocess(deepcopy(source), resources)
        for number, task in enumerate(usual, start=1):
            notebook = deepcopy(whole)
            tailor(notebook, Planned(name, dropped={task}), "UTC", lang)
            assert points_of(notebook) == {i: usual[i] for i in usual if i != task}
            text, total = text_of(notebook), sum(usual.values()) - usual[task]
            rows = re.findall(r"(?m)^\| \d.*\| ([\d.]+) \|$", notebook.cells[0].source)
            assert not rows or sum(map(float, rows)) == total
            assert f'"{task}", globals())\n### END' not in text
            if task not in graded_cells(notebook):
                assert not re.search(
                    rf"\b(Tasks?|문제) {number}\b(?! is not set)|## {number}\.", text
                )
            known = set(dir(builtins))
            for code in (cell.source for cell in notebook.cells if cell.cell_type == "code"):
                if code not in scopes:
                    scopes[code] = global_names(symtable.symtable(code, "cell", "exec"))
                known |= scopes[code][1]
                assert scopes[code][0] <= known, task
            shape = [cell.cell_type for cell in notebook.cells]
            assert shapes.setdefault(task, shape) == shape, "the languages differ"


@pytest.mark.parametrize(
    ("lang", "phrases"),
    [
        (
            "en",
            [
                "**33.5 points**",
                "| 1, 3 | Problem 7.1, line by line | 6 |\n| 5 | moments and projections | 20 |",
                "rules (1 point)",
                "## 4. All the labels at once (practice, not marked)",
                "**(a)** (1.88 points)",
                "Tasks 2, 6 are not set. Task 4 is not marked",
                "Monday 15 March 2027, 23:59 (Asia/Seoul, UTC+09:00)",
                "15 minutes. Each day or part",
                "costs 10% of the full points, up to 50%.",
            ],
        ),
        ("ko", ["**33.5점**", "## 7. 증명 (7.5점)", "2027년 3월 15일(월) 23:59", "만점의 10%"]),
    ],
)
def test_the_release_states_the_plan(course, lang, phrases):
    (course / "course.yml").write_text(PLAN, encoding="utf-8")
    notebook = student_notebook(course, NAME, lang)
    assert points_of(notebook) == {"line_1": 1, "line_3": 5, "mixture_moments": 20, "proof": 7.5}
    text = nbformat.writes(notebook) + text_of(notebook)
    assert [phrase for phrase in phrases if phrase not in text] == []
    for secret in "made-up-student", "def line_2", "labellings = ", "hidden.check", "by 3/8":
        assert secret not in text
    assert "by 3/8" in text_of(instructor_notebook(course, NAME, lang))
    parts = re.findall(r"\*\*\(.\)\*\* \(([\d.]+)", text_of(notebook))
    assert sum(map(float, parts)) == pytest.approx(7.5)


@pytest.mark.parametrize("lang", ["en", "ko"])
@pytest.mark.parametrize("is_stripped", [False, True])
def test_work_from_under_another_plan_is_understood(course, lang, is_stripped):
    seed = load_assignment(course, NAME).seed
    (course / "course.yml").write_text(PLAN, encoding="utf-8")
    work = student_notebook(course, NAME, lang)
    assignment = load_assignment(course, NAME)
    (course / "course.yml").unlink()
    graded_cells(work)["proof"].source = "My proof."
    for part in (work, *work.cells) if is_stripped else ():
        part.metadata = {}
    nbformat.write(work, course / "work.ipynb")
    attempt = read_attempt(course / "work.ipynb", load_assignment(course, NAME))
    assert [cell.text for cell in attempt.written["proof"]] == ["My proof."]
    assert not attempt.remarks and all(cell.is_given for cell in attempt.code.cells)
    assert assignment.seed == seed


@pytest.mark.parametrize(
    ("new", "old", "factor"), [(40, 20, "2"), (25, 20, "1.25"), (40, 30, "4/3"), (0.1, 0.3, "1/3")]
)
def test_the_factor_for_a_mark_scheme_is_exact_and_in_its_simplest_form(new, old, factor):
    assert wording.ratio(new, old) == factor
