"""The student's side: it runs statements and calls functions when the grader asks.

Student code can take this process over, so the grader trusts nothing that it says.
"""

import builtins
import os
import random
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy import errstate

from . import stand_ins, wire
from .placeholders import placeholders
from .shell import CELL, Shell

RECURSION_LIMIT = 3000  # that of a kernel once Jedi has completed a name in it
LONGEST_TEXT = 300


class Worker:
    """One notebook's namespace. `exchange` sends the grader a message and returns its answer."""

    def __init__(self, exchange: Callable[[dict], dict], home: Path) -> None:
        self.exchange, self.own_files = exchange, (CELL, str(home / "notebook"))
        # One level down, so that a notebook may also write to its parent folder.
        (home / "notebook").mkdir()
        os.chdir(home / "notebook")
        os.environ.update(HOME=str(home), PATH=os.defpath)
        self.shell, self._is_careful = Shell(), False
        self.namespace = self.shell.user_ns
        self._numpy_as_imported = dict(vars(np))
        stand_ins.install(self.shell)
        # Unseeded random numbers repeat, so that a second grading agrees with the first.
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits

    def serve(self) -> None:
        """Say that the worker is ready, then answer one request after another."""
        reply: dict[str, Any] = {}
        while True:
            reply = self.answer(self.exchange(reply))

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        """Carry out one request, and return the reply."""
        sys.setrecursionlimit(max(RECURSION_LIMIT, sys.getrecursionlimit()))
        stand_ins.Inert.was_read = self.shell.skipped = False
        try:
            reply = getattr(self, request.pop("do"))(**request) or {}
        except BaseException as error:
            reply = {"error": self._describe(error)}
        return {**reply, "read_stand_in": stand_ins.Inert.was_read, "skipped": self.shell.skipped}

    def _describe(self, error: BaseException) -> dict[str, str]:
        kind = next(k for k in type(error).__mro__ if k.__module__ in ("builtins", "numpy.linalg"))
        line, name = "", getattr(error, "name", None) or ""
        for frame, number in traceback.walk_tb(error.__traceback__):
            if (path := frame.f_code.co_filename).startswith(self.own_files):
                line = self.shell.line(path, number)
            elif frame.f_code is type(os.environ).__getitem__.__code__:
                name = "os.environ"
        texts = {"name": name, "message": error, "line": line}
        return {"kind": kind.__name__} | {k: str(v)[:LONGEST_TEXT] for k, v in texts.items()}

    def write(self, name: str, text: str) -> None:
        """Put a module beside the notebook."""
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")

    def run(self, source: str, pretend: bool = False) -> None:
        """Run a statement as a kernel does. With `pretend`, any module can be imported."""
        with placeholders(self.own_files) if pretend else nullcontext():
            self.shell.execute(source)

    def run_carefully(self, source: str, pretend: bool, functions: list[str]) -> None:
        """Run a statement, but undo the likes of ``fit = fit(X)`` and ``np.log = None``."""

        def is_code(name: str) -> bool:
            value = self.namespace.get(name)
            return callable(value) or isinstance(value, ModuleType)

        if not self._is_careful:  # the student's modules may have a fallback that is not yet tried
            self._is_careful = True
            for name, module in list(sys.modules.items()):
                if str(getattr(module, "__file__", "")).startswith(self.own_files):
                    del sys.modules[name]
        before = {name: self.namespace[name] for name in functions if is_code(name)}
        try:
            self.shell.execute("from __future__ import annotations")
            self.run(source, pretend)
        finally:
            vars(np).update(self._numpy_as_imported)
            for name in functions:
                if not is_code(name):
                    self.namespace.pop(name, None)
                    self.namespace.update({name: before[name]} if name in before else {})

    def call(self, name: str, arguments: list, keywords: dict, borrowed: list[str]) -> dict:
        """Call one of the student's functions, while the `borrowed` ones run elsewhere."""
        given = wire.unpack(arguments)
        named = {key: wire.unpack(value) for key, value in keywords.items()}
        loans = {each: partial(self._borrow, each) for each in borrowed}
        if name not in self.namespace and name not in loans:
            raise NotImplementedError
        function = loans.get(name) or self.namespace[name]
        # An answer that was imported from the student's module looks for its helpers there.
        scopes = (self.namespace, getattr(function, "__globals__", {}))
        own = [(scope, {each: scope[each] for each in loans if each in scope}) for scope in scopes]
        try:
            for scope in scopes:
                scope.update(loans)
            # A module that the answer imports is treated as if a cell had imported it.
            pretence = nullcontext() if self._is_careful else placeholders(self.own_files[1:])
            with pretence, errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
                result = function(*given, **named)
        finally:
            for scope, functions in own:
                for each in loans:
                    scope.pop(each, None)
                scope.update(functions)
        after = wire.pack(given)
        return {"value": wire.pack(result), "arguments": None if after == arguments else after}

    def _borrow(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        packed = {key: wire.pack(value) for key, value in keywords.items()}
        reply = self.exchange(
            {"borrow": name, "arguments": wire.pack(list(arguments)), "keywords": packed}
        )
        if "error" in reply:
            raise getattr(builtins, reply["error"], np.linalg.LinAlgError)
        return wire.unpack(reply["value"])
