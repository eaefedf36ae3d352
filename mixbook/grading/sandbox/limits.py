"""What both sandboxes give a student's process."""

import subprocess
import sys
from pathlib import Path

MEMORY_BYTES = 2**30
DISK_BYTES = 16 * 2**20
INSIDE = Path(__file__).resolve().parent / "inside"
if sys.platform == "win32":
    OWN_GROUP = subprocess.CREATE_NEW_PROCESS_GROUP
else:
    OWN_GROUP = 0


def spawn(
    command: list, folder: Path, environment: dict[str, str], *descriptors: int
) -> subprocess.Popen:
    """Start a program with pipes for its three streams."""
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=folder,
        env=environment,
        pass_fds=descriptors,
        # Ctrl-C must not look like a crash of the student's code.
        start_new_session=True,
        creationflags=OWN_GROUP,
    )
