"""Citations in the form "Bishop (2006)": square brackets would look like array indices."""

from dataclasses import dataclass, field
from typing import Any

from pybtex.style.formatting.plain import Style
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinxcontrib.bibtex.citation_target import parse_citation_targets
from sphinxcontrib.bibtex.plugin import register_plugin
from sphinxcontrib.bibtex.style.referencing import BracketStyle, PersonStyle, format_references
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle
from sphinxcontrib.bibtex.style.template import SphinxReferenceInfo


def _round() -> BracketStyle:
    return BracketStyle(left="(", right=")")


@dataclass
class _RoundStyle(AuthorYearReferenceStyle):
    bracket_parenthetical: BracketStyle = field(default_factory=_round)
    bracket_textual: BracketStyle = field(default_factory=_round)


@dataclass
class _KoreanStyle(_RoundStyle):
    # A dot, since the Korean for "and" would depend on how the first name is pronounced.
    person: PersonStyle = field(default_factory=lambda: PersonStyle(sep2="·", other=" 등"))


def register_style(app: Sphinx, config: Config) -> None:
    """Offer the edition's style to ``bibtex_reference_style`` as ``author_year_round``."""
    style = _KoreanStyle if config.language == "ko" else _RoundStyle
    register_plugin("sphinxcontrib.bibtex.style.referencing", "author_year_round", style)


def as_words(env: BuildEnvironment, role: str, keys: str) -> str | None:
    """Return a citation for a book with no bibliography, or None if it names an unknown work."""
    domain: Any = env.get_domain("cite")
    entries = domain.bibdata.data.entries
    references = []
    for target in parse_citation_targets(keys):
        if target.key not in entries:
            return None
        entry = entries[target.key]
        info = SphinxReferenceInfo(env.app.builder, "", "", "", "", target.pre, target.post)
        references.append((entry, Style().format_entry(target.key, entry), info))
    return str(format_references(domain.reference_style, role, references))


def mark_list_items(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Give the entries the role that their list requires; docutils gives a deprecated one."""
    if "body" in context:
        context["body"] = context["body"].replace('role="doc-biblioentry"', 'role="listitem"')
