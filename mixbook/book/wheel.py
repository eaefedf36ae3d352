"""The mixlib wheel of the published site, and the words in each notebook that lead to it."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat.v4 import new_markdown_cell

from mixbook.book.download import NEEDS
from mixbook.book.words import translate
from mixbook.course import CourseError

FROM_FILE = (
    "This notebook needs mixlib and Python 3.11 or later. Download `{wheel}` from the book's site "
    "(it is under Downloads, below the list of chapters), put it in this notebook's folder, "
    "and run this line once in a new cell:"
)
FROM_ADDRESS = (
    "This notebook needs mixlib and Python 3.11 or later. To install mixlib from the book's site, "
    "run this line once in a new cell:"
)


def build_wheel(root: Path, out: Path) -> Path:
    """Build the wheel into a folder, and return its path."""
    # From a copy: setuptools would pack whatever an earlier run left in the checkout's build/.
    with TemporaryDirectory(prefix="mixbook-") as folder:
        copy = Path(folder)
        for name in "README.md", "LICENSE":
            shutil.copy(root / name, copy)
        # Readers get the library alone: mixbook holds the solutions of the starter assignment.
        project = (root / "pyproject.toml").read_text("utf-8")
        (copy / "pyproject.toml").write_text(re.sub(r"(?m)^mixbook = .*\n", "", project), "utf-8")
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(root / "mixlib", copy / "mixlib", ignore=ignored)
        program = "from setuptools import build_meta; build_meta.build_wheel('dist')"
        result = subprocess.run([sys.executable, "-c", program], cwd=copy, capture_output=True)
        if result.returncode:
            raise CourseError(f"the wheel was not built:\n{result.stderr.decode()}")
        (wheel,) = copy.glob("dist/*.whl")
        return Path(shutil.copy(wheel, out))


def explain_installation(path: Path, lang: str, wheel: str, url: str | None) -> None:
    """Make a page's notebook say how to install the wheel, in place of a clone of the course."""
    notebook = nbformat.read(path, 4)
    comment = f"# {translate(NEEDS, lang)}\n"
    needs_dask = any("import dask" in cell.source for cell in notebook.cells)
    extras = "[dask,plot,sklearn]" if needs_dask else "[plot,sklearn]"
    if url:
        words, requirement = FROM_ADDRESS, f"mixlib{extras} @ {url.rstrip('/')}/{wheel}"
    else:
        words, requirement = FROM_FILE, f"./{wheel}{extras}"
    text = translate(words, lang).format(wheel=wheel)
    for index, cell in enumerate(notebook.cells):
        if cell.cell_type == "code" and cell.source.startswith(comment):
            cell.source = cell.source.removeprefix(comment)
            advice = f'{text}\n\n```\n%pip install "{requirement}"\n```'
            notebook.cells.insert(index, new_markdown_cell(advice, id="install"))
            nbformat.write(notebook, path)
            return
