"""The library's models as scikit-learn estimators. This is the only module that imports it.

Parameters and attributes have scikit-learn's names and meanings. The defaults are those of
:mod:`mixlib.fit`, and the native result of a fit is in ``result_``.
"""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    DensityMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

import mixlib
from mixlib import fit
from mixlib._data.checks import Array, Indices, as_rows, as_weights
from mixlib._data.rows import Rows
from mixlib._data.tables import as_table
from mixlib.fit.given_start import complete_start

__all__ = ["BayesianLinearRegression", "BernoulliMixture", "GaussianMixture", "KMeans", "KMedoids"]


class _Estimator(BaseEstimator):
    def _check(self, X: Any, reset: bool = False) -> Any:
        if not reset:
            check_is_fitted(self)
        # Converting a Dask array would gather it; its chunks are checked where they lie.
        lazy = reset and hasattr(X, "dask")
        return validate_data(self, X, reset=reset, skip_check_array=lazy, dtype=np.float64)

    def _options(self, sample_weight: ArrayLike | None) -> dict[str, Any]:
        return {
            "sample_weight": sample_weight,
            "n_starts": None if self.n_init == "auto" else self.n_init,
            "max_iter": self.max_iter,
            "rng": _seed(self.random_state),
            "warn": False,
        }

    def _named(self, X: Any) -> Any:
        """Give checked data its column names back, so that messages can use them."""
        if hasattr(self, "feature_names_in_") and isinstance(X, np.ndarray):
            return _NamedArray(X, tuple(self.feature_names_in_))
        return X

    def _keep(self, result: Any) -> None:
        self.result_ = result
        self.converged_, self.n_iter_ = result.converged, result.n_iter
        for note in result.notes:
            warnings.warn(note, fit.FitWarning, stacklevel=3)
        if not result.converged:
            warnings.warn(f"EM {result.ending}", ConvergenceWarning, stacklevel=3)


class _NamedArray:
    def __init__(self, values: Array, columns: tuple[str, ...]) -> None:
        self.values, self.columns = values, columns

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype=dtype, copy=copy)


def _seed(random_state: Any) -> Any:
    legacy = isinstance(random_state, np.random.RandomState)
    return random_state.randint(2**31) if legacy else random_state


def _sum(values: Array, sample_weight: ArrayLike | None) -> float:
    weights = None if sample_weight is None else as_weights(sample_weight, len(values))
    return Rows(values, weights).sum(values)


class _Mixture(DensityMixin, _Estimator):
    def _keep(self, result: fit.MixtureFit) -> None:
        super()._keep(result)
        self.weights_, self.means_ = result.model.weights, result.model.components.means
        self.lower_bound_ = result.log_likelihood / result.n_rows
        self.lower_bounds_ = result.history / result.n_rows

    def fit_predict(self, X: Any, y: None = None, sample_weight: Any = None) -> Indices:
        """Fit, and return the most responsible component for each row."""
        return self.fit(X, sample_weight=sample_weight).predict(X)

    def predict(self, X: Any) -> Indices:
        """Return the most responsible component for each row."""
        X = self._check(X)
        return self.result_.model.predict(X)

    def predict_proba(self, X: Any) -> Array:
        """Return the responsibilities."""
        X = self._check(X)
        return self.result_.model.responsibilities(X)

    def score_samples(self, X: Any) -> Array:
        """Return the log density of each row."""
        X = self._check(X)
        return self.result_.model.log_density(X)

    def score(self, X: Any, y: None = None, sample_weight: Any = None) -> float:
        """Return the mean log density."""
        scores = self.score_samples(X)
        return _sum(scores, sample_weight) / _sum(np.ones(len(scores)), sample_weight)

    def sample(self, n_samples: int = 1, random_state: Any = None) -> tuple[Array, Indices]:
        """Return rows in random order, and their components. Unseeded, each call differs."""
        check_is_fitted(self)
        return self.result_.model.sample(n_samples, _seed(random_state))

    def aic(self, X: Any, sample_weight: Any = None) -> float:
        """Return AIC on `X`. Lower is better; it is infinite if a component collapsed."""
        return self._on(X, sample_weight).aic

    def bic(self, X: Any, sample_weight: Any = None) -> float:
        """Return BIC on `X`. Lower is better; it is infinite if a component collapsed."""
        return self._on(X, sample_weight).bic

    def icl(self, X: Any, sample_weight: Any = None) -> float:
        """Return ICL on `X`. Lower is better; it is infinite if a component collapsed."""
        return self._on(X, sample_weight).icl

    def _on(self, X: Any, sample_weight: Any) -> fit.MixtureFit:
        X = self._check(X)
        return self.result_.scored_on(X, sample_weight)


class GaussianMixture(_Mixture):
    """A Gaussian mixture, fitted by :func:`mixlib.fit.gaussian_mixture`.

    Parameters
    ----------
    n_components : int
    covariance_type : {"full", "tied", "diag", "spherical"}
    tol : float
        The gain in mean log-likelihood at which a run has converged.
    max_iter : int
    n_init : int or "auto"
        The number of fresh starts.
    weights_init, means_init, precisions_init : array_like, optional
        If any is given, there is one run from that start, with the rest filled in from the data.
    random_state : int, Generator or RandomState, optional

    Attributes
    ----------
    weights_, means_, covariances_, precisions_, precisions_cholesky_ : ndarray
        In scikit-learn's shapes.
    converged_ : bool
    n_iter_ : int
    lower_bound_ : float
        The mean log-likelihood of the training data.
    result_ : mixlib.fit.MixtureFit
    """

    def __init__(
        self,
        n_components: int = 1,
        *,
        covariance_type: str = "full",
        tol: float = 1e-9,
        max_iter: int = 10_000,
        n_init: int | str = "auto",
        weights_init: ArrayLike | None = None,
        means_init: ArrayLike | None = None,
        precisions_init: ArrayLike | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.tol = tol
        self.max_iter = max_iter
        self.n_init = n_init
        self.weights_init = weights_init
        self.means_init = means_init
        self.precisions_init = precisions_init
        self.random_state = random_state

    def fit(self, X: Any, y: None = None, sample_weight: Any = None) -> Self:
        """Fit the mixture to the rows of `X`."""
        X, options = self._named(self._check(X, reset=True)), self._options(sample_weight)
        given = self.weights_init, self.means_init, self.precisions_init
        if any(part is not None for part in given):
            options["start"] = complete_start(
                as_table(X, sample_weight),
                self.n_components,
                self.covariance_type,
                *given,
                rng=options["rng"],
            )
        self._keep(
            fit.gaussian_mixture(
                X, self.n_components, self.covariance_type, tol=self.tol, **options
            )
        )
        gaussians = self.result_.model.components
        if isinstance(gaussians, mixlib.Gaussian):
            which: Any = 0 if gaussians.tied else slice(None)
            self.covariances_ = gaussians.covariances[which]
            self.precisions_cholesky_ = np.triu(gaussians.whiteners.mT[which])
            self.precisions_ = self.precisions_cholesky_ @ self.precisions_cholesky_.mT
        else:
            self.covariances_ = gaussians.variances[:, 0 if gaussians.spherical else slice(None)]
            self.precisions_ = 1 / self.covariances_
            self.precisions_cholesky_ = np.sqrt(self.precisions_)
        return self


class BernoulliMixture(_Mixture):
    """A mixture for binary rows, fitted by :func:`mixlib.fit.bernoulli_mixture`.

    Parameters
    ----------
    n_components, tol, max_iter, n_init, random_state
        As for :class:`GaussianMixture`.
    weights_init, means_init : array_like, optional
        One run starts from `means_init`, with equal weights unless `weights_init` is given too.
    binarize : float, optional
        Read values above this threshold as 1 and the rest as 0. Without it, any value other
        than 0 and 1 is an error.

    Attributes
    ----------
    weights_, means_, converged_, n_iter_, lower_bound_, result_
        As for :class:`GaussianMixture`.
    """

    def __init__(
        self,
        n_components: int = 1,
        *,
        tol: float = 1e-9,
        max_iter: int = 10_000,
        n_init: int | str = "auto",
        weights_init: ArrayLike | None = None,
        means_init: ArrayLike | None = None,
        binarize: float | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.tol = tol
        self.max_iter = max_iter
        self.n_init = n_init
        self.weights_init = weights_init
        self.means_init = means_init
        self.binarize = binarize
        self.random_state = random_state

    def fit(self, X: Any, y: None = None, sample_weight: Any = None) -> Self:
        """Fit the mixture to the rows of `X`."""
        X, options = self._named(self._check(X, reset=True)), self._options(sample_weight)
        if self.means_init is not None:
            components = mixlib.Bernoulli(as_rows(self.means_init, name="means_init"))
            K = components.n_components
            weights: Any = np.full(K, 1 / K) if self.weights_init is None else self.weights_init
            options["start"] = mixlib.Mixture(weights, components)
        elif self.weights_init is not None:
            raise ValueError("weights_init needs means_init as well")
        self._keep(fit.bernoulli_mixture(X, self.n_components, tol=self.tol, **options))
        return self

    def _check(self, X: Any, reset: bool = False) -> Any:
        X = super()._check(X, reset)
        return X if self.binarize is None else (self.binarize < X).astype(float)


class _Clustering(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, _Estimator):
    def predict(self, X: Any) -> Indices:
        """Return the nearest prototype for each row."""
        X = self._check(X)
        return self.result_.predict(X)

    @property
    def _n_features_out(self) -> int:
        check_is_fitted(self)
        return self.n_clusters


class KMeans(_Clustering):
    """K-means, fitted by :func:`mixlib.fit.kmeans`.

    Parameters
    ----------
    n_clusters : int
    init : "k-means++" or array_like of shape (K, D)
        Search from many starts, or make one run from these centres.
    tol : float
        A run has converged when a step lowers the distortion by no more than this share of it.
    n_init, max_iter, random_state
        As for :class:`GaussianMixture`.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (K, D)
    labels_ : ndarray of shape (N,), or a lazy Dask array after a fit to one
    inertia_ : float
        The distortion J.
    result_ : mixlib.fit.KMeansFit
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 10_000,
        tol: float = 1e-8,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Any, y: None = None, sample_weight: Any = None) -> Self:
        """Find the centres."""
        X, options = self._check(X, reset=True), self._options(sample_weight)
        if not isinstance(self.init, str):
            options["start"] = mixlib.KMeans(self.init)
        elif self.init != "k-means++":
            raise ValueError(f"init must be 'k-means++' or an array of centres, not {self.init!r}")
        self._keep(fit.kmeans(self._named(X), self.n_clusters, tol=self.tol, **options))
        self.cluster_centers_, self.inertia_ = self.result_.model.centres, self.result_.distortion
        self.labels_ = as_table(X).label(self.result_.model.predict)
        return self

    def transform(self, X: Any) -> Array:
        """Return the distance from each row to each centre."""
        return mixlib.dissimilarities(self._check(X), "euclidean", self.cluster_centers_)

    def score(self, X: Any, y: None = None, sample_weight: Any = None) -> float:
        """Return minus the distortion of `X`."""
        return -_sum(np.asarray(self.transform(X)).min(axis=1) ** 2, sample_weight)


class KMedoids(_Clustering):
    """K-medoids for at most 10,000 rows, fitted by :func:`mixlib.fit.kmedoids`.

    Parameters
    ----------
    n_clusters : int
    metric : {"euclidean", "manhattan", "sqeuclidean", "precomputed"} or callable
    n_init, max_iter, random_state
        As for :class:`GaussianMixture`.

    Attributes
    ----------
    medoid_indices_ : ndarray of shape (K,)
    cluster_centers_ : ndarray of shape (K, D), or None if `metric` is "precomputed"
    labels_ : ndarray of shape (N,)
    inertia_ : float
        The total dissimilarity.
    result_ : mixlib.fit.KMedoidsFit
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        metric: Any = "euclidean",
        n_init: int | str = "auto",
        max_iter: int = 10_000,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Any, y: None = None, sample_weight: Any = None) -> Self:
        """Find the medoids."""
        X, options = self._check(X, reset=True), self._options(sample_weight)
        self._keep(result := fit.kmedoids(X, self.n_clusters, self.metric, **options))
        self.medoid_indices_ = result.model.medoids
        self.labels_, self.inertia_ = result.labels, result.cost
        self.cluster_centers_ = None if result.prototypes is None else np.array(result.prototypes)
        return self

    def transform(self, X: Any) -> Array:
        """Return the dissimilarity of each row to each medoid."""
        X = self._check(X)
        if self.cluster_centers_ is None:
            return X[:, self.medoid_indices_]
        return mixlib.dissimilarities(X, self.metric, self.cluster_centers_)

    def score(self, X: Any, y: None = None, sample_weight: Any = None) -> float:
        """Return minus the total dissimilarity of `X`."""
        return -_sum(np.asarray(self.transform(X)).min(axis=1), sample_weight)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        return tags


class BayesianLinearRegression(RegressorMixin, _Estimator):
    """Linear regression with its precisions chosen by :func:`mixlib.fit.regression`.

    Parameters
    ----------
    fit_intercept : bool
    tol : float
    max_iter : int

    Attributes
    ----------
    coef_, intercept_, sigma_
        The posterior mean of the weights and of the intercept, and the weights' covariance.
    alpha_, lambda_ : float
        As in scikit-learn's BayesianRidge: the precision of the noise (the book's beta) and
        that of the weights (the book's alpha).
    scores_ : ndarray
        The log evidence before each step, and at the end.
    result_ : mixlib.fit.RegressionFit
    """

    def __init__(
        self, *, fit_intercept: bool = True, tol: float = 1e-12, max_iter: int = 100_000
    ) -> None:
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the precisions and the posterior."""
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        result = fit.regression(
            self._named(X),
            y,
            intercept=self.fit_intercept,
            sample_weight=sample_weight,
            tol=self.tol,
            max_iter=self.max_iter,
            warn=False,
        )
        self._keep(result)
        self.coef_, self.intercept_ = result.posterior.mean, result.intercept
        self.alpha_, self.lambda_ = result.model.beta, result.model.alpha
        self.scores_ = np.append(result.history, result.objective)
        return self

    @property
    def sigma_(self) -> Array:
        """The posterior covariance of the weights. It has M^2 entries, so is made on request."""
        check_is_fitted(self)
        return self.result_.posterior.covariance

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """Return the predictive mean, and if asked its standard deviation, noise included."""
        X = self._check(X)
        means, spreads = self.result_.predict(X)
        return (means, spreads) if return_std else means
