"""The solutions of ``new-family`` against SciPy, and its last cell against the real loop."""

import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from mixbook.assignments.key import load_key
from mixbook.assignments.release import whole_notebook, whole_release
from mixbook.assignments.source import graded_cells

ROOT = Path(__file__).parents[2]


def run_solved():
    solved = graded_cells(whole_notebook(ROOT, "new-family", "en"))
    namespace = {}
    for cell in whole_release(ROOT, "new-family", "en").cells:
        mark = cell.metadata.get("nbgrader", {})
        if cell.cell_type == "code":
            exec((solved[mark.grade_id] if mark.get("solution") else cell).source, namespace)
    return namespace


@pytest.fixture(scope="module")
def notebook():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "matplotlib.pyplot", None)
        return run_solved()


def test_new_family_functions_agree_with_scipy(notebook):
    shapes, x = np.geomspace(1e-3, 1e5, 30), np.array([0.1, 2.0, 40.0])
    assert_allclose(notebook["digamma"](shapes), special.digamma(shapes), atol=1e-10, rtol=1e-12)
    expected = stats.gamma.logpdf(x[:, None], shapes, scale=1 / 3)
    assert_allclose(notebook["gamma_log_density"](x, shapes, np.full(30, 3.0)), expected)


@pytest.mark.parametrize("shape", [0.05, 2, 400])
def test_new_family_m_step_is_scipys_fit(notebook, shape):
    rng = np.random.default_rng(0)
    x, copies = rng.gamma(shape, 3, 50), rng.integers(4, size=50)
    shapes, rates = notebook["gamma_m_step"](notebook["gamma_sums"](x, copies[:, None]))
    a, _, scale = stats.gamma.fit(x.repeat(copies), floc=0)
    assert_allclose([shapes[0], 1 / rates[0]], [a, scale])


@pytest.mark.parametrize(("run", "n_shapes"), [(1, 1), (2, 2)])
def test_new_family_reaches_the_maximum_in_the_real_loop(notebook, run, n_shapes):
    def loss(v):
        weights, means, shapes = special.softmax([0, v[0]]), np.exp(v[1:3]), np.exp(v[3:])
        densities = stats.gamma.pdf(notebook["waits"][:, None], shapes, scale=means / shapes)
        return -np.log(densities @ weights).sum()

    best = optimize.minimize(loss, [0, 4, 4.4, *[4] * n_shapes])
    assert_allclose(notebook["runs"][run].objective, -best.fun, atol=1e-4, rtol=0)


def test_new_family_says_when_mixlib_is_absent(monkeypatch, capsys):
    for module in "mixlib", "matplotlib.pyplot":
        monkeypatch.setitem(sys.modules, module, None)
    assert "runs" not in run_solved()
    assert "mixlib is not installed" in capsys.readouterr().out


def test_a_wrong_digamma_does_not_cost_the_ticks_for_solving(capsys):
    key = load_key(ROOT, "new-family")
    cells = graded_cells(whole_release(ROOT, "new-family", "en"))
    for mistake in key["digamma"].mistakes:
        answers = key["digamma"].wrong_cell(mistake), key["solve_shapes"].solution
        student = {}
        for cell in [cells["setup"].source, *answers, cells["solve_shapes"].source]:
            exec(cell, student)
        assert "cannot be checked here until Task 5" in capsys.readouterr().out
