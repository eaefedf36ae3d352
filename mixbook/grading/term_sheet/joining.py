"""Recognising one student in several folders, and never guessing between two."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from mixbook.grading.intake.matching import Matcher, unpadded
from mixbook.grading.intake.owners import Owner, telling_words
from mixbook.grading.intake.roster import Roster, Row
from mixbook.grading.term_sheet.columns import Column

IDS = ("number", "login", "email", "lms_id")


@dataclass(eq=False)
class Member:
    """One student of the term.

    Attributes
    ----------
    row
        All the ids that the folders know. Of the LMS's, only Canvas's lasts a term.
    keys
        The student's row in each assignment that has one.
    is_listed
        Whether a roster has the student.
    listings
        The student's row in each roster, as it is written there.
    may_be
        The students whose work this could be, if it is not known to be someone else's.
    """

    row: Row
    keys: dict[str, str] = field(default_factory=dict)
    is_listed: bool = False
    listings: list[Row] = field(default_factory=list)
    may_be: list["Member"] = field(default_factory=list)

    @property
    def ids(self) -> dict[str, str]:
        """The ids by kind, in a form that a spreadsheet's changes do not affect."""
        given = ((kind, getattr(self.row, kind)) for kind in IDS)
        return {kind: text.casefold().lstrip("0") or "0" for kind, text in given if text}

    def differs(self, other: "Member") -> bool:
        """Whether the most lasting kind of id that both have shows two people."""
        own, theirs = self.ids, other.ids
        shared = [kind for kind in ("lms_id", *IDS) if kind in own and kind in theirs]
        return bool(shared) and own[shared[0]] != theirs[shared[0]]

    def absorb(self, other: "Member") -> None:
        """Take another folder's row as this student's."""
        new = {kind: getattr(other.row, kind) for kind in (*IDS, "name")}
        added = {kind: text for kind, text in new.items() if not getattr(self.row, kind)}
        self.row = replace(self.row, **added, cells=other.row.cells | self.row.cells)
        self.keys |= other.keys
        self.listings += other.listings

    def row_for(self, system: str) -> Row:
        """Return the ids for one LMS: its own if a roster has them, or else the instructor's."""
        kinds = ("number", "login", "email")
        own = [row for row in self.listings if row.system == system]
        if not any(getattr(row, kind) for row in own for kind in kinds):
            own += [row for row in self.listings if not row.system]
        ids = {kind: next(filter(None, (getattr(r, kind) for r in own)), "") for kind in kinds}
        if not any(row.system and row.number for row in own):
            # A spreadsheet may have dropped zeros that another roster has kept.
            number = ids["number"] or self.row.number * (not any(ids.values()))
            same = (r.number for r in self.listings if unpadded(r.number) == unpadded(number))
            ids["number"] = max(same, key=len, default="")
        first = own[0] if own else Row("", self.row.name)
        return replace(first, number=ids["number"], login=ids["login"], email=ids["email"])


def _member(row: Row, keys: dict[str, str], is_listed: bool) -> Member:
    return Member(
        replace(row, lms_id=row.lms_id * row.lms_id.isdigit()), keys, is_listed, [row] * is_listed
    )


def _rows(column: Column, listed: bool) -> Iterator[Member]:
    for key, person in column.term.people.items():
        student, row = person.student, column.term.roster.rows.get(key)
        if bool(row) == listed:
            row = replace(row or Row(key), name=student.name, lms_id=student.lms_id)
            yield _member(row, {column.name: key}, listed)


class Index:
    """Finds the members that an id or a name could mean."""

    def __init__(self, members: Sequence[Member], assignment: str = "none") -> None:
        self.members = list(members)
        self.by_id: dict[tuple[bool, str], list[Member]] = defaultdict(list)
        rows = {}
        for number, member in enumerate(members):
            row = member.row
            for kind, text in member.ids.items():
                self.by_id[kind == "lms_id", text].append(member)
            if not (member.is_listed or row.name):  # the name of its file is all that is known
                label = telling_words(row.id, next(iter(member.keys)))
                row = replace(row, name=" ".join(label), login=row.id)
            rows[str(number)] = replace(row, lms_id="")
        self.matcher = Matcher(Roster(rows), assignment)

    def named(self, text: str) -> list[Member]:
        """Return the members who have this id or name."""
        return [self.members[i] for i in sorted(map(int, self.matcher.candidates(Owner(text))))]

    def with_an_id_of(self, other: Member) -> list[Member]:
        """Return the members who share an id with another folder's row."""
        found = (self.by_id.get((kind == "lms_id", text), ()) for kind, text in other.ids.items())
        shared = dict.fromkeys(member for each in found for member in each)
        return [member for member in shared if not member.differs(other)]


def _join(members: list[Member], rows: list[Member], column: Column) -> None:
    """Add the rows of one folder to the members: by id, and then by a name that is one's only."""
    index, name = Index(members, column.name), column.name
    unsure = set(column.ownerless) - column.term.roster.rows.keys()
    unsure |= {key for key, person in column.term.people.items() if person.may_be}
    by_key = {member.keys[name]: member for member in members if name in member.keys}
    by_id = {row: index.with_an_id_of(row) for row in rows}
    taken = {member for found in by_id.values() for member in found}
    candidates: dict[Member, list[Member]] = {}
    claims: dict[Member, list[Member]] = defaultdict(list)
    for row in rows:
        by_name = (
            each for each in index.named(row.row.name or row.row.id) if not each.differs(row)
        )
        # A roster that has a student by id lists their namesake as someone else.
        candidates[row] = by_id[row] or [m for m in by_name if not (row.is_listed and m in taken)]
        for member in candidates[row]:
            claims[member].append(row)
    for row, found in candidates.items():
        key = row.keys[name]
        rivals = (
            [each for each in claims[found[0]] if by_id[each] or not by_id[row]] if found else []
        )
        if len(found) == 1 and rivals == [row] and name not in found[0].keys and key not in unsure:
            found[0].absorb(row)
        else:
            may_be = [by_key[each] for each in sorted(column.term.people[key].may_be)]
            row.may_be = list(dict.fromkeys([*found, *may_be]))
            members.append(row)


def join(columns: Sequence[Column], roster: Roster) -> list[Member]:
    """Return everyone in `roster` or in any folder.

    Rosters come before the work that fits none, and those with more ids before those with fewer,
    so the result does not depend on the order of the folders.
    """
    members = [_member(row, {}, True) for row in roster.rows.values()]
    for listed in (True, False):
        folders = [(list(_rows(column, listed)), column) for column in columns]
        folders.sort(key=lambda pair: -max((len(row.ids) for row in pair[0]), default=0))
        for rows, column in folders:
            _join(members, rows, column)
    return members
