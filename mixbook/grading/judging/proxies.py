"""A student's functions as the hidden check sees them: callables that carry plain arrays."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from mixbook.grading.judging.programs import Program
from mixbook.grading.judging.statements import Statement
from mixbook.grading.sandbox.inside import wire
from mixbook.grading.sandbox.process import ERRORS, Process, Stopped

CALLS_WORTH = 6  # the time for all of an answer's calls, in units of the limit on one
MOST_CALLS = 20_000
# The check reports an exception by the name of its class.
RAISED = {name: type(name, (Exception,), {}) for name in ERRORS}


class Proxies:
    """The functions of one program.

    Attributes
    ----------
    stopped
        The limit that a call broke, if one did. Every later call then fails at once.
    lacks_package
        Whether one of the program's imports failed.
    """

    def __init__(
        self, process: Process, names: Sequence[str], lender: "Proxies | None" = None
    ) -> None:
        self.process, self.names, self.lender = process, names, lender
        self.functions: dict[str, Callable] = {name: partial(self._call, name) for name in names}
        self.stopped, self.lacks_package, self.calls = "", False, 0
        self.deadline = process.spent + CALLS_WORTH * process.confinement.seconds

    def load(self, program: Program, fatal: set[Statement]) -> None:
        """Run the program. A statement that ends the process joins `fatal` and is left out."""
        protected = {"np", *self.names}.union(*(s.calls for s in program.statements))
        borrowed = self.lender.names if self.lender else []
        while self.process.spent < self.deadline:
            lines = [s for s in program.statements if s.kind != "broken" and s not in fatal]
            try:
                self.process.ask(
                    {"do": "begin", "protected": sorted(protected), "borrowed": borrowed}
                )
            except Stopped:  # an earlier task left the process unusable
                self.process.spent += 1
                continue
            try:
                # A statement may need a name from a cell that has been moved below it.
                while len(early := self._run(lines, fatal)) < len(lines):
                    lines = early
                return
            except Stopped:
                self.process.spent += 1  # for the restart
        self.stopped = "time"

    def _run(self, lines: list[Statement], fatal: set[Statement]) -> list[Statement]:
        """Run statements, and return those that lacked a name and have not been superseded."""
        early: list[Statement] = []
        for statement in lines:
            if self.process.spent > self.deadline:
                raise Stopped("time")
            try:
                reply = self.process.ask({"do": "run", "source": statement.source}, self._lend)
            except Stopped:
                fatal.add(statement)
                raise
            if reply.get("error") == "NameError":
                early.append(statement)
            elif "error" not in reply:
                early = [each for each in early if each.binds.isdisjoint(statement.binds)]
            self.lacks_package |= reply.get("error") in ("ImportError", "ModuleNotFoundError")
        return early

    def _ask(self, name: str, arguments: Any, keywords: Any) -> dict[str, Any]:
        self.calls += 1
        if self.process.spent > self.deadline or self.calls > MOST_CALLS:
            self.stopped = self.stopped or "time"
        if not self.stopped:
            request = {"do": "call", "name": name, "arguments": arguments, "keywords": keywords}
            try:
                return self.process.ask(request, self._lend)
            except Stopped as stop:
                self.stopped = stop.fault
        raise Stopped(self.stopped)

    def _call(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        packed = {key: wire.pack(value) for key, value in keywords.items()}
        reply = self._ask(name, wire.pack(arguments), packed)
        if "error" in reply:
            raise RAISED[reply["error"]]
        return reply["value"]

    def _lend(self, request: dict[str, Any]) -> dict[str, Any]:
        """Answer the student's call to a borrowed function, which runs in a process of its own."""
        if not self.lender or request["borrow"] not in self.lender.names:
            raise Stopped("crash")
        reply = self.lender._ask(request["borrow"], request["arguments"], request["keywords"])
        return reply if "error" in reply else {"value": wire.pack(reply["value"])}
