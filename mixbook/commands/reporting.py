"""What ``mixbook grade`` and ``mixbook export`` share: the kept options and the summary."""

import math
import sys
import unicodedata
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from mixbook.course import CourseError, find_root
from mixbook.grading.records import decisions
from mixbook.grading.records.attribution import Person
from mixbook.grading.records.folder import read_results
from mixbook.grading.records.gradebook import transaction
from mixbook.grading.records.history import History
from mixbook.grading.records.merging import conflicts
from mixbook.grading.records.results import Status
from mixbook.grading.records.rules import follow_plan
from mixbook.grading.records.store import Store
from mixbook.grading.records.term import Term
from mixbook.grading.reports.canvas_column import find_column
from mixbook.grading.reports.ledger import move_notices
from mixbook.grading.reports.publish import publish


def say(line: str) -> None:
    """Print to standard error. Names are the students' text, and a terminal obeys controls."""
    print("".join(c if c.isprintable() else "?" for c in line), file=sys.stderr, flush=True)


def student_id(text: str) -> str:
    """Read an argument that names a student. macOS may pass Hangul decomposed."""
    return unicodedata.normalize("NFC", text)


def pair(text: str) -> tuple[str, str]:
    """Read an argument of the form LEFT=RIGHT."""
    left, _, right = student_id(text).rpartition("=")
    if not (left and right):
        raise ArgumentTypeError(f"{text!r} needs an = between two values")
    return left, right


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the options that a folder remembers."""
    add = parser.add_argument_group("kept for later runs").add_argument
    add("--roster", type=Path, metavar="FILE", help="the class list, as CSV or xlsx")
    add("--canvas-column", metavar="TITLE", help="the column of Canvas's gradebook to fill")
    add(
        "--lms-max", type=float, metavar="N", help="the LMS's maximum (default, or 0: the roster's)"
    )
    add(
        "--group-work",
        action=BooleanOptionalAction,
        help="count what a student hands in for their whole group in the roster",
    )


def amend(arguments: Namespace, store: Store, history: History) -> list[str]:
    """Put the plan and the options into the history, and return what to tell the instructor."""
    history.rules, notices = follow_plan(find_root(), store.assignment, history.rules)
    if arguments.roster and not decisions.use_roster(store, history, arguments.roster):
        notices.append(
            f"{arguments.roster} was NOT used: it names nobody who has handed in work. "
            "The stored roster was kept."
        )
    if (column := arguments.canvas_column) is not None:
        history.canvas_column = column and find_column(history.read_roster(store), column)
    if arguments.lms_max is not None:
        if not 0 <= arguments.lms_max < math.inf:
            raise CourseError("--lms-max must be positive")
        history.lms_max = arguments.lms_max
    if arguments.group_work is not None:
        history.group_work = arguments.group_work
    if arguments.group_work and not any(r.group for r in history.read_roster(store).rows.values()):
        raise CourseError("--group-work needs a roster with a column headed 'group'")
    return notices


def moves(store: Store, before: Mapping[str, Person], term: Term, unmarked: bool) -> list[str]:
    """Return what to say of the marked work, or of any work, that has gone to other students."""
    with transaction(store) as gradebook:
        submissions = term.summaries if unmarked else gradebook.marked()
    return list(dict.fromkeys(move_notices(before, term, submissions)))


def report(root: Path, store: Store, term: Term, notices: list[str]) -> Counter[Status]:
    """Write the reports, sum them up on the terminal, and return the count of each status."""
    published = publish(root, store, term, read_results(store.out))
    for notice in (*published.notices, *notices):
        say(notice)
    for conflict in conflicts(store):
        say(f"Conflict, to settle with mixbook mark: {conflict}")
    grades = published.grades
    if noted := sum(bool(grade.notes) for grade in grades):
        say(f"With a note that asks for a look: {noted}. See {store.out / 'report.html'}")
    if penalised := sum(bool(grade.penalty) for grade in grades):
        say(f"With a late penalty: {penalised}.")
    if held := [grade.student.id for grade in grades if grade.status == Status.HELD]:
        say(
            f"Held, without a total until you score what could not be run: {', '.join(held)}. "
            "Run mixbook mark, then mixbook export."
        )
    if unmarked := sum(bool(grade.scores) and grade.manual is None for grade in grades):
        say(
            f"Without a total until their written work is marked: {unmarked}. "
            "Run mixbook mark, then mixbook export."
        )
    counts = Counter(grade.status for grade in grades)
    print(", ".join(f"{count} {status}" for status, count in sorted(counts.items())))
    print(f"The grades are in {store.out / 'grades.csv'}")
    return counts
