"""The scikit-learn face."""

import numpy as np
import pandas as pd
import pytest
import sklearn.mixture
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from mixlib import datasets, estimators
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
