"""Turning a download and a roster into one submission for each student."""

import shutil
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path

from mixbook.assignments.source import assignment_names
from mixbook.course import CourseError, find_root
from mixbook.grading.intake import archives
from mixbook.grading.intake.archives import Entry, Unpacked
from mixbook.grading.intake.layout import Layout
from mixbook.grading.intake.matching import Matcher
from mixbook.grading.intake.owners import Owner, telling_words
from mixbook.grading.intake.roster import read_roster, safe_id
from mixbook.grading.records.results import Student, Submission
from mixbook.grading.reports.outputs import STATE


@dataclass
class _Pile:
    """What belongs to one student, before it is unpacked."""

    student: Student
    entries: list[Entry] = field(default_factory=list)
    late: bool = False
    notes: list[str] = field(default_factory=list)


def _some(items: Sequence[str], separator: str = ", ") -> str:
    return separator.join(items[:5]) + (f" and {len(items) - 5} more" if len(items) > 5 else "")


def _entries(source: Path, work: Path, roster: Path | None, stack: ExitStack) -> Iterator[Entry]:
    if not source.exists():
        raise CourseError(f"{source} does not exist")
    if source.is_dir():
        if source in (work, work.parent) or (source / STATE).exists():
            raise CourseError(f"{source} is also the folder for the grades; choose another --out")

        def is_ours(path: Path) -> bool:
            return path == roster or work.is_relative_to(path) or (path / STATE).exists()

        return archives.folder_entries(source, is_ours)
    if source.is_file() and archives.NOTEBOOK.search(source.name):
        return archives.folder_entries(source.parent, lambda path: path != source)
    try:
        return archives.zip_entries(stack.enter_context(zipfile.ZipFile(source)))
    except archives.DAMAGE as error:
        raise CourseError(
            f"{source} is neither a folder nor a whole zip ({error}); "
            "download it again, or unpack it and name the folder"
        ) from error


def _piles(found: dict[Owner, list[Entry]], late: set[Owner], matcher: Matcher) -> list[_Pile]:
    """Return a pile for each row of the roster, and for each owner who is not surely in it."""
    piles = {key: _Pile(Student(key, row.name, row.lms_id)) for key, row in matcher.roster.items()}
    certain, doubtful = matcher.match(found)
    for owner, key in certain.items():
        pile, row = piles[key], matcher.roster[key]
        name = pile.student.name or owner.name
        pile.student = Student(key, name, owner.lms_id or pile.student.lms_id)
        pile.entries += found[owner]
        pile.late |= owner in late or row.late
    taken = {key.casefold() for key in piles}
    for owner, keys in doubtful.items():
        base = safe_id(owner.label)
        choices = (f"{base}~{n}" if n > 1 else base for n in count(1))
        key = next(each for each in choices if each.casefold() not in taken)
        taken.add(key.casefold())
        pile = _Pile(Student(key, owner.name, owner.lms_id), found[owner], owner in late)
        if keys:
            pile.notes.append(f"not matched to the roster: may be {' or '.join(sorted(keys))}")
        elif matcher.roster:
            pile.notes.append("not in the roster")
        elif not telling_words(owner.label, matcher.assignment):
            pile.notes.append("the file's name does not say whose it is")
        for other in keys:
            piles[other].notes.append(f"the submission {key} may be this student's")
        piles[key] = pile
    return [piles[key] for key in sorted(piles)]


def _submission(pile: _Pile, files: Unpacked) -> Submission:
    problem, notes = _some(files.refused, "; "), pile.notes
    if files.notebooks and problem:
        problem, notes = "", [*notes, f"not read: {problem}"]
    elif files.others and not (files.notebooks or problem):
        problem = f"no notebook was handed in, only {_some(files.others)}"
    return Submission(pile.student, tuple(files.notebooks), pile.late, problem, tuple(notes))


def collect(source: Path, work: Path, roster: Path | None, assignment: str) -> list[Submission]:
    """Return one submission for each student in `source` or in the roster, in order of id.

    Parameters
    ----------
    source
        A folder or zip: a folder for each student, loose notebooks, or what Canvas or Moodle gave.
        It is only read.
    work
        Notebooks that lie in zips are copied to ``work/unpacked``, which is emptied first.
    roster
        The class list, if there is one. It supplies the ids and names.
    assignment
        The assignment's name, which in a file's name is no part of the student's.
    """
    source, work, roster = source.resolve(), work.resolve(), roster.resolve() if roster else None
    unpacked = work / "unpacked"
    if source.is_relative_to(unpacked):
        raise CourseError(f"{unpacked} is emptied on every run; keep the submissions elsewhere")
    matcher = Matcher(read_roster(roster) if roster else {}, assignment)
    course = {assignment, *assignment_names(find_root())}
    layout = Layout(assignment, course, matcher, source.stem, zipped=source.is_file())
    with ExitStack() as stack:
        entries = list(islice(_entries(source, work, roster, stack), archives.MAX_ENTRIES + 1))
        if len(entries) > archives.MAX_ENTRIES:
            raise CourseError(f"{source} is over the limit of {archives.MAX_ENTRIES:,} files")
        found: dict[Owner, list[Entry]] = defaultdict(list)
        late = set()
        for owner, own in layout.sort(entries):
            found[owner] += own
            late |= {owner} if owner.late else set()
        files = [entry for own in found.values() for entry in own if entry.is_file]
        if not files:
            raise CourseError(f"found no submissions in {source}")
        if len(files) == 1 and files[0].is_zip and layout.is_impersonal(min(found, key=str).label):
            raise CourseError(f"{source} holds only {files[0].name}; name that zip instead")

        if unpacked.exists():
            shutil.rmtree(unpacked)
        submissions, total = [], 0
        for number, pile in enumerate(_piles(found, late, matcher)):
            own_files = Unpacked(unpacked / str(number))
            own_files.add(pile.entries)
            submissions.append(_submission(pile, own_files))
            if (total := total + own_files.size) > archives.MAX_CLASS:
                limit = archives.MAX_CLASS // 10**9
                raise CourseError(f"{source} is over the limit of {limit} GB a class")
    return submissions
