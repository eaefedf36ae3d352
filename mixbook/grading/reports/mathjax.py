"""A program that runs MathJax in V8. Each line of JSON that it reads is answered with one.

It is a process of its own so that a formula which exhausts V8 cannot end the grader.
"""

import json
import os
import signal
import sys
from contextlib import suppress
from importlib.resources import files

from py_mini_racer import JSOOMException, JSTimeoutException, MiniRacer

SVG_CHARACTERS = 3_000_000  # about 2,000 ordinary formulas
SECONDS = 10
MEMORY = 400 * 2**20
SCRIPTS = (
    *("startup.js", "core.js", "adaptors/liteDOM.js"),
    *("input/tex-full.js", "output/svg.js", "output/svg/fonts/tex.js"),
)


def _engine() -> MiniRacer:
    engine = MiniRacer()
    engine.set_hard_memory_limit(MEMORY)
    engine.eval("var MathJax = {loader: {require() {}}}")
    mathjax = files("sphinx-mathjax-offline") / "static" / "mathjax"
    ours = files("mixbook.grading.reports") / "static" / "typeset.js"
    for script in (*map(mathjax.joinpath, SCRIPTS), ours):
        engine.eval(script.read_text("utf-8") + "\n;undefined")
    return engine


def main() -> None:
    """Say "ready", then answer until the input ends or a request runs out of time or memory."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    engine = _engine()
    print("ready", flush=True)
    with suppress(JSOOMException, JSTimeoutException, BrokenPipeError):
        for line in sys.stdin:
            # MathJax never frees a parser, and earlier answers must not use up this one's memory.
            if engine.heap_stats()["used_heap_size"] > MEMORY / 3:
                engine.close()
                engine = _engine()
            reply = engine.call("typeset", json.loads(line), SVG_CHARACTERS, timeout_sec=SECONDS)
            print(json.dumps(reply), flush=True)
    os._exit(0)  # V8 does not shut down cleanly once it has been interrupted


if __name__ == "__main__":
    main()
