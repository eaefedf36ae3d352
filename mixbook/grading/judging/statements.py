"""A cell as separate statements, each with the names that it reads and writes. Nothing is run."""

import ast
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
TIMING_MAGIC = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
MAGIC = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?[!%] ?[%\w./]|\?|[\w.]+\?+$).*", re.MULTILINE)
STATEMENT_START = re.compile(r"^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)
DEFINITION = re.compile(r"^[ \t]*def +(\w+)", re.MULTILINE)
LONGEST_JOIN = 20  # unindented lines in one statement of a cell that has a syntax error
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Statement:
    """One top-level statement.

    Attributes
    ----------
    kind
        "definition", "import", "other", or "broken" for a definition with a syntax error.
    binds, reads, calls
        Global names that it assigns, uses and calls. ``*`` stands for names that cannot be known.
    alters, stores
        Global names whose objects it may change by a call, and into which it assigns. For a
        definition, these happen when it is called.
    """

    source: str
    kind: str
    binds: frozenset[str]
    reads: frozenset[str] = frozenset()
    calls: frozenset[str] = frozenset()
    alters: frozenset[str] = frozenset()
    stores: frozenset[str] = frozenset()


def _is_stub(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and all(
        isinstance(line, ast.Pass)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        or (isinstance(line, ast.Raise) and "NotImplementedError" in ast.unparse(line))
        for line in node.body
    )


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _replaces_numpy(target: ast.expr) -> bool:
    """Whether it is like ``np.allclose = ...``, and not like the harmless ``np.float = float``."""
    module, _, path = ast.unparse(target).partition(".")
    return module in ("np", "numpy") and path.partition(".")[0] in dir(np)


def _nested_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in table.get_children():
        yield from child.get_symbols()
        yield from _nested_symbols(child)


def _describe(node: ast.stmt) -> Statement:
    source = ast.unparse(node)
    if isinstance(node, ast.Import | ast.ImportFrom):
        names = ((name.asname or name.name).partition(".")[0] for name in node.names)
        return Statement(source, "import", frozenset(names))
    table = symtable.symtable(source, "<cell>", "exec")
    inner = [symbol for symbol in _nested_symbols(table) if symbol.is_global()]
    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    reads = {s.get_name() for s in (*table.get_symbols(), *inner) if s.is_referenced()}
    alters: set[str] = set()
    calls, stores = set(), set()
    for part in ast.walk(node):
        if isinstance(part, ast.Call) and isinstance(part.func, ast.Name):
            calls.add(part.func.id)
        elif isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.ctx, ast.Store):
            if not _replaces_numpy(part):
                stores.add(_root(part))
        elif isinstance(part, ast.Expr) and isinstance(part.value, ast.Call):
            alters.update(map(_root, (part.value.func, *part.value.args)))
    alters = (alters & reads) | {s.get_name() for s in inner if s.is_assigned()}
    kind = "definition" if isinstance(node, SCOPES) else "other"
    if kind == "other" and calls & {"exec", "globals"}:
        binds.add("*")
    return Statement(
        source, kind, *map(frozenset, (binds, reads, calls & reads, alters, stores & reads))
    )


def _parse(code: str) -> list[Statement] | None:
    try:
        nodes: list[ast.stmt] = []
        for node in ast.parse(code).body:
            if isinstance(node, ast.Import):  # one missing package must not take the others along
                nodes += [ast.Import([name]) for name in node.names]
            elif not _is_stub(node):
                nodes.append(node)
        return [_describe(node) for node in nodes]
    except UNPARSABLE:
        return None


def _salvage(code: str) -> Iterator[Statement]:
    """Yield what can be parsed around the syntax errors."""
    pieces, start = STATEMENT_START.split(code), 0
    while start < len(pieces):
        for stop in range(start + 1, min(start + LONGEST_JOIN, len(pieces)) + 1):
            if (found := _parse("".join(pieces[start:stop]))) is not None:
                yield from found
                start = stop
                break
        else:
            if names := DEFINITION.findall(pieces[start]):
                yield Statement(pieces[start], "broken", frozenset(names[:1]))
            start += 1


@lru_cache(maxsize=128)  # the cells of the release come again in every notebook
def statements(cell: str) -> tuple[Statement, ...]:
    """Return a cell's statements, without IPython's magics and without unanswered stubs."""
    with warnings.catch_warnings(action="ignore"):
        if (found := _parse(cell)) is None:
            code = MAGIC.sub(r"\1pass", TIMING_MAGIC.sub(r"\1", textwrap.dedent(cell)))
            found = _parse(code) or list(_salvage(code))
    return tuple(found)
