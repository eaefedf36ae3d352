"""Reading a submitted notebook, keeping only what a person typed, and telling whose it is."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mixbook.grading.judging.assignment import Assignment, features
from mixbook.grading.records.results import Cell

FILE_BYTES = 256 * 2**20
CODE_CHARACTERS = 2_000_000
CELLS = 5000
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")


class Unreadable(Exception):
    """A file that cannot be graded. The message continues the file's name."""


@dataclass(frozen=True)
class Notebook:
    """A submitted notebook.

    `ticked` holds the numbers of the cells whose stored output shows a passed check and no error.
    `listed` holds the digests of the cells that it was released with, if it still says.
    """

    cells: list[Cell]
    ticked: frozenset[int]
    listed: frozenset[str]


def _field(data: Any, *path: str) -> Any:
    for name in path:
        data = data.get(name) if isinstance(data, dict) else None
    return data


def _cell(raw: dict) -> Cell:
    text = "".join(raw.get("source") or "").encode(errors="replace").decode()
    pictures = tuple(
        (name, f"data:{kind};base64,{''.join(data.split())}")
        for name, bundle in (raw.get("attachments") or {}).items()
        for kind in PICTURES
        if (data := "".join(bundle.get(kind, ""))) and BASE64.fullmatch(data)
    )
    grade_id = str(_field(raw, "metadata", "nbgrader", "grade_id") or "")
    text = text.replace("\r\n", "\n").replace("\ufeff", "")
    return Cell(raw.get("cell_type") == "code", text, grade_id, pictures)


def _is_ticked(raw: dict) -> bool:
    outputs = raw.get("outputs")
    if not isinstance(outputs, list) or any(_field(o, "output_type") == "error" for o in outputs):
        return False
    return any("✓" in str(_field(output, "text")) for output in outputs)


def read_notebook(path: Path, assignment: Assignment) -> Notebook:
    """Return a notebook of this assignment, or raise `Unreadable`."""
    try:
        if path.stat().st_size > FILE_BYTES:
            raise Unreadable(f"is larger than {FILE_BYTES // 2**20} MB")
        # Plain JSON: nbformat refuses a BOM and the metadata that some editors write.
        document = json.loads(path.read_bytes(), strict=False)
        raw = document["cells"]
        if len(raw) > CELLS:
            raise Unreadable(f"has more than {CELLS:,} cells")
        cells = [_cell(each) for each in raw]
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror})") from error
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise Unreadable("is damaged or is not a notebook") from error
    if sum(len(cell.text) for cell in cells if cell.is_code) > CODE_CHARACTERS:
        raise Unreadable(f"has more than {CODE_CHARACTERS:,} characters of code")
    _check_assignment(cells, assignment)
    ticked = frozenset(number for number, each in enumerate(raw) if _is_ticked(each))
    listed = str(_field(document, "metadata", "mixbook", "cells") or "")
    return Notebook(cells, ticked, frozenset(listed.split()))


def _check_assignment(cells: list[Cell], assignment: Assignment) -> None:
    found = set().union(*(features(cell.text) for cell in cells))
    shared = {name: len(found & theirs) for name, theirs in assignment.features.items()}
    likeliest = max(shared, key=lambda name: (shared[name], name == assignment.name))
    if shared[likeliest] < 2:  # one function's name could be chance
        raise Unreadable(f"holds nothing of {assignment.name}")
    # Answers pasted into last week's notebook are still this week's answers.
    own = {f"def {name}" for name in assignment.key} - assignment.features[likeliest]
    if likeliest != assignment.name and 2 * len(own & found) <= len(own):
        raise Unreadable(f"is a notebook of {likeliest}, not of {assignment.name}")
