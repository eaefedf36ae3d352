"""64-bit integers for a notebook in WebAssembly, where NumPy's default and its indices have 32.

NumPy's functions are wrapped so that they give a notebook the integers that they give on a laptop,
and take 64-bit indices. The methods of an array cannot be wrapped.
"""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from numpy import asarray, dtype, generic, int32, int64, intp, ndarray

# These make integers out of Python's own, or count.
MAKERS = (
    "arange argmax argmin argsort array asarray bincount count_nonzero empty eye flatnonzero "
    "fromiter full full_like identity indices ones ones_like searchsorted zeros zeros_like"
)
# These may overflow before they return, so their first argument is widened.
ACCUMULATORS = "cumprod cumsum dot outer prod sum"
# These refuse 64-bit integers in one argument, given here by position and by name.
INDEXERS = {"bincount": (0, "x"), "choose": (0, "a"), "put": (1, "ind"), "repeat": (1, "repeats")}


def _is_numpy_calling() -> bool:
    return str(sys._getframe(2).f_globals.get("__name__")).startswith("numpy")


def _widened(value: Any) -> Any:
    is_narrow = isinstance(value, ndarray | generic) and value.dtype == int32
    return value.astype(int64) if is_narrow else value


def _maker(function: Callable, keeps_arrays: bool) -> Callable:
    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        result = function(*arguments, **options)
        if getattr(result, "dtype", None) != int32 or _is_numpy_calling():
            return result
        given = (*arguments, *options.values())
        types = [each for each in given if isinstance(each, type | dtype | str)]
        if any(each is int for each in types):
            return _widened(result)
        is_chosen = types or (keeps_arrays and isinstance(given[0], ndarray))
        return result if is_chosen else _widened(result)

    return call


def _accumulator(function: Callable) -> Callable:
    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        if not arguments or _is_numpy_calling():
            return function(*arguments, **options)
        first, *rest = arguments
        first = asarray(first) if isinstance(first, list | tuple | range) else first
        return _widened(function(_widened(first), *rest, **options))

    return call


def _indexer(function: Callable, position: int, name: str) -> Callable:
    def narrowed(value: Any) -> Any:
        is_wide = isinstance(value, ndarray | generic) and value.dtype == int64
        return value.astype(intp) if is_wide and (value.astype(intp) == value).all() else value

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        return function(
            *(narrowed(each) if n == position else each for n, each in enumerate(arguments)),
            **{key: narrowed(each) if key == name else each for key, each in options.items()},
        )

    return call


def install() -> None:
    """Wrap NumPy's functions in this interpreter."""
    names = vars(np)
    for name, place in INDEXERS.items():
        names[name] = _indexer(names[name], *place)
    for name in MAKERS.split():
        names[name] = _maker(names[name], name.endswith(("array", "_like")))
    for name in ACCUMULATORS.split():
        names[name] = _accumulator(names[name])
