"""A fit does not depend on the units, the origin, the number type or the order of the data."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mixlib import Gaussian, fit

pytestmark = pytest.mark.filterwarnings("error")

TYPES = ["full", "tied", "diag", "spherical"]
COMMON = [(1e-6, 0), (1e8, 0), (1, 1e9)]
QUICK = {"n_starts": 8, "rng": 0}
FITTERS = {
    **{t: lambda X, t=t, **more: fit.gaussian_mixture(X, 2, t, **QUICK, **more) for t in TYPES},
    "kmeans": lambda X, **more: fit.kmeans(X, 2, **QUICK, **more),
    "kmedoids": lambda X, **more: fit.kmedoids(X, 2, **QUICK, **more),
    "own metric": lambda X, **more: fit.kmedoids(
        X, 2, lambda a, b: np.abs(a - b).sum(), **QUICK, **more
    ),
}


@pytest.mark.parametrize(
    ("kind", "scale", "shift"),
    [(kind, *change) for kind in TYPES for change in COMMON]
    + [(kind, (1, 1e4), 0) for kind in TYPES[:3]],
)
def test_gaussian_parameters_follow_the_units(X, groups, kind, scale, shift):
    scale = np.ones(2) * scale
    plain, moved = FITTERS[kind](X), FITTERS[kind](X * scale + shift)
    before, after = plain.model.components, moved.model.components
    assert list(moved.predict(X * scale + shift)) == groups
    assert_allclose((after.means - shift) / scale, before.means, atol=1e-5)
    assert_allclose(after.covariances / np.outer(scale, scale), before.covariances, atol=1e-5)
    assert moved.objective + 200 * np.log(scale).sum() == pytest.approx(plain.objective, abs=1e-4)


@pytest.mark.parametrize(("scale", "shift"), COMMON)
def test_clusters_follow_the_units(X, groups, scale, shift):
    moved = X * scale + shift
    means, medoids = FITTERS["kmeans"](moved), FITTERS["kmedoids"](moved)
    assert list(means.predict(moved)) == list(medoids.predict(moved)) == groups
    assert_allclose((means.model.centres - shift) / scale, X.reshape(2, 100, 2).mean(1), atol=1e-5)
    assert list(medoids.model.medoids) == list(FITTERS["kmedoids"](X).model.medoids)


FORMS = {
    "float32": lambda X: (X + 1e4).astype(np.float32),
    "uint8": lambda X: (20 * X + 70).astype(np.uint8),
    "int64": lambda X: (1e10 * X).astype(np.int64),
    "list": lambda X: X.tolist(),
    "frame": lambda X: pd.DataFrame(X, columns=["a", "b"]).convert_dtypes(),
    "strided": lambda X: np.asfortranarray(X)[::-1],
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kind", ["full", "diag", "kmeans", "kmedoids", "own metric"])
def test_the_number_type_does_not_matter(X, kind, form):
    given = FORMS[form](X[::4])
    exact = np.array(given, dtype=float)
    ours, expected = FITTERS[kind](given), FITTERS[kind](exact)
    assert ours.objective == pytest.approx(expected.objective, rel=1e-12)
    assert list(ours.predict(given)) == list(expected.predict(exact))


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float32])
def test_bits_of_any_type(dtype):
    bits = np.random.default_rng(0).random((60, 5)) < np.repeat([[0.2], [0.8]], 30, axis=0)
    ours, expected = (fit.bernoulli_mixture(bits.astype(t), 2, **QUICK) for t in (dtype, float))
    assert ours.objective == expected.objective
    assert ours.model.log_likelihood(bits.astype(dtype)) == pytest.approx(expected.objective)


@pytest.mark.parametrize("kind", FITTERS)
def test_a_1d_array_is_one_feature(X, kind):
    x = X[::4, 0]
    assert list(FITTERS[kind](x).predict(x)) == [0] * 25 + [1] * 25


@pytest.mark.parametrize("kind", [*TYPES, "kmeans", "kmedoids"])
def test_weights_count_as_copies_in_any_order(X, kind):
    rng = np.random.default_rng(1)
    copies = rng.integers(0, 4, len(X))
    weighted = FITTERS[kind](X, sample_weight=copies)
    repeated = FITTERS[kind](rng.permutation(np.repeat(X, copies, axis=0)))
    assert weighted.objective == pytest.approx(repeated.objective)
    if kind in TYPES:
        assert weighted.icl == pytest.approx(repeated.icl)


@pytest.mark.parametrize("each", [1 / 200, 1000])
def test_the_scale_of_the_weights_does_not_change_the_model(X, each):
    weighted = FITTERS["full"](X, sample_weight=np.full(200, each)).model.components
    assert_allclose(weighted.covariances, FITTERS["full"](X).model.components.covariances, 1e-6)


def test_a_density_follows_wildly_different_units():
    rng = np.random.default_rng(0)
    for _ in range(200):
        root, units = rng.normal(size=(8, 1)), 10.0 ** rng.integers(-12, 12, 8)
        covariance = root @ root.T * (rng.random() < 0.5) + np.eye(8)
        covariance += 1e-17 * (1 - np.eye(8))  # what rounding leaves of no correlation
        x = rng.normal(size=(1, 8))
        plain = Gaussian(0 * x, [covariance]).log_density(x)
        scaled = Gaussian(0 * x, [covariance * np.outer(units, units)]).log_density(x * units)
        assert_allclose(scaled + np.log(units).sum(), plain, rtol=1e-9)
