"""Wild values are set aside and listed. Heavy tails, distant groups and blocks of zeros are not."""

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mixlib import datasets, estimators, fit
from mixlib.families import LogNormal, Poisson, StudentT
from mixlib.fit.outliers import fences
from mixlib.models.hidden_markov_fit import fit_hidden_markov
from mixlib.models.sequences import Sequences

QUICK = {"n_starts": 4, "rng": 0, "warn": False}
FITTERS = {
    "full": lambda X, **more: fit.gaussian_mixture(X, 2, **QUICK, **more),
    "diag": lambda X, **more: fit.gaussian_mixture(X, 2, "diag", **QUICK, **more),
    "poisson": lambda X, **more: fit.mixture(np.round(X), Poisson, 2, **QUICK, **more),
    "log-normal": lambda X, **more: fit.mixture(X, LogNormal, 2, **QUICK, **more),
    "student": lambda X, **more: fit.mixture(X, StudentT, 2, tol=1e-7, **QUICK, **more),
    "kmeans": lambda X, **more: fit.kmeans(X, 2, **QUICK, **more),
    "kmedoids": lambda X, **more: fit.kmedoids(X, 2, **QUICK, **more),
}


@pytest.mark.parametrize("name", FITTERS)
def test_the_rest_is_fitted_as_if_wild_rows_were_absent(X, name):
    spoiled, rows = X + 5, [3, 50, 51, 170]
    spoiled[rows, [0, 1, 1, 0]] = [999, 9999, 9999, 1e6]
    found, clean = FITTERS[name](spoiled), FITTERS[name](np.delete(spoiled, rows, axis=0))
    assert list(found.outliers) == rows and clean.outliers.size == 0
    assert found.objective == pytest.approx(clean.objective, abs=1e-3)
    kept = FITTERS[name](spoiled, keep_outliers=True)
    assert kept.outliers.size == 0 and kept.objective < found.objective - 10


@pytest.mark.parametrize("scale", [1, 1e-6])
def test_a_lost_decimal_point_is_named(scale):
    X = scale * np.vstack([datasets.load("faithful").X, [45, 80]])
    with pytest.warns(fit.FitWarning, match=f"{45 * scale:.6g} in column 'length' of row 272"):
        fit.gaussian_mixture(pd.DataFrame(X, columns=["length", "wait"]), 2, n_starts=4)


@pytest.mark.parametrize("as_data", [np.asarray, lambda X: da.from_array(X, chunks=(7001, -1))])
def test_one_huge_value_hides_no_other_from_a_subsample(as_data):
    X = np.random.default_rng(0).normal(6 * (np.arange(30_000) % 2)[:, None], size=(30_000, 2))
    X[[5, 20_000, 29_999], 0] = 1e12, 999, -200
    found = fit.gaussian_mixture(as_data(X), 2, **QUICK)
    assert list(found.outliers) == [5, 20_000, 29_999]
    assert_allclose(found.model.components.covariances, [np.eye(2)] * 2, atol=0.05)


def test_criteria_on_the_same_data_leave_the_same_rows_out(X):
    X[7, 0] = -9999
    with pytest.warns(fit.FitWarning, match="set aside"):
        estimator = estimators.GaussianMixture(2, n_init=4).fit(X)
    assert estimator.bic(X) == pytest.approx(estimator.result_.bic)
    assert estimator.score_samples(X).argmin() == 7
    for criterion in "bic", "held_out":
        best = fit.select(X, [1, 2], "full", criterion, **QUICK).best
        assert (best.model.n_components, list(best.outliers)) == (2, [7])


def test_a_chain_passes_over_wild_steps_in_any_sequence():
    states = np.arange(300) // 25 % 2
    x = np.random.default_rng(0).normal(5.0 * states)
    x[[10, 240]] = 999, -9999
    data = Sequences([x[:100], x[100:]])
    found = fit_hidden_markov(data, 2, **QUICK)
    assert list(found.outliers) == [10, 240]
    assert_allclose(found.model.components.covariances.ravel(), 1, atol=0.3)
    assert list(np.concatenate(found.predict(data))) == list(states)


@pytest.mark.parametrize("name", datasets.names())
def test_no_real_data_set_of_the_book_has_an_outlier(name):
    X = datasets.load(name).X
    assert np.isinf(fences(X, np.ones(len(X)))).all()


@pytest.mark.parametrize("N", [12, 100, 1000])
@pytest.mark.parametrize(
    ("draw", "most"),
    [
        (lambda rng, size: rng.normal(size=size), 0),
        (lambda rng, size: rng.poisson(1, size), 0),
        (lambda rng, size: rng.standard_t(3, size), 0.03),
        (lambda rng, size: rng.lognormal(0, 2, size), 0.05),
    ],
)
def test_tails_are_seldom_taken_for_outliers(draw, most, N):
    columns = draw(np.random.default_rng(0), (N, 200)).astype(float)
    assert np.isfinite(fences(columns, np.ones(N))[0]).mean() <= most


@pytest.mark.parametrize("far", [np.zeros(12), 5 + np.arange(5) / 4])
def test_a_few_zeros_or_a_small_group_far_away_are_a_component(far):
    x = np.append(far, np.random.default_rng(0).normal(100, 1, 400))
    found = fit.gaussian_mixture(x, 2, **QUICK)
    assert found.outliers.size == 0
    assert found.model.weights[0] * len(x) == pytest.approx(len(far))


@pytest.mark.parametrize("far", [[997, 998, 999], [255] * 15, [0] * 12], ids=str)
@pytest.mark.parametrize("fitter", [fit.gaussian_mixture, fit.kmeans])
def test_doubtful_far_values_get_a_component_only_if_one_is_spare(far, fitter):
    x = np.append(np.random.default_rng(0).normal(np.repeat([100, 108], 200)), far)
    assert list(fitter(x, 2, **QUICK).outliers) == list(range(400, len(x)))
    found = fitter(x, 3, **QUICK)
    assert found.outliers.size == 0 and len(set(found.predict([100, 108, far[0]]))) == 3


def test_a_wide_distant_group_is_kept_for_any_k():
    x = np.random.default_rng(0).exponential(np.repeat([1, 1000], [1000, 30]))
    assert [fit.gaussian_mixture(x, K, **QUICK).outliers.size for K in (1, 2)] == [0, 0]


def test_a_value_may_be_far_out_on_the_familys_own_scale():
    x = np.append(np.random.default_rng(0).lognormal(np.repeat([3, 5], 150), 0.3), 1e-9)
    assert list(fit.mixture(x, LogNormal, 2, **QUICK).outliers) == [300]


@pytest.mark.parametrize("seed", range(5))
def test_a_code_among_counts(seed):
    x = np.append(np.random.default_rng(seed).poisson(np.repeat([2, 6], [300, 200])), 99)
    assert list(fit.mixture(x, Poisson, 2, **QUICK).outliers) == [500]
