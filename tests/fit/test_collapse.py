"""Real groups are fitted exactly, however tight; collapses never win, and are named."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import eigvalsh

from mixlib import Gaussian, Mixture, fit

pytestmark = pytest.mark.filterwarnings("error")

TYPES = ["full", "tied", "diag", "spherical"]
QUICK = {"n_starts": 16, "rng": 0}


def assert_usable(fitted, X):
    assert np.isfinite(fitted.model.log_density(X)).all()
    assert np.isfinite(fitted.model.sample(5)[0]).all()
    assert np.diff(fitted.history).min() > -1e-6
    fitted_rows = np.delete(X, fitted.outliers, axis=0)
    assert fitted.log_likelihood == pytest.approx(fitted.model.log_likelihood(fitted_rows))


def assert_exact(fitted, *groups):
    for covariance, group in zip(fitted.model.components.covariances, groups, strict=True):
        assert_allclose(covariance, np.cov(group.T, bias=True), rtol=1e-4, atol=1e-9)


@pytest.mark.parametrize("kind", TYPES)
@pytest.mark.parametrize("gap", [(1e6, 1e6), (1e6, 0), (1e9, 1e9)])
def test_tight_groups_far_apart(X, groups, kind, gap):
    X[100:] += gap
    fitted = fit.gaussian_mixture(X, 2, kind, **QUICK)
    assert list(fitted.predict(X)) == groups
    if kind == "full":
        assert_exact(fitted, X[:100], X[100:])


@pytest.mark.parametrize(("size", "height"), [(100, 6), (100, 12), (12, 20)])
def test_a_thin_group_is_real(X, size, height):
    thin = np.random.default_rng(1).normal([15, height], [1, 0.001**0.5], (size, 2))
    assert_exact(fit.gaussian_mixture(np.vstack([X, thin]), 3, **QUICK), X[:100], X[100:], thin)


def test_a_thin_group_inside_a_wide_one_is_real(X):
    thin = np.random.default_rng(1).normal(0, [1, 0.001**0.5], (100, 2))
    fitted = fit.gaussian_mixture(np.vstack([X[:100], thin]), 2, **QUICK)
    assert fitted.model.components.covariances[:, 1, 1].min() == pytest.approx(0.001, rel=0.5)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_spurious_fit_never_wins(seed):
    X = np.random.default_rng(seed).normal(np.repeat([[0, 0], [6, 6]], 20, axis=0))
    fits = [fit.gaussian_mixture(X, K, n_starts=30, rng=seed) for K in (2, 3, 4)]
    assert np.argmin([fitted.bic for fitted in fits]) == 0
    model = fits[-1].model
    assert 40 * model.weights.min() > 2.9
    assert min(eigvalsh(covariance)[0] for covariance in model.components.covariances) > 2e-3


@pytest.mark.parametrize("kind", ["full", "diag", "spherical"])
def test_repeated_points_are_named(X, kind):
    only_copies = np.repeat([[0, 1], [2, 9], [7, 3]], 10, axis=0)
    with pytest.warns(fit.FitWarning, match="collapsed onto the point .* weight 10"):
        fitted = fit.gaussian_mixture(only_copies, 3, kind, **QUICK)
    assert_usable(fitted, only_copies)
    assert [collapse.component for collapse in fitted.collapses] == [0, 1, 2]
    assert fitted.aic == fitted.bic == fitted.icl == np.inf


AWKWARD = {
    "copies inside": lambda X: np.vstack([X, [X[0]] * 30]),
    "copies apart": lambda X: np.vstack([X, [[3, -5]] * 30]),
    "outlier": lambda X: np.vstack([X, [[1000, -1000]]]),
    "rounded": np.round,
    "bits": lambda X: X > 0.5,
}


@pytest.mark.parametrize("change", AWKWARD)
@pytest.mark.parametrize("kind", TYPES)
def test_awkward_data_give_usable_fits(X, change, kind):
    data = AWKWARD[change](X)
    fitted = fit.gaussian_mixture(data, 3, kind, warn=False, n_starts=8, rng=0)
    assert_usable(fitted, data)
    assert fitted.model.components.floor is None or fitted.notes


@pytest.mark.parametrize("scale", [1, 1e-6, 1e8])
def test_a_start_that_collapses_is_constrained_whatever_the_units(X, scale):
    data = scale * np.vstack([X, [[1000, -1000]]])
    start = Mixture([0.4, 0.4, 0.2], Gaussian(data[[0, 100, 200]], [scale**2 * np.eye(2)] * 3))
    with pytest.warns(fit.FitWarning, match="component 2 collapsed onto the point"):
        fitted = fit.gaussian_mixture(data, 3, start=start, keep_outliers=True)
    covariances = fitted.model.components.covariances / scale**2
    assert_allclose(covariances[0], np.cov(X[:100].T, bias=True), rtol=1e-3)
    gaps = np.quantile(np.diff(np.sort(data / scale, axis=0), axis=0), 0.5, axis=0, method="lower")
    assert_allclose(covariances[2], np.diag(gaps**2 / 12), atol=1e-12)


@pytest.mark.parametrize("kind", TYPES[:3])
def test_a_constant_column_is_named_and_changes_nothing(X, groups, kind):
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(site=0.1)
    with pytest.warns(fit.FitWarning, match="constant in column 'site'"):
        fitted = fit.gaussian_mixture(frame, 2, kind, **QUICK)
    without = fit.gaussian_mixture(X, 2, kind, **QUICK)
    assert list(fitted.predict(frame)) == groups
    assert fitted.bic == pytest.approx(without.bic)


@pytest.mark.parametrize("shift", [0, 1e9])
def test_collinear_columns_are_named(X, groups, shift):
    noise = np.random.default_rng(1).normal(size=200)
    data = np.column_stack([X, noise, X @ [2, -1]]) + shift
    with pytest.warns(fit.FitWarning, match="column 3 can be computed from columns 0, 1;"):
        fitted = fit.gaussian_mixture(data, 2, **QUICK)
    assert list(fitted.predict(data)) == groups
    assert_usable(fitted, data)


@pytest.mark.parametrize("blur", [lambda x: x.round(4), np.float32], ids=["rounded", "float32"])
def test_columns_collinear_up_to_rounding_are_named(X, blur):
    with pytest.warns(fit.FitWarning) as caught:
        fit.gaussian_mixture(np.column_stack([X, blur(X.sum(axis=1))]), 2, **QUICK)
    assert any("columns 0, 1, 2 are nearly collinear" in str(each.message) for each in caught)


def test_a_column_that_varies_in_one_rare_row_is_not_constant():
    X = np.column_stack([np.random.default_rng(0).normal(size=50_000), np.zeros(50_000)])
    X[123, 1] = 1e-3
    covariance = fit.gaussian_mixture(X, 1, rng=0).model.components.covariances[0]
    assert_allclose(covariance, np.cov(X.T, bias=True), rtol=1e-8)


def test_fewer_rows_than_columns():
    X = np.random.default_rng(0).normal(np.repeat([[0], [3]], 10, axis=0), size=(20, 500))
    with pytest.raises(ValueError, match="more rows than columns"):
        fit.gaussian_mixture(X, 2)
    with pytest.warns(fit.FitWarning, match="10 distinct rows, too few for 30 columns"):
        constrained = fit.gaussian_mixture(X[:, :30], 2, **QUICK)
    assert constrained.bic == np.inf
    assert list(constrained.predict(X[:, :30])) == [0] * 10 + [1] * 10
    assert list(fit.gaussian_mixture(X, 2, "diag", **QUICK).predict(X)) == [0] * 10 + [1] * 10


def test_many_bits_and_one_never_seen():
    rng = np.random.default_rng(0)
    X = rng.random((100, 2000)) < np.repeat(rng.uniform(0.2, 0.8, (2, 2000)), 50, axis=0)
    X[:, 0], X[:, 1] = False, True
    model = fit.bernoulli_mixture(X, 2, **QUICK).model
    labels = model.predict(X)
    assert list(labels != labels[0]) == [False] * 50 + [True] * 50
    few = model.marginal(range(6))
    unseen = np.column_stack([~X[:, :2], X[:, 2:6]])
    assert_allclose(few.responsibilities(unseen), few.responsibilities(X[:, :6]))
    assert np.isfinite(model.log_density(~X)).all()
