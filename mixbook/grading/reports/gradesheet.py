"""The table of grades. What is not graded, or not yet marked, is empty and never 0."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from mixbook.grading.records.results import Result, Status, Student
from mixbook.grading.reports.outline import Outline
from mixbook.grading.reports.outputs import Cell


@dataclass(frozen=True)
class Grade:
    """A result without the student's text: small enough to keep for a whole class."""

    student: Student
    status: Status
    reason: str
    late: bool
    notes: tuple[str, ...]
    scores: dict[str, float | None]
    auto: float | None = None
    manual: float | None = None

    @classmethod
    def of(cls, result: Result, outline: Outline) -> "Grade":
        """Add up a result."""
        grade = cls(result.student, result.status, result.reason, result.late, result.notes, {})
        if result.status != Status.GRADED:
            return grade
        scores: dict[str, float | None] = {task.name: task.score for task in result.tasks}
        scores |= {answer.name: answer.score for answer in result.written}
        marks = [scores.get(name) for name in outline.written]
        manual = None if None in marks else sum(filter(None, marks))
        auto = sum(task.score for task in result.tasks)
        return replace(grade, scores=scores, auto=auto, manual=manual)

    @property
    def total(self) -> float | None:
        """The whole score, once there is one."""
        return None if self.auto is None or self.manual is None else self.auto + self.manual


def grade_rows(grades: Sequence[Grade], outline: Outline) -> Iterator[list[Cell]]:
    """Yield the header, then a row for each student."""
    parts = [*outline.tasks, *outline.written]
    totals = ["auto_score", "auto_max", "manual_score", "manual_max", "total_score", "total_max"]
    yield ["student", "name", "status", *totals, *parts, "late", "reason", "notes"]
    for grade in grades:
        yield [
            *(grade.student.id, grade.student.name, str(grade.status)),
            *(grade.auto, outline.auto_max, grade.manual, outline.manual_max),
            *(grade.total, outline.total_max),
            *(grade.scores.get(name) for name in parts),
            *("yes" if grade.late else "", grade.reason, "; ".join(grade.notes)),
        ]


def write_xlsx(path: Path, rows: Iterator[list[Cell]]) -> None:
    """Write a workbook, in which an id such as 00123 keeps its zeros."""
    book = Workbook(write_only=True)
    sheet = book.create_sheet("grades")
    sheet.freeze_panes = "C2"
    for letter in "ABCDEFGHI":
        sheet.column_dimensions[letter].width = 22 if letter in "AB" else 13

    def cell(value: Cell) -> object:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        text = ILLEGAL_CHARACTERS_RE.sub(" ", value).encode(errors="replace").decode()
        typed = WriteOnlyCell(sheet, text)
        typed.data_type, typed.number_format = "s", "@"  # else "=..." is stored as a formula
        return typed

    for row in rows:
        sheet.append([cell(value) for value in row])
    book.save(path)
