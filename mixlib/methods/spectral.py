"""The spectral method for spherical Gaussians: project on the top singular vectors, then cluster.

The projection is that of Vempala and Wang (2004), on centred data. K-means takes the place of
their rule for grouping the projected rows.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mixlib import em
from mixlib._data.checks import Array, Indices, Seed, as_count, as_rows
from mixlib.families.diagonal import DiagonalGaussian
from mixlib.kmeans import kmeans_plus_plus
from mixlib.mixture import Mixture

# The decomposition costs N D min(N, D) operations: minutes, at this limit.
MOST_OPERATIONS = 1e12


@dataclass(frozen=True, eq=False)
class SpectralFit:
    """What the spectral method found.

    Attributes
    ----------
    model : Mixture
        Each group's share, mean and single variance, over all D features.
    labels : ndarray of shape (N,)
        The group of each row.
    projected : ndarray of shape (N, min(K, D))
        The rows as they were clustered.
    """

    model: Mixture[DiagonalGaussian]
    labels: Indices
    projected: Array


def project(X: ArrayLike, n_directions: int) -> Array:
    """Return the centred rows' coordinates along their top singular vectors, at most D of them."""
    X = as_rows(X)
    n_directions = as_count(n_directions, "n_directions")
    if X.size * min(X.shape) > MOST_OPERATIONS:
        raise ValueError(
            f"X of shape {X.shape} is too large: N D min(N, D) may be at most {MOST_OPERATIONS:g}"
        )
    centred = X - X.mean(axis=0)
    directions = np.linalg.svd(centred, full_matrices=False).Vh[:n_directions]
    return centred @ directions.T


def fit(X: ArrayLike, n_components: int, *, n_starts: int = 10, rng: Seed = None) -> SpectralFit:
    """Estimate a mixture of well-separated spherical Gaussians.

    The features must share one unit. Hard labels make overlapping components look too narrow
    and too far apart; EM from the result removes that bias.

    Parameters
    ----------
    X : array_like of shape (N, D)
    n_components : int
    n_starts : int
        How many times K-means is run on the projected rows. The least distortion wins.
    rng : Generator or int, optional
        A generator or a seed, for those starts.

    Returns
    -------
    SpectralFit
    """
    X = as_rows(X)
    K = as_count(n_components, "n_components")
    n_starts = as_count(n_starts, "n_starts")
    if len(X) < 2 * K:
        raise ValueError(f"{K} components need at least {2 * K} rows, not {len(X)}")
    rng = np.random.default_rng(rng)
    projected = project(X, K)
    starts = (kmeans_plus_plus(projected, K, rng) for _ in range(n_starts))
    runs = (em.run(start, projected, min_gain=0) for start in starts)
    labels = max(runs, key=lambda run: run.objective).model.predict(projected)

    groups = [X[labels == k] for k in range(K)]
    if any(len(group) == 0 or (group == group[0]).all() for group in groups):
        raise ValueError(
            "a group has fewer than two distinct rows, and so no variance; "
            "look for outliers, or ask for fewer components"
        )
    means = np.array([group.mean(axis=0) for group in groups])
    variances = np.array([group.var(axis=0).mean() for group in groups])
    weights = np.bincount(labels) / len(X)
    model = Mixture(weights, DiagonalGaussian(means, variances, spherical=True))
    return SpectralFit(model, labels, projected)
