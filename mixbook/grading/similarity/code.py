"""Code as the set of its expressions, without names, layout, comments or order. Nothing is run."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from mixbook.grading.judging.cells import UNPARSABLE
from mixbook.grading.similarity.pieces import Key, Piece, Pieces

BUILTINS = frozenset(dir(builtins))
MODULES = frozenset({"np", "numpy", "math", "linalg"})
VARIABLE = hash("variable")
HEADED = (ast.For, ast.While, ast.If, ast.AugAssign, ast.Assign)
NO_PIECE = (ast.Name, ast.Constant, ast.Slice, ast.Tuple, ast.Starred)


def _trees(text: str) -> Iterator[tuple[int, ast.Module]]:
    """Yield the text's tree, or else that of each line that has one, after its line's index."""
    try:
        yield 0, ast.parse(text)
    except UNPARSABLE:
        for index, line in enumerate(map(str.strip, text.split("\n"))):
            try:
                yield index, ast.parse(f"{line} pass" if line.endswith(":") else line)
            except UNPARSABLE:
                continue


def _children(node: ast.AST) -> Iterator[ast.AST]:
    """Yield a node's children, but for annotations and calls to ``print``."""
    for name, value in ast.iter_fields(node):
        if name not in ("annotation", "returns", "ctx"):
            for child in value if isinstance(value, list) else [value]:
                match child:
                    case ast.Expr(ast.Call(ast.Name("print"))):
                        pass
                    case ast.AST():
                        yield child


class _Shapes:
    """Gives equal numbers to expressions that differ only in names and spelling."""

    def __init__(self, nodes: list[ast.AST]) -> None:
        aliases = [node for node in nodes if isinstance(node, ast.alias)]
        self.imported = {each.asname or each.name: each.name for each in aliases}
        self.defined = {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)}
        self.of: dict[ast.AST, int] = {}
        for node in reversed(nodes):  # children first, so that no depth needs recursion
            self.of[node] = self._shape(node)

    def _is_module(self, node: ast.AST) -> bool:
        name = node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")
        return name in MODULES or name in self.imported

    def _call(self, node: ast.Call) -> int:
        """Treat ``np.sum(x, axis=1)`` and ``x.sum(1)`` alike."""
        arguments, name = [self.of[each] for each in node.args], ""
        match node.func:
            case ast.Attribute(owner, name):
                arguments = arguments if self._is_module(owner) else [self.of[owner], *arguments]
            case ast.Name(called) if called in BUILTINS or called in self.imported:
                name = self.imported.get(called, called)
        arguments += sorted(self.of[each.value] for each in node.keywords)
        if name in ("dot", "matmul"):
            return hash(("MatMult", *arguments))
        return hash(("call", "" if name in self.defined else name, *arguments))

    def _shape(self, node: ast.AST) -> int:
        match node:
            case ast.Name():
                return VARIABLE
            case ast.Constant(value):
                return hash(("constant", "" if isinstance(value, str) else value))
            case ast.Attribute(owner, "newaxis"):
                return hash(("constant", None))
            case ast.Attribute(owner, name):
                return hash((name, self.of[owner]))
            case ast.Call():
                return self._call(node)
            case ast.BinOp(left, operator, right):
                sides = [self.of[left], self.of[right]]
                commutes = isinstance(operator, ast.Add | ast.Mult)
                return hash((type(operator).__name__, *(sorted(sides) if commutes else sides)))
        is_statement = isinstance(node, ast.stmt)
        parts = (c for c in _children(node) if not (is_statement and isinstance(c, ast.stmt)))
        return hash((type(node).__name__, *(self.of[each] for each in parts)))


def _counted(nodes: list[ast.AST]) -> Iterator[ast.expr | ast.stmt]:
    """Yield the operations, and the statements that do more than name a value."""
    callees = {node.func for node in nodes if isinstance(node, ast.Call)}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name() | ast.Tuple()]) | ast.Attribute(attr="newaxis"):
                pass
            case ast.stmt() if isinstance(node, HEADED):
                yield node
            case ast.expr() if not isinstance(node, NO_PIECE) and node not in callees:
                yield node


@lru_cache(maxsize=1024)
def code_pieces(text: str) -> Pieces:
    """Return each different operation in `text`, with its operands, and the line that it is on."""
    with warnings.catch_warnings(action="ignore"):
        trees = list(_trees(text))
    nodes: list[ast.AST] = []
    first_line: dict[ast.AST, int] = {}
    for index, tree in trees:
        found: list[ast.AST] = [tree]
        for node in found:
            found += _children(node)
        nodes += found
        first_line |= dict.fromkeys(found, index)
    shapes = _Shapes(nodes)
    starts = [0, *accumulate(len(line) + 1 for line in re.split("[\r\n]", text))]
    pieces: dict[Key, Piece] = {}
    for each in _counted(nodes):
        line = first_line[each] + each.lineno
        pieces.setdefault(shapes.of[each], Piece(1, starts[line - 1], starts[line] - 1))
    return pieces
