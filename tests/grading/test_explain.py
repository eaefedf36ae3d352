"""``mixbook explain`` shows the instructor what feedback may not."""

import re
import shutil
from pathlib import Path

import pytest

from mixbook.cli import main
from mixbook.grading.records.folder import open_folder
from mixbook.grading.records.history import History
from mixbook.grading.records.rules import Rules

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(work, grade, tmp_path_factory):
    notebook = work().begin("line_1", "raise ValueError('\\x1b[2J' + str(weights))  # here")
    notebook.begin("line_2", "weights *= 2; densities = densities / 2")
    notebook.begin("line_3", "return 2 * weights * densities")
    notebook.add("LOUD = input()", after="setup").begin("labelling_terms", "LOUD")
    notebook.begin("mixture_moments", "import os; os._exit(0)")
    out = tmp_path_factory.mktemp("grades")
    results = grade(out, [notebook.by("sample"), work().by("right")])
    assert "[2J" not in "".join(task.feedback + task.held for task in results["sample"].tasks)
    return str(out)


def test_every_lost_or_held_task_is_explained(folder, capsys):
    assert main(["explain", folder, "sample"]) == 0
    raised, changed, wrong, held, crashed = capsys.readouterr().out.strip().split("\n\n")
    assert "str(weights))  # here\n    ValueError: \\x1b[2J[" in raised and "\x1b" not in raised
    assert "It changes an argument to:\n    weights = " in changed
    assert held.startswith("labelling_terms is held") and "LOUD = input()" in held
    assert "It is stopped on:\n    weights = " in crashed

    weights, densities, expected, got = (
        [float(number) for number in numbers.split(",")]
        for numbers in re.findall(r"array\(\[(.*?)\]\)", wrong, re.DOTALL)
    )
    products = [a * b for a, b in zip(weights, densities, strict=True)]
    assert expected == pytest.approx(products) == [value / 2 for value in got]


def test_one_task_or_none(folder, capsys):
    assert main(["explain", folder, "sample", "line_3"]) == 0
    assert capsys.readouterr().out.count(" is lost") == 1
    assert main(["explain", folder, "right"]) == 0
    assert "Every function that counts passes" in capsys.readouterr().out


def test_a_dropped_task_is_not_lost(folder, capsys, tmp_path):
    store = open_folder(shutil.copytree(Path(folder), tmp_path / "out"))
    history = History.load(store)
    history.rules = Rules({"line_3": 5, "proof": 20})
    history.save(store)
    assert main(["explain", str(store.out), "sample"]) == 0
    assert re.findall(r"(\w+) is (?:lost|held)", capsys.readouterr().out) == ["line_3"]
    assert main(["explain", str(store.out), "sample", "line_1"]) == 0
    assert capsys.readouterr().out == "line_1 is dropped, so it does not count.\n"


@pytest.mark.parametrize(
    ("words", "told"), [(["nobody"], "no student"), (["sample", "proof"], "choose from line_1")]
)
def test_a_mistyped_name_is_an_error(folder, capsys, words, told):
    assert main(["explain", folder, *words]) == 1
    assert told in capsys.readouterr().err
