"""TeX as SVG, by the MathJax that Jupyter uses. The result needs neither a script nor a font."""

import atexit
import json
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from subprocess import PIPE, Popen
from threading import Lock

from mixbook.course import CourseError

LONGEST_FORMULA = 10_000
NESTING = re.compile(r"(?P<open>\\begin\b|\{)|(?P<close>\\end\b|\})|\\.")
# TeX would take the rest of the line for a comment.
PERCENTAGE = re.compile(r"\d *% *\S|\A[^\n]*(?<!\\)%[^\n]+\Z")
_ONE_AT_A_TIME = Lock()


@dataclass(frozen=True)
class Formula:
    """A formula without its delimiters, and as it was `typed` with them."""

    tex: str
    is_displayed: bool
    typed: str


@cache
def _mathjax() -> Popen[str]:
    command = [sys.executable, "-m", "mixbook.grading.reports.mathjax"]
    package_root = Path(__file__).parents[3]
    process = Popen(command, stdin=PIPE, stdout=PIPE, encoding="utf-8", cwd=package_root)
    atexit.register(_stop, process)
    if not process.stdout or process.stdout.readline() != "ready\n":
        raise CourseError("MathJax could not be started; the error is above")
    return process


def _stop(process: Popen[str]) -> None:
    with process:
        process.kill()


def _ask(formulas: list[tuple[str, bool]]) -> str:
    """Return MathJax's reply, which is empty if the formulas were too much for it."""
    with _ONE_AT_A_TIME:
        if _mathjax().poll() is not None:
            _mathjax.cache_clear()
        process = _mathjax()
        assert process.stdin and process.stdout
        print(json.dumps(formulas), file=process.stdin, flush=True)
        if not (reply := process.stdout.readline()):
            _stop(process)
        return reply


def _with_line_breaks(tex: str) -> str:
    r"""Put a formula with a bare ``\\`` into an environment in which that starts a new line."""
    depth = 0
    for token in NESTING.finditer(tex):
        depth += bool(token["open"]) - bool(token["close"])
        if token[0] == r"\\" and not depth:
            return f"\\begin{{gather*}}{tex}\n\\end{{gather*}}"
    return tex


def typeset(formulas: Sequence[Formula]) -> tuple[dict[int, str], str]:
    """Return the SVG of each formula that can be typeset, by index, and the glyphs that they use.

    The formulas share their macros, and no later call sees them. The SVG must still be
    sanitised, since TeX can set attributes. The glyphs are MathJax's own.
    """
    chosen = {
        index: (_with_line_breaks(formula.tex), formula.is_displayed)
        for index, formula in enumerate(formulas)
        if len(formula.tex) <= LONGEST_FORMULA and not PERCENTAGE.search(formula.tex)
    }
    if not chosen or not (reply := _ask(list(chosen.values()))):
        return {}, ""
    drawings, glyphs = json.loads(reply)
    drawn = {index: svg for index, svg in zip(chosen, drawings, strict=True) if svg}
    return drawn, f'<svg class="glyphs" aria-hidden="true">{glyphs}</svg>'
