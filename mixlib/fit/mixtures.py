"""Fit a mixture of any family."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from mixlib import em
from mixlib._data.blocks import Blocks
from mixlib._data.checks import Array, Indices, as_count, column_names
from mixlib._data.rows import Rows
from mixlib._data.tables import DistinctRows, as_table, cut_rows, require_distinct, split_rows
from mixlib.covariance import SingularCovariance
from mixlib.families import Bernoulli, DiagonalGaussian, Family, Gaussian
from mixlib.fit import outliers, starts
from mixlib.fit.judge import Judge
from mixlib.fit.options import Options
from mixlib.fit.results import MixtureFit
from mixlib.fit.sample import Sample
from mixlib.fit.search import MOST_CONSTRAINTS, Problem, search
from mixlib.methods import squarem
from mixlib.mixture import Mixture

COVARIANCE_TYPES: dict[str, tuple[Any, dict[str, Any]]] = {
    "full": (Gaussian, {}),
    "tied": (Gaussian, {"tied": True}),
    "diag": (DiagonalGaussian, {}),
    "spherical": (DiagonalGaussian, {"spherical": True}),
}


class MixtureProblem(Problem[Any]):
    """Start a mixture of components like `template` from labellings of the sample's rows."""

    def __init__(self, sample: Sample, template: Family, options: Options) -> None:
        self.sample, self.K, self.rng = sample, template.n_components, options.generator
        self.data, self.size = sample.levels(self.K, options), sample.total
        self.cost = len(sample.X) * (self.K * (4 + sample.X.shape[1]) + template.n_parameters / 16)
        self.judge = Judge(sample, template)
        self.views = starts.views(self.judge.view, sample.weights)

    def fresh(self) -> Iterator[Any]:
        """Yield starts from clusterings of the rows, and from their blocks of equal values."""
        weights = self.sample.weights
        plain = starts.fresh(self.views, weights, self.K, self.rng)
        if self.K == 1:
            return self.from_labels([next(plain)])
        if not self.judge.blocked.size:
            return self.from_labels(plain)
        return self.from_labels(chain.from_iterable(zip(self._around_blocks(), plain, strict=True)))

    def near(self, model: Any) -> Iterator[Any]:
        """Yield starts in which one component has moved."""
        scores = np.maximum(model.log_joint(self.sample.X), -1e290)
        labellings = starts.rearranged(scores, self.views, self.sample.weights, self.rng)
        return self.from_labels(labellings)

    def from_labels(self, labellings: Iterable[Indices]) -> Iterator[Mixture[Any]]:
        """Yield a mixture for each labelling of the sample's rows."""
        weights = self.sample.weights / self.sample.unit
        for shares in starts.one_hot(labellings, weights, self.K, self.rng):
            yield self.placed(self.sample.X, shares)

    def placed(self, X: Array, shares: Array) -> Mixture[Any]:
        """Return a mixture with a component on each group of weighted one-hot `shares`."""
        counts = shares.sum(axis=0) + 1
        blank = Mixture(counts / counts.sum(), self.judge.template)
        for attempt in range(MOST_CONSTRAINTS):
            try:
                return replace(blank, components=blank.components.placed(X, shares))
            except SingularCovariance as error:
                failure, blank = error, self.constrained(blank, attempt)
        raise failure

    def rank(self, run: em.Run[Any]) -> tuple[bool, float]:
        """Return whether every component is a real group, and the objective less any overfit."""
        verdict = self.judge(run.model)
        return bool(verdict.real.all()), run.objective - verdict.overfit

    def constrained(self, model: Any, attempt: int) -> Any:
        """Keep the components no narrower than the spacing of the data."""
        floor = np.minimum(self.judge.columns.floor, 100.0 ** (110 - attempt)) * 100.0**attempt
        return replace(model, components=model.components.constrained(floor))

    def accelerated(self, model: Any, blocks: Blocks) -> Iterator[em.Step[Any]]:
        """Yield the steps of SQUAREM."""
        return squarem.steps(model, blocks)

    def _around_blocks(self) -> Iterator[Indices]:
        """Yield labellings that give some blocks a group each, and cluster the other rows."""
        judge, weights = self.judge, self.sample.weights
        blocks = [judge.view[:, i] == x for i in judge.blocked for x in judge.columns.blocks[i]]
        sizes = np.array([weights @ rows for rows in blocks])
        while True:
            labels, n_groups = np.full(len(weights), -1), 0
            for b in np.argsort(-sizes * self.rng.uniform(0.5, 1, len(sizes))):
                own, free = blocks[b] & (labels < 0), labels < 0
                if n_groups < self.K - 1 and weights @ own > sizes[b] / 2 and (free & ~own).any():
                    labels[own], n_groups = n_groups, n_groups + 1
                    if self.rng.random() < 0.3:
                        break
            views = [Z[labels < 0] for Z in self.views]
            rest = starts.fresh(views, weights[labels < 0], self.K - n_groups, self.rng)
            labels[labels < 0] = n_groups + next(rest)
            yield labels


def prepare(
    X: Any,
    family: Any,
    n_components: Any,
    options: Options,
    least: int = 0,
    names: tuple[Any, ...] = (),
    **settings: Any,
) -> tuple[Sample, Family]:
    """Return a sample of the data, and K components of a family given as a class or a value.

    The data must have `least` distinct rows: by default, K. `settings` are fields of the family.
    """
    is_class = isinstance(family, type) and issubclass(family, Family)
    if not is_class and not isinstance(family, Family):
        raise ValueError(
            "the template must be one family, such as Poisson or Poisson(np.ones((K, D))), not "
            f"{type(family).__name__}; a mixture keeps its own in .components"
        )
    if is_class and n_components is None:
        raise ValueError(f"give the number of components after the family, {family.__name__}")
    K = as_count(family.n_components if n_components is None else n_components, "n_components")
    if not is_class and family.n_components != K:
        raise ValueError(f"the template has {family.n_components} component(s), not {K}")
    table, names = as_table(X, options.sample_weight), names or column_names(X)
    if is_class:
        blocks = split_rows(table, least or K, table.shape[1])  # before a huge K gets any memory
        largest = np.max(blocks.total(lambda rows: [rows.X.max(axis=0)]), axis=0)
        family = replace(family.blank(K, largest), **settings)
    cut_rows(table, K, family.n_features, family.check_support)

    def sample(keep: outliers.Doubtful) -> Sample:
        find = partial(outliers.fences, keep=keep, view=family.view)
        return Sample.of(table, K, options, names, find if family.has_outliers else None)

    # Far values that may be a group get a component if the other rows can spare one.
    chosen = sample("none")
    if K > 1 and chosen.facts["outliers"].size:
        lenient = sample("all")
        if lenient.total > chosen.total and _has_spare(chosen, family, options):
            chosen = lenient
    require_distinct(DistinctRows.of(Rows(chosen.X), least or K))
    return chosen, family


def _has_spare(sample: Sample, template: Family, options: Options) -> bool:
    """Say whether BIC prefers one component fewer."""
    rough = Options(n_starts=8, tol=1e-5, rng=options.generator, progress=False)
    scores = []
    for family in template.select(np.arange(template.n_components - 1)), template:
        if len(sample.X) < family.n_components:
            return True
        fitted = replace(fit_mixture(sample, family, rough), counted=True)
        scores.append(fitted.bic)
    return scores[0] < scores[1]


def require_like(start: Family, template: Family) -> None:
    """Raise ValueError unless a start's components are of the template's kind and size."""
    wanted, given = (
        f"{each.n_components} component(s), {each.kind}, on {each.n_features} feature(s)"
        for each in (template, start)
    )
    if given != wanted:
        raise ValueError(f"start must have {wanted}, not {given}")


def fit_mixture(sample: Sample, template: Family, options: Options) -> MixtureFit:
    """Search for the best mixture of components like `template`, and report on it."""
    options.require_start(Mixture)
    if options.start is not None:
        require_like(options.start.components, template)
    problem = MixtureProblem(sample, template, options)
    run = search(problem, options)
    model = run.model
    if options.start is None:
        order = np.lexsort(model.components.means.T[::-1])
        model = Mixture(model.weights[order], model.components.select(order))
    model = problem.judge.released(model)
    collapses, notes = problem.judge.report(model)
    family = problem.judge.informative(model.components)
    n_parameters = problem.K - 1 + family.n_parameters
    if n_parameters >= family.n_outcomes:
        notes.append(
            f"the model is not identifiable: it has {n_parameters} parameters, but the table of "
            f"outcomes has only {family.n_outcomes - 1} free cells, so many different fits are "
            "equally likely; use fewer components or more items"
        )
    unscored = MixtureFit(
        **vars(replace(run, model=model)),
        **sample.facts_with(notes),
        n_parameters=n_parameters,
        counted=sample.counted,
        collapses=collapses,
    )
    return unscored.scored_on(sample.table)


def mixture(
    X: Any, template: Family | type[Family], n_components: int | None = None, **options: Any
) -> MixtureFit:
    """Find the mixture of highest likelihood in which every component is a real group.

    Parameters
    ----------
    X : array_like of shape (N, D) or (N,), or a Dask array
    template : Family, or a class of them
        The kind of component, such as ``Poisson``. To fix a setting, pass K components that
        have it, such as ``Binomial(np.full((K, D), 0.5), trials=10)``.
    n_components : int, optional
        K. It is needed only with a class.
    options
        See :class:`Options`.

    Returns
    -------
    MixtureFit
        After a search, its components are sorted by the mean of the first feature.

    Examples
    --------
    >>> from mixlib.families import Poisson
    >>> mixture([0, 1, 0, 2, 1, 9, 12, 11, 8, 10], Poisson, 2).model.components.means.round(1)
    array([[ 0.8],
           [10. ]])
    """
    chosen = Options(**options)
    return fit_mixture(*prepare(X, template, n_components, chosen), chosen).warned(chosen.warn)


def gaussian_mixture(
    X: Any, n_components: int, covariance_type: str = "full", **options: Any
) -> MixtureFit:
    """Fit a :func:`mixture` of Gaussians.

    Parameters
    ----------
    X : array_like of shape (N, D) or (N,), or a Dask array
    n_components : int
    covariance_type : {"full", "tied", "diag", "spherical"}
    options
        See :class:`Options`.

    Examples
    --------
    >>> from mixlib import datasets, fit
    >>> round(fit.gaussian_mixture(datasets.load("faithful"), 2).log_likelihood, 3)
    -1130.264
    """
    chosen, (family, settings) = Options(**options), gaussian_family(covariance_type)
    prepared = prepare(X, family, n_components, chosen, **settings)
    return fit_mixture(*prepared, chosen).warned(chosen.warn)


def bernoulli_mixture(X: Any, n_components: int, **options: Any) -> MixtureFit:
    """Fit a :func:`mixture` of Bernoulli distributions (latent class analysis) to binary rows."""
    chosen = Options(**options)
    return fit_mixture(*prepare(X, Bernoulli, n_components, chosen), chosen).warned(chosen.warn)


def gaussian_family(covariance_type: str) -> tuple[Any, dict[str, Any]]:
    """Return the class and the settings of a covariance type."""
    if not isinstance(covariance_type, str) or covariance_type not in COVARIANCE_TYPES:
        known = tuple(COVARIANCE_TYPES)
        raise ValueError(f"covariance_type must be in {known}, not {covariance_type!r}")
    return COVARIANCE_TYPES[covariance_type]


def unit_gaussians(covariance_type: str, K: int, D: int) -> Any:
    """Return K standard normal components of this covariance type."""
    family, settings = gaussian_family(covariance_type)
    return replace(family.blank(K, np.zeros(D)), **settings)
