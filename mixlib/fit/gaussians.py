"""Fit a Gaussian mixture."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mixlib import em
from mixlib._data.checks import Array, Seed, as_count
from mixlib._data.tables import TooFewRows, as_table
from mixlib.families import DiagonalGaussian, Gaussian
from mixlib.fit.columns import Names, Redundancy, spacing_floor
from mixlib.fit.gaussian_search import GaussianSearch
from mixlib.fit.mixtures import assess, require_start
from mixlib.fit.progress import Progress
from mixlib.fit.results import MixtureFit
from mixlib.fit.search import Effort
from mixlib.fit.soundness import AnyGaussian
from mixlib.fit.strays import stray_notes
from mixlib.fit.survey import Survey
from mixlib.mixture import Mixture

COVARIANCE_TYPES = ("full", "tied", "diag", "spherical")
# Within the components, a correlation this close to 1 is what rounded copies of a column give.
NEARLY_COLLINEAR = 1e-7
# With no more rows than columns every fit is singular. Past this it is slow too, and refused.
MOST_UNDETERMINED_COLUMNS = 200


def gaussian_mixture(
    X: Any,
    n_components: int,
    covariance_type: str = "full",
    *,
    sample_weight: ArrayLike | None = None,
    start: Mixture[Any] | None = None,
    n_starts: int | None = None,
    tol: float = 1e-9,
    max_iter: int = 10_000,
    rng: Seed = None,
    progress: bool = True,
    warn: bool = True,
) -> MixtureFit:
    """Find the Gaussian mixture of highest likelihood in which every component is a real group.

    Nothing is added to the covariances. Only if a component collapses from every start are
    they constrained, and then the result says which component collapsed, and onto what.

    Parameters
    ----------
    X : array_like of shape (N, D) or (N,), or a Dask array
    n_components : int
    covariance_type : {"full", "tied", "diag", "spherical"}
    sample_weight : array_like of shape (N,), optional
        A row of weight 2 counts as that row twice, also in BIC.
    start : Mixture, optional
        Run EM from this mixture, and do not search.
    n_starts : int, optional
        How many fresh starts to race. By default 64, or as few as 8 if a step is costly.
    tol : float
        A run has converged when a step gains no more log-likelihood than this for each row.
    max_iter : int
        The most steps that any one run may take.
    rng : Generator or int, optional
        A generator or a seed, for a repeatable search.
    progress : bool
        Whether a fit that takes over two seconds reports on standard error.
    warn : bool
        Whether to issue the result's notes, and a failure to converge, as warnings.

    Returns
    -------
    MixtureFit
        After a search, its components are sorted by the mean of the first feature.

    Examples
    --------
    >>> from mixlib import datasets, fit
    >>> round(fit.gaussian_mixture(datasets.load("faithful"), 2).log_likelihood, 3)
    -1130.264
    """
    table, K = as_table(X, sample_weight), as_count(n_components, "n_components")
    D, rng = table.shape[1], np.random.default_rng(rng)
    correlated = isinstance(unit_gaussians(covariance_type, 1, 1), Gaussian)
    require_start(start, K, D)
    if start is not None and type_of(start.components) != covariance_type:
        raise ValueError(f"start must have Gaussian components of type {covariance_type!r}")
    survey, names = Survey.of(table, K, rng), Names.of(X, D)
    notes = []
    if correlated and len(survey.X) <= D:
        notes.append(
            f"a {covariance_type} covariance needs more rows than columns, but there are "
            f"{len(survey.X)} distinct row(s) and {D} column(s); use covariance_type='diag'"
        )
        if D > MOST_UNDETERMINED_COLUMNS:
            raise TooFewRows(notes[0])
    redundancy = Redundancy.of(survey, correlated and not notes)
    kept = redundancy.kept
    reduce = 0 < len(kept) < D and covariance_type != "spherical" and not notes
    with Progress(progress) as on_step:
        effort = Effort(n_starts, tol, max_iter, on_step)
        if not reduce:
            fitted = _fit(survey, K, covariance_type, start, effort, rng, names)
            return replace(fitted, notes=(*notes, *fitted.notes)).warned(warn)
        narrow, start = Survey.of(table.columns(kept), K, rng), start and start.marginal(list(kept))
        fitted = _fit(narrow, K, covariance_type, start, effort, rng, names.select(kept))
    components = redundancy.extend(fitted.model.components, spacing_floor(survey.X))
    model = Mixture(fitted.model.weights, components)
    objective = table.blocks(K).total(lambda rows: model.infer(rows)[1])
    return replace(
        fitted,
        model=model,
        objective=objective,
        history=fitted.history + (objective - fitted.objective),
        columns=names.labels,
        notes=(*redundancy.notes(names), *fitted.notes),
    ).warned(warn)


def type_of(components: object) -> str | None:
    """Return the covariance type of Gaussian components, and None for any others."""
    if isinstance(components, Gaussian):
        return "tied" if components.tied else "full"
    if isinstance(components, DiagonalGaussian):
        return "spherical" if components.spherical else "diag"
    return None


def unit_gaussians(covariance_type: str, K: int, D: int) -> AnyGaussian:
    """Return K standard normal components of this covariance type."""
    if covariance_type not in COVARIANCE_TYPES:
        raise ValueError(f"covariance_type must be in {COVARIANCE_TYPES}, not {covariance_type!r}")
    means: Array = np.zeros((K, D))
    if covariance_type in ("full", "tied"):
        return Gaussian(means, np.tile(np.eye(D), (K, 1, 1)), tied=covariance_type == "tied")
    return DiagonalGaussian(means, means + 1, spherical=covariance_type == "spherical")


def _fit(
    survey: Survey,
    K: int,
    covariance_type: str,
    start: Mixture[Any] | None,
    effort: Effort,
    rng: np.random.Generator,
    names: Names,
) -> MixtureFit:
    template = unit_gaussians(covariance_type, K, survey.X.shape[1])
    search = GaussianSearch(survey, K, effort, rng, template)
    run = search.solve(start)
    collapses = search.collapses(run.model, names)
    notes = [str(collapse) for collapse in collapses]
    if collapses:
        held = "the covariances were kept no narrower than the spacing of the data, and "
        notes[-1] += (
            f"; {held * (run.model.components.floor is not None)}the log-likelihood is inflated. "
            "Try fewer components or a simpler covariance type, or remove those rows"
        )
    else:
        notes += stray_notes(run.model, survey.X, survey.weights, names)
    notes += _near_collinearity(run.model, survey, names)
    return replace(assess(run, survey, names), collapses=collapses, notes=tuple(notes))


def _near_collinearity(model: Mixture[Any], survey: Survey, names: Names) -> list[str]:
    """Name columns that agree up to rounding within every component."""
    if not isinstance(model.components, Gaussian) or len(survey.X) <= model.n_features:
        return []
    # The data's own scatter, since a floor would hide the fault in the covariances.
    _, (_, moments) = survey.blocks(model.n_components).total(partial(em.expect, model))
    spreads = np.sqrt(moments.scatter.diagonal(0, 1, 2))
    if spreads.min() < 1e-150:
        return []
    variances, axes = np.linalg.eigh(moments.scatter / (spreads[:, :, None] * spreads[:, None, :]))
    if variances[:, 0].max() > NEARLY_COLLINEAR:
        return []
    involved = np.flatnonzero(np.abs(axes[model.weights.argmax(), :, 0]) > 1e-3)
    return [f"{names(involved)} are nearly collinear, which inflates the log-likelihood"]
