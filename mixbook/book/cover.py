"""The book's title, author and front page, as ``_config.yml`` and ``_toc.yml`` give them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from sphinx_external_toc.parsing import MalformedError, parse_toc_yaml

from mixbook.course import CourseError


@dataclass(frozen=True)
class Cover:
    """What names one edition. The author may be empty."""

    title: str
    author: str


def in_edition(words: object, lang: str, korean: Mapping[Any, Any] | None) -> str:
    """Return configured words, in Korean if that is the edition and ``mixbook_korean`` has them."""
    translations = {str(key): value for key, value in (korean or {}).items() if lang == "ko"}
    return str(translations.get(str(words)) or words)


def read_cover(root: Path, lang: str) -> Cover:
    """Read an edition's title and author."""
    try:
        config = yaml.safe_load((root / "_config.yml").read_bytes())
    except yaml.YAMLError as error:
        raise CourseError(f"_config.yml cannot be read: {error}") from error
    if not isinstance(config, dict) or not config.get("title"):
        raise CourseError("_config.yml needs a title")
    korean = config.get("sphinx", {}).get("config", {}).get("mixbook_korean")
    author = config.get("author") or ""
    if not isinstance(config["title"], str) or not isinstance(author, str):
        raise CourseError("in _config.yml, write the title and the author each as one quoted text")
    return Cover(in_edition(config["title"], lang, korean), in_edition(author, lang, korean))


def front_page(root: Path) -> str:
    """Return the path of the book's first page within an edition."""
    try:
        name = parse_toc_yaml(root / "_toc.yml").root.docname
    except (yaml.YAMLError, MalformedError) as error:
        raise CourseError(f"_toc.yml cannot be read: {error}") from error
    return f"{page_name(name)}.html"


def page_name(entry: str) -> str:
    """Return Sphinx's name for a file of ``_toc.yml``, where the suffix is optional."""
    return entry.removesuffix(".md").removesuffix(".ipynb").removesuffix(".rst")
