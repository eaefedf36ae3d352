"""``mixbook serve``: the built site, to this computer only."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from mixbook.course import CourseError, find_root


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes a free one")


def run(arguments: Namespace) -> None:
    """Serve until interrupted."""
    site = find_root() / "_build" / "site"
    if not (site / "index.html").is_file():
        raise CourseError("the book is not built yet; run: mixbook build")
    handler = partial(SimpleHTTPRequestHandler, directory=str(site))
    try:
        server = ThreadingHTTPServer(("127.0.0.1", arguments.port), handler)
    except (OSError, OverflowError) as error:
        raise CourseError(f"cannot use port {arguments.port} ({error}); try --port 0") from error
    with server, suppress(KeyboardInterrupt):
        print(f"The book is at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)", flush=True)
        server.serve_forever()
