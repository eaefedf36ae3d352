"""Turning a download into one submission for each name in it."""

import re
import shutil
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path

from mixbook.assignments.source import assignment_names
from mixbook.course import CourseError, find_root
from mixbook.grading.intake import archives, helpers
from mixbook.grading.intake.archives import Entry, Unpacked
from mixbook.grading.intake.layout import Layout, Part
from mixbook.grading.intake.matching import Matcher
from mixbook.grading.intake.owners import Owner
from mixbook.grading.intake.roster import Roster
from mixbook.grading.records.results import Student, Submission
from mixbook.grading.records.store import graded_assignments


def _some(items: Sequence[str], separator: str = ", ") -> str:
    return separator.join(items[:5]) + (f" and {len(items) - 5} more" if len(items) > 5 else "")


def _entries(source: Path, work: Path, stack: ExitStack) -> Iterator[Entry]:
    if not source.exists():
        raise CourseError(f"{source} does not exist")
    if source.is_dir():
        if source in (work, work.parent) or graded_assignments(source):
            raise CourseError(f"{source} is also the folder for the grades; choose another --out")

        def is_ours(path: Path) -> bool:
            return work.is_relative_to(path) or bool(graded_assignments(path))

        return archives.folder_entries(source, is_ours)
    if source.is_file() and archives.NOTEBOOK.search(source.name):
        return archives.folder_entries(
            source.parent,
            lambda path: path != source and not (path.suffix == ".py" and path.is_file()),
        )
    try:
        return archives.zip_entries(stack.enter_context(zipfile.ZipFile(source)))
    except archives.DAMAGE as error:
        raise CourseError(
            f"{source} is neither a folder nor a whole zip ({error}); "
            "download it again, or unpack it and name the folder"
        ) from error


def _timestamps(parts: Sequence[Part]) -> Iterator[str]:
    """Yield the text of nbgrader's ``timestamp.txt``. In an LMS's download it is a student's."""
    for entry in (entry for part in parts if not part.lms for entry in part.entries):
        if entry.parts[-1] == "timestamp.txt" and entry.open:
            with suppress(*archives.DAMAGE), entry.open() as file:
                yield file.read(64).decode(errors="replace").strip()


def _sequence(parts: Sequence[Part]) -> int:
    """Return a number that is greater for later work, if the download has one.

    Moodle dates a zip's members by their upload or by the download, and either will do. The dates
    of other files say only when someone last saved or copied them.
    """
    numbers = [0]
    for part in parts:
        if part.lms:
            is_moodle = "_assignsubmission_" in part.entries[0].parts[part.depth]
            numbers += [each.time for each in part.entries] if is_moodle else [part.lms.file_id]
    numbers += [int(re.sub("[^0-9]", "", text[:19]).ljust(14, "0")) for text in _timestamps(parts)]
    return max(numbers)


def _submission(owner: Owner, parts: list[Part], files: Unpacked, matcher: Matcher) -> Submission:
    modules, notes = helpers.by_import_name(files)
    problem = _some(files.refused, "; ")
    others = [*files.others, *(entry.name for entry, _ in files.modules)]
    if files.notebooks and problem:
        problem, notes = "", [*notes, f"not read: {problem}"]
    elif others and not (files.notebooks or problem):
        problem = f"no notebook was handed in, only {_some(others)}"
    return Submission(
        Student(owner.label, owner.name, owner.lms_id),
        tuple(files.notebooks),
        late=any(part.lms and part.lms.late for part in parts),
        problem=problem,
        notes=tuple(notes),
        helpers=modules,
        sequence=_sequence(parts),
        team=matcher.team(owner),
        timestamp=max(_timestamps(parts), default=""),
    )


def collect(
    source: Path, work: Path, roster: Roster, assignment: str, senders: Collection[str] = ()
) -> list[Submission]:
    """Return what `source` holds under each name, in order of name.

    Parameters
    ----------
    source
        A folder or zip: a folder for each student, loose notebooks, or what Canvas or Moodle gave.
        It is only read.
    work
        Files that lie in zips are copied to ``work/unpacked``, which is emptied first.
    roster
        The class list, which helps to read the layout. It may be empty.
    assignment
        The assignment's name, which in a file's name is no part of the student's.
    senders
        The names under which work has come before, which help in the same way.
    """
    source, work = source.resolve(), work.resolve()
    unpacked = work / "unpacked"
    if source.is_relative_to(unpacked):
        raise CourseError(f"{unpacked} is emptied on every run; keep the submissions elsewhere")
    matcher = Matcher(roster, assignment)
    course = {assignment, *assignment_names(find_root())}
    layout = Layout(assignment, course, matcher, source.stem, source.is_file(), senders)
    with ExitStack() as stack:
        entries = list(islice(_entries(source, work, stack), archives.MAX_ENTRIES + 1))
        if len(entries) > archives.MAX_ENTRIES:
            raise CourseError(f"{source} is over the limit of {archives.MAX_ENTRIES:,} files")
        found: dict[Owner, list[Part]] = defaultdict(list)
        for part in helpers.placed(list(layout.sort(entries)), matcher):
            found[part.owner].append(part)
        files = {o: [e for part in found[o] for e in part.entries if e.is_file] for o in found}
        if source.is_file() and archives.NOTEBOOK.search(source.name):
            # Of the modules beside a lone notebook, the rest are other people's.
            files = {o: own for o, own in files.items() if any(e.path == source for e in own)}
        everything = [entry for own in files.values() for entry in own]
        if not everything:
            raise CourseError(f"found no submissions in {source}")
        only = everything[0]
        if len(everything) == 1 and only.is_zip and layout.is_impersonal(min(files, key=str).label):
            raise CourseError(f"{source} holds only {only.name}; name that zip instead")

        if unpacked.exists():
            shutil.rmtree(unpacked)
        submissions, total = [], 0
        for number, owner in enumerate(sorted(files, key=lambda each: each.label)):
            own_files = Unpacked(unpacked / str(number))
            own_files.add(files[owner])
            submissions.append(_submission(owner, found[owner], own_files, matcher))
            if (total := total + own_files.size) > archives.MAX_CLASS:
                limit = archives.MAX_CLASS // 10**9
                raise CourseError(f"{source} is over the limit of {limit} GB a class")
    return submissions
