"""How well each state explains each observation."""

import numpy as np

from mixlib._data.checks import Array
from mixlib._data.rows import Rows, by_block
from mixlib.families.base import Family


def log_emissions(family: Family, rows: Rows) -> Array:
    """Return ln p(x_n | k), with shape (N, K), and minus infinity for a state that is ruled out.

    The discrete families give a tiny probability to what a component rules out. In a chain, the
    other steps could outweigh that, and a path that is impossible would win. Only where
    every state rules a row out, as with a value that training never showed, do the states with
    the fewest objections keep their tiny probability, so that the rest of the evidence decides.
    A row of weight 0 was not observed, and every state explains it with probability 1.
    """

    def score(block: Array) -> Array:
        violations = family.violations(block)
        ruled_out = violations > violations.min(axis=1, keepdims=True)
        return np.where(ruled_out, -np.inf, family.log_density(block))

    scores = np.asfortranarray(by_block(score, rows.X, family.n_components))
    if rows.weights is not None:
        scores[rows.weights == 0] = 0
    return scores
