"""What the grader keeps under ``--out``. Every file appears whole or not at all."""

import fcntl
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mixbook.course import CourseError
from mixbook.grading.records.results import Result, Status, Student, TaskResult, WrittenAnswer

FORMAT = 1
_held: set[Path] = set()


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Keep other runs out of a folder. The lock ends with the process, however that ends."""
    out = out.resolve()
    if out in _held:
        yield
        return
    out.mkdir(parents=True, exist_ok=True)
    with (out / ".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print(f"Waiting for another run in {out} to finish", file=sys.stderr, flush=True)
            fcntl.flock(lock, fcntl.LOCK_EX)
        _held.add(out)
        try:
            yield
        finally:
            _held.remove(out)


def write_file(path: Path, content: bytes) -> None:
    """Replace a file in one step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_bytes(content)
    draft.replace(path)


@dataclass(frozen=True)
class Verdict:
    """A result, a digest of all that it depends on, and a digest of each answer last graded."""

    result: Result
    inputs: str
    answers: dict[str, str]


class Store:
    """The files of one assignment in an output folder."""

    def __init__(self, out: Path, assignment: str) -> None:
        self.out, self.assignment = out, assignment
        self.verdicts = out / "verdicts" / assignment
        self._state = out / "verdicts" / f"{assignment}.json"

    def notebook(self, step: str, student: str) -> Path:
        """Return where nbgrader looks for a "submitted" or "autograded" notebook."""
        return self.out / step / student / self.assignment / f"{self.assignment}.ipynb"

    @staticmethod
    def _read(path: Path) -> dict[str, Any] | None:
        try:
            data = json.loads(path.read_bytes())
        except FileNotFoundError:
            return None
        except ValueError as error:
            raise CourseError(f"{path} is damaged; delete it and grade again") from error
        if data["format"] > FORMAT:
            raise CourseError(f"{path} was written by a later version of mixbook")
        return data

    @staticmethod
    def _write(path: Path, data: dict[str, Any]) -> None:
        write_file(path, json.dumps({"format": FORMAT, **data}, indent=1).encode())

    def state(self) -> dict[str, Any]:
        """Return the digest of the "paper" last graded and whether that run "finished"."""
        return self._read(self._state) or {}

    def set_state(self, paper: str, finished: bool) -> None:
        """Record the start or the end of a run."""
        self._write(self._state, {"paper": paper, "finished": finished})

    def students(self) -> list[str]:
        """Return the id of everyone who has a verdict."""
        return sorted(path.stem for path in self.verdicts.glob("*.json"))

    def load(self, student: str) -> Verdict | None:
        """Return a student's verdict, if there is one."""
        if not (data := self._read(self.verdicts / f"{student}.json")):
            return None
        fields = data["result"]
        fields |= {
            "student": Student(**fields["student"]),
            "status": Status(fields["status"]),
            "tasks": tuple(TaskResult(**task) for task in fields["tasks"]),
            "written": tuple(WrittenAnswer(**answer) for answer in fields["written"]),
            "notes": tuple(fields["notes"]),
        }
        return Verdict(Result(**fields), data["inputs"], data["answers"])

    def save(self, verdict: Verdict) -> None:
        """Keep a verdict."""
        self._write(self.verdicts / f"{verdict.result.student.id}.json", asdict(verdict))

    def forget(self, student: str) -> None:
        """Drop a verdict."""
        (self.verdicts / f"{student}.json").unlink()
