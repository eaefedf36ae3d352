"""The data and the starting state of each explorable, from mixlib."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

import numpy as np

from mixlib import datasets, em, kmeans_plus_plus, labs
from mixlib._data.checks import Array
from mixlib.plot.figures import gaussian_mixtures
from mixlib.plot.figures import k_means as k_means_figures

RESTARTS = 100


def _lowest_distortion(X: Array, K: int) -> float:
    starts = (kmeans_plus_plus(X, K, seed) for seed in range(RESTARTS))
    return min(-em.run(start, X, min_gain=0).objective for start in starts)


def k_means() -> dict[str, Any]:
    """Return Old Faithful, and for each K a start and the lowest J that restarts find."""
    X, guess = k_means_figures.old_faithful()
    # Two of the first three share the smaller group, which leads to a local minimum.
    spread = [[-1.8, -0.4], [0.2, 1.6], [-0.5, -1.8], [1.8, -0.4]]
    starts = {2: guess.centres, 3: spread[:3], 4: spread}
    return {"X": X, "starts": starts, "lowest": {K: _lowest_distortion(X, K) for K in starts}}


def gaussian_mixture() -> dict[str, Any]:
    """Return the start of Figure 7.5, and where further components and points appear."""
    X, steps = gaussian_mixtures.faithful_run()
    start = steps[0].before
    means = start.components.means
    return {
        "X": X,
        "start": {
            "weights": start.weights,
            "means": means,
            "covariances": start.components.covariances,
        },
        "newcomers": {
            "means": [*means, [0.0, -0.2], [1.6, 1.6], [-1.9, -1.9]],
            "covariance": 0.25 * np.eye(2),
        },
        "strays": [[-1.8, 1.7], [-1.2, 1.9], [-1.6, 1.1], [1.8, -1.7], [1.2, -1.9], [1.6, -1.1]],
    }


def small_variance() -> dict[str, Any]:
    """Return the lab of Section 7.1, and where K-means ends on it."""
    X, start = labs.three_blobs()
    fit = em.run(start, X, min_gain=0)
    return {
        "X": X,
        "start": start.centres,
        "centres": fit.model.centres,
        "distortion": -fit.objective,
    }


def digits() -> dict[str, Any]:
    """Return the digits as packed bits, and the starting means of up to twelve components."""
    data = datasets.load("digits8x8")
    return {
        "bits": b64encode(np.packbits(data.X >= 8).tobytes()).decode(),
        "digits": "".join(data.labels["target"]),
        "start": np.random.default_rng(0).uniform(0.25, 0.75, (12, 64)).round(2),
    }


def bound() -> dict[str, Any]:
    """Return the waiting times, and the mixture of Section 7.4 that has one free mean."""
    waiting = datasets.load("faithful").X[:, 1:]
    model = {
        "weights": [0.3, 0.7],
        "means": [[63.0], [waiting.mean()]],
        "variances": [5.0**2, waiting.var()],
    }
    return {"X": waiting, "model": model, "start": {"mean": 63.0, "source": 55.0}}


SCENES: dict[str, Callable[[], dict[str, Any]]] = {
    "k-means": k_means,
    "gaussian-mixture": gaussian_mixture,
    "small-variance": small_variance,
    "digits": digits,
    "bound": bound,
}
