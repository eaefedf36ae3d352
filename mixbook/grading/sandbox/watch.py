"""A thread that counts a worker's time, and ends the worker when it breaks a limit."""

import math
import threading
import time
from contextlib import suppress
from subprocess import Popen

import psutil

from mixbook.grading.sandbox.confinement import Sandbox

THREADS = 64
TICK = 0.05
STALLED_TICKS = 200  # without any processor time: no system keeps a ready process waiting so long
AWAKE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Watch(threading.Thread):
    """Watches a worker for as long as it lives, since its code can go on after a reply.

    Attributes
    ----------
    spent
        Its processor time plus its time asleep. Time spent waiting for a core is not in it.
    owed
        While it owes a reply: the most that `spent` may reach, and when the grader gives up.
    fault
        Why it was ended, if it was.
    """

    def __init__(self, child: Popen, sandbox: Sandbox) -> None:
        super().__init__(daemon=True)
        self.spent, self.fault = 0.0, ""
        self.owed: tuple[float, float] | None = None
        self._child, self._sandbox, self._ended = child, sandbox, threading.Event()
        outer = psutil.Process(child.pid)
        # Bubblewrap starts the worker as its last descendant. Deno is the worker itself.
        self._worker = [outer, *outer.children(recursive=True)][-1] if sandbox.is_native else outer
        self._used = sum(self._worker.cpu_times()[:2])

    def end(self) -> None:
        """End the worker, and with it the watch."""
        self._ended.set()
        self._child.kill()

    def run(self) -> None:
        """Look at the worker at every tick."""
        before, still = None, 0
        with suppress(psutil.Error):  # it has died, which its reader finds out
            while not self.fault and not self._ended.wait(TICK):
                owed, earlier = self.owed, self._used
                self._used = sum(self._worker.cpu_times()[:2])
                self.spent += (self._used - earlier) / self._sandbox.slowness
                still = still + 1 if owed and owed is before and self._used == earlier else 0
                if still and (still > STALLED_TICKS or self._is_asleep()):
                    self.spent += TICK
                before, self.fault = owed, self._broken_limit(*owed or (math.inf, math.inf))
        self.end()

    def _is_asleep(self) -> bool:
        return self._sandbox.is_native and self._worker.status() not in AWAKE

    def _broken_limit(self, deadline: float, patience: float) -> str:
        if self._worker.memory_info().rss > self._sandbox.resident_bytes:
            return "memory"
        if self._sandbox.is_native and self._worker.num_threads() > THREADS:
            return "crash"
        return "time" if self.spent > deadline or time.monotonic() > patience else ""
