"""What an instructor can settle. Each decision changes the history, and removes nothing from it."""

import math
import re
from pathlib import Path

from mixbook.course import CourseError
from mixbook.grading.intake.matching import Matcher
from mixbook.grading.intake.owners import Owner
from mixbook.grading.intake.roster import Roster, read_roster
from mixbook.grading.records.attribution import Person, attribute
from mixbook.grading.records.history import History
from mixbook.grading.records.lateness import Names
from mixbook.grading.records.store import Store
from mixbook.grading.records.term import Term
from mixbook.plan import read_time

DAYS = re.compile(r"(\d{1,3}(?:[.,]\d+)?) ?(?:d|days?|일)?", re.IGNORECASE)


def _matches(store: Store, history: History, roster: Roster) -> bool:
    people = attribute(history, roster, store.assignment).people
    return any(people[key].sent for key in roster.rows)


def use_roster(store: Store, history: History, path: Path) -> bool:
    """Keep a roster and return true, unless it fits none of the work that the stored one fits."""
    stored = history.read_roster(store)
    if not _matches(store, history, read_roster(path)) and _matches(store, history, stored):
        return False
    history.set_roster(store, store.keep(path))
    return True


def _person(term: Term, student: str) -> Person:
    if student not in term.people or not term.people[student].sent:
        raise CourseError(f"the folder holds no work of {student!r}; the ids are in grades.csv")
    return term.people[student]


def drop(term: Term, student: str) -> None:
    """Leave out a student's work. It comes back with its marks if it is graded again."""
    others = (person for key, person in term.people.items() if key != student)
    shared = {sent.arrival.key for person in others for sent in person.sent}
    if not (own := {sent.arrival.key for sent in _person(term, student).sent} - shared):
        raise CourseError(
            f"the work of {student} is a group's; take them out of the roster instead"
        )
    term.history.dropped |= dict.fromkeys(own, len(term.history.batches))


def drop_batch(term: Term, number: int) -> None:
    """Leave out a download that was given by mistake."""
    if not 1 <= number <= len(term.history.batches):
        raise CourseError(f"there is no batch {number}; history.csv lists them")
    term.history.batches[number - 1].is_dropped = True


def count(term: Term, student: str, batch: str) -> None:
    """Let what a student had in one batch count, until new work comes."""
    sent = _person(term, student).sent
    usable = [each for each in sent if term.summaries[each.arrival.submission].notebook]
    found = [each.arrival.submission for each in usable if str(each.batch) == batch]
    if len({term.summaries[each].answers for each in found}) != 1:
        batches = ", ".join(dict.fromkeys(str(each.batch) for each in usable)) or "none"
        raise CourseError(
            f"batch {batch} does not hold one graded notebook of {student}; "
            f"the batches with their graded work are: {batches}"
        )
    term.history.chosen.append((found[-1], len(term.history.batches)))


def state_lateness(term: Term, names: Names, student: str, value: str) -> set[str]:
    """Say how late the work that counts was, in days or by its time, or leave that to "auto".

    Returns the submissions concerned.
    """
    rules, stated = term.history.rules, term.history.late
    if not (rules and rules.has_penalty):
        raise CourseError(
            "lateness costs nothing until course.yml has a deadline and a late policy"
        )
    if not (keys := names.find(student)):
        raise CourseError(f"{student!r} is not one student or group; the ids are in grades.csv")
    counted = {term.records[key].submission for key in keys} - {""}
    if not counted and value.strip() != "0":
        raise CourseError(f"{student} has no graded work that could be late")
    # The same notebook may have come under another name, with a statement of its own.
    notebooks = {term.summaries[each].notebook for each in counted}
    for sent in (sent for key in keys for sent in term.people[key].sent):
        if term.summaries[sent.arrival.submission].notebook in notebooks:
            stated.pop(sent.arrival.submission, None)
    if days := DAYS.fullmatch(value.strip()):
        stated.update(dict.fromkeys(counted, math.ceil(float(days[1].replace(",", ".")))))
    elif value.strip().casefold() != "auto":
        stated.update(dict.fromkeys(counted, read_time(value, rules.time_zone).isoformat()))
    return counted


def match(term: Term, assignment: str, row: str, student: str) -> None:
    """Give the work that came under a name, or that is in a row, to a student or group."""
    rows = term.roster.rows
    if not student or (
        rows and student not in rows and not Matcher(term.roster, assignment).group(student)
    ):
        raise CourseError(f"{student!r} is neither a student nor a group of the roster")
    everything = (sent for person in term.people.values() for sent in person.sent)
    named = [sent for sent in everything if sent.sender.owner.label == row]
    is_row = row in term.people and term.people[row].sent
    target = Owner(student)
    if listed := rows.get(student):
        target = Owner(student, listed.name, listed.lms_id)
    matcher, matched = Matcher(term.roster, assignment), term.history.matched
    for sent in _person(term, row).sent if is_row or not named else named:
        sender = sent.sender
        is_torn = sender.full_key in matched or len(matcher.former(sender.owner)) > 1
        matched[sender.full_key if is_torn else sender.key] = target
