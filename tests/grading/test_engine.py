"""Whole runs: the command, resuming, regrading and the gradebook."""

import csv
import json
import shutil
import signal
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from nbgrader.api import Gradebook

from mixbook.cli import main
from mixbook.course import CourseError
from mixbook.grading import engine
from mixbook.grading.engine import read_results
from mixbook.grading.records.batches import CARRIED_OVER
from mixbook.grading.records.results import Status, Student, Submission
from mixbook.grading.records.store import locked

NAME = "marginal-mixture"


@pytest.fixture
def judged(monkeypatch):
    """The files whose code has been run."""
    paths, judge = [], engine.judge_attempt
    monkeypatch.setattr(engine, "judge_attempt", lambda a, *b: paths.append(a.path) or judge(a, *b))
    return paths


def score(result):
    return sum(task.score for task in result.tasks)


def test_a_killed_run_is_resumed_by_the_one_that_waited_for_it(root, work, tmp_path, judged):
    source, out = tmp_path / "class", tmp_path / "out? 100%"
    notebooks = {"a": work(), "b": work().begin("line_3", "import time; time.sleep(1e6)")}
    for student, notebook in (notebooks | {"김가상": work(lang="ko")}).items():
        (source / student).mkdir(parents=True)
        shutil.copy(notebook.save(), source / student / "과제 (1).ipynb")
    originals = {path: path.read_bytes() for path in source.glob("*/*")}
    words = ["grade", NAME, str(source), "--out", str(out), "--jobs", "1", "--seconds", "2"]
    command = [sys.executable, "-m", "mixbook", *words]
    with subprocess.Popen(command, cwd=root, stderr=subprocess.PIPE, text=True) as first:
        assert first.stderr.readline() == "[1/3] a: 80/80\n"
        with pytest.raises(CourseError, match="not finished"):
            read_results(out, NAME)
        first.send_signal(signal.SIGSTOP)
        threading.Timer(1, first.kill).start()
        with locked(out):
            assert first.wait(timeout=0.5) == -signal.SIGKILL
    assert main(words) == 0 and len(judged) == 2
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        scores = {row["student"]: float(row["auto_score"]) for row in csv.DictReader(file)}
    assert scores == {
        "a": 80,
        "b": 80 - notebooks["b"].cells["line_3"].metadata.nbgrader.points,
        "김가상": 80,
    }
    assert originals == {path: path.read_bytes() for path in source.glob("*/*")}


def test_regrading_follows_the_work_and_the_key_and_keeps_marks(
    root, work, grade, tmp_path, judged
):
    course, out = tmp_path / "course", tmp_path / "out"
    shutil.copytree(root / "exercises" / "source" / NAME, course / "exercises" / "source" / NAME)
    shutil.copytree(root / "exercises" / "keys", course / "exercises" / "keys")
    ann, bob = work().prove("First try.").spoil("line_3").by("ann"), work().by("bob")
    first = grade(out, [ann, bob], course=course)
    assert [first[who].written[0].score for who in ("ann", "bob")] == [None, 0]
    assert grade(out, [ann, bob], course=course) == first and len(judged) == 2

    with Gradebook(f"sqlite:///{out / 'gradebook.db'}") as gradebook:
        assert gradebook.find_submission(NAME, "bob").score == score(first["bob"]) == 80
        proof = gradebook.find_grade("proof", NAME, NAME, "ann")
        proof.manual_score, proof.extra_credit, proof.needs_manual_grade = 12, 1, False
        gradebook.find_grade("line_3", NAME, NAME, "ann").manual_score = 2
        gradebook.find_comment("line_3-answer", NAME, NAME, "ann").manual_comment = "Close."
        gradebook.db.commit()

    key = course / "exercises" / "keys" / f"{NAME}.py"
    hint = work().key["line_3"].mistakes[0].name
    key.write_text(key.read_text("utf-8").replace(f'"{hint}"', '"renamed"'), "utf-8")
    marked = grade(out, [ann, bob], course=course)["ann"]
    (task,) = (task for task in marked.tasks if task.fault)
    assert (task.mistake, task.score, task.feedback[-6:]) == ("renamed", 2, "Close.")
    assert (marked.written[0].score, marked.notes) == (13, ())

    # A later batch holds only Ann's new notebook.
    later = grade(out, [work().prove("Second try.").spoil("line_3").by("ann")], course=course)
    assert later["ann"].written[0].score == 13
    assert later["ann"].notes == ("proof has changed since it was marked; the mark was kept",)
    assert score(later["bob"]) == 80 and later["bob"].notes == (CARRIED_OVER,)

    # A roster gives Ann another id, and a classmate hands in a copy of Bob's file.
    own = (("ann/homework.ipynb", work().prove("Second try.").spoil("line_3").save()),)
    batch = [Submission(Student("2024"), own), replace(bob, student=Student("cy"))]
    renamed = grade(out, batch, course=course)
    assert list(renamed) == ["2024", "bob", "cy"] and renamed["2024"].written[0].score == 13

    verdict = out / "verdicts" / NAME / "bob.json"
    verdict.write_text(json.dumps(json.loads(verdict.read_bytes()) | {"format": 2}))
    with pytest.raises(CourseError, match="later version"):
        list(read_results(out, NAME))


def test_the_graders_failure_is_no_zero_and_is_tried_again(work, grade, tmp_path, monkeypatch):
    everyone = [replace(work().by("ann"), late=True), Submission(Student("absent"))]
    with monkeypatch.context() as patch:
        patch.setattr("mixbook.grading.sandbox.process.PATIENCE", 0)
        results = grade(tmp_path, everyone)
    assert [(r.status, r.tasks) for r in results.values()] == [("missing", ()), ("failed", ())]
    ann = grade(tmp_path, everyone)["ann"]
    assert (ann.status, ann.late, score(ann)) == (Status.GRADED, True, 80)


def test_without_bubblewrap_it_stops_unless_told(work, tmp_path, monkeypatch, capsys):
    (tmp_path / "class" / "ann").mkdir(parents=True)
    shutil.copy(work().save(), tmp_path / "class" / "ann")
    monkeypatch.setenv("PATH", str(tmp_path))
    words = ["grade", NAME, str(tmp_path / "class"), "--out", str(tmp_path / "out")]
    assert main(words) == 1 and "--unconfined" in capsys.readouterr().err
    assert not (tmp_path / "out" / "grades.csv").exists()
    assert main([*words, "--unconfined"]) == 0 and "ann: 80/80" in capsys.readouterr().err


def test_the_results_may_not_go_among_the_submissions(tmp_path, capsys):
    assert main(["grade", NAME, str(tmp_path), "--out", str(tmp_path)]) == 1
    assert "among the submissions" in capsys.readouterr().err and not any(tmp_path.iterdir())
