"""Replaces Sphinx's search, which knows only pages and whole words, by an index of passages.

The scripts in ``static/search/`` read the index.
"""

import json
from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from mixbook.book import passages, synonyms


class Index:
    """The passages and the glossary of the pages written so far. Every build writes them all."""

    def __init__(self) -> None:
        self.pages: dict[str, list[passages.Passage]] = {}
        self.glossary: list[list[str]] = []

    def add_page(
        self,
        app: Sphinx,
        page: str,
        template: str,
        context: dict[str, Any],
        doctree: nodes.document | None,
    ) -> None:
        """Name the passages in a page's HTML, and keep their text."""
        if doctree is not None:
            self.glossary += synonyms.glossary(context["body"])
            context["body"], self.pages[page] = passages.cut(context["body"])

    def write(self, app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
        """Write the index, with the pages in reading order, and ask for the search page."""
        index = {
            "pages": [
                [page, [astuple(passage) for passage in self.pages[page]]]
                for page in app.env.collect_relations()
                if page in self.pages
            ],
            "synonyms": synonyms.groups([*self.glossary, *app.config.mixbook_synonyms]),
        }
        data = json.dumps(index, ensure_ascii=False, separators=(",", ":"))
        # A script, since a page that is opened as a file may not fetch data.
        script = f'(window.searchIndexes ??= {{}})["{app.config.language}"] = {data};\n'
        Path(app.outdir, "searchindex.js").write_text(script, "utf-8")
        yield "search", {}, "search.html"


def register(app: Sphinx) -> None:
    """Turn Sphinx's index off and ours on."""
    index = Index()
    app.add_config_value("mixbook_synonyms", [], "html")
    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))
    app.connect("html-page-context", index.add_page, priority=900)  # after other edits of the body
    app.connect("html-collect-pages", index.write)
