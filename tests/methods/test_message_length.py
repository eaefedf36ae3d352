"""Minimum message length: its criterion, its M step, and the mixtures that it recovers."""

from itertools import islice, pairwise

import numpy as np
import pytest
from scipy import optimize, special, stats

from mixlib import DiagonalGaussian, Gaussian, Mixture, SingularCovariance, Table, datasets, em
from mixlib._data.rows import RowBlocks, Rows
from mixlib.families.poisson import Poisson
from mixlib.methods.message_length import MessageLength, prune, scattered

BARS = Mixture([1 / 3] * 3, Gaussian([[0, -2], [0, 0], [0, 2]], [np.diag([2, 0.2])] * 3))
UNEQUAL = Mixture([0.6, 0.3, 0.1], Gaussian([0, 6, 12], [1, 2, 0.5]))
SINGLE = Mixture([1], Gaussian([[0, 0]], [[[1, 0.6], [0.6, 1]]]))


def first_step(mixture, data):
    return next(em.steps(MessageLength.of(mixture, data), data))


def test_the_length_is_the_one_that_the_authors_program_computes():
    X, _ = BARS.sample(200, rng=0)
    mixture = Mixture([0.2, 0.3, 0.5], BARS.components)
    bells = zip(mixture.components.means, mixture.components.covariances, strict=True)
    density = mixture.weights @ [stats.multivariate_normal(*bell).pdf(X) for bell in bells]
    expected = -np.log(density).sum() + 2.5 * np.log(mixture.weights).sum() + 3 * 3 * np.log(200)
    assert -first_step(mixture, X).objective == pytest.approx(expected)


@pytest.mark.parametrize(
    ("components", "own", "shared"),
    [
        (Gaussian(np.eye(3)[:2], [np.eye(3)] * 2), 9, 0),
        (Gaussian(np.eye(3)[:2], [np.eye(3)] * 2, tied=True), 3, 6),
        (DiagonalGaussian(np.eye(3)[:2], [1, 1]), 6, 0),
        (DiagonalGaussian(np.eye(3)[:2], [1, 1], spherical=True), 4, 0),
    ],
)
def test_shared_parameters_rest_on_all_the_rows(components, own, shared):
    mixture = Mixture([0.25, 0.75], components)
    model = MessageLength.of(mixture, mixture.sample(40, rng=0)[0])
    assert model.n_own == own
    assert 2 * model.parameter_length == pytest.approx(
        own * np.log(10 * 30) + (2 + shared) * np.log(40)
    )


def test_the_new_weights_maximise_the_penalised_q():
    X, _ = BARS.sample(30, rng=1)
    counts = BARS.responsibilities(X).sum(axis=0)

    def loss(logits):
        weights = special.softmax(logits)
        length = MessageLength(Mixture(weights, BARS.components), 30, 5).parameter_length
        return length - counts @ np.log(weights)

    best = special.softmax(optimize.minimize(loss, np.zeros(3)).x)
    assert first_step(BARS, X).after.mixture.weights == pytest.approx(best, abs=1e-5)


def test_the_message_never_lengthens_between_removals():
    X, _ = BARS.sample(200, rng=0)
    steps = list(islice(em.steps(MessageLength.of(scattered(X, 12, 0), X), X), 150))
    assert steps[-1].after.mixture.n_components < 10
    for step, following in pairwise(steps):
        if step.after.mixture.n_components == step.before.mixture.n_components:
            assert following.objective >= step.objective - 1e-9


@pytest.mark.slow
@pytest.mark.parametrize(("truth", "N"), [(BARS, 900), (UNEQUAL, 600), (SINGLE, 300)])
def test_known_mixtures_come_back_over_many_seeds(truth, N):
    recovered = 0
    for seed in range(20):
        X, _ = truth.sample(N, rng=seed)
        found = prune(scattered(X, 10, seed), X, min_gain=0.02).best.mixture
        if found.n_components == truth.n_components:
            order = found.components.means[:, -1].argsort()
            recovered += np.allclose(
                found.components.means[order], truth.components.means, atol=0.4
            ) and np.allclose(found.weights[order], truth.weights, atol=0.07)
    assert recovered >= 17


def test_a_small_real_group_outlasts_the_halves_of_a_large_one():
    X, _ = Mixture([0.9, 0.1], Gaussian([0, 10], [1, 1])).sample(2000, rng=0)
    start = Mixture([0.45, 0.45, 0.1], Gaussian([-0.1, 0.1, 10], [1, 1, 1]))
    three, two, _ = prune(start, X, min_gain=0.1).stages
    assert three.mixture.weights.argmin() == 2
    assert two.mixture.components.means.ravel() == pytest.approx([0, 10], abs=0.2)


def test_another_family_is_pruned_too():
    X, _ = Mixture([0.5, 0.5], Poisson([2, 20])).sample(500, rng=0)
    found = prune(Mixture([0.2] * 5, Poisson([1, 3, 9, 18, 27])), X).best.mixture
    assert np.sort(found.components.means.ravel()) == pytest.approx([2, 20], rel=0.1)


def test_components_that_are_all_short_of_rows_do_not_all_die():
    truth = Mixture([0.5, 0.5], Gaussian([[0] * 6, [6] * 6], [np.eye(6)] * 2))
    X, _ = truth.sample(200, rng=0)
    start = scattered(X, 60, 0)
    assert start.responsibilities(X).sum(axis=0).max() < 27 / 2
    assert first_step(start, X).after.mixture.n_components == 59
    assert prune(start, X).best.mixture.n_components >= 2


def test_the_last_component_survives_without_the_fee():
    X = np.random.default_rng(0).normal(size=(10, 6))
    (stage,) = prune(scattered(X, 3, 0), X).stages
    assert stage.mixture.components.means[0] == pytest.approx(X.mean(axis=0))


def test_a_component_that_collapses_onto_repeated_rows_is_removed():
    X = np.append(np.random.default_rng(0).normal(size=100), [5.0] * 8)
    start = Mixture([0.9, 0.1], Gaussian([0, 5], [1, 1e-4]))
    with pytest.raises(SingularCovariance):
        em.run(start, X)
    assert prune(start, X).best.mixture.components.covariances.ravel() == pytest.approx([X.var()])


def test_a_spurious_component_does_not_win():
    X = datasets.load("faithful").X
    pruning = prune(scattered(X, 10, 0), X)
    assert min(pruning.stages, key=lambda stage: stage.length).spurious
    assert not pruning.best.spurious


def test_units_do_not_matter():
    X, _ = BARS.sample(300, rng=0)
    plain, scaled = (prune(scattered(Y, 6, 0), Y).best for Y in (X, X * [1e6, 1e-3] + [1e7, 0]))
    assert scaled.mixture.weights == pytest.approx(plain.mixture.weights)
    assert scaled.length == pytest.approx(plain.length + 300 * np.log(1e3))


def test_a_weight_counts_as_repeated_rows():
    X, _ = BARS.sample(150, rng=0)
    copies, start = np.arange(150) % 3, scattered(X, 5, 0)
    weighted, repeated = prune(start, Table(X, copies)), prune(start, X.repeat(copies, axis=0))
    assert [s.length for s in weighted.stages] == pytest.approx([s.length for s in repeated.stages])


def test_the_parameters_are_paid_for_once_however_many_blocks_there_are():
    X, _ = BARS.sample(100, rng=0)
    in_blocks = next(em.steps(MessageLength.of(BARS, X), RowBlocks(Rows(X), 30)))
    assert in_blocks.objective == pytest.approx(first_step(BARS, X).objective)


def test_a_component_of_no_weight_costs_nothing():
    X, _ = BARS.sample(100, rng=0)
    step = first_step(Mixture([0.5, 0, 0.5], BARS.components), X)
    assert step.before.mixture.n_components == 2
    assert np.isfinite(step.objective)


def test_a_stage_says_when_it_ran_out_of_steps():
    X, _ = BARS.sample(300, rng=0)
    assert not prune(scattered(X, 4, 0), X, max_iter=2).stages[0].converged


@pytest.mark.parametrize(
    ("X", "K", "message"),
    [
        ([[1, 5], [2, 5], [3, 5]], 2, "column 1 of X is constant"),
        ([1, 1, 2, 2], 3, "distinct rows"),
        ([1, 2, np.nan], 2, "NaN"),
        ([1, 2, 3], 0, "whole number"),
        (np.arange(1000), 501, "at most 500"),
    ],
)
def test_a_bad_start_is_refused(X, K, message):
    with pytest.raises(ValueError, match=message):
        scattered(X, K)


def test_collinear_columns_are_an_error():
    X = np.random.default_rng(0).normal(size=(50, 1)) * [1, 2]
    with pytest.raises(SingularCovariance):
        prune(scattered(X, 3, 0), X)
