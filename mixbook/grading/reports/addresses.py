"""The file names under which Canvas and Moodle take feedback, and whom each one reaches.

Feedback goes back to the account that handed the work in. Canvas reads a name in
`infer_comment_context_from_filename` (app/models/abstract_assignment.rb), and Moodle in
`is_valid_filename_for_import` (mod/assign/feedback/file/importziplib.php).
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mixbook.grading.intake.matching import Matcher
from mixbook.grading.intake.owners import Owner, is_anonymous, is_participant
from mixbook.grading.records.history import Arrival
from mixbook.grading.records.senders import Sent
from mixbook.grading.records.term import Term


@dataclass(frozen=True)
class Address:
    """A file of one system's zip.

    Attributes
    ----------
    students
        Those whose work it answers.
    reached
        Those of them who are known to receive it.
    group
        The name to put on the page, if several people may read it.
    """

    name: str
    students: frozenset[str]
    reached: frozenset[str]
    group: str


def system_of(owner: Owner) -> str:
    """Return "canvas" or "moodle" for a name that one of them gave, and otherwise nothing."""
    if is_participant(owner.lms_id):
        return "moodle"
    return "canvas" if owner.lms_id.isdigit() or is_anonymous(owner) else ""


def _file_name(arrival: Arrival) -> str:
    # Both systems split a name at its underscores and go by the first numbers that they find.
    owner = arrival.owner
    words = " ".join(re.findall(r"[^\W\d_]+", owner.name))[:40].strip()
    if system_of(owner) == "moodle":
        return f"{words}_{owner.lms_id.split()[-1]}_assignsubmission_file_feedback.html"
    if is_anonymous(owner):
        return f"{owner.label}_{arrival.sequence}_feedback.html"
    name = "student" if words in ("", "anon") else words.replace(" ", "")
    return f"{name}_{owner.lms_id}_{arrival.sequence}_feedback.html"


def _account(sent: Sent) -> str:
    return sent.arrival.owner.lms_id or sent.arrival.owner.label


def _uploads(term: Term, system: str) -> Iterator[tuple[Arrival, set[str]]]:
    """Yield each account's last upload, with the students whose work it is."""
    accounts: dict[str, list[tuple[tuple[int, ...], Arrival, str]]] = defaultdict(list)
    for key, person in term.people.items():
        own = [sent for sent in person.sent if system_of(sent.arrival.owner) == system]
        named = [sent for sent in own if not is_anonymous(sent.arrival.owner)]
        now = term.standings[key]
        for sent in named or own:
            # Canvas wants the id of a file that the submission now has, whichever work counts.
            # That is the highest, unless --count says that the student went back to an old one.
            is_back = now.is_chosen and sent == now.counted and sent.batch == own[-1].batch
            order = (is_back, sent.arrival.sequence, sent.batch)
            if sent.arrival.sequence or system == "moodle":
                accounts[_account(sent)].append((order, sent.arrival, key))
    for uploads in accounts.values():
        last = max(uploads, key=lambda upload: upload[0])[1]
        yield last, {key for _, each, key in uploads if each.submission == last.submission}


def _is_theirs(term: Term, matcher: Matcher, owner: Owner, students: set[str]) -> bool:
    """Whether an account is the students' own. --match can give them another's upload."""
    if not students <= term.roster.rows.keys():
        return len(students) == 1
    if members := matcher.members(owner):
        return members <= students
    if holders := matcher.candidates(owner):
        return bool(holders & students)
    known = (term.roster.rows[key].lms_id.isdigit() for key in students)
    return not (owner.lms_id.isdigit() and all(known))


def addresses(term: Term, assignment: str, system: str) -> list[Address]:
    """Return the files of one system's zip, by name."""
    matcher = Matcher(term.roster, assignment)
    uploads: dict[object, list[tuple[Arrival, set[str]]]] = defaultdict(list)
    for arrival, students in _uploads(term, system):
        if _is_theirs(term, matcher, arrival.owner, students):
            # Canvas accounts that have one file are a group, and a comment goes to all of them.
            key = (arrival.sequence, arrival.contents) if system == "canvas" else arrival.owner
            uploads[key].append((arrival, students))
    found = []
    for shared in uploads.values():
        arrival, owner = shared[-1][0], shared[-1][0].owner
        everyone = frozenset().union(*(students for _, students in shared))
        person = term.people[min(everyone)]
        reached, group = everyone, person.possible_group
        if len(everyone) > 1:
            group = person.group or "Group / 조"
            if len(shared) == 1 and not matcher.members(owner):
                reached = everyone & matcher.candidates(owner) or everyone
        found.append(Address(_file_name(arrival), everyone, reached, group))
    return sorted(found, key=lambda address: address.name)
