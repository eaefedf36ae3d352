"""The notebook that a marker sees: the instructor's own, with the student's answers as text."""

import html
from collections.abc import Iterable
from copy import deepcopy
from urllib.parse import unquote

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode, from_dict

from mixbook.assignments.source import graded_cells
from mixbook.grading.intake.attempts import Attempt
from mixbook.grading.intake.notebooks import Cell
from mixbook.grading.judging.assignment import Assignment
from mixbook.grading.records.results import Result

LONGEST_MARKDOWN = 50_000


class _Renderer(IPythonRenderer):
    """Markdown in which HTML is shown as typed, and only pasted pictures are loaded."""

    def __init__(self, cell: Cell) -> None:
        super().__init__(escape=True)
        self.pictures = {f"attachment:{name}": url for name, url in cell.pictures}

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if source := self.pictures.pop(unquote(url), None):
            return f'<img src="{source}">'
        return html.escape(f"[{url[:200]}]")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return f"{text} ({html.escape(url)})"

    def heading(self, text: str, level: int, **attributes: object) -> str:
        return f"<p><strong>{text}</strong></p>"  # an anchor could take a score box's id

    def block_code(self, code: str, info: str | None = None) -> str:
        return f"<pre>{html.escape(code)}</pre>"

    def block_html(self, markup: str) -> str:
        return f"<p>{html.escape(markup)}</p>"

    def inline_html(self, markup: str) -> str:
        return html.escape(markup)

    def latex_environment(self, name: str, body: str) -> str:
        return html.escape(f"\\begin{{{name}}}{body}\\end{{{name}}}")


def _as_html(cells: Iterable[Cell]) -> str:
    parts = []
    for cell in cells:
        renderer = _Renderer(cell)
        if cell.is_code or len(cell.text) > LONGEST_MARKDOWN:
            parts.append(renderer.block_code(cell.text))
        else:
            parts.append(MarkdownWithMath(renderer=renderer).render(cell.text))
        parts += [f'<img src="{url}">' for url in renderer.pictures.values()]
    # Formgrader renders this as Markdown again, and passes over HTML up to the first blank line.
    return "<div>" + "&#10;".join("".join(parts).splitlines()) + "</div>"


def marking_copy(paper: Assignment, attempt: Attempt, result: Result) -> NotebookNode:
    """Return the notebook for Formgrader. It has none of the student's outputs or metadata."""
    notebook = deepcopy(paper.masters[attempt.lang])
    cells = graded_cells(notebook)
    cells["setup"].source = "# Setup: the checks and the data."
    for task in result.tasks:
        cells[f"{task.name}-answer"].source = task.code
        verdict = {"output_type": "stream", "name": "stdout", "text": task.feedback or "✓"}
        cells[task.name].outputs = [from_dict(verdict)]
    for name, answer in attempt.written.items():
        cells[name].source = _as_html(answer)
    if attempt.remarks:
        text = f"## The student's other text\n\n{_as_html(attempt.remarks)}"
        remarks = {"cell_type": "markdown", "id": "remarks", "metadata": {}, "source": text}
        notebook.cells.append(from_dict(remarks))
    return notebook
