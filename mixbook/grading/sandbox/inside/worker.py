"""The student's process: it runs statements and calls functions when the grader asks.

Student code can take this process over, so the grader trusts nothing that it says.
Usage: worker.py NUMPY_FOLDER MEMORY_BYTES FILE_BYTES
"""

import __future__

import builtins
import json
import os
import random
import resource
import sys
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any


class Worker:
    """One namespace at a time, and the channel to the grader."""

    def __init__(self) -> None:
        self.requests, self.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR | os.O_CREAT)
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)
        self.namespace: dict[str, Any] = {}
        self.protected: list[str] = []

    def exchange(self, message: dict[str, Any]) -> dict[str, Any]:
        """Send a message and wait for the next one."""
        self.replies.write(wire.line(message))
        self.replies.flush()
        return json.loads(self.requests.readline())

    def begin(self, protected: list[str], borrowed: list[str]) -> None:
        """Start an empty namespace, in which the `borrowed` functions run elsewhere."""
        self.protected = protected
        self.namespace = {name: partial(self.borrow, name) for name in borrowed}
        self.namespace["__name__"] = "__main__"

    def borrow(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        """Call a function through the grader."""
        packed = {key: wire.pack(value) for key, value in keywords.items()}
        reply = self.exchange(
            {"borrow": name, "arguments": wire.pack(arguments), "keywords": packed}
        )
        if "error" in reply:
            raise getattr(builtins, reply["error"], np.linalg.LinAlgError)
        return wire.unpack(reply["value"])

    def run(self, source: str) -> None:
        """Run a statement, but undo the likes of ``fit = fit(X)`` and ``sum = 0``."""
        before = {name: self.namespace.get(name) for name in self.protected}
        try:
            exec(
                compile(source, "<cell>", "exec", __future__.annotations.compiler_flag),
                self.namespace,
            )
        finally:
            for name, old in before.items():
                new = self.namespace.get(name)
                if not callable(new) and not isinstance(new, ModuleType):
                    self.namespace.pop(name, None)
                    self.namespace.update({} if old is None else {name: old})

    def call(self, name: str, arguments: Any, keywords: dict[str, Any]) -> Any:
        """Call one of the student's functions."""
        if name not in self.namespace:
            raise NotImplementedError
        named = {key: wire.unpack(value) for key, value in keywords.items()}
        result = self.namespace[name](*wire.unpack(arguments), **named)
        try:
            return wire.pack(result)
        except (TypeError, ValueError):
            return None

    def serve(self) -> None:
        """Answer requests until the grader closes the channel."""
        reply: dict[str, Any] = {}
        while True:
            request = self.exchange(reply)
            action: Callable = getattr(self, request.pop("do"))
            if action == self.begin:
                fix_randomness()
            try:
                reply = {"value": action(**request)}
            except BaseException as error:
                kinds = (
                    k for k in type(error).__mro__ if k.__module__ in ("builtins", "numpy.linalg")
                )
                reply = {"error": next(kinds).__name__}


def fix_randomness() -> None:
    """Make unseeded random numbers repeat, so that a second grading agrees with the first."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits


if __name__ == "__main__":
    # NumPy's neighbours, such as SciPy, stay off the path even where they are not hidden.
    sys.path.append(sys.argv[1])
    import numpy as np
    import stand_ins
    import wire

    sys.path.pop()
    limits = {
        resource.RLIMIT_FSIZE: int(sys.argv[3]),
        resource.RLIMIT_NOFILE: 64,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_CPU: 3600,  # ends an unconfined loop whose grader has been killed
    }
    if sys.platform == "linux":  # macOS has no working limit on memory
        limits[resource.RLIMIT_AS] = int(sys.argv[2])
    for kind, most in limits.items():
        if (ceiling := resource.getrlimit(kind)[1]) != resource.RLIM_INFINITY:
            most = min(most, ceiling)
        resource.setrlimit(kind, (most, most))
    fix_randomness()
    stand_ins.install()
    Worker().serve()
