"""Works out what can be printed only once the book has its pages: running heads, page numbers.

Chromium's CSS can give neither. The book is printed with a gap for each number, and both are then
printed on empty sheets that are laid over it. So nothing moves, and the book is printed only once.
"""

from typing import Any, NamedTuple
from urllib.parse import unquote

from pypdf import PageObject, PdfWriter
from pypdf.generic import NameObject

from mixbook.book.paper import Entry, page_reference

GAP = "page-of:"  # paper.js makes each gap a link to this, followed by the target's anchor
SLIVER = 4  # points; a link in a sheet's first line may leave less than this on the sheet before


class Place(NamedTuple):
    """Where an anchor fell."""

    sheet: int  # counted from 0
    top: int
    name: str  # of the PDF's destination


def find_places(book: PdfWriter) -> dict[str, Place]:
    """Find each anchor that a link leads to."""
    sheets = {page.indirect_reference: index for index, page in enumerate(book.pages)}
    return {
        unquote(name.lstrip("/")): Place(sheets[found.raw_get("/Page")], int(found.top or 0), name)
        for name, found in book.named_destinations.items()
    }


def plan_overlay(
    book: PdfWriter, entries: list[Entry], places: dict[str, Place], lang: str
) -> list[dict[str, Any]]:
    """Describe each sheet for ``showOverlay`` in paper.js, and link each gap to its target."""
    headings = [(places[entry.anchor].sheet, entry) for entry in entries if entry.level]
    sheets = []
    for index, page in enumerate(book.pages):
        in_contents = index < headings[0][0]
        numbers = []
        for target, box in _link_gaps(page, places):
            number = str(target.sheet + 1)
            text = number if in_contents else page_reference(number, lang)
            numbers.append({"text": text, "in_contents": in_contents, **box})
        sheets.append({"head": _running_head(index, headings), "numbers": numbers})
    return sheets


def _link_gaps(page: PageObject, places: dict[str, Place]) -> list[tuple[Place, dict[str, float]]]:
    gaps = []
    for link in (each.get_object() for each in page.annotations or []):
        address = link.get("/A", {}).get("/URI", "")
        if address.startswith(GAP):
            target = places[unquote(address.removeprefix(GAP))]
            del link["/A"]
            link[NameObject("/Dest")] = NameObject(target.name)
            left, bottom, right, top = map(float, link["/Rect"])
            if top - bottom > SLIVER:
                box = {"left": left, "top": page.mediabox.top - top}
                gaps.append((target, box | {"width": right - left, "height": top - bottom}))
    return gaps


def _running_head(sheet: int, headings: list[tuple[int, Entry]]) -> list[str]:
    """Return the anchors of the chapter, and of the first section to start here or else the last.

    The sheet that opens a chapter has no head.
    """
    before = [entry for start, entry in headings if start < sheet]
    here = [entry for start, entry in headings if start == sheet]
    if not before or (here and here[0].level == 1):
        return []
    chapter = next(entry for entry in reversed(before) if entry.level == 1)
    section = here[0] if here else before[-1]
    return [chapter.anchor] if section is chapter else [chapter.anchor, section.anchor]
