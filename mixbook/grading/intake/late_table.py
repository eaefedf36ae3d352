"""The instructor's table of who was late, and by how much."""

from collections.abc import Iterator
from pathlib import Path

from mixbook.course import CourseError
from mixbook.grading.intake.owners import words
from mixbook.grading.intake.roster import NOT_A_STUDENT, ROLES, as_typed, plain_header
from mixbook.spreadsheet import read_table

STUDENT = [
    header for role in ("number", "student", "login", "email", "name") for header in ROLES[role]
]
LATENESS = (
    *("dayslate", "latedays", "days", "late", "지각일수", "지연일수", "일수", "지각"),
    *("time", "submitted", "submittedat", "submissiontime", "handedin"),
    *("제출시각", "제출시간", "제출일시"),
)


def read_late_table(path: Path) -> Iterator[tuple[int, str, str]]:
    """Yield the line, the student and the days or time of each row that states any."""
    table = read_table(path, lambda cell: plain_header(cell) in (*STUDENT, *LATENESS))
    headers = list(map(plain_header, table.columns))
    students, values = (
        [headers.index(each) for each in known if each in headers] for known in (STUDENT, LATENESS)
    )
    if not (students and values):
        raise CourseError(f"{path} needs a column headed 'student', and 'days late' or 'time'")
    for line, *cells in table.itertuples(name=None):
        student = next(filter(words, (cells[i] for i in students)), "")
        value = next((cells[i] for i in values if cells[i].strip("-")), "")
        if path.suffix.lower() == ".xlsx":  # a workbook stores a date alone as its midnight
            value = value.removesuffix(" 00:00:00")
        if value and not NOT_A_STUDENT.fullmatch(student):
            yield line, as_typed(path, line, student), value
