"""Starting a student's process under Deno, in the site's own Pyodide and NumPy."""

import hashlib
import json
import os
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from deno import find_deno_bin
from filelock import FileLock

from mixbook.course import find_root
from mixbook.grading.sandbox.limits import DISK_BYTES, INSIDE, MEMORY_BYTES, spawn
from mixbook.lite import downloads, runtime

SCRIPT = Path(__file__).resolve().with_name("wasm.mjs")
PACKAGES = "/lib/python3.14/site-packages"
V8_FLAGS = (
    f"--wasm-max-mem-pages={MEMORY_BYTES // 2**16}",
    "--stack-size=3500",  # in KB, for deep recursion
    "--max-old-space-size=256",
    "--wasm-tiering-budget=1000000000",  # optimising costs more than most notebooks take to run
    "--disallow-code-generation-from-strings",
)


def _pack(numpy: Path, folder: Path) -> None:
    """Write NumPy and the worker as one file, which is quicker to read than hundreds."""
    files = {f"inside/{path.name}": path.read_bytes() for path in sorted(INSIDE.glob("*.py"))}
    with zipfile.ZipFile(numpy) as wheel:
        for name in wheel.namelist():
            if name.endswith((".py", ".so")) and "/tests/" not in name:
                files[name] = wheel.read(name)
    sizes = [(f"{PACKAGES}/{name}", len(content)) for name, content in files.items()]
    (folder / "packages.json").write_text(json.dumps(sizes), "utf-8")
    (folder / "packages.bin").write_bytes(b"".join(files.values()))


def _deno(folder: Path, scratch: Path, *words: str) -> subprocess.Popen:
    options = ["--no-prompt", "--no-remote", "--no-npm", "--no-config", "--no-lock"]
    options += ["--no-code-cache", f"--v8-flags={','.join(V8_FLAGS)}"]
    options += ["--allow-read=."]  # a full path could hold a comma, which separates paths here
    environment = dict.fromkeys(("DENO_DIR", "TMPDIR", "TMP"), str(scratch))
    environment |= {"DENO_NO_UPDATE_CHECK": "1", "DENO_NO_PACKAGE_JSON": "1", "NO_COLOR": "1"}
    if sys.platform == "win32":
        environment["SYSTEMROOT"] = os.environ["SYSTEMROOT"]
    command = [find_deno_bin(), "run", *options, SCRIPT, folder, str(DISK_BYTES), *words]
    return spawn(command, folder, environment)


def _build(cache: Path, folder: Path) -> None:
    """Put Pyodide into `folder`, with a snapshot of its memory from before any student's code."""
    with TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
        draft = Path(scratch, "draft")
        runtime.install(downloads.pyodide(cache), [], draft)
        wheels = downloads.wheels("packages.txt", cache)
        _pack(next(wheel for wheel in wheels if wheel.name.startswith("numpy-")), draft)
        with _deno(draft, Path(scratch), "snapshot") as child:
            snapshot, errors = child.communicate()
        if child.returncode:
            raise OSError(errors.decode(errors="replace").strip()[-2000:])
        (draft / "snapshot.bin").write_bytes(snapshot)
        draft.rename(folder)


class Wasm:
    """The sandbox for every system. The first one in a course downloads and prepares its parts."""

    name = "wasm"
    slowness = 5.0  # loops take about four times as long
    # Python's own memory, and half as much again for Deno and whatever JavaScript holds.
    resident_bytes = MEMORY_BYTES * 3 // 2
    is_native = False

    def __init__(self) -> None:
        pins = (Path(downloads.__file__).with_name("packages.txt"), Path(downloads.__file__))
        sources = (*pins, SCRIPT, Path(__file__), *sorted(INSIDE.glob("*.py")))
        digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
        self.version = f"{digest}-{version('deno')}"
        cache = find_root().resolve() / "_build" / "downloads"
        self._folder = cache / "sandbox" / self.version
        self._folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder.parent / ".lock"):
            if not self._folder.exists():
                _build(cache, self._folder)

    def start(self, scratch: Path, private: tuple[Path, ...]) -> subprocess.Popen:
        """Start a worker. It sees no folder of this computer, so none needs hiding."""
        return _deno(self._folder, scratch)
