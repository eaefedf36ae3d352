"""Writing the files for Canvas and Moodle, each on that system's own scale."""

from collections.abc import Iterator, Sequence

from mixbook.grading.intake.owners import is_participant
from mixbook.grading.intake.roster import Roster
from mixbook.grading.records.store import Store
from mixbook.grading.records.term import Term
from mixbook.grading.reports import lms
from mixbook.grading.reports.canvas_column import Column, Exported, assignment_column
from mixbook.grading.reports.gradesheet import Grade
from mixbook.grading.reports.outline import Outline
from mixbook.grading.reports.outputs import Outputs


def _scale(maximum: float, points: float) -> str:
    return f"out of {maximum:g}" + (f", scaled from {points:g}" if maximum != points else "")


def fill_column(
    outputs: Outputs,
    roster: Roster,
    column: Column,
    finished: Sequence[lms.Total],
    exported: Exported,
    *,
    points: float,
    lms_max: float | None,
) -> Iterator[str]:
    """Write ``canvas.csv`` unless its column is in doubt, and yield what to tell the instructor."""
    if not (header := column.header):
        yield f"{column.notice}."
        return
    maximum = lms_max or column.maximum or points
    yield f"{column.notice}. Its grades are {_scale(maximum, points)}."
    if excused := {key for key, row in roster.rows.items() if row.cells.get(header) == "EX"}:
        yield f"Excused in Canvas, and left out of canvas.csv: {', '.join(sorted(excused))}."
    finished = [total for total in finished if total.student.id not in excused]
    if unknown := lms.unidentified(finished, "canvas"):
        yield f"canvas.csv has no id for {unknown}; check them if you import it."
    exported.add(header, finished, maximum)
    outputs.write_csv("canvas.csv", lms.canvas_rows(finished, roster, header, maximum))


def write_canvas(
    outputs: Outputs, store: Store, term: Term, grades: Sequence[Grade], outline: Outline
) -> Iterator[str]:
    """Write an assignment's ``canvas.csv``, and yield what to tell the instructor."""
    points, lms_max = outline.total_max, term.history.lms_max
    finished, exported = lms.totals(grades, term, points), Exported(store.records)
    column = assignment_column(term, outline, finished, exported)
    yield from fill_column(
        outputs, term.roster, column, finished, exported, points=points, lms_max=lms_max
    )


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
        if roster.is_foreign:
            yield f"moodle.csv has grades {_scale(maximum, points)}; --lms-max sets the maximum."
        return
    outputs.write_csv("moodle-worksheet.csv", lms.worksheet_rows(finished, roster, maximum))
    if others := [each.student.id for each in finished if not is_participant(each.student.lms_id)]:
        yield f"With no participant id, and so not in moodle-worksheet.csv: {', '.join(others)}."
    yield f"Moodle's files have grades {_scale(maximum, points)}." + (
        "" if known else " For another maximum, give this assignment's worksheet, or --lms-max."
    )
    if not roster.rows:
        yield (
            "Without a roster, a group's work cannot be told from a student's. If this is group "
            "work, do not upload moodle-worksheet.csv: give Moodle's worksheet as the roster first."
        )
