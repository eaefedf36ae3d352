"""All that a folder was given: the batches in order, the roster and the instructor's decisions."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from mixbook.grading.intake.matching import for_work
from mixbook.grading.intake.owners import Owner
from mixbook.grading.intake.roster import Roster, read_roster
from mixbook.grading.records.results import Student, Submission
from mixbook.grading.records.rules import Rules
from mixbook.grading.records.store import Store, digest, read_json, write_json

Files = tuple[tuple[str, str], ...]  # each file's name, and the digest under which it is kept


@dataclass(frozen=True)
class Arrival:
    """A submission as one batch held it. The fields are those of `Submission`.

    `submission` is its permanent id: the same work under the same name has it in every batch.
    The owner of a migrated one is the student that format 1 had made of that name.
    """

    submission: str
    owner: Owner
    files: Files = ()
    helpers: Files = ()
    late: bool = False
    problem: str = ""
    notes: tuple[str, ...] = ()
    sequence: int = 0
    is_migrated: bool = False
    timestamp: str = ""

    @classmethod
    def kept(cls, store: Store, given: Submission) -> "Arrival":
        """Copy a submission's files into the store."""
        files = tuple((name, store.keep(path)) for name, path in given.files)
        helpers = tuple(sorted((name, store.keep(path)) for name, path in given.helpers))
        owner = Owner(given.student.id, given.student.name, given.student.lms_id)
        contents = sorted(content for _, content in files)
        author = ["team", given.team] if given.team else [owner.label, owner.lms_id]
        submission = digest(author, contents, helpers, given.problem)
        return cls(
            *(submission, owner, files, helpers),
            *(given.late, given.problem, given.notes, given.sequence),
            timestamp=given.timestamp,
        )

    @property
    def key(self) -> str:
        """The submission and its owner, since a group's members may each have a copy of it."""
        return f"{self.submission} {self.owner.label}"

    @property
    def contents(self) -> frozenset[str]:
        """The digests of the notebooks."""
        return frozenset(content for _, content in self.files)

    def opened(self, store: Store, student: Student) -> Submission:
        """Return the submission, to be read from the store."""
        files = tuple((name, store.file(content)) for name, content in self.files)
        helpers = tuple((name, store.file(content)) for name, content in self.helpers)
        return Submission(student, files, self.late, self.problem, self.notes, helpers)

    def is_whole(self, store: Store) -> bool:
        """Whether the store has the files. Format 1 kept only a notebook that it had graded."""
        kept = all(store.file(content).exists() for _, content in (*self.files, *self.helpers))
        return kept and bool(self.files or not self.is_migrated)


@dataclass
class Batch:
    """One download, with the name of its file or folder."""

    source: str
    arrivals: list[Arrival]
    is_dropped: bool = False


@dataclass
class History:
    """Batches are numbered from 1. `dropped` and `chosen` give the last batch at that decision.

    Attributes
    ----------
    roster
        The digest of the kept roster.
    dropped
        The `Arrival.key` of the work that is left out, unless it comes again.
    chosen
        For each choice of the work that counts, the submission and the last batch.
    matched
        The student or group that the instructor has named for each sender, as the roster then
        had them.
    group_work, canvas_column, lms_max
        The options of those names.
    worksheets
        The last batch when each of Moodle's worksheets was given, and its digest.
    rules
        The assignment's part of ``course.yml``. Without them, each verdict's points count.
    late
        By submission, the days late or the time of handing in that the instructor has stated.
    """

    batches: list[Batch] = field(default_factory=list)
    roster: str = ""
    dropped: dict[str, int] = field(default_factory=dict)
    chosen: list[tuple[str, int]] = field(default_factory=list)
    matched: dict[str, Owner] = field(default_factory=dict)
    group_work: bool = False
    canvas_column: str = ""
    lms_max: float | None = None
    worksheets: list[tuple[int, str]] = field(default_factory=list)
    rules: Rules | None = None
    late: dict[str, int | str] = field(default_factory=dict)

    @classmethod
    def load(cls, store: Store) -> "History":
        """Return a folder's history, which is empty for a new folder."""
        data = read_json(store.records / "history.json") or {}
        batches = [
            Batch(**each | {"arrivals": list(map(_arrival, each["arrivals"]))})
            for each in data.get("batches", ())
        ]
        chosen = [(submission, last) for submission, last in data.get("chosen", ())]
        matched = {key: Owner(**each) for key, each in data.get("matched", {}).items()}
        data["worksheets"] = list(map(tuple, data.get("worksheets", ())))
        data["rules"] = Rules(**data["rules"]) if data.get("rules") else None
        return cls(**data | {"batches": batches, "chosen": chosen, "matched": matched})

    def save(self, store: Store) -> None:
        """Replace the stored history in one step."""
        write_json(store.records / "history.json", asdict(self))

    def add(self, source: str, arrivals: Iterable[Arrival]) -> None:
        """Add a batch, unless it only repeats the last one, as a resumed run does."""
        batch = Batch(source, list(arrivals))
        is_repeat = self.batches and self.batches[-1] == batch
        if batch.arrivals and (not is_repeat or len(self.batches) in self.dropped.values()):
            self.batches.append(batch)

    def arrivals(self) -> Iterator[tuple[int, Arrival]]:
        """Yield every arrival in order, dropped or not, with the number of its batch."""
        for number, batch in enumerate(self.batches, start=1):
            for arrival in batch.arrivals:
                yield number, arrival

    def is_dropped(self, number: int, arrival: Arrival) -> bool:
        """Whether the instructor has left out this arrival of a batch."""
        is_early = number <= self.dropped.get(arrival.key, 0)
        return is_early or self.batches[number - 1].is_dropped

    def _read(self, store: Store, content: str) -> Roster:
        batches = (batch for batch in self.batches if not batch.is_dropped)
        owners = {arrival.owner for batch in batches for arrival in batch.arrivals}
        return for_work(read_roster(store.file(content)), owners, store.assignment)

    def read_roster(self, store: Store) -> Roster:
        """Return the stored roster, which may be empty."""
        return self._read(store, self.roster) if self.roster else Roster()

    def set_roster(self, store: Store, content: str) -> None:
        """Make a kept file the roster. A worksheet's times outlast it as the roster."""
        self.roster, given = content, (len(self.batches), content)
        rows = read_roster(store.file(content)).rows if content else {}
        if any(row.submitted for row in rows.values()) and given not in self.worksheets:
            self.worksheets.append(given)

    def read_worksheets(self, store: Store) -> list[tuple[int, Roster]]:
        """Return each worksheet of this assignment, with the last batch when it was given."""
        given = ((batch, self._read(store, content)) for batch, content in self.worksheets)
        return [(batch, worksheet) for batch, worksheet in given if not worksheet.is_foreign]


def _arrival(data: dict[str, Any]) -> Arrival:
    data |= {key: tuple(map(tuple, data[key])) for key in ("files", "helpers")}
    data |= {"owner": Owner(**data["owner"]), "notes": tuple(data["notes"])}
    return Arrival(**data)
