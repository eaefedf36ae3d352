"""What passes between collecting, judging and reporting."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class Status(StrEnum):
    """How far a student's work got. Only graded work has a score."""

    GRADED = "graded"
    MISSING = "missing"  # nothing was handed in
    AMBIGUOUS = "ambiguous"  # several different notebooks could be the submission
    UNREADABLE = "unreadable"  # a file came, but it is not this assignment's notebook
    FAILED = "failed"  # the grader could not finish


@dataclass(frozen=True)
class Student:
    """One member of the class. `id` is unique, in NFC, and safe to use as a file name."""

    id: str
    name: str = ""
    lms_id: str = ""


@dataclass(frozen=True)
class Submission:
    """What one student handed in.

    `files` pairs the name under which each candidate came with a path from which to read it.
    `problem` says why a file was refused before it could be read, such as its size.
    """

    student: Student
    files: tuple[tuple[str, Path], ...] = ()
    late: bool = False
    problem: str = ""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class TaskResult:
    """The verdict on one function.

    `fault` is empty for a right answer, and `mistake` names a known wrong one. `feedback` is in
    the student's language. `code` is the student's own text, and must be escaped when shown.
    """

    name: str
    score: float
    points: float
    fault: str = ""
    mistake: str = ""
    feedback: str = ""
    code: str = ""


@dataclass(frozen=True)
class WrittenAnswer:
    """A proof, which a person marks. `score` is None until someone has."""

    name: str
    points: float
    score: float | None = None
    comment: str = ""
    text: str = ""


@dataclass(frozen=True)
class Result:
    """One student's outcome. `reason` explains any status but GRADED; `notes` ask for a look."""

    student: Student
    status: Status
    reason: str = ""
    lang: str = "en"
    late: bool = False
    tasks: tuple[TaskResult, ...] = ()
    written: tuple[WrittenAnswer, ...] = ()
    notes: tuple[str, ...] = ()
