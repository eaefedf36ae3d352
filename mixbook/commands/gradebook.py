"""``mixbook gradebook``: join the assignments' folders into the term's weighted sheet."""

import math
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from mixbook.commands import reporting
from mixbook.commands.reporting import say
from mixbook.course import CourseError, find_root
from mixbook.grading.intake.roster import Roster, read_roster
from mixbook.grading.records.folder import open_folder, refresh
from mixbook.grading.records.history import History
from mixbook.grading.records.rules import follow_plan
from mixbook.grading.records.store import Store, graded_assignments, locked
from mixbook.grading.reports.ledger import lateness_notices
from mixbook.grading.term_sheet.columns import Column, read_column
from mixbook.grading.term_sheet.files import write_sheet
from mixbook.grading.term_sheet.joining import Index, Member, join
from mixbook.grading.term_sheet.weighting import NEVER_CAME, OWNER_IN_DOUBT, Line, weigh
from mixbook.plan import Plan, read_plan

MATCH = "Settle the row with mixbook export DIR: --roster FILE, --match ROW=STUDENT or --drop ROW."
REMEDIES = {
    NEVER_CAME: "Choose --missing zero or --missing skip, or use --excuse STUDENT=ASSIGNMENT.",
    OWNER_IN_DOUBT: MATCH,
    "owner unknown": MATCH,
    "held": "Run mixbook mark.",
    "not marked": "Run mixbook mark.",
    "lateness unknown": "Use mixbook export DIR --late STUDENT=DAYS.",
    "failed": "Run mixbook grade again.",
}
NO_NOTEBOOK = "Grade a notebook that can be read, or count it as missing with export --drop."


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("folders", type=Path, nargs="+", metavar="DIR", help="the --out folders of mixbook grade")
    add("--out", type=Path, metavar="DIR", help="default: term, beside the first folder")
    add("--missing", choices=("zero", "skip"), help="how work that never came counts")
    add(
        "--excuse",
        type=reporting.pair,
        action="append",
        default=[],
        metavar="STUDENT=ASSIGNMENT",
        help="leave one assignment out of one student's grade; may be repeated",
    )
    add("--roster", type=Path, metavar="FILE", help="the class at the end of the term")
    add("--canvas-column", metavar="TITLE", help="the column of Canvas's gradebook to fill")
    add("--lms-max", type=float, metavar="N", help="the LMS's maximum (default: 100)")


def _stores(folders: Sequence[Path], plan: Plan) -> list[Store]:
    """Return the folders in the order of the plan."""
    stores: dict[str, Store] = {}
    for store in map(open_folder, folders):
        if (name := store.assignment) in stores:
            raise CourseError(f"{stores[name].out} and {store.out} both hold {name}; name one")
        if name not in plan.assignments:
            raise CourseError(f"{store.out} holds {name}, which course.yml does not list")
        stores[name] = store
    return [stores[name] for name in plan.assignments if name in stores]


def _column(root: Path, store: Store, plan: Plan) -> Column:
    """Read a folder. If the plan has changed, it is exported first, so that its reports agree."""
    with locked(store.out):
        history = History.load(store)
        rules, notices = follow_plan(root, store.assignment, history.rules)
        for notice in notices:
            say(f"{store.assignment}: {notice}")
        if rules != history.rules and store.state().finished:
            say(f"Exporting {store.out} again, to follow course.yml.")
            history.rules = rules
            history.save(store)
            reporting.report(root, store, refresh(store, history), [])
        else:
            refresh(store, history)  # an export may have been killed
        return read_column(root, store, plan.assignments[store.assignment].weight)


def _excused(
    pairs: Sequence[tuple[str, str]], members: Sequence[Member], columns: Sequence[Column]
) -> Iterator[tuple[Member, str]]:
    index, names = Index(members), [column.name for column in columns]
    for student, name in pairs:
        if name not in names:
            raise CourseError(f"--excuse {student}={name}: choose from {', '.join(names)}")
        exact = [each for each in members if student in (each.row.id, each.keys.get(name))]
        if len(found := exact or index.named(student)) != 1:
            raise CourseError(f"--excuse {student}={name}: {student!r} is not one student")
        yield found[0], name


def _waiting(lines: Sequence[Line]) -> Iterator[str]:
    cases: dict[tuple[str, str], list[str]] = defaultdict(list)
    for line in lines:
        for name, cause in line.waiting.items():
            cases[cause, name].append(line.member.row.id)
    for (cause, name), students in sorted(cases.items()):
        remedy = REMEDIES.get(cause, NO_NOTEBOOK)
        yield f"No term grade for {', '.join(students)} ({name}: {cause}). {remedy}"


def run(arguments: Namespace) -> None:
    """Write the sheet, and name everyone who has no term grade."""
    root = find_root()
    out = arguments.out or arguments.folders[0].resolve().parent / "term"
    if arguments.lms_max is not None and not 0 < arguments.lms_max < math.inf:
        raise CourseError("--lms-max must be positive")
    if graded_assignments(out):
        raise CourseError(f"{out} holds an assignment's grades; choose another --out folder")
    roster = read_roster(arguments.roster) if arguments.roster else Roster()
    plan = read_plan(root)
    # After the first run, "grades/*" also names the folder of the sheet.
    folders = [each for each in arguments.folders if each.resolve() != out.resolve()]
    columns = [_column(root, store, plan) for store in _stores(folders, plan)]
    if not (weights := sum(column.weight for column in columns)):
        raise CourseError("none of these folders holds an assignment that has a weight")
    members = join(columns, roster)
    excused = list(_excused(arguments.excuse, members, columns))
    lines = weigh(members, columns, arguments.missing, excused)
    notices = write_sheet(out, lines, columns, roster, arguments.canvas_column, arguments.lms_max)

    say("Weights: " + ", ".join(f"{c.name} {100 * c.weight / weights:.3g}%" for c in columns) + ".")
    if absent := [name for name in plan.assignments if name not in {c.name for c in columns}]:
        say(f"In course.yml, but with no folder here, and NOT counted: {', '.join(absent)}.")
    for column in columns:
        for notice in lateness_notices(column.term):
            say(f"{column.name}: {notice}")
        if column.stale:
            say(f"{column.name}: a mark of {', '.join(sorted(column.stale))} needs another look.")
    for notice in (*notices, *_waiting(lines)):
        say(notice)
    print(f"{sum(line.share is not None for line in lines)} of {len(lines)} have a term grade")
    print(f"The sheet is {out / 'gradebook.csv'}")
