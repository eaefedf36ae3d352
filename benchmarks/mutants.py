"""Small changes to a solution, made mechanically. ``mutation.py`` runs them."""

import ast
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import combinations

from mixbook.assignments.key import SOLUTION_REGION, define
from mixbook.assignments.trial import stated_shapes

OPERATORS = {
    **{ast.Add: [ast.Sub, ast.Mult], ast.Sub: [ast.Add], ast.Mult: [ast.Div, ast.Add]},
    **{ast.Div: [ast.Mult, ast.FloorDiv], ast.Pow: [ast.Mult], ast.MatMult: [ast.Mult]},
    **{ast.FloorDiv: [ast.Mod], ast.Mod: [ast.FloorDiv]},
    **{ast.BitAnd: [ast.BitOr], ast.BitOr: [ast.BitAnd], ast.And: [ast.Or], ast.Or: [ast.And]},
    **{
        ast.Lt: [ast.LtE, ast.Gt],
        ast.LtE: [ast.Lt, ast.GtE],
        ast.Eq: [ast.LtE, ast.GtE, ast.NotEq],
    },
    **{ast.Gt: [ast.GtE, ast.Lt], ast.GtE: [ast.Gt, ast.LtE], ast.NotEq: [ast.Eq, ast.Gt]},
}
TWINS = (
    "min max mean, argmin argmax, minimum maximum, sum mean max, sum prod, any all, exp expm1, "
    "log log2 log1p, zeros ones, zeros_like ones_like, cumsum cumprod, sort argsort, floor ceil, "
    "isnan isfinite, logaddexp maximum, outer multiply, solve matmul, inv transpose, trace sum"
)
SIZE = re.compile(r"[BCDGHKLMNRT]|len\(.*\)|.*\.shape\[-?\d\]|.*\.size")


@dataclass(frozen=True)
class Mutant:
    """An answer cell, and the changed line by which it is known.

    A `precaution` is a change that students make on purpose, such as 1e-12 in a denominator. It
    is right unless the task names an input on which it matters, so it need not lose points.
    """

    label: str
    cell: str
    precaution: bool = False


def _twins(name: str) -> list[str]:
    groups = (group.split() for group in TWINS.split(","))
    return [twin for group in groups if name in group for twin in group if twin != name]


def _with(node: ast.AST, **fields: object) -> str:
    return ast.unparse(type(node)(**{**vars(node), **fields}))


def _wrong_calls(node: ast.Call) -> Iterator[str]:
    for dropped in node.keywords:
        yield _with(node, keywords=[each for each in node.keywords if each is not dropped])
    if isinstance(node.func, ast.Attribute) and not ast.unparse(node.func).startswith("np."):
        yield ast.unparse(node.func.value)
    if ast.unparse(node.func) not in ("np.array", "np.asarray"):  # lists are accepted
        yield from (ast.unparse(each) for each in node.args if not isinstance(each, ast.Starred))
    if len(node.args) > 1:
        yield _with(node, args=[*node.args[:-2], node.args[-1], node.args[-2]])


def _wrong_expressions(node: ast.expr, alike: dict[str, list[str]]) -> Iterator[str]:
    text = ast.unparse(node)
    if SIZE.fullmatch(text):
        yield from ("2", "3", f"({text}) - 1", f"({text}) + 1")
    match node:
        case ast.BinOp(left, op, right):
            yield from (_with(node, op=other()) for other in OPERATORS.get(type(op), ()))
            yield from map(ast.unparse, (left, right))
            if not isinstance(op, ast.Add | ast.Mult | ast.BitAnd | ast.BitOr):
                yield _with(node, left=right, right=left)
        case ast.BoolOp(op, values):
            yield from (_with(node, op=other()) for other in OPERATORS[type(op)])
            yield from map(ast.unparse, values)
        case ast.Compare(_, [op], _):
            yield from (_with(node, ops=[other()]) for other in OPERATORS.get(type(op), ()))
            yield from ("True", "False")
        case ast.UnaryOp(_, operand):
            yield ast.unparse(operand)
        case ast.IfExp(_, body, orelse):
            yield from map(ast.unparse, (body, orelse))
        case ast.Constant(bool(value)):
            yield str(not value)
        case ast.Constant(int(value)):
            yield from (str(value + 1), str(value - 1))
        case ast.Constant(float(value)):
            yield from (str(2 * value or 1.0), str(value / 2))
        case ast.Attribute(value, "T"):
            yield ast.unparse(value)
        case ast.Attribute(_, "inf"):
            yield from ("0.0", "100.0")
        case ast.Attribute(_, attr):
            yield from (_with(node, attr=twin) for twin in _twins(attr))
        case ast.Name(name):
            yield from alike.get(name, ())
            yield from (
                twin for twin in _twins(name) if {name, twin} <= {"min", "max", "any", "all"}
            )
        case ast.Subscript(value):
            yield ast.unparse(value)
        case ast.Call():
            yield from _wrong_calls(node)


def _precautions(node: ast.expr) -> Iterator[str]:
    match node:
        case ast.BinOp(left, ast.Div(), right) if not isinstance(right, ast.Constant):
            top, bottom = ast.unparse(left), ast.unparse(right)
            yield from (f"({top}) / (({bottom}) + {tiny})" for tiny in (1e-8, 1e-12))
            yield f"({top}) / np.maximum({bottom}, 1e-10)"
        case ast.Call(ast.Attribute(_, "sum"), _, [ast.keyword("axis", ast.Constant(0))]):
            yield f"{ast.unparse(node)} + 1e-10"
        case ast.Call(ast.Attribute(_, "log"), [argument]):
            yield from (f"np.log(({ast.unparse(argument)}) + {tiny})" for tiny in (1e-10, 1e-300))


def _wrong_statements(node: ast.stmt) -> Iterator[str]:
    if not isinstance(node, ast.Return):
        yield "pass"
    match node:
        case ast.AugAssign(target, op, value):
            yield f"{ast.unparse(target)} = {ast.unparse(value)}"
            yield from (_with(node, op=other()) for other in OPERATORS.get(type(op), ()))
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(left), op, right)):
            yield f"{ast.unparse(ast.AugAssign(ast.Name(left), op, right))}; {name} = {left}"
        case ast.If(test) | ast.While(test):
            yield _with(node, test=ast.Constant(True))
            yield _with(node, test=ast.UnaryOp(ast.Not(), test))
        case ast.For(_, items):
            for part in ("1:", ":-1", ":2", "::-1"):
                yield _with(node, iter=ast.Name(f"list({ast.unparse(items)})[{part}]"))


def _preambles(shapes: dict[str, list[str]]) -> Iterator[tuple[str, bool]]:
    """Yield first lines that make an answer right for some sizes or inputs only."""
    sizes: dict[str, str] = {}
    for name, axes in shapes.items():
        for axis, letter in enumerate(axes):
            sizes.setdefault(letter, f"{name}.shape[{axis}]")
        yield f"{name} = np.full_like({name}, {name}.flat[0])", False
        yield f"{name} = np.flip({name}, 0)", False
        yield f"{name} = np.abs({name})", True
        if len(axes) > 1 and axes[-1] == axes[-2]:
            yield f"{name} = {name} * np.eye({name}.shape[-1], dtype={name}.dtype)", False
            yield f"{name} = np.swapaxes({name}, -1, -2)", False
    for size in sizes.values():
        yield f"assert {size} <= 3", False
        yield f"assert {size} > 1", True
    for first, second in combinations(sizes.values(), 2):
        yield from ((f"assert {first} {sign} {second}", True) for sign in ("<=", ">="))


def _returned(node: ast.Return) -> Iterator[tuple[ast.expr, str]]:
    for part in node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]:
        for form in ("np.clip({}, 1e-10, None)", "np.minimum({}, 1 - 1e-10)", "np.round({}, 2)"):
            yield part, form.format(ast.unparse(part))
        yield part, f"np.asarray({ast.unparse(part)}, float)"
        yield part, f"np.squeeze({ast.unparse(part)})"


def _replaced(statement: ast.stmt, old: ast.AST, new: ast.AST) -> ast.stmt:
    return deepcopy(statement, {id(old): new})  # the memo stands `new` in for `old`


def _first_line(node: ast.AST) -> str:
    return ast.unparse(node).splitlines()[0]


def _changes(statement: ast.stmt, alike: dict) -> Iterator[tuple[str, ast.AST, bool]]:
    """Yield the label and the replacement of each change to a statement, but not to its body."""
    for text in _wrong_statements(statement):
        label = f"without: {_first_line(statement)}" if text == "pass" else text.splitlines()[0]
        yield label, ast.parse(text).body, False
    heads = (part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr))
    edits = []
    for node in (node for head in heads for node in ast.walk(head)):
        if isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store):
            edits += [(node, text, False) for text in _wrong_expressions(node, alike)]
            edits += [(node, text, True) for text in _precautions(node)]
    if isinstance(statement, ast.Return):
        edits += [(node, text, True) for node, text in _returned(statement)]
    for node, text, precaution in edits:
        changed = _replaced(statement, node, ast.parse(text, mode="eval").body)
        yield _first_line(changed), [changed], precaution


def mutants(name: str, solution: str) -> list[Mutant]:
    """Return the distinct mutants of the solution region in the answer cell of `name`."""
    tree, shapes = ast.parse(solution), stated_shapes(define(name, solution, {}))
    region = SOLUTION_REGION.search(solution)
    first, last = (solution[:end].count("\n") for end in region.span())
    statements = [s for s in ast.walk(tree) if isinstance(s, ast.stmt) and first < s.lineno <= last]
    statements.sort(key=lambda statement: statement.lineno)
    letters = sorted({n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and SIZE.match(n.id)})
    letters = [letter for letter in letters if len(letter) == 1]
    alike = {one: [other for other in shapes if shapes[other] == shapes[one]] for one in shapes}
    alike |= dict.fromkeys(letters, letters)

    changes = [(each, *change) for each in statements for change in _changes(each, alike)]
    changes += [
        (statements[0], f"first: {line}", [*ast.parse(line).body, statements[0]], precaution)
        for line, precaution in _preambles(shapes)
    ]
    found: dict[str, Mutant] = {}
    for statement, label, body, precaution in changes:
        cell = ast.unparse(_replaced(tree, statement, ast.Module(body, [])))
        found.setdefault(cell, Mutant(label, cell, precaution))
    found.pop(ast.unparse(tree), None)
    return list(found.values())
