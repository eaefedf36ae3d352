"""The table of grades. What is not graded, or not yet marked, is empty and never 0."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from mixbook.grading.records.results import Result, Status, Student
from mixbook.grading.reports.outline import Outline
from mixbook.grading.reports.outputs import Cell


def _sum(scores: Sequence[float | None]) -> float | None:
    return None if None in scores else sum(filter(None, scores))


@dataclass(frozen=True)
class Grade:
    """A result without the student's text: small enough to keep for a whole class.

    `failures` holds the task, the fault and the known mistake of each wrong answer. `penalty` is
    the points lost for lateness, which are never more than were earned.
    """

    student: Student
    status: Status
    reason: str
    late: bool
    notes: tuple[str, ...]
    scores: dict[str, float | None]
    auto: float | None = None
    manual: float | None = None
    failures: tuple[tuple[str, str, str], ...] = ()
    submission: str = ""
    days_late: int | None = 0
    penalty: float | None = 0.0

    @classmethod
    def of(cls, result: Result, outline: Outline) -> "Grade":
        """Add up a result."""
        scores = {part.name: part.score for part in result.parts}
        has_scores = result.status in (Status.GRADED, Status.HELD)
        wrong = (task for task in result.tasks if task.fault and task.automatic is not None)
        auto = _sum([task.score for task in result.tasks]) if has_scores else None
        manual = _sum([scores.get(name) for name in outline.written]) if has_scores else None
        penalty = round(result.penalty * outline.total_max, 10)
        if (earned := _sum([auto, manual])) is not None:
            penalty = min(penalty, max(earned, 0))
        return cls(
            *(result.student, result.status, result.reason, result.late, result.notes, scores),
            auto=auto,
            manual=manual,
            failures=tuple((task.name, task.fault, task.mistake) for task in wrong),
            submission=result.submission,
            days_late=result.days_late if has_scores else None,
            penalty=penalty if has_scores and result.days_late is not None else None,
        )

    @property
    def total(self) -> float | None:
        """The whole score less the penalty, once both are known."""
        if self.auto is None or self.manual is None or self.penalty is None:
            return None
        return round(self.auto + self.manual - self.penalty, 10)


def grade_rows(grades: Sequence[Grade], outline: Outline) -> Iterator[list[Cell]]:
    """Yield the header, then a row for each student."""
    parts = [*outline.tasks, *outline.written]
    totals = ["auto_score", "auto_max", "manual_score", "manual_max", "total_score", "total_max"]
    lateness = ["days_late", "late_penalty"] * outline.has_penalty
    yield ["student", "name", "status", *totals, *parts, "late", *lateness, "reason", "notes"]
    for grade in grades:
        yield [
            *(grade.student.id, grade.student.name, str(grade.status)),
            *(grade.auto, outline.auto_max, grade.manual, outline.manual_max),
            *(grade.total, outline.total_max),
            *(grade.scores.get(name) for name in parts),
            "yes" if grade.late else "",
            *[grade.days_late, grade.penalty] * outline.has_penalty,
            *(grade.reason, "; ".join(grade.notes)),
        ]


def write_xlsx(path: Path, rows: Iterable[list[Cell]]) -> None:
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
