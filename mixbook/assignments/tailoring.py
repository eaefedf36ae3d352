"""Making a notebook in one language follow the term's plan."""

import re
from collections.abc import Mapping

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from mixbook.assignments import wording
from mixbook.assignments.blocks import Block, numbers_in, split_blocks, staying
from mixbook.assignments.source import points_of
from mixbook.assignments.wording import figure, points_in_words
from mixbook.plan import Planned

CONDITIONAL = re.compile(r"<!-- if (\w+) -->(.*?)<!-- end -->", re.DOTALL)
HIDDEN_TESTS = re.compile(r"^ *### BEGIN HIDDEN TESTS\n.*?### END HIDDEN TESTS\n?", re.S | re.M)
MARK_SCHEME = re.compile(r"BEGIN MARK SCHEME.*\n")


def _state_in_heading(block: Block, words: str) -> None:
    if block.has_heading:
        heading, newline, rest = block.cells[0].source.partition("\n")
        if wording.HEADING_POINTS.search(heading) or words in wording.PRACTICE.values():
            heading = f"{wording.HEADING_POINTS.sub('', heading)} ({words})"
        block.cells[0].source = heading + newline + rest


def stated_parts(block: Block) -> list[float]:
    """Return the points that a task's prose gives to its parts, as in "**(a)** (5 points)"."""
    text = "\n".join(cell.source for cell in block.prose if "nbgrader" not in cell.metadata)
    text = text.partition("\n")[2] if block.has_heading else text
    return [float(stated) for stated in wording.PART_POINTS.findall(text) if stated]


def _share_among_parts(block: Block, usual: float, points: float | None, lang: str) -> None:
    """Scale the points of a task's parts so that they add up to `points`, or remove them."""
    before, given = 0.0, 0.0

    def scaled(match: re.Match[str]) -> str:
        nonlocal before, given
        if points is None:
            return ""
        before += float(match["stated"] or 0)
        share = (points if before == usual else round(before * points / usual, 2)) - given
        given += share
        return f"({points_in_words(share, lang)})"

    for cell in block.prose:
        if "nbgrader" not in cell.metadata:
            start = len(cell.source.partition("\n")[0]) * (
                cell is block.cells[0] and block.has_heading
            )
            cell.source = cell.source[:start] + wording.PART_POINTS.sub(scaled, cell.source[start:])
        elif points is not None:
            factor = wording.ratio(points, usual)
            note = (
                f"**Multiply the points below by {factor}. · 아래 배점을 {factor}배로 한다.**\n\n"
            )
            cell.source = MARK_SCHEME.sub(rf"\g<0>{note}", cell.source)


def _set_points(block: Block, points: float | None, lang: str) -> None:
    """Give a task its points, or with None make it practice."""
    graded = block.cells[-1]
    usual = graded.metadata.nbgrader.get("points", 0)
    if points != usual and usual:
        _share_among_parts(block, usual, points, lang)
    if points is None:
        _state_in_heading(block, wording.PRACTICE[lang])
        graded.metadata.nbgrader.grade = False
        graded.metadata.nbgrader.pop("points", None)
        graded.source = HIDDEN_TESTS.sub("", graded.source)
    else:
        _state_in_heading(block, points_in_words(points, lang))
        graded.metadata.nbgrader.points = int(points) if points.is_integer() else points


def _state_totals(text: str, by_number: Mapping[int, float], total: float, lang: str) -> str:
    def row(match: re.Match[str]) -> str:
        listed = numbers_in(match["tasks"])
        if not (numbers := [number for number in listed if number in by_number]):
            return ""
        tasks = match["tasks"] if numbers == listed else wording.spans(numbers)
        points = figure(sum(by_number[number] for number in numbers))
        return f"| {tasks} {match['rest']} {points} |{match['end']}"

    if wording.TABLE_HEAD.search(text):
        text = wording.TABLE_ROW.sub(row, text).rstrip("\n")
    return wording.TOTAL_POINTS.sub(f"**{points_in_words(total, lang)}**", text)


def tailor(notebook: NotebookNode, plan: Planned, zone: str, lang: str) -> None:
    """Drop the tasks that are not set, and state the points and the deadline."""
    usual = points_of(notebook)
    points = {i: plan.points.get(i, usual[i]) for i in usual if i not in plan.dropped}
    for cell in notebook.cells:
        cell.source = CONDITIONAL.sub(lambda it: it[2] * (it[1] in points), cell.source)
    blocks = split_blocks(notebook)
    kept = staying(blocks, plan.dropped) if plan.dropped else blocks
    for block in kept:
        if block.task:
            _set_points(block, points.get(block.task), lang)
    by_number = {b.number: points[b.task] for b in kept if b.number and b.task in points}
    opening = kept[0]
    for cell in opening.prose:
        cell.source = _state_totals(cell.source, by_number, sum(points.values()), lang)
    gone = [block.number for block in blocks if block.number and block not in kept]
    practice = [block.number for block in kept if block.number and block.task not in points]
    if notes := wording.notes(plan, zone, gone, practice, lang):
        if not opening.prose:
            opening.cells.insert(0, new_markdown_cell())
        opening.prose[0].source = "\n\n".join([opening.prose[0].source, *notes]).lstrip()
    notebook.cells = [cell for block in kept for cell in block.cells]
    for cell in notebook.cells:
        cell.metadata.pop("needs", None)
