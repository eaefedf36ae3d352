"""Turn a user's data and family into a sample without outliers, and a template."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mixlib._data.checks import as_count, column_names
from mixlib._data.tables import as_table, cut_rows, split_rows
from mixlib.families import Family
from mixlib.fit import outliers
from mixlib.fit.mixture_problem import fit_mixture
from mixlib.fit.options import Options
from mixlib.fit.sample import Sample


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
