"""What is left to mark, and the order in which the class is marked."""

from collections.abc import Iterable

from mixbook.grading.records.results import Result


def to_mark(result: Result) -> dict[str, str]:
    """Return the parts that wait for the marker, written answers first, each with its cause."""
    causes = {answer.name: "not marked" for answer in result.written if answer.score is None}
    causes |= {task.name: "held" for task in result.tasks if task.score is None}
    stale = (part for part in result.parts if part.mark.is_stale)
    return causes | {p.name: "mark in doubt" if p.mark.doubt else "answer changed" for p in stale}


def submissions(results: Iterable[Result]) -> list[Result]:
    """Return one result for each piece of work that can be marked. A group's comes once."""
    return list(
        {each.submission: each for each in results if each.submission and each.parts}.values()
    )


def neighbour(order: list[Result], submission: str, step: str) -> Result | None:
    """Return the "next", the "previous" or the next "unmarked" work, which may come earlier."""
    place = next((i for i, each in enumerate(order) if each.submission == submission), None)
    before, after = ([], order) if place is None else (order[:place], order[place + 1 :])
    candidates = {
        "next": iter(after),
        "previous": reversed(before),
        "unmarked": filter(to_mark, [*after, *order]),
    }
    return next(candidates[step], None)
