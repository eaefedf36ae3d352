"""Time ``mixbook grade`` against stock ``nbgrader autograde``, and on a large class.

Usage: python benchmarks/grading.py [--compare 100] [--scale 1000] [--sandbox wasm]
"""

import argparse
import csv
import os
import random
import shutil
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

import nbformat
import psutil
from nbgrader.api import Gradebook

from mixbook.assignments.source import graded_cells
from mixbook.grading.judging.assignment import load_assignment
from mixbook.grading.sandbox.confinement import SANDBOXES, choose_sandbox

ROOT = Path(__file__).resolve().parent.parent
WRONG_SHARE = 0.25
ENVIRONMENT = os.environ | {
    "OPENBLAS_NUM_THREADS": "1",
    "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
}


def write_class(folder: Path, name: str, size: int) -> None:
    """Write different notebooks in nbgrader's layout, with a quarter of the answers wrong."""
    assignment, rng = load_assignment(ROOT, name), random.Random(0)
    for number in range(size):
        notebook = deepcopy(assignment.releases["en"])
        cells = graded_cells(notebook)
        for function, task in assignment.key.items():
            code = rng.choice([task.solution, *task.right_cells()])
            if rng.random() < WRONG_SHARE:
                code = task.wrong_cell(rng.choice(task.mistakes))
            cells[f"{function}-answer"].source = f"# student {number}\n{code}"
        path = folder / f"student-{number:04}" / name / f"{name}.ipynb"
        path.parent.mkdir(parents=True)
        nbformat.write(notebook, path)


def measure(folder: Path, *words: object) -> tuple[float, float]:
    """Run a module; return the seconds and the peak megabytes of it and its children."""
    command, began, peak = [sys.executable, "-m", *map(str, words)], time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as log:
        child = psutil.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log)
        while child.poll() is None:
            with suppress(psutil.Error):
                family = [child, *child.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.2)
        if child.returncode:
            log.seek(0)
            raise SystemExit(log.read())
    return time.perf_counter() - began, peak / 2**20


def with_mixbook(
    folder: Path, name: str, size: int, sandbox: str
) -> tuple[float, dict[str, float]]:
    """Grade a new class, print the cost, and return the seconds and the scores."""
    write_class(folder / "class", name, size)
    options = ["--out", folder / "out", "--sandbox", sandbox]
    seconds, peak = measure(ROOT, "mixbook", "grade", name, folder / "class", *options)
    print(f"mixbook grade, {size}: {seconds:.1f} s, {seconds / size:.2f} s each, {peak:.0f} MB")
    with (folder / "out" / "grades.csv").open(encoding="utf-8-sig") as file:
        return seconds, {
            row["student"]: float(row["auto_score"] or "nan") for row in csv.DictReader(file)
        }


def with_nbgrader(course: Path, name: str, size: int) -> tuple[float, dict[str, float]]:
    """Do the same with nbgrader. Releasing the assignment is not timed."""
    exercises = course / "exercises"
    for folder in ("source", "keys"):
        shutil.copytree(ROOT / "exercises" / folder, exercises / folder)
    shutil.copy(ROOT / "nbgrader_config.py", course)
    (course / "_toc.yml").touch()
    write_class(exercises / "submitted", name, size)
    measure(course, "nbgrader", "generate_assignment", name)
    seconds, peak = measure(course, "nbgrader", "autograde", name)
    print(
        f"nbgrader autograde, {size}: {seconds:.1f} s, {seconds / size:.2f} s each, {peak:.0f} MB"
    )
    with Gradebook(f"sqlite:///{exercises / 'gradebook.db'}") as gradebook:
        return seconds, {s.student.id: s.code_score for s in gradebook.assignment_submissions(name)}


def main() -> None:
    """Run the comparison, then the large class."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assignment", default="gaussian-em")
    parser.add_argument("--compare", type=int, default=100, help="class size; 0 skips it")
    parser.add_argument("--scale", type=int, default=1000, help="class size; 0 skips it")
    parser.add_argument("--sandbox", choices=SANDBOXES)
    arguments = parser.parse_args()
    sandbox = choose_sandbox(arguments.sandbox).name  # its first start is not timed
    name = arguments.assignment
    with tempfile.TemporaryDirectory() as folder:
        if arguments.compare:
            ours, scores = with_mixbook(Path(folder, "small"), name, arguments.compare, sandbox)
            stock, theirs = with_nbgrader(Path(folder, "course"), name, arguments.compare)
            same = sum(scores[student] == score for student, score in theirs.items())
            print(f"{stock / ours:.1f} times as fast; {same} of {len(scores)} scores are the same")
        if arguments.scale:
            with_mixbook(Path(folder, "large"), name, arguments.scale, sandbox)


if __name__ == "__main__":
    main()
