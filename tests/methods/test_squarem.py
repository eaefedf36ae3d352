from itertools import islice

import numpy as np
import pytest

from mixlib import Gaussian, Mixture, SingularCovariance, Table, datasets, em
from mixlib._data.blocks import Blocks
from mixlib.families.poisson import Poisson
from mixlib.methods import squarem
from mixlib.methods.parameters import to_vector

NOTICES = Table(*datasets.load("death_notices").X.T)
# The start of the vignette of R's SQUAREM package.
START = Mixture([0.4462944, 0.5537056], Poisson([5.3433981, 0.8713513]))


def settle(steps):
    for count, step in enumerate(islice(steps, 5000), 1):
        if np.linalg.norm((to_vector(step.after) - to_vector(step.before))[1:]) < 1e-8:
            return count, step
    raise AssertionError("the parameters did not settle")


def poisson_steps(*rates):
    models = [Mixture([1], Poisson([rate])) for rate in rates]
    return em.Step(*models[:2], 0.0), em.Step(*models[1:], 0.0)


def test_the_published_counts_come_back():
    assert settle(em.steps(START, NOTICES))[0] == pytest.approx(2909, abs=1)
    assert settle(squarem.steps(START, NOTICES, slack=1))[0] == pytest.approx(72, abs=9)


def test_the_published_optimum_comes_back():
    count, step = settle(squarem.steps(START, NOTICES))
    assert count < 200
    assert step.objective == pytest.approx(-1989.946, abs=5e-4)
    published = [0.6401146, 0.3598854, 2.6634044, 1.2560951]
    np.testing.assert_allclose(to_vector(step.after), published, atol=1e-5)


def test_the_safeguard_is_what_keeps_the_objective_from_falling():
    def worst_change(slack):
        steps = islice(squarem.steps(START, NOTICES, slack), 70)
        return np.diff([step.objective for step in steps]).min()

    assert worst_change(0) > -1e-9
    assert worst_change(np.inf) < -1e-4


def test_every_pass_over_the_data_is_counted():
    class Counted(Blocks):
        passes = 0

        def total(self, function):
            self.passes += 1
            return NOTICES.blocks(2).total(function)

    data = Counted()
    for count, _ in enumerate(islice(squarem.steps(START, data), 100), 1):
        assert data.passes == count


def test_a_geometric_sequence_is_solved_in_one_leap():
    leap, alpha = squarem.extrapolate(*poisson_steps(3 + 1, 3 + 0.9, 3 + 0.81), limit=100)
    assert alpha == pytest.approx(10)
    assert leap.components.means.item() == pytest.approx(3)


def test_a_leap_out_of_the_parameter_space_is_shortened():
    leap, alpha = squarem.extrapolate(*poisson_steps(-1 + 2, -1 + 1.8, -1 + 1.62), limit=100)
    assert 1 < alpha < 10
    assert 0 <= leap.components.means.item() < 0.62


def test_a_fixed_point_stays_put():
    run = squarem.run(Mixture([1], Poisson([2])), [1, 2, 3])
    assert run.converged
    assert run.model.components.means.item() == 2


def test_a_collapse_is_raised_as_in_plain_em():
    start = Mixture([0.5, 0.5], Gaussian([1, 8], [1, 4]))
    with pytest.raises(SingularCovariance):
        squarem.run(start, [0, 0.5, 1, 1.5, 2, 10])


def test_max_iter_limits_evaluations():
    run = squarem.run(START, NOTICES, max_iter=9)
    assert (run.n_iter, run.converged) == (9, False)
    assert run.objective >= run.history[-1]


def test_bad_settings_are_refused():
    with pytest.raises(ValueError, match="slack"):
        next(squarem.steps(START, NOTICES, slack=-1))
    with pytest.raises(ValueError, match="min_gain"):
        squarem.run(START, NOTICES, min_gain=np.nan)
