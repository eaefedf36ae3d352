"""``mixbook mark``: mark proofs and settle held tasks in a browser, on this computer only."""

import logging
import secrets
import socket
from argparse import ArgumentParser, Namespace
from pathlib import Path

from werkzeug.serving import make_server

from mixbook.course import CourseError, find_root
from mixbook.grading.marking.server import create_app

HOST = "127.0.0.1"


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of mixbook grade")
    parser.add_argument("--port", type=int, default=0, help="default: a free one")


def run(arguments: Namespace) -> None:
    """Serve until interrupted."""
    token = secrets.token_hex(24)
    app = create_app(find_root(), arguments.out.resolve(), token)
    try:
        with socket.create_server((HOST, arguments.port)) as trial:
            port = trial.getsockname()[1]
    except (OSError, OverflowError) as error:
        raise CourseError(f"cannot use port {arguments.port} ({error})") from error
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # it would print every request
    server = make_server(HOST, port, app, threaded=True)
    print(f"Mark at http://{HOST}:{port}/?token={token} (Ctrl-C stops)", flush=True)
    server.serve_forever()
    print(f"To put the marks into the grades and the feedback: mixbook export {arguments.out}")
