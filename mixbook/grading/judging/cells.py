"""A cell as plain Python statements, by IPython's own rules. Nothing is run here."""

import ast
import re
import textwrap
import threading
import warnings
from collections.abc import Iterator
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

from mixbook.grading.judging.statements import Statement, broken, describe

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
TRANSFORMER = TransformerManager()
MOST_WORK = 2e7  # lines times characters: IPython reads the whole cell again for each magic
# IPython lets a cell of one line leave out the %, and Colab lets comments precede a cell magic.
AUTOMAGIC = re.compile(r"\s*(cd|cp|env|ls|matplotlib|mkdir|mv|pip|pylab|rm|run|time) [^\n=(].*\s*")
COMMENTS_BEFORE_MAGIC = re.compile(r"\A(?:[ \t]*(?:#.*)?\n)++(?=%%)")
# These run their code once, in the notebook's namespace.
WRAPPERS = ("time", "capture", "prun")
OPTIONS = re.compile(r"\A(?:\s*(?:-[lsTD] \S+|--?[a-z][\w-]*)(?=\s))*\s*")
STATEMENT_START = re.compile(r"^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)
LONGEST_JOIN = 20  # unindented lines in one statement of a cell that has a syntax error
# What Python 3.12 to 3.14 added, each with something older to put in its place.
NEWER_SYNTAX = {
    r"""(?is)\b(?:r?[ft]|[ft]r)("{3}|'{3}|"|')"""
    r"""(?:\{(?:[^{}]|\{[^{}]*+\})*+\}|\\.|(?!\1)[^{]|\{\{)*+\1""": '""',
    r"(?m)^([ \t]*(?:async def|def|class) \w+)\[[^\n]*?\](?=[(:])": r"\1",
    r"(?m)^([ \t]*)type (\w+)(?:\[[^\n]*?\])? *=": r"\1\2 =",
    r"(?m)^([ \t]*except\*? )([\w.]+(?:, *[\w.]+)+):": r"\1(\2):",
}
_WARNING_FILTERS = threading.Lock()  # they are shared by all threads


def _parse(code: str) -> ast.Module | None:
    try:
        return ast.parse(code)
    except UNPARSABLE:
        return None


def _transform(cell: str) -> str:
    cell = COMMENTS_BEFORE_MAGIC.sub("", f"%{cell.strip()}" if AUTOMAGIC.fullmatch(cell) else cell)
    if cell.count("\n") * len(cell) > MOST_WORK:
        return cell
    try:
        return TRANSFORMER.transform_cell(cell)
    except Exception:  # a kernel, too, reports whatever this raises as the cell's error
        return cell


def _wrapped(node: ast.AST) -> list[str]:
    """Return the line, and the body if it has one, of a call to one of the `WRAPPERS`."""
    match node:
        case ast.Call(ast.Attribute(attr="run_line_magic" | "run_cell_magic"), [*arguments]):
            name, *texts = [str(getattr(each, "value", "")) for each in arguments] or [""]
            return texts if name in WRAPPERS else []
    return []


def as_typed(source: str) -> str:
    """Return a statement with its magic or command roughly as the student typed it."""
    for method, sign in {"run_line_magic": "%", "run_cell_magic": "%%", "getoutput": "!"}.items():
        pattern = rf"""get_ipython\(\)\.{method}\((?:'(\w+)', )?(['"])(.*?)\2[,)].*"""
        source = re.sub(pattern, rf"{sign}\1 \3", source)
    return source


class _UnwrapLines(ast.NodeTransformer):
    """Replaces ``%time code`` by the code, which may then use a function's local variables."""

    def _code(self, node: ast.AST) -> list[ast.stmt]:
        texts = _wrapped(node)
        tree = _parse(OPTIONS.sub("", texts[0])) if len(texts) == 1 else None
        return tree.body if tree else []

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        return self._code(node.value) or node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        code = self._code(node)
        return code[0].value if code and isinstance(code[0], ast.Expr) else node


def _statements(code: str, tree: ast.Module) -> Iterator[Statement]:
    if "run_line_magic" in code:
        code = ast.unparse(_UnwrapLines().visit(tree))
        tree = ast.parse(code)
    lines = re.split(r"\r\n|\r|\n", code)
    shared = {node.lineno for node in tree.body if node.col_offset}  # as in ``a = 1; b = 2``
    for node in tree.body:
        if isinstance(node, ast.Expr) and len(texts := _wrapped(node.value)) == 2:
            yield from _split(texts[1])
            if target := re.search(r"(?:^|\s)([^\W\d]\w*)\s*$", texts[0]):  # %%capture output
                yield from _split(f"{target[1]} = display()")
        elif isinstance(node, ast.Import):  # one missing package must not take the others along
            for single in (ast.Import([name]) for name in node.names):
                yield describe(single, ast.unparse(single))
        elif node.col_offset or node.end_lineno in shared:
            yield describe(node, ast.unparse(node))
        else:
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            yield describe(node, "\n".join(lines[first - 1 : node.end_lineno]))


def _whole(code: str) -> list[Statement] | None:
    try:
        return list(_statements(code, ast.parse(code)))
    except UNPARSABLE:
        return None


def _salvage(code: str) -> Iterator[Statement]:
    """Yield what can be parsed around the syntax errors, and what cannot."""
    older = code
    for pattern, replacement in NEWER_SYNTAX.items():
        older = re.sub(pattern, replacement, older)
    is_newer = older != code and _parse(older) is not None
    pieces, start = STATEMENT_START.split(textwrap.dedent(code)), 0
    while start < len(pieces):
        for stop in range(start + 1, min(start + LONGEST_JOIN, len(pieces)) + 1):
            if (found := _whole("".join(pieces[start:stop]))) is not None:
                yield from found
                start = stop
                break
        else:
            yield broken(pieces[start], is_newer)
            start += 1


def _split(cell: str) -> list[Statement]:
    if (found := _whole(cell)) is None and (found := _whole(code := _transform(cell))) is None:
        return list(_salvage(code))
    return found


@lru_cache(maxsize=256)  # the cells of the release come again in every notebook
def split(cell: str) -> tuple[Statement, ...]:
    """Return a cell's top-level statements. Magics become calls to ``get_ipython()``."""
    with _WARNING_FILTERS, warnings.catch_warnings(action="ignore"):
        return tuple(_split(cell))
