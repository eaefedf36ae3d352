"""Starting a student's process in bubblewrap, where it sees Python, NumPy and nothing else."""

import errno
import os
import platform
import shutil
import struct
import subprocess
import sys
import sysconfig
from functools import cache
from pathlib import Path

import numpy as np

from mixbook.grading.sandbox.limits import DISK_BYTES, INSIDE, MEMORY_BYTES, spawn

PYTHON = Path(sys.base_prefix, "bin", f"python{sysconfig.get_python_version()}").resolve()
NUMPY = Path(np.__file__).parent.resolve()
START = f"""
import gc, sys
gc.disable()  # while NumPy loads, which saves a tenth of the time
sys.path += sys.argv[1:]
from inside.pipes import serve
del sys.path[-2:], sys.argv[1:]
gc.enable()
serve({MEMORY_BYTES}, {DISK_BYTES})
"""
ENVIRONMENT = {
    "LC_ALL": "C.UTF-8",
    "PYTHONHASHSEED": "0",
    "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the memory limit
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}

# Linux does not apply its limit on processes to root, so a seccomp filter forbids new ones. It
# also forbids the ways to hold memory that the limit on address space does not count.
# Per machine: the audit code, the number of clone, and the calls to refuse. These are
# [fork, vfork,] shmget, semget, msgget, memfd_create, unshare, add_key, request_key, keyctl.
SYSTEM_CALLS = {
    "x86_64": (0xC000003E, 56, (57, 58, 29, 64, 68, 319, 272, 248, 249, 250)),
    "aarch64": (0xC00000B7, 220, (194, 190, 186, 279, 97, 217, 218, 219)),
}
REFUSED_EVERYWHERE = (425, 435, 447)  # io_uring_setup, clone3, memfd_secret
CLONE_THREAD, X32_CALLS = 0x10000, 0x40000000


def _seccomp_filter() -> bytes:
    """Return the filter as classic BPF; see seccomp(2)."""
    if platform.machine() not in SYSTEM_CALLS:
        raise OSError(f"there is no system call filter for {platform.machine()}")
    architecture, clone, refused = SYSTEM_CALLS[platform.machine()]
    load, if_equal, if_at_least, if_any_bit, give = 0x20, 0x15, 0x35, 0x45, 0x06
    # ENOSYS makes the C library fall back from clone3 to clone, whose flags a filter can read.
    refuse, allow = (give, 0, 0, 0x50000 | errno.ENOSYS), (give, 0, 0, 0x7FFF0000)
    program = [(load, 0, 0, 4), (if_equal, 1, 0, architecture), refuse]
    program += [(load, 0, 0, 0), (if_at_least, 0, 1, X32_CALLS), refuse]
    for number in (*refused, *REFUSED_EVERYWHERE):
        program += [(if_equal, 0, 1, number), refuse]
    program += [(if_equal, 0, 3, clone), (load, 0, 0, 16), (if_any_bit, 1, 0, CLONE_THREAD)]
    return b"".join(struct.pack("HBBI", *step) for step in (*program, refuse, allow))


@cache
def _mounts(private: tuple[Path, ...]) -> list[str | Path]:
    prefixes = (
        Path("/"),
        Path("/usr"),
        Path("/usr/local"),
        Path(sys.base_prefix),
        PYTHON.parents[1],
    )
    folders = {prefix / name for prefix in prefixes for name in ("lib", "lib64")}
    shown = sorted(folder for folder in folders if folder.is_dir())
    hidden = set()
    for folder in shown:
        real = folder.resolve()
        packages = (path.resolve() for path in real.glob("python*/*-packages"))
        for path in (*packages, *(path.resolve() for path in private)):
            if path.is_dir() and real in path.parents:
                hidden.add(folder / path.relative_to(real))
    covers = sorted(path for path in hidden if hidden.isdisjoint(path.parents))

    mounts: list[str | Path] = ["--size", str(DISK_BYTES), "--tmpfs", "/tmp"]
    for path in (*shown, PYTHON, Path("/etc/ld.so.cache"), Path("/etc/alternatives")):
        mounts += ["--ro-bind-try", path, path]
    for path in covers:
        mounts += ["--tmpfs", path]
    for path in (NUMPY, NUMPY.with_name("numpy.libs")):
        mounts += ["--ro-bind-try", path, path]
    mounts += ["--ro-bind", INSIDE, "/grader/inside", "--proc", "/proc"]
    # No real device: where root grades, the student's process would own it.
    mounts += ["--symlink", "/tmp/.null", "/dev/null"]
    mounts += ["--symlink", "/tmp", "/dev/shm"]  # for the locks of multiprocessing's ThreadPool
    for path in (*covers, Path("/proc"), Path("/")):
        mounts += ["--remount-ro", path]
    return mounts


class Bubblewrap:
    """The quicker sandbox, for Linux. It runs the grader's own Python and NumPy."""

    name = "bubblewrap"
    version = f"{sys.version} {np.__version__}"
    slowness = 1.0
    resident_bytes = MEMORY_BYTES
    is_native = True

    def start(self, scratch: Path, private: tuple[Path, ...]) -> subprocess.Popen:
        """Start a worker, from which the `private` folders are hidden."""
        if not (bwrap := shutil.which("bwrap")):
            raise OSError("bubblewrap is not installed")
        rules = _seccomp_filter()
        reader, writer = os.pipe()
        try:
            os.write(writer, rules)
            os.close(writer)
            options = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
            options += ["--seccomp", str(reader), "--chdir", "/tmp"]
            python = [PYTHON, "-SBPc", START, "/grader", NUMPY.parent]
            return spawn(
                [bwrap, *options, *_mounts(private), *python], scratch, ENVIRONMENT, reader
            )
        finally:
            os.close(reader)
