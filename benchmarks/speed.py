"""Time mixlib beside scikit-learn. Name any of the benchmarks at the bottom, or none."""

import sys
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from itertools import product
from time import perf_counter
from typing import Any

import numpy as np
import sklearn.cluster
import sklearn.mixture
from sklearn.exceptions import ConvergenceWarning

from mixlib import Gaussian, KMeans, Mixture, em, estimators, fit
from mixlib._data.checks import Array

SIZES = [(1_000_000, 2, 8), (200_000, 16, 16), (50_000, 64, 10)]
SELECT_SIZES = [(30_000, 2, 3), (30_000, 2, 5)]
STEPS = 10


def problem(N: int, D: int, K: int) -> tuple[Array, Mixture[Gaussian]]:
    """Return rows from a random mixture, and a start at K of them."""
    rng = np.random.default_rng(0)
    roots = rng.normal(size=(K, D, D))
    truth = Gaussian(rng.normal(0, 8 / D**0.5, (K, D)), roots @ roots.mT / (2 * D) + np.eye(D) / 2)
    X, _ = Mixture(np.full(K, 1 / K), truth).sample(N, rng)
    return X, Mixture(np.full(K, 1 / K), Gaussian(X[:K], np.tile(np.eye(D), (K, 1, 1))))


def timed(call: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    """Return the shortest of several times, and the result."""
    times = []
    for _ in range(repeats):
        began = perf_counter()
        result = call()
        times.append(perf_counter() - began)
    return min(times), result


def in_turns(ours: Callable[[], Any], theirs: Callable[[], Any], turns: int) -> tuple[str, Any]:
    """Compare the shortest times of two calls, and return our result too."""
    # Taking turns spreads any other load on the machine over both.
    our_times, their_times = [], []
    for _ in range(turns):
        their_times.append(timed(theirs, 1)[0])
        seconds, result = timed(ours, 1)
        our_times.append(seconds)
    return compare(min(our_times), min(their_times)), result


def steps(N: int, D: int, K: int) -> str:
    """Ten steps with full covariances, from the same start to the same answer."""
    X, start = problem(N, D, K)
    theirs = sklearn.mixture.GaussianMixture(
        K,
        weights_init=start.weights,
        means_init=start.components.means,
        precisions_init=start.components.covariances,
        init_params="random_from_data",
        reg_covar=0,
        tol=0,
        max_iter=STEPS,
    )
    ours = partial(em.run, start, X, min_gain=-np.inf, max_iter=STEPS)
    report, run = in_turns(ours, partial(theirs.fit, X), 3)
    np.testing.assert_allclose(run.model.components.covariances, theirs.covariances_, atol=1e-8)
    return report


def kmeans(N: int, D: int, K: int) -> str:
    """Up to ten steps of K-means, from the same start to the same answer."""
    X, _ = problem(N, D, K)
    theirs = sklearn.cluster.KMeans(K, init=X[:K], n_init=1, tol=0, max_iter=STEPS).fit(X)
    ours = partial(em.run, KMeans(X[:K]), X, min_gain=-np.inf, max_iter=theirs.n_iter_)
    report, run = in_turns(ours, partial(theirs.fit, X), 9)
    np.testing.assert_allclose(run.model.centres, theirs.cluster_centers_, atol=1e-8)
    return report


def defaults(N: int, D: int, K: int) -> str:
    """A whole Gaussian fit with each library's defaults, and how much likelier ours is."""
    X, _ = problem(N, D, K)
    their_time, theirs = timed(
        partial(sklearn.mixture.GaussianMixture(K, random_state=0).fit, X), 1
    )
    our_time, ours = timed(partial(fit.gaussian_mixture, X, K, rng=0, progress=False), 1)
    lead = ours.log_likelihood - N * theirs.score(X)
    return f"{compare(our_time, their_time)}, log-likelihood {lead:+.1f}"


def estimator(N: int, D: int, K: int) -> str:
    """Five steps through each library's estimator, from the same start."""
    X, start = problem(N, D, K)
    options = {
        "weights_init": start.weights,
        "means_init": start.components.means,
        "precisions_init": start.components.covariances,
        "tol": 0,
        "max_iter": 5,
    }
    theirs = sklearn.mixture.GaussianMixture(
        K, init_params="random_from_data", reg_covar=0, **options
    )
    their_time, _ = timed(partial(theirs.fit, X))
    our_time, ours = timed(partial(estimators.GaussianMixture(K, **options).fit, X))
    np.testing.assert_allclose(ours.covariances_, theirs.covariances_, atol=1e-8)
    return compare(our_time, their_time)


def select(N: int, D: int, K: int) -> str:
    """The best of 24 models by BIC, and how much lower our BIC is."""
    X, _ = problem(N, D, K)

    def lowest_bic() -> float:
        theirs = partial(sklearn.mixture.GaussianMixture, random_state=0)
        grid = product(range(1, 7), ["full", "tied", "diag", "spherical"])
        return min(theirs(K, covariance_type=kind).fit(X).bic(X) for K, kind in grid)

    their_time, their_bic = timed(lowest_bic, 1)
    our_time, ours = timed(partial(fit.select, X, rng=0, progress=False), 1)
    return f"{compare(our_time, their_time)}, BIC {ours.best.bic - their_bic:+.1f}"


def scaling(N: int, D: int, K: int) -> str:
    """One step's time and extra memory, at this size and at ten times as many rows."""
    reports = []
    for rows in N, 10 * N:
        X, start = problem(rows, D, K)
        take_step = partial(next, em.steps(start, start.split(X)))
        seconds, _ = timed(take_step)
        tracemalloc.start()
        take_step()
        reports.append(f"{seconds:.3f} s and {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")
        tracemalloc.stop()
    return ", then ".join(reports)


def compare(ours: float, theirs: float) -> str:
    """Return both times and their ratio."""
    return f"mixlib {ours:.2f} s, scikit-learn {theirs:.2f} s, {theirs / ours:.2f}x"


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    for benchmark in steps, estimator, kmeans, defaults, select, scaling:
        if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(benchmark.__doc__)
            for size in SELECT_SIZES if benchmark is select else SIZES:
                print(f"  N, D, K = {size}: {benchmark(*size)}", flush=True)
