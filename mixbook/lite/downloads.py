"""Fetches the pinned parts through pip and npm, once, and checks their hashes at every use."""

import hashlib
import re
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from mixbook.course import CourseError

PYODIDE = "pyodide@314.0.8"
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
# The Python and the platform of that Pyodide.
TARGET = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]


def wheels(pins: str, cache: Path) -> list[Path]:
    """Return the wheels that the named requirements file of this package pins."""
    path = Path(__file__).with_name(pins)
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    command += [*TARGET, "--require-hashes", "--requirement", str(path)]
    return fetch(command, re.findall(r"--hash=sha256:(\w+)", path.read_text("utf-8")), cache)


def pyodide(cache: Path) -> Path:
    """Return npm's archive of Pyodide."""
    return fetch(["npm", "pack", PYODIDE], [PYODIDE_SHA256], cache)[0]


def fetch(command: list[str], hashes: list[str], cache: Path) -> list[Path]:
    """Return the files with these hashes. Unless all are cached, `command` downloads them."""
    found = _by_hash(cache)
    if not found.keys() >= set(hashes):
        cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache) as folder:
            _run(command, folder)
            fetched = _by_hash(Path(folder))
            if missing := sorted(set(hashes) - fetched.keys()):
                raise CourseError(f"`{' '.join(command)}` gave no file with SHA-256 {missing[0]}")
            found = {digest: file.replace(cache / file.name) for digest, file in fetched.items()}
    return [found[digest] for digest in hashes]


def unpack_npm(archive: Path, folder: Path, wanted: Callable[[str], bool]) -> None:
    """Write into `folder` those files of a checked npm archive whose paths are `wanted`."""
    with tarfile.open(archive) as tar:
        for member in tar:
            name = member.name.removeprefix("package/")
            if wanted(name) and (content := tar.extractfile(member)):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content.read())


def _by_hash(folder: Path) -> dict[str, Path]:
    files = filter(Path.is_file, folder.glob("*"))
    return {hashlib.sha256(file.read_bytes()).hexdigest(): file for file in files}


def _run(command: list[str], folder: str) -> None:
    program = shutil.which(command[0])
    if program is None:
        raise CourseError(f"Python in the browser is fetched with {command[0]}; install it")
    done = subprocess.run(
        [program, *command[1:]], cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise CourseError(f"`{' '.join(command)}` failed:\n{done.stderr}")
