"""Recognising work that has come again under another name, so that it is counted once."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from mixbook.grading.intake.matching import Matcher
from mixbook.grading.intake.owners import Owner, is_anonymous, telling_words
from mixbook.grading.intake.roster import Roster, Row, safe_id
from mixbook.grading.records.history import Arrival
from mixbook.grading.records.store import digest


@dataclass(frozen=True)
class Sender:
    """Whoever sent a piece of work. `key` tells senders apart, and never changes."""

    key: str
    owner: Owner
    is_migrated: bool = False

    @classmethod
    def of(cls, arrival: Arrival, assignment: str) -> "Sender":
        """Return the sender that an arrival's own name gives."""
        owner = arrival.owner
        key = owner.label
        # Two files called homework.ipynb may well be two students'.
        if not (owner.lms_id or telling_words(owner.label, assignment)):
            key += "/" + digest(sorted(arrival.contents))
        return cls(key, owner, arrival.is_migrated)

    @property
    def full_key(self) -> str:
        """A key that tells migrated work from whatever comes later under the same id."""
        return f"{self.key}/{self.owner.name}" if self.is_migrated else self.key

    @property
    def is_nameless(self) -> bool:
        """Whether the name says nothing of who this is."""
        return self.key != self.owner.label or is_anonymous(self.owner)


@dataclass(frozen=True)
class Sent:
    """An arrival, the number of its batch and its sender."""

    batch: int
    arrival: Arrival
    sender: Sender


def _regrouped(everything: Sequence[Sent]) -> Iterator[Sent]:
    """Give a file to the owner that its path was last read as having.

    The roster helps to tell a student's folder from a section's, so two readings can differ.
    A folder that has turned out to hold several students' work is left out.
    """
    latest = {file: sent for sent in everything for file in sent.arrival.files}
    for sent in everything:
        label, files = sent.arrival.owner.label, sent.arrival.files
        heirs = {latest[file].sender for file in files}
        is_reread = all(latest[file].batch > sent.batch and label in file[0] for file in files)
        if not files or not is_reread or sent.sender in heirs:
            yield sent
        elif len(heirs) == 1:
            yield replace(sent, sender=heirs.pop())


def _unmigrated(everything: Sequence[Sent], assignment: str) -> Iterator[Sent]:
    """Give a migrated notebook its own name back, once its download has been given again."""
    migrated = [sent.arrival for sent in everything if sent.sender.is_migrated]
    rows = {
        each.owner.label: Row(each.owner.label, each.owner.name, each.owner.label)
        for each in migrated
    }
    matcher = Matcher(Roster(rows), assignment)
    # The same bytes are not enough: a classmate may have handed in a copy.
    heirs: dict[tuple[str, str], Sender] = {}
    for sent in everything if migrated else ():
        if not sent.sender.is_migrated:
            owner = sent.sender.owner
            for name in {safe_id(owner.label), owner.lms_id, *matcher.candidates(owner)} - {""}:
                for content in sent.arrival.contents:
                    heirs.setdefault((name, content), sent.sender)
    for sent in everything:
        owner, heir = sent.sender.owner, None
        if sent.sender.is_migrated and sent.arrival.files:
            names = (owner.lms_id, owner.label, re.sub(r"~\d+$", "", owner.label))
            found = (heirs.get((name, sent.arrival.files[0][1])) for name in names)
            heir = next(filter(None, found), None)
        yield replace(sent, sender=heir) if heir else sent


def after_renaming(
    everything: Sequence[Sent], matcher: Matcher, placed: Collection[Sender]
) -> Iterator[Sent]:
    """Give work that fits no student to the name under which the same file came later."""
    batches: dict[Sender, set[int]] = defaultdict(set)
    senders: dict[int, set[Sender]] = defaultdict(set)
    first: dict[frozenset[str], dict[Sender, Sent]] = defaultdict(dict)
    for sent in everything:
        batches[sent.sender].add(sent.batch)
        senders[sent.batch].add(sent.sender)
        if sent.arrival.files and (sent.sender in placed or not matcher.roster):
            first[sent.arrival.contents].setdefault(sent.sender, sent)

    @cache
    def is_same_download(earlier: int, later: int) -> bool:
        return 2 * len(senders[earlier] & senders[later]) >= len(senders[earlier])

    def is_heir(old: Sent, new: Sent) -> bool:
        before, after = old.sender.owner, new.sender.owner
        if new.batch <= old.batch or batches[old.sender] & batches[new.sender]:
            return False
        if is_anonymous(before):
            return old.arrival.sequence == new.arrival.sequence
        if before.lms_id and after.lms_id:
            return False
        is_candidate = bool(matcher.candidates(before) & matcher.candidates(after))
        return old.sender.is_nameless or is_candidate or is_same_download(old.batch, new.batch)

    renamed: dict[Sender, tuple[Sent, str]] = {}
    for old in everything:
        # Without a roster, any name at all may be a student's, and the later file a copy.
        is_loose = old.sender not in placed if matcher.roster else old.sender.is_nameless
        if is_loose and old.sender not in renamed:
            heirs = [new for new in first[old.arrival.contents].values() if is_heir(old, new)]
            if len(heirs) == 1:
                renamed[old.sender] = heirs[0], old.arrival.submission
    for sent in everything:
        heir, submission = renamed.get(sent.sender, (None, ""))
        if heir and (sent.batch < heir.batch or sent.arrival.submission == submission):
            yield replace(sent, sender=heir.sender)
        else:
            yield sent


def with_senders(arrivals: Sequence[tuple[int, Arrival]], assignment: str) -> list[Sent]:
    """Return the arrivals, each with the sender that the later batches show it to have."""
    everything = [Sent(batch, each, Sender.of(each, assignment)) for batch, each in arrivals]
    return list(_unmigrated(list(_regrouped(everything)), assignment))
