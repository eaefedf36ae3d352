"""What every family must do, against SciPy and numerical optimisation."""

from dataclasses import replace
from functools import reduce
from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from mixlib import Mixture, Table, em, fit
from mixlib._data.blocks import merge
from mixlib.families.binomial import Binomial
from mixlib.families.categorical import Categorical
from mixlib.families.exponential import Exponential
from mixlib.families.log_normal import LogNormal
from mixlib.families.multinomial import Multinomial
from mixlib.families.negative_binomial import NegativeBinomial
from mixlib.families.poisson import Poisson
from mixlib.families.student_t import StudentT

DICE = [[[0.1, 0.9, 0], [0.2, 0.3, 0.5]], [[0.8, 0.2, 0], [0.7, 0.2, 0.1]]]
SCALES = [[[1, 0.6], [0.6, 2]], [[0.5, -0.2], [-0.2, 1]]]
FAMILIES = {
    "binomial": Binomial([[0.2, 0.3], [0.7, 0.6]], trials=[6, 11]),
    "categorical": Categorical(DICE, levels=[2, 3]),
    "multinomial": Multinomial([[0.1, 0.2, 0.7], [0.5, 0.4, 0.1]], trials=9),
    "poisson": Poisson([[1, 4], [7, 2]]),
    "negative_binomial": NegativeBinomial([[2, 9], [30, 3]], [[0.8, 0.3], [0.04, 1.5]]),
    "exponential": Exponential([[1, 0.2], [12, 3]]),
    "log_normal": LogNormal([[0, 1], [2, -1]], [[0.2, 0.5], [0.3, 0.1]]),
    "student_t": StudentT([[0, 0], [5, 3]], SCALES, [3, 25]),
    "fixed_t": StudentT([[0, 0], [5, 3]], SCALES, [3, 8], learn_dofs=False),
}
every_family = pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)


def draw(family, n, seed=0):
    return Mixture([0.4, 0.6], family).sample(n, seed)[0]


def m_step(family, X, responsibilities):
    return family.maximise(family.summarise(X, responsibilities))


def scipy_features(f, k):
    """Component k of a family of independent features, as one SciPy distribution a feature."""
    means = f.means[k]
    match f:
        case Binomial():
            return list(map(stats.binom, f.trials.astype(int), f.probabilities[k]))
        case Categorical():
            return [stats.rv_discrete(values=(range(3), die)) for die in f.probabilities[k]]
        case Poisson():
            return list(map(stats.poisson, means))
        case NegativeBinomial():
            return list(map(stats.nbinom, 1 / f.dispersions[k], 1 / (1 + f.dispersions[k] * means)))
        case Exponential():
            return [stats.expon(scale=mean) for mean in means]
        case LogNormal():
            spreads, medians = np.sqrt(f.log_variances[k]), np.exp(f.log_means[k])
            return list(map(stats.lognorm, spreads, 0 * means, medians))
        case Multinomial():  # these last two are only the marginals
            return [stats.binom(f.trials, p) for p in f.probabilities[k]]
        case StudentT():
            spreads = np.sqrt(f.scales[k].diagonal())
            return [stats.t(f.dofs[k], *pair) for pair in zip(means, spreads, strict=True)]


def scipy_log_density(f, k, X):
    if isinstance(f, Multinomial):
        return stats.multinomial.logpmf(X, X.sum(axis=1), f.probabilities[k])
    if isinstance(f, StudentT):
        return stats.multivariate_t.logpdf(X, f.means[k], f.scales[k], f.dofs[k])
    method = "logpdf" if isinstance(f, Exponential | LogNormal) else "logpmf"
    return sum(getattr(d, method)(x) for d, x in zip(scipy_features(f, k), X.T, strict=True))


def from_free(f, v):
    """One component like those of `f`, from a vector with no constraints."""
    a, b = v[None, :2], v[None, 2:4]
    match f:
        case Binomial():
            return replace(f, probabilities=special.expit(a))
        case Categorical():
            logits = [[[0, v[0], -np.inf], [0, v[1], v[2]]]]
            return replace(f, probabilities=special.softmax(logits, axis=2))
        case Multinomial():
            return replace(f, probabilities=[special.softmax([0, *v[:2]])])
        case Poisson() | Exponential():
            return type(f)(np.exp(a))
        case NegativeBinomial():
            return NegativeBinomial(np.exp(a), np.exp(b))
        case LogNormal():
            return LogNormal(a, np.exp(b))
        case StudentT():
            factor = np.array([[np.exp(v[2]), 0], [v[3], np.exp(v[4])]])
            dofs = np.exp(v[5]) if f.learn_dofs else f.dofs[0]
            return replace(f, means=a, scales=[factor @ factor.T], dofs=dofs)


@every_family
def test_density_agrees_with_scipy(family):
    X = draw(family, 50)
    if isinstance(family, Multinomial):
        X[:10, 0] += np.arange(10)  # totals may differ
    for k in range(2):
        assert_allclose(family.log_density(X)[:, k], scipy_log_density(family, k, X), rtol=1e-11)


@every_family
def test_m_step_finds_the_maximum_of_q(family):
    X, weights = draw(family, 150), np.random.default_rng(1).random((150, 1))
    weights *= Mixture([0.9, 0.1], family).responsibilities(X)[:, :1]
    fitted = family.select([0])
    # Student's M step is one round of an iteration, whose limit is the maximum.
    for _ in range(150 if isinstance(family, StudentT) else 1):
        fitted = m_step(fitted, X, weights)

    def loss(candidate):
        return -np.average(candidate.log_density(X), weights=weights)

    size = fitted.n_parameters
    best = optimize.minimize(lambda v: loss(from_free(family, v)), np.zeros(size), tol=1e-6)
    assert_allclose(loss(fitted), best.fun, atol=1e-8, rtol=0)
    assert_allclose(fitted.means, from_free(family, best.x).means, atol=1e-3)


@every_family
@pytest.mark.parametrize("seed", range(3))
def test_the_likelihood_never_falls(family, seed):
    X = draw(family, 200, seed)
    guess = m_step(family, X, np.random.default_rng(seed).dirichlet([0.3, 0.3], 200))
    history = [step.objective for step in islice(em.steps(Mixture([0.5, 0.5], guess), X), 40)]
    assert np.diff(history).min() > -1e-9
    assert history[-1] > history[0] + 0.01


@every_family
def test_samples_follow_the_distribution(family):
    X, labels = Mixture([0.4, 0.6], family).sample(20_000, 0)
    for k in range(2):
        for x, feature in zip(X[labels == k].T, scipy_features(family, k), strict=True):
            points = np.quantile(x, np.linspace(0.01, 0.99, 25), method="lower")
            assert_allclose((x[:, None] <= points).mean(axis=0), feature.cdf(points), atol=0.02)


@every_family
def test_blocks_and_weights_change_nothing(family):
    X, copies = draw(family, 60), np.random.default_rng(0).integers(4, size=60)
    start = Mixture([0.5, 0.5], family)
    repeated = next(em.steps(start, X.repeat(copies, axis=0))).after
    weighted = next(em.steps(start, Table(X, copies))).after
    shares = start.responsibilities(X) * copies[:, None]
    parts = [family.summarise(X[rows], shares[rows]) for rows in np.split(np.arange(60), [1, 25])]
    for fitted in weighted.components, family.maximise(reduce(merge, parts)):
        assert_allclose(fitted.log_density(X), repeated.components.log_density(X), rtol=1e-6)


@every_family
def test_a_component_without_weight_stays_put(family):
    X = draw(family, 40)
    fitted = m_step(family, X, np.tile([1.0, 0.0], (40, 1)))
    assert_allclose(fitted.log_density(X)[:, 1], family.log_density(X)[:, 1])


@pytest.mark.parametrize(("name", "family"), FAMILIES.items(), ids=FAMILIES)
def test_the_search_does_as_well_as_em_from_the_truth(name, family):
    X = draw(family, 300)
    template = family if name == "fixed_t" else family.select([0, 0])
    found = fit.mixture(X, template, n_starts=4, tol=1e-7, rng=0)
    assert found.objective > em.run(Mixture([0.4, 0.6], family), X).objective - 0.01


@pytest.mark.parametrize("name", [name for name in FAMILIES if name != "multinomial"])
def test_joint_is_marginal_times_conditional(name):
    model = Mixture([0.4, 0.6], FAMILIES[name])
    for a, b in draw(model.components, 3):
        parts = model.marginal(1).log_density([b]) + model.condition(1, b).log_density([a])
        assert_allclose(parts, model.log_density([[a, b]]))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[(name, value) for name in list(FAMILIES)[:5] for value in (-1, 0.5, 1e11)],
        ("binomial", 7),
        ("categorical", 2),
        ("exponential", -0.1),
        ("log_normal", 0),
    ],
)
def test_a_value_outside_the_support_is_named(name, value):
    model = Mixture([0.4, 0.6], FAMILIES[name])
    X = draw(model.components, 20)
    X[7, 0] = value
    for use in model.log_density, model.split, lambda X: fit.mixture(X, model.components):
        with pytest.raises(ValueError, match=f"needs .* column 0 contains {value:.12g}"):
            use(X)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Poisson([-1]), "negative"),
        (lambda: Exponential([-1]), "positive"),
        (lambda: Binomial([1.2], trials=3), "between"),
        (lambda: Binomial([0.2], trials=2.5), "whole"),
        (lambda: Multinomial([[0.2, 0.2]]), "add up"),
        (lambda: Categorical([[0.5, 0.5]], levels=[1]), "probability 0"),
        (lambda: Categorical.uniform(2, [3, 0]), "levels"),
        (lambda: NegativeBinomial([1], -1), "negative"),
        (lambda: LogNormal([1, 2], [1, 2, 3]), "shape"),
        (lambda: StudentT([0], dofs=np.nan), "positive"),
    ],
)
def test_bad_parameters_are_refused(make, words):
    with pytest.raises(ValueError, match=words):
        make()
