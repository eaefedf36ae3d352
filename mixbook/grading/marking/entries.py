"""From what a marker types to a mark. Whatever is unclear is refused, never guessed."""

import re
from dataclasses import astuple, dataclass

from mixbook.grading.records.results import Mark

# "1,000" may be one or a thousand.
NUMBER = r"\d{1,6}(?:\.\d{1,17}|,\d{1,2})?|\.\d{1,17}"
POINTS = re.compile(rf"({NUMBER})(?:\s*/\s*({NUMBER}))?")
LONGEST_COMMENT = 20_000


class Refused(Exception):
    """An entry that is not saved because of what is in one `box`."""

    def __init__(self, box: str, message: str) -> None:
        super().__init__(message)
        self.box = box


class Conflict(Exception):
    """A box was changed here and, differently, somewhere else."""


@dataclass(frozen=True)
class Entry:
    """The text of the three boxes of one task or written answer."""

    score: str
    extra_credit: str
    comment: str

    @classmethod
    def of(cls, mark: Mark) -> "Entry":
        """Return the boxes that show a mark."""
        return cls(_shown(mark.score), _shown(mark.extra_credit or None), mark.comment)

    def mark(self, points: float, total: float) -> Mark:
        """Return the mark for a part worth `points` in an assignment worth `total`."""
        if len(self.comment) > LONGEST_COMMENT:
            raise Refused("comment", f"A comment can have {LONGEST_COMMENT:,} characters at most.")
        return Mark(
            _points("score", self.score, points),
            _points("extra_credit", self.extra_credit, total) or 0.0,
            self.comment.encode(errors="replace").decode() if self.comment.strip() else "",
        )


def _shown(value: float | None) -> str:
    return "" if value is None else f"{value:.10f}".rstrip("0").rstrip(".")


def _points(box: str, text: str, most: float) -> float | None:
    if not (text := text.strip()):
        return None
    if match := POINTS.fullmatch(text):
        value, out_of = (float(part.replace(",", ".")) for part in match.groups(str(most)))
        if value <= most == out_of:
            return value
    raise Refused(box, f"“{text[:40]}” is not a number from 0 to {most:g}.")


def merged(seen: Entry, typed: Entry, stored: Entry) -> Entry:
    """Return `stored` with the boxes that a tab changed from `seen` to `typed`."""
    boxes = list(zip(astuple(seen), astuple(typed), astuple(stored), strict=True))
    if any(len(set(versions)) == 3 for versions in boxes):
        raise Conflict
    return Entry(*(theirs if mine == before else mine for before, mine, theirs in boxes))
