"""Writing the term's sheet, and the files that take it into Canvas and Moodle."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mixbook.grading.intake.roster import Roster
from mixbook.grading.records.results import Student
from mixbook.grading.records.store import write_file
from mixbook.grading.reports import lms
from mixbook.grading.reports.canvas_column import Exported, choose_column, find_column
from mixbook.grading.reports.gradesheet import write_xlsx
from mixbook.grading.reports.imports import fill_column
from mixbook.grading.reports.outputs import Cell, Outputs
from mixbook.grading.term_sheet.columns import Column
from mixbook.grading.term_sheet.weighting import Line, sheet_rows

TITLE = "Term grade"
PRIVATE = (
    ".reports",
    "edited/",
    "gradebook.*",
    "weights.csv",
    "canvas.csv",
    "moodle.csv",
    "exported.json",
)


def _totals(lines: Sequence[Line], system: str) -> list[lms.Total]:
    """Return the term grades, under the ids that one LMS knows."""
    totals = []
    for line in lines:
        member, row = line.member, line.member.row
        if member.is_listed:
            ids = member.row_for(system)
        else:  # a file's name is an id unless an LMS made it up
            ids = replace(row, id="", number="" if row.name else row.id)
        if line.share is not None:
            totals.append(
                lms.Total(Student(row.id, ids.name or row.name, row.lms_id), ids, line.share)
            )
    return totals


def _canvas_roster(gradebook: Roster, lines: Sequence[Line]) -> Roster:
    """Return the sheet's students, with their rows of Canvas's gradebook where it has them."""
    rows = {line.member.row.id: line.member.row for line in lines}
    keys = {row.lms_id: key for key, row in rows.items() if row.lms_id}
    listed = {keys.get(row.lms_id, key): row for key, row in gradebook.rows.items()}
    return replace(gradebook, rows={k: replace(row, cells={}) for k, row in rows.items()} | listed)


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
    chosen = find_column(canvas, canvas_column) if canvas_column else ""
    has_roster, enrolled = any(each.rows for each in rosters), {r.id for r in roster.rows.values()}
    sent = [line for line in lines if line.member.is_listed or not has_roster]
    sent = [line for line in sent if line.member.row.id in enrolled or not enrolled]
    for_canvas, for_moodle = _totals(sent, "canvas"), _totals(sent, "moodle")
    exported = Exported(out)
    column = choose_column(canvas, [TITLE], chosen, bool(lms_max), for_canvas, exported)

    outputs = Outputs(out)
    if not (out / ".gitignore").exists():
        write_file(out / ".gitignore", "".join(f"/{name}\n" for name in PRIVATE).encode())
    outputs.write_csv("gradebook.csv", sheet_rows(lines, columns))
    with outputs.replacing("gradebook.xlsx") as draft:
        write_xlsx(draft, sheet_rows(lines, columns))
    weights: list[list[Cell]] = [[each.name, each.points, each.weight] for each in columns]
    outputs.write_csv("weights.csv", [["assignment", "points", "weight"], *weights])
    everyone = _canvas_roster(canvas, lines)
    notices = list(
        fill_column(outputs, everyone, column, for_canvas, exported, points=100, lms_max=lms_max)
    )
    moodle = list(lms.moodle_rows(for_moodle, TITLE, lms_max or 100))
    outputs.write_csv("moodle.csv", moodle)
    outputs.finish()
    notices.append(
        f"moodle.csv has {len(moodle) - 1} of the {len(lines)} students, out of {lms_max or 100:g}."
    )
    if unknown := lms.unidentified(for_moodle, "moodle"):
        notices.append(f"moodle.csv has no id for {unknown}, and leaves them out.")
    told = {each.student.id for each in for_moodle}
    graded = (line.member.row.id for line in lines if line.share is not None)
    if others := [key for key in graded if key not in told]:
        notices.append(f"Not in the roster, and so in neither file: {', '.join(others)}.")
    return notices
