"""The files that a grading folder keeps. Each appears whole or not at all."""

import hashlib
import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from mixbook.course import CourseError

FORMAT = 3
# Students' names, grades and right answers must not reach a repository by `git add .`.
PRIVATE = (
    *(".reports", ".lock", ".work/", "gradebook.*", "records/", "submitted/", "verdicts/"),
    *("feedback/", "edited/", "grades.*", "canvas.csv", "moodle*.csv", "report.html"),
    *("changes.csv", "history.csv", "similarity.*", "*-feedback.zip"),
)


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Keep other runs out of a folder. The lock ends with the process, however that ends."""
    out.mkdir(parents=True, exist_ok=True)
    # One object for each path, so that a caller who holds the lock may take it again.
    lock = FileLock(out.resolve() / ".lock", is_singleton=True, preserve_lock_file=True)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another run in {out} to finish", file=sys.stderr, flush=True)
        held = lock.acquire()
    with held:
        yield


def digest(*parts: object) -> str:
    """Return a digest of texts, numbers and sequences of them."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    """Return a digest of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_file(path: Path, content: bytes) -> None:
    """Replace a file in one step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.part")
    draft.write_bytes(content)
    draft.replace(path)


def read_json(path: Path, remedy: str = "restore it from a backup") -> Any:
    """Return what a file holds, or None if there is no such file."""
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except ValueError as error:
        raise CourseError(f"{path} is damaged; {remedy}") from error


def write_json(path: Path, data: Any) -> None:
    """Replace a file with `data`."""
    write_file(path, json.dumps(data).encode())


def graded_assignments(out: Path) -> list[str]:
    """Return the names of the assignments that have been graded into `out`."""
    return sorted(path.stem for path in (out / "verdicts").glob("*.json"))


@dataclass(frozen=True)
class State:
    """The folder's format, whether its last run finished, and how many runs have.

    `format_1` gives the submission behind each of the gradebook's students at migration.
    """

    format: int = FORMAT
    finished: bool = False
    runs: int = 0
    format_1: dict[str, str] = field(default_factory=dict)


class Store:
    """The paths of one assignment's folder, and the files that students handed in."""

    def __init__(self, out: Path, assignment: str) -> None:
        self.out, self.assignment = out, assignment
        self.records = out / "records"
        self.gradebook = out / "gradebook.db"
        # Where every release looks for the format, so that an earlier one refuses this folder.
        self._state = out / "verdicts" / f"{assignment}.json"

    def state(self) -> State:
        """Return the state, which for a new folder is that of no finished run."""
        if not (data := read_json(self._state)):
            return State()
        if data["format"] > FORMAT:
            raise CourseError(f"{self._state} was written by a later version of mixbook")
        return State(**data) if data["format"] > 1 else State(1, data["finished"])

    def set_state(self, state: State) -> None:
        """Record the start or the end of a run."""
        write_json(self._state, asdict(state))

    def file(self, content: str) -> Path:
        """Return the path of the kept file that has this digest."""
        return self.records / "files" / content

    def keep(self, path: Path) -> str:
        """Keep a copy of a file, unless it is there already, and return its digest."""
        content = file_digest(path)
        if not (copy := self.file(content)).exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy.with_name("draft")).replace(copy)
        return content

    def hide_from_git(self) -> None:
        """Give the folder a ``.gitignore`` unless it has one that someone else wrote."""
        ignore, lines = self.out / ".gitignore", [f"/{name}".encode() for name in PRIVATE]
        # That of an earlier version lacks the newer reports.
        if not ignore.exists() or set() < set(ignore.read_bytes().splitlines()) < set(lines):
            write_file(ignore, b"".join(line + b"\n" for line in lines))
