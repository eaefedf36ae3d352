"""``mixbook new``: write a small working assignment to edit."""

from argparse import ArgumentParser, Namespace

from mixbook.assignments.listing import plan_with
from mixbook.assignments.starter import write_starter
from mixbook.course import LANGUAGES, find_root


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("name", metavar="NAME", help="such as week-3")
    parser.add_argument(
        "--lang", choices=(*LANGUAGES, "both"), default="both", help="its language (default: both)"
    )


def run(arguments: Namespace) -> None:
    """Write the notebook and the key, and list the assignment in ``course.yml``."""
    root, name = find_root(), arguments.name
    plan = root / "course.yml"
    addition = plan_with(plan, name)  # first, since a faulty file must leave nothing behind
    languages = LANGUAGES if arguments.lang == "both" else (arguments.lang,)
    print(*write_starter(root, name, languages), sep="\n")
    if addition:
        content, entry = addition
        draft = plan.with_suffix(".part")
        draft.write_bytes(content)
        draft.replace(plan)
        print(f"Added to course.yml: {entry}")
    print(f"Edit the two files, then run: mixbook assign {name}")
