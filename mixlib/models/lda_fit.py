"""Find the topics of your own table of word counts in one call."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from mixlib import fit
from mixlib._data.checks import Array, as_count, as_weights, column_names
from mixlib._data.tables import TooFewRows
from mixlib.families.multinomial import Multinomial
from mixlib.fit.search import Problem, search
from mixlib.fit.summary import Summary
from mixlib.models.lda import LDA
from mixlib.models.topics import Topics, as_counts
from mixlib.table import Table

# The topics and the documents each hold a table with a column for every topic.
MOST_TOPICS = 2000


@dataclass(frozen=True, eq=False, repr=False)
class TopicFit(fit.Fit[LDA]):
    """A fitted topic model. It prints each topic's share of the corpus and its likeliest words."""

    @property
    def topics(self) -> Topics:
        """The topics, which give proportions and scores for any documents."""
        return self.model.topics

    def top_words(self, n: int = 8) -> list[list[Any]]:
        """Return the names of each topic's `n` likeliest words, or their column numbers."""
        best = np.argsort(-self.topics.probabilities, axis=1)[:, : as_count(n, "n")]
        return [[self.columns[i] for i in row] for row in best]

    def summary(self) -> Summary:
        """Return the facts and the table that the fit prints."""
        sizes = (self.topics.words.concentrations - self.model.prior.concentrations).sum(axis=1)
        rows = [
            [str(k), f"{size / sizes.sum():.3f}", " ".join(map(str, words))]
            for k, (size, words) in enumerate(zip(sizes, self.top_words(), strict=True))
        ]
        title = f"Latent Dirichlet allocation: {len(rows)} topics over {self.topics.n_words} words"
        facts = [f"lower bound {self.objective:.8g}", self.ending]
        return Summary(title, facts, ["topic", "share", "likeliest words"], rows, self.notes)


class TopicProblem(Problem[LDA]):
    """Start from random documents, and once from a mixture that gives each a single topic."""

    def __init__(
        self, X: Array, weights: Array, K: int, priors: dict[str, Any], options: fit.Options
    ) -> None:
        # Documents that hold no evidence stay in the fit, but would mislead the starts.
        if not (useful := X.any(axis=1) & (weights > 0)).any():
            raise ValueError(
                "every document is empty or of weight 0, so there are no topics to learn"
            )
        self.X, self.weights, self.K, self.priors = X[useful], weights[useful], K, priors
        self.data, self.size = [Table(X, weights).blocks(K)], float(weights @ X.sum(axis=1))
        self.cost, self.rng = 1000 * X.size * K, options.generator

    def fresh(self) -> Iterator[LDA]:
        """Yield the starts."""
        for turn in count():
            with suppress(TooFewRows):
                if turn == 1:
                    yield LDA.from_counts(self._mixture_counts(), **self.priors)
                    continue
            yield LDA.start(self.X, self.K, rng=self.rng, **self.priors)

    def _mixture_counts(self) -> Array:
        """Return each component's word counts, plus one so that no word is ruled out."""
        quiet = {"n_starts": 4, "tol": 1e-5, "rng": self.rng, "progress": False, "warn": False}
        mixture = fit.mixture(
            self.X, Multinomial, self.K, sample_weight=self.weights, **quiet
        ).model
        return (mixture.responsibilities(self.X) * self.weights[:, None]).T @ self.X + 1


def fit_lda(
    X: Any,
    n_topics: int,
    *,
    alpha: float | None = None,
    eta: float | None = None,
    tol: float = 1e-5,
    **options: Any,
) -> TopicFit:
    """Fit latent Dirichlet allocation from several starts, and keep the highest bound.

    Parameters
    ----------
    X : array_like of shape (N, D)
        How often each of D words occurs in each of N documents, as a dense table. Empty
        documents and words that never occur are allowed. Column names become the vocabulary.
    n_topics : int
        At most 2,000.
    alpha, eta : float, optional
        The concentrations of the priors over a document's proportions and over a topic's words.
        Both are 1 / `n_topics` by default.
    tol, options
        See :class:`mixlib.fit.Options`. There are four starts by default. The second is a mixture
        of multinomials, which suits documents that keep to one topic. No count is an outlier.

    Returns
    -------
    TopicFit

    Examples
    --------
    >>> found = fit_lda([[9, 6, 0, 0], [0, 0, 7, 9], [4, 3, 3, 4]], 2, rng=0)
    >>> sorted(found.top_words(2))
    [[0, 1], [3, 2]]
    """
    chosen, counts = fit.Options(tol=tol, **options), as_counts(X)
    if (K := as_count(n_topics, "n_topics")) > MOST_TOPICS:
        raise ValueError(f"n_topics may be at most {MOST_TOPICS:,}, not {K:,}")
    chosen.require_start(LDA)
    if chosen.start is not None:
        chosen.start.split(X)
        if chosen.start.topics.n_topics != K:
            raise ValueError(f"start must have {K} topic(s), not {chosen.start.topics.n_topics}")
    N, D = counts.shape
    weights = np.ones(N) if chosen.sample_weight is None else as_weights(chosen.sample_weight, N)
    best = search(TopicProblem(counts, weights, K, {"alpha": alpha, "eta": eta}, chosen), chosen)
    columns = column_names(X) or tuple(range(D))
    if hasattr(X, "columns"):
        topics = replace(best.model.topics, vocabulary=columns)
        best = replace(best, model=replace(best.model, topics=topics))
    return TopicFit(**vars(best), columns=columns).warned(chosen.warn)
