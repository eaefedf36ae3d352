"""``mixbook publish``: the book with its PDFs, the mixlib wheel and Python in the browser."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from mixbook.book import publication, site
from mixbook.book.pdf import find_chromium
from mixbook.course import LANGUAGES, CourseError, find_root


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: _build/site")
    parser.add_argument(
        "--url", help="where the site will be served; notebooks then install mixlib from there"
    )


def run(arguments: Namespace) -> None:
    """Publish, and say where the result is. After a failure the earlier site is as it was."""
    root = find_root()
    out = arguments.out or root / "_build" / "site"
    # It becomes part of a shell command in every notebook.
    if arguments.url and not re.fullmatch(r"https?://[\w.:-]+(/[\w.~%/+-]*)?", arguments.url):
        raise CourseError("--url takes the address of a folder, such as https://example.org/book/")
    chromium = find_chromium()
    site.refuse_to_overwrite(out, LANGUAGES)
    with TemporaryDirectory(prefix="mixbook-") as folder:
        draft = Path(folder)
        site.build(root, draft)
        publication.complete(root, draft, chromium, arguments.url)
        site.install(draft, out)
    print(out / "index.html")
    for lang in LANGUAGES:
        print(out / publication.pdf_name(root, lang))
