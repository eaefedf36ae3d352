"""A student's feedback page and the class report: HTML that needs no other file."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from mixbook.assignments.hidden import FAULTS
from mixbook.assignments.key import Task
from mixbook.course import LANGUAGES
from mixbook.grading.records.results import Result, Status
from mixbook.grading.reports.gradesheet import Grade
from mixbook.grading.reports.outline import Outline

BINS = 10
MISTAKES_SHOWN = 12

Failures = Counter[tuple[str, str, str]]  # students by task, fault and known mistake


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("mixbook.grading.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = lambda value: f"{round(value, 2):g}"
    return environment.get_template(name)


def feedback_page(result: Result, grade: Grade, outline: Outline) -> str:
    """Return one student's page. The notes are for the instructor, and are left out."""
    lang = result.lang if result.lang in LANGUAGES else "en"
    return _template("feedback.html").render(
        result=result,
        grade=grade,
        outline=outline,
        lang=lang,
        tr=lambda *texts: texts[LANGUAGES.index(lang)],
    )


def _distribution(scores: Sequence[float], top: float) -> dict[str, Any] | None:
    """Count scores in equal bins that include their lower end. Full marks have their own."""
    if not scores or not top:
        return None
    counts = Counter(min(int(score * BINS / top + 1e-9), BINS) for score in scores)
    return {
        "bins": [(top * i / BINS, counts[i]) for i in range(BINS + 1)],
        "tallest": max(counts.values()),
        "top": top,
        "mean": statistics.fmean(scores),
        "median": statistics.median(scores),
        "count": len(scores),
    }


def _tasks(graded: Sequence[Grade], failures: Failures, outline: Outline) -> list[dict[str, Any]]:
    """Describe each task, hardest first."""
    rows: list[dict[str, Any]] = [
        {
            "name": name,
            "heading": part.heading["en"],
            "right": sum((grade.scores.get(name) or 0) >= part.points for grade in graded),
            "blank": failures[name, "missing", ""],
        }
        for name, part in outline.tasks.items()
    ]
    return sorted(rows, key=lambda row: row["right"])


def _mistakes(failures: Failures, key: Mapping[str, Task]) -> list[tuple[tuple[str, str], int]]:
    """Count students by task and by the hint that they got, commonest first."""
    hints = {(name, each.name): each.en for name, task in key.items() for each in task.mistakes}
    counts: Counter[tuple[str, str]] = Counter()
    for (task, fault, mistake), students in sorted(failures.items()):
        if fault != "missing":
            plain = FAULTS[fault][0].format(error="an exception") if fault in FAULTS else fault
            counts[task, hints.get((task, mistake), f"No known mistake: {plain}")] += students
    return counts.most_common(MISTAKES_SHOWN)


def class_report(
    grades: Sequence[Grade],
    failures: Failures,
    outline: Outline,
    key: Mapping[str, Task],
    edited: Sequence[str],
) -> str:
    """Return the instructor's page. `edited` names the reports that were kept aside."""
    graded = [grade for grade in grades if grade.status == Status.GRADED]
    totals = [grade.total for grade in graded if grade.total is not None]
    is_marked = len(totals) == len(graded)
    scores = totals if is_marked else [grade.auto or 0 for grade in graded]
    doubtful = [grade for grade in grades if grade.status != Status.GRADED or grade.notes]
    urgency = [Status.FAILED, Status.AMBIGUOUS, Status.UNREADABLE, Status.GRADED, Status.MISSING]
    return _template("report.html").render(
        lang="en",
        outline=outline,
        grades=grades,
        graded=len(graded),
        statuses=Counter(str(grade.status) for grade in grades).most_common(),
        unmarked=len(graded) - len(totals),
        distribution=_distribution(scores, outline.total_max if is_marked else outline.auto_max),
        tasks=_tasks(graded, failures, outline),
        mistakes=_mistakes(failures, key),
        doubtful=sorted(doubtful, key=lambda grade: urgency.index(grade.status)),
        edited=edited,
    )
