"""A template that may bend, with a prior under which neighbouring points move together."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array, freeze
from mixlib._data.rows import by_block
from mixlib.distances import squared_distances
from mixlib.models.rigid_motion import Pull, Rigid, radius
from mixlib.models.watson import Watson, square_sines, unit_vectors

# The kernel matrix takes K^2 numbers, and its eigenvectors K^3 operations.
MOST_POINTS = 2000
# Directions couple the D coordinates, so that their solve is D times as wide.
MOST_DIRECTED_POINTS = 1000
# Eigenvalues under this fraction of the largest are lost in rounding.
SMALLEST_EIGENVALUE = 1e-12
MOST_HALVINGS = 20


@dataclass(frozen=True, eq=False)
class Bumps:
    """A Gaussian bump on each centre, recombined so that the prior is a plain sum of squares.

    The bumps overlap so much that their matrix G is singular to within rounding. With its
    eigenvectors U and eigenvalues L, the features G U / sqrt(L) give the same displacements, and
    turn the M step into a small, well-conditioned ridge regression.

    Parameters
    ----------
    centres : ndarray of shape (K, D)
    width : float
        The bumps' standard deviation, in the units of `centres`.
    """

    centres: Array
    width: float
    recombination: Array = field(init=False, repr=False)
    at_centres: Array = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if len(self.centres) > MOST_POINTS:
            raise ValueError(
                f"a template that bends may have {MOST_POINTS} points, not {len(self.centres)}; "
                "fit a subset, and then move them all with the fitted motion"
            )
        G = self._heights(self.centres)
        values, vectors = np.linalg.eigh(G)
        kept = values > SMALLEST_EIGENVALUE * values[-1]
        recombination = vectors[:, kept] / np.sqrt(values[kept])
        freeze(self, recombination=recombination, at_centres=G @ recombination)

    def __call__(self, points: Array) -> Array:
        """Return the M features of each point, with shape (N, M)."""
        return self._heights(points) @ self.recombination

    def slopes(self) -> Array:
        """Return the features' gradients at the centres, with shape (K, D, M)."""
        G = self._heights(self.centres) / self.width**2
        return np.stack([(G * (x - x[:, None])) @ self.recombination for x in self.centres.T], 1)

    def _heights(self, points: Array) -> Array:
        return np.exp(-squared_distances(points, self.centres) / (2 * self.width**2))


@dataclass(frozen=True, eq=False)
class Warp:
    """A fixed rigid motion, and then a smooth displacement. Call it to move any points.

    Make one with :meth:`after`.

    Attributes
    ----------
    pose : Rigid
    bumps : Bumps
    precision : float
        The prior precision of each coefficient, in the data's units.
    coefficients : ndarray of shape (M, D)
    moved : ndarray of shape (K, D)
        The template after the motion.
    """

    pose: Rigid
    bumps: Bumps
    precision: float
    coefficients: Array
    moved: Array = field(init=False, repr=False)

    def __post_init__(self) -> None:
        moved = self.pose.moved + self.bumps.at_centres @ self.coefficients
        freeze(self, coefficients=self.coefficients, moved=moved)

    @classmethod
    def after(cls, pose: Rigid, width: float, stiffness: float) -> Self:
        """Return the warp that adds nothing to `pose` yet. See ``PointDrift.flexible``."""
        for name, value in (("width", width), ("stiffness", stiffness)):
            if not 0 < value < np.inf:
                raise ValueError(f"{name} must be positive and finite, not {value!r}")
        size = radius(pose.moved)
        bumps = Bumps(pose.moved, width * size)
        at_rest = np.zeros((bumps.at_centres.shape[1], pose.moved.shape[1]))
        return cls(pose, bumps, stiffness / size**2, at_rest)

    def __call__(self, points: ArrayLike) -> Array:
        """Move points of shape (N, D), given in the template's coordinates."""
        K = len(self.moved)
        return by_block(lambda Y: Y + self.bumps(Y) @ self.coefficients, self.pose(points), K)

    @property
    def penalty(self) -> float:
        """Minus the log prior, apart from a constant."""
        return self.precision / 2 * float(np.vdot(self.coefficients, self.coefficients))

    def turn(self, watson: Watson) -> Array:
        """Return the template's directions after the motion."""
        return self._turn(watson, self._jacobians(self.bumps.slopes()))

    def maximise(self, pull: Pull) -> Self:
        """Return the warp that maximises Q minus the penalty or, with directions, raises it."""
        Phi, ridge = self.bumps.at_centres, self.precision * pull.variance
        # The gradient and minus the Hessian, both multiplied by the variance.
        gradient = Phi.T @ pull.gaps - ridge * self.coefficients
        curvature = (Phi.T * pull.counts) @ Phi + ridge * np.eye(Phi.shape[1])
        if pull.watson is None:
            return self._stepped(np.linalg.solve(curvature, gradient))
        step = self._directed_step(pull, pull.watson, gradient, curvature)
        before = self._worth(self, pull, pull.watson)
        for halvings in range(MOST_HALVINGS):
            trial = self._stepped(step / 2**halvings)
            if self._worth(trial, pull, pull.watson) >= before:
                return trial
        return self

    def _stepped(self, step: Array) -> Self:
        return replace(self, coefficients=self.coefficients + step)

    def _worth(self, trial: "Warp", pull: Pull, watson: Watson) -> float:
        """Return Q minus the penalty at `trial`, apart from a constant."""
        closeness = pull.saving(trial.moved - self.moved) / (2 * pull.variance)
        misalignment = watson.concentration * square_sines(pull.scatters, trial.turn(watson))
        return closeness - misalignment - trial.penalty

    def _jacobians(self, slopes: Array) -> Array:
        return np.eye(slopes.shape[1]) + (slopes @ self.coefficients).mT

    def _turn(self, watson: Watson, jacobians: Array) -> Array:
        # A normal must stay at right angles to the tangents, which takes the inverse transpose.
        carriers = jacobians if watson.tangents else np.linalg.inv(jacobians).mT
        return unit_vectors(np.einsum("kij,kj->ki", carriers, self.pose.turn(watson)))

    def _directed_step(
        self, pull: Pull, watson: Watson, gradient: Array, curvature: Array
    ) -> Array:
        """Return the Gauss-Newton step, which treats the directions as linear in the warp."""
        K, D = self.moved.shape
        slopes = self.bumps.slopes()
        jacobians = self._jacobians(slopes)
        posed, turned = self.pose.turn(watson), self._turn(watson, jacobians)
        sideways = np.eye(D) - turned[:, :, None] * turned[:, None]
        # rates[k, i, m, a] is the derivative of turned[k, i] with respect to coefficients[m, a].
        if watson.tangents:
            stretches = np.einsum("ki,kij,kj->k", turned, jacobians, posed)
            along = np.einsum("kj,kjm->km", posed / stretches[:, None], slopes)
            rates = sideways[:, :, None, :] * along[:, None, :, None]
        else:
            tilts = sideways @ np.linalg.inv(jacobians).mT @ slopes
            rates = -tilts[..., None] * turned[:, None, None, :]
        rates = rates.reshape(K * D, -1)
        strength = 2 * watson.concentration * pull.variance
        drawn = np.einsum("kij,kj->ki", pull.scatters, turned).ravel()
        counts = np.repeat(np.einsum("kii->k", pull.scatters), D)
        full = np.kron(curvature, np.eye(D)) + strength * (rates.T * counts) @ rates
        return np.linalg.solve(full, gradient.ravel() + strength * drawn @ rates).reshape(-1, D)
