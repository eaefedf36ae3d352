"""Check, factorise and constrain covariance matrices, K at a time."""

import numpy as np

from mixlib._data.checks import Array, as_numbers

LOG_2PI = float(np.log(2 * np.pi))
LARGEST_VARIANCE = 1e300


class SingularCovariance(ValueError):
    """A component has no width in some direction, so it has no density.

    Plain EM raises this when a component has collapsed onto a point, a line or a plane.
    """

    def __init__(self, component: int) -> None:
        super().__init__(component)
        self.component = component

    def __str__(self) -> str:
        return (
            f"the covariance of component {self.component} is singular (not positive definite); "
            "during a fit, this means that the component has collapsed"
        )


def as_covariances(values: Array, K: int, D: int) -> Array:
    """Return `values` as K symmetric D-by-D matrices."""
    matrices = as_numbers(values, "covariances", LARGEST_VARIANCE)
    if D == 1 and matrices.shape == (K,):
        matrices = matrices[:, None, None]
    if matrices.shape != (K, D, D):
        raise ValueError(f"covariances must have shape {(K, D, D)}, not {matrices.shape}")
    spreads = np.sqrt(np.abs(matrices.diagonal(0, 1, 2)))
    if (np.abs(matrices - matrices.mT) > 1e-6 * spreads[:, :, None] * spreads[:, None, :]).any():
        raise ValueError("covariances must be symmetric")
    return (matrices + matrices.mT) / 2


def cholesky(covariances: Array, means: Array) -> Array:
    """Return lower triangular L with L L^T = covariance, for each component."""
    try:
        factors = np.linalg.cholesky(covariances)
    except np.linalg.LinAlgError:
        raise SingularCovariance(int(np.linalg.eigvalsh(covariances)[:, 0].argmin())) from None
    # L_dd is the spread of feature d that the earlier features leave unexplained.
    require_width(factors.diagonal(0, 1, 2), np.sqrt(covariances.diagonal(0, 1, 2)), means)
    return factors


def invert(factors: Array) -> Array:
    """Return the inverse of each Cholesky factor, accurately in any units."""
    # The transpose is upper triangular, so the solver swaps no rows, which would mix the units.
    return np.linalg.inv(factors.mT).mT


def require_width(unexplained: Array, spreads: Array, means: Array) -> None:
    """Raise SingularCovariance where a standard deviation is nothing but rounding error."""
    lost = unexplained <= 3e-7 * spreads + 1e-14 * np.abs(means) + 1e-150
    if lost.any():
        raise SingularCovariance(int(lost.any(axis=1).argmax()))


def as_floor(values: Array | None, D: int) -> Array | None:
    """Return `values` as D positive variances, or None."""
    floor = None if values is None else as_numbers(values, "floor", LARGEST_VARIANCE)
    if floor is not None and (floor.shape != (D,) or floor.min() <= 0):
        raise ValueError(f"floor must be {D} positive variance(s), one for each feature")
    return floor


def raise_to_floor(covariances: Array, floor: Array | None) -> Array:
    """Widen each covariance just where it is narrower than diag(floor).

    In units of the floor, this lifts every eigenvalue under 1 to 1. That is the exact maximum
    of Q under the constraint, so the likelihood still never falls; adding a ridge would not be.
    """
    if floor is None:
        return covariances
    if covariances.ndim == 2:  # variances alone
        return np.maximum(covariances, floor)
    units = np.outer(np.sqrt(floor), np.sqrt(floor))
    variances, axes = np.linalg.eigh(covariances / units)
    shortfall = np.maximum(1 - variances, 0)
    return covariances + (axes * shortfall[:, None, :]) @ axes.mT * units


def variance_ratios(reference: Array, covariances: Array) -> Array:
    """Return the variance of `reference` over each component's, along D axes that suit both."""
    if covariances.ndim == 2:
        return reference / covariances
    whiteners = invert(np.linalg.cholesky(covariances))
    return np.linalg.eigvalsh(whiteners @ reference @ whiteners.mT)
