"""Grades in the layouts that Canvas and Moodle import.

Only students with a total are listed: both gradebooks take an empty cell as an order to erase.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from mixbook.grading.intake.owners import words
from mixbook.grading.intake.roster import Row
from mixbook.grading.reports.gradesheet import Grade
from mixbook.grading.reports.outline import Outline
from mixbook.grading.reports.outputs import Cell

Table = Iterator[list[Cell]]


def _headers(roster: Mapping[str, Row]) -> list[str]:
    return next((list(row.cells) for row in roster.values()), [])


def _header(roster: Mapping[str, Row], pattern: str, default: str) -> str:
    """Return the roster's own header that fits `pattern`, if exactly one does."""
    found = [each for each in _headers(roster) if re.fullmatch(pattern, each, re.IGNORECASE)]
    return found[0] if len(found) == 1 else default


def shared_accounts(grades: Sequence[Grade]) -> set[str]:
    """Return the LMS ids that have two rows, as after grading with two different rosters."""
    rows = Counter(grade.student.lms_id for grade in grades if grade.student.lms_id)
    return {lms_id for lms_id, count in rows.items() if count > 1}


def _known(grades: Sequence[Grade], roster: Mapping[str, Row]) -> Iterator[tuple[Grade, Row]]:
    """Yield the finished grades, each with its row of the roster or an empty one."""
    doubles = shared_accounts(grades)
    for grade in grades:
        is_double = grade.student.lms_id in doubles and grade.student.id not in roster
        if grade.total is not None and not is_double:
            # With neither a roster nor an LMS's download, the folder's name is all there is.
            number = "" if roster or grade.student.lms_id else grade.student.id
            yield grade, roster.get(grade.student.id, Row(grade.student.id, number=number))


def canvas_rows(grades: Sequence[Grade], roster: Mapping[str, Row], outline: Outline) -> Table:
    """Yield the table for Grades > Import, as Canvas's lib/gradebook_importer.rb reads it."""
    title = r"\W*".join(words(outline.name))
    column = _header(roster, rf"(.*\W)?{title}(\W.*)? \(\d+\)", outline.name)
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column]
    yield ["Points Possible", "", "", "", "", outline.total_max]
    names = Counter(grade.student.name for grade in grades)
    for grade, row in _known(grades, roster):
        student = grade.student
        canvas_id = student.lms_id if student.lms_id.isdigit() else ""
        name = student.name or student.id
        # Where no id fits, Canvas takes the first student of that name.
        if not canvas_id and student.name and names[student.name] > 1:
            name = f"{name} ({student.id})"
        if canvas_id or row.number or row.login or student.id in roster:
            section = row.cells.get("Section", "")
            yield [name, canvas_id, row.number, row.login or row.email, section, grade.total]


def moodle_rows(grades: Sequence[Grade], roster: Mapping[str, Row], outline: Outline) -> Table:
    """Yield the table for Grades > Import > CSV file, which stops at a user it does not know."""
    yield ["ID number", "Username", "Email address", "Full name", outline.name]
    for grade, row in _known(grades, roster):
        if row.number or row.login or row.email:
            yield [row.number, row.login, row.email, grade.student.name, grade.total]


def is_participant(grade: Grade) -> bool:
    """Whether Moodle's id for this student in this assignment is known."""
    return grade.student.lms_id.startswith("Participant ")


def worksheet_rows(grades: Sequence[Grade], roster: Mapping[str, Row]) -> Table:
    """Yield Moodle's offline grading worksheet.

    Its importer, mod/assign/feedback/offline/importgradeslib.php, wants three headers and the
    word "Participant" in the instructor's language. A worksheet given as the roster supplies them.
    """
    identifier = _header(roster, "identifier|식별자", "Identifier")
    is_worksheet = identifier in _headers(roster)
    own = roster if is_worksheet else {}
    score = _header(own, "grade|성적", "Grade")
    modified = _header(own, r"last modified \(grade\)|.*수정.*\(성적\)", "Last modified (grade)")
    example = next((row.cells[identifier] for row in own.values()), "Participant 1")
    yield [identifier, "Full name", score, modified]
    for grade, row in _known(grades, own):
        if is_participant(grade):
            participant = example.rstrip("0123456789") + grade.student.lms_id.split()[-1]
            yield [
                participant,
                grade.student.name,
                grade.total,
                row.cells.get(modified, "").strip("-"),
            ]
