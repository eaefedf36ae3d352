"""Bringing into a folder the marks that were made in a copy of it."""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mixbook.course import CourseError
from mixbook.grading.records.doubts import BOXES, CONFLICT
from mixbook.grading.records.edits import (
    FLAG,
    Edit,
    agreement,
    outcome,
    read_edits,
    write_edits,
)
from mixbook.grading.records.folder import open_folder
from mixbook.grading.records.gradebook import Gradebook, transaction
from mixbook.grading.records.history import History
from mixbook.grading.records.results import Mark
from mixbook.grading.records.store import Store, graded_assignments

BLANK = (None, 0.0, "", False)
# Reports, which are large and hold no marks.
NOT_NEEDED = ("feedback", "edited", ".work", ".lock")


@dataclass
class Merged:
    """What came from one copy.

    Attributes
    ----------
    unused
        The students whose mark was made on work that no longer counts, and does not carry over.
    unknown
        The students whose marked work, or part of it, only the copy has, as when a task is dropped.
    """

    marks: int = 0
    flags: int = 0
    unused: set[str] = field(default_factory=set)
    unknown: set[str] = field(default_factory=set)


def _work(history: History) -> list[set[object]]:
    return [{(a.submission, a.contents) for a in batch.arrivals} for batch in history.batches]


def _is_same_class(ours: Store, theirs: Store) -> bool:
    """Whether two folders began with the same download, or most work in one is in the other."""
    own, other = _work(History.load(ours)), _work(History.load(theirs))
    fewer, more = sorted((set().union(*own), set().union(*other)), key=len)
    return own[:1] == other[:1] or 2 * len(fewer & more) > len(fewer)


@contextmanager
def opened_copy(store: Store, copy: Path) -> Iterator[Store]:
    """Open a stand-in for a copy of the folder. Opening the copy itself could migrate it."""
    if len(names := graded_assignments(copy)) != 1 or not (copy / "gradebook.db").is_file():
        raise CourseError(f"{copy} is not a grading folder; name the whole copy, unpacked")
    if copy.samefile(store.out):
        raise CourseError(f"{copy} is the folder itself; name the assistant's copy of it")
    if names != [store.assignment]:
        raise CourseError(f"{copy} holds {names[0]}, and {store.out} holds {store.assignment}")
    with TemporaryDirectory(prefix="mixbook-") as folder:
        # Not copytree, which would make the stand-in of a read-only copy read-only too.
        for path in filter(Path.is_file, copy.rglob("*")):
            if (name := path.relative_to(copy)).parts[0] not in NOT_NEEDED:
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, Path(folder, name))
        try:
            theirs = open_folder(Path(folder))
            is_same = _is_same_class(store, theirs)
        except CourseError as error:
            raise CourseError(str(error).replace(folder, str(copy))) from error
        if not is_same:
            raise CourseError(
                f"{copy} is not a copy of {store.out}: it holds another class's submissions"
            )
        yield theirs


class _Merger:
    """Enters in one gradebook what the edits of another change."""

    def __init__(self, ours: Gradebook, theirs: Gradebook) -> None:
        self.ours, self.theirs, self.parts = ours, theirs, cache(ours.parts)
        self.merged = Merged()
        self.edits = read_edits(ours)
        self.known = {edit.id for edit in self.edits}
        self.by_part: dict[tuple[str, str], list[Edit]] = defaultdict(list)

    def applies(self, edit: Edit) -> bool:
        """Whether this folder has the work and the part that an edit is about."""
        is_here = bool(self.ours.sources(edit.submission))
        return is_here and (edit.part == FLAG or edit.part in self.parts(edit.submission))

    def answer(self, edit: Edit) -> str:
        return self.parts(edit.submission)[edit.part].answer if edit.part != FLAG else ""

    def run(self) -> Merged:
        new = []
        for edit in read_edits(self.theirs):
            if edit.id in self.known:
                continue
            if self.applies(edit):
                new.append(edit)
            else:
                self.merged.unknown.add(self.theirs.author(edit.submission).id)
        self.edits += new
        for edit in filter(self.applies, self.edits):
            self.by_part[edit.submission, edit.part].append(edit)
        # One entry for each answer, in the order of its last edit.
        last: dict[tuple[str, ...], Edit] = {}
        for edit in new:
            key = (*self.ours.sources(edit.submission), edit.part, self.answer(edit))
            last.pop(key, None)
            last[key] = edit
        for edit in last.values():
            sources = self.ours.sources(edit.submission)
            related = [each for source in sources for each in self.by_part[source, edit.part]]
            (self.enter_flag if edit.part == FLAG else self.enter_mark)(edit, related)
        write_edits(self.ours, self.edits)
        return self.merged

    def enter_flag(self, edit: Edit, related: list[Edit]) -> None:
        (values,) = boxes = outcome(related, lambda _: True, (False,))
        self.edits += agreement(edit, related, boxes)
        if any(values) != self.ours.is_flagged(edit.submission):
            self.ours.set_flag(edit.submission, any(values))
            self.merged.flags += 1

    def enter_mark(self, edit: Edit, related: list[Edit]) -> None:
        submission, name = edit.submission, edit.part
        part = self.parts(submission)[name]
        related = [each.out_of(part.points) for each in related]
        boxes = outcome(related, lambda each: self.answer(each) == part.answer, BLANK)
        self.edits += agreement(edit.out_of(part.points), related, boxes)
        before = self.ours.marks(submission).get(name, Mark())
        own = (before.score, before.extra_credit, before.comment)
        # In a conflict, the folder goes on showing its own value.
        kept: list[Any] = [
            value if value in box else min(box, key=str)
            for value, box in zip(own, boxes, strict=False)
        ]
        is_changed = tuple(kept) != own
        # The copy was judged by another key, or is of format 1 and has since had other work.
        saw_other = self.theirs.parts(submission).get(name, part).answer != part.answer
        is_stale = any(boxes[-1]) or (saw_other and is_changed and tuple(kept) != BLANK[:-1])
        self.ours.add_mark(submission, name, replace(Mark(*kept), is_stale=is_stale))
        for box, values, value in zip(BOXES, boxes, kept, strict=False):
            for other in values - {value}:
                self.ours.add_conflict(box, other)
        self.ours.show(submission)
        self.merged.marks += is_changed
        counting = self.ours.counting(submission)
        shown = (self.ours.marks(each).get(name, Mark()) for each in counting)
        if is_changed and kept not in ([m.score, m.extra_credit, m.comment] for m in shown):
            self.merged.unused.add(self.ours.author(submission).id)


def merge(store: Store, copy: Store) -> Merged:
    """Take over what was changed in a copy, all of it or none. The caller holds the lock."""
    with transaction(store, writing=True) as ours, transaction(copy) as theirs:
        return _Merger(ours, theirs).run()


def conflicts(store: Store) -> Iterator[str]:
    """Yield a sentence on each conflict that is not settled, in the work that counts."""
    with transaction(store) as book:
        for submission in dict.fromkeys(r.submission for r in book.records() if r.submission):
            for name, mark in book.marks(submission).items():
                if mark.doubt.startswith(CONFLICT):
                    students = ", ".join(each.student.id for each in book.sharing(submission))
                    yield f"{students}: {name} {mark.doubt}"
