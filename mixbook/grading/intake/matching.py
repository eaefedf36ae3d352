"""Finding the owner of a submission in the roster, and never guessing between two students."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import chain

from mixbook.grading.intake.owners import Owner, is_group_name, is_participant, telling_words, words
from mixbook.grading.intake.roster import Roster

# A student number that someone has written into their name, as in 김가상(20240001).
NUMBER = re.compile(r"\d{5,}")
STROKES = str.maketrans("øłđıØŁĐ", "oldiOLD")


def _spellings(name: list[str]) -> set[str]:
    """Return a name without spaces, starting from each word: either part may come first."""
    return {"".join(name[i:] + name[:i]) for i in range(len(name[:8]))}


def unpadded(identifier: str) -> str:
    """Drop leading zeros, as a spreadsheet may have done."""
    return (identifier.lstrip("0") or "0") if identifier.isdigit() else identifier


def _name(text: str) -> list[str]:
    return words(NUMBER.sub(" ", text))


def _unaccented(text: str) -> str:
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", letters).translate(STROKES)


def same_name(first: str, second: str) -> bool:
    """Whether two lists write one name, in whatever order and with or without accents."""
    own, other = (_spellings(_name(_unaccented(each))) for each in (first, second))
    return first == second or bool(own & other)


def _group_names(group: str) -> set[str]:
    """Return the ways to write a group's name. Moodle lists a student's groups with commas."""
    names = {"".join(words(each)) for each in (group, *group.split(","))} - {""}
    forms = ("{}", "team{}", "group{}", "{}조", "{}팀")
    return {form.format(name) for name in names for form in forms}


def _after_hyphens(name: str) -> Iterator[tuple[str, str]]:
    """Yield each way to read a name as Group-Full Name, as older versions of Moodle write it."""
    for hyphen in re.finditer("-", name):
        yield name[: hyphen.start()], name[hyphen.end() :]


class Matcher:
    """An index of the roster by every id and name that a download may use."""

    def __init__(self, roster: Roster, assignment: str) -> None:
        self.roster, self.assignment = roster.rows, assignment
        self.test_students = roster.test_students
        self.index: dict[tuple[str, str], set[str]] = defaultdict(set)
        for key, row in self.roster.items():
            ids = {row.number, row.login, row.email, row.email.partition("@")[0], row.lms_id}
            for each in ids - {""}:
                self.index["id", each.casefold()].add(key)
                self.index["unpadded", unpadded(each.casefold())].add(key)
            for each in _spellings(words(row.name)) | _spellings(_name(row.name)):
                self.index["name", each].add(key)
            for each in _spellings(_name(_unaccented(row.name))):
                self.index["unaccented", each].add(key)
            for each in _group_names(row.group):
                self.index["group", each].add(key)
            self.index["lms", row.lms_id].add(key)
        self.has_canvas_ids = any(row.lms_id.isdigit() for row in self.roster.values())

    def _find(self, kind: str, value: str) -> set[str]:
        return self.index.get((kind, value), set()) if value else set()

    def _by_id(self, text: str) -> set[str]:
        return self._find("id", text.casefold()) or self._find("unpadded", unpadded(text))

    def _by_name(self, name: list[str]) -> set[str]:
        """Return who has this name, or if nobody does, who has it but for the accents."""
        exact = {key for each in _spellings(name) for key in self._find("name", each)}
        plain = _spellings(list(map(_unaccented, name)))
        return exact or {key for each in plain for key in self._find("unaccented", each)}

    def fits(self, owner: Owner, key: str) -> bool:
        """Whether the name in a download could be this student's, and so is no group's."""
        row = self.roster[key]
        given, listed = _name(_unaccented(owner.name)), _name(_unaccented(row.name))
        # For anonymous work Moodle writes its word for "Participant", as its worksheet does.
        identifiers = (cell for cell in row.cells.values() if re.fullmatch(r"\D+\d+", cell))
        hidden = {"participant", *words(re.sub(r"\d", "", _unaccented(next(identifiers, ""))))}
        if is_participant(owner.lms_id) and given and given[-1] in hidden:
            return True
        if not given or not listed:
            return not is_group_name(owner.name)
        joined = "".join(given)
        is_part = len(given) > 1 and set(given) <= set(listed)
        return (
            is_part
            or all(word in joined for word in listed)
            or sorted(joined) == sorted("".join(listed))
        )

    def has_account(self, owner: Owner) -> bool:
        """Whether the roster has this Canvas id, and the name is that student's or a group's."""
        keys = self._find("lms", owner.lms_id)
        is_named = any(self.fits(owner, key) for key in keys) or self.group(owner.name)
        return bool(keys and is_named) or owner.lms_id in self.test_students

    def group(self, name: str) -> set[str]:
        """Return the members of the group that has this name."""
        return self._find("group", "".join(words(name)))

    def members(self, owner: Owner) -> set[str]:
        """Return the members of the group that an owner is, if it is one."""
        text = owner.name or owner.label
        keys = self.group(text) or self.group(" ".join(telling_words(text, self.assignment)))
        own = self._find("lms", owner.lms_id)
        is_person = any(self.roster[key].name and self.fits(owner, key) for key in own)
        return set() if is_person or self._by_id(text) else keys

    def team(self, owner: Owner) -> str:
        """Return the group for which Moodle has given this student a copy of its work."""
        if not is_participant(owner.lms_id) or self._by_name(_name(owner.name)):
            return ""
        readings = list(_after_hyphens(owner.name))
        sure = (group for group, name in readings if self._by_name(_name(name)))
        named = (group for group, name in readings if self.group(group) and words(name))
        likely = (group for group, name in readings if is_group_name(group) and name[:1].isalpha())
        return next(chain(sure, named, likely), "")

    def knows(self, owner: Owner) -> bool:
        """Whether an owner could be a student or a group of the roster."""
        return bool(self.candidates(owner) or self.members(owner))

    def candidates(self, owner: Owner) -> set[str]:
        """Return the roster's ids for every student who could be this owner."""
        exact = self._find("lms", owner.lms_id)
        if owner.lms_id.isdigit() and self.has_canvas_ids:
            return exact
        # Moodle puts a group's id where a student's would be, so the name must agree.
        if exact := {key for key in exact if self.fits(owner, key)}:
            return exact
        text = owner.name or owner.label
        if team := self.team(owner):
            text = text[len(team) + 1 :]
        name = telling_words(text, self.assignment)
        if whole := self._by_id(text) or self._by_id("".join(name)):
            return whole
        # An id beside a name, as in 20240001_Kim. A short number may be the homework's.
        numbers = [word for word in name if len(word) > 3 and any(map(str.isdigit, word))]
        numbers += [owner.lms_id] * owner.lms_id.isdigit()
        if by_id := {key for number in numbers for key in self._by_id(number)}:
            by_name = self._by_name([word for word in name if word not in numbers])
        elif by_id := {key for number in NUMBER.findall(text) for key in self._by_id(number)}:
            by_name = self._by_name(_name(" ".join(name)))
        else:
            by_name = self._by_name(words(text)) or self._by_name(name)
            # The number may be one that the roster does not list at all.
            unnumbered = self._by_name(_name(" ".join(name))) if not by_name else set()
            return by_name or {key for key in unnumbered if not self.roster[key].number}
        return (by_id & by_name) or (by_id | by_name)

    def mentioned(self, owner: Owner) -> set[str]:
        """Return the students whose names are only a part of an owner's: too little for a match."""
        text = "".join(words(owner.name or owner.label))
        pieces = (text[i:j] for i in range(len(text)) for j in range(i + 3, len(text) + 1))
        return {key for piece in pieces for key in self._find("name", piece)}

    def _is_still(self, student: Owner, key: str) -> bool:
        """Whether a row that has a student's id has their name too, and no one else's account."""
        row = self.roster[key]
        if row.name and not same_name(row.name, student.name):
            return False
        if student.lms_id.isdigit() and row.lms_id.isdigit():
            return student.lms_id == row.lms_id
        return self._find("lms", student.lms_id) <= {key}

    def former(self, student: Owner) -> set[str]:
        """Return who could be the student to whom an earlier roster gave this id and name.

        If the id and the name are now two students', only an LMS's account says which was meant.
        """
        row = self.roster.get(student.label)
        holders = {student.label} if row else self._by_id(student.label)
        if same := {key for key in holders if self._is_still(student, key)}:
            return same
        keys = self.candidates(student)
        if student.lms_id:
            return keys
        return keys | {student.label} if row else keys or self.candidates(Owner(student.label))

    def match(self, owners: Collection[Owner]) -> dict[Owner, str]:
        """Return the roster's id for each owner in one download who is certain."""
        claims = defaultdict(list)
        for owner in owners:
            if len(keys := self.candidates(owner)) == 1:
                claims[min(keys)].append(owner)
        certain: dict[Owner, str] = {}
        for key, claimants in claims.items():
            # Two accounts are two people, even where the roster lists only one of that name.
            if len({owner.lms_id for owner in claimants} - {""}) > 1:
                lms_id = self.roster[key].lms_id
                claimants = [owner for owner in claimants if lms_id and owner.lms_id == lms_id]
            certain |= dict.fromkeys(claimants, key)
        return certain


def for_work(roster: Roster, owners: Collection[Owner], assignment: str) -> Roster:
    """Return the roster, but only the class list of a worksheet that may be another assignment's.

    Moodle numbers the participants anew for each assignment, so one number and name that the work
    shares with the worksheet is proof. A group's download has no such numbers, only its name.
    """
    if not any(is_participant(row.lms_id) for row in roster.rows.values()):
        return roster
    matcher = Matcher(roster, assignment)
    moodle = (owner for owner in owners if is_participant(owner.lms_id))
    is_own = any(matcher.has_account(owner) or matcher.members(owner) for owner in moodle)
    return roster if is_own else roster.as_class_list()
