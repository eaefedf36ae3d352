"""Why a mark is in doubt, in words to follow the part's name.

A marker types what these sentences show, so they are never stored: each is written when it is
read, with its scores out of the part's present `points`.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mixbook.grading.records.results import Mark

BOXES = ("score", "extra_credit", "comment")
CONFLICT = "was marked differently in copies of the folder"
REMEDY = "save the mark that should count"


def _given(mark: Mark, points: float) -> str:
    score = "no score" if mark.score is None else _value("score", mark.score, points)
    return score + (f" with {mark.extra_credit:g} extra" if mark.extra_credit else "")


def _value(box: str, value: float | str | None, points: float) -> str:
    if value is None or value == "":
        return "none"
    if isinstance(value, str):
        return f"“{value}”"
    return f"{value:g} / {points:g}" if box == "score" else f"{value:g}"


def replaced_work(unused: Mark, points: float) -> str:
    """Describe a mark that was saved on work which had already been replaced."""
    return (
        "was also marked later, in a tab that showed replaced work; "
        f"that mark is not used ({_given(unused, points)}, comment: {unused.comment or 'none'})"
    )


def joined_work(marks: Iterable[Mark], points: float) -> str:
    """Describe the marks of work that has since been joined, or return "" if they agree."""
    given = dict.fromkeys(_given(mark, points) for mark in marks)
    if len(given) < 2:
        return ""
    return f"was marked separately ({' and '.join(given)}) before the work was joined; {REMEDY}"


def conflict(kept: Mark, others: Mapping[str, Sequence[Any]], points: float) -> str:
    """Describe the boxes to which copies of the folder gave other values."""
    clauses = (
        f"{box.replace('_', ' ')}: {_value(box, getattr(kept, box), points)} here, "
        f"{' or '.join(sorted(_value(box, each, points) for each in others[box]))} elsewhere"
        for box in BOXES
        if others.get(box)
    )
    return f"{CONFLICT} ({'; '.join(clauses)}); {REMEDY}"
