"""The small pieces into which code and prose are cut, so that two texts can be compared."""

from collections.abc import Mapping
from typing import NamedTuple

LONGEST_TEXT = 50_000  # characters of one answer that are compared

Key = int | str


class Piece(NamedTuple):
    """How much a piece counts, and the characters of the text that it covers."""

    weight: float
    start: int
    stop: int


Pieces = Mapping[Key, Piece]
