"""Adds the links that open JupyterLite to pages that are already built."""

import re
from pathlib import Path

from mixbook.course import LANGUAGES
from mixbook.lite.labs import LABS
from mixbook.lite.notebooks import assignment_file, lab_file

RUN_LAB = {"en": "Run the lab in your browser", "ko": "실습을 브라우저에서 실행하기"}
OPEN = {"en": "Open in browser", "ko": "브라우저에서 열기"}

_BUTTON = re.compile(r' <a class="lite-button".*?</a>')
# A Korean particle stays with the name that it follows.
_ASSIGNMENT = re.compile(r'<a [^>]*href="(?:\.\./)*assignments/([\w-]+)\.ipynb".*?</a>[가-힣]*')
_TITLE = re.compile(r'<h1[^>]*>[^\n]*class="headerlink".*?</h1>')
_LAB_HEADING = re.compile(r"<(h[23])[^>]*>(?:Lab|실습):.*?</\1>")


def add(site: Path) -> None:
    """Put a button beside each assignment link, and under each lab page's title and lab."""
    for lang in LANGUAGES:
        for page in (site / lang).rglob("*.html"):
            html = page.read_text("utf-8")
            changed = _with_buttons(_BUTTON.sub("", html), page.relative_to(site), lang)
            if changed != html:
                page.write_text(changed, "utf-8")


def _with_buttons(html: str, page: Path, lang: str) -> str:
    def button(file: str, words: str, subject: str = "") -> str:
        url = "../" * len(page.parent.parts) + f"lite/notebooks/index.html?path={file}"
        label = f' aria-label="{words}: {subject}"' if subject else ""
        icon = '<i class="fa-solid fa-play" aria-hidden="true"></i>'
        return f' <a class="lite-button" href="{url}" target="_blank"{label}>{icon} {words}</a>'

    html = _ASSIGNMENT.sub(
        lambda link: link[0] + button(assignment_file(link[1], lang), OPEN[lang], link[1]), html
    )
    if page.parent == Path(lang, "chapters") and page.stem in LABS:
        run_lab = button(lab_file(page.stem, lang), RUN_LAB[lang])
        for heading in _TITLE, _LAB_HEADING:
            html = heading.sub(lambda found: found[0] + run_lab, html)
    return html
