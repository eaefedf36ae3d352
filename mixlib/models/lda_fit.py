"""Find the topics of your own table of word counts in one call."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mixlib import em, fit
from mixlib._data.checks import Array, Seed, as_count, as_weights
from mixlib._data.tables import TooFewRows
from mixlib.families.multinomial import Multinomial
from mixlib.fit.columns import Names
from mixlib.fit.progress import Progress
from mixlib.fit.summary import Summary
from mixlib.models.lda import LDA
from mixlib.models.topics import Topics, as_counts
from mixlib.table import Table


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


def _mixture_counts(X: Array, weights: Array, K: int, rng: np.random.Generator) -> Array:
    """Return the word counts of each component of a mixture, plus one so that none is ruled out."""
    template = Multinomial(np.full((K, X.shape[1]), 1 / X.shape[1]))
    mixture = fit.mixture(
        X, template, sample_weight=weights, n_starts=8, rng=rng, progress=False, warn=False
    ).model
    return (mixture.responsibilities(X) * weights[:, None]).T @ X + 1


def fit_lda(
    X: Any,
    n_topics: int,
    *,
    alpha: float | None = None,
    eta: float | None = None,
    sample_weight: ArrayLike | None = None,
    n_starts: int = 4,
    tol: float = 1e-5,
    max_iter: int = 2000,
    rng: Seed = None,
    progress: bool = True,
    warn: bool = True,
) -> TopicFit:
    """Fit latent Dirichlet allocation from several starts, and keep the highest bound.

    Parameters
    ----------
    X : array_like of shape (N, D)
        How often each of D words occurs in each of N documents, as a dense table. Empty
        documents and words that never occur are allowed. Column names become the vocabulary.
    n_topics : int
    alpha, eta : float, optional
        The concentrations of the priors over a document's proportions and over a topic's words.
        Both are 1 / `n_topics` by default.
    sample_weight : array_like of shape (N,), optional
        A document of weight 2 counts as that document twice.
    n_starts : int
        The second start is a mixture of multinomials, which suits documents that keep to one
        topic. The others are made by :meth:`mixlib.models.lda.LDA.start`.
    tol : float
        A run ends when a step gains no more than this for each word of the corpus.
    max_iter, rng, progress, warn
        As for :func:`mixlib.fit.gaussian_mixture`.

    Returns
    -------
    TopicFit

    Examples
    --------
    >>> found = fit_lda([[9, 6, 0, 0], [0, 0, 7, 9], [4, 3, 3, 4]], 2, rng=0)
    >>> sorted(found.top_words(2))
    [[0, 1], [3, 2]]
    """
    counts, rng = as_counts(X), np.random.default_rng(rng)
    N = len(counts)
    weights = as_weights(np.ones(N) if sample_weight is None else sample_weight, N)
    # Documents that hold no evidence stay in the fit, but would mislead the search for starts.
    if not (useful := counts.any(axis=1) & (weights > 0)).any():
        raise ValueError("every document is empty or of weight 0, so there are no topics to learn")

    def starts() -> Iterator[LDA]:
        for i in range(as_count(n_starts, "n_starts")):
            if i == 1:
                with suppress(TooFewRows):
                    by_component = _mixture_counts(counts[useful], weights[useful], n_topics, rng)
                    yield LDA.from_counts(by_component, alpha, eta)
                    continue
            yield LDA.start(counts[useful], n_topics, alpha=alpha, eta=eta, rng=rng)

    table, min_gain = Table(counts, weights), tol * float(weights @ counts.sum(axis=1))
    with Progress(progress) as on_step:
        runs = (
            em.run(start, table, min_gain=min_gain, max_iter=max_iter, on_step=on_step)
            for start in starts()
        )
        best = max(runs, key=lambda run: run.objective)
    columns = Names.of(X, counts.shape[1]).labels
    if hasattr(X, "columns"):
        topics = replace(best.model.topics, vocabulary=columns)
        best = replace(best, model=replace(best.model, topics=topics))
    return TopicFit(**vars(best), columns=columns).warned(warn)
