"""A student's functions as the hidden check sees them: callables that carry plain arrays."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from mixbook.grading.sandbox.inside import wire
from mixbook.grading.sandbox.process import ERRORS, Process, Raised, Reply, Stopped

CALLS_WORTH = 6  # the time for all of an answer's calls, in units of the limit on one
MOST_CALLS = 20_000
# The check reports an exception by the name of its class.
RAISED = {name: type(name, (Exception,), {}) for name in ERRORS}


def _copy_back(originals: Sequence, changed: Sequence) -> None:
    """Do to the caller's arguments what the answer did to its copies."""
    for old, new in zip(originals, changed, strict=False):
        if isinstance(old, np.ndarray) and isinstance(new, np.ndarray):
            if old.shape != new.shape:
                old.resize(new.shape, refcheck=False)
            old[...] = new
        elif isinstance(old, list) and isinstance(new, list):
            old[:] = new
        elif isinstance(old, tuple) and isinstance(new, tuple):
            _copy_back(old, new)


class Proxies:
    """Functions that live in a worker. Those of the `lender` take the place of their namesakes.

    Attributes
    ----------
    stopped
        The limit that a call broke, if one did. Every later call then fails at once.
    last_arguments
        Those of the last call that was begun.
    errors
        The exceptions that calls raised, in order.
    read_stand_in
        Whether a call took a value from a plot or a widget.
    """

    def __init__(
        self, process: Process, names: Sequence[str], lender: "Proxies | None" = None
    ) -> None:
        self.process, self.lender = process, lender
        self.functions: dict[str, Callable] = {name: partial(self._call, name) for name in names}
        self.stopped, self.read_stand_in, self._calls = "", False, 0
        self.last_arguments: tuple = ()
        self.errors: list[Raised] = []
        self._deadline = process.spent + CALLS_WORTH * process.confinement.seconds

    def _ask(self, name: str, arguments: Any, keywords: Any) -> Reply:
        self._calls += 1
        if self.process.spent > self._deadline or self._calls > MOST_CALLS:
            self.stopped = self.stopped or "time"
        if not self.stopped:
            request = {"do": "call", "name": name, "arguments": arguments, "keywords": keywords}
            request["borrowed"] = list(self.lender.functions) if self.lender else []
            try:
                return self.process.ask(request, self._lend)
            except Stopped as stop:
                self.stopped = stop.fault
        raise Stopped(self.stopped)

    def _call(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        if not self.stopped:
            self.last_arguments = arguments
        packed = {key: wire.pack(value) for key, value in keywords.items()}
        reply = self._ask(name, wire.pack(list(arguments)), packed)
        self.read_stand_in |= reply.read_stand_in
        if reply.error:
            self.errors.append(reply.error)
            raise RAISED[reply.error.kind]
        _copy_back(arguments, reply.arguments or ())
        return reply.value

    def _lend(self, request: dict[str, Any]) -> dict[str, Any]:
        """Answer the student's call to a borrowed function, which runs in a process of its own."""
        if not self.lender or request["borrow"] not in self.lender.functions:
            raise Stopped("crash")
        reply = self.lender._ask(request["borrow"], request["arguments"], request["keywords"])
        return {"error": reply.error.kind} if reply.error else {"value": wire.pack(reply.value)}
