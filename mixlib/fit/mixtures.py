"""Fit a mixture of any family."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array, Indices, Seed, as_count
from mixlib._data.rows import Rows
from mixlib._data.tables import as_table, split_rows
from mixlib.em import Run
from mixlib.families import Bernoulli, Family, Gaussian
from mixlib.fit import partitions
from mixlib.fit.columns import Names, Redundancy
from mixlib.fit.progress import Progress
from mixlib.fit.race import at_start
from mixlib.fit.results import MixtureFit
from mixlib.fit.search import Effort, Search
from mixlib.fit.soundness import AnyGaussian, Collapse, at_floor, describe, gaussian_core, suspects
from mixlib.fit.survey import Survey
from mixlib.mixture import Mixture

# The share of each row that a start spreads over all components. With none, a Bernoulli mean
# could start at 0 or 1, and EM would never move it.
SOFTNESS = 0.2


@dataclass(frozen=True)
class MixtureSearch(Search[Mixture[Any]]):
    """Start a mixture of components like `template` by an M step on softened labels."""

    template: Family

    def views(self) -> list[Array]:
        """Return the rows as they are, and standardised."""
        X = self.template.view(self.survey.X)
        return [X, partitions.standardised(X, self.survey.weights)]

    def start(self, labels: Indices) -> Mixture[Any]:
        """Return the mixture that best fits the softened labels."""
        return self.m_step((1 - SOFTNESS) * np.eye(self.K)[labels] + SOFTNESS / self.K)

    def m_step(self, responsibilities: Array) -> Mixture[Any]:
        """Return the mixture that best fits these responsibilities for the surveyed rows."""
        guess = self.template.placed(self.survey.X, responsibilities * self.survey.weights[:, None])
        blank = Mixture(np.full(self.K, 1 / self.K), guess)

        def summarise(rows: Rows) -> Any:
            return blank.summarise(rows, responsibilities[rows.first : rows.first + len(rows.X)])

        return blank.maximise(self.survey.blocks(self.K).total(summarise))

    def scores(self, model: Mixture[Any]) -> Array:
        """Return the log joint probabilities."""
        return np.maximum(model.log_joint(self.survey.X), -1e290)

    def is_sound(self, model: Mixture[Any]) -> bool:
        """Say whether every component is a real group."""
        return not self.spikes(model)

    def spikes(self, model: Mixture[Any], whole: bool = False) -> list[int]:
        """Return the components that owe their likelihood to the chance of a few rows.

        With `whole`, allow for the rows of the table that a subsample leaves out.
        """
        if not isinstance(gaussian_core(model.components), AnyGaussian):
            return []
        distinct = model.responsibilities(self.survey.X).sum(axis=0)
        if whole and not self.survey.complete:
            distinct = np.maximum(distinct, model.weights * self.survey.table.shape[0])
        return suspects(model, model.weights * self.survey.total_weight, distinct)

    def collapses(self, model: Mixture[Any], names: Names) -> tuple[Collapse, ...]:
        """Describe the components of a finished fit that are not real groups."""
        unsound = sorted({*at_floor(model), *self.spikes(model, whole=True)})
        X, weights = self.survey.X, self.survey.weights
        return tuple(describe(k, X, weights, model.predict(X), names) for k in unsound)

    def advice(self, names: Names) -> str:
        """Say what to change, if every start collapsed."""
        correlated = isinstance(gaussian_core(self.template), Gaussian)
        found = Redundancy.of(self.survey, correlated)
        if (redundant := np.union1d(found.constant, found.collinear)).size:
            return f"drop what is constant or follows from the other columns: {names(redundant)}"
        return f"try fewer than {self.K}, or " * (self.K > 1) + "look for tied rows"

    def finish(self, start: Mixture[Any] | None) -> Run[Mixture[Any]] | None:
        """Run EM from `start`, or search if there is none and sort the components by mean."""
        if start is not None:
            return self.final().advance(at_start(start), self.effort.max_iter)
        if (run := self.best()) is None:
            return None
        order = np.lexsort(run.model.components.means.T[::-1])
        model = Mixture(run.model.weights[order], run.model.components.select(order))
        return replace(run, model=model)


def assess(run: Run[Mixture[Any]], survey: Survey, names: Names) -> MixtureFit:
    """Add to a finished run what the information criteria need."""
    unscored = MixtureFit(
        **vars(run),
        n_rows=0,
        n_parameters=run.model.n_parameters,
        ambiguity=0,
        columns=names.labels,
    )
    return unscored.scored_on(survey.table)


def require_start(start: Any, K: int, D: int) -> None:
    """Raise ValueError unless `start` is None or a mixture of the right size."""
    if start is not None and (start.n_components, start.n_features) != (K, D):
        raise ValueError(
            f"start must have {K} component(s) and {D} feature(s), "
            f"not {start.n_components} and {start.n_features}"
        )


def mixture(
    X: Any,
    template: Family,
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
    """Fit a mixture of any family.

    Runs in which a log-normal or Student-t component collapses, or becomes a spike on a few rows,
    are dropped. Unlike :func:`gaussian_mixture`, this raises ValueError if no run is left.

    Parameters
    ----------
    X : array_like of shape (N, D) or (N,)
    template : Family
        K components of the wanted kind. The search replaces their parameters, so
        ``Poisson(np.ones((K, D)))`` or ``StudentT(np.ones((K, D)))`` will do.
    sample_weight, start, n_starts, tol, max_iter, rng, progress, warn
        As for :func:`gaussian_mixture`.

    Returns
    -------
    MixtureFit
    """
    table, K, rng = as_table(X, sample_weight), template.n_components, np.random.default_rng(rng)
    require_start(start, K, table.shape[1])
    Mixture(np.full(K, 1 / K), template).split(table)
    with Progress(progress) as on_step:
        effort = Effort(n_starts, tol, max_iter, on_step)
        survey = Survey.of(table, K, rng)
        search = MixtureSearch(survey, K, effort, rng, template)
        run = search.finish(start)
    names = Names.of(X, table.shape[1])
    if run is None:
        raise ValueError(f"a component collapsed from every start; {search.advice(names)}")
    collapses = search.collapses(run.model, names)
    notes = tuple(map(str, collapses))
    return replace(assess(run, survey, names), collapses=collapses, notes=notes).warned(warn)


def bernoulli_mixture(
    X: Any,
    n_components: int,
    *,
    sample_weight: ArrayLike | None = None,
    warn: bool = True,
    **options: Any,
) -> MixtureFit:
    """Fit a mixture of Bernoulli distributions (latent class analysis) to binary rows.

    Parameters
    ----------
    X : array_like of shape (N, D)
        Zeros and ones, or booleans.
    n_components : int
    sample_weight, warn, options
        As for :func:`gaussian_mixture`: start, n_starts, tol, max_iter, rng and progress.

    Returns
    -------
    MixtureFit
    """
    table = as_table(X, sample_weight)
    K, D = as_count(n_components, "n_components"), table.shape[1]
    split_rows(table, K, D)  # before a huge K is given any memory
    template = Bernoulli(np.full((K, D), 0.5))
    fitted = mixture(table, template, warn=False, **options)
    return replace(fitted, columns=Names.of(X, table.shape[1]).labels).warned(warn)
