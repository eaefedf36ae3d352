"""Inference on a chain of hidden states: the forward, backward and Viterbi recursions.

Nothing here knows what is observed. `log_emissions` holds ln p(x_n | k), with shape (N, K).
Its rows are one sequence, or `n_sequences` of equal length, one after another.
"""

from dataclasses import dataclass

import numpy as np

from mixlib._data.checks import Array, Indices
from mixlib.logspace import log, normalise
from mixlib.models.messages import SAFE_SUM, pass_along


class ImpossibleSequence(ValueError):
    """No path of states can produce the sequence."""

    def __init__(self, step: int) -> None:
        super().__init__(step)
        self.step = step

    def __str__(self) -> str:
        return (
            f"the sequence is impossible under this model: no state that can be reached at step "
            f"{self.step} (counting from 0) can produce that observation. Look for zeros in "
            "initial, in transitions and in the components' parameters"
        )


@dataclass(frozen=True, eq=False)
class Posterior:
    """What a whole sequence says about its states.

    Attributes
    ----------
    states : ndarray of shape (N, K)
        The probability of each state at each step.
    moves : ndarray of shape (K, K)
        The expected number of moves from each state (row) to each state (column).
    log_likelihood : float
    """

    states: Array
    moves: Array
    log_likelihood: float


def forward(
    initial: Array, transitions: Array, log_emissions: Array, n_sequences: int = 1
) -> tuple[Array, Array]:
    """Filter the sequence.

    Returns
    -------
    log_filtered : ndarray of shape (N, K)
        The log probability of each state, given the observations up to and including that step.
    log_predictive : ndarray of shape (N,)
        The log density of each observation, given those before it.
    """
    log_predicted = pass_along(log(initial), transitions, log_emissions, n_sequences)
    reachable = np.where(log_predicted > -np.inf, log_emissions, -np.inf)
    best = reachable.max(axis=1, keepdims=True)
    if best.min() == -np.inf:
        raise ImpossibleSequence(int(best.argmin()) % (len(best) // n_sequences))
    # Taking out the best first keeps an outlier from rounding the prediction away.
    log_joint = log_predicted + (reachable - best)
    log_totals = normalise(log_joint)[1]
    log_predictive = best[:, 0] + (log_totals - normalise(log_predicted)[1])
    return log_joint - log_totals[:, None], log_predictive


def forward_backward(
    initial: Array, transitions: Array, log_emissions: Array, n_sequences: int = 1
) -> Posterior:
    """Smooth the sequence, and count the expected moves."""
    log_filtered, log_predictive = forward(initial, transitions, log_emissions, n_sequences)
    # A state that the past rules out must not set the scale for those that it allows.
    log_emissions = np.where(log_filtered > -np.inf, log_emissions, -np.inf)
    log_emissions -= log_emissions.max(axis=1, keepdims=True)
    # The backward recursion is the forward one with time and the moves reversed.
    last = np.zeros(len(initial))
    log_future = pass_along(last, transitions.T, log_emissions[::-1], n_sequences)[::-1]
    states, _ = normalise(log_filtered + log_future)

    # Given state j at one step, the next state's probabilities are proportional to row j times
    # all that lies ahead.
    log_ahead = (log_emissions + log_future)[1:]
    leaving, length = states[:-1].copy(order="F"), len(states) // n_sequences
    leaving[length - 1 :: length] = 0  # no move leads from one sequence into the next
    ahead = normalise(log_ahead)[0]
    totals = ahead @ transitions.T
    safe = totals > SAFE_SUM
    moves = transitions * ((leaving / np.where(safe, totals, np.inf)).T @ ahead)
    for j, steps in enumerate((~safe & (leaving > 0)).T):  # where that underflows, use logarithms
        moves[j] += leaving[steps, j] @ normalise(log(transitions[j]) + log_ahead[steps])[0]
    return Posterior(states, moves, float(log_predictive.sum()))


def viterbi(
    initial: Array, transitions: Array, log_emissions: Array, n_sequences: int = 1
) -> Indices:
    """Return the most probable path of states, with shape (N,)."""
    parts = np.split(log_emissions, n_sequences)
    return np.concatenate([_best_path(log(initial), log(transitions), part) for part in parts])


def _best_path(arriving: Array, log_transitions: Array, log_emissions: Array) -> Indices:
    came_from = np.empty(log_emissions.shape, dtype=np.intp)
    for n, log_emission in enumerate(log_emissions):
        if (best := log_emission[arriving > -np.inf].max()) == -np.inf:
            raise ImpossibleSequence(n)
        scores = arriving + (log_emission - best)
        candidates = scores[:, None] + log_transitions
        came_from[n], arriving = candidates.argmax(axis=0), candidates.max(axis=0)
    path = [scores.argmax()]
    for choices in came_from[:-1][::-1]:
        path.append(choices[path[-1]])
    return np.array(path[::-1])


def stationary(transitions: Array) -> Array:
    """Return the distribution over states that one more move leaves unchanged.

    Raises
    ------
    ValueError
        If there are several, because the chain can be trapped in more than one set of states.
    """
    K = len(transitions)
    reaches = (transitions > 0) | np.eye(K, dtype=bool)
    for _ in range(K.bit_length()):
        reaches = reaches @ reaches
    lasting = np.flatnonzero(reaches.all(axis=0))
    if lasting.size == 0:
        raise ValueError(
            "the chain has several stationary distributions: no state can be reached from all"
        )
    # Fold the states away one by one (Grassmann, Taksar and Heyman, 1985). This never subtracts,
    # so it stays accurate where 1 - A[k, k] would round to zero.
    A, shares = transitions[np.ix_(lasting, lasting)], np.ones(1)
    for k in range(len(A) - 1, 0, -1):
        A[:k, :k] += np.outer(A[:k, k], A[k, :k] / A[k, :k].sum())
    for k in range(1, len(A)):
        shares = np.append(shares * A[k, :k].sum(), shares @ A[:k, k])  # flow out = flow in
        shares /= shares.sum()
    return np.bincount(lasting, shares, minlength=K).astype(float)
