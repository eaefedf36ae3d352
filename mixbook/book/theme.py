"""Fits the theme to an edition: its title, its words and the buttons on each page."""

from pathlib import Path
from typing import Any

from docutils import nodes
from markupsafe import escape
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.locale import _
from sphinx.util import logging
from sphinx.util.docutils import SphinxRole

from mixbook.book.cover import in_edition, read_cover
from mixbook.book.words import KOREAN, NAMES, translate

logger = logging.getLogger(__name__)
HERE = Path(__file__).parent


def configure(app: Sphinx, config: Config) -> None:
    """Add the book's styles and templates, and translate what the configuration says."""
    # First, since the theme has put its own components on this path.
    config.templates_path = [str(HERE / "templates"), *config.templates_path]
    config.html_static_path = [*config.html_static_path, str(HERE / "static")]
    config.nb_code_prompt_show = translate("Show the code", config.language)
    config.nb_code_prompt_hide = translate("Hide the code", config.language)
    if config.language == "ko":
        app.add_js_file("korean.js", priority=900)
        config.html_theme_options["toc_title"] = KOREAN["Contents"]
        config.html_theme_options["search_bar_text"] = KOREAN["Search..."]
    cover = read_cover(Path(app.srcdir), config.language)
    config.project = config.html_title = cover.title
    config.author = cover.author
    for page in config.external_site_map.values():
        page.title = page.title and in_edition(page.title, config.language, config.mixbook_korean)
        for part in page.subtrees:
            if part.caption:
                part.caption = in_edition(part.caption, config.language, config.mixbook_korean)


class CoverRole(SphinxRole):
    """The ``book`` role, which gives the title or the author as plain text."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        """Return the edition's words."""
        words = {"title": self.config.html_title, "author": self.config.author}
        if self.text not in words:
            logger.warning("the book role takes title or author", location=self.get_location())
        return [nodes.Text(words.get(self.text, ""))], []


def add_page_context(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Tell the templates where the page's twin and its notebook are, and what to say."""
    lang = app.config.language
    context["say"] = lambda english: translate(english, lang)
    context["book_author"] = app.config.author
    # The theme writes these into the page as they are.
    for key in context.keys() & {"docstitle", "root_title", "pagetitle"}:
        context[key] = escape(context[key])
    context["other_editions"] = [
        (other, NAMES[other], "../" * (page.count("/") + 1) + f"{other}/{page}.html")
        for other in app.config.mixbook_editions
        if other != lang
    ]
    if doctree is not None:
        context["notebook_name"] = page.rpartition("/")[2] + ".ipynb"
    if lang == "ko":
        context["gettext"] = lambda english: KOREAN.get(english) or str(_(english))
        for tip in ("Link to this heading", "Link to this definition"):
            body = context.get("body", "")
            context["body"] = body.replace(f'title="{tip}"', f'title="{KOREAN[tip]}"')
