"""Components with heavy tails, which an outlier cannot drag far."""

from dataclasses import KW_ONLY, dataclass, field, replace
from functools import reduce
from operator import add
from typing import Any, Self

import numpy as np

from mixlib._data.checks import Array, Indices, as_numbers, as_rows, freeze
from mixlib._numerics.deviations import squared_lengths
from mixlib.covariance import LOG_2PI, raise_to_floor
from mixlib.families.collapsible import Collapsible
from mixlib.families.dispersion import best_dispersion, log1p_over, log_rising
from mixlib.families.gaussian import Gaussian
from mixlib.moments import TINY, Moments

# As nu goes to 0, even a single component gains without limit by shrinking onto one row.
FEWEST_DOFS = 0.5


@dataclass(frozen=True, eq=False)
class StudentT(Collapsible):
    """K multivariate Student-t distributions over D features.

    An M step maximises Q over nu, from 0.5 to infinity, and then raises it by one reweighted
    update of the means and scales. No short summary of the rows determines nu, so the statistics
    hold the rows, and K weights and distances for each. With `learn_dofs` off their size does not
    grow with N, which suits data that do not fit in memory.

    Parameters
    ----------
    means : array_like of shape (K, D), or (K,) for one feature
        The centres. They are means only where nu > 1.
    scales : array_like of shape (K, D, D), or (K,) for one feature, optional
        Identity matrices by default. Where nu > 2 the covariance is nu / (nu - 2) times this.
    dofs : float or array_like of shape (K,)
        The degrees of freedom nu. Infinity gives a Gaussian.
    learn_dofs : bool
        Whether the M step changes nu.
    floor : array_like of shape (D,), optional
        A constraint on the scale matrices, as for :class:`~mixlib.Gaussian`.

    Raises
    ------
    SingularCovariance
        If a scale matrix is not positive definite, to within rounding.
    """

    means: Array
    scales: Array = None  # type: ignore[assignment]
    dofs: Array = 4.0  # type: ignore[assignment]
    _: KW_ONLY
    learn_dofs: bool = True
    floor: Array | None = None
    gaussian: Gaussian = field(init=False, repr=False)
    _spread_field = "scales"

    def __post_init__(self) -> None:
        means = as_rows(self.means, name="means")
        K, D = means.shape
        scales = np.tile(np.eye(D), (K, 1, 1)) if self.scales is None else self.scales
        dofs = np.asarray(self.dofs, dtype=float)
        if dofs.shape not in ((), (K,)) or not (dofs > 0).all():
            raise ValueError("dofs must be a positive number, or one for each component")
        gaussian = Gaussian(means, as_numbers(scales, "scales", 1e300), floor=self.floor)
        object.__setattr__(self, "gaussian", gaussian)
        freeze(self, means=means, scales=gaussian.covariances, dofs=np.broadcast_to(dofs, K))
        freeze(self, floor=gaussian.floor)

    @property
    def n_parameters(self) -> int:
        """Those of K Gaussians, and each nu if it is learned."""
        return self.gaussian.n_parameters + self.learn_dofs * self.n_components

    def squared_distances(self, X: Array) -> Array:
        """Return each row's squared Mahalanobis distance from each centre, with shape (K, N)."""
        return squared_lengths(X, self.means, self.gaussian.whiteners).T

    def log_density(self, X: Array) -> Array:
        """Return ln St(x_n | mean_k, scale_k, nu_k), with shape (N, K)."""
        log_volumes = -np.log(np.abs(self.gaussian.whiteners.diagonal(0, 1, 2))).sum(axis=1)
        constants = log_rising(self.n_features / 2, 2 / self.dofs) - self.n_features / 2 * LOG_2PI
        return constants - log_volumes - self._decay(self.squared_distances(X), 1 / self.dofs).T

    def summarise(self, X: Array, responsibilities: Array) -> Any:
        """Return the block itself in a list, or only its reweighted moments if nu is fixed."""
        weights, squares = np.ascontiguousarray(responsibilities.T), self.squared_distances(X)
        if self.learn_dofs:
            return weights.sum(axis=1), [(X, weights, squares)]
        return weights.sum(axis=1), self._moments(X, weights, squares, 1 / self.dofs)

    def maximise(self, statistics: Any) -> Self:
        """Choose nu, and then take a Gaussian M step in which distant rows count for less."""
        if not self.learn_dofs:
            (counts, moments), dofs = statistics, self.dofs
        else:
            counts, blocks = statistics
            dispersions = self._best_dispersions(counts, blocks)
            moments = reduce(add, (self._moments(X, own, d2, dispersions) for X, own, d2 in blocks))
            dofs = np.divide(
                1, dispersions, out=np.full_like(dispersions, np.inf), where=dispersions > 0
            )
        fitted = self.gaussian.maximise(replace(moments, counts=counts * (moments.counts > TINY)))
        return replace(self, means=fitted.means, scales=fitted.covariances, dofs=dofs)

    def sample(self, labels: Indices, rng: np.random.Generator) -> Array:
        """Draw a precision for each row, and then a Gaussian row with that precision."""
        halves, centres = np.minimum(self.dofs[labels], 1e30) / 2, self.means[labels]
        precisions = rng.gamma(halves, 1 / halves)[:, None]
        return centres + (self.gaussian.sample(labels, rng) - centres) / np.sqrt(precisions)

    def marginal(self, columns: Indices) -> Self:
        """Keep the chosen entries of each centre and scale matrix. Nu does not change."""
        part = self.gaussian.marginal(columns)
        return replace(self, means=part.means, scales=part.covariances, floor=None)

    def condition(self, given: Indices, values: Array, rest: Indices) -> Self:
        """Regress as a Gaussian does, but widen the result if the given values are unusual."""
        part = self.gaussian.condition(given, values, rest)
        squares = self.marginal(given).squared_distances(values[None])[:, 0]
        widening = (1 + squares / self.dofs) / (1 + len(given) / self.dofs)
        scales = part.covariances * widening[:, None, None]
        dofs = self.dofs + len(given)
        return replace(self, means=part.means, scales=scales, dofs=dofs, floor=None)

    def placed(self, X: Array, responsibilities: Array) -> Self:
        """Return a start for a search from weighted medians, which outliers do not move."""

        def median(values: Array, weights: Array) -> Array:
            return np.quantile(values, 0.5, axis=0, weights=weights, method="inverted_cdf")

        means, scales = [], []
        for weights in responsibilities.T:
            means.append(median(X, weights))
            gaps = np.abs(X - means[-1])
            typical = median(gaps, weights)  # 0 if most rows are tied
            scales.append(np.diag(np.where(typical > 0, typical, gaps.mean(axis=0)) ** 2))
        widened = raise_to_floor(np.array(scales), self.floor)
        return replace(self, means=np.array(means), scales=widened)

    # Below, a dispersion is 1 / nu.

    def _decay(self, squares: Array, dispersions: Array) -> Array:
        """Return (nu + D) / 2 times ln(1 + squares / nu)."""
        dispersions = dispersions[..., None]
        return (1 + self.n_features * dispersions) / 2 * log1p_over(squares, dispersions)

    def _best_dispersions(self, counts: Array, blocks: list[tuple[Array, Array, Array]]) -> Array:
        def Q(dispersions: Array) -> Array:
            decay = sum(
                np.vecdot(own, self._decay(squares, dispersions)) for _, own, squares in blocks
            )
            return counts * log_rising(self.n_features / 2, 2 * dispersions) - decay

        return best_dispersion(Q, 1 / self.dofs, 0.1 / self.n_features, 1 / FEWEST_DOFS)

    def _moments(self, X: Array, weights: Array, squares: Array, dispersions: Array) -> Moments:
        precisions = (1 + self.n_features * dispersions[:, None]) / (
            1 + squares * dispersions[:, None]
        )
        return Moments.of(X, (weights * precisions).T)
