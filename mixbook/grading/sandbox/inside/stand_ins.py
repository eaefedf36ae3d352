"""Plots, progress bars and printing that do nothing, so that an answer may use them freely.

The real matplotlib takes longer to import than a notebook takes to grade, and a figure in each of
a hundred hidden calls would use up an answer's time.
"""

import builtins
import dis
import io
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec
from itertools import repeat
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from .exports import EXPORTS, PYLAB

PACKAGES = {"IPython", "ipywidgets", "matplotlib", "matplotlib_inline", "mpl_toolkits", "plotly"}
PACKAGES |= {"pylab", "seaborn", "tqdm"}
TQDM_MODULES = ("auto", "autonotebook", "contrib", "notebook", "std")
MANY = 32  # items in a palette or a list of axes: more than a loop beside it will want
OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or")


def _values_wanted() -> int | None:
    """Return how many values the caller's caller is unpacking, if that is what it is doing."""
    frame = sys._getframe(2)
    operation, count = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    return count if dis.opname[operation] == "UNPACK_SEQUENCE" else None


class Inert:
    """A figure, a widget or any part of one, on which every operation succeeds.

    `was_read` is set when code takes a number or a length from one. That value is made up.
    """

    was_read = False

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return Inert()

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        is_decorator = len(arguments) == 1 and isinstance(arguments[0], FunctionType)
        return arguments[0] if is_decorator else Inert()

    def _absorb(self, *arguments: Any, **options: Any) -> "Inert":
        return Inert()

    __getitem__ = __setitem__ = __delitem__ = __enter__ = __next__ = _absorb
    __neg__ = __pos__ = __abs__ = __invert__ = __round__ = _absorb
    __lt__ = __le__ = __gt__ = __ge__ = __array_ufunc__ = __array_function__ = _absorb
    vars().update(dict.fromkeys((f"__{r}{o}__" for o in OPERATORS for r in ("", "r")), _absorb))

    def __eq__(self, other: object) -> Any:
        return self is other if isinstance(other, Inert | str | None) else Inert()

    __hash__ = object.__hash__

    def __exit__(self, *error: object) -> None:
        pass

    def __bool__(self) -> bool:
        return True

    def __format__(self, _: str) -> str:
        return ""

    def __mro_entries__(self, _: tuple) -> tuple[type]:
        return (_Base,)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, Inert)

    def __iter__(self) -> Iterator:
        count = _values_wanted()
        return repeat(Inert(), len(self) if count is None else count)

    def __len__(self) -> int:
        Inert.was_read = True
        return MANY

    def __index__(self) -> int:
        Inert.was_read = True
        return 1

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.ones(len(self), dtype)

    def subplots(self, nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **_: Any) -> Any:
        """Stand in for a figure's method, whose axes may be counted and reshaped."""
        axes = np.empty((nrows, ncols), object)
        axes.fill(Inert())
        return axes.squeeze()[()] if squeeze else axes


class _Base(Inert):
    """The parent of a class that a notebook derives from a stand-in."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        pass


class Progress(Inert):
    """A progress bar, which must still yield its items and count."""

    def __init__(self, iterable: Any = None, desc: str = "", total: Any = None, *_: Any, **__: Any):
        self.iterable, self.n = iterable, 0
        self.total = len(iterable) if total is None and hasattr(iterable, "__len__") else total

    def __iter__(self) -> Iterator:
        for item in self.iterable:
            yield item
            self.n += 1

    def __len__(self) -> int:
        return self.total

    def __enter__(self) -> "Progress":
        return self

    def update(self, n: int = 1) -> None:
        """Count steps."""
        self.n += n

    write = pandas = Inert()  # called on the class


def _progress_names() -> dict[str, Any]:
    def trange(*bounds: int, **_: Any) -> Iterable:
        return Progress(range(*bounds))

    return {
        **dict.fromkeys(("tqdm", "tqdm_notebook"), Progress),
        **dict.fromkeys(("trange", "tnrange"), trange),
        "tenumerate": lambda items, start=0, **_: enumerate(items, start),
        "tzip": lambda *items, **_: zip(*items, strict=False),
        "tmap": lambda function, *items, **_: map(function, *items),
    }


class _Module(ModuleType):
    """A module that has every name. Each is a stand-in, unless code could tell the difference."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        # ``from matplotlib import pyplot`` and ``tqdm.auto.tqdm`` come here, not to the importer.
        if name in ("pyplot", "pylab") or (self.__name__ == "tqdm" and name in TQDM_MODULES):
            return __import__(f"{self.__name__}.{name}", fromlist=["_"])
        return Inert()


class _Importer:
    def __init__(self, shell: Inert) -> None:
        self.shell = shell

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        loader: Any = self
        is_ours = name.partition(".")[0] in PACKAGES
        return ModuleSpec(name, loader, is_package=True) if is_ours else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Module(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        names, path = vars(module), module.__name__.split(".")
        names.update({name: Inert() for name in EXPORTS.get(module.__name__, "").split()})
        if path[0] == "tqdm":
            names.update(_progress_names())
        elif path[0] == "IPython":
            names["get_ipython"] = lambda: self.shell
        elif path[-1] == "pyplot":
            names.update(np=np, subplots=lambda *a, **k: (Inert(), Inert().subplots(*a, **k)))
        elif path[-1] == "pylab":
            exec(PYLAB, names)
        names["__version__"] = "99.0.0"


class _Discard(io.TextIOWrapper):
    def write(self, text: str) -> int:
        return len(text)

    def close(self) -> None:
        pass


def install(shell: Inert) -> None:
    """Put the stand-ins in place for this process."""
    sys.meta_path.append(_Importer(shell))
    sys.stdin = io.StringIO()
    sys.stdout, sys.stderr = _Discard(io.BytesIO(), "utf-8"), _Discard(io.BytesIO(), "utf-8")
    vars(builtins).update(display=Inert(), help=Inert())
