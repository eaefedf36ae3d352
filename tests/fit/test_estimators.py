"""The scikit-learn face."""

import dask.array as da
import numpy as np
import pandas as pd
import pytest
import sklearn.cluster
import sklearn.mixture
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import BayesianRidge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from mixlib import datasets, dissimilarities, estimators
from mixlib.fit import FitWarning

ESTIMATORS = [
    estimators.GaussianMixture(),
    estimators.GaussianMixture(2, covariance_type="diag", n_init=2),
    estimators.BernoulliMixture(binarize=0.5, n_init=2),
    estimators.KMeans(3, n_init=2),
    estimators.KMedoids(3, n_init=2),
    estimators.BayesianLinearRegression(),
]


@pytest.mark.filterwarnings("ignore::mixlib.fit.FitWarning")
@parametrize_with_checks(ESTIMATORS)
def test_check_estimator(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("kind", "precisions"),
    [
        ("full", [np.eye(2), 2 * np.eye(2)]),
        ("tied", [[1, 0.2], [0.2, 1]]),
        ("diag", [[1, 2], [3, 1]]),
        ("spherical", [1, 2]),
    ],
)
def test_every_covariance_type_agrees_with_scikit_learn(X, kind, precisions):
    options = {"covariance_type": kind, "precisions_init": np.array(precisions, dtype=float)}
    options |= {"weights_init": [0.3, 0.7], "means_init": X[:2], "max_iter": 3, "tol": 0}
    theirs = sklearn.mixture.GaussianMixture(2, reg_covar=0, **options).fit(X)
    with pytest.warns(ConvergenceWarning):
        ours = estimators.GaussianMixture(2, **options).fit(X)
    for name in "weights_", "means_", "covariances_", "precisions_", "precisions_cholesky_":
        assert getattr(ours, name).shape == getattr(theirs, name).shape
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-9)
    for method in "score", "score_samples", "predict_proba", "aic", "bic":
        assert_allclose(getattr(ours, method)(X), getattr(theirs, method)(X), atol=1e-9)


def test_icl_is_bic_of_the_most_likely_labelling():
    X = datasets.load("faithful").X
    model = estimators.GaussianMixture(2, random_state=0).fit(X)
    complete = np.sum(model.score_samples(X) + np.log(model.predict_proba(X).max(axis=1)))
    assert model.icl(X) == pytest.approx(-2 * complete + 11 * np.log(272))


def test_given_means_keep_their_order(X):
    model = estimators.GaussianMixture(2, means_init=[[5, 5], [1, 1]]).fit(X)
    assert_allclose(model.means_, [X[100:].mean(axis=0), X[:100].mean(axis=0)], atol=1e-4)


@pytest.mark.slow
def test_grid_search_over_a_pipeline_finds_two_groups(X):
    pipeline = make_pipeline(StandardScaler(), estimators.GaussianMixture(n_init=4, random_state=0))
    folds = KFold(3, shuffle=True, random_state=0)
    search = GridSearchCV(pipeline, {"gaussianmixture__n_components": [1, 2, 5]}, cv=folds).fit(X)
    assert search.best_params_ == {"gaussianmixture__n_components": 2}


def test_messages_use_the_names_of_a_dataframe(X):
    with pytest.warns(FitWarning, match="column 'site'"):
        estimators.GaussianMixture().fit(pd.DataFrame(X, columns=["a", "b"]).assign(site=1))


def test_a_seeded_estimator_still_draws_fresh_samples(X):
    model = estimators.GaussianMixture(random_state=0).fit(X)
    assert (model.sample(3)[0] != model.sample(3)[0]).all()
    assert (model.sample(3, np.random.default_rng(1))[0] == model.sample(3, 1)[0]).all()


KINDS = ["full", "tied", "diag", "spherical"]
GAUSSIAN_ATTRIBUTES = "weights_", "means_", "covariances_", "precisions_", "precisions_cholesky_"


def copied(source, target, names):
    for name in names:
        setattr(target, name, np.copy(getattr(source, name)))
    return target


def assert_same_answers(ours, theirs, X, methods):
    for method in methods.split():
        assert_allclose(getattr(ours, method)(X), getattr(theirs, method)(X), atol=1e-9)


def assert_same_mixture(ours, theirs, X):
    assert_same_answers(ours, theirs, X, "predict predict_proba score_samples score aic bic")


def gaussian_pair(X, kind):
    ours = estimators.GaussianMixture(2, covariance_type=kind, n_init=1, random_state=0).fit(X)
    theirs = sklearn.mixture.GaussianMixture(2, covariance_type=kind, random_state=0)
    return ours, copied(ours, theirs, GAUSSIAN_ATTRIBUTES)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", GAUSSIAN_ATTRIBUTES)
def test_a_mixture_follows_an_edit_in_place(X, kind, name):
    ours, theirs = gaussian_pair(X, kind)
    before = ours.result_.model.log_density(X)
    for model in ours, theirs:
        getattr(model, name)[...] *= 1.7
    assert_same_mixture(ours, theirs, X)
    assert (ours.result_.model.log_density(X) == before).all()


@pytest.mark.parametrize("kind", KINDS)
def test_samples_follow_the_covariances(X, kind):
    ours, theirs = gaussian_pair(X, kind)
    for model in ours, theirs:
        model.weights_, model.means_ = np.array([0.9, 0.1]), model.means_ + 3
        model.covariances_ *= 4
    drawn, wanted = ours.sample(20_000, 0)[0], theirs.sample(20_000)[0]
    assert_allclose(drawn.mean(axis=0), wanted.mean(axis=0), atol=0.1)
    assert_allclose(np.cov(drawn.T), np.cov(wanted.T), rtol=0.1)


@pytest.mark.parametrize("kind", KINDS)
def test_attributes_can_be_set_on_an_unfitted_mixture(X, kind):
    theirs = sklearn.mixture.GaussianMixture(3, covariance_type=kind, random_state=0).fit(X)
    if kind in ("full", "tied"):  # The usual recipe gives lower triangles, and a fit upper ones.
        theirs.precisions_cholesky_ = np.linalg.cholesky(theirs.precisions_)
    ours = estimators.GaussianMixture(3, covariance_type=kind)
    copied(theirs, ours, ["weights_", "means_", "precisions_cholesky_"])
    assert_same_mixture(ours, theirs, X)


@pytest.mark.filterwarnings("ignore::mixlib.fit.FitWarning")
def test_reordering_changes_the_labels_and_not_the_criteria(X):
    X = np.column_stack([X, np.ones(len(X))])  # A constant column costs no parameters.
    model = estimators.GaussianMixture(2, n_init=2, random_state=0).fit(X)
    labels, bic, order = model.predict(X), model.bic(X), np.argsort(-model.means_[:, 0])
    for name in GAUSSIAN_ATTRIBUTES:
        setattr(model, name, getattr(model, name)[order])
    assert (model.predict(X) == 1 - labels).all()
    assert model.bic(X) == pytest.approx(bic)


def test_a_bernoulli_mixture_follows_its_attributes(X):
    model = estimators.BernoulliMixture(2, binarize=3, n_init=1, random_state=0).fit(X)
    model.weights_[:], model.means_[:] = [0.25, 0.75], [[0.1, 0.2], [0.6, 0.5]]
    assert model.score([[9, 0]]) == pytest.approx(np.log(0.25 * 0.1 * 0.8 + 0.75 * 0.6 * 0.5))


def test_kmeans_follows_its_centres(X):
    theirs = sklearn.cluster.KMeans(3, random_state=0).fit(X)
    theirs.cluster_centers_[:] = X[:3]
    edited = estimators.KMeans(3, n_init=1).fit(X)
    edited.cluster_centers_[:] = X[:3]
    for ours in edited, copied(theirs, estimators.KMeans(3), ["cluster_centers_"]):
        assert_same_answers(ours, theirs, X, "predict transform score")


@pytest.mark.parametrize(
    ("metric", "name"), [("euclidean", "cluster_centers_"), ("precomputed", "medoid_indices_")]
)
def test_kmedoids_follows_its_medoids(X, metric, name):
    X = dissimilarities(X) if metric == "precomputed" else X
    model = estimators.KMedoids(2, metric=metric, n_init=1).fit(X)
    setattr(model, name, getattr(model, name)[::-1])
    assert (model.predict(X) == 1 - model.labels_).all()


@pytest.mark.parametrize("name", ["coef_", "intercept_", "alpha_", "lambda_", "sigma_"])
def test_a_regression_follows_its_attributes(X, name):
    names = ["coef_", "intercept_", "alpha_", "sigma_", "X_offset_"]
    y = X @ [1, 2] + np.random.default_rng(1).normal(size=len(X))
    ours = estimators.BayesianLinearRegression(fit_intercept=False).fit(X, y)
    before = ours.predict(X, return_std=True)
    setattr(ours, name, 3 * getattr(ours, name) + 1)
    wanted = copied(ours, BayesianRidge(), names).predict(X, return_std=True)
    for model in ours, copied(ours, estimators.BayesianLinearRegression(), names):
        assert_allclose(model.predict(X, return_std=True), wanted)
    assert_allclose(ours.fit(X, y).predict(X, return_std=True), before)


def test_an_unedited_regression_predicts_as_its_result(X):
    model = estimators.BayesianLinearRegression().fit(X[:, :1], X[:, 1])
    assert_allclose(model.predict(X[:, :1], return_std=True), model.result_.predict(X[:, :1]))


@pytest.mark.parametrize("estimator", [estimators.GaussianMixture, estimators.KMeans])
def test_empty_dask_chunks_are_labelled(X, estimator):
    lazy = da.from_array(X, chunks=(50, 2))
    lazy, kept = lazy[lazy[:, 0] > 3], X[X[:, 0] > 3]
    assert 0 in lazy.copy().compute_chunk_sizes().chunks[0]
    model = estimator(2, n_init=1, random_state=0).fit(lazy)
    labelled = [
        lazy.map_blocks(by.predict, drop_axis=1, dtype=int) for by in (model, model.result_)
    ]
    for labels in [*labelled, model.labels_] if estimator is estimators.KMeans else labelled:
        assert labels.compute().tolist() == model.predict(kept).tolist()
    with pytest.raises(ValueError, match="empty"):
        estimator(2).fit(lazy[lazy[:, 0] > 100])


def test_no_rows_have_no_scores(X):
    model = estimators.GaussianMixture(2, n_init=1).fit(X)
    assert model.predict_proba(X[:0]).shape == (0, 2)
    assert model.score_samples(X[:0]).shape == (0,)
    with pytest.raises(ValueError, match="empty"):
        model.score(X[:0])
