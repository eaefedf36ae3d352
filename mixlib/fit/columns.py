"""Find the columns that carry nothing new: constant ones, and combinations of others."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mixlib._data.checks import Array, Indices, column_names
from mixlib._data.rows import Rows
from mixlib.families import DiagonalGaussian, Gaussian
from mixlib.fit.survey import Survey

EPSILON = float(np.finfo(np.float64).eps)
MOST_NAMED = 8
# With this variance a constant column has density 1, and so adds nothing to the log-likelihood.
NEUTRAL_VARIANCE = 1 / (2 * np.pi)


@dataclass(frozen=True)
class Names:
    """What to call the columns in a message: a DataFrame's own names, or else their numbers."""

    labels: tuple[Any, ...]

    @classmethod
    def of(cls, data: Any, n_features: int) -> "Names":
        """Read the names from `data` if it has any."""
        return cls(column_names(data) or tuple(range(n_features)))

    def select(self, columns: Indices) -> "Names":
        """Return the names of these columns alone."""
        return Names(tuple(self.labels[i] for i in columns))

    def __call__(self, columns: Indices) -> str:
        """Return a phrase such as "columns 0, 3"."""
        listed = ", ".join(repr(self.labels[i]) for i in columns[:MOST_NAMED])
        more = f" and {len(columns) - MOST_NAMED} more" * (len(columns) > MOST_NAMED)
        return f"column{'s' * (len(columns) > 1)} {listed}{more}"


def spacing_floor(X: Array) -> Array:
    """Return, for each column, the variance below which the data cannot resolve a component.

    Rounding to steps of h adds variance h^2 / 12. Here h is the median gap between a column's
    distinct values, which an outlier or a distant group does not change.
    """
    floor = np.full(X.shape[1], NEUTRAL_VARIANCE)
    for i, column in enumerate(X.T):
        if (gaps := np.sort(np.diff(np.unique(column)))).size:
            floor[i] = max(gaps[(len(gaps) - 1) // 2], 1e-12 * np.median(np.abs(column))) ** 2 / 12
    return floor


@dataclass(frozen=True, eq=False)
class Redundancy:
    """Every column as a function of the independent ones: x = origin + (x - origin)[kept] @ slopes.

    A Gaussian has no density on such data, and any stand-in for the missing variance would
    decide the fit. So the mixture is fitted to the kept columns and then extended to the rest.
    """

    kept: Indices
    constant: Indices
    collinear: Indices
    origin: Array
    slopes: Array

    @classmethod
    def of(cls, survey: Survey, correlated: bool) -> "Redundancy":
        """Examine the data. Only a model with `correlated` features minds collinear columns."""
        origin = survey.X[len(survey.X) // 2]
        found = cls._from_factor(_factor(Rows(survey.X), origin, correlated), origin, correlated)
        if survey.complete or len(found.kept) == len(origin):
            return found
        # What holds in a subsample may fail in a rare row.
        factor = survey.table.blocks().total(lambda rows: _factor(rows, origin, correlated))
        return cls._from_factor(factor, origin, correlated)

    @classmethod
    def _from_factor(cls, factor: "_Factor", origin: Array, correlated: bool) -> "Redundancy":
        R = factor.R
        lengths = np.linalg.norm(R, axis=0)
        rounding = 8 * EPSILON * np.abs(origin) * np.sqrt(factor.n_rows)
        varies = lengths > rounding
        independent = varies.copy()
        basis = np.empty((len(R), 0))
        for i in np.flatnonzero(varies & correlated):
            rest = R[:, i] - basis @ (basis.T @ R[:, i])
            rest -= basis @ (basis.T @ rest)
            blur = 1e-11 + (rounding[varies] / lengths[varies]).sum()
            independent[i] = np.linalg.norm(rest) > blur * lengths[i] or not basis.size
            if independent[i]:
                basis = np.column_stack([basis, rest / np.linalg.norm(rest)])
        kept, collinear = np.flatnonzero(independent), np.flatnonzero(varies & ~independent)
        slopes = np.zeros((len(kept) if correlated else 0, len(origin)))
        if correlated:
            slopes[:, kept] = np.eye(len(kept))
            scaled = np.linalg.lstsq(R[:, kept] / lengths[kept], R[:, collinear])[0]
            slopes[:, collinear] = np.where(np.abs(scaled) > 1e-7 * lengths[collinear], scaled, 0)
            slopes[:, collinear] /= lengths[kept, None]
        return cls(kept, np.flatnonzero(~varies), collinear, origin, slopes)

    def notes(self, names: Names) -> list[str]:
        """Name the redundant columns, and say what was done about them."""
        notes = []
        if self.constant.size:
            notes.append(
                f"the data are constant in {names(self.constant)}; the mixture was fitted to the "
                "other columns, and constant ones add nothing to the log-likelihood"
            )
        if self.collinear.size:
            sources = self.kept[self.slopes[:, self.collinear].any(axis=1)]
            notes.append(
                f"collinear columns: {names(self.collinear)} can be computed from "
                f"{names(sources)}; the mixture was fitted without them, and its log-likelihood "
                "includes an arbitrary constant for them, so drop them before you report it"
            )
        return notes

    def extend(
        self, gaussians: Gaussian | DiagonalGaussian, floor: Array
    ) -> Gaussian | DiagonalGaussian:
        """Extend components over the kept columns to all columns, without changing the fit."""
        noise = np.zeros(len(self.origin))
        noise[self.constant] = np.maximum(
            NEUTRAL_VARIANCE, (1e-13 * self.origin[self.constant]) ** 2
        )
        if isinstance(gaussians, DiagonalGaussian):
            means, variances = (
                np.tile(row, (len(gaussians.means), 1)) for row in (self.origin, noise)
            )
            means[:, self.kept], variances[:, self.kept] = gaussians.means, gaussians.variances
            return DiagonalGaussian(means, variances)
        means = self.origin + (gaussians.means - self.origin[self.kept]) @ self.slopes
        covariances = self.slopes.T @ gaussians.covariances @ self.slopes
        widest = covariances.diagonal(0, 1, 2).max(axis=0)
        noise[self.collinear] = np.maximum(floor, 1e-9 * widest)[self.collinear]
        return Gaussian(means, covariances + np.diag(noise), tied=gaussians.tied)


@dataclass(frozen=True, eq=False)
class _Factor:
    """A small matrix R whose columns have the lengths, and if wanted the angles, of the data's.

    A covariance matrix would hold the same facts with only half the digits.
    """

    R: Array
    n_rows: int
    with_angles: bool

    def __add__(self, other: "_Factor") -> "_Factor":
        R = _shorten(np.vstack([self.R, other.R]), self.with_angles)
        return _Factor(R, self.n_rows + other.n_rows, self.with_angles)


def _factor(rows: Rows, origin: Array, with_angles: bool) -> _Factor:
    X = rows.X if rows.weights is None else rows.X[rows.weights > 0]
    return _Factor(_shorten(X - origin, with_angles), len(X), with_angles)


def _shorten(matrix: Array, with_angles: bool) -> Array:
    if with_angles:
        return np.asarray(np.linalg.qr(matrix, mode="r"))
    return np.linalg.norm(matrix, axis=0, keepdims=True)
