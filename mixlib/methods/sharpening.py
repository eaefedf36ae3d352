"""Sharpen a density: estimate its Fourier series, then take variance out of every component.

The idea is that of Tarter and Lock (1993). The interval, the cut-off and the reading of peaks
are this library's own choices.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array, as_count, as_numbers, as_rows, as_weights

MOST_TERMS = 2000
# No sample is large enough to know a coefficient to one part in exp(20).
LARGEST_EXPONENT = 20


@dataclass(frozen=True, eq=False)
class FourierDensity:
    """A Fourier series on an interval, and zero outside. It has area one but may dip below zero.

    Attributes
    ----------
    low, length : float
        Where the interval starts, and how long it is.
    coefficients : complex ndarray of shape (M,)
        The mean of exp(i w (x - low)) at each of the `frequencies` w.
    """

    low: float
    length: float
    coefficients: np.ndarray

    @property
    def frequencies(self) -> Array:
        """The angular frequencies 2 pi m / length, for m from 1 to M."""
        return 2 * np.pi * np.arange(1.0, len(self.coefficients) + 1) / self.length

    def density(self, x: ArrayLike) -> Array:
        """Return the value of the series at each x, with shape (N,)."""
        offsets = as_rows(x, 1, "x")[:, 0] - self.low
        total = np.ones(len(offsets))
        for frequency, coefficient in zip(self.frequencies, self.coefficients, strict=True):
            total += 2 * (coefficient * np.exp(-1j * frequency * offsets)).real
        return np.where((offsets >= 0) & (offsets <= self.length), total / self.length, 0)

    def sharpen(self, variance: float) -> Self:
        """Take `variance` from every Gaussian component. Keep it below the narrowest one's."""
        amount = as_numbers(variance, "variance", largest=1e200)
        if amount.ndim or amount < 0:
            raise ValueError(f"variance must be one number, not negative; got {variance!r}")
        exponents = amount * self.frequencies**2 / 2
        if exponents.max() > LARGEST_EXPONENT:
            raise ValueError(f"a variance of {variance:g} would leave nothing but amplified noise")
        return replace(self, coefficients=self.coefficients * np.exp(exponents))

    def peaks(self) -> Array:
        """Return where the local maxima are, the highest first. The lower ones may be ripples."""
        n_points = 256 * len(self.coefficients)
        heights = np.fft.irfft(np.r_[1, self.coefficients.conj()], n_points)
        tops = np.flatnonzero((heights > np.roll(heights, 1)) & (heights >= np.roll(heights, -1)))
        return self.low + self.length / n_points * tops[np.argsort(-heights[tops])]


def fit(
    x: ArrayLike, sample_weight: ArrayLike | None = None, *, n_terms: int | None = None
) -> FourierDensity:
    """Estimate the density of `x` by a Fourier series, on its range plus a quarter at each end.

    Parameters
    ----------
    x : array_like of shape (N,)
    sample_weight : array_like of shape (N,), optional
        Counts: a row of weight 2 is that row twice.
    n_terms : int, optional
        How many frequencies to keep, at most 2,000. By default, the number with the least
        estimated squared error: a term helps if its squared size exceeds 2 / (N + 1) (Kronmal
        and Tarter, 1968). The search ends at the first long stretch of terms that do not.

    Returns
    -------
    FourierDensity
    """
    values = as_rows(x, 1, "x")[:, 0]
    ones = np.ones(len(values))
    counts = ones if sample_weight is None else as_weights(sample_weight, len(values))
    values, counts = values[counts > 0], counts[counts > 0]
    span, N = np.ptp(values), counts.sum()
    if span == 0:
        raise ValueError("x is constant, so it has no density")
    low, length = float(values.min() - span / 4), float(1.5 * span)
    angles = 2 * np.pi * (values - low) / length

    def coefficient(m: int) -> complex:
        return complex(np.average(np.exp(1j * m * angles), weights=counts))

    if n_terms is not None:
        if as_count(n_terms, "n_terms") > MOST_TERMS:
            raise ValueError(f"n_terms may be at most {MOST_TERMS}, not {n_terms}")
        return FourierDensity(low, length, np.array([coefficient(m + 1) for m in range(n_terms)]))
    if N < 2:
        raise ValueError(f"sample_weight must hold counts, but adds up to {N:g}")

    # Components cancel at some frequencies, so one small term is no reason to stop.
    spread = np.sqrt(np.cov(angles, aweights=counts, ddof=0))
    patience = max(3.0, 1.5 / float(spread))
    terms: list[complex] = []
    gain, best_gain, best = 0.0, -np.inf, 0
    for m in range(1, MOST_TERMS + 1):
        terms.append(coefficient(m))
        gain += abs(terms[-1]) ** 2 - 2 / (N + 1)
        if gain > best_gain:
            best_gain, best = gain, m
        if m - best >= patience:
            return FourierDensity(low, length, np.array(terms[:best]))
    raise ValueError(
        f"the series has not died away after {MOST_TERMS} terms: x has far outliers or few "
        "distinct values; drop the outliers, or choose n_terms"
    )
