"""Showing the work that counts in nbgrader's own tables, for scripts that use its API.

This is plain SQL. Loading one of nbgrader's objects sums over the whole class, which would make
grading quadratic, and each of its calls is a transaction of its own.
"""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection

from mixbook.grading.records.results import Mark, Student
from mixbook.grading.records.store import digest
from mixbook.grading.records.verdicts import Part

UNSAFE = re.compile(r"[^\w .,@-]")
COURSE = "default_course"


def nbgrader_id(student: Student) -> str:
    """Return an id that nbgrader, which does not escape it, can put in a page or a URL."""
    if not UNSAFE.search(student.id):
        return student.id
    return f"{UNSAFE.sub('_', student.id)}-{hashlib.sha256(student.id.encode()).hexdigest()[:6]}"


def answer_cell(name: str, is_written: bool) -> str:
    """Return the name of the cell that holds the comment on a part."""
    return name if is_written else f"{name}-answer"


def create(path: Path) -> None:
    """Write an empty gradebook. nbgrader would run `alembic` for it, which need not be on PATH."""
    # These take a second to load, and only a new folder needs them.
    from alembic.migration import MigrationContext
    from alembic.script import ScriptDirectory
    from nbgrader import api, dbutil
    from sqlalchemy import URL, create_engine

    draft = path.with_suffix(".part")
    draft.unlink(missing_ok=True)
    engine = create_engine(URL.create("sqlite", database=str(draft)))
    with engine.begin() as db:
        api.Base.metadata.create_all(db)
        MigrationContext.configure(db).stamp(ScriptDirectory(dbutil.ALEMBIC_DIR), "head")
    engine.dispose()
    draft.replace(path)


def _put(db: Connection, table: str, **row: object) -> None:
    places = ", ".join("?" * len(row))
    db.execute(f"REPLACE INTO {table} ({', '.join(row)}) VALUES ({places})", tuple(row.values()))


def _ensure(db: Connection, table: str, **row: str) -> str:
    """Return the id of a row, which keeps whatever else a script has put in it."""
    where, values = " AND ".join(f"{column} = ?" for column in row), tuple(row.values())
    if found := db.execute(f"SELECT id FROM {table} WHERE {where}", values).fetchone():
        return found[0]
    row = {"id": digest(table, *values)} | row
    _put(db, table, **row)
    return row["id"]


def _notebook(db: Connection, name: str) -> tuple[str, str]:
    """Return the ids of the assignment and of its one notebook."""
    assignment = _ensure(db, "assignment", name=name, course_id=COURSE)
    return assignment, _ensure(db, "notebook", name=name, assignment_id=assignment)


def start(db: Connection, assignment: str, parts: Mapping[str, Part]) -> None:
    """Clear the grades, and enter the assignment's cells and points."""
    for table in (
        "mixbook_shown",
        "grade",
        "comment",
        "grade_cells",
        "solution_cells",
        "base_cell",
    ):
        db.execute(f"DELETE FROM {table}")
    _ensure(db, "course", id=COURSE)
    _, notebook = _notebook(db, assignment)
    for name, part in parts.items():
        graded, answer = digest("grade", name), digest("answer", name)
        kind = "markdown" if part.is_written else "code"
        _put(db, "base_cell", id=graded, name=name, notebook_id=notebook, type="GradeCell")
        _put(db, "grade_cells", id=graded, max_score=part.points, cell_type=kind)
        cell = answer_cell(name, part.is_written)
        _put(db, "base_cell", id=answer, name=cell, notebook_id=notebook, type="SolutionCell")
        _put(db, "solution_cells", id=answer)


@dataclass(frozen=True)
class Work:
    """A submission with its marks."""

    submission: str
    parts: Mapping[str, Part]
    marks: Mapping[str, Mark]
    is_flagged: bool


def show(db: Connection, assignment: str, student: Student, work: Work) -> None:
    """Enter a student's scores and marks."""
    assignment, master = _notebook(db, assignment)
    person = _ensure(db, "student", id=nbgrader_id(student))
    name = UNSAFE.sub(" ", student.name) or None
    db.execute("UPDATE student SET last_name = ? WHERE id = ?", (name, person))
    handed_in = _ensure(db, "submitted_assignment", assignment_id=assignment, student_id=person)
    # The ids depend on the work, so a script that holds an old row cannot mark the wrong answer.
    notebook = digest(person, work.submission)
    ids = {"assignment_id": handed_in, "notebook_id": master}
    _put(db, "submitted_notebook", id=notebook, **ids, flagged=work.is_flagged)
    for name, part in work.parts.items():
        mark, row = work.marks.get(name, Mark()), digest(notebook, name)
        _put(
            db,
            "grade",
            id=row,
            notebook_id=notebook,
            cell_id=digest("grade", name),
            auto_score=part.automatic,
            manual_score=mark.score,
            extra_credit=mark.extra_credit or None,
            needs_manual_grade=mark.is_stale or (part.automatic is None and mark.score is None),
        )
        cell, said = digest("answer", name), mark.comment or None
        _put(db, "comment", id=row, notebook_id=notebook, cell_id=cell, manual_comment=said)
        shown = {"notebook": notebook, "submission": work.submission, "part": name}
        _put(db, "mixbook_shown", id=row, **shown)


def finish(db: Connection) -> None:
    """Remove the students who no longer have work that counts."""
    db.execute(
        "DELETE FROM submitted_notebook WHERE id NOT IN (SELECT notebook FROM mixbook_shown)"
    )
    db.execute(
        "DELETE FROM submitted_assignment "
        "WHERE id NOT IN (SELECT assignment_id FROM submitted_notebook)"
    )
    db.execute("DELETE FROM student WHERE id NOT IN (SELECT student_id FROM submitted_assignment)")
