"""``mixbook figures``: write the book's numbered figures as files."""

import argparse
import sys
import warnings
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt

from mixbook.course import LANGUAGES, CourseError
from mixbook.figures.animation import save_gif
from mixbook.figures.catalogue import FIGURES, Entry
from mixbook.figures.own_data import MAX_COMPONENTS, from_data
from mixbook.numerals import MARKS
from mixlib import SingularCovariance, datasets, plot
from mixlib.plot.figures.example import Example, faithful_names
from mixlib.plot.style import STYLES

# Without the date that matplotlib would stamp on them, two runs give identical files.
METADATA: dict[str, dict[str, None]] = {
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
    "png": {},
}
PNG_DOTS_PER_INCH = 300
RUN_OPTIONS = ("data", "k", "seed", "animate")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("numbers", nargs="*", metavar="NUMBER", help="such as 7.1 (default: all that apply)")
    add("--list", action="store_true", help="list the figures and their options; write nothing")
    add("--format", type=str.lower, choices=list(METADATA), default="svg")
    add("--lang", type=str.lower, choices=LANGUAGES, default="en")
    add(
        "--style",
        type=str.lower,
        choices=STYLES,
        default="book",
        help="slide: 16:9 with large type; print: legible in greyscale",
    )
    add("--out", type=Path, default=Path("figures"), metavar="DIR", help="(default: figures)")
    add("--animate", action="store_true", default=None, help="also write 7.1 and 7.5 as GIFs")
    add("--seed", type=int, metavar="N", help="another start for 7.1 and 7.5, or sample for 7.2")
    add("--k", type=int, help=f"components in 7.1 and 7.5, from 1 to {MAX_COMPONENTS} (default: 2)")
    add("--data", type=Path, metavar="FILE", help="draw 7.1 and 7.5 on this CSV or xlsx file")
    add("--columns", nargs=2, metavar=("A", "B"), help="the headings of its x and y columns")
    add("--decimal", type=str.lower, choices=list(MARKS), help="its decimal mark, if in doubt")


def run(arguments: argparse.Namespace) -> None:
    """Write each figure to ``DIR/figure-7.1-en.svg`` and the like, and print its path."""
    _check(arguments)
    matplotlib.use("agg")
    with plot.styled(arguments.lang, arguments.style), warnings.catch_warnings():
        # Rows left out, a run cut short or a letter that the font lacks: each is a plain note.
        warnings.showwarning = lambda message, *_, **__: _note(str(message))
        if arguments.list:
            for number in arguments.numbers or FIGURES:
                options = " ".join(f"--{option}" for option in _options_of(FIGURES[number]))
                title = plot.tr(*FIGURES[number].title)
                print(f"{number}  {title}" + f"  [{options}]" * bool(options))
            return
        numbers = _choose(arguments)
        example = _example(arguments) if any(FIGURES[n].frames for n in numbers) else None
        arguments.out.mkdir(parents=True, exist_ok=True)
        for number in numbers:
            try:
                _write(number, example, arguments)
            except SingularCovariance as error:
                raise CourseError(
                    f"figure {number} was not drawn: component {error.component + 1} collapsed "
                    "onto a point or a line, where the likelihood has no maximum. Try another "
                    "--seed or a smaller --k, and look for outliers, repeated values or a column "
                    "that is computed from the other"
                ) from error


def _note(message: str) -> None:
    print(f"mixbook: {message}", file=sys.stderr)


def _check(arguments: argparse.Namespace) -> None:
    if unknown := [number for number in arguments.numbers if number not in FIGURES]:
        raise CourseError(f"there is no figure {unknown[0]}; choose from {', '.join(FIGURES)}")
    if arguments.k is not None and not 1 <= arguments.k <= MAX_COMPONENTS:
        raise CourseError(f"--k must be from 1 to {MAX_COMPONENTS}, not {arguments.k}")
    if arguments.seed is not None and arguments.seed < 0:
        raise CourseError(f"--seed must be 0 or more, not {arguments.seed}")
    if not arguments.data and (arguments.columns or arguments.decimal):
        raise CourseError("--columns and --decimal describe a file; name it with --data FILE")


def _options_of(entry: Entry) -> tuple[str, ...]:
    """Return the options that change this figure but not every figure."""
    return RUN_OPTIONS if entry.frames else ("seed",) * entry.seeded


def _choose(arguments: argparse.Namespace) -> list[str]:
    """Return the figures to write, and say which options do not apply to which."""
    given = [option for option in RUN_OPTIONS if getattr(arguments, option) is not None]
    numbers = list(dict.fromkeys(arguments.numbers or FIGURES))
    for option in given:
        if others := [n for n in numbers if option not in _options_of(FIGURES[n])]:
            outcome = "drawn without it" if arguments.numbers else "left out"
            _note(f"--{option} does not apply to {', '.join(others)} ({outcome})")
            if not arguments.numbers:
                numbers = [n for n in numbers if n not in others]
    for number in numbers:
        if arguments.style == "print" and not FIGURES[number].coloured:
            _note(f"--style print does not apply to {number}, which has no colour")
    return numbers


def _example(arguments: argparse.Namespace) -> Example | None:
    """Return the data and the start that were asked for, or None for the book's own."""
    if arguments.data:
        from mixbook.measurements import headings, read_columns  # pandas is slow to load

        if not arguments.columns:
            raise CourseError(
                f"choose --columns A B from {arguments.data}; {headings(arguments.data)}"
            )
        X, names = read_columns(arguments.data, arguments.columns, arguments.decimal)
    elif arguments.seed is not None or arguments.k not in (None, 2):
        X, names = datasets.load("faithful").X, faithful_names()
    else:
        if arguments.k:
            _note("--k 2 is what the book draws; add --seed for another start")
        return None
    try:
        example = from_data(X, names, arguments.k or 2, arguments.seed or 0)
    except ValueError as error:
        raise CourseError(f"{arguments.data}: {error}") from error
    if len(example.drawn) < len(X):
        fitted = "all are" if len(example.X) == len(X) else f"a random {len(example.X):,} are"
        _note(f"of {len(X):,} rows, {fitted} fitted and a random {len(example.drawn):,} drawn")
    return example


def _file_stem(number: str, arguments: argparse.Namespace) -> str:
    """Name a file after what changed it, so that a variant does not replace the book's figure."""
    options = _options_of(FIGURES[number])
    parts = ["figure", number, arguments.lang]
    if arguments.style != "book":
        parts.append(arguments.style)
    if arguments.data and "data" in options:
        parts.append(arguments.data.stem)
    for option in ("k", "seed"):
        if option in options and (value := getattr(arguments, option)) is not None:
            parts.append(f"{option}{value}")
    return "-".join(parts)


def _write(number: str, example: Example | None, arguments: argparse.Namespace) -> None:
    entry, stem = FIGURES[number], _file_stem(number, arguments)
    if entry.frames:
        figure = entry.draw(example)
    else:
        figure = entry.draw(arguments.seed or 0) if entry.seeded else entry.draw()
    path = arguments.out / f"{stem}.{arguments.format}"
    try:
        figure.savefig(path, dpi=PNG_DOTS_PER_INCH, metadata=METADATA[arguments.format])
    finally:
        plt.close(figure)
    print(path)
    if arguments.animate and entry.frames:
        path = arguments.out / f"{stem}.gif"
        save_gif(entry.frames(example), path)
        print(path)
