"""The front page's map and lecture table, which follow ``_toc.yml`` and ``course.yml``.

Each directive holds a Markdown table for the whole course, and shows the rows that apply.
"""

import re
from collections.abc import Iterator, Sequence

from docutils import nodes
from sphinx.util.docutils import SphinxDirective
from sphinx.util.matching import patfilter
from sphinx_external_toc.api import FileItem, GlobItem, TocTree

from mixbook.book.cover import page_name
from mixbook.book.omissions import escape
from mixbook.book.selection import selection

_REFERENCE = re.compile(r"\{(ref|assignment)\}`(?:[^`]*<)?([^`<>]+)>?`")


class CourseTable(SphinxDirective):
    """A table whose cells may list references, with semicolons between them."""

    has_content = True

    def read(self) -> tuple[list[str], list[list[str]]]:
        """Return the table's header and its rows."""
        lines = [line.strip() for line in self.content if line.strip()]
        rows = [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]
        if len(rows) < 2 or any(len(row) != len(rows[0]) for row in rows):
            raise self.error(f"{self.name} holds one table, with as many cells in every row")
        return rows[0], rows[2:]

    def target(self, cell: str) -> str:
        """Return what a cell first refers to."""
        if found := _REFERENCE.search(cell):
            return found[2]
        raise self.error(f"{cell!r} should be a reference")

    def present(self, cell: str) -> str:
        """Return a cell without the items that refer to something left out."""
        chosen = selection(self.env)
        absent = {"ref": chosen.dropped_labels, "assignment": chosen.unset}
        items = [
            item
            for item in cell.split("; ")
            if not any(name in absent[role] for role, name in _REFERENCE.findall(item))
        ]
        return "; ".join(items)

    def page(self, cell: str) -> str | None:
        """Return the page that a cell first refers to, unless it is dropped."""
        chosen, label = selection(self.env), self.target(cell)
        if label not in chosen.pages and label not in chosen.dropped_labels:
            raise self.error(f"undefined label: {label!r}")
        return chosen.pages.get(label)

    def parts(self) -> list[tuple[str, list[str]]]:
        """Return the caption and the pages of each part of the book, in order."""
        parts = self.config.external_site_map.root.subtrees
        return [(part.caption or "", list(self._pages(part))) for part in parts]

    def _pages(self, tree: TocTree) -> Iterator[str]:
        for item in tree.items:
            if isinstance(item, GlobItem):
                yield from sorted(patfilter(self.env.found_docs, item))
            elif isinstance(item, FileItem):
                yield page_name(item)
                for below in self.config.external_site_map[item].subtrees:
                    yield from self._pages(below)

    def show(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[nodes.Node]:
        """Return a table without its empty columns, or nothing if it has no rows."""
        used = [index for index in range(len(header)) if any(row[index] for row in rows)]
        lines = [header, ["---"] * len(header), *rows] if rows else []
        text = "\n".join(f"| {' | '.join(line[index] for index in used)} |" for line in lines)
        return self.parse_text_to_nodes(text)


class BookMap(CourseTable):
    """A table for each part of the book. A part for which no row is given is a line of links."""

    def run(self) -> list[nodes.Node]:
        """Return the parts."""
        header, rows = self.read()
        given = {self.page(row[0]): list(map(self.present, row[1:])) for row in rows}
        blank = [""] * (len(header) - 1)
        shown: list[nodes.Node] = []
        for caption, pages in self.parts():
            links = {page: f"{{doc}}`/{page}`" for page in pages if page != self.env.docname}
            if caption:
                shown += self.parse_text_to_nodes(f"**{escape(caption)}**")
            if given.keys() & links.keys():
                shown += self.show(header, [[links[p], *given.get(p, blank)] for p in links])
            else:
                shown += self.parse_text_to_nodes(" · ".join(links.values()))
        return shown


class Lectures(CourseTable):
    """The lectures whose reading, in the second column, is in the book, numbered in its order."""

    def run(self) -> list[nodes.Node]:
        """Return the table."""
        header, rows = self.read()
        order: list[str | None] = [self.config.root_doc]
        order += [page for _, pages in self.parts() for page in pages]
        kept = [cells for row in rows if (cells := list(map(self.present, row[1:])))[0]]
        kept.sort(key=lambda cells: order.index(self.page(cells[0])))
        return self.show(header, [[str(n), *cells] for n, cells in enumerate(kept, start=1)])
