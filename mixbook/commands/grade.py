"""``mixbook grade``: collect a class's work, judge it in confinement, and report."""

import math
import shutil
from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from mixbook.assignments.source import source_notebook
from mixbook.commands import reporting
from mixbook.course import CourseError, find_root
from mixbook.grading.engine import grade_class
from mixbook.grading.intake.collect import collect
from mixbook.grading.intake.roster import read_roster
from mixbook.grading.records.attribution import people_of
from mixbook.grading.records.folder import prepare
from mixbook.grading.records.history import History
from mixbook.grading.records.results import Result, Status
from mixbook.grading.records.store import Store, graded_assignments, locked
from mixbook.grading.reports.ledger import change_notice, undated_notices
from mixbook.grading.sandbox.confinement import SANDBOXES, Confinement, choose_sandbox

WRITTEN_FOLDERS = (".work", "submitted", "records", "verdicts", "feedback")


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("name", metavar="NAME", help="the assignment")
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a folder, or a Canvas or Moodle zip")
    add("--out", type=Path, required=True, metavar="DIR", help="where grades and feedback go")
    add("--jobs", type=int, metavar="N", help="submissions at once (default: one for each core)")
    add_sandbox_arguments(parser)
    reporting.add_arguments(parser)


def add_sandbox_arguments(parser: ArgumentParser) -> None:
    """Declare the arguments that say how students' code is run."""
    add = parser.add_argument
    add(
        "--seconds",
        type=float,
        default=Confinement.seconds,
        metavar="S",
        help="processor time for one call of an answer (default: %(default)g)",
    )
    add("--sandbox", choices=SANDBOXES, help="default: bubblewrap where it works, otherwise wasm")
    add("--unconfined", action="store_true", help=SUPPRESS)


def confinement_from(arguments: Namespace, *private: Path) -> Confinement:
    """Return the confinement that the arguments ask for, and say which sandbox it uses."""
    if arguments.unconfined:
        raise CourseError(
            "--unconfined has been removed. Leave it out: without bubblewrap, students' code runs "
            "in the wasm sandbox, which needs npm and the network once (see docs/grading.md)"
        )
    if not 0 < arguments.seconds < math.inf:
        raise CourseError("--seconds must be positive")
    sandbox = choose_sandbox(arguments.sandbox)
    reporting.say(f"Students' code runs in the {sandbox.name} sandbox.")
    return Confinement(sandbox, arguments.seconds, private)


def _check(arguments: Namespace) -> None:
    source, out = arguments.submissions.resolve(), arguments.out.resolve()
    if (arguments.jobs is not None and arguments.jobs < 1) or not 0 < arguments.seconds < math.inf:
        raise CourseError("--jobs and --seconds must be positive")
    if not source.exists():
        raise CourseError(f"{arguments.submissions} does not exist")
    # Collecting passes over the results' folder, so no student's files may be in or around it.
    apart = out.parent == source and (not out.exists() or (out / ".lock").exists())
    if (out.is_relative_to(source) and not apart) or any(
        source.is_relative_to(out / f) for f in WRITTEN_FOLDERS
    ):
        raise CourseError("--out would write among the submissions; choose a folder outside them")
    if others := set(graded_assignments(out)) - {arguments.name}:
        raise CourseError(f"{out} holds the grades of {others.pop()}; choose another --out folder")


def _show(done: int, total: int, result: Result) -> None:
    outcome = f"{result.status}: {result.reason}"
    if result.status == Status.GRADED:
        score = sum(task.automatic or 0 for task in result.tasks)
        outcome = f"{score:g}/{sum(task.points for task in result.tasks):g}"
    if held := [task.name for task in result.tasks if task.automatic is None]:
        outcome = f"held: {', '.join(held)}"
    reporting.say(f"[{done}/{total}] {result.student.id}: {outcome}")


def run(arguments: Namespace) -> None:
    """Grade the class and say where the results are."""
    root, name, out, source = find_root(), arguments.name, arguments.out, arguments.submissions
    source_notebook(root, name)  # a mistyped name must leave nothing behind
    _check(arguments)
    given = read_roster(arguments.roster) if arguments.roster else None
    confinement = confinement_from(arguments, source)
    store, work = Store(out, name), out / ".work"
    notices: list[str] = []
    with locked(out):
        if graded_assignments(out):
            prepare(store)
        history = History.load(store)
        before = people_of(store, history)
        roster = given or history.read_roster(store)
        senders = {arrival.owner.label for _, arrival in history.arrivals()}
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir()
        try:
            term = grade_class(
                root,
                name,
                collect(source, work, roster, name, senders),
                out,
                source=source.resolve().name,
                amend=lambda *both: notices.extend(reporting.amend(arguments, *both)),
                jobs=arguments.jobs,
                confinement=confinement,
                progress=_show,
            )
        except KeyboardInterrupt:
            raise CourseError("interrupted; the same command resumes from here") from None
        finally:
            shutil.rmtree(work, ignore_errors=True)
        this_run = store.state().runs - 1
        for student, change in term.changes():
            if change.run == this_run:
                reporting.say(change_notice(term, change, [student.id]))
        notices += [*undated_notices(term), *reporting.moves(store, before, term, unmarked=False)]
        counts = reporting.report(root, store, term, notices)
    if counts[Status.FAILED]:
        raise CourseError("the grader failed on some work; the same command tries it again")
