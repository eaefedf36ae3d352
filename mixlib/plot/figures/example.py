"""The data and the start that Figures 7.1 and 7.5 draw."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mixlib import datasets
from mixlib._data.checks import Array, as_rows
from mixlib.kmeans import kmeans_plus_plus
from mixlib.plot.language import tr

MAX_COMPONENTS = 6  # as many as the palette keeps apart in greyscale
MAX_DRAWN = 2000  # more points only hide one another
MAX_FITTED = 50_000  # more rows move nothing that the eye can see


@dataclass(frozen=True, eq=False)
class Example:
    """Two standardised columns, and where the centres start.

    Attributes
    ----------
    X : ndarray of shape (N, 2)
        The rows to fit, in random order if there are too many to draw.
    start : ndarray of shape (K, 2)
    names : tuple of str
        What the two axes are called.
    """

    X: Array
    start: Array
    names: tuple[str, ...]

    @property
    def drawn(self) -> Array:
        """The rows to draw."""
        return self.X[:MAX_DRAWN]

    def limits(self, margin: float = 0.5) -> dict[str, Any]:
        """Return a square that holds the drawn rows, and the start with `margin` to spare."""
        held = np.vstack([self.drawn, self.start - margin, self.start + margin])
        middle, reach = (held.min(axis=0) + held.max(axis=0)) / 2, 0.54 * np.ptp(held, axis=0).max()
        xlim, ylim = zip(middle - reach, middle + reach, strict=True)
        return {"xlim": xlim, "ylim": ylim}


def faithful(capitals: bool = False) -> Example:
    """Return the book's example: Old Faithful, and two centres that lie off both groups."""
    names = _standardised(faithful_names())
    return Example(
        datasets.standardise(datasets.load("faithful")),
        np.array([[-1.5, 1.0], [1.5, -1.0]]),
        tuple(name.capitalize() for name in names) if capitals else names,
    )


def faithful_names() -> tuple[str, ...]:
    """Return what Old Faithful's columns are called."""
    return tr("Eruption length", "분출 시간"), tr("Waiting time", "대기 시간")


def from_data(data: ArrayLike, names: tuple[str, ...], K: int = 2, seed: int = 0) -> Example:
    """Standardise two columns, and draw K starting centres from them by k-means++.

    Of very many rows, a random sample is kept. It is the same sample for every `seed`.
    """
    X = datasets.standardise(as_rows(data, 2))
    if len(X) > MAX_DRAWN:
        X = X[np.random.default_rng(0).permutation(len(X))[:MAX_FITTED]]
    if (distinct := len(np.unique(X, axis=0))) <= K:
        raise ValueError(f"K = {K} needs more than {K} distinct points, and there are {distinct}")
    return Example(X, kmeans_plus_plus(X, K, seed).centres, _standardised(names))


def _standardised(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{name} ({tr('standardised', '표준화')})" for name in names)
