"""Caps the output of a cell. This file is copied into the browser's kernel and runs there."""

import os
from typing import Any

# The page spends time on every message, however short, and freezes if they come without end.
MOST_MESSAGES = 2_000
MOST_TEXT = 100_000  # characters
MOST_DISPLAYS = 200
MOST_DISPLAYED = 20_000_000  # characters, most of them in pictures
TAIL = 1_000  # characters

NOTICE = {
    "en": "\n[Too much output: only its end will be shown, when the cell finishes. "
    "If the cell does not finish, press ■.]\n",
    "ko": "\n[출력이 너무 많다. 셀이 끝나면 마지막 부분만 보여 준다. "
    "셀이 끝나지 않으면 ■ 버튼을 누른다.]\n",
}


def _shortened(text: str) -> str:
    return text if len(text) <= MOST_TEXT else f"{text[:MOST_TEXT]}…"


def _with_short_text(data: dict[str, Any]) -> dict[str, Any]:
    return {kind: _shortened(item) if kind == "text/plain" else item for kind, item in data.items()}


class OutputLimit:
    """Stands between IPython and the page, and drops what a cell sends beyond its share."""

    def __init__(self, shell: Any, stdout: Any, stderr: Any) -> None:
        self._notice = NOTICE["ko" if os.environ.get("MIXLIB_LANG") == "ko" else "en"]
        self._print, self._warn = stdout.write, stderr.write
        self._publish, self._clear = shell.display_pub.publish, shell.display_pub.clear_output
        self._start()
        stdout.write = lambda text: self._write(self._print, text)
        stderr.write = lambda text: self._write(self._warn, text)
        shell.display_pub.publish, shell.display_pub.clear_output = self._display, self._erase
        result, error = shell.displayhook.write_format_data, shell._showtraceback
        shell.displayhook.write_format_data = lambda data, *rest: result(
            _with_short_text(data), *rest
        )
        shell._showtraceback = lambda kind, value, lines: error(
            kind, _shortened(str(value)), [_shortened(line) for line in lines]
        )
        shell.events.register("post_run_cell", self._finish)

    def _start(self) -> None:
        self._spent, self._is_cut, self._tail = 0.0, False, ""

    def _finish(self, _result: object) -> None:
        # The end holds the verdict of a check. Its first line may have lost its beginning.
        if tail := self._tail.partition("\n")[2] if len(self._tail) == TAIL else self._tail:
            self._print(tail)
        self._start()

    def _admits(self, share: float) -> bool:
        self._spent += share
        if self._spent > 1 and not self._is_cut:
            self._is_cut = True
            self._warn(self._notice)
        return not self._is_cut

    def _write(self, send: Any, text: str) -> int:
        if not self._is_cut and len(text) > MOST_TEXT:
            send(text[:TAIL])
        if self._admits(max(1 / MOST_MESSAGES, len(text) / MOST_TEXT)):
            send(text)
        else:
            self._tail = (self._tail + text[-TAIL:])[-TAIL:]
        return len(text)

    def _display(self, data: dict[str, Any], *arguments: Any, **options: Any) -> None:
        data = _with_short_text(data)
        text = len(data.get("text/plain", "")) / (10 * MOST_TEXT)
        if self._admits(max(1 / MOST_DISPLAYS, text, len(str(data)) / MOST_DISPLAYED)):
            self._publish(data, *arguments, **options)

    def _erase(self, wait: bool = False) -> None:
        if self._admits(1 / MOST_MESSAGES):
            self._clear(wait)
