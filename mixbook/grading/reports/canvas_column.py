"""Choosing the column of Canvas's gradebook that the grades go into, and never guessing it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mixbook.course import CourseError
from mixbook.grading.intake.owners import telling_words, words
from mixbook.grading.intake.roster import Roster, number
from mixbook.grading.records.store import read_json, write_json
from mixbook.grading.records.term import Term
from mixbook.grading.reports.lms import Total
from mixbook.grading.reports.outline import Outline

TITLED = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")
# Words that a homework's title may have besides the assignment's name.
PLAIN = re.compile(
    r"(problem|set|pset|exercises?|week|chapter|ch|programming|coding|project|group|a|실습|연습)?\d*"
    r"(주차?|장|차|번)?"
)


@dataclass(frozen=True)
class Column:
    """The header to write, which is empty if the instructor must choose, and what to tell them.

    `maximum` is the column's points, if the gradebook gives them.
    """

    header: str
    notice: str
    maximum: float | None = None


def _columns(roster: Roster) -> list[str]:
    """Return the assignments in a gradebook. Its totals, too, may end in a number."""
    is_canvas = any(row.lms_id.isdigit() for row in roster.rows.values())
    return [
        header
        for header in roster.headers
        if is_canvas
        and TITLED.fullmatch(header)
        and not re.search("(Current|Final|Override) (Score|Points|Grade)", header)
    ]


def _named(roster: Roster, wanted: str) -> list[str]:
    found = ((each, TITLED.fullmatch(each)) for each in _columns(roster))
    names = ((each, (each, parts["title"], parts["id"])) for each, parts in found if parts)
    return [each for each, forms in names if wanted.casefold() in map(str.casefold, forms)]


def find_column(roster: Roster, wanted: str) -> str:
    """Return the header that the instructor means by a title, an id or both."""
    if not (columns := _columns(roster)):
        return wanted
    if len(found := _named(roster, wanted)) != 1:
        raise CourseError(
            f"--canvas-column {wanted!r} must name one of these columns: {'; '.join(columns)}"
        )
    return found[0]


class Exported:
    """The grades that have been written for each column, to tell them from anyone else's."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "exported.json"
        self.grades: dict[str, dict[str, list[float]]] = read_json(self.path, "delete it") or {}

    def add(self, header: str, finished: Sequence[Total], maximum: float) -> None:
        """Remember the grades before they are written."""
        for total in (each for each in finished if each.student.lms_id.isdigit()):
            earlier = self.grades.setdefault(header, {}).setdefault(total.student.lms_id, [])
            earlier += {total.out_of(maximum)} - set(earlier)
        write_json(self.path, self.grades)

    def has_foreign(self, header: str, roster: Roster, present: dict[str, float]) -> bool:
        """Whether a column has a grade that is neither the present one nor was written here."""
        ours = self.grades.get(header, {})
        return any(
            number(row.cells[header])
            not in (present.get(row.lms_id, ()), *ours.get(row.lms_id, ()))
            for row in roster.rows.values()
            if row.cells[header] not in ("", "N/A", "EX")
        )


def _filled(roster: Roster, header: str) -> Column:
    maximum = number(roster.points.get(header, ""))
    return Column(header, f"canvas.csv fills the column {header}", maximum)


def _refused(roster: Roster, doubt: str) -> Column:
    columns = "; ".join(_columns(roster))
    remedy = "Name one with --canvas-column TITLE"
    return Column("", f"canvas.csv was not written: {doubt}. The columns are {columns}. {remedy}")


def _unnamed(roster: Roster, name: str, is_scale_stated: bool) -> Column:
    """Leave the choice to Canvas's own question, if the scale is right whatever the answer."""
    columns = _columns(roster)
    maxima = {number(roster.points.get(each, "")) for each in columns} - {None, 0}
    if len(maxima) > 1 and not is_scale_stated:
        return _refused(roster, f"no column is called {name}, and their points differ")
    notice = f"canvas.csv has the column {name}, so Canvas will ask which assignment is meant"
    return Column(name, notice, next(iter(maxima), None))


def choose_column(
    roster: Roster,
    titles: Sequence[str],
    chosen: str,
    is_scale_stated: bool,
    finished: Sequence[Total],
    exported: Exported,
) -> Column:
    """Return the column that the instructor has chosen, or the one that plainly has a title."""
    name = titles[0]
    columns = _columns(roster)
    if chosen:
        # An assignment keeps its id when it is renamed.
        parts = TITLED.fullmatch(chosen)
        found = _named(roster, parts["id"] if parts else chosen) if columns else [chosen]
        if len(found) == 1:
            return _filled(roster, found[0])
        return _refused(roster, f"the roster has no one column {chosen}")
    # A title may contain the name, so the longest is tried first.
    names = sorted(filter(words, titles), key=len, reverse=True)
    either = "|".join(r"[\W_]*".join(words(each)) for each in names)
    title = re.compile(f"(?<![a-z])({either})(?![a-z])", re.IGNORECASE)
    if not (matches := list(filter(title.search, columns))):
        return _unnamed(roster, name, is_scale_stated)
    if len(matches) > 1:
        return _refused(roster, f"{' or '.join(matches)} could be meant")
    column = _filled(roster, header := matches[0])
    present = {total.student.lms_id: total.out_of(column.maximum or 0) for total in finished}
    if exported.has_foreign(header, roster, present):
        return _refused(roster, f"{header} already holds grades that did not come from here")
    rest = telling_words(title.sub(" ", header.rpartition(" (")[0]), name)
    if not all(map(PLAIN.fullmatch, rest)):
        return _refused(roster, f"{header} may be another assignment")
    return column


def assignment_column(
    term: Term, outline: Outline, finished: Sequence[Total], exported: Exported
) -> Column:
    """Return the column for an assignment, with the options that its folder remembers."""
    titles, kept = (outline.name, *outline.title.values()), term.history
    return choose_column(
        term.roster, titles, kept.canvas_column, bool(kept.lms_max), finished, exported
    )
