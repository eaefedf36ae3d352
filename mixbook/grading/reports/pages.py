"""A student's feedback page and the class report: HTML that needs no other file."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from mixbook.assignments.key import Task
from mixbook.course import LANGUAGES
from mixbook.grading.records.results import Result, Status
from mixbook.grading.reports import prose
from mixbook.grading.reports.gradesheet import Grade
from mixbook.grading.reports.outline import Outline
from mixbook.numerals import rounded

BINS = 10
SCORED = (Status.GRADED, Status.HELD)
URGENCY = (
    *(Status.FAILED, Status.HELD, Status.AMBIGUOUS),
    *(Status.UNREADABLE, Status.GRADED, Status.MISSING),
)


@cache
def templates() -> Environment:
    """Return the templates of the reports, which the marking pages extend."""
    environment = Environment(
        loader=PackageLoader("mixbook.grading.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = lambda value: f"{rounded(value):g}"
    environment.filters["rounded"] = rounded
    environment.filters |= {"prose": prose.render, "as_typed": prose.as_typed}
    return environment


def feedback_page(result: Result, grade: Grade, outline: Outline) -> str:
    """Return one student's page. Notes and the reasons for holding a task are left out."""
    lang = result.lang if result.lang in LANGUAGES else "en"
    template = templates().get_template("feedback.html")
    return template.render(
        result=result,
        is_scored=result.status in SCORED,
        grade=grade,
        outline=outline,
        lang=lang,
        tr=lambda *texts: texts[LANGUAGES.index(lang)],
    )


def _distribution(scores: Sequence[float], top: float) -> dict[str, Any] | None:
    """Count scores in equal bins that include their lower end. Full marks have their own."""
    if not scores or not top:
        return None
    counts = Counter(min(max(int(score * BINS / top + 1e-9), 0), BINS) for score in scores)
    return {
        "bins": [(top * i / BINS, counts[i]) for i in range(BINS + 1)],
        "tallest": max(counts.values()),
        "top": top,
        "mean": statistics.fmean(scores),
        "median": statistics.median(scores),
        "count": len(scores),
    }


def _parts(scored: Sequence[Grade], outline: Outline) -> list[dict[str, Any]]:
    """Describe each task and written answer, starting with the lowest share of its points."""
    rows: list[dict[str, Any]] = []
    for name, part in outline.parts.items():
        scores = [score for grade in scored if (score := grade.scores.get(name)) is not None]
        mean = statistics.fmean(scores) if scores else None
        rows.append(
            {
                "name": name,
                "part": part,
                "count": len(scores),
                "mean": mean,
                "share": min(mean / part.points, 1) if mean is not None and part.points else None,
                "full": sum(score >= part.points for score in scores),
                "blank": sum((name, "missing", "") in grade.failures for grade in scored),
                "waiting": len(scored) - len(scores),
                "distribution": _distribution(scores, part.points),
            }
        )
    return sorted(rows, key=lambda row: (row["share"] is None, row["share"]))


def _mistakes(
    scored: Sequence[Grade], key: Mapping[str, Task]
) -> list[tuple[tuple[str, str], list[Grade]]]:
    """Group students by task and known mistake, commonest first. The others have no hint."""
    hints = {(name, each.name): each.en for name, task in key.items() for each in task.mistakes}
    groups = defaultdict(list)
    for grade in scored:
        for task, fault, mistake in grade.failures:
            if fault != "missing" and grade.scores.get(task) is not None:
                groups[task, hints.get((task, mistake), "")].append(grade)
    return sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))


def class_report(
    grades: Sequence[Grade],
    outline: Outline,
    key: Mapping[str, Task],
    similar: str,
    edited: Sequence[str],
    notices: Sequence[str],
) -> str:
    """Return the instructor's page.

    `edited` names the reports that were kept aside, and `notices` concern the whole class.
    `similar` sums up the similar work, if there is any.
    """
    scored = [grade for grade in grades if grade.status in SCORED]
    totals = [grade.total for grade in scored if grade.total is not None]
    is_complete = len(totals) == len(scored)
    scores = totals if is_complete else [grade.auto for grade in scored if grade.auto is not None]
    doubtful = [grade for grade in grades if grade.status != Status.GRADED or grade.notes]
    template = templates().get_template("report.html")
    return template.render(
        lang="en",
        outline=outline,
        grades=grades,
        scored=len(scored),
        statuses=Counter(str(grade.status) for grade in grades).most_common(),
        waiting=len(scored) - len(totals),
        distribution=_distribution(scores, outline.total_max if is_complete else outline.auto_max),
        parts=_parts(scored, outline),
        mistakes=_mistakes(scored, key),
        doubtful=sorted(doubtful, key=lambda grade: URGENCY.index(grade.status)),
        edited=edited,
        notices=notices,
        similar=similar,
    )
