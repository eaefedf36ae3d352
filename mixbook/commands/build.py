"""``mixbook build``: the whole site, or a preview of some pages."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mixbook.book import site
from mixbook.book.cover import front_page
from mixbook.course import LANGUAGES, find_root


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument(
        "--page", action="append", default=[], metavar="NAME", help="only this page; may repeat"
    )
    parser.add_argument("--lang", choices=LANGUAGES, help="only this edition")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="default: _build/site, or _build/preview with --page or --lang",
    )


def run(arguments: Namespace) -> None:
    """Build, and say where the result is."""
    root = find_root()
    pages = [Path(page).stem for page in arguments.page]
    out = arguments.out or root / "_build" / ("preview" if pages or arguments.lang else "site")
    languages = [arguments.lang] if arguments.lang else LANGUAGES
    site.build(root, out, languages, pages)
    for lang in languages:
        for page in [f"chapters/{page}.html" for page in pages] or [front_page(root)]:
            print(out / lang / page)
