"""Answers that are nearly right get one verdict, from the visible checks and on every seed."""

from functools import cache
from pathlib import Path

import pytest

from mixbook.assignments.hidden import judge
from mixbook.assignments.key import load_key
from mixbook.assignments.release import student_notebook
from mixbook.assignments.source import graded_cells

ROOT = Path(__file__).parents[2]
COUNTS, GAIN = "resp.sum(axis=0)", "history[-1] - history[-2]"
SETTLED = "np.array_equal(labels, previous)"
SAME_SIZES = "np.array_equal(np.bincount(labels), np.bincount(previous))"


@cache
def released_cells(name):
    return graded_cells(student_notebook(ROOT, name, "en"))


def student(name, function, old, new):
    """Return the namespace of a notebook that holds the solutions, with one piece swapped."""
    namespace = {}
    exec(released_cells(name)["setup"].source, namespace)
    for each, task in load_key(ROOT, name).items():
        assert each != function or task.solution.count(old) == 1
        exec(task.solution.replace(old, new) if each == function else task.solution, namespace)
    return namespace


@pytest.mark.parametrize(
    ("name", "function", "old", "new"),
    [
        ("gaussian-em", "m_step", COUNTS, f"{COUNTS} + 10 * np.finfo(float).eps"),
        ("gaussian-em", "m_step", COUNTS, f"{COUNTS} + 1e-12"),
        ("gaussian-em", "m_step", "/ counts[k]", "/ (counts[k] + 1e-10)"),
        ("gaussian-em", "fit", GAIN, f"abs({GAIN})"),
        ("k-means", "absorb", "counts.copy()", "counts.astype(float)"),
        ("conditional-mixture", "weights_given_interval", "joint.sum()", "(joint.sum() + 1e-12)"),
    ],
)
def test_a_harmless_change_keeps_its_points(name, function, old, new):
    answers = student(name, function, old, new)
    assert not any(judge(load_key(ROOT, name), function, answers, seed) for seed in range(10))
    exec(released_cells(name)[function].source, answers)


@pytest.mark.parametrize(
    ("name", "function", "old", "new", "hint"),
    [
        ("gaussian-em", "m_step", COUNTS, f"{COUNTS} + 1e-10", "padded-counts"),
        ("gaussian-em", "m_step", "counts[:, None]", "(counts[:, None] + 1e-10)", "padded-counts"),
        ("gaussian-em", "m_step", COUNTS, f"{COUNTS} + 1e-8", None),
        ("gaussian-em", "log_gaussian", "centred = X - mean", "X -= mean; centred = X", None),
        ("gaussian-em", "fit", GAIN, f"({GAIN}) / len(X)", None),
        ("gaussian-em", "fit", GAIN, "history[-1] - history[0]", None),
        ("k-means", "fit", SETTLED, SAME_SIZES, "sizes-repeat"),
        ("k-means", "fit", SETTLED, "np.sum(labels != previous) <= 1", None),
        ("k-means", "assign", "squared.argmin(axis=1)", "1.0 * squared.argmin(axis=1)", None),
        ("k-means", "update_medoids", "np.array(medoids)", "np.array(medoids, float)", None),
    ],
)
def test_a_harmful_change_loses_them_and_gets_no_false_hint(name, function, old, new, hint):
    answers = student(name, function, old, new)
    for seed in range(10):
        failure = judge(load_key(ROOT, name), function, answers, seed)
        assert failure and getattr(failure.mistake, "name", None) == hint
    with pytest.raises(answers["NotYet"]):
        exec(released_cells(name)[function].source, answers)
