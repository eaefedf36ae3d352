"""What the marker reads beside a written answer, from the instructor's notebook."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

from mixbook.grading.records.results import Cell

HEADING = re.compile(r"^#+ .*\n?", re.MULTILINE)
DELIMITER = re.compile(r"^(?:\*\*\*\n)?.*\b(?:BEGIN|END) (?:SOLUTION|MARK SCHEME)\b.*$", re.M)


@dataclass(frozen=True)
class Question:
    """The wording of a written question, its mark scheme and its model answer."""

    wording: tuple[Cell, ...]
    scheme: tuple[Cell, ...]
    model: tuple[Cell, ...]


def _cell(cell: NotebookNode) -> Cell:
    text = DELIMITER.sub("", cell.source)
    is_code = cell.cell_type == "code"
    return Cell(is_code, text if is_code else HEADING.sub("", text, count=1))


def read_question(notebook: NotebookNode, name: str) -> Question:
    """Return the question whose answer has the grade id `name`, from the last heading on."""
    section: list[NotebookNode] = []
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader", {}).get("grade_id") == name:
            return Question(
                tuple(_cell(each) for each in section if "MARK SCHEME" not in each.source),
                tuple(_cell(each) for each in section if "MARK SCHEME" in each.source),
                (_cell(cell),),
            )
        if cell.cell_type == "markdown":
            section = [cell] if HEADING.search(cell.source) else [*section, cell]
    return Question((), (), ())
