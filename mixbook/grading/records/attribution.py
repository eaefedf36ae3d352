"""Whose work each submission is, by the stored roster. Nothing here is stored."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count, groupby

from mixbook.grading.intake.matching import Matcher
from mixbook.grading.intake.owners import (
    Owner,
    is_anonymous,
    is_group_name,
    is_participant,
    is_test_student,
    telling_words,
)
from mixbook.grading.intake.roster import Roster, safe_id
from mixbook.grading.records.history import History
from mixbook.grading.records.results import Student
from mixbook.grading.records.senders import Sender, Sent, after_renaming, with_senders
from mixbook.grading.records.store import Store

STATE_MEMBERS = "give a roster with a group column"


@dataclass
class Person:
    """A row of the grades, and all that has come for it. Dropped work is only a source of marks.

    `is_unknown` says that no LMS may be given this grade, since it could reach the wrong student.
    `possible_group` is the name, not the student's own, under which their account sent work.
    `may_be` has the students of the roster whose work a row outside it could hold.
    """

    student: Student
    sent: list[Sent] = field(default_factory=list)
    dropped: list[Sent] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_unknown: bool = False
    possible_group: str = ""
    group: str = ""
    may_be: set[str] = field(default_factory=set)


@dataclass
class Attribution:
    """The class by id, and the work of the LMS's test student, which is left out."""

    people: dict[str, Person]
    tests: list[Sent]


def _certain(everything: Sequence[Sent], matcher: Matcher) -> dict[Sender, str]:
    """Return the roster's id for each sender who can be only that one student."""
    found: dict[Sender, str] = {}
    contested: set[Sender] = set()
    for _, batch in groupby(everything, lambda sent: sent.batch):
        senders = [sent.sender for sent in batch if not matcher.members(sent.sender.owner)]
        keys = matcher.match([each.owner for each in senders if not each.is_migrated])
        for sender in senders:
            key = keys.get(sender.owner)
            if sender.is_migrated:
                former = matcher.former(sender.owner)
                key = former.pop() if len(former) == 1 else None
            if key:
                found.setdefault(sender, key)
            else:
                contested.add(sender)
    # A second account is a second person, so the first keeps the row.
    accounts = {key: row.lms_id for key, row in matcher.roster.items() if row.lms_id.isdigit()}
    certain = {}
    for sender, key in found.items():
        account = sender.owner.lms_id
        is_own = not account or account in (
            matcher.roster[key].lms_id,
            accounts.setdefault(key, account),
        )
        if is_own and sender not in contested:
            certain[sender] = key
    return certain


def _doubt(owner: Owner, matcher: Matcher) -> str:
    """Say why an owner has a row of their own."""
    if is_anonymous(owner):
        return (
            "Canvas hid the name for anonymous grading; once it shows the names, "
            "download the work and grade it again, and the marks will follow"
        )
    if keys := matcher.candidates(owner):
        return f"not matched to the roster: may be {' or '.join(sorted(keys))}"
    if is_group_name(owner.name or owner.label) and not matcher.team(owner):
        return f"a group whose members are unknown; {STATE_MEMBERS}"
    if is_test_student(owner.name):
        return "may be Canvas's test student"
    if matcher.roster and is_participant(owner.lms_id):
        return f"not in the roster; if it is a group, its members are unknown: {STATE_MEMBERS}"
    if keys := matcher.mentioned(owner):
        return f"not in the roster, but has the name of {' or '.join(sorted(keys))} in it"
    if matcher.roster:
        return "not in the roster"
    if not (owner.lms_id or telling_words(owner.label, matcher.assignment)):
        return "the file's name does not say whose it is"
    return ""


class _Class:
    """The rows of the grades, as they are filled."""

    def __init__(self, history: History, matcher: Matcher) -> None:
        self.history, self.matcher, self.roster = history, matcher, matcher.roster
        rows = self.roster.items()
        self.people = {
            key: Person(Student(key, row.name, row.lms_id), group=row.group) for key, row in rows
        }
        self.taken = {key.casefold() for key in self.people}
        self.unlisted: dict[str, Person] = {}

    def target(self, sender: Sender) -> Owner | None:
        """Return whom the instructor has named for a sender."""
        return self.history.matched.get(sender.full_key) or self.history.matched.get(sender.key)

    def torn(self, sender: Sender) -> set[str]:
        """Return the students between whom the roster divides an earlier roster's id and name."""
        owner = self.target(sender) or (sender.owner if sender.is_migrated else None)
        keys = self.matcher.former(owner) if owner else set()
        return keys if owner and len(keys) > 1 and owner.label in keys else set()

    def listed(self, sender: Sender, certain: dict[Sender, str]) -> set[str]:
        """Return the students of the roster who get a sender's grade."""
        if target := self.target(sender):
            is_group = not target.name and target.label not in self.roster
            keys = self.matcher.former(target)
            members = self.matcher.group(target.label) if is_group else set()
            keys = members or (keys if len(keys) == 1 else set())
        else:
            keys = {certain[sender]} if sender in certain else self.matcher.members(sender.owner)
        if self.history.group_work:
            keys = keys.union(*(self.matcher.group(self.roster[key].group) for key in keys))
        return keys

    def own_row(self, sender: Sender) -> Person:
        """Return the row of a sender who is not surely in the roster."""
        target, torn = self.target(sender), self.torn(sender)
        owner = target or sender.owner
        # A Canvas account keeps its id when its name changes.
        names = [target.label if target else sender.key]
        names += [f"/{owner.lms_id}"] * owner.lms_id.isdigit()
        if torn:
            names = [f"/{sender.full_key}"]
        person = next(filter(None, map(self.unlisted.get, names)), None)
        if not person:
            base = safe_id(owner.label) or "_"
            choices = (f"{base}~{n}" if n > 1 else base for n in count(1))
            key = next(each for each in choices if each.casefold() not in self.taken)
            self.taken.add(key.casefold())
            person = self.people[key] = Person(Student(key, owner.name, owner.lms_id))
            person.notes += filter(None, [_doubt(owner, self.matcher)])
            is_stranger = self.roster and not self.matcher.candidates(owner)
            may_be_group = is_participant(owner.lms_id) and bool(is_stranger)
            person.is_unknown = may_be_group or is_anonymous(owner) or bool(torn)
            person.may_be = torn or self.matcher.candidates(sender.owner)
            if torn:
                person.notes = [
                    f"was given to {owner.label} ({owner.name}) under an earlier roster, and may "
                    f"be {' or '.join(sorted(torn))}; export with --match {key}=STUDENT"
                    + ("" if target else ", or grade its download again")
                ]
        self.unlisted |= dict.fromkeys(names, person)
        return person

    def describe(self, person: Person, sender: Sender) -> None:
        """Fill in what the download knows of a student and the roster does not."""
        student, owner = person.student, sender.owner
        row = self.roster.get(student.id)
        if row and not self.matcher.fits(owner, student.id):
            if not (row.lms_id.isdigit() and row.lms_id == owner.lms_id):
                return
            person.possible_group = owner.name
            person.notes.append(
                f"handed in as {owner.name}, which may be a group; its other members are "
                f"unknown and get no grade until you {STATE_MEMBERS}"
            )
        # Moodle's ids differ between assignments, and the roster may be another's worksheet.
        lms_id = student.lms_id if student.lms_id.isdigit() else owner.lms_id or student.lms_id
        person.student = replace(student, name=student.name or owner.name, lms_id=lms_id)

    def add_notes(self) -> None:
        """Tell each student's row of work that may be theirs."""
        for key, person in self.people.items():
            if key not in self.roster and person.sent:
                for other in person.may_be:
                    self.people[other].notes.append(f"the submission {key} may be this student's")
        senders: dict[str, list[str]] = defaultdict(list)
        for key, row in self.roster.items():
            senders[row.group] += [key] * bool(row.group and self.people[key].sent)
        for key, row in self.roster.items():
            if len(senders[row.group]) == 1 and not self.people[key].sent:
                self.people[key].notes.append(
                    f"{senders[row.group][0]} of the same group handed in work under their own "
                    "name; if it is the group's, add --group-work"
                )
        # Moodle numbers groups as it does students, and only a roster tells them apart for sure.
        moodle = [each for each in self.people.values() if is_participant(each.student.lms_id)]
        copies = Counter(each.sent[-1].arrival.submission for each in moodle if each.sent)
        has_copies = max(copies.values(), default=0) > 1  # as older versions give each member
        has_groups = any(is_group_name(each.student.name) for each in moodle)
        if has_groups and not (self.roster or has_copies):
            for person in moodle:
                person.is_unknown = True
                person.notes = [f"a group whose members are unknown; {STATE_MEMBERS}"]


def attribute(history: History, roster: Roster, assignment: str) -> Attribution:
    """Return everyone in the roster, and a row for each sender who is not surely in it."""
    matcher = Matcher(roster, assignment)
    everything = with_senders(list(history.arrivals()), assignment)
    tests = [sent for sent in everything if sent.sender.owner.lms_id in roster.test_students]
    everything = [s for s in everything if s.sender.owner.lms_id not in roster.test_students]
    rows = _Class(history, matcher)
    certain = _certain(
        [s for s in everything if not history.is_dropped(s.batch, s.arrival)], matcher
    )
    certain = _certain(everything, matcher) | certain
    listed = {sent.sender: rows.listed(sent.sender, certain) for sent in everything}
    placed = {sender for sender, keys in listed.items() if keys or rows.target(sender)}
    for sent in after_renaming(everything, matcher, placed):
        sender = sent.sender
        people = [rows.people[key] for key in listed[sender]] or [rows.own_row(sender)]
        for person in people:
            if history.is_dropped(sent.batch, sent.arrival):
                person.dropped.append(sent)
                continue
            person.sent.append(sent)
            person.group = matcher.team(sender.owner) or person.group
            is_alone = len(people) == 1 and not matcher.members(sender.owner)
            if is_alone or certain.get(sender) == person.student.id:
                rows.describe(person, sender)
    rows.add_notes()
    everyone = sorted(rows.people.items())
    return Attribution({k: p for k, p in everyone if p.sent or k in roster.rows}, tests)


def people_of(store: Store, history: History) -> dict[str, Person]:
    """Return the class by the stored roster."""
    return attribute(history, history.read_roster(store), store.assignment).people
