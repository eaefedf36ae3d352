"""A student's Markdown or a marker's comment as HTML, for the feedback and the marking page.

Formulas are typeset and pasted pictures are shown. Links and nearly all HTML stay text.
"""

import re
from collections.abc import Iterable, Sequence

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from mixbook.grading.records.results import Cell
from mixbook.grading.reports.formulas import Formula, typeset
from mixbook.grading.reports.notation import (
    Picture,
    Piece,
    Unclosed,
    Verbatim,
    attach_pictures,
    pieces,
)
from mixbook.grading.reports.pictures import shrink

# What one answer may cost. Text beyond this is shown as typed.
MARKDOWN_CHARACTERS = 50_000
TABLE_CELLS = 20_000
PICTURES = 30

NOT_TYPESET = {
    "en": "This could not be typeset.",
    "ko": "수식으로 표시할 수 없어 원문을 그대로 실었다.",
}
NOT_SHOWN = {
    "en": "A picture that cannot be shown here: {}",
    "ko": "여기에 표시할 수 없는 그림: {}",
}
MARKDOWN = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20}).disable(
    ["link", "image", "reference", "autolink"]
)
# Unicode reserves these two code points for a program's own use.
SLOT = re.compile("\ufdd0(\\d+)\ufdd1")
NOT_TEXT = re.compile("[\ufdd0\ufdd1\ud800-\udfff]")
BREAK_AT_DISPLAY = re.compile(
    r'(?:<br>\n)?(<span class="formula displayed".*?</span>)(?:<br>)?', re.DOTALL
)
DEFINES_MACRO = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def|let|Declare\w+)\b")

DRAWING = {"transform", "fill", "stroke", "stroke-width", "x", "y", "width", "height"}
ATTRIBUTES = {
    "span": {"class", "role", "aria-label", "title"},
    "img": {"src", "alt"},
    "ol": {"start"},
    "th": {"style"},
    "td": {"style"},
    "svg": {"style", "viewBox", "preserveAspectRatio", "x", "y", "width", "height", "data-table"},
    "g": DRAWING,
    "use": {"href", "transform"},
    "text": {"transform", "font-size", "font-style", "font-weight"},
    "rect": DRAWING | {"class", "data-frame", "rx", "ry"},
    "line": DRAWING | {"class", "data-line", "x1", "x2", "y1", "y2"},
    "path": DRAWING | {"d"},
    "ellipse": DRAWING | {"cx", "cy", "rx", "ry"},
}
PLAIN_TAGS = "p br hr h3 em strong s sub sup code pre blockquote ul li table thead tbody tr"


def _without_addresses(tag: str, attribute: str, value: str) -> str | None:
    """Drop a colour that names a file, as ``\\color{url(...)}`` would."""
    is_colour = attribute in ("fill", "stroke")
    return None if is_colour and not re.fullmatch(r"#?\w+", value) else value


SANITISER = nh3.Cleaner(
    tags={*ATTRIBUTES, *PLAIN_TAGS.split()},
    attributes=ATTRIBUTES | {"*": set()},
    attribute_filter=_without_addresses,
    filter_style_properties={"text-align", "vertical-align", "min-width"},
    url_schemes={"data"},
)


def _as_typed(cell: Cell) -> str:
    return f"<pre>{escape(cell.text)}</pre>"


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _table_cells(markdown: str) -> int:
    """Return the most cells that the tables could have, since short rows are filled up."""
    blocks = [block.split("\n") for block in markdown.split("\n\n")]
    return sum(len(lines) * max(line.count("|") for line in lines) for lines in blocks)


class _Answer:
    """Cells that share their macros and their limits. Its HTML has a slot for each piece."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.slots: list[str | Formula] = []
        self.characters = self.table_cells = self.pictures = 0

    def _slot(self, content: str | Formula) -> str:
        self.slots.append(content)
        return f"\ufdd0{len(self.slots) - 1}\ufdd1"

    def _untypeset(self, typed: str) -> str:
        return f'<span class="typed" title="{NOT_TYPESET[self.lang]}">{escape(typed)}</span>'

    def _picture(self, name: str, url: str) -> str:
        self.pictures += 1
        if self.pictures <= PICTURES and (source := shrink(url)):
            return f'<img src="{source}" alt="{escape(name)}">'
        return f'<span class="typed">{escape(NOT_SHOWN[self.lang].format(name))}</span>'

    def _markdown(self, cell: Cell) -> tuple[str, set[str]] | None:
        """Return a cell's HTML and the pictures that it shows, unless something would be lost."""
        urls, shown, first = dict(cell.pictures), set(), len(self.slots)

        def source(piece: Piece) -> str:
            match piece:
                case Picture(name):
                    shown.add(name)
                    return self._slot(self._picture(name, urls[name]))
                case Verbatim(html):
                    return self._slot(html)
                case Unclosed(typed):
                    return self._slot(self._untypeset(typed))
                case Formula():
                    return self._slot(piece)
            return piece

        markdown = "".join(map(source, pieces(cell)))
        self.table_cells += _table_cells(markdown)
        if self.table_cells > TABLE_CELLS:
            return None
        tokens = MARKDOWN.parse(markdown)
        html = re.sub(
            r"<(/?)h\d>", r"<\1h3>", MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})
        )
        # Markdown drops what stands beyond a table's last column or is nested too deeply.
        has_text = _letters("".join(each.content + each.info for each in tokens)) >= _letters(
            markdown
        )
        has_slots = len(SLOT.findall(html)) == len(self.slots) - first
        return (html, shown) if has_text and has_slots else None

    def add(self, cell: Cell) -> str:
        """Return a cell's HTML. Pictures that its text does not mention come after it."""
        cell = _tidy(cell)
        self.characters += len(cell.text)
        is_markdown = not cell.is_code and self.characters <= MARKDOWN_CHARACTERS
        html, shown = (is_markdown and self._markdown(cell)) or (_as_typed(cell), set())
        others = (self._picture(name, url) for name, url in cell.pictures if name not in shown)
        return html + "".join(f"<p>{picture}</p>" for picture in others)

    def fill(self, html: str, macros: list[Formula]) -> Markup:
        """Return safe HTML, with every slot filled."""
        formulas = {i: slot for i, slot in enumerate(self.slots) if isinstance(slot, Formula)}
        drawings, glyphs = typeset([*macros, *formulas.values()])
        drawn = {i: drawings.get(place) for place, i in enumerate(formulas, len(macros))}

        def content(match: re.Match[str]) -> str:
            slot = self.slots[index := int(match[1])]
            if isinstance(slot, str):
                return slot
            if not drawn[index]:
                return self._untypeset(slot.typed)
            kind = "formula displayed" if slot.is_displayed else "formula"
            label = escape(slot.tex.strip())
            return f'<span class="{kind}" role="img" aria-label="{label}">{drawn[index]}</span>'

        html = SANITISER.clean(BREAK_AT_DISPLAY.sub(r"\1", SLOT.sub(content, html)))
        return Markup(f'<div class="prose">{glyphs}{html}</div>')


def _tidy(cell: Cell) -> Cell:
    pictures = tuple((NOT_TEXT.sub("\ufffd", name), url) for name, url in cell.pictures)
    return attach_pictures(Cell(cell.is_code, NOT_TEXT.sub("\ufffd", cell.text), "", pictures))


def _macros(cells: Iterable[Cell]) -> list[Formula]:
    texts = (_tidy(cell).text for cell in cells if DEFINES_MACRO.search(cell.text))
    found = pieces(Cell(False, "\n\n".join(texts)[:MARKDOWN_CHARACTERS]))
    return [each for each in found if isinstance(each, Formula) and DEFINES_MACRO.search(each.tex)]


def render(cells: Sequence[Cell] | str, lang: str = "en", others: Sequence[Cell] = ()) -> Markup:
    """Return cells, or one text, as HTML that needs ``prose.css`` and nothing else.

    Macros that are defined in `others`, the rest of the same notebook, may be used.
    """
    answer = _Answer(lang)
    html = "".join(map(answer.add, [Cell(False, cells)] if isinstance(cells, str) else cells))
    return answer.fill(html, _macros(others))


def as_typed(cells: Sequence[Cell]) -> str:
    """Return the text of cells, with a name in place of each pasted picture's data."""
    return "\n\n".join(_tidy(cell).text for cell in cells)
