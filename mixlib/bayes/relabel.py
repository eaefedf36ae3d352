"""Undo label switching, so that component k means the same thing in every draw."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import as_rows
from mixlib._data.rows import Rows
from mixlib.bayes.matching import cheapest_order
from mixlib.mixture import Mixture
from mixlib.moments import TINY

# Every draw's responsibilities are held at once: 400 MB at this limit.
MOST_RESPONSIBILITIES = 50_000_000


def relabel(draws: Sequence[Mixture], X: ArrayLike) -> list[Mixture]:
    """Permute each draw's components until the draws classify the rows alike (Stephens, 2000).

    It alternates as K-means does. Each draw takes the order whose responsibilities diverge least
    from a reference, and the reference becomes their average. The first reference is the draw of
    highest likelihood.

    Parameters
    ----------
    draws : sequence of Mixture
    X : array_like of shape (N, D)
        The data, or a random part of them: draws times N times K may be at most 50 million.

    Returns
    -------
    list of Mixture
        The same distributions, with their components in a new order.
    """
    if len({(draw.n_components, draw.n_features) for draw in draws}) != 1:
        raise ValueError("draws must hold one or more mixtures, all of the same size")
    X, K = as_rows(X, draws[0].n_features), draws[0].n_components
    if len(draws) * len(X) * K > MOST_RESPONSIBILITIES:
        raise ValueError("too many responsibilities to hold; pass fewer draws or fewer rows")
    draws[0].components.check_support(X)
    tables, log_likelihoods = np.empty((len(draws), len(X), K)), np.empty(len(draws))
    for t, draw in enumerate(draws):
        tables[t], log_likelihoods[t] = draw.infer(Rows(X))

    reference, lowest = tables[log_likelihoods.argmax()], np.inf
    while True:
        # costs[t, j, k] is the price of calling component j of draw t "k".
        costs = -tables.mT @ np.log(np.maximum(reference, TINY))
        orders = np.array([cheapest_order(cost) for cost in costs])
        total = np.take_along_axis(costs, orders[:, None, :], axis=1).sum()
        if total >= lowest:
            break
        lowest = total
        reference = sum(table[:, order] for table, order in zip(tables, orders, strict=True))
        reference /= len(draws)
    return [
        Mixture(draw.weights[order], draw.components.select(order))
        for draw, order in zip(draws, orders, strict=True)
    ]
