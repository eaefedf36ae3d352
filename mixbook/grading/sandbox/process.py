"""The grader's end of a student's process: requests, limits, and distrust of every reply."""

import builtins
import json
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from mixbook.grading.sandbox.confinement import Confinement, wait_until_ready
from mixbook.grading.sandbox.inside import wire
from mixbook.grading.sandbox.watch import Watch

REPLY_BYTES = 4 * 2**20
PATIENCE = 900  # seconds by the clock, after which the machine is at fault, not the student
# A name that a student made up could spell out a hidden input, so only these are repeated.
ERRORS = {"LinAlgError"} | {
    name
    for name, value in vars(builtins).items()
    if isinstance(value, type) and issubclass(value, BaseException)
}


class Stopped(Exception):
    """The student's process was ended. `fault` says why, and names an obstacle."""

    def __init__(self, fault: str) -> None:
        self.fault = fault


class GraderFault(BaseException):
    """The grader's own failure. It is no `Exception`, so that no check blames it on an answer."""


@dataclass(frozen=True)
class Raised:
    """An exception in the student's code. Only `kind`, one of `ERRORS`, is fit for feedback.

    `name` is the variable or module that was not found, and `line` the student's own.
    """

    kind: str
    name: str = ""
    message: str = ""
    line: str = ""


@dataclass(frozen=True)
class Reply:
    """What came of a request. `arguments` are those of a call, afterwards, if it changed them.

    `skipped` says that a magic or a command which may give names their values was not carried out.
    """

    value: Any = None
    error: Raised | None = None
    arguments: list | None = None
    read_stand_in: bool = False
    skipped: bool = False

    @classmethod
    def parse(cls, data: dict[str, Any]) -> "Reply":
        """Read a worker's message. One that it could not have written raises an exception."""
        error = None
        if told := data.get("error"):
            kind = told["kind"] if told["kind"] in ERRORS else "Exception"
            error = Raised(kind, *(str(told[field]) for field in ("name", "message", "line")))
        value, arguments = wire.unpack(data.get("value")), wire.unpack(data.get("arguments"))
        flags = bool(data["read_stand_in"]), bool(data.get("skipped"))
        return cls(value, error, arguments and list(arguments), *flags)


class Process:
    """A worker, started on first use and again after it has been stopped.

    `spent` is the time that its requests have taken.
    """

    def __init__(self, confinement: Confinement) -> None:
        self.confinement = confinement
        self.spent = 0.0
        self._cleanup: ExitStack | None = None

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    @property
    def is_running(self) -> bool:
        """Whether the worker still holds what earlier requests left in it."""
        return self._cleanup is not None

    def start(self) -> None:
        """Start the worker and wait until it is ready."""
        self._cleanup = cleanup = ExitStack()
        sandbox = self.confinement.sandbox
        try:
            scratch = cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            child = cleanup.enter_context(sandbox.start(Path(scratch), self.confinement.private))
            cleanup.callback(child.kill)
            wait_until_ready(child)
            assert child.stdin and child.stdout
            self._requests, self._replies = child.stdin, child.stdout
            self._watch, self._counted = Watch(child, sandbox), 0.0
            self._watch.start()
            cleanup.callback(self._watch.end)
        except (OSError, psutil.Error) as error:
            self.stop()
            raise GraderFault(str(error)) from error

    def stop(self) -> None:
        """End the worker and everything that it holds."""
        cleanup, self._cleanup = self._cleanup, None
        if cleanup:
            with suppress(OSError):  # a request that it never read cannot be flushed
                cleanup.close()

    def ask(
        self, request: dict, lend: Callable[[dict], dict] | None = None, share: float = 1
    ) -> Reply:
        """Return the worker's reply, within `share` of the time limit. `lend` answers its calls.

        Raises
        ------
        Stopped
            If the worker broke a limit, died or talked nonsense.
        """
        if not self._cleanup:
            self.start()
        try:
            deadline = self.spent + share * self.confinement.seconds
            reply = self._exchange(request, deadline)
            while "sleep" in reply or (lend and "borrow" in reply):
                if lend and "borrow" in reply:
                    reply = self._exchange(lend(reply), deadline)
                else:
                    reply = self._exchange(self._sleep(reply["sleep"], deadline), deadline)
            if "unsupported" in reply:
                raise Stopped("unsupported")
            return Reply.parse(reply)
        except Exception as error:
            fault = error.fault if isinstance(error, Stopped) else self._watch.fault
            self.stop()
            raise Stopped(fault or "crash") from None

    def _sleep(self, seconds: float, deadline: float) -> dict:
        """Wait on behalf of a worker that cannot, and charge it."""
        if not 0 <= seconds <= deadline - self.spent:
            self.spent = deadline
            raise Stopped("time")
        time.sleep(seconds)
        self.spent += seconds
        return {}

    def _exchange(self, message: dict, deadline: float) -> Any:
        """Send one line and read one. Neither can block for ever: the watch ends the worker."""
        watch, patience = self._watch, time.monotonic() + PATIENCE
        watch.owed = (self._counted + deadline - self.spent, patience)
        try:
            self._requests.write(wire.line(message))
            self._requests.flush()
            received = self._replies.readline(REPLY_BYTES + 1)
        finally:
            watch.owed, earlier, self._counted = None, self._counted, watch.spent
            self.spent += self._counted - earlier
            if time.monotonic() >= patience:
                raise GraderFault("the student's process got too little processor time")
        if watch.fault or self.spent > deadline:
            raise Stopped(watch.fault or "time")
        if len(received) > REPLY_BYTES:
            raise Stopped("size")
        return json.loads(received)
