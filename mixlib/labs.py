"""The data and the starting model of each lab in the book."""

import numpy as np

from mixlib._data.checks import Array
from mixlib.families import Bernoulli, Gaussian
from mixlib.kmeans import KMeans
from mixlib.mixture import Mixture

HALVES = np.array([0.5, 0.5])


def three_blobs() -> tuple[Array, KMeans]:
    """Lab 7.1: three round groups of 80 points, and three rows as centres."""
    rng = np.random.default_rng(0)
    centres = [(0, 0), (3, 3), (0, 3)]
    X = np.vstack([rng.normal(centre, 0.6, (80, 2)) for centre in centres])
    return X, KMeans(X[rng.choice(len(X), 3, replace=False)])


def two_gaussians() -> tuple[Array, Mixture[Gaussian]]:
    """Lab 7.2: a round and a tilted group of 120 points, and a poor start."""
    rng = np.random.default_rng(1)
    round_group = rng.normal(0, np.sqrt(0.5), (120, 2))
    # root.T @ root is the covariance [[0.6, 0.3], [0.3, 0.6]].
    root = np.sqrt([[0.45], [0.15]]) * np.array([[-1, -1], [-1, 1]])
    tilted_group = 3 + rng.standard_normal((120, 2)) @ root
    X = np.vstack([round_group, tilted_group])
    means = X[rng.choice(len(X), 2, replace=False)]
    return X, Mixture(HALVES, Gaussian(means, np.array([np.eye(2)] * 2)))


def two_prototypes() -> tuple[Array, Mixture[Bernoulli]]:
    """Lab 7.3: 60 noisy copies each of 111000 and 000111, and a vague start."""
    rng = np.random.default_rng(2)
    prototypes = np.array([[1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1]])
    chances = np.repeat(0.85 * prototypes + 0.05, 60, axis=0)
    X = (rng.random(chances.shape) < chances).astype(float)
    return X, Mixture(HALVES, Bernoulli(rng.uniform(0.25, 0.75, (2, 6))))


def rough_guess() -> tuple[Array, Mixture[Gaussian]]:
    """Lab 7.4: two round groups of 50 points, and a mixture that misses both."""
    rng = np.random.default_rng(3)
    X = np.vstack([rng.normal(mean, np.sqrt(0.4), (50, 2)) for mean in (0, 2.5)])
    means = np.array([[0.5, 0], [2, 2]])
    return X, Mixture(HALVES, Gaussian(means, np.array([0.5 * np.eye(2)] * 2)))
