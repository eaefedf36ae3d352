"""Whole runs: the command, resuming, regrading and the gradebook."""

import csv
import shutil
import signal
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from nbgrader.api import Gradebook

from mixbook.cli import main
from mixbook.grading import engine
from mixbook.grading.records.results import Status, Student, Submission
from mixbook.grading.records.store import locked
from mixbook.grading.sandbox.confinement import choose_sandbox

NAME = "marginal-mixture"


@pytest.fixture
def judged(monkeypatch):
    """The notebooks whose code has been run."""
    paths, judge = [], engine.judge_attempt
    monkeypatch.setattr(engine, "judge_attempt", lambda a, *b: paths.append(a.path) or judge(a, *b))
    return paths


def score(result):
    return sum(task.score for task in result.tasks)


@pytest.mark.slow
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
        assert "sandbox" in first.stderr.readline()
        assert first.stderr.readline() == "[1/3] a: 80/80\n"
        assert main(["export", str(out)]) == 1
        first.send_signal(signal.SIGSTOP)
        threading.Timer(1, first.kill).start()
        with locked(out):
            assert first.wait(timeout=0.5) == -signal.SIGKILL
    assert main(words) == 0 and len(judged) == 2
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        scores = {row["student"]: (row["line_1"], row["status"]) for row in csv.DictReader(file)}
    assert scores == {"a": ("10", "graded"), "b": ("10", "held"), "김가상": ("10", "graded")}
    assert originals == {path: path.read_bytes() for path in source.glob("*/*")}


@pytest.mark.slow
def test_only_new_work_or_a_new_key_is_judged_and_marks_are_kept(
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
        gradebook.db.commit()

    key = course / "exercises" / "keys" / f"{NAME}.py"
    hint = work().key["line_3"].mistakes[0].name
    key.write_text(key.read_text("utf-8").replace(f'"{hint}"', '"renamed"'), "utf-8")
    marked = grade(out, [bob], course=course)["ann"]
    (task,) = (task for task in marked.tasks if task.fault)
    assert (task.mistake, task.score, marked.written[0].score, marked.notes) == (
        "renamed",
        2,
        13,
        (),
    )

    second = work().prove("Second try.").spoil("line_3").add("scratch = 1").by("ann")
    later = grade(out, [second], course=course)
    assert later["ann"].notes == ("proof has changed since it was marked; the mark was kept",)
    assert (later["ann"].written[0].score, later["bob"].notes, len(judged)) == (13, (), 5)


@pytest.mark.slow
def test_the_graders_failure_is_no_zero_and_is_tried_again(work, grade, tmp_path, monkeypatch):
    everyone = [replace(work().by("ann"), late=True), Submission(Student("absent"))]
    with monkeypatch.context() as patch:
        patch.setattr("mixbook.grading.sandbox.process.PATIENCE", 0)
        results = grade(tmp_path, everyone)
    assert [(r.status, r.tasks) for r in results.values()] == [("missing", ()), ("failed", ())]
    ann = grade(tmp_path, everyone)["ann"]
    assert (ann.status, ann.late, score(ann)) == (Status.GRADED, True, 80)


@pytest.mark.slow
def test_without_bubblewrap_the_other_sandbox_is_used(work, tmp_path, monkeypatch, capsys):
    (tmp_path / "class" / "ann").mkdir(parents=True)
    shutil.copy(work().save(), tmp_path / "class" / "ann")
    choose_sandbox("wasm")  # its first start needs npm
    monkeypatch.setenv("PATH", str(tmp_path))
    words = ["grade", NAME, str(tmp_path / "class"), "--out", str(tmp_path / "out")]
    assert main([*words, "--unconfined"]) == 1 and "Leave it out" in capsys.readouterr().err
    assert main([*words, "--sandbox=bubblewrap"]) == 1
    assert "cannot start the bubblewrap sandbox" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
    assert main(words) == 0
    said = capsys.readouterr().err
    assert "ann: 80/80" in said and "in the wasm sandbox" in said


@pytest.mark.slow
def test_a_module_that_canvas_renamed_is_imported(work, tmp_path, capsys):
    source, out, ann = tmp_path / "class", tmp_path / "out", work()
    source.mkdir()
    module = f"import numpy as np\n\n{ann.key['line_3'].solution}"
    (source / "ann_11_902_helpers-1.py").write_text(module, "utf-8")
    ann.answer("line_3", "from helpers import line_3")
    shutil.copy(ann.save(), source / "ann_11_901_hw.ipynb")
    assert main(["grade", NAME, str(source), "--out", str(out)]) == 0
    assert "[1/1] ann_11: 80/80" in capsys.readouterr().err
    assert (out / "submitted/ann_11" / NAME / "helpers.py").read_text("utf-8") == module


def test_the_results_may_not_go_among_the_submissions(tmp_path, capsys):
    assert main(["grade", NAME, str(tmp_path), "--out", str(tmp_path)]) == 1
    assert "among the submissions" in capsys.readouterr().err and not any(tmp_path.iterdir())
