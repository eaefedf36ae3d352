"""Finding a student's answers in a notebook, and the one notebook among their files."""

import re
from dataclasses import dataclass
from pathlib import Path

from mixbook.assignments.source import graded_cells
from mixbook.grading.intake.notebooks import Unreadable, read_cells
from mixbook.grading.judging.assignment import Assignment, squeeze
from mixbook.grading.judging.programs import Code, Program
from mixbook.grading.judging.statements import DEFINITION, statements
from mixbook.grading.records.results import Cell, Status, Submission

LANGUAGE_LINE = re.compile(r"""^LANGUAGE *= *["'](en|ko)["']""", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Attempt:
    """The work in one notebook: each task's readings, each written answer, and other prose."""

    path: Path
    lang: str
    readings: dict[str, tuple[Program, ...]]
    written: dict[str, list[Cell]]
    remarks: list[Cell]

    @property
    def is_blank(self) -> bool:
        """Whether nothing was answered."""
        coded = any(programs[-1].defines(name) for name, programs in self.readings.items())
        return not coded and not any(self.written.values())

    @property
    def substance(self) -> tuple:
        """Everything that can affect a mark. Outputs, comments and scratch work cannot."""
        code = [frozenset(p.statements) for programs in self.readings.values() for p in programs]
        prose = [(squeeze(c.text), c.pictures) for cells in self.written.values() for c in cells]
        return (*code, *prose)


class NotGraded(Exception):
    """There is no one notebook to grade."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def _language(cells: list[Cell], assignment: Assignment) -> str:
    if stated := [lang for c in cells if c.is_code for lang in LANGUAGE_LINE.findall(c.text)]:
        return stated[-1].lower()
    texts = {squeeze(cell.text) for cell in cells}
    releases = assignment.releases
    return max(
        releases, key=lambda lang: sum(squeeze(c.source) in texts for c in releases[lang].cells)
    )


def _is_answer_code(cell: Cell, assignment: Assignment) -> bool:
    """Whether a text cell is an answer whose type was changed by a slip of the keyboard."""
    return "```" not in cell.text and any(
        name in assignment.key for name in DEFINITION.findall(cell.text)
    )


def _readings(
    cells: list[Cell], assignment: Assignment, lang: str
) -> dict[str, tuple[Program, ...]]:
    # The release's own imports and helpers come first, in case the student deleted them.
    given = graded_cells(assignment.releases[lang])
    code = [
        Cell(True, given[i].source) for i in ("setup", *(f"{n}-answer" for n in assignment.key))
    ]
    code += [cell for cell in cells if not cell.is_code and _is_answer_code(cell, assignment)]
    code += [cell for cell in cells if cell.is_code]
    index, texts = Code([cell.text for cell in code]), [squeeze(cell.text) for cell in code]
    readings = {}
    for name, task in assignment.key.items():
        tests = {squeeze(graded_cells(nb)[name].source) for nb in assignment.releases.values()}
        checks = (i for i, cell in enumerate(code) if cell.grade_id == name or texts[i] in tests)
        readings[name] = index.readings(name, task.uses, next(checks, None))
    return readings


def _prose(cells: list[Cell], assignment: Assignment) -> tuple[dict[str, list[Cell]], list[Cell]]:
    """Return the cells of each written answer, and the student's other prose."""
    # Each given cell leads to a written answer if that is the next thing that the release asks for.
    leads_to: dict[str, str] = {}
    for release in assignment.releases.values():
        ahead = ""
        for given in reversed(release.cells):
            if (
                grade_id := given.metadata.get("nbgrader", {}).get("grade_id")
            ) in assignment.written:
                ahead = grade_id
                continue
            ahead = "" if given.cell_type == "code" else ahead
            leads_to[squeeze(given.source)] = ahead

    written: dict[str, list[Cell]] = {name: [] for name in assignment.written}
    remarks: list[Cell] = []
    place, seen = "", set()
    for cell in cells:
        text = squeeze(cell.text)
        if text in assignment.given and not cell.pictures:
            place = leads_to.get(text, place)
        elif text and (text, cell.pictures) not in seen:
            seen.add((text, cell.pictures))
            if cell.grade_id in written:
                place = cell.grade_id
                written[place].append(cell)
            elif cell.is_code:
                # A proof typed into a code cell is comments, a string or a syntax error.
                if place and not any(s.binds or s.calls for s in statements(cell.text)):
                    written[place].append(cell)
            elif not _is_answer_code(cell, assignment):
                written.get(place, remarks).append(cell)
    # A proof may have been moved anywhere, so it is blank only if the student wrote nothing.
    if unanswered := [name for name in written if not written[name]]:
        return written | dict.fromkeys(unanswered, remarks), []
    return written, remarks


def read_attempt(path: Path, assignment: Assignment) -> Attempt:
    """Return the work in a file, or raise `Unreadable`."""
    cells = read_cells(path, assignment)
    lang = _language(cells, assignment)
    return Attempt(path, lang, _readings(cells, assignment, lang), *_prose(cells, assignment))


def choose(submission: Submission, assignment: Assignment) -> tuple[Attempt, list[str]]:
    """Return a student's one attempt and notes on their other files, or raise `NotGraded`."""
    refused = [submission.problem] if submission.problem else []
    attempts: dict[tuple, tuple[str, Attempt]] = {}
    blank = None
    for name, path in submission.files:
        try:
            attempt = read_attempt(path, assignment)
        except Unreadable as error:
            refused.append(f"{name} {error}")
            continue
        if attempt.is_blank:
            blank = attempt
        else:
            attempts.setdefault(attempt.substance, (name, attempt))
    if len(attempts) > 1:
        names = ", ".join(name for name, _ in attempts.values())
        raise NotGraded(Status.AMBIGUOUS, f"different attempts, of which one must be kept: {names}")
    if attempts:
        ((name, attempt),) = attempts.values()
        return attempt, [f"graded {name}; left aside: {reason}" for reason in refused]
    if refused:
        raise NotGraded(Status.UNREADABLE, "; ".join(refused))
    if blank:
        return blank, ["the notebook holds no answers; it may be the wrong copy"]
    raise NotGraded(Status.MISSING, "no notebook was handed in")
