"""Writes a TeX formula as a line of plain text, to be searched and shown in an excerpt."""

import re
import unicodedata
from collections.abc import Iterator

from docutils.utils.math import tex2unichar

_TOKEN = re.compile(r"\\(?:begin|end)\{[^}]*\}|\\\\(?:\[\w+\])?|\\[a-zA-Z]+|\\.|.", re.DOTALL)
_FUNCTIONS = ["ln", "log", "exp", "max", "min", "arg", "sin", "cos", "det", "lim"]
_SYMBOLS = {
    **tex2unichar.mathalpha,
    **tex2unichar.mathord,
    **tex2unichar.mathop,
    **tex2unichar.mathbin,
    **tex2unichar.mathrel,
    **tex2unichar.mathopen,
    **tex2unichar.mathclose,
    **tex2unichar.mathfence,
    **{name: f" {name} " for name in _FUNCTIONS},
    **dict.fromkeys(["quad", "qquad", ",", ";", " ", "\\"], " "),
    **{"epsilon": "ε", "phi": "φ", "top": "T", "dots": "…", "lvert": "|", "rvert": "|", "mid": "|"},
}
_ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304"}


def _small_forms(kind: str) -> dict[str, str]:
    """Map characters to their Unicode subscripts or superscripts."""
    forms = map(chr, [*range(0xB2, 0xBA), *range(0x2B0, 0x2E5), *range(0x1D2C, 0x2C7E)])
    return {
        unicodedata.normalize("NFKC", form): form
        for form in forms
        if unicodedata.decomposition(form).startswith(kind)
    }


_SCRIPTS = {"_": _small_forms("<sub>"), "^": _small_forms("<super>")}


def plain(tex: str) -> str:
    """Return a formula without markup. Commands that only set a style or a size are dropped."""
    text = " ".join(_group(iter(_TOKEN.findall(tex))).split())
    return re.sub(r"(?<=[(\[]) | (?=[.,)\]])", "", text)


def _group(tokens: Iterator[str]) -> str:
    return "".join(_read(token, tokens) for token in iter(lambda: next(tokens, "}"), "}"))


def _argument(tokens: Iterator[str]) -> str:
    for token in tokens:
        if text := _read(token, tokens).strip():
            return text
    return ""


def _bracketed(text: str) -> str:
    return text if re.fullmatch(r"[\w.]+", text) else f"({text})"


def _read(token: str, tokens: Iterator[str]) -> str:
    if token == "{":
        return _group(tokens)
    if token in _SCRIPTS:
        text = _argument(tokens).replace(" ", "")
        if all(letter in _SCRIPTS[token] for letter in text):
            return "".join(_SCRIPTS[token][letter] for letter in text)
        return f"^{_bracketed(text)}" if token == "^" else f"[{text}]"
    if not token.startswith("\\"):
        return {"&": "", "~": " ", "-": "−"}.get(token, token)
    name = token[1:]
    if name in ("frac", "tfrac", "dfrac"):
        return f"{_bracketed(_argument(tokens))}/{_bracketed(_argument(tokens))} "
    if name == "binom":
        return f"C({_argument(tokens)}, {_argument(tokens)})"
    if name == "sqrt":
        return f"√{_bracketed(_argument(tokens))}"
    if name in _ACCENTS:
        return _argument(tokens) + _ACCENTS[name]
    return _SYMBOLS.get(name, "")
