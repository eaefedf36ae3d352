"""The one recursion behind the forward and the backward pass, without a Python loop of N turns.

A message is a vector of K logarithms. At each step it is multiplied by the emission densities,
scaled so that its largest entry is 1, and multiplied by the transition matrix. That is linear but
for the scale, so a stretch of steps acts on any message as a single K by K matrix. We cut the
sequence into about sqrt(N) stretches, find all their matrices at once, carry the message from
stretch to stretch, and then fill in all the stretches at once. Nothing is approximated.

Several sequences of one length are simpler still: each is a stretch whose first message is known.
"""

from math import ceil, sqrt

import numpy as np

from mixlib._data.checks import Array
from mixlib.logspace import log

# Stretches cost K times the arithmetic. With more states, or fewer steps, the plain loop wins.
MOST_STATES, FEWEST_STEPS = 10, 30
# A stretch adds up its log scales, and one as large as this would round the others away.
WIDEST_GAP = 1e7
# Beside a sum of this size, terms that underflowed to zero do not matter.
SAFE_SUM = 1e-280
LOWEST = np.finfo(float).min


def pass_along(
    first: Array, transitions: Array, log_emissions: Array, n_sequences: int = 1
) -> Array:
    """Return the message that arrives at each step, with shape (N, K), starting from `first`.

    Once no state is possible, every later message is minus infinity.
    """
    N, K = log_emissions.shape
    evidence, _ = _scaled(log_emissions.T)
    mild = evidence.min(initial=0, where=evidence > -np.inf) > -WIDEST_GAP
    cut = n_sequences == 1 and mild and K <= MOST_STATES and N >= FEWEST_STEPS
    length = ceil(sqrt(N / 2)) if cut else N // n_sequences
    padded = np.pad(evidence, [(0, 0), (0, -N % length)])
    by_step = padded.reshape(K, -1, length).transpose(2, 0, 1).copy()  # (length, K, stretches)

    messages = _entering(first, transitions, by_step[:, :, :-1]) if cut else first[:, None]
    arrived = np.empty_like(by_step)
    for n, evidence in enumerate(by_step):
        arrived[n] = messages
        if not mild:  # the best state may be out of reach, so scale by the best of the others
            evidence, _ = _scaled(np.where(messages > -np.inf, evidence, -np.inf))
        messages = _moved(_scaled(messages + evidence)[0], transitions)
    # Each state's column is contiguous, which makes sums over the states fast.
    return arrived.transpose(1, 2, 0).reshape(K, -1)[:, :N].T


def _entering(first: Array, transitions: Array, by_step: Array) -> Array:
    """Return `first` and the message that leaves each stretch, as columns."""
    _, K, n_stretches = by_step.shape
    messages = [first[:, None]]
    # Run every stretch from every state. The axes are (state at entry, state now, stretch).
    leaving, log_scales = log(np.eye(K))[:, :, None], np.zeros((K, 1, n_stretches))
    for evidence in by_step:
        terms, largest = _scaled(leaving + evidence)
        leaving = _moved(terms, transitions)
        log_scales += largest
    for c in range(n_stretches):
        terms, _ = _scaled(messages[-1] + log_scales[:, :, c])
        messages.append(np.logaddexp.reduce(terms + leaving[:, :, c], axis=0)[:, None])
    return np.hstack(messages)


def _scaled(terms: Array) -> tuple[Array, Array]:
    """Subtract from each column its largest entry, and return that too."""
    largest = terms.max(axis=-2, keepdims=True)
    return terms - np.maximum(largest, LOWEST), largest  # -inf minus -inf would be NaN


def _moved(terms: Array, transitions: Array) -> Array:
    """Return the logarithm of ``transitions.T @ exp(terms)``, however small its entries."""
    sums = transitions.T @ np.exp(terms)
    if sums.min() > SAFE_SUM:
        return np.log(sums)
    return np.logaddexp.reduce(terms[..., None, :] + log(transitions)[:, :, None], axis=-3)
