"""An instructor's desk on which no code is run: a made-up notebook states its own verdict."""

import csv
import json
import shutil
import zipfile
from functools import cache
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from mixbook.cli import main
from mixbook.grading import engine
from mixbook.grading.intake.attempts import NotGraded
from mixbook.grading.records import folder, nbgrader_tables
from mixbook.grading.records.results import Cell, Mark, Status, TaskResult
from mixbook.grading.reports import publish

NAME = "marginal-mixture"
POINTS = {"line_1": 10, "line_2": 10, "line_3": 5}
POINTS |= {"labelling_terms": 15, "mixture_moments": 20, "projected_density": 20}
read_outline = cache(publish.read_outline)


class Killed(BaseException):
    """Stands for a kill: nothing in the product catches it."""


def choose(submission, assignment):
    attempts = []
    for _, path in submission.files:
        if path.read_bytes().endswith(b"}"):
            data = json.loads(path.read_bytes())
            written = {"proof": [Cell(False, data["proof"])] * bool(data["proof"])}
            attempt = {"path": path, "lang": "en", "written": written, "remarks": []}
            attempts.append(SimpleNamespace(**attempt, is_blank=not data["code"], **data))
    if len(attempts) > 1:
        raise NotGraded(Status.AMBIGUOUS, "different attempts")
    if attempts:
        return attempts[0], []
    if submission.files or submission.problem:
        raise NotGraded(Status.UNREADABLE, submission.problem or "damaged")
    raise NotGraded(Status.MISSING, "no notebook was handed in")


class Desk:
    """Runs the commands on one folder. `key` gives line_1's score for each kind of code."""

    Killed = Killed

    def __init__(self, top, capsys, root, monkeypatch):
        self.root, self.monkeypatch = root, monkeypatch
        self.top, self.out, self.capsys, self.numbers = top, top / "out", capsys, count(1)
        self.key = {"right": 10, "wrong": 0, "held": None, "": 0}
        self.judged, self.writes_left, self.said = [], None, ""

    def judge(self, attempt, *_):
        self.judged.append(attempt.proof)
        score = self.key[attempt.code]
        held = "it calls input()" if score is None else ""
        first = TaskResult("line_1", score, 10, code=attempt.code, held=held)
        return [first, *(TaskResult(n, p, p) for n, p in list(POINTS.items())[1:])], []

    @staticmethod
    def notebook(proof="", code="right", **more):
        return json.dumps({"cells": [], "proof": proof, "code": code, **more}).encode()

    def download(self, members, minute=0):
        """Zip the members, dated at this minute of some day."""
        path = self.top / f"download-{next(self.numbers)}.zip"
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in members.items():
                date = (2026, 3, 1, *divmod(minute, 60), 0)
                archive.writestr(zipfile.ZipInfo(name, date), data)
        return path

    def plan(self, text, copies=()):
        """Work in a course with this course.yml, and with the assignment under more names."""
        course = self.top / "course"
        if not course.exists():
            shutil.copytree(self.root / "exercises", course / "exercises")
            (course / "_toc.yml").touch()
            self.monkeypatch.chdir(course)
        source, keys = course / "exercises/source", course / "exercises/keys"
        for name in copies:
            (source / name).mkdir()
            shutil.copy(source / NAME / f"{NAME}.ipynb", source / name / f"{name}.ipynb")
            shutil.copy(keys / f"{NAME}.py", keys / f"{name}.py")
        (course / "course.yml").write_text(text, "utf-8")

    def roster(self, text):
        path = self.top / f"roster-{next(self.numbers)}.csv"
        path.write_text(text, "utf-8")
        return path

    def run(self, *words, roster=None, status=0):
        options = ["--roster", self.roster(roster)] if roster else []
        outcome = main(list(map(str, [*words, *options])))
        self.said = "".join(self.capsys.readouterr())
        assert outcome == status, self.said
        return self.table("grades.csv", "student") if status == 0 else None

    def grade(self, download, *options, **more):
        download = self.download(download) if isinstance(download, dict) else download
        return self.run("grade", NAME, download, "--out", self.out, *options, **more)

    def export(self, *options, **more):
        return self.run("export", self.out, *options, **more)

    def rows(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    def table(self, name, key):
        header, *rows = self.rows(name)
        return {row[header.index(key)]: dict(zip(header, row, strict=True)) for row in rows}

    def column(self, name):
        return {key: row[name] for key, row in self.table("grades.csv", "student").items()}

    def results(self):
        return {result.student.id: result for result in folder.read_results(self.out)}

    def mark(self, student, score=None, part="proof", **more):
        folder.save_mark(self.out, self.results()[student].submission, part, Mark(score, **more))

    def write(self):
        """Count one step that changes the folder, and be killed if it was the last allowed."""
        if self.writes_left == 0:
            self.writes_left = None
            raise Killed
        if self.writes_left:
            self.writes_left -= 1


@pytest.fixture(scope="session")
def empty_gradebook(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "gradebook.db"
    nbgrader_tables.create(path)
    return path.read_bytes()


@pytest.fixture
def desk(tmp_path, monkeypatch, capsys, empty_gradebook, root):
    desk = Desk(tmp_path, capsys, root, monkeypatch)
    monkeypatch.setattr(engine, "choose", choose)
    monkeypatch.setattr(engine, "judge_attempt", desk.judge)
    monkeypatch.setattr(engine, "_method", lambda *_: str(desk.key))
    # These are slow, and have tests of their own.
    monkeypatch.setattr(nbgrader_tables, "create", lambda path: path.write_bytes(empty_gradebook))
    monkeypatch.setattr(publish, "write_xlsx", lambda path, rows: path.touch())
    monkeypatch.setattr(publish, "read_outline", read_outline)
    monkeypatch.setattr(publish, "feedback_page", lambda result, *_: repr(result.written))
    monkeypatch.setattr(publish, "class_report", lambda *parts: "\n".join(parts[-1]))

    def counted(function):
        def step(*arguments, **options):
            desk.write()
            return function(*arguments, **options)

        return step

    for name in ("replace", "rename", "unlink", "write_bytes"):
        monkeypatch.setattr(Path, name, counted(getattr(Path, name)))
    for owner, name in ((shutil, "copyfile"), (nbgrader_tables, "show")):
        monkeypatch.setattr(owner, name, counted(getattr(owner, name)))
    return desk
