"""``similarity.csv`` and ``similarity.html``. They say what is shared, and never why."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from pathlib import Path

from mixbook.grading.records.results import Result
from mixbook.grading.records.term import Term
from mixbook.grading.reports.outline import Outline
from mixbook.grading.reports.outputs import Cell, Outputs
from mixbook.grading.reports.pages import templates
from mixbook.grading.similarity.known import Known
from mixbook.grading.similarity.matches import Evidence, Match, find_matches
from mixbook.grading.similarity.pieces import Key
from mixbook.grading.similarity.work import Answer, Work

MODEL = "(model solution)"
LARGEST_TEAM = 6  # a larger group in the roster is a section, whose members work alone
SHOWN_MATCHES, SHOWN_CHARACTERS = 300, 8_000


def _sentence(evidence: Evidence, is_model: bool, total: int) -> str:
    part, share = evidence.part, f"{evidence.share:.0%}"
    among = f"{evidence.holders} of {total} submissions"
    if is_model:
        model = "solution" if evidence.left.is_code else "proof"
        return f"{part}: has {share} of the model {model} ({among} match it)"
    if not evidence.keys:
        return f"{part}: the same wrong results, which no known mistake gives ({among})"
    kind = "code" if evidence.left.is_code else "text"
    return f"{part}: {share} of their own {kind} is shared ({among} have all of it)"


def _sentences(match: Match, total: int) -> list[str]:
    same = [f"the files are identical ({match.copies} of {total} submissions)"] * bool(match.copies)
    return same + [_sentence(each, not match.right, total) for each in match.evidence]


def _rows(matches: Sequence[Match], total: int) -> Iterator[list[Cell]]:
    yield ["student_a", "student_b", "name_a", "name_b", "parts", "evidence"]
    for match in matches:
        parts = ", ".join(dict.fromkeys(each.part for each in match.evidence))
        others = [(s.id, s.name) for s in match.right.students] if match.right else [(MODEL, "")]
        for one, (other, name) in product(match.left.students, others):
            yield [one.id, other, one.name, name, parts, " | ".join(_sentences(match, total))]


def _runs(answer: Answer, keys: frozenset[Key]) -> Iterator[tuple[bool, str]]:
    """Yield an answer's text in runs, each with whether it is shared."""
    is_shared = bytearray(len(answer.text))
    for start, stop in {answer.pieces[key][1:] for key in keys}:
        is_shared[start:stop] = b"\1" * (stop - start)
    first = max(0, is_shared.find(1) - 500) if len(answer.text) > SHOWN_CHARACTERS else 0
    last = min(first + SHOWN_CHARACTERS, len(answer.text))
    yield False, "…" * (first > 0)
    for flag, places in groupby(range(first, last), is_shared.__getitem__):
        yield bool(flag), "".join(answer.text[place] for place in places)
    yield False, "…" * (last < len(answer.text))


def _side_by_side(match: Match) -> list[Evidence]:
    """Return one piece of evidence for each part, with shared pieces if there are any."""
    return list({each.part: each for each in match.evidence}.values())


class Comparison:
    """Takes in the results one by one, and then writes what is alike among them."""

    def __init__(self, term: Term) -> None:
        self.term = term
        self.works: dict[str, Work] = {}
        self._sizes = Counter(row.group for row in term.roster.rows.values())

    def add(self, result: Result) -> None:
        """Keep a student's work. The members of a group have one between them."""
        if not result.parts or (key := result.submission or result.student.id) in self.works:
            return
        row, summary = self.term.roster.rows.get(result.student.id), self.term.summaries.get(key)
        team = row.group if row and self._sizes[row.group] <= LARGEST_TEAM else ""
        self.works[key] = Work.of(result, summary.notebook if summary else "", team)

    def write(self, outputs: Outputs, root: Path, outline: Outline) -> str:
        """Write both files, and return a sentence on them if they list anything."""
        total = len(self.works)
        matches = find_matches(list(self.works.values()), Known(root, outline.name))
        pairs = sum(bool(match.right) for match in matches)
        summary = (
            f"Pairs that share something rare: {pairs}. "
            f"Submissions that match a model answer: {len(matches) - pairs} of {total}."
        )
        outputs.write_csv("similarity.csv", _rows(matches, total))
        template = templates().get_template("similarity.html")
        page = template.render(
            lang="en",
            outline=outline,
            summary=summary,
            matches=matches,
            shown=SHOWN_MATCHES,
            sentences=lambda match: _sentences(match, total),
            side_by_side=_side_by_side,
            runs=_runs,
        )
        outputs.write_text("similarity.html", page)
        return summary if matches else ""
