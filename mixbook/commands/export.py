"""``mixbook export``: write every report again, with the marks that are now in the gradebook."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mixbook.commands import reporting
from mixbook.course import CourseError, find_root
from mixbook.grading.intake.late_table import read_late_table
from mixbook.grading.records import decisions
from mixbook.grading.records.attribution import people_of
from mixbook.grading.records.folder import open_folder, refresh
from mixbook.grading.records.history import History
from mixbook.grading.records.lateness import Names
from mixbook.grading.records.store import Store, locked
from mixbook.grading.records.term import derive


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of mixbook grade")
    reporting.add_arguments(parser)
    group = parser.add_argument_group("decisions, each of which may be repeated")
    for option, kind, value, text in (
        ("--match", reporting.pair, "ROW=STUDENT", "give a row's work to a student or group"),
        ("--count", reporting.pair, "STUDENT=BATCH", "count the work in this batch of history.csv"),
        ("--drop", reporting.student_id, "STUDENT", "leave out a student's work"),
        ("--drop-batch", int, "BATCH", "leave out a download that was given by mistake"),
        ("--late", reporting.pair, "STUDENT=DAYS", "days late (0 waives), a time, or auto"),
        ("--late-table", Path, "FILE", "the same for many: columns student, and days late or time"),
    ):
        group.add_argument(option, type=kind, metavar=value, help=text, action="append", default=[])


def _state_lateness(arguments: Namespace, store: Store, history: History) -> None:
    term = derive(store, history)
    names = Names(term.people, term.roster, store.assignment)
    for path in arguments.late_table:
        seen: dict[str, tuple[int, object]] = {}
        for line, student, value in read_late_table(path):
            try:
                submissions = decisions.state_lateness(term, names, student, value)
            except CourseError as error:
                raise CourseError(f"{path}, line {line}: {error}") from error
            for each in submissions:
                first, stated = seen.setdefault(each, (line, history.late.get(each)))
                if stated != history.late.get(each):
                    raise CourseError(f"{path}, lines {first} and {line} differ on the same work")
    for student, value in arguments.late:
        decisions.state_lateness(term, names, student, value)


def _decide(arguments: Namespace, store: Store, history: History) -> None:
    """Take the decisions. --match may bring the work to be counted, which may then be late."""
    if arguments.match or arguments.drop or arguments.drop_batch:
        term = derive(store, history)
        for row, student in arguments.match:
            decisions.match(term, store.assignment, row, student)
        for student in arguments.drop:
            decisions.drop(term, student)
        for number in arguments.drop_batch:
            decisions.drop_batch(term, number)
    if arguments.count:
        term = derive(store, history)
        for student, batch in arguments.count:
            decisions.count(term, student, batch)
    if arguments.late or arguments.late_table:
        _state_lateness(arguments, store, history)


def run(arguments: Namespace) -> None:
    """Rewrite the reports. No student's code is run."""
    store = open_folder(arguments.out)
    with locked(store.out):
        if not store.state().finished:
            raise CourseError(
                f"grading in {store.out} has not finished; run mixbook grade again to resume"
            )
        history = History.load(store)
        before = people_of(store, history)
        notices = reporting.amend(arguments, store, history)
        _decide(arguments, store, history)
        history.save(store)
        term = refresh(store, history)
        notices += reporting.moves(store, before, term, unmarked=bool(arguments.match))
        reporting.report(find_root(), store, term, notices)
