"""Choosing among a student's files, and finding their proof."""

from dataclasses import replace
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from mixbook.assignments.source import assignment_names
from mixbook.grading.intake.attempts import NotGraded, choose, read_attempt
from mixbook.grading.judging.assignment import load_assignment
from mixbook.grading.records.results import Status, Student, Submission

PROOF = "Because $z$ is one-hot, 증명 끝."


@pytest.fixture
def assignment(root):
    return load_assignment(root, "marginal-mixture")


def handed(*paths, problem=""):
    return Submission(Student("s"), tuple((path.name, path) for path in paths), problem=problem)


def refusal(assignment, submission):
    with pytest.raises(NotGraded) as caught:
        choose(submission, assignment)
    return caught.value.status, str(caught.value)


def test_copies_and_untouched_releases_are_no_conflict(assignment, work):
    real, copy = work().save(), work().add("print(1)").strip().save("utf-16")
    blanks = [work(lang=lang, blank=True).save() for lang in ("en", "ko")]
    attempt, notes = choose(handed(blanks[0], real, copy, blanks[1]), assignment)
    assert (attempt.path, notes) == (real, [])


def test_two_attempts_are_reported(assignment, work):
    for other in (work().spoil("line_3"), work().prove(PROOF)):
        status, reason = refusal(assignment, handed(work().save(), other.save()))
        assert status == Status.AMBIGUOUS and other.path.name in reason


def test_another_assignment_with_the_same_function_names_is_not_a_zero(assignment, work):
    other = work("conditional-mixture").strip().save()
    status, reason = refusal(assignment, handed(other))
    assert status == Status.UNREADABLE and "conditional-mixture" in reason
    attempt, (note,) = choose(handed(other, real := work().save()), assignment)
    assert attempt.path == real and other.name in note


@pytest.mark.parametrize(
    "content", [b"", b'{"cells": [{"sou', b"[]", b'{"cells": [3]}', b'{"cells": []}', b"[" * 10**5]
)
def test_a_damaged_file_is_not_a_zero_even_beside_a_blank(assignment, work, tmp_path, content):
    (tmp_path / "a.ipynb").write_bytes(content)
    submission = handed(tmp_path / "a.ipynb", work(blank=True).save())
    assert refusal(assignment, submission)[0] == Status.UNREADABLE


def test_nothing_too_much_and_no_answers(assignment, work):
    assert refusal(assignment, handed())[0] == Status.MISSING
    assert refusal(assignment, handed(problem="too large")) == (Status.UNREADABLE, "too large")
    assert "2,000,000" in refusal(assignment, handed(work().add("1," * 10**6).save()))[1]
    assert "no answers" in choose(handed(work(blank=True).save()), assignment)[1][0]


@pytest.mark.parametrize("name", assignment_names(Path(__file__).parents[2]))
def test_every_release_is_blank_and_belongs_to_its_own_assignment(root, assignment, work, name):
    path = work(name, "ko", blank=True).strip().save()
    assert read_attempt(path, load_assignment(root, name)).is_blank
    assert name == assignment.name or name in refusal(assignment, handed(path))[1]


def test_bare_answers_are_recognised(assignment, work):
    notebook = work()
    notebook.notebook.cells = [new_code_cell(task.solution) for task in assignment.key.values()]
    assert not read_attempt(notebook.strip().save(), assignment).is_blank


def test_the_language_is_the_students_choice_or_else_the_releases(assignment, work):
    assert read_attempt(work().add("LANGUAGE = 'ko'").save(), assignment).lang == "ko"
    notebook = work(lang="ko")
    notebook.notebook.cells = [c for c in notebook.notebook.cells if "LANGUAGE =" not in c.source]
    assert read_attempt(notebook.strip().save(), assignment).lang == "ko"


@pytest.mark.parametrize("lang", ["en", "ko"])
@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("where", ["cell", "below", "end", "code", "twice", "nowhere"])
def test_the_proof_is_found(assignment, work, lang, stripped, where):
    notebook = work(lang=lang)
    if where in ("cell", "twice"):
        notebook.prove(PROOF).add("A note to myself", after="setup", prose=True)
    if where not in ("cell", "nowhere"):
        notebook.add(PROOF, after=None if where == "end" else "proof", prose=where != "code")
    attempt = read_attempt((notebook.strip() if stripped else notebook).save(), assignment)
    assert [cell.text for cell in attempt.written["proof"]] == [PROOF] * (where != "nowhere")


def test_modules_come_along_and_two_versions_of_one_are_reported(assignment, work, tmp_path):
    for name, content in {"a": b"ONE = 1\r\n", "b": b"ONE = 2\n", "c": b"\xff\xfe\x00"}.items():
        (tmp_path / name).write_bytes(content)

    def with_helpers(notebook, *pairs):
        helpers = tuple((name, tmp_path / stored) for name, stored in pairs)
        return replace(handed(notebook.save()), helpers=helpers)

    notebook = work().begin("line_3", "from mine import ONE")
    attempt, (note,) = choose(with_helpers(notebook, ("mine.py", "a"), ("x.py", "c")), assignment)
    assert attempt.helpers == {"mine.py": "ONE = 1\n"} and "x.py" in note
    both = ("mine.py", "a"), ("mine.py", "b")
    status, reason = refusal(assignment, with_helpers(notebook, *both))
    assert status == Status.AMBIGUOUS and "mine.py" in reason
    assert choose(with_helpers(work(), *both), assignment)[1] == []


def test_attempts_that_differ_in_a_module_that_they_write_are_reported(assignment, work):
    first, second = (
        work().add(f"%%writefile mine.py\nONE = {n}", after="setup").begin("line_3", "import mine")
        for n in (1, 2)
    )
    assert refusal(assignment, handed(first.save(), second.save()))[0] == Status.AMBIGUOUS


def test_of_two_copies_the_one_with_ticks_is_graded(assignment, work):
    ticked = work().tick("line_3").save()
    assert choose(handed(work().save(), ticked), assignment)[0].path == ticked
