"""Writing the files for Canvas and Moodle, each on that system's own scale."""

from collections.abc import Iterator, Sequence

from mixbook.grading.intake.owners import is_participant
from mixbook.grading.records.store import Store
from mixbook.grading.records.term import Term
from mixbook.grading.reports import lms
from mixbook.grading.reports.canvas_column import Exported, choose_column
from mixbook.grading.reports.gradesheet import Grade
from mixbook.grading.reports.outline import Outline
from mixbook.grading.reports.outputs import Outputs


def _scale(maximum: float, points: float) -> str:
    return f"out of {maximum:g}" + (f", scaled from {points:g}" if maximum != points else "")


def write_canvas(
    outputs: Outputs, store: Store, term: Term, grades: Sequence[Grade], outline: Outline
) -> Iterator[str]:
    """Write ``canvas.csv`` unless its column is in doubt, and yield what to tell the instructor."""
    points = outline.total_max
    roster, finished, exported = term.roster, lms.totals(grades, term, points), Exported(store)
    column = choose_column(term, outline, finished, exported)
    if not (header := column.header):
        yield f"{column.notice}."
        return
    maximum = term.history.lms_max or column.maximum or points
    yield f"{column.notice}. Its grades are {_scale(maximum, points)}."
    if excused := {key for key, row in roster.rows.items() if row.cells.get(header) == "EX"}:
        yield f"Excused in Canvas, and left out of canvas.csv: {', '.join(sorted(excused))}."
    finished = [total for total in finished if total.student.id not in excused]
    exported.add(header, finished, maximum)
    outputs.write_csv("canvas.csv", lms.canvas_rows(finished, roster, header, maximum))


def write_moodle(
    outputs: Outputs, store: Store, term: Term, grades: Sequence[Grade], points: float
) -> Iterator[str]:
    """Write Moodle's two files, and yield what to tell an instructor who uses Moodle."""
    roster, finished = term.roster, lms.totals(grades, term, points)
    known = term.history.lms_max or roster.maximum
    maximum = known or points
    if roster.has_scale:
        yield "Moodle's files were not written: the assignment is graded on a scale, not in points."
        return
    outputs.write_csv("moodle.csv", lms.moodle_rows(finished, store.assignment, maximum))
    if not any(is_participant(grade.student.lms_id) for grade in grades):
        return
    outputs.write_csv("moodle-worksheet.csv", lms.worksheet_rows(finished, roster, maximum))
    yield f"Moodle's files have grades {_scale(maximum, points)}." + (
        "" if known else " For another maximum, give the worksheet as the roster, or --lms-max."
    )
    if not roster.rows:
        yield (
            "Without a roster, a group's work cannot be told from a student's. If this is group "
            "work, do not upload moodle-worksheet.csv: give Moodle's worksheet as the roster first."
        )
