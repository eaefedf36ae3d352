"""Tell a Gaussian component that describes a group from one that exploits a few rows.

The likelihood rewards both. Every test here is a count or a ratio, so none depends on units.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mixlib._data.checks import Array, Indices
from mixlib.families import DiagonalGaussian, Family, Gaussian
from mixlib.fit.columns import Names
from mixlib.mixture import Mixture

AnyGaussian = Gaussian | DiagonalGaussian

# A component is thin if, in some direction, it has under this share of the pooled variance.
THIN = 0.01
# The same for one with barely the rows that a covariance needs.
THIN_IF_TINY = 0.04
# It is isolated if every other component is this many standard deviations beyond its usual reach.
ISOLATED = 6.0


@dataclass(frozen=True)
class Collapse:
    """A component that is not a real group.

    Attributes
    ----------
    component : int
    onto : str
        What it rests on, in words.
    """

    component: int
    onto: str

    def __str__(self) -> str:
        return f"component {self.component} collapsed onto {self.onto}"


def gaussian_core(family: Family) -> Any:
    """Return the Gaussians that hold a family's centres and widths, or else the family itself.

    A family that can collapse as a Gaussian does keeps them in a field called `gaussian`.
    """
    return getattr(family, "gaussian", family)


def suspects(mixture: Mixture[Any], counts: Array, distinct: Array) -> list[int]:
    """Return the components that are starved of rows, or thin by the chance of a few.

    Any D + 1 rows lie near some plane, and a search will find a dozen that lie very near one.
    Many rows do not line up by chance, and nor does a group that lies far from all the others.

    Parameters
    ----------
    mixture : Mixture
    counts, distinct : ndarray of shape (K,)
        The weight, and the number of distinct rows, that each component is responsible for.
    """
    gaussians, D = gaussian_core(mixture.components), mixture.n_features
    full = isinstance(gaussians, Gaussian) and not gaussians.tied
    needed = D + 1 if full else min(D + 1, 3)
    starved = np.maximum(counts, distinct) < needed - 0.1
    few = distinct < 2 * needed + 10
    if not few.any() or mixture.n_components == 1:
        return []
    pooled = np.tensordot(mixture.weights, _spread(gaussians), axes=1)
    thin = narrowest(gaussians, pooled) < np.where(distinct < needed + 3, THIN_IF_TINY, THIN)
    doubtful = starved | (few & thin)
    return [k for k in np.flatnonzero(doubtful).tolist() if not _isolated(mixture.components, k)]


def at_floor(mixture: Mixture[Any]) -> list[int]:
    """Return the components that only their floor keeps from being singular."""
    gaussians, floor = mixture.components, getattr(mixture.components, "floor", None)
    if floor is None:
        return []
    least = np.diag(floor) if isinstance(gaussians, Gaussian) else floor
    return np.flatnonzero(narrowest(gaussians, least) < 1.001).tolist()


def narrowest(gaussians: AnyGaussian, reference: Array) -> Array:
    """Return each component's least variance over all directions, as a share of `reference`."""
    if isinstance(gaussians, DiagonalGaussian):
        return (gaussians.variances / reference).min(axis=1)
    # The largest eigenvalue of the inverse ratio stays accurate where the smallest would not.
    whiteners = gaussians.whiteners
    return 1 / np.linalg.eigvalsh(whiteners @ reference @ whiteners.mT)[:, -1]


def describe(k: int, X: Array, weights: Array, labels: Indices, names: Names) -> Collapse:
    """Say what component k rests on, given distinct rows, their weights and their labels."""
    own, copies = X[labels == k], weights[labels == k].sum()
    if len(own) == 0:
        return Collapse(k, "almost no rows")
    if len(own) == 1:
        point = ", ".join(f"{value:.6g}" for value in own[0, :8]) + ", ..." * (X.shape[1] > 8)
        return Collapse(k, f"the point ({point}), which has weight {copies:.6g} in the data")
    if (shared := np.flatnonzero(np.ptp(own, axis=0) == 0)).size:
        values = ", ".join(f"{value:.6g}" for value in own[0, shared[:8]])
        return Collapse(k, f"{len(own)} distinct rows that all have {values} in {names(shared)}")
    if len(own) <= X.shape[1]:
        return Collapse(k, f"{len(own)} distinct rows, too few for {X.shape[1]} columns")
    where = "one value" if X.shape[1] == 1 else "one point, line or plane"
    return Collapse(k, f"{len(own)} distinct rows that lie close to {where}")


def _spread(gaussians: AnyGaussian) -> Array:
    return gaussians.covariances if isinstance(gaussians, Gaussian) else gaussians.variances


def _isolated(family: Family, k: int) -> bool:
    gaussians = gaussian_core(family)
    # Heavy tails reach further than a Gaussian's, so use the family's own density, unless its
    # centres are on another scale than its rows.
    scorer = family if type(family).view is Family.view else gaussians
    log_densities = scorer.log_density(gaussians.means)
    squared_distances = 2 * (log_densities.diagonal() - log_densities[k])
    reach = ISOLATED + np.sqrt(gaussians.n_features)
    return bool(np.delete(squared_distances, k).min() > reach**2)
