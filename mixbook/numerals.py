"""Numbers as spreadsheets write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, $12, 12 %, (12)."""

import math
import re

MARKS = {"point": ".", "comma": ","}
UNITS = "$€£¥₩￦원%"


def _pattern(mark: str) -> re.Pattern[str]:
    gap = f"[{',.'.replace(mark, '')} '’]"
    # Groups of three, or of two before the last, as in India.
    grouped = rf"[1-9]\d{{0,2}}(?:{gap}\d{{3}})+|[1-9]\d?(?:{gap}\d\d)+{gap}\d{{3}}"
    return re.compile(
        rf"(?P<sign>[+-]?)(?=[{mark}]?\d)(?P<whole>\d*|{grouped})"
        rf"(?:[{mark}](?P<fraction>\d*))?(?P<exponent>[eE][+-]?\d+)?"
    )


PATTERNS = {name: _pattern(mark) for name, mark in MARKS.items()}
_TO_ASCII = str.maketrans("−–－＋．，０１２３４５６７８９", "---+.,0123456789")
_UNIT = re.compile(f" ?[{UNITS}] ?")


def rounded(value: float, digits: int = 2) -> float:
    """Round as a spreadsheet does: halves go away from zero, also 1.005, which no float holds."""
    steps = math.floor(round(abs(value) * 10.0**digits, 7) + 0.5)
    return (steps if value > 0 else -steps) / 10.0**digits


def unit(text: str) -> str:
    """Return the currency or per cent sign of a cell, if it has one."""
    found = _UNIT.search(text)
    return found[0].strip() if found else ""


def parse(text: str, decimal: str) -> float | None:
    """Return the number that `text` is when its decimal mark is a "point" or a "comma"."""
    text = text.translate(_TO_ASCII)
    if sign := unit(text):
        text = re.sub(rf"^([(+-]?)[{sign}] ?| ?[{sign}](?=\)?$)", r"\1", text, count=1)
    if text.startswith("(") and text.endswith(")"):  # how accountants write a negative
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    if not (parts := PATTERNS[decimal].fullmatch(text)):
        return None
    whole = "".join(filter(str.isdigit, parts["whole"]))
    return float(f"{parts['sign']}0{whole}.{parts['fraction'] or ''}{parts['exponent'] or ''}")
