"""The class as it stands: a pure function of the history, the roster and the verdicts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from mixbook.course import CourseError
from mixbook.grading.intake.roster import Roster
from mixbook.grading.records.attribution import Person, attribute
from mixbook.grading.records.history import Arrival, History
from mixbook.grading.records.lateness import Clock, Names
from mixbook.grading.records.results import Status, Student
from mixbook.grading.records.rules import Rules
from mixbook.grading.records.senders import Sent
from mixbook.grading.records.standing import Standing, standing
from mixbook.grading.records.store import Store
from mixbook.grading.records.verdicts import Change, Summary, load_verdict


@dataclass(frozen=True)
class Record:
    """One row of the grades, without the marks. A row with no `submission` has its own status."""

    student: Student
    submission: str = ""
    status: Status = Status.MISSING
    reason: str = "no notebook was handed in"
    late: bool = False
    notes: tuple[str, ...] = ()
    group: str = ""
    days_late: int | None = 0
    penalty: float = 0.0


@dataclass
class Term:
    """Everything that the reports need, but for the marks and the students' text.

    `people`, `standings` and `records` are by student, and `summaries` by submission. Under a late
    policy, `undated` has the students whose work has no time, and `unused_extensions` the ids in
    ``course.yml`` that name no one student.
    """

    history: History = field(default_factory=History)
    roster: Roster = field(default_factory=Roster)
    people: dict[str, Person] = field(default_factory=dict)
    standings: dict[str, Standing] = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)
    summaries: dict[str, Summary] = field(default_factory=dict)
    tests: list[Sent] = field(default_factory=list)
    undated: list[str] = field(default_factory=list)
    unused_extensions: list[str] = field(default_factory=list)

    def sources(self) -> dict[str, set[str]]:
        """Return, for each submission, those whose marks it takes: all by the same students."""
        counted: dict[str, set[str]] = defaultdict(set)
        replaced: dict[str, set[str]] = defaultdict(set)
        for key, person in self.people.items():
            own = {sent.arrival.submission for sent in (*person.sent, *person.dropped)}
            for each in own:
                (counted if each == self.records[key].submission else replaced)[each] |= own
        return {each: {each} for each in self.summaries} | replaced | counted

    def changes(self) -> Iterator[tuple[Student, Change]]:
        """Yield each stored score of the work that counts that a later key or grader changed."""
        for key, person in self.people.items():
            now = self.standings[key]
            if not (shown := now.counted or (now.trouble and now.trouble.sent)):
                continue
            # The same notebook may have come before under another name, or have been migrated.
            same = [s.arrival for s in person.sent if s.arrival.contents & shown.arrival.contents]
            counted = self.summaries[shown.arrival.submission]
            found = [each for arrival in same for each in self._changes(arrival, counted)]
            unique = {(each.run, each.part): each for each in (*found, *counted.changes)}
            for change in sorted(unique.values(), key=lambda each: each.run):
                yield person.student, change

    def _changes(self, arrival: Arrival, counted: Summary) -> list[Change]:
        changes = list(self.summaries[arrival.submission].changes)
        # Format 1 kept no modules, without which its notebook may score less than it now counts.
        last = {change.part: i for i, change in enumerate(changes)} if arrival.is_migrated else {}
        for name in last.keys() & counted.parts.keys():
            changes[last[name]] = changes[last[name]]._replace(new=counted.parts[name].automatic)
        return [change for change in changes if change.old != change.new]

    def batch_name(self, number: int) -> str:
        """Return a batch's number and the name of its download."""
        source = self.history.batches[number - 1].source
        return f"batch {number} ({source})" if source else f"batch {number}"


def _record(term: Term, store: Store, person: Person, now: Standing) -> Record:
    student, notes = person.student, list(person.notes)
    row = term.roster.rows.get(student.id)
    if not (shown := now.counted or (now.trouble and now.trouble.sent)):
        reason = "the work was left out with --drop or --drop-batch"
        reason = reason if person.dropped else Record.reason
        return Record(student, reason=reason, notes=tuple(dict.fromkeys(notes)))
    late = shown.arrival.late or bool(row and row.late)
    notes = list(dict.fromkeys([*notes, *shown.arrival.notes]))
    if not now.counted:
        assert now.trouble
        return Record(student, "", now.trouble.status, now.trouble.reason, late, tuple(notes))
    if now.trouble:
        batch = term.batch_name(now.trouble.sent.batch)
        notes.append(f"the earlier grade stands; {batch} could not be graded: {now.trouble.reason}")
    if now.returned:
        notes.append(
            f"an earlier version came again in {term.batch_name(now.returned.batch)}, and the "
            "resubmission stands; if the student has gone back to it, export with "
            f"--count {student.id}={now.returned.batch}"
        )
    if not shown.arrival.is_whole(store):
        notes.append("the folder lacks this notebook, so it cannot be judged again")
    submission = shown.arrival.submission
    return Record(student, submission, Status.GRADED, "", late, tuple(notes), person.group)


def _summaries(store: Store, history: History) -> Mapping[str, Summary]:
    summaries = {}
    for number, arrival in history.arrivals():
        if arrival.submission in summaries:
            continue
        if verdict := load_verdict(store, arrival.submission):
            summary, rules = verdict.summary(), history.rules
            summaries[arrival.submission] = summary.with_points(rules.points) if rules else summary
        elif not history.is_dropped(number, arrival):
            raise CourseError(f"{arrival.owner.label} has not been judged; run mixbook grade again")
    return summaries


def _add_penalties(term: Term, store: Store, rules: Rules) -> None:
    names = Names(term.people, term.roster, store.assignment)
    clock = Clock(store, term.history, rules, names, term.summaries)
    term.unused_extensions = clock.unused
    sharing = defaultdict(list)
    for key, record in term.records.items():
        sharing[record.submission].append(term.people[key])
    for key, record in term.records.items():
        if counted := term.standings[key].counted:
            found = clock.lateness(term.people[key], counted, sharing[record.submission])
            term.undated += [key] * (not found.is_dated)
            term.records[key] = replace(
                record,
                late=found.days != 0,
                notes=(*record.notes, found.note) if found.note else record.notes,
                days_late=found.days,
                penalty=rules.penalty(found.days or 0),
            )


def derive(store: Store, history: History) -> Term:
    """Work out who made each submission and which one counts."""
    roster = history.read_roster(store)
    found = attribute(history, roster, store.assignment)
    summaries = dict(_summaries(store, history))
    term = Term(history, roster, found.people, summaries=summaries, tests=found.tests)
    for key, person in found.people.items():
        term.standings[key] = standing(person.sent, summaries, history.chosen)
        term.records[key] = _record(term, store, person, term.standings[key])
    if history.rules and history.rules.has_penalty:
        _add_penalties(term, store, history.rules)
    return term
