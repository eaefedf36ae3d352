"""Fit a range of K and covariance types, and rank them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Indices, Seed, as_count, as_rows, as_weights
from mixlib._data.tables import TooFewRows, as_table
from mixlib.fit.gaussians import COVARIANCE_TYPES, gaussian_mixture, unit_gaussians
from mixlib.fit.progress import Progress
from mixlib.fit.results import MixtureFit
from mixlib.fit.summary import Summary

CRITERIA = {"bic": "BIC", "aic": "AIC", "icl": "ICL", "held_out": "held-out -2 ln L"}
MOST_CANDIDATES = 1000


@dataclass(frozen=True)
class Candidate:
    """One row of a :class:`Selection`. `score` is the criterion; lower is better."""

    n_components: int
    covariance_type: str
    score: float
    fit: MixtureFit


@dataclass(frozen=True, repr=False)
class Selection:
    """Fitted candidates, best first. It prints as a table.

    Attributes
    ----------
    criterion : str
    candidates : tuple of Candidate
        One in which a component collapsed has an infinite score, and comes last.
    notes : tuple of str
        Which candidates were left out, and why.
    """

    criterion: str
    candidates: tuple[Candidate, ...]
    notes: tuple[str, ...] = ()

    @property
    def best(self) -> MixtureFit:
        """The fit with the lowest score."""
        return self.candidates[0].fit

    def plot(self, ax: Any = None) -> Any:
        """Draw the score against K, a line for each covariance type, and return the axes."""
        from mixlib.plot.selection import draw_selection  # needs matplotlib

        return draw_selection(self, ax)

    def summary(self) -> Summary:
        """Return the ranked table."""
        label, winner = CRITERIA[self.criterion], self.candidates[0]
        header = ["K", "covariance", "parameters", "ln L", label, "behind", ""]
        table = []
        for each in self.candidates:
            sound, fitted = np.isfinite(each.score), each.fit
            scores = (
                [f"{each.score:.1f}", f"{each.score - winner.score:.1f}"] if sound else ["-", "-"]
            )
            remark = "collapsed" if not sound else "" if fitted.converged else "not converged"
            size = [each.n_components, each.covariance_type, fitted.n_parameters]
            table.append([*size, f"{fitted.log_likelihood:.1f}", *scores, remark])
        title = f"Gaussian mixtures ranked by {label} (lower is better)"
        return Summary(title, [], header, table, (*self.best.notes, *self.notes))

    def __repr__(self) -> str:
        return self.summary().text()

    def _repr_html_(self) -> str:
        return self.summary().html()


def select(
    X: Any,
    n_components: int | Iterable[int] = range(1, 7),
    covariance_types: str | Iterable[str] = COVARIANCE_TYPES,
    criterion: str = "bic",
    *,
    folds: int = 5,
    sample_weight: ArrayLike | None = None,
    rng: Seed = None,
    progress: bool = True,
    warn: bool = True,
    **options: Any,
) -> Selection:
    """Fit a Gaussian mixture for every K and covariance type, and rank the fits.

    Parameters
    ----------
    X : array_like of shape (N, D) or (N,)
    n_components : int or iterable of int
        Any above the number of distinct rows are left out, with a note.
    covariance_types : str or iterable of str
    criterion : {"bic", "aic", "icl", "held_out"}
        The last is -2 times the log-likelihood of each row under a fit that did not see it.
    folds : int
        For "held_out", the number of random parts. Each is held out in turn.
    sample_weight, rng, progress, warn, options
        As for :func:`gaussian_mixture`. Only the winner's problems are issued as warnings.

    Returns
    -------
    Selection

    Examples
    --------
    >>> from mixlib import datasets, fit
    >>> winner = fit.select(datasets.load("faithful"), range(1, 4), rng=0).candidates[0]
    >>> winner.n_components, winner.covariance_type
    (3, 'tied')
    """
    if criterion not in CRITERIA:
        raise ValueError(f"criterion must be one of {list(CRITERIA)}, not {criterion!r}")
    sizes, kinds = _grid(n_components, covariance_types)
    rng, table = np.random.default_rng(rng), as_table(X, sample_weight)
    parts = _parts(table.shape[0], folds, rng) if criterion == "held_out" else None
    candidates, notes = [], []
    with Progress(progress) as report:
        for done, (K, kind) in enumerate(product(sizes, kinds)):
            report.say(f"{done} of {len(sizes) * len(kinds)} fits")
            shared = {"rng": rng, "progress": False, "warn": False, **options}
            try:
                fitted = gaussian_mixture(X, K, kind, sample_weight=sample_weight, **shared)
                if parts is None:
                    score = getattr(fitted, criterion)
                else:
                    score = _held_out(fitted, X, kind, sample_weight, parts, shared)
            except TooFewRows as error:
                notes.append(f"K = {K}, {kind} was left out: {error}")
            else:
                candidates.append(Candidate(K, kind, score, fitted))
    if not candidates:
        raise ValueError(notes[0])
    # Types that describe the same model, as all do for K = 1 in one feature, keep their order.
    candidates.sort(key=lambda each: (round(each.score, 6), each.fit.n_parameters))
    candidates[0].fit.warned(warn)
    return Selection(criterion, tuple(candidates), tuple(notes))


def _grid(n_components: Any, covariance_types: Any) -> tuple[list[int], list[str]]:
    sizes = n_components if isinstance(n_components, Iterable) else [n_components]
    sizes = [as_count(K, "n_components") for K in islice(sizes, MOST_CANDIDATES + 1)]
    kinds = [covariance_types] if isinstance(covariance_types, str) else list(covariance_types)
    for kind in kinds:
        unit_gaussians(kind, 1, 1)  # refuses an unknown type before any time is spent
    if not 0 < len(sizes) * len(kinds) <= MOST_CANDIDATES:
        raise ValueError(f"there must be from 1 to {MOST_CANDIDATES} candidates to compare")
    return sorted(set(sizes)), list(dict.fromkeys(kinds))


def _parts(N: int, folds: int, rng: np.random.Generator) -> Indices:
    if as_count(folds, "folds", least=2) > N:
        raise ValueError(f"{folds} folds need at least {folds} rows, but there are {N}")
    return rng.permutation(N) % folds


def _held_out(
    whole: MixtureFit, X: Any, kind: str, sample_weight: Any, parts: Indices, options: Any
) -> float:
    if whole.collapses:
        return np.inf
    X = as_rows(X)
    weights = np.ones(len(X)) if sample_weight is None else as_weights(sample_weight, len(X))
    total, K = 0.0, whole.model.n_components
    for part in np.unique(parts):
        held = parts == part
        # A fresh search: starting from the whole fit would let the held-out rows in.
        fitted = gaussian_mixture(X[~held], K, kind, sample_weight=weights[~held], **options)
        if fitted.collapses:
            return np.inf
        total += weights[held] @ fitted.model.log_density(X[held])
    return -2 * float(total)
