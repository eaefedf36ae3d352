"""Writes Sphinx's resolved nodes as the plain Markdown that Jupyter renders.

By then glued values, included code, references and citations are all ordinary text.
"""

import html
import re
from collections.abc import Iterable
from textwrap import indent

from docutils import nodes
from sphinx import addnodes
from sphinx.locale import admonitionlabels
from sphinx.util import logging

from mixbook.book import quiz

logger = logging.getLogger(__name__)

_SILENT = (nodes.Invisible, nodes.system_message, nodes.label, nodes.image, addnodes.toctree)
_WRAPPERS = (
    nodes.container,
    nodes.compound,
    nodes.figure,
    nodes.legend,
    nodes.citation,
    nodes.definition_list,
    nodes.definition_list_item,
    nodes.definition,
    nodes.field_list,
    nodes.field,
    nodes.field_body,
    addnodes.desc,
    addnodes.desc_content,
)


def blocks(children: Iterable[nodes.Node]) -> str:
    """Return a run of block-level nodes as Markdown."""
    return "\n\n".join(filter(None, map(block, children)))


def block(node: nodes.Node) -> str:
    """Return one block-level node as Markdown."""
    match node:
        case _ if isinstance(node, _SILENT):
            return ""
        case _ if isinstance(node, _WRAPPERS):
            return blocks(node.children)
        case quiz.Question():
            return blocks(quiz.for_notebook(node))
        case nodes.math_block():
            return _equation(node)
        case nodes.literal_block() | nodes.doctest_block():
            language = node.get("language", "default").replace("default", "python")
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", node.astext()))])
            return f"{fence}{language}\n{node.astext().rstrip()}\n{fence}"
        case nodes.bullet_list() | nodes.enumerated_list():
            return _list(node)
        case nodes.table():
            return _table(node)
        case nodes.Admonition():
            return _admonition(node)
        case nodes.block_quote():
            return _quote(blocks(node.children))
        case nodes.transition():
            return "---"
        case nodes.raw():
            return node.astext()
        case addnodes.desc_signature():
            return f"#### `{node.astext()}`"
        case nodes.rubric() | nodes.term() | nodes.field_name():
            return f"**{inlines(node)}**"
        case nodes.footnote():
            return f"<sup>{node[0].astext()}</sup> {blocks(node.children)}"
        case nodes.TextElement() | nodes.Text():
            return inline(node).strip()
    logger.warning(f"the notebook download cannot show a {type(node).__name__}", location=node)
    return ""


def inlines(node: nodes.Node) -> str:
    """Return the content of a node that holds text."""
    return "".join(map(inline, node.children)).replace("</em><em>", "")


def inline(node: nodes.Node) -> str:
    """Return one node within a paragraph as Markdown."""
    match node:
        case nodes.Text():
            text = re.sub(r"([\\`*_\[\]~])", r"\\\1", html.escape(node.astext(), quote=False))
            return text.replace("$", r"\\$")  # one backslash for Markdown, one for MathJax
        case nodes.math():
            return f"${' '.join(node.astext().split())}$"
        case nodes.math_block():
            return f"\n\n{_equation(node)}\n\n"
        case nodes.literal():
            return f"`{node.astext()}`"
        case nodes.strong():
            return f"**{inlines(node)}**"
        # A parameter's type is a run of these, and stars that touch would read as bold.
        case addnodes.literal_emphasis():
            return f"<em>{inlines(node)}</em>"
        case nodes.emphasis() | nodes.title_reference():
            return f"*{inlines(node)}*"
        case nodes.raw():
            return node.astext()
        case nodes.footnote_reference():
            return f"<sup>{node.astext()}</sup>"
        # A link within the book stays as words: a downloaded file has no book around it.
        case nodes.reference() if re.match("https?://", node.get("refuri", "")):
            return f"[{inlines(node)}](<{node['refuri']}>)"
    return inlines(node)


def _equation(node: nodes.math_block) -> str:
    tex = "\n".join(line for line in node.astext().strip().splitlines() if line.strip())
    if r"\\" in tex and not tex.startswith(r"\begin"):
        tex = f"\\begin{{aligned}}\n{tex}\n\\end{{aligned}}"
    tag = f" \\tag{{{node['number']}}}" if node.get("number") else ""
    # A line that starts with a sign would otherwise open a list in some Markdown readers.
    return "$$\n" + re.sub(r"\n\s*(?=[-+*>] |[-=]+\n)", " ", tex) + f"{tag}\n$$"


def _list(node: nodes.Element) -> str:
    items = []
    for number, item in enumerate(node.children, start=node.get("start", 1)):
        marker = f"{number}. " if isinstance(node, nodes.enumerated_list) else "- "
        items.append(marker + indent(blocks(item.children), " " * len(marker)).lstrip())
    return "\n".join(items)


def _table(node: nodes.table) -> str:
    rows = [[_table_entry(entry) for entry in row.children] for row in node.findall(nodes.row)]
    if node.next_node(nodes.thead) is None:
        rows.insert(0, [""] * len(rows[0]))
    rows.insert(1, ["---"] * len(rows[0]))
    titles = [f"**{inlines(child)}**\n" for child in node if isinstance(child, nodes.title)]
    return "\n".join([*titles, *(f"| {' | '.join(row)} |" for row in rows)])


def _table_entry(entry: nodes.Node) -> str:
    def spell_bars(maths: re.Match[str]) -> str:
        return maths[0].replace(r"\|", r"\Vert ").replace("|", r"\vert ")

    text = " ".join(blocks(entry.children).split())
    return re.sub(r"\$[^$]+\$", spell_bars, text).replace("|", r"\|")


def _admonition(node: nodes.Node) -> str:
    assert isinstance(node, nodes.Element)
    if isinstance(node[0], nodes.title):
        title, body = node[0], blocks(node.children[1:])
    else:
        title, body = nodes.title("", str(admonitionlabels[node.tagname])), blocks(node.children)
    if "dropdown" not in node["classes"]:
        return _quote(f"**{inlines(title)}**\n\n{body}")
    # Markdown is not read inside <summary>, but mathematics is.
    summary = "".join(
        inline(part.parent) if isinstance(part.parent, nodes.math) else html.escape(part.astext())
        for part in title.findall(nodes.Text)
    )
    return f"<details>\n<summary>{summary}</summary>\n\n{body}\n\n</details>"


def _quote(body: str) -> str:
    # Not "> ", which Jupyter would take as part of a displayed equation.
    return f"<blockquote>\n\n{body}\n\n</blockquote>"
