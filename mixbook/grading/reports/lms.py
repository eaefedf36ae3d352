"""Grades in the layouts that Canvas and Moodle import.

Only students with a total are listed: both gradebooks take an empty cell as an order to erase.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mixbook.grading.intake.owners import is_participant
from mixbook.grading.intake.roster import Roster, Row
from mixbook.grading.records.results import Student
from mixbook.grading.records.term import Term
from mixbook.grading.reports.gradesheet import Grade
from mixbook.grading.reports.outputs import Cell
from mixbook.numerals import rounded

Table = Iterator[list[Cell]]


@dataclass(frozen=True)
class Total:
    """A finished grade as a share of all the points, with the student's row of the roster."""

    student: Student
    row: Row
    share: float

    def out_of(self, maximum: float) -> float:
        """Return the grade to the two decimals that both systems show."""
        return rounded(self.share * maximum)


def totals(grades: Sequence[Grade], term: Term, points: float) -> list[Total]:
    """Return the finished grades of the students whom an LMS can be told about."""
    rows, found = term.roster.rows, []
    unknown = {key for key, person in term.people.items() if person.is_unknown}
    # One account never gets two grades: the row that the roster names has it.
    accounts = Counter(grade.student.lms_id for grade in grades if grade.student.id not in unknown)
    for grade in grades:
        student = grade.student
        is_double = student.lms_id and accounts[student.lms_id] > 1 and student.id not in rows
        if grade.total is not None and not is_double and student.id not in unknown:
            # With neither a roster nor an LMS's download, the folder's name is all there is.
            number = "" if rows or student.lms_id else student.id
            row = rows.get(student.id, Row("", number=number))
            found.append(Total(student, row, grade.total / points))
    return found


def _known_to(system: str, row: Row) -> Row:
    """Leave out the other LMS's login and email. A student number is the university's own."""
    return row if row.system in ("", system) else replace(row, id="", login="", email="")


def unidentified(finished: Sequence[Total], system: str) -> str:
    """Name the students who have no id that "canvas" or "moodle" could know."""
    found = []
    for total in finished:
        row = _known_to(system, total.row)
        has_account = system == "canvas" and total.student.lms_id.isdigit()
        if not (has_account or row.number or row.login or row.email):
            found.append(total.student.id)
    return "any student" if len(found) == len(finished) > 1 else ", ".join(found)


def canvas_rows(finished: Sequence[Total], roster: Roster, column: str, maximum: float) -> Table:
    """Yield the table for Grades > Import, as Canvas's lib/gradebook_importer.rb reads it."""
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column]
    # Canvas takes this number for the assignment's points from now on.
    yield ["Points Possible", "", "", "", "", maximum]
    names = Counter(row.name for row in roster.rows.values())
    for total in finished:
        student, row = total.student, _known_to("canvas", total.row)
        canvas_id = student.lms_id if student.lms_id.isdigit() else ""
        name = student.name or student.id
        # Where no id fits, Canvas takes the first student of that name.
        if not canvas_id and student.name and names[student.name] > 1:
            name = f"{name} ({student.id})"
        if canvas_id or row.number or row.id:
            section, score = row.cells.get("Section", ""), total.out_of(maximum)
            yield [name, canvas_id, row.number, row.login or row.email, section, score]


def moodle_rows(finished: Sequence[Total], column: str, maximum: float) -> Table:
    """Yield the table for Grades > Import > CSV file, which stops at a user it does not know."""
    yield ["ID number", "Username", "Email address", "Full name", column]
    for total in finished:
        if (row := _known_to("moodle", total.row)).number or row.login or row.email:
            yield [row.number, row.login, row.email, total.student.name, total.out_of(maximum)]


def _header(roster: Roster, pattern: str, default: str) -> str:
    """Return the roster's own header that fits `pattern`, if exactly one does."""
    found = [each for each in roster.headers if re.fullmatch(pattern, each, re.IGNORECASE)]
    return found[0] if len(found) == 1 else default


def worksheet_rows(finished: Sequence[Total], roster: Roster, maximum: float) -> Table:
    """Yield Moodle's offline grading worksheet.

    Its importer, mod/assign/feedback/offline/importgradeslib.php, wants three headers and the
    word "Participant" in the instructor's language. A worksheet given as the roster supplies them.
    """
    identifier = _header(roster, "identifier|식별자", "Identifier")
    own = roster if identifier in roster.headers else Roster()
    score = _header(own, "grade|성적", "Grade")
    modified = _header(own, r"last modified \(grade\)|.*수정.*\(성적\)", "Last modified (grade)")
    example = next((row.cells[identifier] for row in own.rows.values()), "Participant 1")
    yield [identifier, "Full name", score, modified]
    for total in finished:
        if is_participant(total.student.lms_id):
            participant = example.rstrip("0123456789") + total.student.lms_id.split()[-1]
            when = "" if roster.is_foreign else total.row.cells.get(modified, "").strip("-")
            yield [participant, total.student.name, total.out_of(maximum), when]
