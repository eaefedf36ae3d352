"""Which pieces of work are alike enough to be worth a look, and what they share."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from operator import and_

import numpy as np

from mixbook.grading.similarity.known import Known
from mixbook.grading.similarity.pieces import Key
from mixbook.grading.similarity.work import Answer, Work

# What this many submissions have, or this part of a large class, counts in full. More count less.
RARE, RARE_PART = 5, 0.03
# By `Answer.is_code`: operations for code, and words for a proof.
ENOUGH = {True: 14, False: 18}  # shared, to list a pair
SHARE = {True: 0.9, False: 0.45}  # of the shorter answer's own pieces, for the answer to count
BURIED = {True: 14, False: 27}  # rare and shared, to count whatever else the answers hold
REAL_WORK = {True: 4, False: 15}  # of its own, in a file that came twice
LONG_MODEL = {True: 14, False: 20}
MODEL_SHARE = {True: 0.85, False: 0.5}
SEVERAL_LINES, SHORT = 3, 8  # code with fewer lines and fewer own operations is a usual line
VERY_LONG = 3  # times ENOUGH: such an answer is listed however many have it
CHANCE = 0.01  # that a class has any pair with so many of the same answers
MOST_PARTNERS = 7  # someone with more is listed with the closest alone

Pair = tuple[int, int]


@dataclass(frozen=True)
class Evidence:
    """What two answers share: the pieces `keys`, or else their wrong results.

    `holders` is how many submissions have it, and `share` is its part of the shorter answer.
    """

    part: str
    left: Answer
    right: Answer
    holders: int
    keys: frozenset[Key] = frozenset()
    share: float = 1.0


@dataclass(frozen=True)
class Match:
    """Two submissions, or one and the model answers. `copies` counts the identical files."""

    left: Work
    right: Work | None
    evidence: tuple[Evidence, ...]
    copies: int = 0


def _like_model(name: str, answer: Answer, model: Answer, known: Known) -> Evidence | None:
    """Return what an answer has of a model answer, if it is most of one that nobody was shown."""
    keys = set(model.pieces).difference(known.stubs[name] if model.is_code else known.given)
    if not (shared := frozenset(keys & answer.pieces.keys())):
        return None
    share = model.weight(shared) / model.weight(keys)
    if model.is_code:
        is_close = share >= MODEL_SHARE[True] and model.lines >= SEVERAL_LINES
    else:  # of a long proof, one whole part is enough
        is_close = share >= MODEL_SHARE[False] or model.weight(shared) >= 2 * LONG_MODEL[False]
    is_alternative = any(shared <= each.pieces.keys() for each in known.alternatives[name])
    if not is_close or is_alternative or all(map(known.is_printed, shared)):
        return None
    return Evidence(name, answer, model, 0, shared, share)


def _model_matches(works: Sequence[Work], known: Known) -> dict[int, Match]:
    """Find the submissions that match one long model answer, or shorter ones of twice as much."""
    found: dict[int, list[Evidence]] = {}
    holders: Counter[str] = Counter()
    for number, work in enumerate(works):
        evidence = [
            each
            for name, answer in work.answers.items()
            for model in known.models[name]
            if (each := _like_model(name, answer, model, known))
        ]
        holders.update({each.part for each in evidence})
        lengths = [e.right.weight(e.keys) / LONG_MODEL[e.right.is_code] for e in evidence]
        if sum(lengths) >= 2 or max(lengths, default=0) >= 1:
            found[number] = evidence
    return {
        number: Match(works[number], None, tuple(replace(e, holders=holders[e.part]) for e in own))
        for number, own in found.items()
    }


def _strongest(sums: np.ndarray) -> set[Pair]:
    """Return the pairs that reach 1. Each submission names only a few, or a crowd would stall."""
    closest = np.argsort(-sums, axis=1, kind="stable")[:, : 2 * MOST_PARTNERS].tolist()
    return {
        (min(first, second), max(first, second))
        for first, others in enumerate(closest)
        for second in others
        if sums[first, second] > 0.999
    }


class _Class:
    """The submissions, by number, with who has each piece, each wrong result and each file."""

    def __init__(self, works: Sequence[Work], known: Known) -> None:
        self.works = works
        holders: dict[Key, list[int]] = defaultdict(list)
        self.behaving: dict[tuple[str, str], list[int]] = defaultdict(list)
        self.sending: dict[str, list[int]] = defaultdict(list)
        for number, work in enumerate(works):
            for key in {key for answer in work.answers.values() for key in answer.pieces}:
                holders[key].append(number)
            for name, answer in work.answers.items():
                if answer.behaviour:
                    self.behaving[name, answer.behaviour].append(number)
            if work.files:
                self.sending[work.files].append(number)
        self.holders = {key: each for key, each in holders.items() if key not in known.usual}
        self._bits = {key: sum(1 << n for n in each) for key, each in self.holders.items()}
        self._is_printed = known.is_printed
        self.own = cache(self._own)

    def _own(self, number: int, name: str) -> frozenset[Key]:
        """Return the pieces of an answer that the course's own texts do not have."""
        answer = self.works[number].answers[name]
        own = [key for key in answer.pieces if key in self.holders and not self._is_printed(key)]
        is_short = answer.is_code and answer.lines < SEVERAL_LINES and len(own) < SHORT
        return frozenset(() if is_short else own)

    def _rarity(self, key: Key) -> float:
        size, holders = len(self.works), len(self.holders[key])
        if holders <= RARE:  # a large class shows that nobody else thought of it
            return min(max(1, math.log10(size / holders)), 1.5)
        return min(1, max(RARE, RARE_PART * size) / holders)

    def _sums(self, amounts: Iterable[tuple[Sequence[int], float]]) -> np.ndarray:
        """Give an amount to every two of each group, and return each pair's total."""
        sums = np.zeros((len(self.works),) * 2, np.float32)
        for numbers, amount in amounts:
            sums[np.ix_(numbers, numbers)] += amount
        np.fill_diagonal(sums, 0)
        return sums

    def candidates(self) -> set[Pair]:
        """Return the pairs whose rare pieces could be enough, without comparing every two."""
        amounts: dict[tuple[int, ...], float] = defaultdict(float)
        for key, numbers in self.holders.items():
            if len(numbers) > 1:
                answer = next(a for a in self.works[numbers[0]].answers.values() if key in a.pieces)
                weight = answer.pieces[key].weight / ENOUGH[answer.is_code]
                amounts[tuple(numbers)] += weight * self._rarity(key)
        return _strongest(self._sums(amounts.items()))

    def repeated(self) -> set[Pair]:
        """Return the pairs whose answers, though each is ordinary, are too often the same.

        Each answer is the same by chance as often as others in the class have it. Very long
        answers are never the same by chance, however many have them.
        """
        size = len(self.works)
        same: dict[tuple[str, frozenset[Key]], list[int]] = defaultdict(list)
        for number, work in enumerate(self.works):
            for name, answer in work.answers.items():
                same[name, frozenset(answer.pieces)].append(number)
        surprises, lengths, crowds = [], [], set[Pair]()
        for (name, keys), numbers in same.items():
            answer = self.works[numbers[0]].answers[name]
            if len(numbers) == 1 or self.holders.keys().isdisjoint(keys):
                continue
            length = answer.weight(self.own(numbers[0], name)) / ENOUGH[answer.is_code]
            if length >= VERY_LONG:
                crowds.update(_linked(numbers))
            needed = math.log(math.comb(size, 2) / CHANCE)
            surprises.append((numbers, math.log((size - 1) / (len(numbers) - 1)) / needed))
            lengths.append((numbers, length))
        return crowds | _strongest(np.minimum(self._sums(surprises), self._sums(lengths)))

    def has_real_work(self, number: int) -> bool:
        """Whether a submission holds more than blanks, usual lines and the key's answers."""
        answers = self.works[number].answers
        own = sum(a.weight(self.own(number, n)) / REAL_WORK[a.is_code] for n, a in answers.items())
        return own >= 1 or any(answer.behaviour for answer in answers.values())

    def compare(self, first: int, second: int) -> tuple[float, list[Evidence]]:
        """Return how much two submissions share, of which 1 is enough, and the evidence."""
        score, evidence = 0.0, []
        seen: set[Key] = set()  # a helper counts once, however many answers call it
        others = self.works[second].answers
        for name, left in self.works[first].answers.items():
            if not (right := others.get(name)):
                continue
            alike = len(self.behaving.get((name, left.behaviour), ()))
            if left.behaviour == right.behaviour and 0 < alike <= RARE:
                score += 1
                evidence.append(Evidence(name, left, right, alike))
            mine, theirs = self.own(first, name), self.own(second, name)
            if not (shared := (mine & theirs) - seen):
                continue
            share = left.weight(mine & theirs) / min(left.weight(mine), right.weight(theirs))
            rare = sum(left.pieces[key].weight * self._rarity(key) for key in shared)
            rare = round(rare / ENOUGH[left.is_code], 6)
            rarest = left.weight(key for key in shared if len(self.holders[key]) <= RARE)
            if share >= SHARE[left.is_code] or rarest >= BURIED[left.is_code]:
                seen |= shared
                score += rare
                holders = reduce(and_, (self._bits[key] for key in shared)).bit_count()
                evidence.append(Evidence(name, left, right, holders, mine & theirs, share))
        return score, evidence


def _linked(numbers: Sequence[int]) -> Iterator[Pair]:
    """Yield every pair of a few, or the first of many with each of the others."""
    for place in range(len(numbers) if len(numbers) <= MOST_PARTNERS + 1 else 1):
        yield from ((numbers[place], other) for other in numbers[place + 1 :])


def _closest(pairs: Sequence[Pair]) -> set[Pair]:
    """Thin out pairs, which come closest first, so that a crowd takes a row each."""
    partners = defaultdict(list)
    for pair in pairs:
        for number in pair:
            partners[number].append(pair)
    return {p for own in partners.values() for p in (own if len(own) <= MOST_PARTNERS else own[:1])}


def find_matches(works: Sequence[Work], known: Known) -> list[Match]:
    """Return the pairs, closest first, and then the matches to the model answers."""
    everyone, models = _Class(works, known), _model_matches(works, known)
    copies = {
        pair: len(numbers)
        for numbers in everyone.sending.values()
        if len(numbers) > 1
        # A crowd that has nothing but the model answers is listed with those.
        and (everyone.has_real_work(numbers[0]) or (numbers[0] in models and len(numbers) <= RARE))
        for pair in _linked(numbers)
    }
    certain = {*copies, *everyone.repeated()}
    odd = (p for each in everyone.behaving.values() if len(each) <= RARE for p in _linked(each))
    compared = {
        (first, second): everyone.compare(first, second)
        for first, second in sorted({*certain, *odd, *everyone.candidates()})
        if not works[first].team or works[first].team != works[second].team
    }
    listed = [pair for pair, (score, _) in compared.items() if score >= 1 or pair in certain]
    listed.sort(key=lambda pair: (pair not in copies, -round(compared[pair][0], 4)))
    kept = _closest(listed) | copies.keys()
    pairs = [
        Match(works[a], works[b], tuple(compared[a, b][1]), copies.get((a, b), 0))
        for a, b in listed
        if (a, b) in kept
    ]
    return [*pairs, *models.values()]
