"""Pearson's (1894) method of moments for two Gaussians in one dimension.

Moments are passed as one array: the mean, then the central moments of order 2, 3, 4, 5 and,
optionally, 6.
"""

from math import comb

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from mixlib._data.checks import Array, as_numbers, as_rows, as_weights
from mixlib.families.gaussian import Gaussian
from mixlib.mixture import Mixture

# All three are on the scale of standardised data.
ROUNDING = 1e-9  # a cumulant this small is zero
MATCH = 1e-6  # a double root is found to only half the digits of float64
DISTINCT = 1e-4  # solutions closer than this are one


class NoSolution(ValueError):
    """The moments determine no mixture of two Gaussians. The message says why."""


def sample_moments(x: ArrayLike, sample_weight: ArrayLike | None = None) -> Array:
    """Return the mean of `x` and its central moments of order 2 to 6, dividing by N."""
    values = as_rows(x, 1, "x")[:, 0]
    weights = None if sample_weight is None else as_weights(sample_weight, len(values))
    mean = np.average(values, weights=weights)
    centred = values - mean
    return np.array([mean, *(np.average(centred**r, weights=weights) for r in range(2, 7))])


def exact_moments(mixture: Mixture[Gaussian]) -> Array:
    """Return the mean of a one-dimensional mixture and its central moments of order 2 to 6."""
    if mixture.n_features != 1:
        raise ValueError(f"the mixture must have one feature, not {mixture.n_features}")
    offsets = (mixture.components.means - mixture.mean)[:, 0]
    variances = mixture.components.covariances[:, 0, 0]
    noise = {0: np.ones_like(variances), 2: variances, 4: 3 * variances**2, 6: 15 * variances**3}
    central = [
        mixture.weights @ sum(comb(r, j) * offsets ** (r - j) * noise[j] for j in noise if j <= r)
        for r in range(2, 7)
    ]
    return np.array([mixture.mean[0], *central])


def polynomials(k3: float, k4: float, k5: float) -> tuple[Polynomial, Polynomial, Polynomial]:
    """Return the cubics A, B and C, from three cumulants. The nonic is A B^2 - 6 C^2."""
    u = Polynomial([0, 1])  # the variance between the two means
    A = k3**2 - k4 * u - 2 * u**3
    B = 2 * u**3 + 3 * k4 * u - 4 * k3**2
    C = 2 * k3 * u**3 + k5 * u**2 - 3 * k3 * k4 * u + 2 * k3**3
    return A, B, C


def solve(moments: ArrayLike) -> list[Mixture[Gaussian]]:
    """Return every mixture of two Gaussians that has these first five moments.

    Parameters
    ----------
    moments : array_like of shape (5,) or (6,)
        The mean and the central moments from order 2. The sixth ranks the solutions, nearest
        first. It is also what determines a symmetric mixture whose means are equal.

    Returns
    -------
    list of Mixture
        At least one. In each, the component with the lower mean comes first, or the narrower
        one if the means are equal.

    Raises
    ------
    NoSolution
        If no root gives positive variances, if the moments are those of one Gaussian, or if the
        means are equal and the sixth moment is missing.
    """
    given = as_numbers(moments, "moments", largest=np.finfo(np.float64).max.item())
    if given.shape not in ((5,), (6,)):
        raise ValueError(f"moments must have shape (5,) or (6,), not {given.shape}")
    if given[1] <= 0:
        raise ValueError(f"the variance must be positive, not {given[1]:g}")
    scale = np.sqrt(given[1])
    standard = given[2:] / scale ** np.arange(3, len(given) + 1)
    k3, k4, k5 = standard[0], standard[1] - 3, standard[2] - 10 * standard[0]

    if max(abs(k3), abs(k5)) > ROUNDING:
        found = _from_roots(k3, k4, k5)
    else:
        found = _symmetric(k4, standard[3] if len(given) == 6 else None)
    if not found:
        raise NoSolution(
            "no mixture of two Gaussians has these moments: no real root gives two positive "
            f"variances (skewness {k3:.3g}, excess kurtosis {k4:.3g})"
        )
    if len(given) == 6:
        found.sort(key=lambda mixture: abs(exact_moments(mixture)[5] - standard[3]))
    return [_rescale(mixture, given[0], scale) for mixture in found]


def fit(x: ArrayLike, sample_weight: ArrayLike | None = None) -> list[Mixture[Gaussian]]:
    """Return what :func:`solve` finds for the moments of `x`. Weights may be a histogram's."""
    values = as_rows(x, 1, "x")[:, 0]
    if sample_weight is not None:
        weights = as_weights(sample_weight, len(values))
        values, sample_weight = values[weights > 0], weights[weights > 0]
    low, span = float(values.min()), float(np.ptp(values))
    if span == 0:
        raise ValueError("x is constant, so it has no components to separate")
    # Sixth powers in the data's own units could overflow.
    found = solve(sample_moments((values - low) / span, sample_weight))
    return [_rescale(mixture, low, span) for mixture in found]


def _from_roots(k3: float, k4: float, k5: float) -> list[Mixture[Gaussian]]:
    A, B, C = polynomials(k3, k4, k5)
    nonic = A * B**2 - 6 * C**2
    # Roots near zero are found accurately only as the large roots of the reversed polynomial.
    inverses = np.roots(nonic.coef)
    roots = np.r_[nonic.roots(), 1 / inverses[np.abs(inverses) > 1e3]]
    real = roots.real[np.abs(roots.imag) <= DISTINCT * np.abs(roots)]
    target = [0, 1, k3, k4 + 3, k5 + 10 * k3]
    found: list[Mixture[Gaussian]] = []
    for root in real[(real > 0) & (real < 1)]:
        # y = 3C/B fails where B vanishes, so try both signs of the square root.
        for y in np.sqrt(max(1.5 * A(root), 0)) * np.array([1, -1]):
            u, s, c = _polish(np.array([root, (k3 + y) / root, -y / (3 * root)]), k3, k4, k5)
            if not 0 < u < 1:
                continue
            weights, means = _two_points(u, u * s)
            variances = 1 - u + c * means
            if variances.min() <= ROUNDING:
                continue
            mixture = Mixture(weights, Gaussian(means, variances))
            matches = np.allclose(exact_moments(mixture)[:5], target, rtol=MATCH, atol=MATCH)
            if matches and not any(_same(mixture, other) for other in found):
                found.append(mixture)
    return found


def _polish(point: Array, k3: float, k4: float, k5: float) -> Array:
    """Refine (u, s, c) by Newton's method: k3 + y cancels when the means are nearly equal.

    Here s is the sum of the centred means, and c the slope of variance against mean. The result
    is NaN if the method fails.
    """
    with np.errstate(all="ignore"):
        for _ in range(8):
            u, s, c = point
            p3, p4, p5 = (
                s + 3 * c,
                s**2 + 6 * c * s + 3 * c**2,
                s**3 + 10 * c * s**2 + 15 * c**2 * s,
            )
            q5 = 8 * s + 20 * c
            gaps = [u * p3 - k3, u * p4 - 2 * u**2 - k4, u * p5 - u**2 * q5 - k5]
            slopes = [
                [p3, u, 3 * u],
                [p4 - 4 * u, u * (2 * s + 6 * c), 6 * u * (s + c)],
                [
                    p5 - 2 * u * q5,
                    u * (3 * s**2 + 20 * c * s + 15 * c**2 - 8 * u),
                    u * (10 * s**2 + 30 * c * s - 20 * u),
                ],
            ]
            try:
                step = np.linalg.solve(slopes, gaps)
            except np.linalg.LinAlgError:  # a double root
                break
            point = point - step
    return point if np.abs(point).max() < 1e15 else np.full(3, np.nan)


def _symmetric(k4: float, sixth: float | None) -> list[Mixture[Gaussian]]:
    if abs(k4) <= ROUNDING:
        raise NoSolution("the first five moments are those of a single Gaussian")
    if k4 < 0:  # flat-topped: mirror images
        u = np.sqrt(-k4 / 2)
        weights, means = _two_points(u, 0)
        variances = np.full(2, 1 - u)
    elif sixth is None:
        raise NoSolution(
            "these moments are symmetric and heavy-tailed, so the means are equal and five "
            "moments fit infinitely many mixtures; pass the sixth too"
        )
    else:  # heavy-tailed: it is the variance that takes two values
        weights, offsets = _two_points(k4 / 3, sixth / 15 - k4 - 1)
        means, variances = np.zeros(2), 1 + offsets
    return [Mixture(weights, Gaussian(means, variances))] if variances.min() > ROUNDING else []


def _two_points(variance: float, third: float) -> tuple[Array, Array]:
    """Return the weights and places of two points with mean zero and these central moments."""
    s = third / variance
    far = (s + np.copysign(np.sqrt(s**2 + 4 * variance), s)) / 2
    low, high = sorted([far, -variance / far])
    return np.array([high, -low]) / (high - low), np.array([low, high])


def _same(one: Mixture[Gaussian], other: Mixture[Gaussian]) -> bool:
    a, b = one.components, other.components
    return np.allclose(a.means, b.means, DISTINCT, DISTINCT) and np.allclose(
        a.covariances, b.covariances, DISTINCT, DISTINCT
    )


def _rescale(mixture: Mixture[Gaussian], shift: float, scale: float) -> Mixture[Gaussian]:
    parts = mixture.components
    return Mixture(
        mixture.weights, Gaussian(shift + scale * parts.means, scale**2 * parts.covariances)
    )
