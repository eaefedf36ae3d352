"""Writing the term's sheet, and the files that take it into Canvas and Moodle."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mixbook.grading.intake.roster import Roster, number
from mixbook.grading.records.results import Student
from mixbook.grading.records.store import write_file
from mixbook.grading.reports import lms
from mixbook.grading.reports.canvas_column import find_column
from mixbook.grading.reports.gradesheet import write_xlsx
from mixbook.grading.reports.outputs import Cell, Outputs
from mixbook.grading.term_sheet.columns import Column
from mixbook.grading.term_sheet.weighting import Line, sheet_rows

TITLE = "Term grade"
PRIVATE = (".reports", "edited/", "gradebook.*", "weights.csv", "canvas.csv", "moodle.csv")


def _totals(lines: Sequence[Line], has_roster: bool) -> list[lms.Total]:
    """Return the term grades of the students whom an LMS can be told about."""
    totals = []
    for line in lines:
        row = line.member.row
        if line.share is not None and (line.member.is_listed or not has_roster):
            student = Student(row.id, row.name, row.lms_id)
            if not line.member.is_listed:  # a file's name is an id unless an LMS made it up
                row = replace(row, id="", number="" if row.name else row.id)
            totals.append(lms.Total(student, row, line.share))
    return totals


def write_sheet(
    out: Path,
    lines: Sequence[Line],
    columns: Sequence[Column],
    roster: Roster,
    canvas_column: str | None,
    lms_max: float | None,
) -> list[str]:
    """Write the files, and return what to tell the instructor. `roster` is the term's, if any."""
    rosters = [roster, *(column.term.roster for column in reversed(columns))]
    canvas = next((each for each in rosters if each.points), Roster())
    header = find_column(canvas, canvas_column) if canvas_column else TITLE
    maximum = lms_max or number(canvas.points.get(header, "")) or 100
    finished = _totals(lines, any(each.rows for each in rosters))
    if roster.rows:
        enrolled = {row.id for row in roster.rows.values()}
        finished = [each for each in finished if each.student.id in enrolled]
    everyone = Roster({str(i): line.member.row for i, line in enumerate(lines)})

    outputs = Outputs(out)
    if not (out / ".gitignore").exists():
        write_file(out / ".gitignore", "".join(f"/{name}\n" for name in PRIVATE).encode())
    outputs.write_csv("gradebook.csv", sheet_rows(lines, columns))
    with outputs.replacing("gradebook.xlsx") as draft:
        write_xlsx(draft, sheet_rows(lines, columns))
    weights: list[list[Cell]] = [[each.name, each.points, each.weight] for each in columns]
    outputs.write_csv("weights.csv", [["assignment", "points", "weight"], *weights])
    for_canvas = list(lms.canvas_rows(finished, everyone, header, maximum))
    for_moodle = list(lms.moodle_rows(finished, TITLE, lms_max or 100))
    outputs.write_csv("canvas.csv", for_canvas)
    outputs.write_csv("moodle.csv", for_moodle)
    outputs.finish()
    notices = [
        f"canvas.csv has {len(for_canvas) - 2} of the {len(lines)} students, in the column "
        f"{header}, out of {maximum:g}; moodle.csv has {len(for_moodle) - 1}, "
        f"out of {lms_max or 100:g}."
    ]
    sent = {each.student.id for each in finished}
    graded = (line.member.row.id for line in lines if line.share is not None)
    if others := [key for key in graded if key not in sent]:
        notices.append(f"Not in the roster, and so in neither file: {', '.join(others)}.")
    return notices
