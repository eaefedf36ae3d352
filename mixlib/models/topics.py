"""Topics over a vocabulary, and what they say about a document.

A corpus is a table of counts, with a row for each document and a column for each word.
:mod:`mixlib.models.lda` learns the topics.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import (
    Array,
    Seed,
    as_count,
    as_numbers,
    as_rows,
    column_names,
    require,
    require_columns,
)
from mixlib._data.rows import by_block
from mixlib.bayes.dirichlet import Dirichlet
from mixlib.families.support import is_count

# A document has settled when a sweep moves fewer words than this into or out of every topic.
SETTLED = 1e-3
MOST_SWEEPS = 1000
# Under tiny priors, the sum for a word that a document lacks can underflow and give 0 / 0.
LEAST_SUM = 1e-200


def as_counts(X: ArrayLike, n_words: int | None = None, name: str = "X") -> Array:
    """Return a table of counts with shape (N, D), or say what is wrong with it."""
    counts = as_numbers(X, name)
    if counts.ndim != 2:
        raise ValueError(
            f"{name} must have shape (documents, words), not {counts.shape}; "
            "write a single document as [x]"
        )
    if n_words is not None and counts.shape[1] != n_words:
        raise ValueError(
            f"{name} has {counts.shape[1]} columns, but the vocabulary has {n_words} words; "
            "count the same words in the same order, and leave out any others"
        )
    require(is_count(as_rows(counts, name=name)), counts, f"{name} must hold counts (0, 1, 2, ...)")
    return counts


def halve(X: ArrayLike, rng: Seed = None) -> tuple[Array, Array]:
    """Toss a coin for each occurrence of each word, and return two tables that add up to `X`.

    They are plain arrays. For a table that names its columns, use :meth:`Topics.halve`.
    """
    if column_names(X):
        raise ValueError(
            "the halves would lose the names of the columns; use topics.halve(X), which checks "
            "them against the vocabulary, or pass an array"
        )
    counts = as_counts(X)
    # NumPy's binomial takes the platform's integers, which have 32 bits in a browser.
    heads = np.random.default_rng(rng).binomial(counts.astype(np.intp), 0.5).astype(float)
    return heads, counts - heads


def _scaled_exp(logs: Array, axis: int) -> tuple[Array, Array]:
    """Return exponentials scaled so that the largest along `axis` is 1, and the scales' logs."""
    largest = logs.max(axis=axis, keepdims=True)
    return np.exp(logs - largest), largest.ravel()


@dataclass(frozen=True, eq=False)
class Topics:
    """K topics, and the prior from which each document draws its proportions of them.

    Some methods take `documents`, an (N, K) array whose row n holds the concentrations of a
    Dirichlet distribution over the proportions of document n.

    Parameters
    ----------
    words : Dirichlet
        With concentrations of shape (K, D): what is believed of each topic's word probabilities.
    mixing : Dirichlet
        With K concentrations: the prior over a document's proportions.
    vocabulary : tuple, optional
        The names of the D words. A table whose columns have other names is then refused.
    """

    words: Dirichlet
    mixing: Dirichlet
    vocabulary: tuple[Any, ...] | None = None

    def __post_init__(self) -> None:
        words, mixing = self.words.concentrations.shape, self.mixing.concentrations.shape
        if len(words) != 2 or mixing != words[:1]:
            raise ValueError(
                f"words and mixing must have shapes (K, D) and (K,), not {words} and {mixing}"
            )

    @property
    def n_topics(self) -> int:
        """K, the number of topics."""
        return self.words.concentrations.shape[0]

    @property
    def n_words(self) -> int:
        """D, the size of the vocabulary."""
        return self.words.concentrations.shape[1]

    @property
    def probabilities(self) -> Array:
        """The expected probability of each word in each topic, with shape (K, D)."""
        return self.words.mean()

    def counts_of(self, X: ArrayLike, name: str = "X") -> Array:
        """Return `X` as a table of counts of these topics' words, or say what is wrong with it."""
        counts = as_counts(X, self.n_words, name)
        if self.vocabulary is not None:
            require_columns(X, self.vocabulary, name, "the vocabulary")
        return counts

    def proportions(self, X: ArrayLike) -> Array:
        """Return each document's expected share of each topic, with shape (N, K).

        An empty document gets the prior's mean.
        """
        documents = by_block(self.settle, self.counts_of(X), self.n_topics)
        return Dirichlet(documents).mean()

    def halve(self, X: ArrayLike, rng: Seed = None) -> tuple[Array, Array]:
        """Check that `X` counts these topics' words, and :func:`halve` it."""
        return halve(self.counts_of(X), rng)

    def completion_score(self, seen: ArrayLike, hidden: ArrayLike) -> Array:
        """Return the log probability of each document's `hidden` words, with shape (N,).

        The proportions come from the `seen` words alone, and every hidden word is predicted from
        those. :meth:`halve` makes the two tables. Divide the sum of the scores by
        ``hidden.sum()`` for a score per word.
        """
        seen, hidden = self.counts_of(seen, "seen"), self.counts_of(hidden, "hidden")
        if len(seen) != len(hidden):
            raise ValueError(f"seen has {len(seen)} documents, but hidden has {len(hidden)}")
        return (hidden * np.log(self.proportions(seen) @ self.probabilities)).sum(axis=1)

    def sample(self, n: int, length: int, rng: Seed = None) -> tuple[Array, Array]:
        """Draw `n` documents of `length` words from the expected topics.

        Returns
        -------
        counts : ndarray of shape (n, D)
        proportions : ndarray of shape (n, K)
        """
        n, length = as_count(n, "n"), as_count(length, "length", least=0)
        rng = np.random.default_rng(rng)
        proportions = Dirichlet(np.tile(self.mixing.concentrations, (n, 1))).draw(rng)
        chances = proportions @ self.probabilities
        counts = rng.multinomial(length, chances / chances.sum(axis=1, keepdims=True))
        return counts.astype(float), proportions

    def even(self, X: Array) -> Array:
        """Return the `documents` that share every word equally among the topics."""
        return self.mixing.concentrations + X.sum(axis=1, keepdims=True) / self.n_topics

    def sweep(self, X: Array, documents: Array) -> Array:
        """Share the words among the topics, and return the prior plus each topic's share."""
        # Topic k's responsibility for word i in document n is
        # u[n, k] v[k, i] / sums[n, i], where sums = u @ v.
        u, v, sums, _ = self._factors(documents)
        return self.mixing.concentrations + u * ((X / sums) @ v.T)

    def settle(self, X: Array, max_sweeps: int = MOST_SWEEPS) -> Array:
        """Sweep each document from an even start until it has settled, and return `documents`."""
        documents, moving = self.even(X), np.arange(len(X))
        for _ in range(max_sweeps):
            before = documents[moving]
            documents[moving] = after = self.sweep(X[moving], before)
            moving = moving[np.abs(after - before).max(axis=1) > SETTLED]
            if not moving.size:
                break
        return documents

    def word_counts(self, X: Array, documents: Array) -> Array:
        """Return how often each topic is responsible for each word, with shape (K, D)."""
        u, v, sums, _ = self._factors(documents)
        return v * (u.T @ (X / sums))

    def bounds(self, X: Array, documents: Array) -> Array:
        """Return each document's part of the lower bound, under the best responsibilities."""
        _, _, sums, u_scales = self._factors(documents)
        scales = X.sum(axis=1) * u_scales + X @ self._word_factors[1]
        fit = (X * np.log(sums)).sum(axis=1) + scales
        return fit - Dirichlet(documents).divergence(self.mixing)

    @cached_property
    def _word_factors(self) -> tuple[Array, Array]:
        return _scaled_exp(self.words.expected_log(), axis=0)

    def _factors(self, documents: Array) -> tuple[Array, Array, Array, Array]:
        u, u_scales = _scaled_exp(Dirichlet(documents).expected_log(), axis=1)
        v = self._word_factors[0]
        sums = u @ v
        sums += LEAST_SUM
        return u, v, sums, u_scales
