import warnings
from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest
from scipy import integrate, linalg, optimize, special, stats
from scipy.spatial.transform import Rotation

from mixlib import em
from mixlib._data.rows import RowBlocks, Rows
from mixlib.models.drift_noise import Noise
from mixlib.models.point_drift import start
from mixlib.models.rigid_motion import best_rotation, radius
from mixlib.models.watson import Watson, best_concentration, integrals, unit_vectors
from mixlib.table import Table

with warnings.catch_warnings():
    warnings.simplefilter("ignore", SyntaxWarning)
    import pycpd


def curve(t, D):
    r = 1 + 0.3 * np.cos(2 * t) + 0.25 * np.sin(3 * t)
    return np.column_stack([r * np.cos(t), r * np.sin(t), 0.6 * np.sin(2 * t + 1)])[:, :D]


def angles(K):
    return np.linspace(0, 2 * np.pi, K, endpoint=False)


def turn_by(vector):
    if len(vector) == 1:
        return Rotation.from_rotvec([0, 0, vector[0]]).as_matrix()[:2, :2]
    return Rotation.from_rotvec(vector).as_matrix()


def random_rotation(D, angle, rng):
    return turn_by(angle * unit_vectors(rng.normal(size=(1, 1 if D == 2 else 3)))[0])


def bend(points):
    return points + 0.2 * np.sin(1.5 * np.roll(points, 1, axis=1))


def measure(points, rng, noise=0.02):
    """Shuffle noisy points among outliers, which make up a fifth of the result."""
    strays = rng.uniform(points.min(0), points.max(0), (len(points) // 4, points.shape[1]))
    return rng.permutation(np.vstack([points + rng.normal(0, noise, points.shape), strays]))


def distance(a, b):
    return np.sqrt(((a - b) ** 2).sum(axis=1).mean())


def after(model, X, n_steps):
    return list(islice(em.steps(model, X), n_steps))[-1].after


def settle(model, X):
    return em.run(model, X, min_gain=0.01).model


def problem(D, directions, noise=0.05):
    rng = np.random.default_rng(D)
    Y, R = curve(angles(20), D), random_rotation(D, 0.3, rng)
    X = measure(bend(Y) @ R.T, rng, noise)
    if directions is None:
        return Y, X, None
    axes = unit_vectors(rng.normal(size=Y.shape))
    nearest = ((X[:, None] - bend(Y) @ R.T) ** 2).sum(axis=2).argmin(axis=1)
    seen = (axes[nearest] @ R.T + rng.normal(0, 0.2, X.shape)) * rng.choice([-3, 2], (len(X), 1))
    return Y, np.hstack([X, seen]), Watson(axes, tangents=directions == "tangents")


def variant(Y, X, motion, **options):
    model = start(Y, X, learn_scale=motion == "scaled", **options)
    return model.flexible() if motion == "warp" else model


MOTIONS, DIRECTIONS = ["rigid", "scaled", "warp"], [None, "normals", "tangents"]


@pytest.mark.parametrize(("D", "scale"), list(product([2, 3], [1, 2.5])))
def test_recovers_rigid_motions_among_outliers(D, scale):
    Y = curve(angles(40), D)
    for seed in range(15):
        rng = np.random.default_rng(seed)
        R, shift = random_rotation(D, 0.6, rng), rng.normal(0, 50, D)
        X = measure(scale * Y @ R.T + shift, rng)
        fit = em.run(start(Y, X, learn_scale=scale != 1), X, min_gain=1e-4).model.motion
        assert np.abs(fit.rotation - R).max() < 0.02
        assert np.abs(fit.shift - shift).max() < 0.02
        assert fit.scale == pytest.approx(scale, abs=0.02)


@pytest.mark.parametrize("D", [2, 3])
@pytest.mark.parametrize("resampled", [False, True])
@pytest.mark.parametrize(
    ("template", "scan"), [((0, 6.3), (1, 3)), ((1, 3.5), (0, 6.3)), ((0, 4), (2, 6))]
)
def test_aligned_scans_that_overlap_in_part_keep_their_pose(template, scan, resampled, D):
    rng = np.random.default_rng(0)
    t, other = rng.uniform(0, 2 * np.pi, (2, 200))
    s = other if resampled else t
    Y = curve(t[(template[0] < t) & (t < template[1])], D)
    X = rng.normal(curve(s[(scan[0] < s) & (s < scan[1])], D), 0.005)
    assert distance(settle(start(Y, X), X).motion.moved, Y) < (0.08 if resampled else 0.01)


def test_a_shape_that_merely_crosses_the_template_is_still_turned():
    Y = curve(angles(60), 2)
    for seed in range(10):
        rng = np.random.default_rng(seed)
        truth = Y @ random_rotation(2, 0.5, rng).T + rng.normal(0, 0.5, 2)
        X = measure(truth, rng)
        assert distance(settle(start(Y, X), X).motion.moved, truth) < 0.02


def test_chance_matches_in_clutter_do_not_hold_the_given_pose():
    Y = curve(angles(60), 2)
    for seed in range(10):
        rng = np.random.default_rng(seed)
        part = rng.normal(Y[::3] @ turn_by([0.5]).T + [0.7, 0.5], 0.03)
        X = np.vstack([part, rng.uniform(part.min(0), part.max(0), (80, 2))])
        assert start(Y, X, learn_outliers=True).motion.shift.any()


@pytest.mark.parametrize(("D", "decimals"), list(product([2, 3], [2, 3])))
def test_a_rounded_rotation_becomes_the_nearest_true_one(D, decimals):
    Y = curve(angles(8), D)
    for seed in range(10):
        R = random_rotation(D, 0.3 * seed, np.random.default_rng(seed))
        taken = start(Y, Y + 50, rotation=R.round(decimals)).motion.rotation
        np.testing.assert_allclose(taken, linalg.polar(R.round(decimals))[0], atol=1e-12)


@pytest.mark.parametrize("learn_outliers", [False, True])
def test_a_free_scale_does_not_shrink_an_open_curve_onto_part_of_itself(learn_outliers):
    for seed in range(10):
        t = np.random.default_rng(seed).uniform(0, 3, 60)
        Y = np.column_stack([t, t**2 / 3])
        X = 1.5 * Y @ [[0.8, 0.6], [-0.6, 0.8]] + [5, 1]
        fit = em.run(start(Y, X, learn_scale=True, learn_outliers=learn_outliers), X).model
        np.testing.assert_allclose(fit.motion.moved, X, atol=1e-4)


@pytest.mark.parametrize("D", [2, 3])
def test_recovers_a_warp_at_points_it_never_saw(D):
    Y, unseen = curve(angles(40), D), curve(angles(40) + 0.07, D)
    for seed in range(8):
        X = measure(bend(Y), np.random.default_rng(seed), noise=0.01)
        rigid, warp = (settle(variant(Y, X, m), X).motion for m in ("rigid", "warp"))
        assert distance(warp(unseen), bend(unseen)) < 0.02
        assert distance(rigid(unseen), bend(unseen)) > 0.1
    np.testing.assert_allclose(warp(Y), warp.moved, atol=1e-8)


def test_slow_cooling_keeps_evenly_spaced_points_from_slipping():
    Y, errors = curve(angles(40), 2), []
    for seed in range(100, 108):
        rng = np.random.default_rng(seed)
        truth = Y + 0.2 * np.sin(1.5 * Y[:, ::-1] + rng.uniform(0, 2 * np.pi, 2))
        X = measure(truth, rng, noise=0.01)
        models = start(Y, X).flexible(), start(Y, X).flexible(cooling=0)
        errors.append([distance(settle(model, X).motion.moved, truth) for model in models])
    slow, fast = (np.array(errors) > 0.02).sum(axis=0)
    assert slow <= 1 and fast >= 4


def test_slow_cooling_does_not_write_off_clean_points():
    Y = curve(angles(40), 2)
    X = bend(Y) + np.random.default_rng(0).normal(0, 0.01, Y.shape)
    fit = settle(start(Y, X, learn_outliers=True).flexible(), X)
    assert fit.outliers < 0.01
    assert distance(fit.motion.moved, bend(Y)) < 0.02


def test_learns_the_share_of_outliers_and_the_concentration():
    rng = np.random.default_rng(0)
    Y, own = curve(angles(20), 2), rng.uniform(0, np.pi, 20)
    k = rng.integers(20, size=1400)
    # In the plane, twice a Watson angle is von Mises with half the concentration.
    seen = np.r_[own[k] + rng.vonmises(0, 12 / 2, 1400) / 2, rng.uniform(0, np.pi, 600)]
    X = np.vstack([Y[k] + rng.normal(0, 0.05, (1400, 2)), rng.uniform(-2, 2, (600, 2))])
    X = np.column_stack([X, np.cos(seen), np.sin(seen)])
    watson = Watson(np.column_stack([np.cos(own), np.sin(own)]))
    fit = em.run(start(Y, X, outliers=0.05, learn_outliers=True, watson=watson), X).model
    assert fit.outliers == pytest.approx(0.3, abs=0.02)
    assert fit.watson.concentration == pytest.approx(12, rel=0.1)
    assert fit.responsibilities(X)[1400:, -1].mean() > 0.9


@pytest.mark.parametrize("D", [2, 3])
def test_rigid_steps_match_pycpd(D):
    Y, X, _ = problem(D, None)
    # pycpd starts from the identity, and takes the outliers' volume to be N.
    theirs = pycpd.RigidRegistration(X=X, Y=Y, w=0.2)
    model = start(Y, X, learn_scale=True)
    motion = replace(model.motion, scale=1.0, shift=np.zeros(D))
    model = replace(model, motion=motion, noise=Noise(theirs.sigma2), log_volume=np.log(len(X)))
    model = replace(model, wide_variance=np.inf)  # it learns the scale from the first step
    for step in islice(em.steps(model, X), 12):
        theirs.iterate()
        np.testing.assert_allclose(step.before.responsibilities(X)[:, :-1], theirs.P.T, atol=1e-9)
        np.testing.assert_allclose(step.after.motion.moved, theirs.TY, atol=1e-9)
        assert step.after.noise.variance == pytest.approx(theirs.sigma2)


@pytest.mark.parametrize("D", [2, 3])
def test_non_rigid_steps_match_pycpd(D):
    Y, X, _ = problem(D, None)
    model = replace(start(Y, X).flexible(0.8, 3, cooling=0), log_volume=np.log(len(X)))
    theirs = pycpd.DeformableRegistration(
        X=X, Y=model.motion.moved, w=0.2, beta=0.8 * radius(Y), alpha=3 / radius(Y) ** 2
    )
    for step in islice(em.steps(model, X), 12):
        theirs.iterate()
        np.testing.assert_allclose(step.after.motion.moved, theirs.TY, atol=1e-7)
        assert step.after.noise.variance == pytest.approx(theirs.sigma2)
        penalty = theirs.alpha / 2 * np.trace(theirs.W.T @ theirs.G @ theirs.W)
        assert step.after.motion.penalty == pytest.approx(penalty)


@pytest.mark.parametrize(
    ("D", "motion", "dofs", "directions"), list(product([2, 3], MOTIONS, [np.inf, 3], DIRECTIONS))
)
def test_every_variant_climbs_to_a_point_of_zero_gradient(D, motion, dofs, directions):
    Y, X, watson = problem(D, directions)
    model = variant(Y, X, motion, dofs=dofs, watson=watson, learn_outliers=True)
    if motion == "warp":
        # So few points would let a supple warp pass through them all.
        model = replace(model, motion=replace(model.motion, precision=1000.0))
    run = em.run(model, X, min_gain=1e-7)
    assert run.converged
    assert np.diff(run.history).min() > -1e-9
    fit, rng = run.model, np.random.default_rng(0)
    spin, slide = rng.normal(size=1 if D == 2 else 3), rng.normal(size=D)

    def nudged(h):
        m = fit.motion
        yield replace(fit, noise=replace(fit.noise, variance=fit.noise.variance * (1 + h)))
        yield replace(fit, outliers=fit.outliers * (1 + h))
        if watson:
            concentration = fit.watson.concentration * (1 + h)
            yield replace(fit, watson=replace(watson, concentration=concentration))
        if motion == "warp":
            push = np.random.default_rng(1).normal(size=m.coefficients.shape)
            yield replace(fit, motion=replace(m, coefficients=m.coefficients + h * push))
        else:
            yield replace(fit, motion=replace(m, rotation=turn_by(h * spin) @ m.rotation))
            yield replace(fit, motion=replace(m, shift=m.shift + h * slide))
        if motion == "scaled":
            yield replace(fit, motion=replace(m, scale=m.scale + h))

    for up, down in zip(nudged(1e-6), nudged(-1e-6), strict=True):
        above, below = (model.infer(Rows(X))[1] + model.log_prior() for model in (up, down))
        assert abs(above - below) / 2e-6 < 0.1


def test_best_rotation_matches_an_optimiser_even_where_a_reflection_would_win():
    for seed, sign in product(range(3), [1, -1]):
        H = np.random.default_rng(seed).normal(size=(3, 3)) * sign
        best = optimize.minimize(lambda v, H=H: -np.vdot(turn_by(v), H), np.full(3, 0.1))
        np.testing.assert_allclose(best_rotation(H), turn_by(best.x), atol=1e-3)


def test_directions_alone_can_fix_the_rotation():
    # Every point of a ring is alike, but for the direction that it carries.
    t = angles(60)
    Y, R = np.column_stack([np.cos(t), np.sin(t)]), turn_by([0.4])
    watson = Watson(np.tile([1, 0], (60, 1)))
    noise = np.random.default_rng(0).normal(0, 0.05, (60, 4))
    X = np.hstack([Y @ R.T, watson.directions @ R.T]) + noise
    directed = em.run(start(Y, X, watson=watson), X).model
    blind = em.run(start(Y, X[:, :2]), X[:, :2], max_iter=100).model
    assert np.abs(directed.motion.rotation - R).max() < 0.02
    assert np.abs(blind.motion.rotation - R).max() > 0.2


def test_a_warp_carries_tangents_along_and_keeps_normals_at_right_angles():
    Y, X, _ = problem(3, None)
    warp = after(start(Y, X, rotation=turn_by([0.1, 0.2, 0])).flexible(), X, 15).motion
    tangents, other = np.random.default_rng(0).normal(size=(2, *Y.shape))
    carried = unit_vectors(warp(Y + 1e-4 * tangents) - warp(Y - 1e-4 * tangents))
    np.testing.assert_allclose(warp.turn(Watson(tangents, tangents=True)), carried, atol=1e-5)
    normals = warp.turn(Watson(np.cross(tangents, other)))
    np.testing.assert_allclose(np.vecdot(normals, carried), 0, atol=1e-5)


@pytest.mark.parametrize("concentration", [0, 1e-3, 0.5, 2, 5, 39, 41, 1e3, 1e7])
def test_watson_normaliser_and_m_step_match_scipy(concentration):
    root = np.sqrt(max(concentration, 1e-30))
    exact = {2: special.i0e(concentration / 2), 3: special.dawsn(root) / root}
    for D in (2, 3):
        log_normaliser, mean, _ = integrals(concentration, D)
        assert log_normaliser == pytest.approx(np.log(exact[D]), abs=1e-10)
        if concentration < 100:
            ratio = special.hyp1f1(1.5, D / 2 + 1, concentration) / D
            assert 1 - mean == pytest.approx(ratio / special.hyp1f1(0.5, D / 2, concentration))
        assert best_concentration(mean, D) == pytest.approx(concentration, rel=1e-8, abs=1e-8)
        assert best_concentration(0.9, D) == 0


@pytest.mark.parametrize("D", [2, 3])
def test_student_noise_is_a_gaussian_with_a_latent_scale(D):
    noise, x = Noise(0.3, dofs=2.5), np.full(D, 0.7)
    exact = stats.multivariate_t(np.zeros(D), 0.3, df=2.5).logpdf(x)
    assert noise.log_density(x @ x, D) == pytest.approx(exact)

    def joint(u):
        return u ** (D / 2 + 2.5 / 2 - 1) * np.exp(-u * (x @ x / 0.3 + 2.5) / 2)

    mean = integrate.quad(lambda u: u * joint(u), 0, 60)[0] / integrate.quad(joint, 0, 60)[0]
    assert noise.expected_scales(x @ x, D) == pytest.approx(mean)


@pytest.mark.parametrize(("motion", "unit"), list(product(MOTIONS, [1e-9, 1e9])))
def test_units_and_origins_do_not_matter(motion, unit):
    Y, X, watson = problem(3, "normals")
    other = np.hstack([unit * (X[:, :3] + 1e5), X[:, 3:]])
    plain = after(variant(Y, X, motion, watson=watson, dofs=4), X, 15)
    moved = after(variant(unit * (Y - 1e4), other, motion, watson=watson, dofs=4), other, 15)
    np.testing.assert_allclose(moved.motion.moved / unit - 1e5, plain.motion.moved, atol=1e-6)
    np.testing.assert_allclose(moved.responsibilities(other), plain.responsibilities(X), atol=1e-5)


@pytest.mark.parametrize(("motion", "directed"), list(product(MOTIONS, [False, True])))
def test_an_exact_match_ends_cleanly(motion, directed):
    Y, _, watson = problem(2, "normals" if directed else None)
    R = turn_by([0.2])
    X = np.hstack([Y @ R.T + 3, watson.directions @ R.T]) if directed else Y @ R.T + 3
    model = variant(Y, X, motion, watson=watson)
    if motion == "warp" and directed:
        # The bumps cannot make both exact. Slow cooling picks the directions, and fast the points.
        assert distance(em.run(model, X).model.motion.moved, X[:, :2]) < 1e-3
        model = replace(model, cooling=0)
    run = em.run(model, X)
    assert run.converged and run.n_iter < (200 if motion == "warp" else 100)
    # The largest concentration multiplies the rounding of every squared cosine by 1e8.
    rounding = 4 * len(X) * 1e8 * np.finfo(float).eps if directed else 0
    assert np.diff(run.history).min() > -1e-6 - rounding
    assert run.model.noise.variance == run.model.least_variance
    np.testing.assert_allclose(run.model.motion.moved, X[:, :2], atol=1e-6)
    assert em.run(replace(run.model, learn_outliers=True), X).model.outliers < 1e-12


def test_a_flat_shape_in_space_is_not_taken_for_outliers():
    Y, R = curve(angles(40), 3) * [1, 1, 0], turn_by([0, 0, 0.4])
    X = measure(Y @ R.T, np.random.default_rng(0), noise=0.05) * [1, 1, 0]
    fit = em.run(start(Y, X, learn_outliers=True), X).model
    assert fit.outliers < 0.3
    assert distance(fit.motion.moved, Y @ R.T) < 0.15


@pytest.mark.parametrize("motion", MOTIONS)
def test_one_wild_reading_changes_nothing(motion):
    Y, X, _ = problem(2, None)
    wild = np.vstack([X, [99999, 99999]])
    plain, disturbed = (after(variant(Y, rows, motion), rows, 20) for rows in (X, wild))
    np.testing.assert_allclose(disturbed.motion.moved, plain.motion.moved, atol=1e-8)


def test_blocks_and_weights_give_the_same_step():
    Y, X, watson = problem(2, "tangents")
    model = after(start(Y, X, watson=watson, learn_outliers=True).flexible(), X, 8)
    copies = np.arange(len(X)) % 3
    repeated = np.repeat(X, copies, axis=0)
    whole = next(em.steps(model, repeated))
    for data in (RowBlocks(Rows(repeated), 2), Table(X, copies)):
        step = next(em.steps(model, data))
        assert step.objective == pytest.approx(whole.objective)
        assert step.after.outliers == pytest.approx(whole.after.outliers)
        np.testing.assert_allclose(step.after.motion.moved, whole.after.motion.moved)


RING, MANY = curve(angles(8), 2), curve(angles(2001), 2)
PAIRS = np.hstack([RING, RING])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: start(RING, PAIRS), "the template has 2 column"),
        (lambda: start(RING, RING, watson=Watson(RING)), "a point and a direction"),
        (lambda: start(RING, PAIRS, watson=Watson(RING[1:])), "but its directions"),
        (lambda: em.run(start(RING, RING), PAIRS), "the template has 2 column"),
        (lambda: start(RING, RING).motion(PAIRS), "points has shape"),
        (lambda: start(RING, RING * np.nan), "X contains NaN"),
        (lambda: start(RING[:0], RING), "template is empty"),
        (lambda: start(RING[:1], RING), "template must have at least two distinct"),
        (lambda: start(RING, np.ones((5, 2))), "X must have at least two distinct"),
        (lambda: start(RING, RING, outliers=1), "outliers must be"),
        (lambda: start(RING, RING, dofs=0), "dofs must be positive"),
        (lambda: start(RING, RING, rotation=np.diag([1, -1])), "determinant 1"),
        (lambda: start(RING, RING, rotation=1.05 * np.eye(2)), "orthogonal"),
        (lambda: start(RING, RING, rotation=[[1, 0.1], [0, 1]]), "orthogonal"),
        (lambda: start(RING, RING, rotation=30), "2 by 2"),
        (lambda: start(RING, RING).flexible(width=0), "width must be"),
        (lambda: start(RING, RING).flexible(stiffness=np.nan), "stiffness must be"),
        (lambda: start(RING, RING).flexible(cooling=1), "cooling must be"),
        (lambda: start(RING, RING).flexible().flexible(), "flexible already"),
        (lambda: start(MANY, RING).flexible(), "may have 2000 points"),
        (lambda: start(MANY, PAIRS, watson=Watson(MANY)).flexible(), "may have 1000 points"),
        (lambda: start(curve(angles(50_001), 2), RING), "may have 50000 points"),
        (lambda: em.run(start(RING, RING), RING + 1e3), "every point is an outlier"),
        (lambda: Watson(RING * 0), "length zero"),
        (lambda: Watson(PAIRS), "2 or 3 columns"),
        (lambda: Watson(RING, concentration=-1), "concentration must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
