"""The global names that a cell of a source notebook reads and sets."""

import dis
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType


def _read_by_functions(code: CodeType) -> Iterator[str]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from (i.argval for i in dis.get_instructions(inner) if i.opname == "LOAD_GLOBAL")
            yield from _read_by_functions(inner)


@lru_cache(maxsize=512)
def names_in(cell: str) -> tuple[frozenset[str], frozenset[str]]:
    """Return the names that a cell needs from earlier cells, and those that it sets."""
    code = compile(cell, "<cell>", "exec")
    needed, bound = set(), set()
    # Unlike a syntax tree, the instructions are in the order in which they run.
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("STORE_NAME", "STORE_GLOBAL"):
            bound.add(instruction.argval)
        elif instruction.opname == "LOAD_NAME" and instruction.argval not in bound:
            needed.add(instruction.argval)
    return frozenset(needed | set(_read_by_functions(code)) - bound), frozenset(bound)
