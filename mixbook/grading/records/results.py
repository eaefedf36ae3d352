"""What passes between collecting, judging and reporting."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path


class Status(StrEnum):
    """How far a student's work got. Only graded work has a score for its code."""

    GRADED = "graded"
    HELD = "held"  # a task could not be run as the student ran it, and waits for the instructor
    MISSING = "missing"  # nothing was handed in
    AMBIGUOUS = "ambiguous"  # several different notebooks could be the submission
    UNREADABLE = "unreadable"  # a file came, but it is not this assignment's notebook
    FAILED = "failed"  # the grader could not finish


@dataclass(frozen=True)
class Student:
    """One member of the class. In a result, `id` is unique and safe to use as a file name."""

    id: str
    name: str = ""
    lms_id: str = ""


@dataclass(frozen=True)
class Submission:
    """What came under one name in a download. `student` is that name, before any roster is asked.

    `files` pairs the name under which each candidate came with a path from which to read it.
    `helpers` does the same for the modules handed in beside it, named as the notebook imports
    them (``mine.py``). `problem` says why a file was refused unread, such as its size.
    `sequence` is a number from the LMS that is greater for later work, or 0. `team` is set where
    the LMS gives each member of a group a copy of the same work. `timestamp` is the text of
    nbgrader's ``timestamp.txt``.
    """

    student: Student
    files: tuple[tuple[str, Path], ...] = ()
    late: bool = False
    problem: str = ""
    notes: tuple[str, ...] = ()
    helpers: tuple[tuple[str, Path], ...] = ()
    sequence: int = 0
    team: str = ""
    timestamp: str = ""


@dataclass(frozen=True)
class Cell:
    """A cell without its outputs. `pictures` pairs each attached image's name with a data URL."""

    is_code: bool
    text: str
    grade_id: str = ""
    pictures: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Mark:
    """What a person has entered for one task or written answer.

    `is_stale` says that the answer has changed since, so that the mark needs another look.
    If it needs one for another reason, `doubt` gives that, in words to follow the part's name.
    """

    score: float | None = None
    extra_credit: float = 0.0
    comment: str = ""
    is_stale: bool = False
    doubt: str = field(default="", compare=False)


@dataclass(frozen=True)
class TaskResult:
    """The verdict on one function.

    `automatic` is the grader's score. It is None if the task is held, and `held` then tells the
    instructor why. `fault` is empty for a right answer, and `mistake` names a known wrong one.
    `feedback` is in the student's language. `code` is the student's own text, and must be escaped
    when shown. `behaviour` is a digest of wrong results that no known mistake gives.
    """

    name: str
    automatic: float | None
    points: float
    fault: str = ""
    mistake: str = ""
    feedback: str = ""
    code: str = ""
    held: str = ""
    mark: Mark = Mark()
    behaviour: str = ""

    @property
    def score(self) -> float | None:
        """The points that count, or None while the task is held."""
        return _counted(self.automatic, self.mark)


@dataclass(frozen=True)
class WrittenAnswer:
    """A proof, which a person marks. It has no `cells` if the student wrote nothing."""

    name: str
    points: float
    cells: tuple[Cell, ...] = ()
    mark: Mark = Mark()

    @property
    def score(self) -> float | None:
        """The points that count, or None until someone has marked it."""
        return _counted(None if self.cells else 0.0, self.mark)


def _counted(automatic: float | None, mark: Mark) -> float | None:
    score = automatic if mark.score is None else mark.score
    return None if score is None else score + mark.extra_credit


@dataclass(frozen=True)
class Result:
    """One student's outcome.

    `reason` explains any status but GRADED, and `notes` ask for a look. `submission` identifies
    the stored work that counts, which the members of a group share. `remarks` is the student's
    prose outside the written answers, and `is_flagged` is the marker's own reminder. `members`
    is everyone who gets this grade. `counts` is false for work that was dropped or replaced, and
    `replaced_by` then identifies the work that counts instead, if any does. `group` names the
    group whose work this is, if it is a group's. `penalty` is the share of the full points that
    `days_late` cost; the days are None while it is unknown how late the work was.
    """

    student: Student
    status: Status
    reason: str = ""
    lang: str = "en"
    late: bool = False
    tasks: tuple[TaskResult, ...] = ()
    written: tuple[WrittenAnswer, ...] = ()
    notes: tuple[str, ...] = ()
    submission: str = ""
    remarks: tuple[Cell, ...] = ()
    is_flagged: bool = False
    members: tuple[Student, ...] = ()
    counts: bool = True
    replaced_by: str = ""
    group: str = ""
    days_late: int | None = 0
    penalty: float = 0.0

    @property
    def parts(self) -> tuple[TaskResult | WrittenAnswer, ...]:
        """Everything that earns points."""
        return (*self.tasks, *self.written)
