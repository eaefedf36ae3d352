"""Bayesian linear regression, with the weights as the latent variable of EM."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.blocks import Whole
from mixlib._data.checks import Array, as_numbers, as_rows

EPSILON = float(np.finfo(np.float64).eps)


@dataclass(frozen=True, eq=False)
class Design:
    """A regression problem, rotated onto the singular vectors of its design matrix.

    In those axes the posterior covariance is diagonal, so a step of EM inverts no matrix.

    Attributes
    ----------
    axes : ndarray of shape (R, M)
        The right singular vectors. R is the rank of the design matrix.
    gains : ndarray of shape (R,)
        The singular values.
    targets : ndarray of shape (R,)
        The targets along the left singular vectors.
    leftover : float
        The squared length of the part of the targets that no weights can reach.
    n_rows : float
        N, the number of observations.
    """

    axes: Array
    gains: Array
    targets: Array
    leftover: float
    n_rows: float

    @classmethod
    def of(cls, features: ArrayLike, targets: ArrayLike) -> "Design":
        """Rotate an (N, M) design matrix and its N targets."""
        Phi, t = as_problem(features, targets)
        if not t.any():
            raise ValueError("the targets do not vary, so the evidence has no maximum")
        U, gains, axes = np.linalg.svd(Phi, full_matrices=False)
        real = gains > gains[0] * max(Phi.shape) * EPSILON
        rotated = t @ U[:, real]
        leftover = np.square(t - U[:, real] @ rotated).sum()
        # Below this it is rounding error. Were it zero, an exact fit would send beta to infinity.
        least = len(t) * EPSILON**2 * (t @ t)
        return cls(axes[real], gains[real], rotated, float(max(leftover, least)), len(t))


def as_problem(features: ArrayLike, targets: ArrayLike) -> tuple[Array, Array]:
    """Return a design matrix of shape (N, M) and targets of shape (N,)."""
    Phi, t = as_rows(features, name="features"), as_numbers(targets, "targets")
    if t.shape not in [(len(Phi),), (len(Phi), 1)]:
        raise ValueError(f"targets must have shape ({len(Phi)},), one for each row, not {t.shape}")
    return Phi, t.ravel()


@dataclass(frozen=True, eq=False)
class WeightPosterior:
    """The Gaussian posterior over the weights, and the predictions that follow from it.

    Attributes
    ----------
    model : BayesianRegression
    axes : ndarray of shape (R, M)
        The directions that the data inform. Along all others the posterior is the prior.
    axis_means, axis_variances : ndarray of shape (R,)
        The mean and variance along each of `axes`.
    """

    model: "BayesianRegression"
    axes: Array
    axis_means: Array
    axis_variances: Array

    @property
    def mean(self) -> Array:
        """The posterior mean m, with shape (M,)."""
        return self.axis_means @ self.axes

    @property
    def variances(self) -> Array:
        """The diagonal of S, with shape (M,)."""
        R, M = self.axes.shape
        uninformed = np.maximum(1 - np.square(self.axes).sum(axis=0), 0) if R < M else 0
        return self.axis_variances @ np.square(self.axes) + uninformed / self.model.alpha

    @property
    def covariance(self) -> Array:
        """The posterior covariance S, with shape (M, M)."""
        R, M = self.axes.shape
        informed = (self.axes.T * self.axis_variances) @ self.axes
        if R == M:
            return informed
        return informed + (np.eye(M) - self.axes.T @ self.axes) / self.model.alpha

    def predict(self, features: ArrayLike) -> tuple[Array, Array]:
        """Return the mean and standard deviation of a new target at each row, noise included."""
        Phi = as_rows(features, self.axes.shape[1], "features")
        along = Phi @ self.axes.T
        across = np.square(Phi - along @ self.axes).sum(axis=1)
        variances = along**2 @ self.axis_variances + across / self.model.alpha
        return along @ self.axis_means, np.sqrt(variances + 1 / self.model.beta)


@dataclass(frozen=True)
class BayesianRegression:
    """The model t = Phi w + noise, with w ~ N(0, I / alpha) and noise ~ N(0, I / beta).

    Its data are the pair ``(Phi, t)``, and its objective is the log evidence.

    Parameters
    ----------
    alpha : float
        The precision of the prior over the weights.
    beta : float
        The precision of the noise.
    """

    alpha: float
    beta: float

    def __post_init__(self) -> None:
        if not (0 < self.alpha < np.inf and 0 < self.beta < np.inf):
            raise ValueError(f"alpha and beta must be positive and finite: {self}")

    def posterior(self, features: ArrayLike, targets: ArrayLike) -> WeightPosterior:
        """Return the posterior over the weights."""
        return self.infer(Design.of(features, targets))[0]

    def log_evidence(self, features: ArrayLike, targets: ArrayLike) -> float:
        """Return ln p(t | alpha, beta), with the weights integrated out."""
        return self.infer(Design.of(features, targets))[1]

    def split(self, data: tuple[ArrayLike, ArrayLike]) -> Whole:
        """Keep the data whole: every row depends on the same latent weights."""
        if not isinstance(data, tuple | list) or len(data) != 2:
            raise ValueError("a regression's data must be the pair (features, targets)")
        return Whole(Design.of(*data))

    def infer(self, design: Design) -> tuple[WeightPosterior, float]:
        """Return the posterior over the weights, and the log evidence."""
        variances = 1 / (self.alpha + self.beta * design.gains**2)
        means = self.beta * variances * design.gains * design.targets
        # The rotated targets are independent, and those out of the weights' reach are pure noise.
        spreads = design.gains**2 / self.alpha + 1 / self.beta
        reached = np.sum(np.log(spreads) + design.targets**2 / spreads)
        noise = self.beta * design.leftover - (design.n_rows - len(spreads)) * np.log(self.beta)
        log_evidence = -0.5 * (reached + noise + design.n_rows * np.log(2 * np.pi))
        return WeightPosterior(self, design.axes, means, variances), float(log_evidence)

    def summarise(self, design: Design, posterior: WeightPosterior) -> tuple[float, ...]:
        """Return M and N, each with its expected sum of squares: of weights, and of errors."""
        R, M = design.axes.shape
        means, variances = posterior.axis_means, posterior.axis_variances
        trace = variances.sum() + (M - R) / self.alpha
        residuals = self.alpha * variances * design.targets  # t - Phi m, with no cancellation
        error = design.leftover + residuals @ residuals + design.gains**2 @ variances
        return M, float(means @ means + trace), design.n_rows, float(error)

    def maximise(self, statistics: tuple[float, ...]) -> Self:
        """Set each precision to a count over an expected sum of squares."""
        M, squared_weights, N, squared_errors = statistics
        return type(self)(alpha=M / squared_weights, beta=N / squared_errors)
