"""A worker in bubblewrap, which limits itself and talks over its standard streams."""

import os
import resource
from pathlib import Path

from . import wire
from .worker import Worker


def _limit(memory_bytes: int, file_bytes: int) -> None:
    limits = {
        resource.RLIMIT_FSIZE: file_bytes,
        resource.RLIMIT_NOFILE: 64,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_AS: memory_bytes,
    }
    for kind, most in limits.items():
        if (ceiling := resource.getrlimit(kind)[1]) != resource.RLIM_INFINITY:
            most = min(most, ceiling)
        resource.setrlimit(kind, (most, most))


def serve(memory_bytes: int, file_bytes: int) -> None:
    """Answer requests until the grader closes the channel."""
    _limit(memory_bytes, file_bytes)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR | os.O_CREAT)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)

    Worker(wire.exchanger(requests, replies), Path.cwd()).serve()
