"""Plots, progress bars and printing that do nothing, so that an answer may use them freely."""

import builtins
import io
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec
from typing import Any

import numpy as np

DISPLAY_PACKAGES = {"IPython", "ipywidgets", "matplotlib", "mpl_toolkits", "seaborn", "tqdm"}


class Inert:
    """A module, figure or progress bar on which every operation succeeds."""

    __path__ = __all__ = ()

    def __init__(self, items: Iterable | None = None) -> None:
        self._items = items

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return Inert()

    def __call__(self, *arguments: Any, **options: Any) -> "Inert":
        return Inert()

    __getitem__ = __setitem__ = __enter__ = __call__

    def __exit__(self, *error: object) -> None:
        pass

    def __iter__(self) -> Iterator:
        return iter([Inert()] if self._items is None else self._items)

    def tqdm(self, iterable: Iterable | None = None, *_: Any, **options: Any) -> "Inert":
        """Return a progress bar, which must still yield its items."""
        return Inert(iterable)

    def trange(self, *bounds: int, **options: Any) -> "Inert":
        """Return a progress bar over a range."""
        return Inert(range(*bounds))

    def subplots(self, nrows: int = 1, ncols: int = 1, squeeze: bool = True, **_: Any) -> tuple:
        """Return a figure and as many axes as the caller will unpack."""
        axes = np.empty((nrows, ncols), object)
        axes.fill(Inert())
        return Inert(), axes.squeeze()[()] if squeeze else axes


class _Importer:
    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader) if name.partition(".")[0] in DISPLAY_PACKAGES else None

    def create_module(self, spec: ModuleSpec) -> Inert:
        return Inert()

    def exec_module(self, module: Inert) -> None:
        pass


class _Discard(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


def install() -> None:
    """Put the stand-ins in place for this process."""
    sys.meta_path.append(_Importer())
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), _Discard(), _Discard()
    vars(builtins).update(display=Inert(), get_ipython=Inert(), exit=sys.exit, quit=sys.exit)
