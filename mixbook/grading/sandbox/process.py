"""The grader's end of a student's process: requests, limits, and distrust of every reply."""

import builtins
import json
import os
import select
import signal
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from mixbook.grading.sandbox.confinement import Confinement
from mixbook.grading.sandbox.inside import wire

REPLY_BYTES = 4 * 2**20
THREADS = 64
TICK = 0.05
PATIENCE = 900  # seconds by the clock, after which the machine is at fault, not the student
AWAKE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
# A name that a student made up could spell out a hidden input, so only these are repeated.
ERRORS = {"LinAlgError"} | {
    name
    for name, value in vars(builtins).items()
    if isinstance(value, type) and issubclass(value, BaseException)
}


class Stopped(Exception):
    """The student's process was ended. `fault` is "time", "size" or "crash"."""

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
        try:
            scratch = cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            child = cleanup.enter_context(self.confinement.start(Path(scratch)))
            cleanup.callback(self._kill, child.pid)
            assert child.stdin and child.stdout and child.stderr
            if not child.stdout.readline():
                raise OSError(child.stderr.read().decode(errors="replace").strip())
            self._requests, self._replies = child.stdin.fileno(), child.stdout.fileno()
            os.set_blocking(self._requests, False)
            outer = psutil.Process(child.pid)
            self._worker = [outer, *outer.children(recursive=True)][-1]
            self._measured, self._used = time.monotonic(), sum(self._worker.cpu_times()[:2])
        except (OSError, psutil.Error) as error:
            self.stop()
            raise GraderFault(str(error)) from error

    @staticmethod
    def _kill(group: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)

    def stop(self) -> None:
        """End the worker and everything that it holds."""
        if self._cleanup:
            self._cleanup.close()
            self._cleanup = None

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
            while lend and "borrow" in reply:
                reply = self._exchange(lend(reply), deadline)
            return Reply.parse(reply)
        except Exception as error:
            self.stop()
            raise error if isinstance(error, Stopped) else Stopped("crash") from None

    def _exchange(self, message: dict, deadline: float) -> Any:
        """Send one line and read one. Time spent waiting for a core is not the student's."""
        unsent, received = memoryview(wire.line(message)), bytearray()
        began = time.monotonic()
        while not received.endswith(b"\n"):
            sending = [self._requests] if unsent else []
            readable, writable, _ = select.select([self._replies], sending, [], TICK)
            if writable:
                unsent = unsent[os.write(self._requests, unsent) :]
            if readable:
                if not (chunk := os.read(self._replies, 2**16)):
                    raise Stopped("crash")
                received += chunk
            elif not writable and self._is_idle():
                self.spent += TICK
            if len(received) > REPLY_BYTES:
                raise Stopped("size")
            # Looking at the worker costs more than most calls do.
            if (now := time.monotonic()) - self._measured >= TICK:
                earlier, self._used = self._used, sum(self._worker.cpu_times()[:2])
                self._measured, self.spent = now, self.spent + self._used - earlier
                if self._worker.num_threads() > THREADS:
                    raise Stopped("crash")
            if self.spent > deadline:
                raise Stopped("time")
            if now - began > PATIENCE:
                raise GraderFault("the student's process got too little processor time")
        return json.loads(received)

    def _is_idle(self) -> bool:
        """Whether the worker sleeps though it owes a reply."""
        asleep = self._worker.status() not in AWAKE
        return asleep and not select.select([self._replies], [], [], 0)[0]
