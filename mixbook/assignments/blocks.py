"""A notebook in one language as tasks and what lies between, and which of them need which."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from nbformat import NotebookNode

from mixbook.assignments.names import names_in

HEADING = re.compile(r"^#{1,6} +(?:(?:Task |문제 )?(\d+)[.:] )?", re.MULTILINE)
NUMBERS = r"\d+(?:(?:,? and |,? or |, ?| to | ?[–~-] ?|[과와] )\d+)*"
MENTION = re.compile(rf"(?:\b[Tt]asks? |(?<!\w)문제 )({NUMBERS})(?!\.?\d)")


def numbers_in(text: str) -> list[int]:
    """Return the numbers that a text such as "1–3 and 5" stands for."""
    spans = re.findall(r"(\d+)(?:(?: to | ?[–~-] ?)(\d+))?", text)
    return [n for first, last in spans for n in range(int(first), int(last or first) + 1)]


@dataclass(eq=False)
class Block:
    """Cells that stay or go together: a task, a demonstration, or prose alone.

    Attributes
    ----------
    task, number
        A task's grade id, and the number in its heading, or else its place among the tasks.
    needs
        The blocks without which this one would not run, or not make sense.
    """

    cells: list[NotebookNode]
    task: str = ""
    number: int = 0
    needs: set["Block"] = field(default_factory=set)

    @property
    def prose(self) -> list[NotebookNode]:
        """The text cells."""
        return [cell for cell in self.cells if cell.cell_type == "markdown"]

    @property
    def has_heading(self) -> bool:
        """Whether it opens a section."""
        return _is_heading(self.cells[0])


def _mark(cell: NotebookNode) -> dict:
    return cell.metadata.get("nbgrader", {})


def _is_heading(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and not _mark(cell) and bool(HEADING.match(cell.source))


def _between_tasks(cells: list[NotebookNode]) -> list[Block]:
    """Split at each heading, and wherever prose follows code."""
    blocks: list[Block] = []
    for cell in cells:
        follows_code = blocks and blocks[-1].cells[-1].cell_type == "code"
        if not blocks or _is_heading(cell) or (follows_code and cell.cell_type == "markdown"):
            blocks.append(Block([]))
        blocks[-1].cells.append(cell)
    return blocks


def _task_start(cells: list[NotebookNode]) -> int:
    """Return where the task begins whose graded cell is the last of `cells`."""
    answer = next((i for i, c in enumerate(cells) if _mark(c).get("solution")), len(cells) - 1)
    setup = next((i for i, c in enumerate(cells) if _mark(c).get("grade_id") == "setup"), -1)
    headings = [i for i in range(setup + 1, answer) if _is_heading(cells[i])]
    numbered = [i for i in headings if (found := HEADING.match(cells[i].source)) and found[1]]
    if headings:
        return (numbered or headings)[-1]
    while answer > setup + 1 and cells[answer - 1].cell_type == "markdown":
        answer -= 1
    return answer


def split_blocks(notebook: NotebookNode) -> list[Block]:
    """Return a notebook's blocks. The first is all that comes before the first task."""
    blocks: list[Block] = []
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        cells.append(cell)
        if _mark(cell).get("grade"):
            start = _task_start(cells)
            blocks += _between_tasks(cells[:start]) if blocks else [Block(cells[:start])]
            heading = HEADING.match(cells[start].source) if _is_heading(cells[start]) else None
            number = int(heading and heading[1] or 1 + sum(bool(block.task) for block in blocks))
            blocks.append(Block(cells[start:], _mark(cell)["grade_id"], number))
            cells = []
    return blocks + _between_tasks(cells) if blocks else [Block(cells)]


def _link(blocks: list[Block]) -> None:
    """Fill in what each block needs."""
    by_number = {block.number: block for block in blocks if block.task}
    by_task = {block.task: block for block in blocks if block.task}
    setters: dict[str, Block] = {}
    for previous, block in zip(blocks, blocks[1:], strict=False):
        for cell in block.cells:
            block.needs |= {by_task[task] for task in cell.metadata.get("needs", ())}
            if cell.cell_type == "code":
                needed, bound = names_in(cell.source)
                block.needs |= {setters[name] for name in needed if name in setters}
                setters |= dict.fromkeys(bound, block)
            elif not _mark(cell):
                numbers = numbers_in(", ".join(MENTION.findall(cell.source)))
                block.needs |= {by_number[n] for n in numbers if n in by_number}
                named = re.findall(r"`(\w+)`", cell.source)
                block.needs |= {
                    setters[name] for name in named if name in by_task and name in setters
                }
        if not block.task and not block.has_heading:  # its prose carries on from there
            block.needs.add(previous)


def staying(blocks: list[Block], dropped: Collection[str]) -> list[Block]:
    """Return the tasks that are set, what they need, and whatever else works with no more."""
    _link(blocks)
    kept = {blocks[0], *(block for block in blocks if block.task and block.task not in dropped)}
    while needed := set().union(*(block.needs for block in kept)) - kept:
        kept |= needed
    for block in blocks:
        if not block.task and block.needs <= kept | {block}:
            kept.add(block)
    return [block for block in blocks if block in kept]
