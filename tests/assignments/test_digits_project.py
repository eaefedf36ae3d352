"""The solutions of ``digits-project`` against scikit-learn, SciPy and enumeration."""

from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special, stats
from sklearn.datasets import load_digits
from sklearn.metrics import accuracy_score, confusion_matrix
from sklearn.naive_bayes import BernoulliNB

from mixbook.assignments.hidden import judge
from mixbook.assignments.key import load_key
from mixbook.assignments.release import whole_release

ROOT = Path(__file__).parents[2]
LABELS = np.array([0, -1, 2, 1, -1, 0, 2])


@pytest.fixture(scope="module")
def solved():
    """The released notebook, run to its end with the solutions in place and no plot."""
    key, namespace = load_key(ROOT, "digits-project"), {}
    solutions = {f"{function}-answer": task.solution for function, task in key.items()}
    for cell in whole_release(ROOT, "digits-project", "en").cells:
        if cell.cell_type == "code":
            grade_id = cell.metadata.get("nbgrader", {}).get("grade_id")
            exec(solutions.get(grade_id, cell.source), namespace)
            namespace["pyplot"] = lambda: None
    return SimpleNamespace(**namespace)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_embedded_images_and_answers_are_the_originals(solved):
    images, digits = load_digits(return_X_y=True)
    assert_array_equal(solved.digits, images >= 8)
    assert_array_equal(solved.answers, digits)


@pytest.mark.parametrize("imagined", [0, 0.7])
def test_the_table_maximises_its_terms_of_q(solved, rng, imagined):
    resp = rng.dirichlet([3, 3], len(LABELS))

    def minus_q(free):
        logs = special.log_softmax(free.reshape(2, 3), axis=1)
        seen = sum(resp[n] @ logs[:, y] for n, y in enumerate(LABELS) if y != -1)
        return -seen - imagined * logs.sum()

    best = special.softmax(optimize.minimize(minus_q, np.zeros(6)).x.reshape(2, 3), axis=1)
    assert_allclose(solved.name_components(resp, LABELS, 3, imagined), best, atol=1e-4)


def test_e_step_and_reading_agree_with_the_full_joint_distribution(solved, rng):
    of_image, table = rng.uniform(0.01, 0.2, (len(LABELS), 4)), rng.dirichlet(np.ones(3), 4)
    joint = np.einsum("nk,kc->nkc", of_image, table)
    allowed = [[y in (-1, c) for c in range(3)] for y in LABELS]
    observed = np.einsum("nkc,nc->nk", joint, allowed)
    resp, objective = solved.partly_labelled(np.log(of_image), LABELS, table)
    assert_allclose(resp, observed / observed.sum(axis=1, keepdims=True))
    assert_allclose(np.exp(objective), observed.sum(axis=1).prod())

    chances, predicted = solved.classify(special.softmax(np.log(of_image), axis=1), table)
    assert_allclose(chances, joint.sum(axis=1) / joint.sum(axis=(1, 2))[:, None])
    assert_array_equal(predicted, joint.sum(axis=1).argmax(axis=1))


def test_em_for_the_table_never_lowers_the_objective(solved, rng):
    log_joint, labels = -rng.uniform(1, 4, (40, 4)), rng.integers(-1, 3, 40)
    table, history = rng.dirichlet(np.ones(3), 4), []
    for _ in range(30):
        resp, objective = solved.partly_labelled(log_joint, labels, table)
        table = solved.name_components(resp, labels, 3, 0)
        history.append(objective)
    assert np.diff(history).min() > -1e-12 and history[-1] > history[0] + 1


def test_each_choice_is_the_best_by_enumeration_of_the_components(solved, rng):
    resp = rng.dirichlet(np.ones(3), 9)

    def worth(rows):
        return sum(
            resp[rows, origins].prod() * resp[:, list(set(origins))].sum()
            for origins in product(range(3), repeat=len(rows))
        )

    chosen = solved.choose_images(resp, 4).tolist()
    for step, row in enumerate(chosen):
        before = chosen[:step]
        assert row == max(set(range(9)) - set(before), key=lambda n: worth([*before, n]))


def test_confusion_and_reject_curve_agree_with_scikit_learn(solved):
    truth, predicted = solved.test_answers, solved.predicted
    assert_array_equal(solved.confusion(truth, predicted, 10), confusion_matrix(truth, predicted))
    coverage, accuracy = solved.reject_curve(solved.few, truth, np.array([0.8, 0.0]))
    sure = (solved.few >= 0.8).any(axis=1)
    assert_allclose(coverage, [sure.mean(), 1])
    expected = [accuracy_score(truth, predicted, sample_weight=w) for w in (sure, None)]
    assert_allclose(accuracy, expected)


def test_one_component_for_each_class_is_naive_bayes(solved):
    bayes = BernoulliNB().fit(solved.pool, solved.pool_answers)
    scores = solved.score(solved.test, np.exp(bayes.feature_log_prob_))
    priors = np.exp(bayes.class_log_prior_)
    got = solved.class_log_posterior(scores, np.ones(10), np.arange(10), priors)
    assert_allclose(got, bayes.predict_log_proba(solved.test), atol=1e-9)


def test_class_mixtures_agree_with_scipy(solved):
    x, centres = np.linspace(-3, 3, 7), [-1.0, 0.5, 2.0]
    outer = 0.3 * stats.norm.pdf(x, -1) + 0.7 * stats.norm.pdf(x, 2)
    joint = np.column_stack([0.2 * stats.norm.pdf(x, 0.5), 0.8 * outer])
    got = solved.class_log_posterior(
        stats.norm.logpdf(x[:, None], centres), [0.3, 1, 0.7], np.array([1, 0, 1]), [0.2, 0.8]
    )
    assert_allclose(np.exp(got), joint / joint.sum(axis=1, keepdims=True))


def test_the_closing_run_shows_what_its_questions_presume(solved):
    drawn, chosen = solved.accuracies.mean(axis=0)
    assert (chosen > drawn + 0.05).all()
    for alone, with_em, _ in (drawn, chosen):
        assert with_em > alone + 0.04
    assert solved.few.max() < 0.99 < solved.supervised.max()
    thresholds = np.array([0, 0.9])
    _, few = solved.reject_curve(solved.few, solved.test_answers, thresholds)
    _, full = solved.reject_curve(solved.supervised, solved.test_answers, thresholds)
    assert few[0] < full[0] < few[1]


def test_an_e_step_that_pads_the_table_is_told_where_it_fails(solved):
    def padded(log_joint, labels, table):
        return solved.partly_labelled(log_joint, labels, table + 1e-16)

    key = load_key(ROOT, "digits-project")
    failure = judge(key, "partly_labelled", {"partly_labelled": padded}, 0)
    assert "rules out its label" in failure.message("en")
