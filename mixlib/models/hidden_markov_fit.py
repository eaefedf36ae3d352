"""Fit a hidden Markov model to your own series in one call."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from mixlib import fit
from mixlib._data.checks import Array, Indices, Seed, as_count
from mixlib._data.tables import split_rows
from mixlib.bayes.dirichlet import Dirichlet
from mixlib.covariance import SingularCovariance
from mixlib.families import Family
from mixlib.families.bernoulli import IMPOSSIBLE
from mixlib.fit import partitions
from mixlib.fit.columns import Names
from mixlib.fit.gaussians import unit_gaussians
from mixlib.fit.mixtures import MixtureSearch
from mixlib.fit.progress import Progress
from mixlib.fit.race import Race
from mixlib.fit.search import Effort
from mixlib.fit.summary import Summary
from mixlib.fit.survey import Survey
from mixlib.mixture import Mixture
from mixlib.models.hidden_markov import HiddenMarkov
from mixlib.models.sequences import SequenceBlocks, as_sequences
from mixlib.table import Table

STICKY = 0.9
# How many neighbouring steps are averaged to find states that last. Each is odd.
WINDOWS = (5, 25)
# The mixture is only a start, so it is not worth converging far.
MIXTURE_TOL = 1e-5


@dataclass(frozen=True, eq=False, repr=False)
class HiddenMarkovFit(fit.Fit[HiddenMarkov[Any]]):
    """A fitted hidden Markov model.

    Attributes
    ----------
    log_likelihood : float
        Unlike `objective`, it leaves out any log prior.
    n_rows : int
        The number of steps in all the sequences.
    collapses : tuple of Collapse
        Empty if the fit is sound.
    """

    log_likelihood: float
    n_rows: int
    collapses: tuple[fit.Collapse, ...]

    @property
    def bic(self) -> float:
        """The Bayesian information criterion. Lower is better; infinite after a collapse."""
        penalty = self.model.n_parameters * float(np.log(self.n_rows))
        return np.inf if self.collapses else penalty - 2 * self.log_likelihood

    def predict(self, X: ArrayLike) -> Indices:
        """Return the most probable path of states for one sequence."""
        self._check_names(X)
        return self.model.viterbi(X)

    def filter(self, X: ArrayLike) -> Array:
        """Return each state's probability given the sequence so far, with shape (N, K)."""
        self._check_names(X)
        return self.model.filter(X)

    def smooth(self, X: ArrayLike) -> Array:
        """Return each state's probability given the whole sequence, with shape (N, K)."""
        self._check_names(X)
        return self.model.smooth(X)

    def summary(self) -> Summary:
        """Return the likelihood, and each state's means and transitions."""
        model, states = self.model, range(self.model.n_states)
        kind = type(model.components).__name__
        title = f"Hidden Markov model of {len(states)} {kind} state(s) on {self.n_rows:,} rows"
        facts = [
            f"log-likelihood {self.log_likelihood:.3f} with {model.n_parameters} parameters",
            f"BIC {self.bic:.2f} (lower is better)",
            self.ending,
        ]
        header = ["state", *(f"mean {name}" for name in self.columns), *(f"to {k}" for k in states)]
        table = [[k, *model.components.means[k], *model.transitions[k]] for k in states]
        return Summary(title, facts, header, table, self.notes)


def fit_hidden_markov(
    data: Any,
    states: int | Family,
    *,
    prior: Dirichlet | None = None,
    n_starts: int = 14,
    tol: float = 1e-8,
    max_iter: int = 2000,
    rng: Seed = None,
    progress: bool = True,
    warn: bool = True,
) -> HiddenMarkovFit:
    """Fit a mixture, then race Baum-Welch from it and from other starts.

    Runs in which a state collapses, or becomes a spike on a few rows, are dropped.

    Parameters
    ----------
    data : array_like of shape (N, D) or (N,), or Sequences
        Rows in time order.
    states : int or Family
        The number of Gaussian states, or K components of the wanted kind. The search replaces
        their parameters, so ``Poisson(np.ones((K, D)))`` will do.
    prior : Dirichlet, optional
        A prior on the transitions, as from :func:`~mixlib.models.hidden_markov.sticky_prior`.
    n_starts : int
        The first is the mixture itself and the second is the mixture with sticky states. The rest
        group the rows by their own values or by their neighbours' level or spread, and have sticky
        or random transitions.
    tol, max_iter, rng, progress, warn
        As for :func:`~mixlib.fit.gaussian_mixture`.

    Returns
    -------
    HiddenMarkovFit
        Its states are sorted by the mean of the first feature. No first state or move has a
        probability under 1e-15, so the model can score and label any new sequence.

    Raises
    ------
    ValueError
        If a state collapses from every start.
    """
    sequences, rng = as_sequences(data), np.random.default_rng(rng)
    table = Table(np.concatenate(sequences))
    N, D = table.shape
    if not isinstance(states, Family):
        split_rows(table, as_count(states, "states"), D)  # before a huge K is given any memory
        states = unit_gaussians("full", states, D)
    K, blocks = states.n_components, SequenceBlocks(sequences)
    Mixture(np.full(K, 1 / K), states).split(table)
    with Progress(progress) as on_step:
        effort = Effort(as_count(n_starts, "n_starts"), tol, max_iter, on_step)
        rough = replace(effort, tol=MIXTURE_TOL)
        search = MixtureSearch(Survey.of(table, K, rng), K, rough, rng, states)

        def ignoring_order(model: HiddenMarkov[Any]) -> Mixture[Any]:
            visits: Array = blocks.total(lambda rows: model.infer(rows)[0].states.sum(axis=0))
            return Mixture(visits / N, model.components)

        race: Race[HiddenMarkov[Any]] = Race(
            blocks, tol * N, max_iter, lambda model: search.is_sound(ignoring_order(model)), on_step
        )
        starts = _starts(search, np.concatenate(sequences), prior, n_starts)
        winners = race.finishers(islice(starts, n_starts), wanted=2)
    names = Names.of(data, D)
    if not winners:
        raise ValueError(f"a state collapsed from every start; {search.advice(names)}")
    model = winners[0].model
    model = model.select(np.lexsort(model.components.means.T[::-1]))
    # EM drives what it never saw to zero: from one sequence, every first state but one.
    model = replace(
        model,
        initial=np.maximum(model.initial, IMPOSSIBLE),
        transitions=np.maximum(model.transitions, IMPOSSIBLE),
    )
    collapses = search.collapses(ignoring_order(model), names)
    return HiddenMarkovFit(
        **vars(replace(winners[0], model=model)),
        log_likelihood=model.log_likelihood(data),
        n_rows=N,
        collapses=collapses,
        columns=names.labels,
        notes=tuple(map(str, collapses)),
    ).warned(warn)


def _starts(
    search: MixtureSearch, X: Array, prior: Dirichlet | None, n_groupings: int
) -> Iterator[HiddenMarkov[Any]]:
    if (best := search.best()) is not None:
        yield HiddenMarkov.from_mixture(best.model, prior=prior)
        yield HiddenMarkov.from_mixture(best.model, STICKY, prior)
    # States that overlap can be plain in time order and yet invisible to the best mixture.
    K, rng, ones = search.K, search.rng, np.ones(len(X))
    in_order = replace(search, survey=replace(search.survey, X=X, weights=ones, complete=True))
    by_value = partitions.fresh(search.views(), search.survey.weights, K, rng)
    by_neighbours = partitions.fresh(_surroundings(in_order.views()[-1]), ones, K, rng)
    recipes = [(in_order, by_neighbours), (search, by_value), (search, by_value)]
    if best is None:  # on rows so tied, neighbours lead only to near copies of one state
        del recipes[0]
    for turn, (source, labellings) in enumerate(islice(cycle(recipes), n_groupings)):
        with suppress(SingularCovariance):
            start = HiddenMarkov.from_mixture(source.start(next(labellings)), STICKY, prior)
            shuffled = turn % 6 == 2
            yield replace(start, transitions=rng.dirichlet(np.ones(K), K)) if shuffled else start


def _surroundings(Z: Array) -> list[Array]:
    """Return the spread and the level of the steps around each one, for each window."""
    views = []
    for window in WINDOWS:
        level = _moving_average(Z, window)
        views += [_moving_average(np.abs(Z - level), window), level]
    return views


def _moving_average(Z: Array, window: int) -> Array:
    padded = np.pad(Z, [(window // 2, window // 2), (0, 0)], mode="symmetric")
    return sliding_window_view(padded, window, axis=0).mean(axis=2)
