"""Students' Markdown and markers' comments as HTML."""

from collections.abc import Iterable

from markupsafe import Markup

from mixbook.grading.records.results import Cell


class Renderer:
    """Renders the prose of one page."""

    def text(self, text: str) -> Markup:
        """Return a comment as HTML."""
        return Markup("<pre>{}</pre>").format(text)

    def cells(self, cells: Iterable[Cell]) -> Markup:
        """Return an answer as HTML."""
        return Markup().join(self.text(cell.text) for cell in cells)

    def glyphs(self) -> Markup:
        """Return what the page's formulas share."""
        return Markup()
