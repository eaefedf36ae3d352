"""Finding and reading the source notebooks."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from mixbook.course import LANGUAGES, CourseError


def assignment_names(root: Path) -> list[str]:
    """Return the names of the course's assignments, in alphabetical order."""
    notebooks = (root / "exercises" / "source").glob("*/*.ipynb")
    return sorted(path.stem for path in notebooks if path.stem == path.parent.name)


def source_notebook(root: Path, name: str) -> NotebookNode:
    """Read an assignment with its solutions and both languages."""
    names = assignment_names(root)
    if name not in names:
        raise CourseError(f"there is no assignment {name!r}; choose from {', '.join(names)}")
    path = root / "exercises" / "source" / name / f"{name}.ipynb"
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a notebook: {error}") from error
    for number, cell in enumerate(notebook.cells, start=1):
        mark = cell.metadata.get("nbgrader", {"grade_id": ""})
        if "grade_id" not in mark and not any(map(mark.get, ("grade", "solution", "locked"))):
            del cell.metadata["nbgrader"]  # nbgrader's toolbar leaves this on an ordinary cell
        elif "grade_id" not in mark:
            raise CourseError(f"{path}: cell {number} has nbgrader's metadata, but no grade id")
        elif not isinstance(points := mark.get("points", 0), int | float) or not points >= 0:
            raise CourseError(f"{path}: the points of cell {number} cannot be {points!r}")
    return notebook


def languages_of(notebook: NotebookNode) -> tuple[str, ...]:
    """Return the languages in which a source notebook is written."""
    tags = {cell.metadata.get("lang") for cell in notebook.cells}
    return tuple(lang for lang in LANGUAGES if lang in tags) or LANGUAGES


def graded_cells(notebook: NotebookNode) -> dict[str, NotebookNode]:
    """Return the cells that nbgrader knows, by grade id and in order."""
    cells = (cell for cell in notebook.cells if "nbgrader" in cell.metadata)
    return {cell.metadata.nbgrader.grade_id: cell for cell in cells}


def points_of(notebook: NotebookNode) -> dict[str, float]:
    """Return the points of a notebook's tasks and proofs, by grade id and in order."""
    marks = {i: cell.metadata.nbgrader for i, cell in graded_cells(notebook).items()}
    return {i: float(mark.get("points", 0)) for i, mark in marks.items() if mark.get("grade")}


def source_points(root: Path, name: str) -> dict[str, float]:
    """Return the points that an assignment's tasks and proofs have unless the plan changes them."""
    return points_of(source_notebook(root, name))
