"""Share work among threads where that is possible. NumPy releases the GIL as it computes."""

import os
import sys
from collections.abc import Callable, Iterable
from functools import cache
from importlib.util import find_spec
from threading import Lock
from typing import Any, TypeVar

T = TypeVar("T")

_busy = Lock()


def thread_count() -> int:
    """Return how many threads to use: MIXLIB_THREADS if it is set, and else one for each core."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    setting = os.environ.get("MIXLIB_THREADS") or str(cores or 1)
    if not setting.isdecimal() or int(setting) < 1:
        raise ValueError(f"MIXLIB_THREADS must be a whole number of at least 1, not {setting!r}")
    return int(setting)


def map_on_threads(function: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
    """Return ``list(map(function, items))``."""
    # The limit on BLAS is global, so one caller at a time gets the threads.
    if _controller() is None or not _busy.acquire(blocking=False):
        return list(map(function, items))
    from concurrent.futures import ThreadPoolExecutor

    try:
        # Limit BLAS even for one thread of ours: the order of its sums depends on its own number.
        with _controller().limit(limits=1), ThreadPoolExecutor(thread_count()) as pool:
            return list((map if thread_count() == 1 else pool.map)(function, items))
    finally:
        _busy.release()


@cache
def _controller() -> Any:
    # A browser has no threads. Without threadpoolctl, ours would fight those of BLAS.
    if sys.platform == "emscripten" or find_spec("threadpoolctl") is None:
        return None
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
