"""The notebooks that JupyterLite offers: the assignments and the labs."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from mixbook.course import LANGUAGES
from mixbook.lite.interface import write_json
from mixbook.lite.labs import lab_notebook, labs_in

KERNEL = {"display_name": "Python (Pyodide)", "language": "python", "name": "python"}


def assignment_file(name: str, lang: str) -> str:
    """Name an assignment's notebook. Browsers keep work under this name, so it must not change."""
    return f"{name}-{lang}.ipynb"


def lab_file(page: str, lang: str) -> str:
    """Name a page's lab. Not ``<page>-lab-<lang>``, under which browsers hold the whole page."""
    return f"lab-{page}-{lang}.ipynb"


def install(root: Path, site: Path, lite: Path) -> None:
    """Write both editions' notebooks into `lite`, with the listing that stands in for a server."""
    files = lite / "files"
    files.mkdir()
    for lang in LANGUAGES:
        for path in (site / lang / "assignments").glob("*.ipynb"):
            _write(nbformat.read(path, as_version=4), files / assignment_file(path.stem, lang))
        for page in labs_in(site / lang):
            _write(lab_notebook(root, page, lang), files / lab_file(page, lang))
    listing = [_entry(path) for path in sorted(files.iterdir())]
    write_json(lite / "api" / "contents" / "all.json", {"type": "directory", "content": listing})


def _write(notebook: NotebookNode, path: Path) -> None:
    notebook.metadata.kernelspec = KERNEL  # with any other, JupyterLite asks which kernel to use
    nbformat.write(notebook, path)


def _entry(path: Path) -> dict[str, Any]:
    """Describe a notebook as Jupyter's contents API does."""
    written = datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat()
    return {
        "name": path.name,
        "path": path.name,
        "type": "notebook",
        "size": path.stat().st_size,
        "created": written,
        "last_modified": written,
        "writable": True,
        **dict.fromkeys(["content", "format", "mimetype"]),
    }
