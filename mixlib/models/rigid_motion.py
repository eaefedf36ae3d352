"""A template that may turn, shift and change size, but not bend."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array, as_numbers, as_rows, freeze
from mixlib.models.watson import Watson

# The entries of a rotation typed to two decimals, or cut off there, are within this of a true one.
TYPED = 0.015


@dataclass(frozen=True, eq=False)
class Pull:
    """What the data ask of a motion: the part of the E step's statistics that it needs.

    Attributes
    ----------
    counts : ndarray of shape (K,)
        The total weight of the measured points on each template point.
    gaps : ndarray of shape (K, D)
        The weighted sum of their deviations from where that point now is.
    variance : float
        The variance of the noise.
    watson : Watson or None
        The template's directions, if there are any.
    scatters : ndarray of shape (K, D, D)
        The weighted sums of outer products of the measured directions. Unused without `watson`.
    """

    counts: Array
    gaps: Array
    variance: float
    watson: Watson | None
    scatters: Array

    def saving(self, moves: Array) -> float:
        """Return the fall in the weighted sum of squared distances if the points move so far."""
        return float(np.vdot(moves, 2 * self.gaps - self.counts[:, None] * moves))


def radius(points: Array) -> float:
    """Return the root mean square distance of the points from their mean."""
    return float(np.sqrt(points.var(axis=0).sum()))


def best_rotation(H: Array) -> Array:
    """Return the rotation R that maximises the trace of R^T H. It is never a reflection."""
    U, _, Vt = np.linalg.svd(H)
    U[:, -1] *= np.sign(np.linalg.det(U @ Vt))
    return U @ Vt


@dataclass(frozen=True, eq=False)
class Rigid:
    """The motion that takes y to ``scale * rotation @ y + shift``. Call it to move any points.

    Parameters
    ----------
    template : array_like of shape (K, D)
    rotation : array_like of shape (D, D)
        If its entries are rounded, the nearest true rotation is taken.
    shift : array_like of shape (D,)
    scale : float
    learn_scale : bool
        Whether the M step changes the scale.

    Attributes
    ----------
    moved : ndarray of shape (K, D)
        The template after the motion.
    """

    template: Array
    rotation: Array
    shift: Array
    scale: float = 1.0
    learn_scale: bool = False
    moved: Array = field(init=False, repr=False)

    def __post_init__(self) -> None:
        template = as_rows(self.template, name="template")
        R, shift = as_numbers(self.rotation, "rotation"), as_numbers(self.shift, "shift")
        D = template.shape[1]
        if R.shape != (D, D) or np.abs(R - (nearest := best_rotation(R))).max() > TYPED:
            raise ValueError(
                f"rotation must be a {D} by {D} orthogonal matrix of determinant 1, "
                "or one rounded to two decimals or more"
            )
        if shift.shape != (D,):
            raise ValueError(f"shift must have shape ({D},), not {shift.shape}")
        if not 0 < self.scale < np.inf:
            raise ValueError(f"scale must be positive and finite, not {self.scale!r}")
        freeze(self, template=template, rotation=nearest, shift=shift)
        freeze(self, moved=self(template))

    def __call__(self, points: ArrayLike) -> Array:
        """Move points of shape (N, D), given in the template's coordinates."""
        rows = as_rows(points, len(self.shift), "points")
        return self.scale * rows @ self.rotation.T + self.shift

    @property
    def penalty(self) -> float:
        """Zero, since no rigid motion is preferred to another."""
        return 0.0

    def turn(self, watson: Watson) -> Array:
        """Return the template's directions after the motion."""
        return watson.directions @ self.rotation.T

    def maximise(self, pull: Pull) -> Self:
        """Return the motion that maximises Q or, with directions, one that raises it."""
        shares = pull.counts / pull.counts.sum()
        centre, moved_centre = shares @ self.template, shares @ self.moved
        Y = self.template - centre
        H = (pull.gaps + pull.counts[:, None] * (self.moved - moved_centre)).T @ Y
        R = best_rotation(self.scale * H + self._twist(pull))
        scale, spread = self.scale, pull.counts @ (Y * Y).sum(axis=1)
        if self.learn_scale and spread > 0 and np.vdot(R, H) > 0:
            scale = float(np.vdot(R, H) / spread)
        target_centre = moved_centre + pull.gaps.sum(axis=0) / pull.counts.sum()
        return replace(self, rotation=R, scale=scale, shift=target_centre - scale * R @ centre)

    def _twist(self, pull: Pull) -> Array | float:
        # The directions' part of Q is convex in R, so its tangent is a lower bound that touches.
        if pull.watson is None:
            return 0.0
        drawn = np.einsum("kij,kj->ki", pull.scatters, self.turn(pull.watson))
        return 2 * pull.watson.concentration * pull.variance * drawn.T @ pull.watson.directions
