"""Made-up submissions, and the engine run on them."""

from copy import deepcopy
from itertools import count

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from mixbook.assignments.source import graded_cells
from mixbook.grading.engine import grade_class
from mixbook.grading.judging.assignment import load_assignment
from mixbook.grading.records.folder import read_results
from mixbook.grading.records.results import Student, Submission


class Work:
    """A student's notebook, with the solutions filled in unless it is `blank`."""

    def __init__(self, assignment, path, lang, blank):
        self.key, self.path = assignment.key, path
        self.notebook = deepcopy(assignment.releases[lang])
        self.cells = graded_cells(self.notebook)
        for name, task in {} if blank else assignment.key.items():
            self.answer(name, task.solution)

    def answer(self, name, code):
        self.cells[f"{name}-answer"].source = code
        return self

    def begin(self, name, line):
        """Put a line at the start of a right answer."""
        return self.answer(name, self.key[name].solution.replace("### BEGIN SOLUTION", line))

    def spoil(self, name):
        return self.answer(name, self.key[name].wrong_cell(self.key[name].mistakes[0]))

    def prove(self, text):
        self.cells["proof"].source = text
        return self

    def add(self, text, after=None, prose=False):
        cells = self.notebook.cells
        place = cells.index(self.cells[after]) + 1 if after else len(cells)
        cells.insert(place, (new_markdown_cell if prose else new_code_cell)(text))
        return self

    def tick(self, name):
        """Store the output of a check cell that passed."""
        self.cells[name].outputs = [new_output("stream", text="✓ A check\n")]
        return self

    def strip(self):
        """Do what the worst editor does."""
        self.notebook.metadata = {}
        for number, cell in enumerate(self.notebook.cells):
            cell.update(metadata={}, id=f"x{number}", source=cell.source.replace("\n", "\r\n"))
        return self

    def save(self, encoding="utf-8"):
        self.path.write_text(nbformat.v4.writes(self.notebook), encoding)
        return self.path

    def by(self, student, name=""):
        return Submission(Student(student, name), ((self.path.name, self.save()),))


@pytest.fixture(scope="session")
def work(root, tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("work"), count()

    def make(assignment="marginal-mixture", lang="en", blank=False):
        return Work(
            load_assignment(root, assignment), folder / f"{next(numbers)}.ipynb", lang, blank
        )

    return make


@pytest.fixture(scope="session")
def grade(root):
    def run(out, submissions, assignment="marginal-mixture", course=root, **options):
        grade_class(course, assignment, submissions, out, **options)
        return {result.student.id: result for result in read_results(out)}

    return run
