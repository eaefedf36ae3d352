"""Latent Dirichlet allocation, against enumeration, scikit-learn and planted topics."""

import tracemalloc
from dataclasses import replace
from itertools import islice, product

import numpy as np
import pandas as pd
import pytest
from scipy.special import digamma, gammaln, logsumexp, softmax
from sklearn.decomposition import LatentDirichletAllocation

from mixlib import datasets, em
from mixlib._data.rows import RowBlocks, Rows
from mixlib.bayes.dirichlet import Dirichlet
from mixlib.bayes.matching import cheapest_order
from mixlib.fit import FitWarning
from mixlib.models.lda import LDA
from mixlib.models.lda_fit import fit_lda
from mixlib.models.topics import Topics, halve
from mixlib.table import Table

AUSTEN = datasets.load("austen_counts")
TINY = np.array([[3, 1, 0], [0, 1, 2], [1, 0, 1]])


def planted(K=4, D=40, alpha=0.3, seed=0):
    words = np.random.default_rng(seed).dirichlet(np.full(D, 0.2), K)
    return Topics(Dirichlet(1e6 * words + 1e-3), Dirichlet(np.full(K, alpha)))


def after(n, model, data):
    return list(islice(em.steps(model, data), n))[-1].after


def log_beta(a):
    return gammaln(a).sum(axis=-1) - gammaln(a.sum(axis=-1))


def expected_log(a):
    return digamma(a) - digamma(a.sum(axis=-1, keepdims=True))


def labellings(X, K, alpha, eta):
    """Yield ln p(words, labels) for every labelling of the words."""
    N, D = X.shape
    rows, words = np.divmod(np.repeat(np.arange(X.size), X.ravel()), D)
    priors = N * log_beta(np.full(K, alpha)) + K * log_beta(np.full(D, eta))
    for labels in product(range(K), repeat=len(words)):
        by_document, by_topic = np.full((N, K), alpha), np.full((K, D), eta)
        np.add.at(by_document, (rows, labels), 1)
        np.add.at(by_topic, (labels, words), 1)
        yield log_beta(by_document).sum() + log_beta(by_topic).sum() - priors


def log_evidence(X, K, alpha, eta):
    return logsumexp(list(labellings(X, K, alpha, eta)))


def as_sklearn(model, X):
    theirs = LatentDirichletAllocation(
        model.topics.n_topics,
        doc_topic_prior=model.topics.mixing.concentrations[0],
        topic_word_prior=model.prior.concentrations[0],
        max_iter=1,
    ).fit(X[:2])
    theirs.set_params(mean_change_tol=1e-8, max_doc_update_iter=5000)
    theirs.components_ = model.topics.words.concentrations.copy()
    theirs.exp_dirichlet_component_ = np.exp(expected_log(theirs.components_))
    return theirs


def test_a_step_equals_the_updates_written_with_every_responsibility():
    X = planted().sample(12, 30, rng=0)[0]
    model = after(3, LDA.start(X, 3, alpha=0.4, eta=0.2, rng=0), X)
    documents, of_words = model.documents, expected_log(model.topics.words.concentrations)

    def shares(documents):
        return X[:, None] * softmax(expected_log(documents)[:, :, None] + of_words, axis=1)

    for _ in range(2):
        documents = 0.4 + shares(documents).sum(axis=2)
    stepped = after(1, model, X)
    np.testing.assert_allclose(stepped.documents, documents)
    np.testing.assert_allclose(
        stepped.topics.words.concentrations, 0.2 + shares(documents).sum(axis=0)
    )


@pytest.mark.parametrize(
    ("alpha", "eta", "slack"), [(0.3, 0.5, 5), (2.0, 2.0, 2), (1e3, 1e3, 0.01)]
)
def test_the_bound_is_under_the_exact_evidence_and_nears_it_as_priors_tighten(alpha, eta, slack):
    bound = fit_lda(TINY, 2, alpha=alpha, eta=eta, tol=1e-10, rng=0).objective
    assert 0 < log_evidence(TINY, 2, alpha, eta) - bound < slack


def test_with_one_topic_the_bound_is_the_evidence():
    assert fit_lda(TINY, 1, eta=0.7).objective == pytest.approx(log_evidence(TINY, 1, 1.0, 0.7))


def test_bound_and_proportions_equal_scikit_learns_for_the_same_topics():
    X = planted().sample(40, 60, rng=1)[0]
    run = em.run(LDA.start(X, 4, alpha=1.0, eta=0.3, rng=0), X, min_gain=1e-6)
    theirs = as_sklearn(run.model, X)
    assert run.objective == pytest.approx(theirs.score(X), abs=1e-3)
    new = planted().sample(20, 60, rng=2)[0]
    np.testing.assert_allclose(run.model.topics.proportions(new), theirs.transform(new), atol=1e-3)


@pytest.mark.slow
def test_held_out_austen_is_level_with_scikit_learn():
    train, (seen, hidden) = AUSTEN.X[::3], halve(AUSTEN.X[1::3], rng=0)
    theirs = LatentDirichletAllocation(6, max_iter=20, random_state=0).fit(train)
    words = theirs.components_ / theirs.components_.sum(axis=1, keepdims=True)
    their_score = (hidden * np.log(theirs.transform(seen) @ words)).sum() / hidden.sum()
    ours = fit_lda(train, 6, n_starts=2, rng=0).topics
    assert -0.01 < ours.completion_score(seen, hidden).sum() / hidden.sum() - their_score < 0.06


@pytest.mark.parametrize("seed", range(3))
def test_planted_topics_and_proportions_come_back(seed):
    truth = planted(seed=seed)
    X, proportions = truth.sample(200, 150, rng=seed)
    found = fit_lda(X, 4, n_starts=2, rng=seed).topics
    distances = np.abs(found.probabilities[:, None] - truth.probabilities).sum(axis=2) / 2
    order = cheapest_order(distances)
    assert distances[order, range(4)].max() < 0.06
    assert np.abs(found.proportions(X)[:, order] - proportions).mean() < 0.04


def short_documents(seed):
    return np.random.default_rng(seed).binomial(AUSTEN.X[:60, :100].astype(int), 0.3)


@pytest.mark.parametrize("prior", [1e-6, 0.05, 1.0, 50.0])
@pytest.mark.parametrize("seed", range(3))
def test_the_bound_never_falls(prior, seed):
    X = short_documents(seed)
    start = LDA.start(X, 6, alpha=prior, eta=prior, rng=seed)
    run = em.run(start, X, min_gain=-np.inf, max_iter=45)
    assert np.diff([*run.history, run.objective]).min() > -1e-7


def test_it_would_fall_if_every_document_started_afresh():
    def worst_change(seed):
        X, bounds = short_documents(seed).astype(float), []
        model = LDA.start(X, 6, alpha=0.05, eta=0.05, rng=seed)
        for _ in range(20):
            fresh = replace(model, documents=model.topics.settle(X, 50), n_steps=0)
            step = next(em.steps(fresh, X))
            model = step.after
            bounds.append(step.objective)
        return np.diff(bounds).min()

    assert any(worst_change(seed) < -0.01 for seed in range(20))


def test_a_retry_brings_back_a_topic_that_a_document_dropped():
    model = LDA.from_counts(np.array([[90.0, 10], [10, 90]]), alpha=0.01)
    stuck, rows = replace(model, documents=np.array([[100, 0.01]])), Rows(np.array([[0.0, 100]]))
    assert stuck.infer(rows)[0][0, 1] < 1
    assert replace(stuck, n_steps=9).infer(rows)[0][0, 1] > 99


def test_blocks_and_weights_change_nothing():
    X = planted().sample(45, 30, rng=0)[0]
    start, copies = LDA.start(X, 3, rng=0), np.arange(45) % 3
    whole = em.run(start, np.repeat(X, copies, axis=0), max_iter=12)
    cut = em.run(start, RowBlocks(Rows(X, copies.astype(float)), 5), max_iter=12)
    np.testing.assert_allclose(cut.history, whole.history)
    np.testing.assert_allclose(
        np.repeat(cut.model.documents, copies, axis=0), whole.model.documents
    )


def test_a_document_of_weight_zero_teaches_nothing():
    X = np.vstack([TINY, [50, 0, 50]])
    weighted = fit_lda(X, 2, sample_weight=[1, 1, 1, 0], rng=0)
    assert weighted.objective == pytest.approx(fit_lda(TINY, 2, rng=0).objective)


def test_memory_is_far_below_documents_by_words_by_topics():
    X = np.random.default_rng(0).poisson(0.2, (250, 1000)).astype(float)
    model = LDA.start(X, 50, rng=0)
    blocks = model.split(X)
    tracemalloc.start()
    next(em.steps(model, blocks))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 * X.nbytes / 8


@pytest.mark.parametrize("prior", [1e-9, 0.5])
def test_empty_documents_and_unseen_words(prior):
    X = np.pad(TINY, (0, 1))
    found = fit_lda(X, 2, alpha=prior, eta=prior, rng=0)
    np.testing.assert_allclose(found.model.documents[-1], prior)
    np.testing.assert_allclose(found.topics.proportions(X)[-1], 0.5)
    scores = found.topics.completion_score([[0, 0, 0, 5], [1, 0, 0, 0]], [[0, 0, 0, 2], [0] * 4])
    assert -100 < scores[0] < 0 and scores[1] == 0


def test_more_topics_than_documents():
    assert np.isfinite(fit_lda(TINY[:1], 5, rng=0).objective)


def test_proportions_do_not_depend_on_the_other_documents():
    topics = planted()
    X = topics.sample(30, 50, rng=0)[0]
    np.testing.assert_allclose(topics.proportions(X[:1]), topics.proportions(X)[:1])


def test_completion_is_a_distribution_that_ignores_the_hidden_words():
    topics = planted()
    seen = np.repeat(topics.sample(1, 20, rng=0)[0], 40, axis=0)
    assert np.exp(topics.completion_score(seen, np.eye(40))).sum() == pytest.approx(1)


def test_halves_add_up():
    seen, hidden = halve(AUSTEN.X, rng=0)
    np.testing.assert_array_equal(seen + hidden, AUSTEN.X)
    assert min(seen.min(), hidden.min()) == 0
    assert seen.sum() / AUSTEN.X.sum() == pytest.approx(0.5, abs=0.01)


def test_samples_have_the_right_length_and_mean():
    topics = replace(planted(), mixing=Dirichlet([4, 2, 1, 1]))
    X, _ = topics.sample(4000, 25, rng=0)
    assert (X.sum(axis=1) == 25).all()
    expected = np.array([4, 2, 1, 1]) / 8 @ topics.probabilities
    np.testing.assert_allclose(X.mean(axis=0) / 25, expected, atol=0.005)


def test_a_fit_prints_its_words_and_warns_if_cut_short():
    with pytest.warns(FitWarning, match="did not converge"):
        found = fit_lda(AUSTEN, 2, n_starts=1, max_iter=2, rng=0)
    assert "mrs" in found.top_words(5)[0]
    assert "mrs" in repr(found)


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        ([[1, -2]], {}, "counts.*column 1 contains -2"),
        ([[0.25, 1]], {}, "counts.*column 0 contains 0.25"),
        ([[np.nan, 1]], {}, "NaN"),
        ([1, 2, 3], {}, r"\(documents, words\)"),
        ([[]], {}, "empty"),
        ([[0, 0]], {}, "every document is empty"),
        (TINY, {"alpha": 0}, "alpha must be one positive number"),
        (TINY, {"eta": [1, 2]}, "eta must be one positive number"),
        (TINY, {"n_topics": 0}, "n_topics"),
        (TINY, {"n_starts": 0}, "n_starts"),
    ],
)
def test_bad_input(X, options, message):
    with pytest.raises(ValueError, match=message):
        fit_lda(X, **{"n_topics": 2, **options})


def test_tables_that_do_not_match_the_model():
    model = fit_lda(TINY, 2, rng=0).model
    with pytest.raises(ValueError, match="vocabulary has 3 words"):
        model.topics.proportions([[1, 2]])
    with pytest.raises(ValueError, match="seen has 3 documents, but hidden has 1"):
        model.topics.completion_score(TINY, TINY[:1])
    with pytest.raises(ValueError, match="fitted to 3 documents, not 2"):
        em.run(model, TINY[:2])
    with pytest.raises(ValueError, match="must hold counts"):
        em.run(model, Table(TINY / 2))
    assert em.run(LDA(model.topics, model.prior), TINY[:2]).converged


def test_named_words_in_another_order_are_refused():
    named = pd.DataFrame(TINY, columns=["ball", "letter", "money"])
    shuffled = named[["ball", "money", "letter"]]
    model = em.run(fit_lda(named, 2, rng=0).model, named).model
    np.testing.assert_array_equal(model.topics.proportions(named), model.topics.proportions(TINY))
    for use in (
        model.topics.proportions,
        lambda X: model.topics.completion_score(X, named),
        lambda X: model.topics.completion_score(named, X),
        lambda X: em.run(model, X),
        model.topics.halve,
        lambda X: model.topics.proportions([X.iloc[0]]),
    ):
        with pytest.raises(ValueError, match=r"column 1 of \w+ is 'money'.*has 'letter'"):
            use(shuffled)
    np.testing.assert_array_equal(model.topics.halve(named, rng=0), halve(TINY, rng=0))
    with pytest.raises(ValueError, match="would lose the names"):
        halve(shuffled)
