"""A proof as the set of its short phrases, without layout, TeX's styling or the symbols' names."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from mixbook.grading.similarity.pieces import Key, Piece, Pieces

# Two right derivations have much the same formulas, so a symbol counts for little.
WORD, SYLLABLE, SYMBOL = 5, 2, 1
PHRASE = 4 * WORD
TOKEN = re.compile(
    r"\\(?:begin|end)\{[a-z*]{1,20}\}|\\[A-Za-z]+|[가-힣]|_\{?[a-z]+|[^\W\d_가-힣]+"
    r"|[\d=+/^<>|∑∏∫≤≥-]"
)
STYLING = re.compile(
    r"\\(?:math\w+|text\w*|boldsymbol|bm|bf|rm|left|right|[bB]igg?[lr]?|q?quad|cdot|times|limits"
    r"|displaystyle|operatorname|nonumber|begin.*|end.*)"
)
SPELLINGS = {"∑": "sum", "∏": "prod", "∫": "int", "≤": "le", "≥": "ge", "|": "mid"}
SPELLINGS |= {"leq": "le", "geq": "ge", "dfrac": "frac", "tfrac": "frac", "log": "ln"}


@lru_cache(maxsize=50_000)
def _token(typed: str) -> tuple[str, int]:
    """Return a token's usual spelling and its weight, which is 0 for styling."""
    if STYLING.fullmatch(typed):
        return "", 0
    if "가" <= typed <= "힣":
        return typed, SYLLABLE
    if typed.startswith("_") or (len(typed) == 1 and typed.isalpha()):
        return "x", SYMBOL
    name = typed.casefold().removeprefix("\\")
    with suppress(KeyError):
        unicodedata.lookup(f"greek small letter {name.replace('lambda', 'lamda')}")
        return "x", SYMBOL
    return SPELLINGS.get(name, name), WORD if typed.isalpha() else SYMBOL


def _phrases(tokens: Sequence[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    """Yield the phrase that starts at each token, and the index of its last token."""
    spelled = [token for token, _ in tokens]
    before = np.cumsum([0, *(weight for _, weight in tokens)])
    stops = np.searchsorted(before, before + PHRASE)
    for start, stop in enumerate(stops[stops <= len(tokens)].tolist()):
        yield " ".join(spelled[start:stop]), stop - 1


def phrases(text: str) -> set[Key]:
    """Return the keys of a text's pieces alone, which is quick enough for a whole book."""
    tokens = [token for token in map(_token, TOKEN.findall(text)) if token[1]]
    return {phrase for phrase, _ in _phrases(tokens)}


@lru_cache(maxsize=256)
def prose_pieces(text: str) -> Pieces:
    """Return the phrase that starts at each token. It counts as that token does, in words."""
    found = [match for match in TOKEN.finditer(text) if _token(match[0])[1]]
    tokens = [_token(match[0]) for match in found]
    pieces: dict[Key, Piece] = {}
    for first, (phrase, last) in enumerate(_phrases(tokens)):
        pieces.setdefault(
            phrase, Piece(tokens[first][1] / WORD, found[first].start(), found[last].end())
        )
    return pieces
