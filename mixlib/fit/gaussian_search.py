"""The search for a Gaussian mixture: plain maximum likelihood first, a floor only if need be."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mixlib._data.checks import Array, Indices
from mixlib._data.rows import Rows
from mixlib.covariance import SingularCovariance, raise_to_floor
from mixlib.em import Run
from mixlib.families import DiagonalGaussian, Gaussian
from mixlib.fit import partitions
from mixlib.fit.columns import spacing_floor
from mixlib.fit.mixtures import MixtureSearch
from mixlib.fit.soundness import AnyGaussian
from mixlib.mixture import Mixture
from mixlib.moments import Moments


@dataclass(frozen=True)
class GaussianSearch(MixtureSearch):
    """Search for components shaped like `template`. Under a floor, any fit may win."""

    template: AnyGaussian

    @cached_property
    def floor(self) -> Array:
        """The least variances that the data can resolve."""
        if self.template.floor is not None:
            return self.template.floor
        floor = spacing_floor(self.survey.X)
        varies = np.ptp(self.survey.X, axis=0) > 0
        if getattr(self.template, "spherical", False) and varies.any():
            floor[:] = floor[varies].min()
        return floor

    def views(self) -> list[Array]:
        """Return the rows in forms that do not depend on units, unless the model does."""
        X, weights = self.survey.X, self.survey.weights
        if isinstance(self.template, Gaussian):
            return [partitions.standardised(X, weights), partitions.whitened(X, weights)]
        return [X if self.template.spherical else partitions.standardised(X, weights)]

    def start(self, labels: Indices) -> Mixture[Any]:
        """Fit each group, as if it had one more row with the pooled scatter of all groups."""
        one_hot, diagonal = np.eye(self.K)[labels], isinstance(self.template, DiagonalGaussian)

        def summarise(rows: Rows) -> Moments:
            own = one_hot[rows.first : rows.first + len(rows.X)]
            return Moments.of(rows.X, rows.weigh(own), diagonal)

        groups = self.survey.blocks(self.K).total(summarise)
        one_row = self.survey.weights.mean()
        pooled = groups.scatter.sum(axis=0) / groups.counts.sum()
        pooled += self.floor if diagonal else np.diag(self.floor)
        means = np.where(groups.counts[:, None] > 0, groups.means, self.survey.X[0])
        padded = Moments(groups.counts + one_row, means, groups.scatter + one_row * pooled)
        return Mixture(padded.counts / padded.counts.sum(), self.template.maximise(padded))

    def step_cost(self) -> float:
        """Allow for the matrix products of full covariances."""
        products = self.survey.X.shape[1] / 16 if isinstance(self.template, Gaussian) else 0
        return super().step_cost() * (1 + products)

    def is_sound(self, model: Mixture[Any]) -> bool:
        """Say whether every component is a real group."""
        return self.template.floor is not None or super().is_sound(model)

    def solve(self, start: Mixture[Any] | None) -> Run[Mixture[Any]]:
        """Return the best sound run, or else the best run under the lowest floor that holds."""
        floor = None
        while True:
            search = replace(self, template=replace(self.template, floor=floor))
            try:
                if (run := search.finish(start and _under(start, floor))) is not None:
                    return run
            except SingularCovariance:
                pass
            floor = self.floor if floor is None else 100 * floor


def _under(start: Mixture[Any], floor: Array | None) -> Mixture[Any]:
    """Return `start` made to obey `floor`, so that its likelihood cannot fall at the first step."""
    gaussians = start.components
    if floor is None:
        return start
    if isinstance(gaussians, Gaussian):
        widened = {"covariances": raise_to_floor(gaussians.covariances, floor)}
    else:
        widened = {"variances": np.maximum(gaussians.variances, floor)}
    return replace(start, components=replace(gaussians, floor=floor, **widened))
