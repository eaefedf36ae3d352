"""The exact posterior of a tiny data set, by visiting every way of labelling it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array, Indices, as_rows
from mixlib.bayes.prior import MixturePrior
from mixlib.logspace import normalise

MOST_LABELLINGS = 100_000


@dataclass(frozen=True, eq=False)
class Labellings:
    """The posterior over the labels, with the parameters integrated out.

    Attributes
    ----------
    labels : ndarray of shape (K^N, N)
    probabilities : ndarray of shape (K^N,)
    log_evidence : float
        ln p(X).
    """

    labels: Indices
    probabilities: Array
    log_evidence: float

    def together(self) -> Array:
        """Return the probability that two rows share a component, with shape (N, N)."""
        columns = self.labels.T
        return np.array([(columns == column) @ self.probabilities for column in columns])


def enumerate_labels(prior: MixturePrior, X: ArrayLike) -> Labellings:
    """Weigh all K^N labellings. The limit is 100,000: 16 rows for K = 2, or 10 for K = 3."""
    X = as_rows(X)
    prior.split(X)
    N, K = len(X), prior.components.shape[0]
    if N * np.log(max(K, 2)) > np.log(MOST_LABELLINGS + 0.5):
        raise ValueError(
            f"{N} rows are too many to enumerate with {K} component(s); use Gibbs sampling"
        )
    labels = np.indices((K,) * N).reshape(N, -1).T
    log_joint = prior.weights.log_evidence(np.stack([(labels == k).sum(1) for k in range(K)], 1))
    # A component holds one of only 2^N subsets of the rows, numbered here in binary.
    bits = 2 ** np.arange(N)
    subsets = (bits[:, None] & np.arange(2**N) > 0).astype(float)
    statistics = prior.components.summarise(X, subsets)
    for k in range(K):
        of_subsets = prior.components.select(np.full(2**N, k)).log_evidence(statistics)
        log_joint += of_subsets[(labels == k) @ bits]
    probabilities, log_evidence = normalise(log_joint[None])
    return Labellings(labels, probabilities[0], float(log_evidence[0]))
