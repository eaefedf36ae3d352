"""Published values, maxima at infinity, collapses and spikes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

from mixlib import Mixture, SingularCovariance, datasets, em, fit
from mixlib.families.dispersion import log_rising
from mixlib.families.exponential import Exponential
from mixlib.families.log_normal import LogNormal
from mixlib.families.negative_binomial import NegativeBinomial
from mixlib.families.poisson import Poisson
from mixlib.families.student_t import StudentT


def m_step(family, x):
    return family.maximise(family.summarise(np.reshape(x, (-1, 1)), np.ones((len(x), 1))))


def test_death_notices():
    deaths, days = datasets.load("death_notices").X.T
    found = fit.mixture(deaths, Poisson([1, 1]), sample_weight=days, n_starts=2, tol=1e-14, rng=0)
    assert_allclose(found.objective, -1989.946, atol=5e-4, rtol=0)
    assert_allclose(found.model.components.means[:, 0], [1.2561, 2.6634], atol=1e-4)


@pytest.mark.parametrize("a", [0, 1e-15, 1e-9, 1e-4, 0.0499, 0.0501, 3, 1e8])
def test_log_rising_is_a_sum_of_logarithms(a):
    expected = np.cumsum([0, *np.log1p(a * np.arange(200))])
    assert_allclose(log_rising(np.arange(201.0), np.array([a])), expected, atol=1e-12)


@pytest.mark.parametrize("old", [0, 1e-6, 1, 1e7])
def test_dispersion_is_zero_just_when_the_variance_is_at_most_the_mean(old):
    rng = np.random.default_rng(0)
    for x in rng.poisson(4, (12, 60)).astype(float):
        fitted = m_step(NegativeBinomial([1], old), x)
        assert (fitted.dispersions.item() == 0) == (x.var() <= x.mean())


@pytest.mark.parametrize(("mean", "size"), [(0.3, 0.02), (5, 2), (200, 900), (1e6, 30)])
@pytest.mark.parametrize("old", [0, 1e4])
def test_one_step_finds_the_dispersion_from_anywhere(mean, size, old):
    x = stats.nbinom.rvs(size, size / (size + mean), size=2000, random_state=0).astype(float)

    def loss(log_size):
        return -stats.nbinom.logpmf(
            x, np.exp(log_size), 1 / (1 + x.mean() / np.exp(log_size))
        ).sum()

    best = optimize.minimize_scalar(loss, bounds=(-8, 12))
    found = m_step(NegativeBinomial([1], old), x).dispersions.item()
    assert_allclose(found, np.exp(-best.x), rtol=2e-3)


def test_the_limits_are_poisson_and_gaussian():
    x = np.arange(30.0)
    assert_allclose(
        NegativeBinomial([4], 0).log_density(x[:, None]).T, [stats.poisson.logpmf(x, 4)]
    )
    assert_allclose(
        StudentT([4], [9], np.inf).log_density(x[:, None]).T, [stats.norm.logpdf(x, 4, 3)]
    )


def test_nu_reaches_infinity_on_light_tails():
    x = np.random.default_rng(0).random(300)
    run = em.run(Mixture([1], StudentT([0.2], [0.01], 2)), x)
    assert run.model.components.dofs == np.inf and run.n_iter < 20
    assert_allclose(run.objective, stats.norm.logpdf(x, x.mean(), x.std()).sum())


@pytest.mark.parametrize("dofs", [0.7, 3, 15])
def test_nu_leaves_infinity_and_agrees_with_scipy(dofs):
    x = stats.t.rvs(dofs, size=1500, random_state=1)
    run = em.run(Mixture([1], StudentT([0], [1], np.inf)), x, min_gain=1e-10)
    assert_allclose(run.model.components.dofs, stats.t.fit(x, dofs, loc=0, scale=1)[0], rtol=2e-3)


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_wild_outliers_hide_no_group_in_any_units(unit):
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(0, 1, (80, 2)), rng.normal(6, 1, (80, 2)), [[1e4, 0], [-300, 900]]])
    found = fit.mixture(unit * (X + 100), StudentT(np.ones((2, 2))), n_starts=8, tol=1e-6, rng=0)
    assert_allclose(found.model.components.means / unit - 100, [[0, 0], [6, 6]], atol=0.4)


@pytest.mark.parametrize(
    ("family", "point"),
    [
        (LogNormal([0, np.log(9)], [1, 1e-4]), 9),
        (StudentT([1, 9], [1, 1e-4]), 9),
        (Exponential([1, 1e-4]), 0),
    ],
)
def test_plain_em_reports_a_collapse(family, point):
    x = np.append(np.random.default_rng(0).lognormal(0, 0.5, 50), point)
    with pytest.raises(SingularCovariance, match="component 1"):
        em.run(Mixture([0.9, 0.1], family), x)


@pytest.mark.parametrize("kind", [LogNormal, StudentT])
def test_a_spike_does_not_win_and_is_reported_from_a_given_start(kind):
    rng = np.random.default_rng(0)
    x = np.concatenate([rng.normal(0, 1, 40), rng.normal(3, 1, 20), -2.6 + 1e-6 * np.arange(3)])
    data = np.exp(x) if kind is LogNormal else x
    start = Mixture([0.05, 0.95], kind([-2.6, 1], [1e-10, 3]))
    with pytest.warns(fit.FitWarning, match="component 0 collapsed onto 3 distinct rows"):
        spike = fit.mixture(data, kind([1, 1]), start=start)
    found = fit.mixture(data, kind([1, 1]), n_starts=16, tol=1e-6, rng=0)
    assert spike.objective > found.objective and spike.bic == np.inf
    assert found.model.weights.min() > 0.1 and not found.collapses


def test_a_pair_within_reach_of_heavy_tails_is_a_spike():
    x = np.append(stats.cauchy.rvs(size=100, random_state=0), [40, 40.001])
    start = Mixture([0.98, 0.02], StudentT([0, 40], [1, 1e-6], [1, np.inf]))
    assert fit.mixture(x, start.components, start=start, warn=False).collapses


def test_a_small_distant_group_is_kept():
    x = np.exp(np.append(np.random.default_rng(0).normal(0, 1, 100), [30, 30.01, 30.03]))
    found = fit.mixture(x, LogNormal([1, 1]), n_starts=8, rng=0)
    assert_allclose(found.model.weights * 103, [100, 3])


def test_data_on_which_every_run_collapses_are_fitted_under_a_floor():
    with pytest.warns(fit.FitWarning, match="collapsed onto the point"):
        found = fit.mixture([1.0] * 20 + [2.0] * 20, LogNormal, 2, n_starts=4, rng=0)
    assert list(found.predict([1, 2])) == [0, 1] and found.bic == np.inf
