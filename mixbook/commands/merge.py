"""``mixbook merge``: bring back the marks that were made in copies of a grading folder."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from mixbook.commands import reporting
from mixbook.course import CourseError, find_root
from mixbook.grading.records.folder import open_folder, refresh
from mixbook.grading.records.history import History
from mixbook.grading.records.merging import Merged, merge, opened_copy
from mixbook.grading.records.rules import follow_plan
from mixbook.grading.records.store import locked


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("out", type=Path, metavar="DIR", help="the folder that takes the marks")
    parser.add_argument(
        "copies", type=Path, nargs="+", metavar="COPY", help="a copy of it, which is only read"
    )


def _notices(copy: Path, merged: Merged) -> Iterator[str]:
    yield f"Taken from {copy}: marks {merged.marks}, flags {merged.flags}."
    if merged.unused:
        yield (
            "Marked there on work that no longer counts, so kept with that work and not used: "
            f"{', '.join(sorted(merged.unused))}."
        )
    if merged.unknown:
        yield (
            "NOT taken, since only the copy has the work or task that was marked: "
            f"{', '.join(sorted(merged.unknown))}. "
            "Grade that download here, or restore the dropped task, and merge again."
        )


def run(arguments: Namespace) -> None:
    """Merge each copy in turn, once all have been found to fit, and write the reports again."""
    root, store = find_root(), open_folder(arguments.out)
    with locked(store.out), ExitStack() as stack:
        if not store.state().finished:
            raise CourseError(
                f"grading in {store.out} has not finished; run mixbook grade again to resume"
            )
        copies = {path: stack.enter_context(opened_copy(store, path)) for path in arguments.copies}
        history = History.load(store)
        history.rules, notices = follow_plan(root, store.assignment, history.rules)
        history.save(store)
        term = refresh(store, history)
        for path, copy in copies.items():
            for notice in _notices(path, merge(store, copy)):
                reporting.say(notice)
        reporting.report(root, store, term, notices)
