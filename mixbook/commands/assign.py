"""``mixbook assign``: check the assignments and write their student versions."""

import os
from argparse import ArgumentParser, Namespace

from mixbook.assignments.consistency import check_assignment
from mixbook.assignments.release import write_release
from mixbook.assignments.source import languages_of, source_notebook
from mixbook.course import LANGUAGES, CourseError, find_root
from mixbook.plan import read_plan


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "name", nargs="?", metavar="NAME", help="one assignment (default: those in course.yml)"
    )
    parser.add_argument(
        "--lang", choices=LANGUAGES, default="en", help="the students' language (default: en)"
    )


def run(arguments: Namespace) -> None:
    """Write each notebook and print its path. A faulty or edited one is left and reported."""
    root = find_root()
    planned = read_plan(root).assignments
    os.environ["MPLBACKEND"] = "agg"  # the check runs the notebook, which must open no window
    problems = []
    for name in [arguments.name] if arguments.name else planned:
        try:
            check_assignment(root, name, arguments.lang)
            print(write_release(root, name, arguments.lang))
        except (CourseError, FileExistsError) as error:
            problems.append(str(error))
            continue
        if arguments.lang not in (written := languages_of(source_notebook(root, name))):
            print(f"  It is in {written[0]}, the only language of its source.")
        if name not in planned:
            print("  course.yml does not list it, so it is no part of the term.")
    if problems:
        raise CourseError("\n".join(problems))
