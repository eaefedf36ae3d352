"""Python files handed in beside a notebook: whose they are, and what the notebook calls them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from mixbook.grading.intake import archives
from mixbook.grading.intake.archives import Entry, Unpacked
from mixbook.grading.intake.layout import Part
from mixbook.grading.intake.matching import Matcher
from mixbook.grading.intake.owners import COPY, Owner, telling_words

IMPORT = re.compile(r"(?:\bimport|\bfrom|%run|%load) +([\w., -]+)")


def _stem(name: str) -> str:
    """Return a module's name without what a browser or Canvas adds to a second upload."""
    return re.sub(r"(-\d+)+$", "", COPY.sub("", re.sub(r"(?i)\.py$", "", name)))


def _imported(entries: Iterable[Entry]) -> set[str]:
    """Return the words of the import statements in notebooks and modules."""
    names: set[str] = set()
    for entry in entries:
        if entry.open and entry.size <= archives.MAX_FILE and not entry.is_zip:
            with suppress(*archives.DAMAGE), entry.open() as file:
                text = file.read().decode(errors="replace").replace("\\n", "\n")
                names.update(re.findall(r"[\w-]+", " ".join(IMPORT.findall(text))))
    return names


def _is_module(part: Part) -> bool:
    files = [entry for entry in part.entries if entry.is_file]
    return not part.lms and bool(files) and all(entry.is_module for entry in files)


def _named_after(stem: str) -> Iterator[tuple[str, str]]:
    """Yield each way to read a name as an owner's and a module's, as in ann_helpers."""
    for gap in re.finditer("[-_ ]+", stem):
        yield stem[: gap.start()], stem[gap.end() :]
        yield stem[gap.end() :], stem[: gap.start()]


def _placed_in_folder(
    notebooks: Sequence[Part], modules: Sequence[Part], matcher: Matcher
) -> Iterator[Part]:
    imports = {part.owner: _imported(part.entries) for part in notebooks}
    owners = {owner.label: owner for owner in imports}
    owners |= {min(keys): o for o in imports if len(keys := matcher.candidates(o)) == 1}
    shared: dict[str, Part] = {}
    for part in modules:
        entry = part.entries[0]
        stem = _stem(entry.parts[part.depth])
        for label, module in ((part.owner.label, stem), *_named_after(stem)):
            keys = matcher.candidates(Owner(label))
            if owner := owners.get(label) or (len(keys) == 1 and owners.get(min(keys))):
                if entry.is_module and module in imports[owner] and stem not in imports[owner]:
                    part = replace(part, entries=[replace(entry, original=f"{module}.py")])
                imports[owner] |= _imported(part.entries)
                yield replace(part, owner=owner)
                break
        else:
            shared[stem] = part
    # A module that names nobody belongs to every notebook that imports it, directly or not.
    needs = {stem: _imported(part.entries) & shared.keys() for stem, part in shared.items()}
    unused = set(shared)
    for owner, names in imports.items():
        wanted = sorted(names & shared.keys())
        for stem in wanted:
            wanted += sorted(needs[stem] - set(wanted))
            yield replace(shared[stem], owner=owner)
        unused -= set(wanted)
    # What is left is a student's work in the wrong form, if its name is a student's.
    for part in map(shared.__getitem__, sorted(unused)):
        is_named = telling_words(part.owner.label, matcher.assignment)
        if matcher.knows(part.owner) if matcher.roster else is_named:
            yield part


def placed(parts: Sequence[Part], matcher: Matcher) -> Iterator[Part]:
    """Yield the parts, with each module that lies among loose notebooks given to its owner."""
    notebooks, modules = defaultdict(list), defaultdict(list)
    for part in parts:
        folder = part.entries[0].parts[: part.depth] if part.entries else ()
        if _is_module(part):
            modules[folder].append(part)
            continue
        yield part
        if not part.lms and [len(each.parts) for each in part.entries] == [part.depth + 1]:
            notebooks[folder].append(part)
    for folder, own in modules.items():
        yield from _placed_in_folder(notebooks[folder], own, matcher)


def by_import_name(files: Unpacked) -> tuple[tuple[tuple[str, Path], ...], list[str]]:
    """Return a student's modules by their paths from the notebook, and notes on any clash."""
    folders = {PurePosixPath(name).parts[:-1] for name, _ in files.notebooks}
    found: dict[str, tuple[Entry, Path]] = {}
    notes = []
    # Canvas and browsers number each later upload, so that the longest name is the last.
    for entry, path in sorted(files.modules, key=lambda each: (len(each[0].name), each[0].name)):
        above = [len(folder) for folder in folders if entry.parts[: len(folder)] == folder]
        zips = [i + 1 for i, part in enumerate(entry.parts) if part.lower().endswith(".zip")]
        start = max([*above, *zips], default=len(entry.parts) - 1)
        name = "/".join([*entry.parts[start:-1], f"{_stem(entry.original or entry.parts[-1])}.py"])
        if name in found and found[name][1].read_bytes() != path.read_bytes():
            notes.append(f"{entry.name} was used as {name}, and not {found[name][0].name}")
        found[name] = entry, path
    return tuple((name, path) for name, (_, path) in found.items()), notes
