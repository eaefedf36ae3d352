"""``mixbook demo``: make up a class and grade it."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mixbook.assignments.source import source_notebook
from mixbook.commands import grade
from mixbook.course import find_root
from mixbook.grading.made_up import write_class


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("name", nargs="?", default="marginal-mixture", metavar="NAME", help="default: %(default)s")
    add("--out", type=Path, metavar="DIR", help="where it all goes (default: _build/demo/NAME)")
    grade.add_sandbox_arguments(parser)


def run(arguments: Namespace) -> None:
    """Write the download and the roster, then run ``mixbook grade`` as an instructor would."""
    root, name = find_root(), arguments.name
    source_notebook(root, name)  # a mistyped name must leave nothing behind
    folder = arguments.out or root / "_build" / "demo" / name
    download, roster = write_class(root, name, folder)
    out = folder / "grades"
    words = [name, str(download), "--roster", str(roster), "--out", str(out)]
    words += ["--sandbox", arguments.sandbox] if arguments.sandbox else []
    print(f"A made-up class is in {folder}. Grading it with:")
    print(f"  mixbook grade {shlex.join(words)}", flush=True)
    parser = ArgumentParser()
    limits = {"seconds": arguments.seconds, "unconfined": arguments.unconfined}
    grade.add_arguments(parser)
    grade.run(parser.parse_args(words, Namespace(**limits)))
    print(f"Open {(out / 'report.html').resolve().as_uri()}")
