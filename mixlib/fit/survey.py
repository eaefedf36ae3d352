"""A first look at the data, and the rows on which to search for a good start."""

from dataclasses import dataclass

import numpy as np

from mixlib._data.blocks import Blocks
from mixlib._data.checks import Array
from mixlib._data.rows import Rows
from mixlib._data.tables import DistinctRows, require_distinct
from mixlib.distances import squared_distances
from mixlib.kmeans import spread_out
from mixlib.table import Table

FEWEST_SAMPLE_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Survey:
    """Distinct weighted rows that stand for a table: all of it if it is small.

    The rows are sorted and repeats are pooled, so a search does not depend on the order of the
    data, or on whether a row is repeated or weighted.

    Attributes
    ----------
    table : Table
    X, weights : ndarray
    complete : bool
        Whether these are all the table's rows.
    total_weight : float
        That of the whole table: N if it has no weights.
    """

    table: Table
    X: Array
    weights: Array
    complete: bool
    total_weight: float

    @classmethod
    def of(cls, table: Table, K: int, rng: np.random.Generator) -> "Survey":
        """Check that `table` can have K components, and choose the rows to search on."""
        blocks = table.blocks(K)
        total, distinct = blocks.total(
            lambda rows: (_weights(rows).sum(), DistinctRows.of(rows, K))
        )
        require_distinct(distinct)
        seeds = rng.integers(2**63, size=2).tolist()
        wanted = max(FEWEST_SAMPLE_ROWS, 10 * K * min(table.shape[1] + 1, 50))
        if complete := table.shape[0] <= 2 * wanted:
            kept = blocks.total(lambda rows: [(rows.X, _weights(rows))])
        else:
            kept = _subsample(blocks, distinct, wanted / total, seeds, rng)
        X, weights = _pool(kept)
        if len(X) < K:
            X, weights = _pool([(X, weights), (distinct.X, np.full(K, total / table.shape[0]))])
        return cls(table, X, weights, complete, float(total))

    def blocks(self, K: int) -> Blocks:
        """Return the chosen rows as data for EM."""
        return Table(self.X, self.weights).blocks(K)


def _subsample(
    blocks: Blocks, distinct: DistinctRows, rate: float, seeds: list[int], rng: np.random.Generator
) -> list[tuple[Array, Array]]:
    """Keep about `rate` of the weight, favouring rows far from a rough clustering.

    A uniform sample would miss a small, distant group. Here such rows are likely to be kept,
    and each kept row is weighted by one over its chance, so the likelihood stays unbiased.
    """
    pilot = blocks.total(lambda rows: _draw(rows, rate * _weights(rows), seeds[0]))
    X, weights = _pool([*pilot, (distinct.X, np.full(distinct.wanted, 1 / rate))])
    flat = np.ptp(X, axis=0) == 0
    scales = np.where(flat, 1.0, X.std(axis=0))
    centres = X[spread_out(X / scales, weights, distinct.wanted, rng)] / scales

    def misfit(rows: Rows) -> Array:
        return squared_distances(rows.X / scales, centres).min(axis=1)

    total_misfit, total_weight = blocks.total(
        lambda rows: (rows.sum(misfit(rows)), _weights(rows).sum())
    )
    per_misfit = total_weight / total_misfit if total_misfit > 0 else 0.0

    def draw(rows: Rows) -> list[tuple[Array, Array]]:
        importance = 0.75 + 0.25 * per_misfit * misfit(rows)
        # Without these rows, a column that seldom varies would look constant.
        exceptional = (rows.X[:, flat] != X[0, flat]).any(axis=1) & (_weights(rows) > 0)
        return _draw(rows, np.maximum(rate * _weights(rows) * importance, exceptional), seeds[1])

    return blocks.total(draw)


def _draw(rows: Rows, chances: Array, seed: int) -> list[tuple[Array, Array]]:
    # Row n gets the n-th random number of the stream, however the table is cut into blocks.
    stream = np.random.Generator(np.random.PCG64(seed).advance(rows.first))
    kept = stream.random(len(rows.X)) < chances
    if not kept.any():
        return []
    return [(rows.X[kept], _weights(rows)[kept] / np.minimum(chances[kept], 1))]


def _weights(rows: Rows) -> Array:
    return np.ones(len(rows.X)) if rows.weights is None else rows.weights


def _pool(parts: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    X, weights = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    distinct, positions = np.unique(X[weights > 0], axis=0, return_inverse=True)
    return distinct, np.bincount(positions.ravel(), weights[weights > 0]).astype(float)
