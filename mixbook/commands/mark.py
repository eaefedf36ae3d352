"""``mixbook mark``: mark written answers in Formgrader, on this computer only."""

import socket
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mixbook.course import CourseError
from mixbook.grading.marking.formgrader import serve


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of mixbook grade")
    parser.add_argument("--port", type=int, default=0, help="default: a free one")


def run(arguments: Namespace) -> None:
    """Serve until interrupted."""
    out = arguments.out.resolve()
    if not (out / "gradebook.db").is_file():
        raise CourseError(f"{arguments.out} holds no gradebook; give the --out of mixbook grade")
    try:
        with socket.create_server(("127.0.0.1", arguments.port)) as trial:
            port = trial.getsockname()[1]
    except (OSError, OverflowError) as error:
        raise CourseError(f"cannot use port {arguments.port} ({error})") from error
    serve(out, port)
    print(f"To put the marks into the grades and the feedback: mixbook export {arguments.out}")
