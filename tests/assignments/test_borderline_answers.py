"""Answers that are nearly right get one verdict, from the visible checks and on every seed."""

import inspect
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from mixbook.assignments.hidden import judge
from mixbook.assignments.key import define, load_key
from mixbook.assignments.release import assignment_names, whole_release
from mixbook.assignments.source import graded_cells
from mixbook.assignments.trial import stated_shapes

ROOT = Path(__file__).parents[2]
COUNTS, GAIN = "resp.sum(axis=0)", "history[-1] - history[-2]"
SETTLED = "np.array_equal(labels, previous)"
SAME_SIZES = "np.array_equal(np.bincount(labels), np.bincount(previous))"
CLUSTERS, VARIANCE = "np.unique(labels)", "np.exp(-2 * log_peak / D) / (2 * np.pi)"


@cache
def released_cells(name):
    return graded_cells(whole_release(ROOT, name, "en"))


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
        (
            "conditional-mixture",
            "quantiles",
            "for _ in range(60):",
            "for n in range(200):\n        assert n < 199\n"
            "        if np.max(high - low) < 1e-12: break",
        ),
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
        ("gaussian-em", "fit", GAIN, "history[-1] - history[0]", "gain-since-start"),
        ("k-means", "fit", SETTLED, SAME_SIZES, "sizes-repeat"),
        ("k-means", "fit", SETTLED, "np.sum(labels != previous) <= 1", None),
        ("k-means", "assign", "squared.argmin(axis=1)", "1.0 * squared.argmin(axis=1)", None),
        ("k-means", "update_medoids", "np.array(medoids)", "np.array(medoids, float)", None),
        ("k-means", "fit", SETTLED, "np.mean(labels != previous) < 0.01", None),
        ("k-means", "assign", "squared.min(axis=1)", "squared.min(axis=1, initial=1e9)", None),
        ("k-means", "candidates", ".min(axis=1)", ".min(axis=1, initial=1e9)", None),
        ("k-means", "silhouettes", ".min(axis=1)", ".min(axis=1, initial=1e9)", None),
        ("k-means", "update_centres", CLUSTERS, f"filter(lambda k: k < 5, {CLUSTERS})", None),
        ("k-means", "update_centres", CLUSTERS, "np.unique(labels[X.any(axis=1)])", None),
        (
            "k-means",
            "update_centres",
            "return moved",
            "return np.where(moved, moved, centres)",
            None,
        ),
        ("k-means", "update_medoids", "totals.argmin()", "totals.astype(int).argmin()", None),
        ("gaussian-em", "add_spike", VARIANCE, f"max({VARIANCE}, 1e-12)", "too-low"),
        ("gaussian-em", "add_spike", VARIANCE, f"max({VARIANCE}, 1e-150)", "floor-1e-100"),
        ("digits-project", "reject_curve", "[:, None]", "[:, None] - 1e-3", None),
        ("digits-project", "reject_curve", ".max(axis=1)", ".max(axis=1).round(3)", None),
    ],
)
def test_a_harmful_change_loses_them_and_gets_no_false_hint(name, function, old, new, hint):
    answers = student(name, function, old, new)
    for seed in range(10):
        failure = judge(load_key(ROOT, name), function, answers, seed)
        assert failure and getattr(failure.mistake, "name", None) == hint
    with pytest.raises(answers["NotYet"]):
        exec(released_cells(name)[function].source, answers)


def test_rounded_distances_do_not_cost_the_ticks_for_the_loop():
    answers = student("k-means", "assign", "squared.min(axis=1)", "squared.min(axis=1).round(6)")
    exec(released_cells("k-means")["fit"].source, answers)


def test_a_digamma_that_earns_its_points_leaves_the_roots_checked():
    key, cells = load_key(ROOT, "new-family"), released_cells("new-family")
    answers = student("new-family", "digamma", "series - sum", "series + 1e-7 - sum")
    assert judge(key, "digamma", answers, 0) is None
    exec(cells["digamma"].source, answers)
    exec(cells["solve_shapes"].source, answers)
    exec(key["solve_shapes"].solution.replace("range(50)", "range(12)"), answers)
    with pytest.raises(answers["NotYet"]):
        exec(cells["solve_shapes"].source, answers)


@pytest.mark.parametrize("name", assignment_names(ROOT))
def test_docstrings_state_the_shape_of_every_array(name):
    for function, task in load_key(ROOT, name).items():
        solution, case = (
            define(function, task.solution, {}, task.setup),
            next(task.cases(np.random.default_rng(0))),
        )
        given = inspect.signature(solution).bind(*getattr(case, "arguments", case)).arguments
        axes = {each: np.ndim(value) for each, value in given.items() if np.ndim(value)}
        assert {each: len(shape) for each, shape in stated_shapes(solution).items()} == axes
