"""An assignment's headings and points, for the reports. It holds nothing of the solutions."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from mixbook.assignments.source import languages_of, source_notebook
from mixbook.course import LANGUAGES
from mixbook.grading.records.rules import Rules

HEADING = re.compile(
    r"^#+ +(.*?)(?: *\((?:\{points\}|[\d.]+) ?(?:points?|점)?\))? *$", re.MULTILINE
)


@dataclass(frozen=True)
class Part:
    """One thing that earns points, with its heading in each language."""

    points: float
    heading: dict[str, str]


@dataclass(frozen=True)
class Outline:
    """The title in each language, and the checked and the written parts by grade id."""

    name: str
    title: dict[str, str]
    tasks: dict[str, Part]
    written: dict[str, Part]
    has_penalty: bool = False

    @property
    def parts(self) -> dict[str, Part]:
        """The tasks, then the written answers."""
        return self.tasks | self.written

    @property
    def auto_max(self) -> float:
        """The points that the checks award."""
        return sum(part.points for part in self.tasks.values())

    @property
    def manual_max(self) -> float:
        """The points that a marker awards."""
        return sum(part.points for part in self.written.values())

    @property
    def total_max(self) -> float:
        """All the points."""
        return self.auto_max + self.manual_max

    def under(self, rules: Rules | None) -> "Outline":
        """Return the outline with a folder's points, and without the parts that it has dropped."""
        if not rules:
            return self
        points = rules.points
        tasks, written = (
            {
                name: Part(points[name], each.heading)
                for name, each in parts.items()
                if name in points
            }
            for parts in (self.tasks, self.written)
        )
        return replace(self, tasks=tasks, written=written, has_penalty=rules.has_penalty)


def read_outline(root: Path, name: str) -> Outline:
    """Read the outline from the source notebook."""
    outline = Outline(name, {}, {}, {})
    latest = dict.fromkeys(LANGUAGES, name)
    notebook = source_notebook(root, name)
    unwritten = set(LANGUAGES) - set(languages_of(notebook))
    for cell in notebook.cells:
        lang, grading = cell.metadata.get("lang", "both"), cell.metadata.get("nbgrader", {})
        if cell.cell_type == "markdown" and not grading and (found := HEADING.findall(cell.source)):
            for each in {lang, *unwritten} if lang in LANGUAGES else LANGUAGES:
                outline.title.setdefault(each, found[0])
                latest[each] = re.sub("[`$]", "", found[-1])
        if grading.get("grade"):
            parts = outline.written if grading.get("solution") else outline.tasks
            parts[grading["grade_id"]] = Part(grading["points"], dict(latest))
    return outline
