"""nbgrader's gradebook: automatic scores go in, and people's marks come out."""

import hashlib
import re
from collections.abc import Collection
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader import api, dbutil
from nbgrader.preprocessors import SaveCells
from sqlalchemy import URL, Connection, Row, Table, create_engine, select

from mixbook.course import CourseError
from mixbook.grading.judging.assignment import Assignment
from mixbook.grading.records.results import Result, Student

UNSAFE = re.compile(r"[^\w .,@-]")


def nbgrader_id(student: Student) -> str:
    """Return an id that Formgrader, which does not escape it, can put in a page or a URL."""
    if not UNSAFE.search(student.id):
        return student.id
    return f"{UNSAFE.sub('_', student.id)}-{hashlib.sha256(student.id.encode()).hexdigest()[:6]}"


def _url(path: Path) -> Any:
    return URL.create("sqlite", database=str(path))


def _create(path: Path) -> None:
    """Write an empty gradebook. nbgrader would run `alembic` for it, which need not be on PATH."""
    draft = path.with_suffix(".part")
    draft.unlink(missing_ok=True)
    engine = create_engine(_url(draft))
    with engine.begin() as db:
        api.Base.metadata.create_all(db)
        MigrationContext.configure(db).stamp(ScriptDirectory(dbutil.ALEMBIC_DIR), "head")
    engine.dispose()
    draft.replace(path)


def register(out: Path, paper: Assignment) -> None:
    """Create the gradebook if need be, and enter the assignment's cells and points."""
    path = out / "gradebook.db"
    if not path.exists():
        _create(path)
    with api.Gradebook(_url(path)) as gradebook:
        gradebook.update_or_create_assignment(paper.name)
    names = {"assignment": paper.name, "notebook": paper.name, "db_url": _url(path)}
    try:
        SaveCells().preprocess(deepcopy(paper.releases["en"]), {"nbgrader": names})
    except RuntimeError as error:
        raise CourseError(
            f"{paper.name} has gained or lost tasks since {out} was graded; use a new --out folder"
        ) from error


def _find(db: Connection, table: Table, **values: str) -> Row | None:
    return db.execute(select(table).filter_by(**values)).first()


def _ensure(db: Connection, table: Table, **values: str) -> Row:
    if (row := _find(db, table, **values)) is None:
        row = db.execute(table.insert().values(**values).returning(table)).one()
    return row


def _update(db: Connection, table: Table, row: Row, **values: object) -> None:
    db.execute(table.update().filter_by(id=row.id).values(**values))


class Marks:
    """One assignment in the gradebook.

    It uses nbgrader's tables directly. Loading one of its objects sums over the whole class,
    which would make grading quadratic, and each of its calls is a transaction of its own.
    """

    grades, comments = api.Grade.__table__, api.Comment.__table__

    def __init__(self, out: Path, assignment: str) -> None:
        if not (out / "gradebook.db").is_file():
            raise CourseError(f"{out / 'gradebook.db'} is missing; restore it or grade again")
        self.gradebook = api.Gradebook(_url(out / "gradebook.db"))
        notebook = self.gradebook.find_notebook(assignment, assignment)
        self.notebook, self.assignment = notebook.id, notebook.assignment_id
        self.graded = {cell.name: cell.id for cell in notebook.grade_cells}
        self.answers = {cell.name: cell.id for cell in notebook.solution_cells}
        self.gradebook.db.rollback()

    def close(self) -> None:
        """Release the database."""
        self.gradebook.close()

    def _submission(self, db: Connection, student: Student, get: Any) -> Row | None:
        whose = {"assignment_id": self.assignment, "student_id": nbgrader_id(student)}
        if not (handed := get(db, api.SubmittedAssignment.__table__, **whose)):
            return None
        which = {"notebook_id": self.notebook, "assignment_id": handed.id}
        return get(db, api.SubmittedNotebook.__table__, **which)

    def has(self, student: Student) -> bool:
        """Whether the student's work has been entered."""
        with self.gradebook.engine.connect() as db:
            return self._submission(db, student, _find) is not None

    def rename(self, old: Student, new: Student) -> None:
        """Move a submission, with its marks, to a student who has none."""
        table = api.SubmittedAssignment.__table__
        with self.gradebook.engine.begin() as db:
            if row := _find(db, table, assignment_id=self.assignment, student_id=nbgrader_id(old)):
                person = _ensure(db, api.Student.__table__, id=nbgrader_id(new))
                _update(db, table, row, student_id=person.id)

    def enter(self, result: Result, changed: Collection[str]) -> None:
        """Enter automatic scores. Marks stay, but those of `changed` answers are queried."""
        scores: dict[str, float | None] = {task.name: task.score for task in result.tasks}
        scores |= {answer.name: answer.score for answer in result.written}
        with self.gradebook.engine.begin() as db:
            person = _ensure(db, api.Student.__table__, id=nbgrader_id(result.student))
            name = UNSAFE.sub(" ", result.student.name) or None
            _update(db, api.Student.__table__, person, last_name=name)
            submission = self._submission(db, result.student, _ensure)
            assert submission
            for cell in self.answers.values():
                _ensure(db, self.comments, cell_id=cell, notebook_id=submission.id)
            for name, score in scores.items():
                grade = _ensure(
                    db, self.grades, cell_id=self.graded[name], notebook_id=submission.id
                )
                if grade.manual_score is None:
                    due = score is None
                else:
                    due = grade.needs_manual_grade or name in changed
                _update(db, self.grades, grade, auto_score=score, needs_manual_grade=due)

    def apply(self, result: Result) -> Result:
        """Return `result` with the marks, extra credit and comments that people have entered."""
        notes = list(result.notes)
        with self.gradebook.engine.connect() as db:
            if not (submission := self._submission(db, result.student, _find)):
                raise CourseError(f"{result.student.id} is not in the gradebook; grade again")

            def marked(name: str, points: float, answer: str) -> tuple[Any, str]:
                grade = _find(db, self.grades, cell_id=self.graded[name], notebook_id=submission.id)
                said = _find(
                    db, self.comments, cell_id=self.answers[answer], notebook_id=submission.id
                )
                assert grade and said
                score = grade.auto_score if grade.manual_score is None else grade.manual_score
                if grade.manual_score is not None and grade.needs_manual_grade:
                    notes.append(f"{name} has changed since it was marked; the mark was kept")
                if score is not None and not 0 <= score <= points:
                    notes.append(f"{name} was marked {score:g} out of {points:g}")
                total = None if score is None else score + (grade.extra_credit or 0)
                return total, said.manual_comment or ""

            tasks, written = [], []
            for task in result.tasks:
                score, comment = marked(task.name, task.points, f"{task.name}-answer")
                feedback = "\n".join(filter(None, (task.feedback, comment)))
                tasks.append(replace(task, score=score, feedback=feedback))
            for answer in result.written:
                score, comment = marked(answer.name, answer.points, answer.name)
                written.append(replace(answer, score=score, comment=comment))
        if submission.flagged:
            notes.append("flagged in Formgrader")
        return replace(result, tasks=tuple(tasks), written=tuple(written), notes=tuple(notes))
