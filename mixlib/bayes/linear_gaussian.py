"""A Gaussian mixture as the prior for a vector x that is seen as y = A x + noise."""

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array, as_numbers
from mixlib.covariance import LARGEST_VARIANCE
from mixlib.families import DiagonalGaussian, Gaussian
from mixlib.mixture import Mixture


def measurement(prior: Mixture, A: ArrayLike, noise: ArrayLike) -> Mixture[Gaussian]:
    """Return the distribution of y. The arguments are those of :func:`observe`."""
    A, R = _as_instrument(prior, A, noise)
    means, covariances = prior.components.means, prior.components.covariances
    return Mixture(prior.weights, Gaussian(means @ A.T, A @ covariances @ A.T + R))


def observe(prior: Mixture, A: ArrayLike, noise: ArrayLike, y: ArrayLike) -> Mixture[Gaussian]:
    """Return the posterior of x, which is a mixture of as many Gaussians as the prior.

    Parameters
    ----------
    prior : Mixture
        With Gaussian or diagonal Gaussian components over D features.
    A : array_like of shape (M, D), or (D,) for one measurement
    noise : float or array_like of shape (M, M)
        The covariance of the Gaussian noise, or one variance for independent errors.
    y : array_like of shape (M,)
    """
    A, R = _as_instrument(prior, A, noise)
    y = np.atleast_1d(as_numbers(y, "y"))
    if y.shape != (len(A),):
        raise ValueError(f"y must have shape ({len(A)},), not {y.shape}")
    expected, covariances = measurement(prior, A, R), prior.components.covariances
    gains = np.linalg.solve(expected.components.covariances, A @ covariances).mT
    surprises = y - expected.components.means
    means = prior.components.means + (gains @ surprises[:, :, None])[:, :, 0]
    # This equals (I - G A) Sigma, but as a sum of squares it survives very small noise.
    kept = np.eye(prior.n_features) - gains @ A
    covariances = kept @ covariances @ kept.mT + gains @ R @ gains.mT
    return Mixture(expected.responsibilities([y])[0], Gaussian(means, covariances))


def _as_instrument(prior: Mixture, A: ArrayLike, noise: ArrayLike) -> tuple[Array, Array]:
    if not isinstance(prior.components, Gaussian | DiagonalGaussian):
        raise ValueError("the prior must be a mixture of Gaussians")
    A = np.atleast_2d(as_numbers(A, "A"))
    if A.shape[1:] != (prior.n_features,) or A.size == 0:
        raise ValueError(f"A must have shape (M, {prior.n_features}), not {A.shape}")
    R, M = as_numbers(noise, "noise", LARGEST_VARIANCE), len(A)
    R = R * np.eye(M) if R.ndim == 0 else R
    if R.shape != (M, M):
        raise ValueError(f"noise must be one variance or have shape {(M, M)}, not {R.shape}")
    try:
        return A, Gaussian(np.zeros((1, M)), R[None]).covariances[0]
    except ValueError:
        raise ValueError("noise must be symmetric and positive definite") from None
