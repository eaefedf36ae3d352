"""The cells that an earlier release gave are not mistaken for the student's own."""

import json
import shutil
from pathlib import Path

import pytest

from mixbook.grading.intake.attempts import read_attempt
from mixbook.grading.judging.assignment import load_assignment

RELEASED = Path(__file__).with_name("released")
NAME = "marginal-mixture"


@pytest.mark.slow
@pytest.mark.parametrize("archive", sorted(RELEASED.glob("*.tar.xz")), ids=lambda path: path.name)
def test_released_cells_are_known_even_without_metadata(root, tmp_path, archive):
    shutil.unpack_archive(archive, tmp_path)
    for path in (*tmp_path.glob("blank/*/*.ipynb"), *tmp_path.glob("submissions/*.ipynb")):
        cells = json.loads(path.read_bytes())["cells"]
        bare = [{key: cell[key] for key in ("cell_type", "source")} for cell in cells]
        path.write_text(json.dumps({"cells": bare}))
        assignment = load_assignment(root, path.stem)
        attempt = read_attempt(path, assignment)
        assert attempt.is_blank == ("blank" in path.parts), path
        assert not attempt.remarks and all(len(cells) <= 1 for cells in attempt.written.values())
        own = [cell for cell in attempt.code.cells if not cell.is_given]
        assert len(own) == (0 if attempt.is_blank else len(assignment.key)), path
        assert [cell.checks for cell in attempt.code.cells if cell.checks] == list(assignment.key)


def question(notebook):
    cells = notebook.notebook.cells
    return cells[cells.index(notebook.cells["proof-scheme"]) - 1]


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_a_corrected_word_is_not_the_students_even_without_metadata(root, work, lang):
    notebook = work(lang=lang, blank=True)
    for cell in notebook.notebook.cells:
        if len(words := cell.source.split(" ")) > 30 and not cell.source.startswith(
            ("def", "with")
        ):
            cell.source = " ".join([*words[:3], words[3] + "x", *words[4:]])
    attempt = read_attempt(notebook.strip().save(), load_assignment(root, NAME))
    assert attempt.is_blank and not attempt.remarks


def test_a_notebook_knows_its_cells_however_the_assignment_is_rewritten(root, work):
    other = work("conditional-mixture", blank=True).notebook
    notebook = work(blank=True)
    notebook.notebook.cells += [cell for cell in other.cells if cell.cell_type == "markdown"][:3]
    assignment = load_assignment(root, NAME)
    assert not read_attempt(notebook.save(), assignment).is_blank
    notebook.notebook.metadata.mixbook.cells += " " + other.metadata.mixbook.cells
    assert read_attempt(notebook.save(), assignment).is_blank


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("where", ["at the end", "within"])
def test_a_proof_typed_into_the_question_is_kept(root, work, stripped, where):
    notebook = work(blank=True)
    cell, proof = question(notebook), "By induction on the number of points."
    if where == "within":
        cell.source = cell.source.replace("**(b)**", f"{proof}\n\n**(b)**")
    else:
        cell.source += f" {proof}"
    attempt = read_attempt(
        (notebook.strip() if stripped else notebook).save(), load_assignment(root, NAME)
    )
    assert [proof in cell.text for cell in attempt.written["proof"]] == [True]
