"""Sorting the files of a download by student, whichever way it is laid out."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from mixbook.grading.intake.archives import Entry
from mixbook.grading.intake.matching import Matcher
from mixbook.grading.intake.owners import (
    HANDED_IN,
    LmsName,
    Owner,
    canvas_names,
    file_owner,
    is_anonymous,
    moodle_name,
    telling_words,
)


def _children(entries: list[Entry], depth: int) -> tuple[list[Entry], dict[str, list[Entry]]]:
    """Split what lies in one folder into its own files and its subfolders."""
    files, folders = [], defaultdict(list)
    for entry in entries:
        if entry.is_file and len(entry.parts) == depth + 1:
            files.append(entry)
        elif len(entry.parts) > depth:
            folders[entry.parts[depth]].append(entry)
    return files, folders


def _is_work(entry: Entry) -> bool:
    return entry.is_zip or entry.is_notebook()


@dataclass(frozen=True)
class Part:
    """A file or folder of one owner. `lms` is what its name says, if an LMS gave that."""

    owner: Owner
    entries: list[Entry]
    depth: int
    lms: LmsName | None = None


@dataclass(frozen=True)
class Layout:
    """The rules for one download. `title` is its own name, which a wrapping folder may repeat.

    `senders` are the names under which work has come before.
    """

    assignment: str
    course: Collection[str]
    matcher: Matcher
    title: str
    zipped: bool
    senders: Collection[str]

    def sort(self, entries: list[Entry], depth: int = 0) -> Iterator[Part]:
        """Yield owners with their files. One owner may come several times."""
        files, folders = _children(entries, depth)
        if "submitted" in folders and {"source", "release", "autograded"} & set(folders):
            files, folders = [], {"submitted": folders["submitted"]}  # a whole nbgrader course
        for entry in files:
            if lms := self._lms_name(entry.parts[-1]):
                yield Part(lms.owner, [replace(entry, original=lms.original)], depth, lms)
            elif owner := self._file_owner(entry):
                yield Part(owner, [entry], depth)
        alone = len(folders) == 1 and not any(entry.is_notebook() for entry in files)
        for name, inside in folders.items():
            if lms := self._lms_name(name):
                yield Part(lms.owner, inside, depth, lms)
            elif self._holds_a_class(name, inside, depth + 1, alone):
                yield from self.sort(inside, depth + 1)
            else:
                own = [each for each in inside if not self._is_other_work(each)]
                yield Part(Owner(name), own, depth)

    def _lms_name(self, name: str) -> LmsName | None:
        if moodle := moodle_name(name):
            return moodle
        readings = list(canvas_names(name))
        known = [each for each in readings if self.matcher.has_account(each.owner)]
        # hw_1_2024_kim.ipynb is not Canvas's. Its file ids are far more numerous than its users.
        likely = [
            each
            for each in readings
            if is_anonymous(each.owner) or telling_words(each.owner.name, self.assignment)
        ]
        likely.sort(key=lambda each: int(each.owner.lms_id or 0) > each.file_id)
        is_own = readings and readings[0] not in likely
        return next(iter(known + ([] if is_own else likely)), None)

    def _file_owner(self, entry: Entry) -> Owner | None:
        name = entry.parts[-1]
        if (
            entry.refusal
            or entry.is_notebook()
            or (HANDED_IN.search(name) and name != "index.html")
        ):
            return file_owner(name, self.assignment)
        return None

    def _is_other_work(self, entry: Entry) -> bool:
        """Whether this is another assignment of the course, where nbgrader would put it."""
        folder = entry.parts[-2] if len(entry.parts) > 1 else ""
        return (
            folder in self.course
            and folder != self.assignment
            and entry.parts[-1] in (f"{folder}.ipynb", "timestamp.txt")
        )

    def _owners(
        self, files: list[Entry], folders: dict[str, list[Entry]]
    ) -> tuple[set[Owner], set[Owner]]:
        """Return who would own the loose work in a folder, and who the work in its subfolders."""
        return (
            {file_owner(entry.parts[-1], self.assignment) for entry in files if _is_work(entry)},
            {
                Owner(name)
                for name, inside in folders.items()
                if name not in self.course and any(map(_is_work, inside))
            },
        )

    def _holds_a_class(self, name: str, inside: list[Entry], depth: int, alone: bool) -> bool:
        """Whether a folder wraps the class or a section of it, and is not one student's."""
        if depth > 8 or self.matcher.knows(Owner(name)):
            return False
        files, folders = _children(inside, depth)
        if any(map(moodle_name, [*folders, *(entry.parts[-1] for entry in files)])):
            return True
        # A student's own plot_1_2_a.png has the form of Canvas's names too.
        names = (self._lms_name(entry.parts[-1]) for entry in files if _is_work(entry))
        from_canvas = {each and each.owner for each in names}
        if None not in from_canvas and len(from_canvas) > (0 if alone else 1):
            return True
        loose, nested = self._owners(files, folders)
        students = {owner: self._students(owner) for owner in loose | nested}
        listed = set().union(*students.values())
        if len(listed) > 1 or (listed and not loose):
            return True
        if not alone or self._students(Owner(name)):
            return False
        if listed and all(students.values()):
            return True
        if self.is_impersonal(name) or "submitted" in folders:
            return True
        if len(folders) == 1 and not loose:
            # One more wrapper, or the only student's folder for this assignment?
            return self._has_students(inside, depth + 1)
        return self._has_students(inside, depth)

    def _students(self, owner: Owner) -> set[str]:
        """Return whom the roster or an earlier batch shows this owner to be."""
        is_known = owner.label in self.senders and telling_words(owner.label, self.assignment)
        is_one = is_known or self.matcher.members(owner)
        return self.matcher.candidates(owner) or ({owner.label} if is_one else set())

    def _has_students(self, inside: list[Entry], depth: int) -> bool:
        """Whether the names in a folder look like those of several people."""
        files, folders = _children(inside, depth)
        loose, nested = self._owners(files, folders)
        people = {owner for owner in loose | nested if telling_words(owner.label, self.assignment)}
        # Two notebooks in a lone folder are more likely one student's than a class's.
        return len(people) > 1 and (self.zipped or not loose or len(people) > 3)

    def is_impersonal(self, name: str) -> bool:
        """Whether a name is that of a download and not of a student."""
        return (
            not telling_words(name, self.assignment)
            or "submissions" in name.lower()
            or name == self.title
        )
