"""The decomposition ln p(X) = L(q) + KL(q || posterior), for a mixture and any q.

`q` has shape (N, K): row n is a distribution over the component that produced x_n. Each
quantity is computed from its own definition, so their agreement is a real check.
"""

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array, as_rows
from mixlib.logspace import log, normalise
from mixlib.mixture import Mixture


def expected_log_joint(mixture: Mixture, X: ArrayLike, q: ArrayLike) -> float:
    """Return the mean of ln p(X, Z) under `q`.

    With ``q = old.responsibilities(X)`` this is Q(mixture, old), which the M step maximises.
    """
    log_joint = mixture.log_joint(X)
    return _expectation(_as_q(q, log_joint.shape), log_joint)


def entropy(q: ArrayLike) -> float:
    """Return the entropy of `q`, in nats."""
    q = _as_q(q)
    return 0.0 - _expectation(q, log(q))


def lower_bound(mixture: Mixture, X: ArrayLike, q: ArrayLike) -> float:
    """Return L(q), the mean under `q` of ln p(X, Z) - ln q(Z)."""
    return expected_log_joint(mixture, X, q) + entropy(q)


def kl_divergence(mixture: Mixture, X: ArrayLike, q: ArrayLike) -> float:
    """Return KL(q || p), the mean under `q` of ln q(Z) - ln p(Z | X)."""
    log_joint = mixture.log_joint(X)
    log_posterior = log_joint - normalise(log_joint)[1][:, None]
    q = _as_q(q, log_joint.shape)
    # Rounding can leave -1e-16 where q is the posterior.
    return max(0.0, _expectation(q, log(q)) - _expectation(q, log_posterior))


def _expectation(q: Array, values: Array) -> float:
    # A state that q rules out adds nothing, even where its value is -inf.
    return float(q[q > 0] @ values[q > 0])


def _as_q(q: ArrayLike, shape: tuple[int, ...] | None = None) -> Array:
    q = as_rows(q, name="q")
    if shape is not None and q.shape != shape:
        raise ValueError(f"q must have shape (N, K) = {shape}, not {q.shape}")
    sums = q.sum(axis=1, keepdims=True)
    if q.min() < 0 or np.abs(sums - 1).max() > 1e-6:
        raise ValueError("each row of q must be a distribution: not negative, and adding up to 1")
    return q / sums
