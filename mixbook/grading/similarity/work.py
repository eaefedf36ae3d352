"""One submission as it is compared."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from mixbook.grading.records.results import Result, Student
from mixbook.grading.records.store import digest
from mixbook.grading.similarity.code import code_pieces
from mixbook.grading.similarity.pieces import LONGEST_TEXT, Key, Pieces
from mixbook.grading.similarity.prose import prose_pieces

# Only Hangul is composed, since a long run of accents would take quadratic time.
JAMO = re.compile("[\u1100-\u11ff]+")


@dataclass(frozen=True)
class Answer:
    """A task's code with its helpers, or a proof. `behaviour` is that of an unknown mistake."""

    text: str
    is_code: bool
    pieces: Pieces
    behaviour: str = ""

    @classmethod
    def of(cls, text: str, is_code: bool, behaviour: str = "") -> "Answer":
        """Cut a text into pieces."""
        text = text[:LONGEST_TEXT].replace("\r\n", "\n").strip("\n")
        text = JAMO.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)
        return cls(text, is_code, (code_pieces if is_code else prose_pieces)(text), behaviour)

    @property
    def lines(self) -> int:
        """How many lines of code hold an operation."""
        return len({piece.start for piece in self.pieces.values()})

    def weight(self, keys: Iterable[Key]) -> float:
        """Return how much these of its pieces count."""
        return sum(self.pieces[key].weight for key in keys)


@dataclass(frozen=True)
class Work:
    """The answers by grade id. `files` identifies the bytes, and `team` is the authors' group."""

    students: tuple[Student, ...]
    answers: dict[str, Answer]
    files: str = ""
    team: str = ""

    @classmethod
    def of(cls, result: Result, notebook: str, team: str) -> "Work":
        """Take what was answered from a result. `notebook` is the digest of its file."""
        answers = {task.name: Answer.of(task.code, True, task.behaviour) for task in result.tasks}
        for proof in result.written:
            answers[proof.name] = Answer.of("\n\n".join(cell.text for cell in proof.cells), False)
        # The same notebook may import its answers from different modules.
        files = digest(notebook, [each.text for each in answers.values()]) if notebook else ""
        return cls(result.members or (result.student,), answers, files, team)
