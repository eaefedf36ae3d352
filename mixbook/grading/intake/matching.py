"""Finding the owner of a submission in the roster, and never guessing between two students."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from mixbook.grading.intake.owners import Owner, telling_words, words
from mixbook.grading.intake.roster import Row


def _spellings(name: list[str]) -> set[str]:
    """Return a name without spaces, starting from each word: either part may come first."""
    return {"".join(name[i:] + name[:i]) for i in range(len(name[:8]))}


def _unpadded(identifier: str) -> str:
    """Drop leading zeros, as a spreadsheet may have done."""
    return (identifier.lstrip("0") or "0") if identifier.isdigit() else identifier


class Matcher:
    """An index of the roster by every id and name that a download may use."""

    def __init__(self, roster: Mapping[str, Row], assignment: str) -> None:
        self.roster, self.assignment = roster, assignment
        self.index: dict[tuple[str, str], set[str]] = defaultdict(set)
        for key, row in roster.items():
            ids = {row.number, row.login, row.email, row.email.partition("@")[0], row.lms_id}
            for each in ids - {""}:
                self.index["id", each.casefold()].add(key)
                self.index["unpadded", _unpadded(each.casefold())].add(key)
            for each in _spellings(words(row.name)):
                self.index["name", each].add(key)
            self.index["lms", row.lms_id].add(key)
        self.has_canvas_ids = any(row.lms_id.isdigit() for row in roster.values())

    def _find(self, kind: str, value: str) -> set[str]:
        return self.index.get((kind, value), set()) if value else set()

    def _by_id(self, text: str) -> set[str]:
        return self._find("id", text.casefold()) or self._find("unpadded", _unpadded(text))

    def _by_name(self, name: list[str]) -> set[str]:
        return {key for each in _spellings(name) for key in self._find("name", each)}

    def candidates(self, owner: Owner) -> set[str]:
        """Return the roster's ids for everyone who could be this owner."""
        exact = self._find("lms", owner.lms_id)
        if exact or (owner.lms_id.isdigit() and self.has_canvas_ids):
            return exact
        text = owner.name or owner.label
        name = telling_words(text, self.assignment)
        if whole := self._by_id(text) or self._by_id("".join(name)):
            return whole
        # An id beside a name, as in 20240001_Kim. A short number may be the homework's.
        numbers = [word for word in name if len(word) > 3 and any(map(str.isdigit, word))]
        numbers += [owner.lms_id] * owner.lms_id.isdigit()
        by_id = {key for number in numbers for key in self._by_id(number)}
        if not by_id:
            return self._by_name(words(text)) or self._by_name(name)
        by_name = self._by_name([word for word in name if word not in numbers])
        return (by_id & by_name) or (by_id | by_name)

    def match(self, owners: Collection[Owner]) -> tuple[dict[Owner, str], dict[Owner, set[str]]]:
        """Return the roster's id for each owner who is certain, and the candidates of the rest."""
        doubtful = {owner: self.candidates(owner) for owner in owners}
        claims = defaultdict(list)
        for owner, keys in doubtful.items():
            if len(keys) == 1:
                claims[min(keys)].append(owner)
        certain: dict[Owner, str] = {}
        for key, claimants in claims.items():
            # Two accounts are two people, even where the roster lists only one of that name.
            if len({owner.lms_id for owner in claimants} - {""}) > 1:
                lms_id = self.roster[key].lms_id
                claimants = [owner for owner in claimants if lms_id and owner.lms_id == lms_id]
            certain |= dict.fromkeys(claimants, key)
        return certain, {owner: keys for owner, keys in doubtful.items() if owner not in certain}
