"""The names that a top-level statement reads and writes."""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

ANY_NAME = "*"
CHECKS = frozenset({"check", "checking"})  # what a check cell calls
DEFINITION = re.compile(r"^[ \t]*def +(\w+)", re.MULTILINE)
BINDING = re.compile(r"(?:async +def|def|class|type) +(\w+)|(\w+) *(?::[^=\n]*)?=")
# Code that arrives as text can define anything.
LOADS_CODE = re.compile(
    r"\b(?:exec|globals|run_cell|safe_execfile)\("
    r"|magic\(.%?(?:run|load|pylab|writefile|file|store., .-r.\))(?!\w)"
)
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Statement:
    """One top-level statement.

    Attributes
    ----------
    kind
        A "stub" is a function with an empty body. A "broken" statement has a syntax error, and a
        "newer" one has syntax that only a later Python accepts.
    binds, reads, calls
        Global names that it assigns, uses and calls. `ANY_NAME` stands for unknown ones.
    alters, stores
        Global names whose objects it may change by a call, and into which it assigns. For a
        definition, these happen when it is called.
    has_fallback
        Whether it defines something in an ``except`` clause.
    """

    source: str
    kind: Literal["definition", "stub", "import", "other", "broken", "newer"]
    binds: frozenset[str]
    reads: frozenset[str] = frozenset()
    calls: frozenset[str] = frozenset()
    alters: frozenset[str] = frozenset()
    stores: frozenset[str] = frozenset()
    has_fallback: bool = False

    @property
    def is_code(self) -> bool:
        """Whether it defines or imports something, and so does the same whenever it runs."""
        return self.kind in ("definition", "stub", "import")

    @property
    def meaning(self) -> str:
        """The statement without its comments and layout."""
        if self.kind in ("broken", "newer"):
            return self.source.strip()
        return ast.dump(ast.parse(self.source))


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


def _nested_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in table.get_children():
        yield from child.get_symbols()
        yield from _nested_symbols(child)


def describe(node: ast.stmt, source: str) -> Statement:
    """Return the statement whose syntax tree and text these are."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        names = ((name.asname or name.name).partition(".")[0] for name in node.names)
        return Statement(source, "import", frozenset(names))
    table = symtable.symtable(source, "<cell>", "exec")
    inner = [symbol for symbol in _nested_symbols(table) if symbol.is_global()]
    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    reads = {s.get_name() for s in table.get_symbols() if s.is_referenced()}
    reads |= {symbol.get_name() for symbol in inner}
    alters: set[str] = set()
    calls, stores, has_fallback = set(), set(), False
    for part in ast.walk(node):
        match part:
            case ast.Call(ast.Name(name)):
                calls.add(name)
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                stores.add(_root(part))
            case ast.Expr(ast.Call(function, arguments)) if _root(function) != "print":
                alters.update(map(_root, (function, *arguments)))
            case ast.ExceptHandler(body=body):
                has_fallback |= not all(
                    isinstance(s, ast.Pass | ast.Expr | ast.Raise) for s in body
                )
            case ast.alias("*"):
                binds.add(ANY_NAME)
    alters = (alters & reads) | {s.get_name() for s in inner if s.is_assigned()}
    if not isinstance(node, SCOPES) and LOADS_CODE.search(source) and CHECKS.isdisjoint(calls):
        binds.add(ANY_NAME)
    return Statement(
        source,
        "stub" if _is_stub(node) else "definition" if isinstance(node, SCOPES) else "other",
        frozenset(binds),
        frozenset(reads),
        frozenset(calls & reads),
        frozenset(alters),
        frozenset(stores & reads),
        has_fallback,
    )


def broken(source: str, is_newer: bool) -> Statement:
    """Return a statement that this Python cannot parse, with the names that it seems to bind."""
    first = BINDING.match(source)
    names = [first[1] or first[2]] if first else DEFINITION.findall(source)
    return Statement(source, "newer" if is_newer else "broken", frozenset(names))
