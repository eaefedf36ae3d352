"""What the instructor is told of the folder's history: what came, what counts and what changed."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from mixbook.grading.intake.matching import same_name, unpadded
from mixbook.grading.intake.owners import is_participant
from mixbook.grading.records.attribution import Person
from mixbook.grading.records.term import Term
from mixbook.grading.records.verdicts import Change
from mixbook.grading.reports.outputs import Cell

NAMED = 20  # students in one sentence


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ids[:NAMED]) + (f" and {len(ids) - NAMED} more" if len(ids) > NAMED else "")


def change_notice(term: Term, change: Change, students: Sequence[str]) -> str:
    """Return a sentence on a score that has changed for some students."""
    old, new = ("no score" if each is None else f"{each:g}" for each in (change.old, change.new))
    if rules := term.history.rules:
        new += f" (out of {rules.points[change.part]:g})"
    return f"Judged again: {change.part} went from {old} to {new} for {', '.join(students)}."


def change_notices(term: Term) -> list[str]:
    """Return a sentence for each kind of change, which names everyone whom it concerns."""
    students = defaultdict(list)
    for student, change in term.changes():
        students[change].append(student.id)
    in_order = sorted(students, key=lambda change: (change.run, change.part))
    return [change_notice(term, change, students[change]) for change in in_order]


def change_rows(term: Term) -> Iterator[list[Cell]]:
    """Yield the header, then each automatic score that a new key or version has changed."""
    yield ["student", "name", "task", "old", "new"]
    for student, change in term.changes():
        yield [student.id, student.name, change.part, change.old, change.new]


def history_rows(term: Term) -> Iterator[list[Cell]]:
    """Yield the header, then a row for each submission in each batch."""
    yield ["student", "batch", "download", "came_as", "files", "status", "counts"]
    for key, person in term.people.items():
        for sent in sorted((*person.sent, *person.dropped), key=lambda each: each.batch):
            arrival, source = sent.arrival, term.history.batches[sent.batch - 1].source
            files = ", ".join(name for name, _ in (*arrival.files, *arrival.helpers))
            status = (
                "dropped" if sent in person.dropped else term.summaries[arrival.submission].status
            )
            counts = "yes" if sent == term.standings[key].counted else ""
            yield [key, sent.batch, source, arrival.owner.label, files, str(status), counts]


def undated_notices(term: Term) -> Iterator[str]:
    """Yield whose work the last batch replaced, with nothing to show that it is the later."""
    students = defaultdict(list)
    for key, now in term.standings.items():
        if now.undated and now.undated[1].batch == len(term.history.batches):
            students[now.undated[0].arrival.is_migrated].append(key)
    for is_migrated, keys in students.items():
        cause = "Nothing in the files says which version is the later for"
        if is_migrated:
            cause = "An earlier version of mixbook kept no date with the work of"
        yield (
            f"{cause} {_some(keys)}, so the one in the later batch counts. To choose another from "
            "history.csv: mixbook export DIR --count STUDENT=BATCH."
        )


def _owners(people: Mapping[str, Person]) -> dict[str, dict[str, str]]:
    """Return the id and name of everyone who has each submission."""
    owners: dict[str, dict[str, str]] = defaultdict(dict)
    for key, person in people.items():
        for sent in person.sent:
            owners[sent.arrival.submission][key] = person.student.name
    return owners


def _are_same(old: Mapping[str, str], new: Mapping[str, str]) -> bool:
    """Whether two rosters mean the same students, however each writes their ids and names."""
    was, now = ({unpadded(key): name for key, name in each.items()} for each in (old, new))
    return was.keys() == now.keys() and all(
        not (name and now[key]) or same_name(name, now[key]) for key, name in was.items()
    )


def move_notices(
    before: Mapping[str, Person], term: Term, submissions: Collection[str]
) -> Iterator[str]:
    """Yield a sentence for each of these submissions that has gone to other students."""
    was, now = _owners(before), _owners(term.people)
    for submission, old in was.items():
        if submission in submissions and not _are_same(old, new := now.get(submission, old)):
            first, second = (
                ", ".join(f"{key} ({name})" if name else key for key, name in each.items())
                for each in (old, new)
            )
            notice = f"Work of {first} now belongs to {second}, with any marks."
            for key in (key for key in old if key in term.people and not term.people[key].sent):
                notice += f" {key} is left with no work."
            for key in (key for key in new if key not in old and key in before):
                if any(key in now.get(s.arrival.submission, ()) for s in before[key].sent):
                    notice += f" {key} already had other work: see history.csv."
            yield notice


def lateness_notices(term: Term) -> Iterator[str]:
    """Yield what may make a total wrong although it is given."""
    if term.undated:
        sent = (each for key in term.undated for each in term.people[key].sent)
        is_moodle = any(is_participant(each.arrival.owner.lms_id) for each in sent)
        worksheet = "give this assignment's Moodle worksheet as the roster, or " * is_moodle
        yield (
            f"Nothing says when the work of {_some(term.undated)} was handed in, so it counts as "
            f"on time. If any was late, {worksheet}use --late or --late-table of mixbook export."
        )
    if term.unused_extensions:
        yield (
            f"The extension for {_some(term.unused_extensions)} in course.yml names no one student "
            "or group of this folder, and was NOT used. The ids are in grades.csv."
        )


def notices(term: Term) -> Iterator[str]:
    """Yield what the whole class's records leave in doubt."""
    rows = term.roster.rows
    if term.roster.is_foreign:
        yield (
            "The roster is a Moodle worksheet, but no work came under its participant ids, so it "
            "may be another assignment's. It is used as a class list only: its times, participant "
            "ids and maximum grade are NOT used."
        )
    if unknown := [key for key, person in term.people.items() if person.is_unknown]:
        yield (
            f"It is unknown which students made {_some(unknown)}, so this work is in no file for "
            "Canvas or Moodle. Its notes in grades.csv say what to do."
        )
    if groups := [each.possible_group for each in term.people.values() if each.possible_group]:
        yield (
            f"{_some(groups)} may be the names of groups. Their members are unknown, so only the "
            "student whose id is on the work has its grade. Give a roster with a group column."
        )
    if strangers := [key for key in term.people if rows and key not in rows]:
        yield (
            f"Not matched to the roster: {_some(strangers)}. To say whose the work is: "
            "mixbook export DIR --match ROW=STUDENT."
        )
    if unsure := [key for key, record in term.records.items() if record.days_late is None]:
        yield (
            f"Without a total until it is known how late they were: {_some(unsure)}. Their notes "
            "say why. To state it: mixbook export DIR --late STUDENT=DAYS, or --late-table FILE."
        )
    yield from lateness_notices(term)
    if term.tests:
        yield "The work of Canvas's test student was left out."
