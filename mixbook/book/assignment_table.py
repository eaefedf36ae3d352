"""The table of the term's assignments. It shows only what holds for the whole class."""

import re
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from docutils import nodes
from nbformat import NotebookNode

from mixbook.book.assignment_links import released
from mixbook.book.omissions import escape
from mixbook.book.selection import selection
from mixbook.book.tables import CourseTable
from mixbook.book.words import translate
from mixbook.plan import LatePolicy, Plan


class Assignments(CourseTable):
    """Adds points and deadlines to the rows. An assignment with no row gets its title."""

    def run(self) -> list[nodes.Node]:
        """Return the table, and the rules for late work."""
        header, rows = self.read()
        chosen, lang = selection(self.env), self.config.language
        given = {self.target(row[0]): self._describe(header, row) for row in rows}
        term = []
        for name, planned in chosen.plan.assignments.items():
            notebook = released(Path(self.env.srcdir), name, lang)
            about = given.get(name) or escape(_title(notebook))
            due = _time(planned.deadline, chosen.plan.time_zone) if planned.deadline else ""
            term.append([f"{{assignment}}`{name}`", about, f"{_points(notebook):g}", due])
        titles = [*header[:2], translate("Points", lang), translate("Deadline", lang)]
        return self.show(titles, term) + self.parse_text_to_nodes(rules(chosen.plan, lang))

    def _describe(self, header: list[str], row: list[str]) -> str:
        """Join the columns after the first, for which the page is too narrow."""
        details = zip(header[2:], map(self.present, row[2:]), strict=True)
        return " ".join([*row[1:2], *(f"{title}: {cell}." for title, cell in details if cell)])


def _title(notebook: NotebookNode) -> str:
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# +(.+)", prose, re.MULTILINE)
    return heading[1] if heading else ""


def _points(notebook: NotebookNode) -> float:
    return sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in notebook.cells)


def _time(deadline: datetime, zone: str) -> str:
    local = deadline.astimezone(ZoneInfo(zone))
    return f'<span class="one-word">{local:%Y-%m-%d}</span> {local:%H:%M}'


def rules(plan: Plan, lang: str) -> str:
    """Return paragraphs of Markdown on the deadlines' time zone and the cost of being late."""
    if not plan.assignments:
        return translate("No assignment is set this term.", lang)
    due = [planned for planned in plan.assignments.values() if planned.deadline]
    if not due:
        return ""
    paragraphs = [translate("Deadlines are in {zone} time.", lang).format(zone=plan.time_zone)]
    for policy in dict.fromkeys(planned.late for planned in due if planned.late.per_day):
        names = [planned.name for planned in due if planned.late == policy]
        subject = f"{', '.join(names)}: " if len(names) < len(due) else ""
        paragraphs.append(subject + _policy(policy, lang))
    return "\n\n".join(map(escape, paragraphs))


def _policy(policy: LatePolicy, lang: str) -> str:
    cost = "Late work loses {per_day:g}% of the full points for each day or part of one"
    words = translate(cost + ", and at most {at_most:g}%.", lang)
    words = words.format(per_day=100 * policy.per_day, at_most=100 * policy.at_most)
    if not policy.grace:
        return words
    grace = translate("Lateness is counted from {minutes:g} min after the deadline.", lang)
    return f"{words} {grace.format(minutes=policy.grace / timedelta(minutes=1))}"
