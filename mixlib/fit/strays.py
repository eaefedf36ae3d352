"""Find a single far row, such as a typing error, that sets the width of a whole component."""

from typing import Any

import numpy as np

from mixlib._data.checks import Array
from mixlib.fit.columns import Names
from mixlib.mixture import Mixture

# A stray lies this many standard deviations from the rest of its component,
FAR = 10
# and holds at most this share of its weight: among fewer rows, one may lie far out by chance.
RARE = 1 / 12


def stray_notes(mixture: Mixture[Any], X: Array, weights: Array, names: Names) -> list[str]:
    """Name a value, at most one a component, that supplies most of its column's variance there."""
    notes = []
    for k, shares in enumerate(mixture.responsibilities(X).T * weights):
        scatter = shares[:, None] * (X - mixture.components.means[k]) ** 2
        for i, n in enumerate(scatter.argmax(axis=0)):
            dominant = scatter[n, i] > scatter[:, i].sum() / 2
            if not dominant or shares[n] > RARE * shares.sum():
                continue
            rest, rest_shares = np.delete(X[:, i], n), np.delete(shares, n)
            centre = np.average(rest, weights=rest_shares)
            spread = np.sqrt(np.average((rest - centre) ** 2, weights=rest_shares))
            if abs(X[n, i] - centre) > FAR * spread:
                notes.append(
                    f"the value {X[n, i]:.6g} in {names(np.array([i]))} alone makes most of "
                    f"component {k}'s variance in that column, where its other rows have mean "
                    f"{centre:.3g} and standard deviation {spread:.3g}; check that row, or fit "
                    "Student-t components"
                )
                break
    return notes
