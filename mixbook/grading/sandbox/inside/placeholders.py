"""Modules that the sandbox lacks, which can be imported and fail only when they are used.

The student's computer had them, so an unused import must not take the code around it along.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import FrameType
from typing import Any, NoReturn

from .stand_ins import OPERATORS

USES = "call getitem iter len bool index float array mro_entries enter neg lt le gt ge"


class Placeholder:
    """A missing module, or anything in it."""

    def __init__(self, module: str) -> None:
        self.__module = module

    def _fail(self, *arguments: Any, **options: Any) -> NoReturn:
        raise ModuleNotFoundError(f"No module named {self.__module!r}", name=self.__module)

    def __getattr__(self, name: str) -> "Placeholder":
        if name == "__all__":
            self._fail()
        if name.startswith("_"):
            raise AttributeError(name)
        return Placeholder(self.__module)


for _use in (*USES.split(), *OPERATORS, *(f"r{operator}" for operator in OPERATORS)):
    setattr(Placeholder, f"__{_use}__", Placeholder._fail)


class _Importer:
    def __init__(self, own_files: tuple[str, ...]) -> None:
        self.own_files = own_files

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        frame: FrameType | None = sys._getframe(1)
        while frame and "importlib" in frame.f_code.co_filename:
            frame = frame.f_back
        # A library's optional import, and a misspelt part of a real package, must still fail.
        parent = name.rpartition(".")[0]
        if not frame or not frame.f_code.co_filename.startswith(self.own_files):
            return None
        if parent and not isinstance(sys.modules.get(parent), Placeholder):
            return None
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True)

    def create_module(self, spec: ModuleSpec) -> Placeholder:
        return Placeholder(spec.name)

    def exec_module(self, module: Placeholder) -> None:
        pass


@contextmanager
def placeholders(own_files: tuple[str, ...]) -> Iterator[None]:
    """Supply what is missing to the code in files whose paths begin with one of `own_files`."""
    sys.meta_path.append(importer := _Importer(own_files))
    try:
        yield
    finally:
        sys.meta_path.remove(importer)
        for name in [name for name, each in sys.modules.items() if type(each) is Placeholder]:
            del sys.modules[name]
