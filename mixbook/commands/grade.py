"""``mixbook grade``: collect a class's work, judge it in confinement, and report."""

import math
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from mixbook.assignments.source import source_notebook
from mixbook.course import CourseError, find_root
from mixbook.grading.engine import grade_class, graded_assignments, read_results
from mixbook.grading.intake.collect import collect
from mixbook.grading.records.results import Result, Status
from mixbook.grading.records.store import locked
from mixbook.grading.reports.publish import publish
from mixbook.grading.sandbox.confinement import Confinement

WRITTEN_FOLDERS = (".work", "submitted", "autograded", "verdicts", "feedback")


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("name", metavar="NAME", help="the assignment")
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a folder, or a Canvas or Moodle zip")
    add("--out", type=Path, required=True, metavar="DIR", help="where grades and feedback go")
    add("--roster", type=Path, metavar="FILE", help="the class list, as CSV or xlsx")
    add("--jobs", type=int, metavar="N", help="submissions at once (default: one for each core)")
    add(
        "--seconds",
        type=float,
        default=Confinement.seconds,
        metavar="S",
        help="processor time for one call of an answer (default: %(default)g)",
    )
    add("--unconfined", action="store_true", help="run students' code with your rights and files")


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
        score, points = sum(t.score for t in result.tasks), sum(t.points for t in result.tasks)
        outcome = f"{score:g}/{points:g}"
    line = f"[{done}/{total}] {result.student.id}: {outcome}"
    # File names are the students' text, and a terminal obeys control characters.
    print("".join(c if c.isprintable() else "?" for c in line), file=sys.stderr, flush=True)


def run(arguments: Namespace) -> None:
    """Grade the class and say where the results are."""
    root, name, out, roster = find_root(), arguments.name, arguments.out, arguments.roster
    source_notebook(root, name)  # a mistyped name must leave nothing behind
    _check(arguments)
    confinement = Confinement(not arguments.unconfined, arguments.seconds, (arguments.submissions,))
    work = out / ".work"
    with locked(out):
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir()
        try:
            submissions = collect(arguments.submissions, work, roster, name)
            grade_class(
                root,
                name,
                submissions,
                out,
                jobs=arguments.jobs,
                confinement=confinement,
                progress=_show,
            )
        except KeyboardInterrupt:
            raise CourseError("interrupted; the same command resumes from here") from None
        finally:
            shutil.rmtree(work, ignore_errors=True)
        publish(root, name, read_results(out, name), out, roster)
        counts = Counter(result.status for result in read_results(out, name))
    print(", ".join(f"{count} {status}" for status, count in sorted(counts.items())))
    print(f"The grades are in {out / 'grades.csv'}")
    if counts[Status.FAILED]:
        raise CourseError("the grader failed on some work; the same command tries it again")
