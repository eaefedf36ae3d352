"""Fit K-means and K-medoids."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mixlib import em
from mixlib._data.checks import Array, Indices, Seed, as_count, as_rows, as_weights, column_names
from mixlib._data.rows import Rows, by_block
from mixlib._data.tables import as_table
from mixlib.distances import squared_distances
from mixlib.fit.columns import Names
from mixlib.fit.progress import Progress
from mixlib.fit.race import at_start
from mixlib.fit.results import KMeansFit, KMedoidsFit
from mixlib.fit.search import Effort, Search
from mixlib.fit.survey import Survey
from mixlib.kmeans import KMeans, kmeans_plus_plus
from mixlib.kmedoids import KMedoids, Metric, as_items, build_medoids, dissimilarities, require_few
from mixlib.table import Table

MOST_MEDOID_STARTS = 32


@dataclass(frozen=True)
class KMeansSearch(Search[KMeans]):
    """Search for the least distortion. `scale` is a typical distortion, to measure gains by."""

    scale: float

    def views(self) -> list[Array]:
        """Return the rows as they are, since K-means measures in their units."""
        return [self.survey.X]

    def start(self, labels: Indices) -> KMeans:
        """Put a centre at the mean of each group; for an empty group, at a random row."""
        X, weights = self.survey.X, self.survey.weights
        spare = KMeans(X[self.rng.choice(len(X), self.K, replace=False)])
        return spare.maximise(spare.summarise(Rows(X, weights), labels))

    def scores(self, model: KMeans) -> Array:
        """Return minus the squared distances."""
        centres = model.centres
        return -by_block(lambda X: squared_distances(X, centres), self.survey.X, self.K)

    def min_gain(self) -> float:
        """Return the gain at which a run has converged."""
        return self.effort.tol * self.scale


def kmeans(
    X: Any,
    n_clusters: int,
    *,
    sample_weight: ArrayLike | None = None,
    start: KMeans | None = None,
    n_starts: int | None = None,
    tol: float = 1e-8,
    max_iter: int = 10_000,
    rng: Seed = None,
    progress: bool = True,
    warn: bool = True,
) -> KMeansFit:
    """Find the K centres of least distortion.

    Parameters
    ----------
    X : array_like of shape (N, D) or (N,), or a Dask array
    n_clusters : int
    tol : float
        A run has converged when a step lowers the distortion by no more than this share of it.
    sample_weight, start, n_starts, max_iter, rng, progress, warn
        As for :func:`gaussian_mixture`.

    Returns
    -------
    KMeansFit
        After a search, its centres are sorted by the first feature.
    """
    table, K = as_table(X, sample_weight), as_count(n_clusters, "n_clusters")
    rng, D = np.random.default_rng(rng), table.shape[1]
    if start is not None and start.centres.shape != (K, D):
        raise ValueError(f"the starting centres must have shape {(K, D)}")
    survey = Survey.of(table, K, rng)
    rough = kmeans_plus_plus(survey.X, K, rng, sample_weight=survey.weights)
    scale = -em.run(rough, survey.blocks(K), max_iter=2).objective
    with Progress(progress) as on_step:
        search = KMeansSearch(survey, K, Effort(n_starts, tol, max_iter, on_step), rng, scale)
        if start is not None:
            run = search.final().advance(at_start(start), max_iter)
        else:
            best = search.best()
            assert best is not None  # K-means cannot collapse.
            centres = best.model.centres
            run = replace(best, model=KMeans(centres[np.lexsort(centres.T[::-1])]))
    sizes = table.blocks(K).total(lambda rows: em.expect(run.model, rows)[1][0])[:, 0]
    notes = tuple(f"cluster {k} is empty" for k in np.flatnonzero(sizes == 0))
    columns = Names.of(X, D).labels
    return KMeansFit(**vars(run), sizes=sizes, columns=columns, notes=notes).warned(warn)


def kmedoids(
    items: Any,
    n_clusters: int,
    metric: Metric = "euclidean",
    *,
    sample_weight: ArrayLike | None = None,
    n_starts: int | None = None,
    max_iter: int = 10_000,
    rng: Seed = None,
    progress: bool = True,
    warn: bool = True,
) -> KMedoidsFit:
    """Find the K items of least total dissimilarity to the rest, among at most 10,000.

    Parameters
    ----------
    items, metric
        As for :func:`mixlib.dissimilarities`.
    n_clusters : int
    n_starts : int, optional
        The first start is PAM's own, and the others are random. By default there are 32, falling
        to 1 as the items grow from 700 to 3,000, since a step costs N^2.
    sample_weight, max_iter, rng, progress, warn
        As for :func:`gaussian_mixture`.

    Returns
    -------
    KMedoidsFit
        For rows of numbers, its medoids are sorted by the first feature.
    """
    K, rng = as_count(n_clusters, "n_clusters"), np.random.default_rng(rng)
    require_few(items)
    given = as_items(items) if callable(metric) else as_rows(items)
    weights = (
        np.ones(len(given)) if sample_weight is None else as_weights(sample_weight, len(given))
    )
    # An item of no weight is not in the data, so it may not be a medoid either.
    eligible = np.flatnonzero(weights)
    weights = weights[eligible]
    if metric == "precomputed":
        costs = dissimilarities(given, metric)
        if len(eligible) < len(costs) == costs.shape[1]:
            costs = costs[np.ix_(eligible, eligible)]
    else:
        if isinstance(given, np.ndarray):
            # Sorted and pooled, the rows give the same medoids in whatever order they came.
            _, firsts, groups = np.unique(given[eligible], True, True, axis=0)
            eligible, weights = eligible[firsts], np.bincount(groups.ravel(), weights).astype(float)
        costs = dissimilarities([given[n] for n in eligible], metric)
    with Progress(progress) as on_step:
        best = _best_medoids(costs, weights, K, Effort(n_starts, 0, max_iter, on_step), rng)
    model = KMedoids(eligible[np.sort(best.model.medoids)])
    prototypes = None if metric == "precomputed" else [copy(given[m]) for m in model.medoids]
    unlabelled = KMedoidsFit(
        **vars(replace(best, model=model)),
        labels=np.zeros(len(given), dtype=np.intp),
        prototypes=prototypes,
        metric=metric,
        columns=column_names(items),
    )
    return replace(unlabelled, labels=unlabelled.predict(given)).warned(warn)


def _best_medoids(
    costs: Array, weights: Array, K: int, effort: Effort, rng: np.random.Generator
) -> em.Run[KMedoids]:
    N, blocks = len(costs), Table(costs, weights).blocks()
    n_starts = effort.n_starts or min(MOST_MEDOID_STARTS, max(1, 16_000_000 // N**2))
    starts = [build_medoids(costs, K, weights)]
    starts += [KMedoids(rng.choice(N, K, replace=False)) for _ in range(n_starts - 1)]
    runs = [
        em.run(start, blocks, min_gain=0, max_iter=effort.max_iter, on_step=effort.on_step)
        for start in starts
    ]
    # Of runs that tie up to rounding, take the first, so that the units do not decide.
    highest = max(run.objective for run in runs)
    return next(run for run in runs if run.objective >= highest * (1 + 1e-12))
