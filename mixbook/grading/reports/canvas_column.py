"""Choosing the column of Canvas's gradebook that the grades go into, and never guessing it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mixbook.course import CourseError
from mixbook.grading.intake.owners import telling_words, words
from mixbook.grading.intake.roster import Roster, number
from mixbook.grading.records.store import Store, read_json, write_json
from mixbook.grading.reports.lms import Total

TITLED = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")
# Words that a homework's title may have besides the assignment's name.
PLAIN = re.compile(
    r"(problem|set|pset|exercises?|week|chapter|ch|programming|coding|project|group|a|실습|연습)?\d*"
    r"(주차?|장|차|번)?"
)
SETTLE = "name it with: mixbook export DIR --canvas-column TITLE"


@dataclass(frozen=True)
class Column:
    """The header to write, which is empty if the instructor must choose, and what to tell them."""

    header: str
    notice: str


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

    def __init__(self, store: Store) -> None:
        self.path = store.records / "exported.json"
        self.grades: dict[str, dict[str, list[float]]] = read_json(self.path, "delete it") or {}

    def add(self, header: str, finished: Sequence[Total], maximum: float) -> None:
        """Remember the grades before they are written."""
        for total in (each for each in finished if each.student.lms_id.isdigit()):
            earlier = self.grades.setdefault(header, {}).setdefault(total.student.lms_id, [])
            earlier += {total.out_of(maximum)} - set(earlier)
        write_json(self.path, self.grades)

    def foreign(self, header: str, roster: Roster, present: dict[str, float]) -> int:
        """Count the grades in a column that are neither the present ones nor were written here."""
        ours, count = self.grades.get(header, {}), 0
        for key, row in roster.rows.items():
            if (cell := row.cells[header]) not in ("", "N/A", "EX"):
                value = number(cell)
                count += value is None or value not in (present.get(key), *ours.get(row.lms_id, ()))
        return count


def choose_column(
    roster: Roster, name: str, chosen: str, finished: Sequence[Total], exported: Exported
) -> Column:
    """Return the column for an assignment. `chosen` is the one that the instructor once named."""
    columns = _columns(roster)
    if chosen:
        # An assignment keeps its id when it is renamed.
        parts = TITLED.fullmatch(chosen)
        if found := _named(roster, parts["id"] if parts else chosen) or [chosen] * (not columns):
            return Column(found[0], f"canvas.csv fills the column {found[0]}")
        return Column(
            "", f"canvas.csv was not written: the roster has no column {chosen}; {SETTLE}"
        )
    title = re.compile(r"(?<![a-z])" + r"[\W_]*".join(words(name)) + "(?![a-z])", re.IGNORECASE)
    matches = list(filter(title.search, columns))
    if not matches:
        notice = f"canvas.csv has the column {name}, so Canvas will ask which assignment is meant"
        among = f". To fill one of {'; '.join(columns)} and scale to its points, {SETTLE}"
        return Column(name, notice + among * bool(columns))
    header = matches[0]
    maximum = number(roster.points.get(header, "")) or 0
    present = {total.student.id: total.out_of(maximum) for total in finished}
    rest = telling_words(title.sub(" ", header.rpartition(" (")[0]), name)
    if len(matches) > 1:
        doubt = f"{' or '.join(matches)} could be meant"
    elif foreign := exported.foreign(header, roster, present):
        doubt = f"{header} already holds grades that did not come from here ({foreign})"
    elif not all(map(PLAIN.fullmatch, rest)):
        doubt = f"{header} may be another assignment"
    else:
        return Column(header, f"canvas.csv fills the column {header}")
    return Column(
        "", f"canvas.csv was not written: {doubt}. Of the columns {'; '.join(columns)}, {SETTLE}"
    )
