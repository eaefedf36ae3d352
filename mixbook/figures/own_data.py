"""A teacher's own two columns as the example that Figures 7.1 and 7.5 draw."""

import numpy as np
from numpy.typing import ArrayLike

from mixlib import datasets, kmeans_plus_plus
from mixlib._data.checks import as_rows
from mixlib.plot.figures.example import MAX_DRAWN, Example, standardised_names

MAX_COMPONENTS = 6  # as many as the palette keeps apart in greyscale
MAX_FITTED = 50_000  # more rows move nothing that the eye can see


def from_data(data: ArrayLike, names: tuple[str, ...], K: int = 2, seed: int = 0) -> Example:
    """Standardise two columns, and draw K starting centres from them by k-means++.

    Of very many rows, a random sample is kept. It is the same sample for every `seed`.
    """
    X = datasets.standardise(as_rows(data, 2))
    if len(X) > MAX_DRAWN:
        X = X[np.random.default_rng(0).permutation(len(X))[:MAX_FITTED]]
    if (distinct := len(np.unique(X, axis=0))) <= K:
        raise ValueError(f"K = {K} needs more than {K} distinct points, and there are {distinct}")
    return Example(X, kmeans_plus_plus(X, K, seed).centres, standardised_names(names))
