"""The defaults reach the best known optima. benchmarks/optima.py repeats this over many seeds."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from mixlib import datasets, fit

pytestmark = pytest.mark.filterwarnings("error")

DATA = Path(__file__).parents[1] / "data"
OPTIMA = json.loads((DATA / "optima.json").read_text())


def read(case):
    if (name := case["data"].removesuffix(".csv")) in datasets.names():
        return datasets.load(name).X
    return pd.read_csv(DATA / case["data"]).select_dtypes("number")


def cases(model):
    return [case for case in OPTIMA["other"] if case["model"].startswith(model)]


@pytest.mark.slow
def test_gaussian_optima():
    shortfalls = []
    for case in OPTIMA["gaussian"]:
        fitted = fit.gaussian_mixture(read(case), case["K"], case["covariance_type"], rng=0)
        assert np.diff(fitted.history).min() > -1e-9
        shortfalls.append(case["loglik"] - fitted.log_likelihood)
    assert len(shortfalls) == 17
    assert np.mean(np.abs(shortfalls) < 0.01) >= 0.9


@pytest.mark.parametrize("case", cases("bernoulli"), ids=lambda case: case["K"])
def test_bernoulli_optima(case):
    fitted = fit.bernoulli_mixture(read(case), case["K"], rng=0)
    assert fitted.log_likelihood == pytest.approx(case["loglik"], abs=1e-3)


@pytest.mark.parametrize("case", cases("pam"), ids=lambda case: case["data"] + case["model"])
def test_pam_optima(case):
    fitted = fit.kmedoids(read(case), case["K"], case["model"].removeprefix("pam_"), rng=0)
    assert fitted.cost == pytest.approx(case["best_of_50_random_starts"])


def test_kmeans_finds_every_group_of_a_grid():
    grid = 10.0 * np.array([(i, j) for i in range(5) for j in range(5)])
    X = np.random.default_rng(0).normal(np.repeat(grid, 20, axis=0))
    assert list(fit.kmeans(X, 25, rng=0).sizes) == [20] * 25


def test_a_slow_climb_runs_to_the_top_and_the_cap_is_not_convergence():
    rng = np.random.default_rng(0)
    x = rng.normal(2.5 * (rng.random(3000) < 0.15))

    def loss(p):
        parts = stats.norm.pdf(x[:, None], p[1:3], p[3:])
        return -np.log(parts @ [1 - p[0], p[0]]).sum()

    top = optimize.minimize(loss, [0.15, 0, 2.5, 1, 1], method="Nelder-Mead", tol=1e-6)
    fitted = fit.gaussian_mixture(x, 2, rng=0)
    assert fitted.converged
    assert fitted.log_likelihood == pytest.approx(-top.fun, abs=2e-3)
    with pytest.warns(fit.FitWarning, match="did not converge in 5 steps"):
        assert not fit.gaussian_mixture(x, 2, max_iter=5, rng=0).converged


@pytest.mark.parametrize("fitter", [fit.gaussian_mixture, fit.kmeans])
def test_a_subsample_does_not_miss_a_rare_distant_group(fitter):
    centres = np.repeat([[0, 0], [6, 6], [200, -200]], [50_000, 50_000, 25], axis=0)
    X = np.random.default_rng(0).normal(centres)
    labels = fitter(X, 3, rng=0, progress=False).predict(X)
    assert list(np.flatnonzero(labels == 2)) == list(range(100_000, 100_025))
    assert np.mean(labels[:50_000] == 0) > 0.999
