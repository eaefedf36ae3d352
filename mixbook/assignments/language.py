"""Two-language strings in a source notebook, and their removal from a one-language one."""

import ast
from itertools import accumulate

from mixbook.course import LANGUAGES


def tr(en: str, ko: str) -> str:
    """Mark a string for translation. A release replaces the call by one of its arguments."""
    return en


def localise_code(source: str, lang: str) -> str:
    """Replace each ``tr(english, korean)`` in `source` by the argument in `lang`."""
    code = source.encode()  # ast counts columns in bytes
    line_starts = [0, *accumulate(map(len, code.splitlines(keepends=True)))]

    def span(node: ast.expr | ast.stmt) -> slice:
        assert node.end_lineno is not None and node.end_col_offset is not None
        return slice(
            line_starts[node.lineno - 1] + node.col_offset,
            line_starts[node.end_lineno - 1] + node.end_col_offset,
        )

    # Walking a data set's literal would take longer than all the rest.
    marked = (statement for statement in ast.parse(source).body if b"tr(" in code[span(statement)])
    calls = [
        node
        for statement in marked
        for node in ast.walk(statement)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "tr"
    ]
    for call in sorted(calls, key=lambda node: -span(node).start):
        if len(call.args) != len(LANGUAGES):
            raise SyntaxError(f"{code[span(call)].decode()} needs an English and a Korean text")
        words = code[span(call.args[LANGUAGES.index(lang)])]
        if b"\n" in words:
            indent = b" " * call.args[0].col_offset
            words = b"(\n" + indent + words + b"\n" + indent[4:] + b")"
        code = code[: span(call).start] + words + code[span(call).stop :]
    return code.decode()
