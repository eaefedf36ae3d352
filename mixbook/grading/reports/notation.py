"""Finding the formulas and pictures in a Markdown cell.

As in Jupyter, they are taken out before the Markdown is read, which would otherwise take the
``_``, ``*``, ``|`` and ``\\\\`` of a formula for its own.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from mixbook.grading.records.results import Cell
from mixbook.grading.reports.formulas import Formula

DATA_URL = re.compile(
    r"data:image/[\w.+-]{1,40};base64,[A-Za-z0-9+/]*+(?:(?:\n[A-Za-z0-9+/]++)++(?==*[)\"'>]))?=*"
)
DEFINITION = re.compile(r"^ {0,3}\[([^\]\n]{1,200})\]:\s{0,9}<?(attachment:[^\s>]+)>? *$", re.M)
TOKEN = re.compile(
    r"""
    (?P<code> ^[ ]{0,12}(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+) (?s:.*?) (?:^[ ]*(?P=fence)|\Z)
            | (?P<ticks>`++) (?:(?:(?!\n\n)(?s:.)){1,1000}? (?<!`)(?P=ticks)(?!`))? )
    | (?P<opener> \$\$? | \\\\?[(\[] | \\begin\{(?P<environment>[A-Za-z]+\*?)\} )
    | !\[[^\]\n]{0,300}\] \( (?P<address> (?:[^()\n]|\([^()\n]{0,99}\)){1,500} ) \)
    | !\[(?P<alt>[^\]\n]{0,300})\] (?:\[(?P<label>[^\]\n]{0,200})\])?
    | (?i: <img\s[^<>]{0,500}? \bsrc\s*=\s* (?P<source>"[^"<>]*"|'[^'<>]*'|[^\s<>]+) [^<>]{0,500}> )
    | (?P<verbatim> (?i: <br[ ]?/?> | </?su[bp]> ) | (?<=[A-Za-z0-9)\]]) \*\*? (?=[A-Za-z0-9(]) )
    | \\.
    """,
    re.MULTILINE | re.VERBOSE,
)
BLANK_LINE = re.compile(r"\n[ \t]*\n")
INSIDE = re.compile(rf"{BLANK_LINE.pattern}|\\end\{{[A-Za-z]+\*?\}}|\\\\[)\]]|\\.|[${{}}]")
# Classic Jupyter needs the backslash doubled.
CLOSERS = {r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]", "$": "$", "$$": "$$"}
PRICE = re.compile(r"\$\d[\d,.]{0,15}(?:\.\s|\s[^\W\d_]{2})")
LOOKS_LIKE_TEX = re.compile(r"[\\^_]|\w\*\w")


@dataclass(frozen=True)
class Picture:
    """A place at which the cell shows one of its pictures."""

    name: str


@dataclass(frozen=True)
class Verbatim:
    """One of the few HTML tags that are obeyed, or the operator in ``a*b`` or ``x**2``."""

    html: str


@dataclass(frozen=True)
class Unclosed:
    """A formula that never ends, with the rest of its paragraph."""

    typed: str


Piece = str | Formula | Picture | Verbatim | Unclosed


def attach_pictures(cell: Cell) -> Cell:
    """Return a cell in which Colab's inline pictures have become attachments, as Jupyter's are."""
    names = {url: name for name, url in cell.pictures}
    added = []

    def attach(match: re.Match[str]) -> str:
        if match[0] not in names:
            names[match[0]] = f"pasted-{len(names) + 1}"
            added.append((names[match[0]], match[0]))
        return f"attachment:{names[match[0]]}"

    text = DATA_URL.sub(attach, cell.text)
    return Cell(cell.is_code, text, cell.grade_id, (*cell.pictures, *added))


def _formula(
    text: str, opening: re.Match[str], spans_paragraphs: bool, steps: Iterator[int]
) -> Formula | None:
    """Return the formula that starts at `opening`, if it ends before the `steps` are used up."""
    opener, environment = opening["opener"], opening["environment"]
    closer = f"\\end{{{environment}}}" if environment else CLOSERS[opener]
    depth, end = 0, None
    for token, _ in zip(INSIDE.finditer(text, opening.end()), steps, strict=False):
        if token[0].isspace() and not spans_paragraphs:
            break
        depth += (token[0] == "{") - (token[0] == "}")
        depth += bool(environment) and text.startswith(opener, token.start())
        if text.startswith(closer, token.start()):
            # A closer inside braces, as in \text{if $x$}, counts only if no other follows.
            if depth <= 0 or end is None:
                end = token.start()
            if depth <= 0:
                break
            depth -= bool(environment)
    if end is None:
        return None
    typed = text[opening.start() : end + len(closer)]
    tex = typed if environment else text[opening.end() : end]
    if text.startswith(">", text.rfind("\n", 0, opening.start()) + 1):
        tex = re.sub(r"\n(?:> ?)+", "\n", tex)  # the marks of a quotation
    return Formula(tex, not opener.endswith("(") and opener != "$", typed)


def _is_price(text: str, start: int, formula: Formula | None) -> bool:
    """Whether a dollar sign is that of "$5 and", with no other that could close it."""
    if not PRICE.match(text, start):
        return False
    end = start + len(formula.typed) if formula else 0
    return not formula or (formula.tex[-1].isspace() and bool(text[end : end + 1].strip()))


def _picture(token: re.Match[str], labels: dict[str, str], names: set[str]) -> Picture | None:
    label = (token["label"] or token["alt"] or "").casefold()
    address = (token["address"] or token["source"] or labels.get(label, "")).strip("<>\"' ")
    name = re.split(r""">? +["'=]""", address)[0].removeprefix("attachment:")
    return next((Picture(each) for each in (name, unquote(name)) if each in names), None)


def pieces(cell: Cell) -> Iterator[Piece]:
    """Split a cell, whose pictures are all attached, into Markdown and the things between."""
    labels = {label.casefold(): address for label, address in DEFINITION.findall(cell.text)}
    text, names = DEFINITION.sub("", cell.text), {name for name, _ in cell.pictures}
    # With one $$ missing, the prose between two formulas would be taken for a formula.
    is_paired = text.count("$$") % 2 == 0
    steps = iter(range(10 * len(text)))  # or many unclosed formulas would take quadratic time
    position = 0
    while token := TOKEN.search(text, position):
        start = token.start()
        yield text[position:start]
        position = token.end()
        if not (opener := token["opener"]):
            picture = _picture(token, labels, names)
            yield Verbatim(token[0]) if token["verbatim"] else picture or token[0]
            continue
        spans_paragraphs = opener.startswith((r"\begin", r"\[")) or (opener == "$$" and is_paired)
        formula = _formula(text, token, spans_paragraphs, steps)
        if _is_price(text, start, formula):
            yield opener
        elif formula:
            position = start + len(formula.typed)
            yield formula
        else:
            blank = BLANK_LINE.search(text, position)
            rest = text[start : blank.start() if blank else None]
            if LOOKS_LIKE_TEX.search(rest[:200]):
                position = start + len(rest)
                yield Unclosed(rest)
            else:
                yield opener
    yield text[position:]
