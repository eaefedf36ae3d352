from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import norm
from sklearn.metrics import adjusted_rand_score

from mixlib import Bernoulli, Gaussian, Mixture, em
from mixlib.models.potts import Potts, sweep

MEANS = np.array([0.0, 1.0, 2.5])
COMPONENTS = Gaussian(MEANS, [1.0, 1.0, 1.0])


def enumerate_labellings(image, coupling):
    """Every labelling of a tiny image, and its log joint before the prior is normalised."""
    Z = np.array(list(product(range(3), repeat=image.size))).reshape(-1, *image.shape)
    agreeing = (Z[:, 1:] == Z[:, :-1]).sum((1, 2)) + (Z[:, :, 1:] == Z[:, :, :-1]).sum((1, 2))
    return Z, norm.logpdf(image, MEANS[Z]).sum((1, 2)) + coupling * agreeing


def bound_by_enumeration(q, Z, log_joint):
    log_q = np.log(q[(*np.indices(Z.shape[1:]), Z)]).sum((1, 2))
    return np.exp(log_q) @ (log_joint - log_q)


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (4, 1), (2, 3), (3, 2)])
@pytest.mark.parametrize("coupling", [0.4, 2.0])
def test_the_objective_is_the_bound_summed_over_every_labelling(shape, coupling):
    image = np.random.default_rng(0).normal(1, 1.5, shape)
    q, objective = Potts(COMPONENTS, coupling).infer(image[:, :, None])
    Z, log_joint = enumerate_labellings(image, coupling)
    assert objective == pytest.approx(bound_by_enumeration(q, Z, log_joint))
    assert objective <= logsumexp(log_joint) + 1e-12


def test_where_sweeps_settle_no_nearby_q_has_a_higher_bound():
    rng = np.random.default_rng(1)
    image, q = rng.normal(1, 1.5, (2, 3)), np.full((2, 3, 3), 1 / 3)
    for _ in range(200):
        q = sweep(q, norm.logpdf(image[:, :, None], MEANS), 1.0)
    Z, log_joint = enumerate_labellings(image, 1.0)
    nearby = softmax(np.log(q) + rng.normal(0, 1e-3, (30, *q.shape)), axis=3)
    best = bound_by_enumeration(q, Z, log_joint)
    assert all(bound_by_enumeration(other, Z, log_joint) < best for other in nearby)


def test_without_coupling_it_is_a_mixture_with_equal_weights():
    image = np.random.default_rng(2).normal(1, 1.5, (6, 7))
    step = next(em.steps(Potts(COMPONENTS, 0), image))
    plain = next(em.steps(Mixture(np.full(3, 1 / 3), COMPONENTS), image.ravel()))
    assert step.objective - image.size * np.log(3) == pytest.approx(plain.objective)
    np.testing.assert_allclose(step.after.components.means, plain.after.components.means)


@pytest.mark.parametrize("coupling", [0.5, 2.0, 10.0])
def test_the_objective_never_falls_even_from_a_chequered_start(coupling):
    # From this start, updating all the pixels at once would make them swap labels for ever.
    image = np.random.default_rng(3).normal(0, 1, (12, 12))
    q = np.array([[0.6, 0.4], [0.4, 0.6]])[np.indices(image.shape).sum(axis=0) % 2]
    start = Potts(Gaussian([-0.1, 0.1], [1, 1], tied=True), coupling, q)
    run = em.run(start, image, min_gain=-np.inf, max_iter=25)
    assert np.diff([*run.history, run.objective]).min() > -1e-8
    assert run.objective > run.history[0]


def test_it_recovers_regions_and_their_colours():
    regions = (np.indices((30, 40))[1] > 24).astype(int)
    colours = np.array([[0.0, 1.0], [1.0, 0.0]])
    image = np.random.default_rng(4).normal(colours[regions], 0.8)
    start = Gaussian([[0.3, 0.7], [0.7, 0.3]], [np.eye(2)] * 2)
    alone, coupled = (em.run(Potts(start, c), image, max_iter=30).model for c in (0, 1.5))
    assert np.mean(alone.q.argmax(axis=2) == regions) < 0.85
    assert np.mean(coupled.q.argmax(axis=2) == regions) > 0.98
    np.testing.assert_allclose(coupled.components.means, colours, atol=0.15)


ROW, COLUMN = np.indices((48, 48))
SCENES = {
    "disc": 1 * (np.hypot(ROW - 24, COLUMN - 24) < 11),
    "spot": 1 * (np.hypot(ROW - 14, COLUMN - 24) < 7),
    "three": 1 * (np.hypot(ROW - 14, COLUMN - 14) < 10) + 2 * (ROW > 32),
}


@pytest.mark.parametrize("D", [1, 3])
@pytest.mark.parametrize("scene", SCENES)
def test_it_finds_faint_regions_from_spikes_and_a_wide_component(scene, D):
    regions, K = SCENES[scene], SCENES[scene].max() + 1
    image = np.random.default_rng(0).normal(regions[:, :, None] / D**0.5, 1, (48, 48, D))
    spikes = Gaussian(MEANS[:K, None] * np.ones(D), [v * np.eye(D) for v in (1.2, 0.01, 0.01)[:K]])
    run = em.run(Potts(spikes, 1), image, min_gain=0.01)
    assert adjusted_rand_score(regions.ravel(), run.model.q.argmax(axis=2).ravel()) > 0.7
    assert np.diff(run.history).min() > -1e-8


@pytest.mark.parametrize("seed", range(3))
def test_a_good_start_keeps_its_narrow_stripes_and_the_meaning_of_its_labels(seed):
    stripes = COLUMN // 6 % 2
    image = np.random.default_rng(seed).normal(1 - stripes, 1)
    model = em.run(Potts(Gaussian([1, 0], [1, 1]), 1), image, min_gain=0.01).model
    assert np.mean(model.q.argmax(axis=2) == stripes) > 0.87


def test_a_given_q_is_the_only_start():
    image, even = np.random.default_rng(0).normal(SCENES["disc"], 1), np.full((48, 48, 3), 1 / 3)
    start = Potts(COMPONENTS, 1, even)
    expected = sweep(even, norm.logpdf(image[:, :, None], MEANS), 1)
    np.testing.assert_allclose(next(em.steps(start, image)).after.q, expected)


@pytest.mark.parametrize("shape", [(20, 30), (24, 16)])
def test_a_fitted_model_does_not_carry_its_labels_over_to_another_image(shape):
    rng = np.random.default_rng(5)
    first, second = np.indices((20, 30))[1] > 14, np.indices(shape)[0] > 9
    fitted = em.run(Potts(Gaussian([0, 1], [0.4, 0.4]), 3), rng.normal(first, 0.6)).model
    again = em.run(fitted, rng.normal(second, 0.6)).model
    assert np.mean(again.q.argmax(axis=2) == second) > 0.95


def test_a_run_on_the_same_image_continues_where_the_last_one_stopped():
    image, start = np.random.default_rng(6).normal(1, 1.5, (12, 12)), Potts(COMPONENTS, 0.5)
    resumed = em.run(em.run(start, image, max_iter=2).model, image.copy(), max_iter=2)
    np.testing.assert_allclose(resumed.history, em.run(start, image, max_iter=4).history[2:])


def test_a_label_that_a_pixel_rules_out_leaves_the_objective_finite():
    run = em.run(Potts(Bernoulli([[0.0], [1.0]]), 1.0), [[0, 0, 1], [0, 1, 1]])
    assert run.objective == pytest.approx(4, abs=1e-6)  # four of the seven pairs agree


@pytest.mark.parametrize(
    ("coupling", "q", "image", "message"),
    [
        (-1, None, np.ones((2, 2)), "0 or more"),
        ([1, 2], None, np.ones((2, 2)), "one number"),
        (1, np.ones((2, 2, 3)), np.ones((2, 2)), "add up to 1"),
        (1, np.full((4, 3), 1 / 3), np.ones((2, 2)), "q must have shape"),
        (1, np.full((2, 3, 3), 1 / 3), np.ones((2, 2)), "q is for"),
        (1, None, np.ones(4), "image must have shape"),
        (1, None, np.ones((2, 2, 3)), "image must have shape"),
        (1, None, np.ones((0, 2)), "image"),
        (1, None, [[1, np.nan]], "image"),
    ],
)
def test_bad_input_is_named(coupling, q, image, message):
    with pytest.raises(ValueError, match=message):
        em.run(Potts(COMPONENTS, coupling, q), image)


def test_a_whole_mixture_is_not_taken_for_its_components():
    with pytest.raises(ValueError, match=r"keeps its own in \.components"):
        Potts(Mixture(np.full(3, 1 / 3), COMPONENTS), 1)
