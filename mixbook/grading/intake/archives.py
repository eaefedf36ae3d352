"""Listing the files in a folder or a zip, and taking the notebooks out of them, within limits."""

import errno
import io
import os
import re
import shutil
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from mixbook.spreadsheet import decode

MB = 1_000_000
MAX_FILE = 100 * MB  # one notebook, or one zip that a student made
MAX_STUDENT = 250 * MB  # all of one student's notebooks and zips
MAX_NOTEBOOKS = 50  # of one student
MAX_MODULE = 1 * MB  # one .py file
MAX_MODULES = 100  # of one student
MAX_DEPTH = 2  # of a student's zips inside one another
MAX_ENTRIES = 200_000  # in one folder or zip
MAX_CLASS = 20_000 * MB

CLUTTER = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}
NOTEBOOK = re.compile(r"\.ipynb( ?\(\d+\))?(\.json|\.txt)*\s*$", re.IGNORECASE)
# What reading a damaged zip raises. RuntimeError covers a password and an unknown method.
DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)
LINK = "is a link, which is not followed"


@dataclass(frozen=True)
class Entry:
    """A file or folder. A file has either `open` or a `refusal` that says why it is not read.

    `time` is a zip's date for it, as the digits from year to second. `original` is the student's
    own name for a file that an LMS has renamed.
    """

    parts: tuple[str, ...]
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None
    path: Path | None = None
    refusal: str = ""
    time: int = 0
    original: str = ""

    @property
    def name(self) -> str:
        """The path as it came, for messages."""
        return "/".join(self.parts)

    @property
    def is_file(self) -> bool:
        """Whether this is anything but a readable folder."""
        return bool(self.open or self.refusal)

    @property
    def is_zip(self) -> bool:
        """Whether this is a zip, by its name: .docx and .npz files are zips too."""
        return self.is_file and self.parts[-1].lower().endswith(".zip")

    @property
    def is_module(self) -> bool:
        """Whether this is a Python file."""
        return self.is_file and self.parts[-1].lower().endswith(".py")

    def is_notebook(self) -> bool:
        """Whether this is named as a notebook, or is one that was saved as text."""
        if not self.is_file:
            return False
        if NOTEBOOK.search(self.parts[-1]):
            return True
        if not self.open or Path(self.parts[-1]).suffix.lower() not in ("", ".json", ".txt"):
            return False
        try:
            with self.open() as file:
                return bool(re.match(rb'(?s)\W*\{.*"(cells|nbformat)"\s*:', file.read(4096)))
        except DAMAGE:
            return False


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in CLUTTER


def _text(name: bytes) -> str:
    return unicodedata.normalize("NFC", name.decode() if name.isascii() else decode(name))


def folder_entries(top: Path, skip: Callable[[Path], bool]) -> Iterator[Entry]:
    """List a folder in order, without hidden files and without following links."""
    pending: list[tuple[Path, tuple[str, ...]]] = [(path, ()) for path in sorted(top.iterdir())]
    pending.reverse()
    while pending:
        path, above = pending.pop()
        parts = (*above, _text(os.fsencode(path.name)))
        try:
            status = path.lstat()
            if _is_clutter(path.name) or skip(path):
                continue
            if stat.S_ISDIR(status.st_mode):
                pending += [(child, parts) for child in sorted(path.iterdir(), reverse=True)]
                yield Entry(parts)
            elif stat.S_ISREG(status.st_mode):
                yield Entry(parts, status.st_size, partial(io.FileIO, path), path)
            else:
                yield Entry(parts, refusal=LINK if path.is_symlink() else "is not a regular file")
        except OSError as error:
            yield Entry(parts, refusal=f"cannot be read ({error.strerror})")


def zip_entries(archive: zipfile.ZipFile, above: tuple[str, ...] = ()) -> Iterator[Entry]:
    """List a zip, without hidden files. Members' names are never used as paths."""
    for member in archive.infolist():
        # Without the UTF-8 flag, zipfile has taken the name's bytes for code page 437.
        encoding = "utf-8" if member.flag_bits & 0x800 else "cp437"
        name = _text(member.orig_filename.encode(encoding)).replace("\\", "/")
        words = [word for word in name.split("/") if word not in ("", ".", "..")]
        clutter = next((i for i, word in enumerate(words) if _is_clutter(word)), None)
        parts = (*above, *words[:clutter])
        if not words[:clutter]:
            continue
        if clutter is not None or name.endswith("/"):
            yield Entry(parts)
        elif ".." in name.split("/"):
            yield Entry(parts, refusal="has a path that leads out of its folder")
        elif stat.S_ISLNK(member.external_attr >> 16):
            yield Entry(parts, refusal=LINK)
        elif member.flag_bits & 1:
            yield Entry(parts, refusal="is locked with a password")
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile stops at the declared size only for these two.
            yield Entry(parts, refusal="is not compressed by Deflate, the usual method")
        else:
            time = int("".join(f"{each:02}" for each in member.date_time))
            yield Entry(parts, member.file_size, partial(archive.open, member), time=time)


@dataclass
class Unpacked:
    """One student's files: notebooks, modules, what was refused and why, and the rest by name."""

    folder: Path
    notebooks: list[tuple[str, Path]] = field(default_factory=list)
    modules: list[tuple[Entry, Path]] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    size: int = 0
    taken: int = 0

    def add(self, entries: Iterable[Entry], depth: int = 0) -> None:
        """Take the notebooks and modules among `entries`, and those in any zip among them."""
        for entry in entries:
            if entry.refusal:
                self.refused.append(f"{entry.name} {entry.refusal}")
            elif not (entry.is_zip or entry.is_module or entry.is_notebook()):
                self.others += [entry.name] * entry.is_file
            elif excess := self._excess(entry, depth):
                self.refused.append(f"{entry.name} {excess}")
            else:
                try:
                    self._take(entry, depth)
                except DAMAGE as error:
                    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                        raise  # no fault of the student's
                    self.refused.append(f"{entry.name} is damaged or cannot be read ({error})")

    def _excess(self, entry: Entry, depth: int) -> str:
        if entry.size > MAX_FILE:
            return f"is over the limit of {MAX_FILE // MB} MB a file"
        if self.size + entry.size > MAX_STUDENT:
            return f"is over the limit of {MAX_STUDENT // MB} MB a student"
        if entry.is_module and entry.size > MAX_MODULE:
            return f"is over the limit of {MAX_MODULE // MB} MB a module"
        if entry.is_module and len(self.modules) >= MAX_MODULES:
            return f"is over the limit of {MAX_MODULES} modules a student"
        if not entry.is_module and self.taken - len(self.modules) >= MAX_NOTEBOOKS:
            return f"is over the limit of {MAX_NOTEBOOKS} notebooks and zips a student"
        if entry.is_zip and depth >= MAX_DEPTH:
            return f"is over the limit of {MAX_DEPTH} zips inside one another"
        return ""

    def _take(self, entry: Entry, depth: int) -> None:
        assert entry.open
        self.size += entry.size
        self.taken += 1
        path = entry.path or self.folder / str(self.taken)
        with entry.open() as original:
            if entry.path is None:
                self.folder.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as copy:
                    shutil.copyfileobj(original, copy)
        if entry.is_module:
            self.modules.append((entry, path))
            return
        if not entry.is_zip:
            self.notebooks.append((entry.name, path))
            return
        with zipfile.ZipFile(path) as archive:
            if len(archive.infolist()) > MAX_ENTRIES:
                self.refused.append(f"{entry.name} is over the limit of {MAX_ENTRIES:,} files")
                return
            self.others += [entry.name] * (not archive.infolist())
            self.add(zip_entries(archive, entry.parts), depth + 1)
