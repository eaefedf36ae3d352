"""A worker in Pyodide, where what an ordinary Python has is put back as far as it can be."""

import errno
import importlib
import os
import sys
import time
from pathlib import Path
from typing import Any, NoReturn

from . import integers, one_thread, wire
from .worker import Worker

# Importing takes long here, and what is imported before the snapshot costs a student nothing.
COMMON_MODULES = (
    "numpy.fft numpy.linalg numpy.ma numpy.polynomial numpy.random numpy.testing numpy.typing "
    "copy dataclasses decimal fractions glob pickle shutil statistics subprocess tempfile"
)


def _refuse(*arguments: Any, **options: Any) -> NoReturn:
    raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))


def _unreachable(*arguments: Any, **options: Any) -> NoReturn:
    raise ConnectionRefusedError(errno.ECONNREFUSED, os.strerror(errno.ECONNREFUSED))


def prepare() -> None:
    """Do all that is the same for every student."""
    for name in COMMON_MODULES.split():
        importlib.import_module(name)
    one_thread.install()
    integers.install()
    # These cannot work here. They fail as they do in bubblewrap, so that the reason is the same.
    vars(os).update(fork=_refuse, posix_spawn=_refuse, cpu_count=lambda: 1)
    vars(os)["process_cpu_count"] = os.cpu_count
    vars(importlib.import_module("multiprocessing"))["Pool"] = _refuse
    vars(importlib.import_module("concurrent.futures"))["ProcessPoolExecutor"] = _refuse
    vars(sys.modules["subprocess"])["Popen"].__init__ = _refuse
    sockets = vars(importlib.import_module("socket"))
    sockets["socket"].connect = sockets["getaddrinfo"] = _unreachable


def serve() -> None:
    """Answer requests until the grader closes the channel."""
    sys.path[:] = filter(None, sys.path)  # the notebook's folder comes last, as in bubblewrap
    channel = Path("/dev/grader")
    with channel.open("rb") as requests, channel.open("wb") as replies:
        exchange = wire.exchanger(requests, replies)

        def sleep(seconds: float) -> None:
            """Let the grader wait and count the time. Pyodide's own sleep is a busy loop."""
            if not seconds >= 0:
                raise ValueError("sleep length must be non-negative")
            exchange({"sleep": float(seconds)})

        vars(time)["sleep"] = sleep
        # The grader ends a worker that sends what is no reply.
        vars(os)["_exit"] = lambda status: exchange({"exit": status})
        Worker(exchange, Path("/tmp")).serve()
