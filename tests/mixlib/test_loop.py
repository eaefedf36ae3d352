"""What holds for every model in the one loop."""

import subprocess
import sys
from dataclasses import FrozenInstanceError
from itertools import islice, pairwise

import numpy as np
import pytest

import mixlib.table
from mixlib import (
    BayesianRegression,
    Gaussian,
    KMedoids,
    Mixture,
    Table,
    dissimilarities,
    em,
    kmeans_plus_plus,
    labs,
)

ROW_MODELS = ["gaussian", "bernoulli", "kmeans"]


@pytest.fixture
def problem(request, rng, gaussians, bernoullis):
    X, _ = gaussians().sample(300, rng)
    features = rng.normal(size=(30, 5))
    return {
        "gaussian": lambda: (Mixture([0.2, 0.3, 0.5], Gaussian(X[:3], [4 * np.eye(2)] * 3)), X),
        "bernoulli": lambda: (bernoullis(), bernoullis().sample(300, rng)[0]),
        "kmeans": lambda: (kmeans_plus_plus(X, 5, rng), X),
        "kmedoids": lambda: (KMedoids([0, 1, 2, 3]), dissimilarities(X, "manhattan")),
        "regression": lambda: (BayesianRegression(9, 0.1), (features, rng.normal(features[:, 0]))),
        "wide": lambda: (BayesianRegression(9, 0.1), (features.T, rng.normal(size=5))),
    }[request.param]()


@pytest.mark.parametrize("problem", [*ROW_MODELS, "kmedoids", "regression", "wide"], indirect=True)
def test_no_objective_falls(problem):
    steps = list(islice(em.steps(*problem), 12))
    objectives = [step.objective for step in steps]
    assert np.diff(objectives).min() > -1e-9
    assert objectives[-1] > objectives[0]
    assert steps[0].before is problem[0]
    assert all(earlier.after is later.before for earlier, later in pairwise(steps))


@pytest.mark.parametrize("problem", [*ROW_MODELS, "kmedoids"], indirect=True)
def test_the_size_of_the_blocks_does_not_matter(problem, monkeypatch):
    whole = em.run(*problem, max_iter=5)
    monkeypatch.setattr(mixlib.table, "block_rows", lambda K, D: 7)
    np.testing.assert_allclose(em.run(*problem, max_iter=5).history, whole.history, rtol=1e-11)


@pytest.mark.parametrize("problem", ROW_MODELS, indirect=True)
def test_a_weight_counts_as_that_many_copies(problem, rng):
    model, X = problem
    copies = rng.integers(0, 4, len(X))
    weighted = em.run(model, Table(X, copies), max_iter=5)
    repeated = em.run(model, np.repeat(X, copies, axis=0), max_iter=5)
    np.testing.assert_allclose(weighted.history, repeated.history, rtol=1e-11)


def test_reaching_the_cap_is_not_convergence():
    X, start = labs.two_gaussians()
    seen = []
    run = em.run(start, X, max_iter=5, on_step=seen.append)
    assert not run.converged
    assert run.model is seen[-1].after
    assert list(run.history) == [step.objective for step in seen]
    assert run.objective == pytest.approx(run.model.log_likelihood(X))


def test_a_model_cannot_be_changed():
    _, model = labs.two_gaussians()
    with pytest.raises(FrozenInstanceError):
        model.weights = [1, 0]
    with pytest.raises(ValueError, match="read-only"):
        model.components.means[0] = 0


def test_every_module_but_the_extras_needs_numpy_alone(root):
    extras = {"plot", "svg", "estimators", "dask_table", "photograph"}
    paths = (path.relative_to(root).with_suffix("") for path in root.glob("mixlib/**/[a-z]*.py"))
    modules = [".".join(path.parts) for path in paths if not extras & set(path.parts)]
    assert "mixlib.models.lda" in modules
    program = (
        f"import sys, numpy.random; before = set(sys.modules); import {', '.join(modules)};"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert set(loaded) - set(sys.stdlib_module_names) - {"numpy"} == {"mixlib"}
