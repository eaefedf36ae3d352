"""Which of one student's submissions counts: the latest that can be graded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby

from mixbook.grading.records.results import Status
from mixbook.grading.records.senders import Sent
from mixbook.grading.records.verdicts import Summary


class Age(Enum):
    """How an arrival stands to those before it."""

    LATER = auto()  # by the LMS's own numbers
    UNDATED = auto()  # new to the folder, and nothing says when it was handed in
    AGAIN = auto()  # seen before: an old download, or a student who went back to it
    OLD = auto()


@dataclass
class _Timeline:
    """What has come so far, and the work that the LMS's numbers show to be its latest."""

    seen: set[object] = field(default_factory=set)
    sequence: int = 0
    latest: object = None

    def add(self, work: object, sequence: int) -> Age:
        age = Age.AGAIN if work in self.seen else Age.UNDATED
        self.seen.add(work)
        if not sequence:
            return age
        if sequence < self.sequence or work == self.latest:
            age = Age.OLD
        elif 0 < self.sequence < sequence:
            age = Age.LATER
        if sequence >= self.sequence and (age != Age.AGAIN or not self.sequence):
            self.sequence, self.latest = sequence, work
        return age


@dataclass(frozen=True)
class Trouble:
    """Work that cannot be graded. `contents` has the digests of its notebooks."""

    sent: Sent
    status: Status
    reason: str
    contents: frozenset[str]


@dataclass
class Standing:
    """The work that counts, and what casts doubt on it.

    Attributes
    ----------
    trouble
        The last thing handed in, if it cannot be graded.
    returned
        An earlier version that came again, with nothing to say that it is the later.
    undated
        Work, and other answers that replaced it only because their batch was graded later.
    """

    counted: Sent | None = None
    trouble: Trouble | None = None
    returned: Sent | None = None
    undated: tuple[Sent, Sent] | None = None
    is_chosen: bool = False


class _Reader:
    """Goes through one student's batches in order."""

    def __init__(self, sent: Sequence[Sent], summaries: Mapping[str, Summary]) -> None:
        self.summaries, self.standing = summaries, Standing()
        self.usable, self.everything = _Timeline(), _Timeline()
        self.versions: set[tuple[object, int]] = set()
        self.has_answers = any(s.notebook and not s.is_blank for s in map(self.summary, sent))

    def summary(self, sent: Sent) -> Summary:
        return self.summaries[sent.arrival.submission]

    def work(self, sent: Sent) -> object:
        return self.summary(sent).notebook, sent.arrival.helpers

    def is_usable(self, sent: Sent) -> bool:
        summary = self.summary(sent)
        return bool(summary.notebook) and not (summary.is_blank and self.has_answers)

    def read(self, batch: Sequence[Sent]) -> None:
        """Take what one batch held for the student, which may have come under several names."""
        if all(sent.arrival.sequence for sent in batch):
            for sent in sorted(batch, key=lambda sent: sent.arrival.sequence):
                self._read([sent])
        else:
            self._read(batch)

    def _read(self, batch: Sequence[Sent]) -> None:
        usable = list(filter(self.is_usable, batch))
        several = [sent for sent in batch if self.summary(sent).status == Status.AMBIGUOUS]
        if len({self.summary(sent).answers for sent in usable}) > 1 or (usable and several):
            usable += several
            names = ", ".join(name for sent in usable for name, _ in sent.arrival.files)
            reason = f"different attempts, of which one must be kept: {names}"
            contents = frozenset().union(*(sent.arrival.contents for sent in usable))
            self._refuse(Trouble(usable[0], Status.AMBIGUOUS, reason, contents))
        elif usable:
            self._take(usable[-1])
        for sent in () if usable else batch:
            summary = self.summary(sent)
            if summary.status != Status.MISSING:
                reason = "the notebook holds no answers" if summary.is_blank else summary.reason
                self._refuse(Trouble(sent, summary.status, reason, sent.arrival.contents))

    def _refuse(self, trouble: Trouble) -> None:
        arrival = trouble.sent.arrival
        age = self.everything.add((trouble.contents, arrival.problem), arrival.sequence)
        if age in (Age.LATER, Age.UNDATED):
            self.standing.trouble = trouble

    def _take(self, sent: Sent) -> None:
        now, work, sequence = self.standing, self.work(sent), sent.arrival.sequence
        is_latest = self.everything.add(work, sequence) in (Age.LATER, Age.UNDATED)
        # The instructor has removed all but one of several notebooks.
        is_kept = now.trouble and self.summary(sent).notebook in now.trouble.contents
        if is_latest or (is_kept and (work, sequence) not in self.versions):
            now.trouble = None
        self.versions.add((work, sequence))
        age = self.usable.add(work, sequence)
        if now.counted and work == self.work(now.counted):
            if sequence >= now.counted.arrival.sequence:
                now.counted = sent  # for its late flag, which an extension may have cleared
            now.returned = None
        elif not now.counted or age in (Age.LATER, Age.UNDATED):
            if age == Age.LATER:
                now.undated = None
            elif now.counted and self.summary(now.counted).answers != self.summary(sent).answers:
                now.undated = now.counted, sent
            now.counted, now.returned, now.is_chosen = sent, None, False
        elif age == Age.AGAIN and not now.is_chosen:
            now.returned = sent


def standing(
    sent: Sequence[Sent], summaries: Mapping[str, Summary], chosen: Sequence[tuple[str, int]]
) -> Standing:
    """Return a student's standing. A choice by the instructor holds until new work comes."""
    reader = _Reader(sent, summaries)
    batches = {number: list(batch) for number, batch in groupby(sent, lambda each: each.batch)}
    latest: dict[str, Sent] = {}
    for number in sorted({*batches, *(last for _, last in chosen)}):
        if batch := batches.get(number):
            reader.read(batch)
            latest |= {each.arrival.submission: each for each in batch}
        for submission, last in chosen:
            if last == number and submission in latest and summaries[submission].notebook:
                reader.standing = Standing(latest[submission], is_chosen=True)
    return reader.standing
