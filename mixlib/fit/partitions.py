"""Varied ways to label the rows, each of which becomes a start for EM."""

from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice

import numpy as np

from mixlib import em
from mixlib._data.checks import Array, Indices
from mixlib.distances import squared_distances
from mixlib.kmeans import KMeans
from mixlib.table import Table

KMEANS_STEPS = 4


def standardised(X: Array, weights: Array) -> Array:
    """Return the rows with unit variance in each column that varies."""
    centred = X - np.average(X, axis=0, weights=weights)
    spreads = np.sqrt(np.average(centred**2, axis=0, weights=weights))
    return np.divide(centred, spreads, out=np.zeros_like(X), where=np.ptp(X, axis=0) > 0)


def whitened(X: Array, weights: Array) -> Array:
    """Return the rows with unit variance in every direction that varies."""
    Z = standardised(X, weights)
    root_weights = np.sqrt(weights / weights.sum())[:, None]
    _, spreads, axes = np.linalg.svd(Z * root_weights, full_matrices=False)
    varies = spreads > 1e-9
    return Z @ axes[varies].T / spreads[varies] if varies.any() else Z


def fresh(
    views: Sequence[Array], weights: Array, K: int, rng: np.random.Generator
) -> Iterator[Indices]:
    """Yield labellings from scratch, taking the views of the data and the recipes in turn.

    K-means finds round, even groups. Labelling by the nearest of a few random rows is cruder,
    and for that reason reaches optima that K-means never leads to.
    """
    recipes = [(2 + int(2 * np.log(K)), KMEANS_STEPS), (0, 0), (1, 0), (0, KMEANS_STEPS)]
    for turn in count():
        Z = views[turn % len(views)]
        trials, n_steps = recipes[turn // len(views) % len(recipes)]
        if trials:
            seeds = _far_apart(Z, weights, K, trials, rng)
        else:
            seeds = rng.choice(len(Z), K, replace=False, p=weights / weights.sum())
        yield _cluster(Z, weights, Z[seeds], n_steps)


def rearranged(
    scores: Array, views: Sequence[Array], weights: Array, rng: np.random.Generator
) -> Iterator[Indices]:
    """Yield the labelling that `scores` (N, K) implies, with one component moved, or shaken.

    A local optimum usually has two components on one group and one on two. Moving a single
    component mends that and keeps all that was right, which a fresh start rarely does.
    """
    N, K = scores.shape
    ranked = np.argsort(-scores, axis=1, kind="stable")[:, :2]
    best, second = np.take_along_axis(scores, ranked, axis=1).T
    # What would be lost if each component's rows fell back on their second choice.
    loss = np.bincount(ranked[:, 0], weights * np.minimum(best - second, 1e300 / N), minlength=K)
    dispensable = np.argsort(loss, kind="stable")
    shortfall = weights * (best.max() - best)
    for move in cycle(["split", "settle", "shake", "settle"]):
        if move == "shake":  # send some rows to their second choice
            yield np.where(rng.random(N) < rng.uniform(0.1, 0.4), ranked[:, 1], ranked[:, 0])
            continue
        moved = dispensable[int(K * rng.random() ** 2)]
        labels = np.where(ranked[:, 0] == moved, ranked[:, 1], ranked[:, 0])
        odds = shortfall if move == "split" and shortfall.any() else weights
        seed = rng.choice(N, p=odds / odds.sum())
        members = np.flatnonzero(labels == labels[seed])
        Z = views[int(rng.integers(len(views)))]
        if move == "split":  # take half of a group that fits badly
            rival = rng.choice(members)
            taken = members[_cluster(Z[members], weights[members], Z[[seed, rival]], 2) == 0]
        else:  # settle on the neighbours of some row
            least = min(Z.shape[1] + 4, 20)
            size = int(least * (1 + len(members) / (2 * least)) ** rng.random())
            taken = np.argsort(squared_distances(Z, Z[[seed]])[:, 0], kind="stable")[:size]
        labels[taken] = moved
        yield labels


def _far_apart(Z: Array, weights: Array, K: int, trials: int, rng: np.random.Generator) -> Indices:
    """Choose K rows by k-means++, keeping the best of `trials` draws for each."""
    chosen, odds = [], weights
    nearest = np.full((len(Z), 1), np.inf)
    for k in range(K):
        drawn = rng.choice(len(Z), trials if k else 1, p=odds / odds.sum())
        if_added = np.minimum(nearest, squared_distances(Z, Z[drawn]))
        best = (weights @ if_added).argmin()
        chosen.append(drawn[best])
        nearest = if_added[:, [best]]
        odds = weights * nearest[:, 0] if nearest.any() else weights
    return np.array(chosen)


def _cluster(Z: Array, weights: Array, centres: Array, n_steps: int) -> Indices:
    model = KMeans(centres)
    for step in islice(em.steps(model, Table(Z, weights).blocks(len(centres))), n_steps):
        model = step.after
    return model.predict(Z)
