"""The Watson distribution, for directions that have no sign."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array, as_rows, freeze

# Directions that agree exactly would send the concentration to infinity.
MOST_CONCENTRATED = 1e8
NODES, NODE_WEIGHTS = np.polynomial.legendre.leggauss(48)
# The quadrature leaves out angles at which the density is under exp(-40) of its peak.
NEGLIGIBLE_EXPONENT = 40.0


def unit_vectors(directions: ArrayLike) -> Array:
    """Return each row divided by its length."""
    rows = as_rows(directions, name="directions")
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    if not lengths.all():
        raise ValueError("directions must not contain a vector of length zero")
    return rows / lengths


def integrals(concentration: float, D: int) -> tuple[float, float, float]:
    """Return the log normaliser, and the mean and variance of the angle's squared sine.

    The normaliser is the average of exp(-concentration sin^2) over all directions.
    """
    widest = np.arcsin(np.sqrt(NEGLIGIBLE_EXPONENT / max(concentration, NEGLIGIBLE_EXPONENT)))
    sines = np.sin(widest * (NODES + 1) / 2)
    uniform = 2 / np.pi if D == 2 else sines  # the density of a random direction's angle
    masses = widest / 2 * NODE_WEIGHTS * uniform * np.exp(-concentration * sines**2)
    total = masses.sum()
    mean = masses @ sines**2 / total
    return np.log(total), mean, masses @ (sines**2 - mean) ** 2 / total


def best_concentration(mean_square_sine: float, D: int) -> float:
    """Return the concentration, from 0 to 1e8, at which the squared sine has this mean."""
    if mean_square_sine >= (D - 1) / D:
        return 0.0
    if mean_square_sine <= (D - 1) / (2 * MOST_CONCENTRATED):
        return MOST_CONCENTRATED
    # Newton's method on the reciprocal of the mean, which is nearly a straight line.
    concentration = (D - 1) / (2 * mean_square_sine)
    for _ in range(50):
        _, mean, variance = integrals(concentration, D)
        step = (mean / mean_square_sine - 1) * mean / variance
        concentration = max(concentration + step, 0.0)
        if abs(step) < 1e-7 * (1 + concentration):
            break
    return min(concentration, MOST_CONCENTRATED)


@dataclass(frozen=True, eq=False)
class Watson:
    """A direction at each template point, and how closely measured directions follow it.

    The density of a measured direction is proportional to exp(-concentration sin^2) of its angle
    to the template's. It is taken relative to the uniform distribution, whose density is then 1.

    Parameters
    ----------
    directions : array_like of shape (K, 2) or (K, 3)
        Their lengths and signs do not matter.
    tangents : bool
        Whether they lie along the shape. If not, they are normals. A warp turns the two
        differently, and a rotation alike.
    concentration : float
        From 0, at which directions count for nothing, to 1e8. EM learns it.
    """

    directions: Array
    tangents: bool = False
    concentration: float = 0.0

    def __post_init__(self) -> None:
        directions = unit_vectors(self.directions)
        if directions.shape[1] not in (2, 3):
            raise ValueError(f"directions must have 2 or 3 columns, not {directions.shape[1]}")
        if not 0 <= self.concentration <= MOST_CONCENTRATED:
            raise ValueError(f"concentration must be from 0 to 1e8, not {self.concentration!r}")
        freeze(self, directions=directions)

    def log_density(self, measured: Array, turned: Array) -> Array:
        """Return the log density of N unit vectors about each of K others, with shape (N, K)."""
        log_normaliser, _, _ = integrals(self.concentration, measured.shape[1])
        return self.concentration * ((turned @ measured.T).T ** 2 - 1) - log_normaliser

    def maximise(self, scatters: Array, turned: Array) -> Self:
        """Return the factor with the best concentration, for the template's `turned` directions."""
        mean = square_sines(scatters, turned) / np.einsum("kii->", scatters)
        return replace(self, concentration=best_concentration(mean, turned.shape[1]))


def scatters_of(measured: Array, responsibilities: Array) -> Array:
    """Return the weighted sum of the directions' outer products, with shape (K, D, D)."""
    N, D = measured.shape
    products = (measured[:, :, None] * measured[:, None]).reshape(N, D * D)
    return (responsibilities.T @ products).reshape(-1, D, D)


def square_sines(scatters: Array, turned: Array) -> float:
    """Return the weighted sum of sin^2 over all pairs of a measured and a turned direction."""
    return float(np.einsum("kii->", scatters) - np.einsum("ki,kij,kj->", turned, scatters, turned))
