"""Which sandbox runs the students' code, and for how long."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import Popen
from tempfile import TemporaryDirectory
from typing import Protocol

from mixbook.course import CourseError
from mixbook.grading.sandbox.bubblewrap import Bubblewrap
from mixbook.grading.sandbox.wasm import Wasm


class Sandbox(Protocol):
    """A way to start a confined worker.

    Attributes
    ----------
    name, version
        What ``--sandbox`` calls it, and a text that changes with its Python or its NumPy.
    slowness
        How many seconds of its processor time count as one.
    resident_bytes
        The memory at which the grader ends its process.
    is_native
        Whether the threads and the sleep of its process are those of the student's code.
    """

    name: str
    version: str
    slowness: float
    resident_bytes: int
    is_native: bool

    def start(self, scratch: Path, private: tuple[Path, ...]) -> Popen:
        """Start a worker in an empty folder. It says that it is ready with one line."""


SANDBOXES: dict[str, type[Sandbox]] = {"bubblewrap": Bubblewrap, "wasm": Wasm}


def wait_until_ready(child: Popen) -> None:
    """Read a new worker's first line, or raise OSError with its reason for giving none."""
    assert child.stdout and child.stderr
    if not child.stdout.readline():
        raise OSError(child.stderr.read().decode(errors="replace").strip()[-2000:])


def choose_sandbox(name: str | None = None) -> Sandbox:
    """Return a sandbox that starts: the one named, or else bubblewrap, or else wasm."""
    if name is None:
        with suppress(CourseError):
            return choose_sandbox("bubblewrap")
        return choose_sandbox("wasm")
    try:
        sandbox = SANDBOXES[name]()
        with (
            TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
            sandbox.start(Path(scratch), ()) as child,
        ):
            wait_until_ready(child)
            child.kill()
    except (OSError, CourseError) as error:
        raise CourseError(
            f"cannot start the {name} sandbox: {error}\nSee docs/grading.md."
        ) from None
    return sandbox


@dataclass(frozen=True)
class Confinement:
    """How students' processes are run.

    Attributes
    ----------
    sandbox
        What confines them.
    seconds
        The time that one call or one statement may take.
    private
        Folders that must stay hidden even if they lie among the system's libraries.
    """

    sandbox: Sandbox = field(default_factory=choose_sandbox)
    seconds: float = 5.0
    private: tuple[Path, ...] = ()
