"""``mixbook export``: write every report again, with the marks that are now in the gradebook."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mixbook.course import find_root
from mixbook.grading.engine import read_results
from mixbook.grading.records.store import locked
from mixbook.grading.reports.publish import publish, recall


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of mixbook grade")


def run(arguments: Namespace) -> None:
    """Rewrite the reports. No student's code is run."""
    out = arguments.out
    recall(out)  # a mistyped folder must not be created for the lock
    with locked(out):
        assignment, roster = recall(out)
        publish(find_root(), assignment, read_results(out, assignment), out, roster)
    print(f"The grades are in {out / 'grades.csv'}")
