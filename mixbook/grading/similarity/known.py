"""What students may have in common without having seen each other's work."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from mixbook.assignments.key import SOLUTION_REGION, load_key
from mixbook.assignments.source import source_notebook
from mixbook.grading.similarity.code import code_pieces
from mixbook.grading.similarity.pieces import Key, Pieces
from mixbook.grading.similarity.prose import phrases
from mixbook.grading.similarity.work import Answer

MODEL_PROOF = re.compile(r"=== BEGIN SOLUTION ===(.*?)=== END SOLUTION ===", re.DOTALL)
PRINTED_CODE = re.compile(
    r"^(`{3,})(?:\{code-\w+\}|python).*\n(?::.*\n)*((?s:.*?))^\1", re.MULTILINE
)
MARKERS = re.compile(r" *### (BEGIN|END) SOLUTION\n?")


def _read(folder: Path, pattern: str) -> list[str]:
    return [path.read_text("utf-8", errors="replace") for path in sorted(folder.rglob(pattern))]


@cache
def _book_code(root: Path) -> frozenset[Key]:
    """Return the pieces of the chapters' code, and of the library, from which they quote."""
    pages = _read(root / "chapters", "*.md")
    cells = [code for page in pages for _, code in PRINTED_CODE.findall(page)]
    return frozenset().union(
        *map(code_pieces.__wrapped__, [*cells, *_read(root / "mixlib", "*.py")])
    )


@cache
def _book_prose(root: Path) -> frozenset[Key]:
    pages = (PRINTED_CODE.sub("", page) for page in _read(root / "chapters", "*.md"))
    return frozenset().union(*map(phrases, pages))


class Known:
    """The course's own texts for one assignment.

    Attributes
    ----------
    models, alternatives
        By grade id, the model solution or proofs, and the key's other right answers.
    given
        The pieces of the notebook that students get.
    stubs
        By task, the pieces that its answer cell comes with.
    usual
        The given pieces, and the pieces of every right and wrong answer in the key.
    """

    def __init__(self, root: Path, assignment: str) -> None:
        self.root = root
        self.models: dict[str, list[Answer]] = defaultdict(list)
        self.alternatives: dict[str, list[Answer]] = defaultdict(list)
        self.given: set[Key] = set()
        self.stubs: dict[str, Pieces] = {}
        self.usual: set[Key] = set()
        for cell in source_notebook(root, assignment).cells:
            if cell.cell_type == "code":
                self.given.update(code_pieces(SOLUTION_REGION.sub("    pass", cell.source)))
                continue
            self.given.update(phrases(MODEL_PROOF.sub("", cell.source)))
            if proofs := MODEL_PROOF.findall(cell.source):
                name = cell.metadata.get("nbgrader", {}).get("grade_id", "")
                self.models[name] += [Answer.of(proof, False) for proof in proofs]
        for name, task in load_key(root, assignment).items():
            self.models[name].append(Answer.of(MARKERS.sub("", task.solution), True))
            self.stubs[name] = code_pieces(SOLUTION_REGION.sub("    pass", task.solution))
            self.alternatives[name] += [Answer.of(cell, True) for cell in task.right_cells()]
            self.usual.update(*(code_pieces(task.wrong_cell(each)) for each in task.mistakes))
        for answers in (*self.models.values(), *self.alternatives.values()):
            self.usual.update(*(answer.pieces for answer in answers))
        self.usual |= self.given

    def is_printed(self, key: Key) -> bool:
        """Whether the book has this piece. The book is read only when it is first needed."""
        return key in (_book_prose if isinstance(key, str) else _book_code)(self.root)
