"""SVG elements. Positions are in pixels from the top left, as rows (x, y)."""

import re
import struct
import zlib
from base64 import b64encode
from html import escape
from math import isfinite
from unicodedata import east_asian_width

import numpy as np

from mixlib._data.checks import Array

FONT_SIZE = 12
DASHES = {"-": "none", "--": "6 4", ":": "1.5 3"}
# Each is a path about the origin, of radius 1.
MARKERS = {
    "o": "M-1 0a1 1 0 0 0 2 0a1 1 0 0 0-2 0",
    ".": "M-.5 0a.5 .5 0 0 0 1 0a.5 .5 0 0 0-1 0",
    "s": "M-1-1h2v2h-2z",
    "x": "M-1-.7l.3-.3 1.7 1.7-.3 .3zM.7-1l.3 .3-1.7 1.7-.3-.3z",
    "X": "M0-.5l.5-.5 .5 .5-.5 .5 .5 .5-.5 .5-.5-.5-.5 .5-.5-.5 .5-.5-.5-.5 .5-.5z",
}
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def element(tag: str, content: str = "", /, **attributes: object) -> str:
    """Return an element around `content`, which is markup. ``font_size`` means ``font-size``."""
    written = ""
    for name, value in attributes.items():
        short = round(value, 3) if isinstance(value, float) else value
        written += f' {name.replace("_", "-")}="{escape(str(short))}"'
    return f"<{tag}{written}>{content}</{tag}>"


def text(words: object, x: float, y: float, anchor: str = "middle", **attributes: object) -> str:
    """Write `words` as they are, with their middle at the height `y`."""
    content = escape(_NOT_IN_XML.sub(" ", str(words)))
    return element("text", content, x=x, y=y, dy="0.35em", text_anchor=anchor, **attributes)


def text_width(words: object) -> float:
    """Estimate how wide `words` will be, since the font is the browser's."""
    return FONT_SIZE * sum(1 if east_asian_width(letter) == "W" else 0.6 for letter in str(words))


def path(points: Array, **attributes: object) -> str:
    """Join the points by straight lines, with a gap wherever one is not finite."""
    finite = np.isfinite(points).all(axis=1)
    moves = np.where(np.append(False, finite)[:-1], "L", "M")[finite]
    steps = zip(moves.tolist(), points[finite].tolist(), strict=True)
    return element("path", d="".join(f"{m}{x:.1f} {y:.1f}" for m, (x, y) in steps), **attributes)


def markers(points: Array, marker: str, radius: float, fills: list[str], edge: str) -> str:
    """Put a marker on each finite point."""
    placed = (
        f'<path d="{MARKERS[marker]}" fill="{fill}" '
        f'transform="translate({x:.1f} {y:.1f})scale({radius:.2f})"/>'
        for (x, y), fill in zip(points.tolist(), fills, strict=True)
        if isfinite(x + y)
    )
    return element("g", "".join(placed), stroke=edge, stroke_width=1.2 / max(radius, 1))


def image(rgba: Array, corners: Array) -> str:
    """Stretch an (H, W, 4) array of shares from one corner to the opposite one."""
    height, width, _ = rgba.shape
    rows = b"".join(b"\0" + row.tobytes() for row in np.round(255 * rgba).astype(np.uint8))
    header = b"IHDR" + struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0)
    png = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (header, b"IDAT" + zlib.compress(rows), b"IEND")
    )
    (x, y), (across, down) = corners[0], corners[1] - corners[0]
    return element(
        "image",
        href=f"data:image/png;base64,{b64encode(png).decode()}",
        width=1,
        height=1,
        preserveAspectRatio="none",
        transform=f"matrix({across:.1f} 0 0 {down:.1f} {x:.1f} {y:.1f})",
        style="image-rendering: pixelated",
    )
