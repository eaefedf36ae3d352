"""Writing every report from a class's results."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from mixbook.assignments.key import load_key
from mixbook.grading.intake.roster import safe_id
from mixbook.grading.records.folder import as_handed_in
from mixbook.grading.records.nbgrader_tables import nbgrader_id
from mixbook.grading.records.results import Result
from mixbook.grading.records.store import Store
from mixbook.grading.records.term import Term
from mixbook.grading.reports import ledger
from mixbook.grading.reports.feedback_zips import FeedbackZips
from mixbook.grading.reports.gradesheet import Grade, grade_rows, write_xlsx
from mixbook.grading.reports.imports import write_canvas, write_moodle
from mixbook.grading.reports.outline import read_outline
from mixbook.grading.reports.outputs import Outputs
from mixbook.grading.reports.pages import class_report, feedback_page
from mixbook.grading.similarity.report import Comparison


@dataclass(frozen=True)
class Published:
    """The grades, and the sentences for the instructor other than those on changed scores."""

    grades: list[Grade]
    notices: list[str]


def _is_safe(module: str) -> bool:
    """Whether Python could import a path that a student chose, and any system could hold it."""
    is_importable = len(module.encode()) < 200 and module[:-3].replace("/", "_").isidentifier()
    return is_importable and all(safe_id(name) == name for name in module.split("/"))


def _write_notebooks(outputs: Outputs, store: Store, term: Term) -> None:
    """Copy each notebook that counts, with its modules, to where nbgrader would have it."""
    name = store.assignment
    for key, now in term.standings.items():
        if now.counted and (arrival := now.counted.arrival).is_whole(store):
            folder = f"submitted/{nbgrader_id(term.records[key].student)}/{name}"
            notebook = (f"{name}.ipynb", term.summaries[arrival.submission].notebook)
            # Helpers.py and helpers.py are one file on many disks.
            modules = {p.casefold(): (p, content) for p, content in arrival.helpers if _is_safe(p)}
            for path, content in (notebook, *modules.values()):
                with outputs.replacing(f"{folder}/{path}") as draft:
                    shutil.copyfile(store.file(content), draft)


def publish(root: Path, store: Store, term: Term, results: Iterable[Result]) -> Published:
    """Write the grades, the files for Canvas and Moodle, the feedback and the class report.

    `results` is read once, and only the scores and answers of each are kept. An earlier report that
    someone has edited is moved to ``edited/``.
    """
    outline = read_outline(root, store.assignment).under(term.history.rules)
    outputs = Outputs(store.out)
    grades, zips = [], FeedbackZips(term, store.assignment)
    comparison = Comparison(term)
    for result in results:
        comparison.add(as_handed_in(store, result))
        grades.append(Grade.of(result, outline))
        page = feedback_page(result, grades[-1], outline)
        outputs.write_text(f"feedback/{result.student.id}.html", page)
        zips.add(result, grades[-1])
    outputs.write_csv("grades.csv", grade_rows(grades, outline))
    with outputs.replacing("grades.xlsx") as draft:
        write_xlsx(draft, grade_rows(grades, outline))
    outputs.write_csv("history.csv", ledger.history_rows(term))
    if changes := ledger.change_notices(term):
        outputs.write_csv("changes.csv", ledger.change_rows(term))
    _write_notebooks(outputs, store, term)
    notices = list(ledger.notices(term))
    notices += write_moodle(outputs, store, term, grades, outline.total_max)
    notices += zips.write(
        outputs, lambda each: feedback_page(each, Grade.of(each, outline), outline)
    )
    canvas = list(write_canvas(outputs, store, term, grades, outline))
    is_canvas = any(grade.student.lms_id.isdigit() for grade in grades)
    similar = comparison.write(outputs, root, outline)
    edited = sorted(path.name for path in (store.out / "edited").glob("*"))
    shown = [*notices, *ledger.undated_notices(term), *(canvas if is_canvas else ()), *changes]
    key = load_key(root, store.assignment)
    outputs.write_text("report.html", class_report(grades, outline, key, similar, edited, shown))
    outputs.finish()
    notices += [f"{similar} See {store.out / 'similarity.html'}"] * bool(similar)
    return Published(grades, notices + canvas)
