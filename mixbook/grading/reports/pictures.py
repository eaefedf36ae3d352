"""Pasted pictures, made small enough for a page."""

from base64 import b64decode, b64encode
from io import BytesIO
from math import ceil, sqrt

from PIL import Image, ImageOps

FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
# A photographed page of handwriting stays legible. The limit is on area, since a tall picture may
# be several pages.
SHOWN_PIXELS = 1200 * 1600
LONGEST_SIDE = 16_000
SMALL_BYTES = 150_000
DECODED_PIXELS = 25_000_000


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def _shown_size(picture: Image.Image) -> tuple[int, int]:
    width, height = picture.size
    scale = min(1, sqrt(SHOWN_PIXELS / (width * height)), LONGEST_SIDE / max(width, height))
    return ceil(width * scale), ceil(height * scale)


def shrink(url: str) -> str | None:
    """Return a data URL of a picture at a size for reading, or None if it cannot be shown."""
    try:
        content = b64decode(url.partition(",")[2] + "==")
        picture: Image.Image = Image.open(BytesIO(content), formats=FORMATS)
        size = _shown_size(picture)
        is_small = len(content) <= SMALL_BYTES and size == picture.size
        picture.draft("RGB", size)  # a JPEG is decoded at a fraction of its size, which is fast
        if picture.width * picture.height > DECODED_PIXELS:
            return None
        picture.load()
        if is_small:
            return _data_url(Image.MIME[picture.format or ""], content)
        picture = ImageOps.exif_transpose(picture).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    picture.thumbnail(_shown_size(picture))
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=picture)
    paper.save(smaller := BytesIO(), "JPEG", quality=70)
    return _data_url("image/jpeg", smaller.getvalue())
