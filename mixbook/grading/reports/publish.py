"""Writing every report from a class's results."""

import json
import shutil
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mixbook.assignments.key import load_key
from mixbook.course import CourseError
from mixbook.grading.intake.roster import read_roster
from mixbook.grading.records.results import Result
from mixbook.grading.reports import lms
from mixbook.grading.reports.gradesheet import Grade, grade_rows, write_xlsx
from mixbook.grading.reports.outline import read_outline
from mixbook.grading.reports.outputs import STATE, Outputs
from mixbook.grading.reports.pages import class_report, feedback_page

# Students' names, grades and right answers must not reach a repository by `git add .`.
PRIVATE = (
    *(STATE, ".lock", "gradebook.db", "submitted/", "autograded/", "verdicts/", "feedback/"),
    *("edited/", "grades.*", "canvas.csv", "moodle*.csv", "report.html"),
)


def _remember(out: Path, assignment: str, roster: Path | None) -> None:
    """Keep what `recall` needs, with a copy of the roster, whose original may move."""
    copy = out / STATE / "roster"
    if roster and roster.resolve() != copy.resolve():
        shutil.copyfile(roster, copy)
    settings = {"assignment": assignment, "roster": roster is not None}
    (out / STATE / "settings.json").write_text(json.dumps(settings), "utf-8")


def recall(out: Path) -> tuple[str, Path | None]:
    """Return the assignment and the roster with which the reports in `out` were last written."""
    try:
        settings = json.loads((out / STATE / "settings.json").read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise CourseError(
            f"{out} holds no finished grading; name the --out folder of `mixbook grade`"
        ) from error
    return settings["assignment"], out / STATE / "roster" if settings["roster"] else None


def publish(
    root: Path, assignment: str, results: Iterable[Result], out: Path, roster: Path | None
) -> None:
    """Write the grades, the files for Canvas and Moodle, the feedback and the class report.

    `results` is read once, and only the scores of each are kept. An earlier report that someone
    has edited is moved to ``out/edited``, and a line on standard error says so.
    """
    outline = read_outline(root, assignment)
    rows = read_roster(roster) if roster else {}
    outputs = Outputs(out)
    _remember(out, assignment, roster)
    if not (out / ".gitignore").exists():
        (out / ".gitignore").write_text("".join(f"/{name}\n" for name in PRIVATE), "utf-8")
    grades = []
    failures: Counter[tuple[str, str, str]] = Counter()
    try:
        for result in results:
            grade = Grade.of(result, outline)
            grades.append(grade)
            page = feedback_page(result, grade, outline)
            outputs.write_text(f"feedback/{result.student.id}.html", page)
            lost = (task for task in result.tasks if task.fault and grade.auto is not None)
            failures.update((task.name, task.fault, task.mistake) for task in lost)
        grades.sort(key=lambda grade: grade.student.id)
        doubles = lms.shared_accounts(grades)
        for i, grade in enumerate(grades):
            if grade.student.lms_id in doubles:
                note = f"another row is also the LMS's user {grade.student.lms_id}"
                grades[i] = replace(grade, notes=(*grade.notes, note))

        outputs.write_csv("grades.csv", grade_rows(grades, outline))
        with outputs.replacing("grades.xlsx") as draft:
            write_xlsx(draft, grade_rows(grades, outline))
        outputs.write_csv("canvas.csv", lms.canvas_rows(grades, rows, outline))
        outputs.write_csv("moodle.csv", lms.moodle_rows(grades, rows, outline))
        if any(map(lms.is_participant, grades)):
            outputs.write_csv("moodle-worksheet.csv", lms.worksheet_rows(grades, rows))
        edited = sorted(path.name for path in (out / "edited").glob("*"))
        report = class_report(grades, failures, outline, load_key(root, assignment), edited)
        outputs.write_text("report.html", report)
        outputs.finish()
    finally:
        for name, copy in outputs.kept:
            print(
                f"{name} had been edited. Your version is now {copy}; "
                "the new reports do not include its changes.",
                file=sys.stderr,
            )
    if unmarked := sum(grade.auto is not None and grade.total is None for grade in grades):
        print(
            f"Without a total until their written work is marked: {unmarked}. "
            "Run mixbook mark, then mixbook export.",
            file=sys.stderr,
        )
