"""Threads and ``await`` for Pyodide, which has one thread: work is done when it is handed over."""

import asyncio
import sys
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import starmap
from multiprocessing import dummy, pool
from types import SimpleNamespace
from typing import Any


def _start(thread: threading.Thread) -> None:
    with suppress(Exception, SystemExit):  # a thread's error is not its starter's
        thread.run()


def _submit(_: object, function: Callable, /, *arguments: Any, **options: Any) -> Future:
    future: Future = Future()
    try:
        future.set_result(function(*arguments, **options))
    except Exception as error:
        future.set_exception(error)
    return future


class _Pool(ThreadPoolExecutor):
    """Stands in for multiprocessing's ThreadPool."""

    def __init__(self, processes: Any = None, initializer: Any = None, initargs: Any = ()) -> None:
        super().__init__()
        if initializer:
            initializer(*initargs)

    def imap(self, func: Callable, iterable: Iterable, chunksize: Any = None) -> Any:
        return map(func, iterable)

    def map(self, func: Callable, iterable: Iterable, chunksize: Any = None) -> Any:  # type: ignore[override]
        return list(map(func, iterable))

    def starmap(self, func: Callable, iterable: Iterable, chunksize: Any = None) -> list:
        return list(starmap(func, iterable))

    def apply_async(self, func: Callable, args: Iterable = (), kwds: Any = None) -> Any:
        return SimpleNamespace(get=self.submit(func, *args, **kwds or {}).result)

    imap_unordered = imap
    close = join = terminate = ThreadPoolExecutor.shutdown


class _Loop(asyncio.BaseEventLoop):
    """An event loop that waits for timers alone. Pyodide's own needs JavaScript's to be running."""

    _selector = SimpleNamespace(
        select=lambda seconds: time.sleep(1 if seconds is None else seconds)
    )

    def _process_events(self, events: object) -> None:
        pass

    def _write_to_self(self) -> None:
        pass


def _run(main: Any, **options: Any) -> Any:
    with asyncio.Runner(loop_factory=_Loop, **options) as runner:
        return runner.run(main)


def install() -> None:
    """Put these in place for this interpreter."""
    replacements = [
        (threading.Thread, "start", _start),
        (threading.Thread, "join", lambda thread, timeout=None: None),
        (ThreadPoolExecutor, "submit", _submit),
        (pool, "ThreadPool", _Pool),
        (dummy, "Pool", _Pool),
        (asyncio, "new_event_loop", _Loop),
        (asyncio, "run", _run),
        (asyncio, "sleep", sys.modules["asyncio.tasks"].sleep),
    ]
    for owner, name, replacement in replacements:
        setattr(owner, name, replacement)
    asyncio._set_running_loop(None)
