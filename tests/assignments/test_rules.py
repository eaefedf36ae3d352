"""What the grader refuses, the released checks refuse first, and they refuse nothing else."""

import sys
import textwrap
from contextlib import nullcontext
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from mixbook.assignments.outcome import Outcome
from mixbook.assignments.release import whole_release
from mixbook.assignments.rules import checking
from mixbook.assignments.source import graded_cells
from mixbook.assignments.visible import check
from mixbook.grading.sandbox.inside import wire

SETUP = graded_cells(whole_release(Path(__file__).parents[2], "k-means", "en"))["setup"].source


def run(body, before="", integers=(), seconds=5):
    """Define `double` with this body in a notebook, and check it."""
    notebook = {"__name__": "__main__"}
    exec(SETUP, notebook)
    notebook["_SECONDS"] = seconds
    exec(f"{before}\ndef double(x):\n{textwrap.indent(body, '    ')}", notebook)
    answer, debugger = notebook["double"], sys.gettrace()
    try:
        with notebook["checking"]("double", notebook, integers):
            notebook["check"]("Doubled", notebook["double"](notebook["np"].arange(3)), [0, 2, 4])
    finally:
        assert notebook["double"] is answer and sys.gettrace() is debugger


@pytest.mark.parametrize(
    ("before", "body", "words"),
    [
        ("", "x *= 2\nreturn x", "overwrites argument 1"),
        ("", "x.shape = 3, 1\nreturn 2 * x[:, 0]", "overwrites|deprecated"),
        ("", "from scipy.special import xlogy\nreturn xlogy(2 * x, np.e)", "double uses scipy"),
        ("from scipy.special import xlogy as f", "return f(2 * x, np.e)", "uses scipy"),
        ("from scipy.special import logsumexp", "return 2 * x + logsumexp([0])", "uses scipy"),
        ("from scipy import stats\nn = stats.norm()", "return 2 * x + n.mean()", "uses scipy"),
        ("import scipy\nf = lambda: scipy.linalg.norm([2])", "return f() * x", "uses scipy"),
        ("import mixlib as m", "return [2 * i for i in x if m]", "uses mixlib"),
        ("", "return 2 * np.row_stack([x])[0]", "deprecated|row_stack"),
        (
            "import warnings\nwarnings.simplefilter('ignore')",
            "warnings.warn('Soon gone.', DeprecationWarning)\nreturn 2 * x",
            "Line 4 .* deprecated",
        ),
    ],
)
def test_a_right_result_is_refused_if_it_breaks_a_rule(before, body, words):
    with pytest.raises((AssertionError, AttributeError), match=words):
        run(body, before)


@pytest.mark.parametrize("body", ["while x.size: pass", "while True: np.sum(x)", "time.sleep(0.1)"])
def test_a_slow_answer_is_stopped(body):
    with pytest.raises(AssertionError, match="the grader's limit"):
        run(f"{body}\nreturn 2 * x", "import time", seconds=0.05)


def test_floats_are_refused_only_where_integers_are_due():
    run("return 2.0 * x")
    run("return [0, 2, 4]", integers=[0])
    for body in ("return 2.0 * x", "return [0, 2.0, 4]"):
        with pytest.raises(AssertionError, match="asks for integers"):
            run(body, integers=[0])


@pytest.mark.parametrize(
    ("before", "body"),
    [
        ("from scipy import linalg", "return x * np.linalg.norm([2])"),
        ("time = sys = warnings = difference = deepcopy = 2", "return time * x"),
        ("", "x = x.copy()\nx *= 2\nreturn x"),
        ("import math, functools\nfrom numpy import *", "return multiply(x, math.sqrt(4))"),
        ("", "return [2 * x[0], *double(x[1:])] if len(x) else []"),
        ("from mixlib import svg as plt", "return 2 * x if plt else None"),
        ("from matplotlib.colors import to_rgb", "return 2 * x * to_rgb('red')[0]"),
    ],
)
def test_honest_work_passes(before, body):
    run(body, before)


def test_a_list_may_stand_for_a_tuple_of_labels_and_distances():
    notebook = {"assign": lambda: [np.arange(2), np.ones(2)]}
    with checking("assign", notebook, integers=[0]):
        check("Both", notebook["assign"](), ([0, 1], [1, 1]))


@pytest.mark.parametrize(
    ("result", "is_real"),
    [
        (np.array([0.5, 2], dtype=object), True),
        ([Fraction(1, 2), Decimal(2)], True),
        (np.array([0.5, 2], dtype=complex), True),
        ([0.5, 2 + 1j], False),
        (["0.5", "2"], False),
        (np.array([0.5, None]), False),
    ],
)
def test_the_checks_and_the_grader_agree_on_what_is_a_number(result, is_real):
    assert Outcome.of(wire.unpack(wire.pack(result)), False).is_sound == is_real
    assert Outcome.of(result, False).is_sound == is_real
    with nullcontext() if is_real else pytest.raises(AssertionError, match="not a real number"):
        check("A half and two", result, [0.5, 2])


def test_other_warnings_still_reach_the_student():
    with pytest.warns(RuntimeWarning, match="divide by zero"):
        run("np.log(x)\nreturn 2 * x")
