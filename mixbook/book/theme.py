"""Fits the theme to an edition: its title, its words and the buttons on each page."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.locale import _
from sphinx.util import logging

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
        config.html_title = _korean(config.html_title, config)
        for part in config.external_site_map.root.subtrees:
            part.caption = part.caption and _korean(part.caption, config)
    config.project = config.html_title


def _korean(english: str, config: Config) -> str:
    if english not in config.mixbook_korean:
        logger.warning(f"add {english!r} to mixbook_korean in _config.yml")
    return config.mixbook_korean.get(english, english)


def add_page_context(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Tell the templates where the page's twin and its notebook are, and what to say."""
    lang = app.config.language
    context["say"] = lambda english: translate(english, lang)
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
