"""The gradebook: the marks that people have saved, and the class that they apply to."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from mixbook.course import CourseError
from mixbook.grading.records import doubts, nbgrader_tables
from mixbook.grading.records.results import Mark, Status, Student
from mixbook.grading.records.store import Store
from mixbook.grading.records.term import Record, Term
from mixbook.grading.records.verdicts import Part, scaled

PATIENCE = 20  # seconds for which to wait for another writer


def _record(text: str) -> Record:
    data = json.loads(text)
    typed = {"student": Student(**data["student"]), "status": Status(data["status"])}
    return Record(**data | typed | {"notes": tuple(data["notes"])})


class Gradebook:
    """One transaction on a folder's gradebook."""

    def __init__(self, db: sqlite3.Connection, assignment: str) -> None:
        self.db, self.assignment = db, assignment

    def _column(self, query: str, *values: object) -> list:
        return [value for (value,) in self.db.execute(query, values)]

    @property
    def has_tables(self) -> bool:
        """Whether the tables of format 2 are there."""
        return bool(self._column("SELECT 1 FROM sqlite_master WHERE name = 'mixbook_mark'"))

    def _run(self, script: str) -> None:
        """Run a file of statements. `executescript` would end the transaction."""
        statement = ""
        for line in Path(__file__).with_name(script).read_text("utf-8").splitlines(True):
            if sqlite3.complete_statement(statement := statement + line):
                self.db.execute(statement)
                statement = ""

    def add_tables(self) -> None:
        """Add the tables of format 2."""
        self._run("schema.sql")

    @property
    def has_points(self) -> bool:
        """Whether the marks have the column that format 3 added."""
        return "points" in self._column("SELECT name FROM pragma_table_info('mixbook_mark')")

    def record_points(self) -> None:
        """Write down what each new mark was given out of, before the points can change."""
        if not self.has_points:
            self.db.execute("ALTER TABLE mixbook_mark ADD COLUMN points REAL")
        self.db.execute(
            "UPDATE mixbook_mark SET points = ("
            "SELECT json_extract(value, '$[0]') FROM mixbook_submission AS s, json_each(s.parts) "
            "WHERE s.id = submission AND key = part) WHERE points IS NULL"
        )

    def records(self) -> list[Record]:
        """Return the class, by id."""
        return list(map(_record, self._column("SELECT record FROM mixbook_student ORDER BY id")))

    def record(self, student: str) -> Record | None:
        """Return one student's row."""
        rows = self._column("SELECT record FROM mixbook_student WHERE id = ?", student)
        return _record(rows[0]) if rows else None

    def sharing(self, submission: str) -> list[Record]:
        """Return the students for whom a submission counts."""
        query = "SELECT record FROM mixbook_student WHERE submission = ? ORDER BY id"
        return list(map(_record, self._column(query, submission)))

    def _stored(self, column: str, submission: str) -> str:
        query = f"SELECT {column} FROM mixbook_submission WHERE id = ?"
        if not (rows := self._column(query, submission)):
            raise CourseError(f"the folder holds no submission {submission!r}")
        return rows[0]

    def author(self, submission: str) -> Student:
        """Return a student who made a submission, whether or not it counts."""
        return Student(**json.loads(self._stored("student", submission)))

    def parts(self, submission: str) -> dict[str, Part]:
        """Return a submission's tasks and written answers."""
        stored = json.loads(self._stored("parts", submission))
        return {name: Part(*each) for name, each in stored.items()}

    def marks(self, submission: str) -> dict[str, Mark]:
        """Return each part's last mark on this very answer, or else its last on any, as stale.

        It is also stale if work that was marked as different students' has since been joined.
        """
        saved = self.db.execute(
            "SELECT source, number, part, score, extra_credit, comment, is_stale, points "
            "FROM mixbook_source AS s JOIN mixbook_mark AS m ON m.submission = source "
            "WHERE s.submission = ? ORDER BY number",
            (submission,),
        ).fetchall()
        answers = {each: self.parts(each) for each in {submission, *(row[0] for row in saved)}}
        marks: dict[str, Mark] = {}
        fitting, shown = set(), {}
        rivals: dict[str, dict[str, Mark]] = defaultdict(dict)
        for source, number, name, score, extra_credit, comment, is_stale, points in saved:
            if not (own := answers[submission].get(name)):  # the part is dropped
                continue
            if points is not None:
                now = own.points
                score, is_stale = scaled(score, points, now), is_stale or now > points == 0
            mark = Mark(score, extra_credit or 0.0, comment or "")
            for seen in self.seen(number):
                rivals[name].pop(seen, None)
            rivals[name][source] = mark
            if (theirs := answers[source].get(name)) and own.answer == theirs.answer:
                marks[name] = replace(mark, is_stale=bool(is_stale))
                fitting.add(name)
                shown[name] = number, points
            elif name not in fitting:
                marks[name] = replace(mark, is_stale=mark != Mark())
                shown[name] = number, points
            elif is_stale:
                doubt = doubts.replaced_work(mark, own.points)
                marks[name] = replace(marks[name], is_stale=True, doubt=doubt)
        for name, (number, points) in shown.items():
            now, last, doubt = answers[submission][name].points, rivals[name].values(), ""
            if others := self._conflicting(number, now if points is None else points, now):
                doubt = doubts.conflict(marks[name], others, now)
            elif len(last) > 1:
                scored = (each for each in last if each.score is not None or each.extra_credit)
                doubt = doubts.joined_work((*scored, marks[name]), now)
            if doubt:
                marks[name] = replace(marks[name], is_stale=True, doubt=doubt)
        return marks

    def _conflicting(self, number: int, points: float, now: float) -> dict[str, list[Any]]:
        """Return by box what a merge found in conflict with a mark that was out of `points`."""
        others = defaultdict(list)
        query = "SELECT box, value FROM mixbook_conflict_value WHERE number = ?"
        for box, value in self.db.execute(query, (number,)):
            others[box].append(scaled(value, points, now) if box == "score" else value)
        return others

    def sources(self, submission: str) -> list[str]:
        """Return the submissions whose marks apply to one, or none if the folder lacks it."""
        query = "SELECT source FROM mixbook_source WHERE submission = ? ORDER BY source"
        return self._column(query, submission)

    def seen(self, number: int) -> list[str]:
        """Return the submissions whose marks a saved mark replaced."""
        return self._column("SELECT source FROM mixbook_seen WHERE number = ?", number)

    def marked(self) -> set[str]:
        """Return the submissions on which a mark has been saved."""
        return set(self._column("SELECT submission FROM mixbook_mark"))

    def is_flagged(self, submission: str) -> bool:
        """Whether the marker's flag is up."""
        flags = self._column(
            "SELECT flagged FROM mixbook_source AS s JOIN mixbook_flag AS f "
            "ON f.submission = source WHERE s.submission = ? ORDER BY number",
            submission,
        )
        return bool(flags and flags[-1])

    def counting(self, source: str) -> list[str]:
        """Return the submissions that count and that take the marks of `source`."""
        return self._column(
            "SELECT DISTINCT submission FROM mixbook_source JOIN mixbook_student "
            "USING (submission) WHERE source = ?",
            source,
        )

    def add_mark(self, submission: str, part: str, mark: Mark) -> None:
        """Add a mark to the list, as it is."""
        self.db.execute(
            "INSERT INTO mixbook_mark (submission, part, score, extra_credit, comment, is_stale) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            (submission, part, mark.score, mark.extra_credit, mark.comment, mark.is_stale),
        )

    def add_conflict(self, box: str, value: float | str | None) -> None:
        """Record that a box of the mark which was added last has another value elsewhere."""
        query = "INSERT INTO mixbook_conflict_value SELECT max(number), ?, ? FROM mixbook_mark"
        self.db.execute(query, (box, value))

    def add_flag(self, submission: str, flagged: bool) -> None:
        """Add a raising or lowering of the flag to the list."""
        query = "INSERT INTO mixbook_flag (submission, flagged) VALUES (?, ?)"
        self.db.execute(query, (submission, flagged))

    def save_mark(self, submission: str, part: str, mark: Mark) -> None:
        """Save a mark. It is stale if the answer has been replaced while it was being marked."""
        if not (own := self.parts(submission).get(part)):
            raise CourseError(f"this submission has no part called {part!r}")
        counting = self.counting(submission)
        answers = {self.parts(each).get(part, own).answer for each in counting}
        self.add_mark(
            submission, part, replace(mark, is_stale=own.answer not in (answers or {own.answer}))
        )
        self.show(submission)

    def set_flag(self, submission: str, flagged: bool) -> None:
        """Raise or lower the marker's flag."""
        self.parts(submission)  # refuses an unknown id
        self.add_flag(submission, flagged)
        self.show(submission)

    def show(self, source: str) -> None:
        """Bring nbgrader's tables up to date with the marks on a submission."""
        for each in self.counting(source):
            self._show(each)

    def _show(self, submission: str) -> None:
        work = nbgrader_tables.Work(
            submission, self.parts(submission), self.marks(submission), self.is_flagged(submission)
        )
        for record in self.sharing(submission):
            nbgrader_tables.show(self.db, self.assignment, record.student, work)

    def set_class(self, term: Term) -> None:
        """Replace all that is derived."""
        self._run("merging.sql")
        for table in ("student", "submission", "source"):
            self.db.execute(f"DELETE FROM mixbook_{table}")
        self.db.executemany(
            "INSERT INTO mixbook_student VALUES (?, ?, ?)",
            (
                (key, each.submission, json.dumps(asdict(each)))
                for key, each in term.records.items()
            ),
        )
        authors = {
            each.submission: Student(each.owner.label, each.owner.name)
            for _, each in term.history.arrivals()
        }
        for person in term.people.values():
            authors |= {sent.arrival.submission: person.student for sent in person.sent}
        self.db.executemany(
            "INSERT INTO mixbook_submission VALUES (?, ?, ?)",
            (
                (each, json.dumps(asdict(authors[each])), json.dumps(summary.parts))
                for each, summary in term.summaries.items()
            ),
        )
        self.db.executemany(
            "INSERT INTO mixbook_source VALUES (?, ?)",
            (
                (each, source)
                for each, sources in term.sources().items()
                for source in sources
                if source in term.summaries
            ),
        )
        counted = {each.submission for each in term.records.values()} - {""}
        parts = {name: p for each in counted for name, p in term.summaries[each].parts.items()}
        nbgrader_tables.start(self.db, self.assignment, parts)
        for submission in counted:
            self._show(submission)
        nbgrader_tables.finish(self.db)


@contextmanager
def transaction(store: Store, writing: bool = False) -> Iterator[Gradebook]:
    """Open the gradebook. What is written takes effect at the end, all of it or none."""
    if not store.gradebook.is_file():
        raise CourseError(f"{store.gradebook} is missing; restore it or grade again")
    try:
        with closing(sqlite3.connect(store.gradebook, PATIENCE, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield Gradebook(db, store.assignment)
            db.execute("COMMIT")
    except (sqlite3.Error, UnicodeEncodeError) as error:
        raise CourseError(f"cannot use {store.gradebook}: {error}") from error
