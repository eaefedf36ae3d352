"""The history of marks and flags in a form that copies of a folder share, and its three-way merge.

What a set of edits comes to depends on the set alone. A merge is therefore a union, and gives the
same result when it is repeated or made in the other direction.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

from mixbook.grading.records.gradebook import Gradebook
from mixbook.grading.records.store import digest
from mixbook.grading.records.verdicts import scaled

FLAG = ""  # stands for the part in an edit of the flag
LISTS = ("mark", "flag")
# For each box of a mark, the values that it has been given: more than one in a conflict.
Boxes = tuple[frozenset[Any], ...]


@dataclass(frozen=True)
class Edit:
    """One saved mark or flag.

    Attributes
    ----------
    values
        The score, the extra credit, the comment and whether the mark is stale; or the flag alone.
    points
        What the score was out of.
    replaces
        The ids of all the edits of this part that were known, on the same students' work, when
        this one was saved.
    """

    id: str
    submission: str
    part: str
    values: tuple[Any, ...]
    points: float = 0
    replaces: tuple[str, ...] = ()

    def out_of(self, points: float) -> "Edit":
        """Return the edit with its score scaled to the part's present points."""
        score, *rest = self.values
        return replace(self, values=(scaled(score, self.points, points), *rest), points=points)


def _saved(book: Gradebook, name: str) -> Iterator[dict[str, Any]]:
    """Yield the rows that were added to one list since the last merge."""
    rows = book.db.execute(
        f"SELECT saved.*, tag FROM mixbook_{name} AS saved "
        "LEFT JOIN mixbook_tag AS t ON list = :name AND t.number = saved.number "
        "WHERE saved.number > coalesce((SELECT number FROM mixbook_merged WHERE list = :name), 0) "
        "ORDER BY saved.number",
        {"name": name},
    )
    columns = [each[0] for each in rows.description]
    return (dict(zip(columns, row, strict=True)) for row in rows.fetchall())


def _unmerged(book: Gradebook) -> Iterator[tuple[Edit, list[str]]]:
    """Yield each edit since the last merge, with the submissions whose marks it replaced."""
    for row in _saved(book, "mark"):
        submission, part, seen = row["submission"], row["part"], book.seen(row["number"])
        extra_credit, comment = row["extra_credit"] or 0.0, row["comment"] or ""
        values = (row["score"], extra_credit, comment, bool(row["is_stale"]))
        # A mark from format 1 has seen nothing, and its number differs between copies.
        place = (row["number"], row["tag"]) if seen else None
        now = book.parts(submission).get(part)
        points = now.points if now and row["points"] is None else row["points"] or 0
        yield Edit(digest(submission, part, values, place), submission, part, values, points), seen
    for row in _saved(book, "flag"):
        submission, flag = row["submission"], (bool(row["flagged"]),)
        name = digest(submission, flag, row["number"], row["tag"])
        yield Edit(name, submission, FLAG, flag), book.sources(submission)


def read_edits(book: Gradebook) -> list[Edit]:
    """Return every edit that a gradebook knows, each after those that it replaces."""
    edits = []
    for (text,) in book.db.execute("SELECT edit FROM mixbook_edit ORDER BY rowid"):
        name, submission, part, values, points, replaces = json.loads(text)
        edits.append(Edit(name, submission, part, tuple(values), points, tuple(replaces)))
    known = defaultdict(list)
    for edit in edits:
        known[edit.submission, edit.part].append(edit.id)
    for edit, seen in _unmerged(book):
        replaces = tuple(name for each in seen for name in known[each, edit.part])
        edits.append(replace(edit, replaces=replaces))
        known[edit.submission, edit.part].append(edit.id)
    return edits


def write_edits(book: Gradebook, edits: Iterable[Edit]) -> None:
    """Store the edits as accounting for every mark and flag that has been saved so far."""
    book.db.execute("DELETE FROM mixbook_edit")
    rows = ([json.dumps(astuple(edit))] for edit in edits)
    book.db.executemany("INSERT INTO mixbook_edit VALUES (?)", rows)
    for name in LISTS:
        book.db.execute(
            f"REPLACE INTO mixbook_merged SELECT ?, coalesce(max(number), 0) FROM mixbook_{name}",
            (name,),
        )


def _box(base: frozenset[Any], ours: frozenset[Any], theirs: frozenset[Any]) -> frozenset[Any]:
    if ours == base:
        return theirs
    return ours if theirs == base else ours | theirs


def outcome(edits: Sequence[Edit], fits: Callable[[Edit], bool], blank: tuple[Any, ...]) -> Boxes:
    """Return what the edits of one part come to.

    As on the marking page, edits that `fit` the answer go before those made on another version.
    Edits that did not know of each other are merged box by box, against what both did know.
    """
    usable = list(filter(fits, edits)) or edits
    replaced = {name for edit in usable for name in edit.replaces}
    latest = sorted((edit for edit in usable if edit.id not in replaced), key=lambda e: e.id)
    boxes = tuple(frozenset([value]) for value in (latest[0].values if latest else blank))
    known = set(latest[0].replaces if latest else ())
    for edit in latest[1:]:
        common = known.intersection(edit.replaces)
        base = outcome([each for each in edits if each.id in common], fits, blank)
        boxes = tuple(map(_box, base, boxes, (frozenset([value]) for value in edit.values)))
        known.update(edit.replaces)
    return boxes


def agreement(last: Edit, related: Sequence[Edit], boxes: Boxes) -> list[Edit]:
    """Return an edit that joins those which did not know of each other, if they are no conflict.

    What either side changes afterwards is then a change to an agreed mark.
    """
    names = tuple(sorted(edit.id for edit in related))
    if any(len(box) > 1 for box in boxes) or {last.id, *last.replaces}.issuperset(names):
        return []
    values = tuple(value for (value,) in boxes)
    return [replace(last, id=digest(names, values), values=values, replaces=names)]
