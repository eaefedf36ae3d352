"""A folder that 0.2.0 wrote is brought up to date, whenever the run is killed."""

import json
import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from mixbook.grading import engine
from mixbook.grading.intake.attempts import choose
from mixbook.grading.records import folder
from mixbook.grading.records.results import Mark, TaskResult

NAME = "marginal-mixture"


@pytest.fixture
def old(desk):
    """The made-up class of 0.2.0, and its grades."""
    shutil.unpack_archive(Path(__file__).parents[1] / "released/0.2.0.tar.xz", desk.top)
    desk.out = desk.top / "canvas/grades"
    grades = desk.table("grades.csv", "student")
    grades["demo04"]["notes"] = "flagged by the marker"
    return grades


@pytest.fixture
def regrade(desk, old, monkeypatch):
    """Grade the old download again, with a key under which every answer is right."""

    def judge(attempt, assignment, _):
        return [
            TaskResult(n, assignment.points[n], assignment.points[n]) for n in assignment.key
        ], []

    monkeypatch.setattr(engine, "choose", choose)
    monkeypatch.setattr(engine, "judge_attempt", judge)
    return lambda **more: desk.grade(desk.top / "canvas/made-up-submissions.zip", **more)


def test_nothing_is_lost(desk, old):
    imports = [desk.rows(name) for name in ("canvas.csv", "moodle.csv")]
    assert folder.assignment_of(desk.out) == NAME
    assert desk.export() == old and not (desk.out / "edited").exists()
    for row in imports[1][1:]:
        row[1] = ""  # these were Canvas's logins, which are no usernames of Moodle's
    assert [desk.rows(name) for name in ("canvas.csv", "moodle.csv")] == imports
    results = desk.results()
    assert results["demo01"].written[0].mark == Mark(20, 1.5)
    assert results["demo03"].tasks[1].mark == Mark(5, comment="Half: the idea is right.")
    assert results["demo04"].written[0].mark == Mark(comment="A comment with no mark yet.")
    assert results["demo08"].lang == "ko" and results["demo08"].tasks[1].feedback
    assert "/records/" in (desk.out / ".gitignore").read_text().split()
    # This is where 0.2.0 looks before it reads or writes anything.
    assert json.loads((desk.out / f"verdicts/{NAME}.json").read_bytes())["format"] == 3


@pytest.mark.slow
def test_a_kill_at_any_time_loses_nothing(desk, old):
    original = desk.out
    for step in count(step=3):
        desk.out = shutil.copytree(original, desk.top / f"copy-{step}")
        desk.writes_left = step
        try:
            folder.assignment_of(desk.out)
        except desk.Killed:
            assert desk.export() == old and not (desk.out / "edited").exists(), step
        else:
            break
    assert step > 50


def test_grading_again_keeps_the_marks_and_lists_the_changes(desk, old, regrade):
    rows = regrade()
    for column in ("name", "status", "proof", "late"):
        assert desk.column(column) == {key: row[column] for key, row in old.items()}
    assert rows["demo03"]["line_2"] == "5" and "has changed" not in str(rows)
    assert "Nothing in the files" not in desk.said and "earlier grade" not in str(rows)
    assert desk.said.count("line_3 went from 0 to 5 (out of 5) for demo08") == 1


def test_marks_stay_with_migrated_work_when_ids_are_exchanged(desk, regrade):
    text = (desk.top / "canvas/made-up-roster.csv").read_text("utf-8")
    text = text.replace("demo01", "x").replace("demo03", "demo01").replace(",x", ",demo03")
    for run in (desk.export, regrade):
        rows = run(roster=text)
        assert (rows["demo01"]["proof"], rows["demo03"]["proof"], len(rows)) == ("14", "21.5", 13)


@pytest.mark.parametrize("status", ["missing", "unreadable"])
def test_a_marked_student_whom_format_1_lost_is_found_again(desk, old, status):
    path = desk.out / f"verdicts/{NAME}/demo03.json"
    verdict = json.loads(path.read_bytes())
    verdict["result"] |= {"status": status, "reason": "cut short", "tasks": [], "written": []}
    path.write_text(json.dumps(verdict))
    row = desk.export()["demo03"]
    assert row["total_score"] == "89" and ("cut short" in row["notes"]) == (status == "unreadable")
    assert "made-up proof" in desk.results()["demo03"].written[0].cells[0].text


def test_a_queried_mark_stays_queried_and_a_deleted_copy_keeps_its_score(desk, old):
    with closing(sqlite3.connect(desk.out / "gradebook.db")) as db, db:
        db.execute("UPDATE grade SET needs_manual_grade = 1 WHERE manual_score = 14")
    shutil.rmtree(desk.out / "submitted/demo08")
    rows = desk.export()
    assert "proof has changed" in rows["demo03"]["notes"]
    assert rows["demo08"]["total_score"] == "77.5" and "lacks" in rows["demo08"]["notes"]
    with Gradebook(f"sqlite:///{desk.out / 'gradebook.db'}") as book:
        book.find_grade("proof", NAME, NAME, "demo03").manual_score = 15
        book.db.commit()
    row = desk.export()["demo03"]
    assert (row["proof"], row["notes"]) == ("15", "")


@pytest.mark.parametrize("came_as, heir", [("demo01", "demo01"), ("One", "demo03"), ("", "demo03")])
def test_work_that_came_under_either_an_id_or_a_name_waits_when_they_part(
    desk, old, regrade, came_as, heir
):
    # Make it a class that came from no LMS, and whose roster has only ids and names.
    names = {key: key.replace("demo", "Person ") for key in old} | {"demo01": "One"}
    names["demo03"] = "Three"
    for path in desk.out.glob(f"verdicts/{NAME}/*.json"):
        verdict = json.loads(path.read_bytes())
        student = verdict["result"]["student"]
        student |= {"lms_id": "", "name": names[student["id"]]}
        path.write_text(json.dumps(verdict))
    notebook = (desk.out / f"submitted/demo01/{NAME}/{NAME}.ipynb").read_bytes()
    names |= {"demo01": "Three", "demo03": "One"}
    rows = desk.export(roster="id,name\n" + "".join(f"{k},{n}\n" for k, n in names.items()))
    for key in ("demo01", "demo03"):
        assert not rows[key]["proof"] and "may be this student's" in rows[key]["notes"]
        assert f"--match {key}~2=STUDENT" in rows[f"{key}~2"]["notes"]
        assert key not in str(desk.rows("canvas.csv") + desk.rows("moodle.csv"))
    if came_as:
        rows = desk.grade({f"{came_as}/hw.ipynb": notebook})
        assert "(the copy that an earlier version kept): " in desk.said
    else:
        desk.export("--match", "demo01~2=demo03")
        rows = desk.grade({"demo01/hw.ipynb": notebook + b"\n"})
        assert (rows["demo01"]["status"], rows["demo01"]["proof"]) == ("graded", "")
    assert rows[heir]["proof"] == "21.5" and "demo01~2" not in rows
