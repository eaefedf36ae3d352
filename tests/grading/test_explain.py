"""``mixbook explain`` shows the instructor what feedback may not."""

import re

import pytest

from mixbook.cli import main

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
    assert "Every function passes" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "told"), [(["nobody"], "no student"), (["sample", "proof"], "choose from line_1")]
)
def test_a_mistyped_name_is_an_error(folder, capsys, words, told):
    assert main(["explain", folder, *words]) == 1
    assert told in capsys.readouterr().err
