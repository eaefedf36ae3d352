"""From a student's totals to their term grade. Only the instructor can make a gap a 0."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from mixbook.grading.records.results import Status
from mixbook.grading.reports.outputs import Cell
from mixbook.grading.term_sheet.columns import Column
from mixbook.grading.term_sheet.joining import Member
from mixbook.numerals import rounded

NEVER_CAME = "missing"
OWNER_IN_DOUBT = "may be in another row"


@dataclass
class Line:
    """One student's line of the sheet.

    `cells` has each assignment's total, or a word for why it has none. `waiting` has those that
    keep the student from a term grade, and `share` is that grade, from 0 to 1.
    """

    member: Member
    cells: dict[str, Cell] = field(default_factory=dict)
    waiting: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    share: float | None = None


def _line(
    member: Member,
    columns: Sequence[Column],
    missing: str | None,
    excused: Collection[str],
    elsewhere: dict[str, list[str]],
) -> Line:
    line, earned, weights = Line(member), 0.0, 0.0
    for column in columns:
        name, key = column.name, member.keys.get(column.name, "")
        grade = column.grades.get(key)
        cell: str | float
        if name in excused or key in column.excused:
            cell = "excused"
        elif grade and grade.status != Status.MISSING:
            cell = column.obstacle(key) if grade.total is None else grade.total
            if grade.penalty:
                line.notes.append(f"{name}: {grade.penalty:g} off for lateness")
            if key in column.stale:
                line.notes.append(f"{name}: a mark needs another look")
        elif elsewhere[name] and missing:
            cell = OWNER_IN_DOUBT
            line.notes.append(f"{name}: the work of {' or '.join(elsewhere[name])} may be theirs")
        elif missing == "zero":
            cell = 0.0
            line.notes.append(f"{name}: never came, counted as 0")
            line.notes += grade.notes if grade else ()
        else:
            cell = "skipped" if missing else NEVER_CAME
        line.cells[name] = cell
        if not isinstance(cell, str):
            earned += column.weight * cell / column.points
            weights += column.weight
        elif column.weight and cell not in ("excused", "skipped"):
            line.waiting[name] = cell
    if weights and not line.waiting:
        line.share = earned / weights
    elif not line.waiting:
        line.notes.append("no assignment counts")
    return line


def weigh(
    members: Sequence[Member],
    columns: Sequence[Column],
    missing: str | None,
    excused: Collection[tuple[Member, str]],
) -> list[Line]:
    """Return the lines by id. `missing` is "zero", "skip" or None, for work that never came."""
    claims: dict[tuple[Member, str], list[str]] = defaultdict(list)
    for member in members:
        for other in member.may_be:
            for name, key in member.keys.items():
                claims[other, name].append(key)
    ownerless = {column.name: column.ownerless for column in columns}
    # Work that fits no roster of the term may only have a misspelt name on it.
    unlisted = {
        column.name: [
            member.keys[column.name]
            for member in members
            if column.name in member.keys and not (member.is_listed or member.may_be)
        ]
        for column in columns
        if column.term.roster.rows
    }
    lines = []
    for member in sorted(members, key=lambda each: each.row.id):
        elsewhere = {
            name: sorted({*claims[member, name], *rows, *unlisted.get(name, ())})
            for name, rows in ownerless.items()
        }
        own = {name for each, name in excused if each is member}
        is_ownerless = not member.is_listed and any(
            key in ownerless[name] for name, key in member.keys.items()
        )
        if member.may_be or is_ownerless:
            line = _line(member, columns, None, own, elsewhere)
            who = " or ".join(each.row.id for each in member.may_be) or "anyone's"
            line.waiting, line.share = dict.fromkeys(member.keys, "owner unknown"), None
            line.notes.append(f"this work may be {who}")
        else:
            line = _line(member, columns, missing, own, elsewhere)
        lines.append(line)
    return lines


def sheet_rows(lines: Sequence[Line], columns: Sequence[Column]) -> Iterator[list[Cell]]:
    """Yield the header, then a row for each student. The term grade is out of 100."""
    yield ["student", "name", "term_grade", *(column.name for column in columns), "notes"]
    for line in lines:
        grade = None if line.share is None else rounded(100 * line.share)
        row = line.member.row
        yield [row.id, row.name, grade, *line.cells.values(), "; ".join(line.notes)]
