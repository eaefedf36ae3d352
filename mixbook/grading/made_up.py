"""A made-up class, as Canvas would give it. Each student is named after what they hand in."""

import io
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from mixbook.assignments.key import load_key
from mixbook.assignments.release import student_notebook
from mixbook.assignments.source import graded_cells
from mixbook.course import LANGUAGES, CourseError
from mixbook.grading.intake.owners import words

MARKER = re.compile(r" *### (BEGIN|END) SOLUTION\n?")
PROOF = {
    "en": "This made-up proof is here to be marked: $\\sum_k \\pi_k = 1$, and the rest follows.",
    "ko": "채점 연습용으로 지어낸 증명이다. $\\sum_k \\pi_k = 1$이므로 나머지는 자명하다.",
}

# Two students have this, under other names and comments. It spoils any task in the same odd way.
SHARED_CODE = """

def {helper}({values}):
    # {comment}
    {values} = np.asarray({values}, dtype=float)
    {shift} = np.cos(np.arange({values}.size) % 7 + 0.5).reshape({values}.shape)
    return {values} * (1 + np.tanh({shift} / 3) ** 2) + np.abs({shift}).max(initial=0) / 97


def {task}(*arguments):
    {result} = {draft}(*arguments)
    return tuple(map({helper}, {result})) if isinstance({result}, tuple) else {helper}({result})
"""
SHARED_PROOF = (
    "This proof is made up. Picture the {0} as drawers of one cupboard, of which exactly one is "
    "open at any time. Nobody can see which, so we walk past each drawer in turn, note its share "
    "$\\pi_{1}$, and add up our notes at the end of the corridor."
)


@dataclass(frozen=True)
class Person:
    """A made-up student and their files by name."""

    name: str
    files: Mapping[str, bytes]
    late: bool = False
    enrolled: bool = True


def _zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            # A ZipInfo has a fixed date, so the same class is always the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _people(root: Path, assignment: str) -> Iterator[Person]:
    key = load_key(root, assignment)
    releases = {lang: student_notebook(root, assignment, lang) for lang in LANGUAGES}
    tasks = list(key)
    right = {name: task.solution for name, task in key.items()}

    def notebook(answers: Mapping[str, str], lang: str = "en", proof: str | None = None) -> bytes:
        work = deepcopy(releases[lang])
        for grade_id, cell in graded_cells(work).items():
            if grade_id.removesuffix("-answer") in answers and cell.metadata.nbgrader.solution:
                cell.source = MARKER.sub("", answers[grade_id.removesuffix("-answer")])
            elif proof != "" and cell.cell_type == "markdown" and cell.metadata.nbgrader.solution:
                cell.source = proof or PROOF[lang]
        return json.dumps(work, ensure_ascii=False, indent=1).encode()

    def mistaken(names: list[str], which: int) -> dict[str, str]:
        chosen = {name: each for name in names for each in key[name].mistakes[: which + 1]}
        return right | {name: key[name].wrong_cell(each) for name, each in chosen.items()}

    def shared(names: str, comment: str, proof: str) -> bytes:
        roles = dict(
            zip(("draft", "helper", "values", "shift", "result"), names.split(), strict=True)
        )
        task = tasks[-1]
        code = other_way[task].replace(f"def {task}(", f"def {roles['draft']}(")
        code = f"{code.rstrip()}\n{SHARED_CODE.format(task=task, comment=comment, **roles)}"
        return notebook(other_way | {task: code}, proof=proof)

    file = f"{assignment}.ipynb"
    # Alternatives may return lists, which another task's alternative need not accept.
    helpers = {used for task in key.values() for used in task.uses}
    other_way = right | {
        name: cell for name in key.keys() - helpers for cell in key[name].right_cells()[:1]
    }
    crash = f"def {tasks[-1]}(*arguments):\n    import os\n\n    os._exit(1)\n"
    asks = f'_scale = float(input("Scale: "))\n\n\n{right[tasks[0]]}'
    asks = re.sub(r"( *)### BEGIN SOLUTION\n", r"\1assert _scale == 1\n", asks, count=1)
    half = {name: right[name] for name in tasks[: len(tasks) // 2]}
    one_slip = notebook(mistaken(tasks[1:2], 0))
    yield Person("Demo, All Right", {file: notebook(right)})
    yield Person("Demo, Late Zip", {"work.zip": _zipped({file: notebook(other_way)})}, late=True)
    yield Person("Demo, One Mistake", {f"{assignment} (1).ipynb": one_slip})
    yield Person("Demo, Many Mistakes", {file: notebook(mistaken(tasks[1::2], 0))})
    yield Person("Demo, Half Done", {file: notebook(half, proof="")})
    yield Person("Demo, One Crash", {file: notebook(right | {tasks[-1]: crash})})
    yield Person("예시 만점", {"과제.ipynb": notebook(other_way, "ko")})
    yield Person("예시 실수", {file: notebook(mistaken(tasks[1:3], 0), "ko")})
    yield Person("Demo, Two Attempts", {file: notebook(right), "final.ipynb": one_slip})
    yield Person("Demo, Broken File", {file: notebook(right)[:500]})
    yield Person("Demo, Only PDF", {f"{assignment}.pdf": b"%PDF-1.4\n"})
    yield Person("Demo, Nothing Sent", {})
    yield Person("Demo, Not Enrolled", {file: notebook(mistaken(tasks[:1], 1))}, enrolled=False)
    yield Person("Demo, Asks For Input", {file: notebook(right | {tasks[0]: asks})})
    one = shared(
        "first_try smooth values ripple result",
        "Smooth it.",
        SHARED_PROOF.format("components", "k"),
    )
    two = shared(
        "attempt adjust v wave out", "A small correction", SHARED_PROOF.format("clusters", "j")
    )
    yield Person("Demo, Alike One", {file: one})
    yield Person("Demo, Alike Two", {file: two})


def write_class(root: Path, assignment: str, folder: Path) -> tuple[Path, Path]:
    """Write the zip of submissions and the gradebook export, and return their paths."""
    members: dict[str, bytes] = {}
    lines = ["\ufeffStudent,ID,SIS User ID,SIS Login ID,Section", "    Points Possible,,,,"]
    for number, person in enumerate(_people(root, assignment), start=1):
        user = 9000 + number
        prefix = "_".join(["".join(words(person.name)), *["LATE"] * person.late, str(user)])
        for name, content in person.files.items():
            members[f"{prefix}_{70000 + len(members)}_{name}"] = content
        if person.enrolled:
            lines.append(f'"{person.name}",{user},demo{number:02},demo{number:02},Made-up class')
    download, roster = folder / "made-up-submissions.zip", folder / "made-up-roster.csv"
    if not download.exists() and (folder / "grades").exists():
        raise CourseError(f"{folder / 'grades'} may hold a real class; choose another --out")
    folder.mkdir(parents=True, exist_ok=True)
    download.write_bytes(_zipped(members))
    roster.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return download, roster
