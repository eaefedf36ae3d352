"""SQUAREM (Varadhan and Roland, 2008): take two EM steps, and leap to where they are heading."""

from collections.abc import Generator, Iterator
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from mixlib import em
from mixlib._data.blocks import Blocks
from mixlib.methods.parameters import difference, from_vector, to_vector
from mixlib.mixture import F, Mixture
from mixlib.table import Table

# When the limit on the step length binds, it grows by this factor, or shrinks if the leap fails.
GROWTH = 4.0
# A leap shorter than this lands where the second EM step did, and is not worth an evaluation.
SHORTEST = 1.01


def extrapolate(
    first: em.Step[Mixture[F]], second: em.Step[Mixture[F]], limit: float
) -> tuple[Mixture[F], float]:
    """Return the mixture that two steps in a row point to, and the step length used."""
    origin, once, twice = map(to_vector, (first.before, first.after, second.after))
    r = difference(once, origin)
    v = difference(twice, once) - r
    alpha = min(float(np.linalg.norm(r) / np.linalg.norm(v)), limit) if v.any() else 1.0
    while alpha > SHORTEST:
        with suppress(ValueError):  # a negative weight, say: try a shorter leap
            return from_vector(origin + 2 * alpha * r + alpha**2 * v, second.after), alpha
        alpha = (alpha + 1) / 2
    return second.after, 1.0


def steps(
    start: Mixture[F], data: ArrayLike | Table | Blocks, slack: float = 0.0
) -> Iterator[em.Step[Mixture[F]]]:
    """Yield the latest accepted EM step after every pass over the data, without end.

    A pass that is spent on trying a leap yields the previous step again. So the number of items
    is the whole cost, to set beside that of :func:`mixlib.em.steps`, and their objective never
    falls. The step length compares parameters in their own units, so the path depends on the
    units of the data, although the fixed points do not.

    Parameters
    ----------
    start : Mixture
        Of any family.
    data : array_like or Table
    slack : float
        Accept a leap that lowers the log-likelihood by at most this much. That is often faster,
        but the objective may then fall. R's SQUAREM package uses 1.
    """
    if not slack >= 0:
        raise ValueError(f"slack must be a number that is not negative, not {slack!r}")
    blocks = data if isinstance(data, Blocks) else start.split(data)
    first, limit = _step(start, blocks), 1.0
    while True:
        yield first
        second = _step(first.after, blocks)
        yield second
        leap, alpha = extrapolate(first, second, limit)
        landing = (yield from _try_leap(leap, second, blocks, slack)) if alpha > 1 else None
        if alpha == limit:
            limit = limit * GROWTH if landing or alpha == 1 else limit / GROWTH
        first = landing or _step(second.after, blocks)


def run(
    start: Mixture[F], data: ArrayLike | Table, *, min_gain: float = 1e-6, max_iter: int = 10_000
) -> em.Run[Mixture[F]]:
    """Run SQUAREM until a plain EM step gains at most `min_gain`, as :func:`mixlib.em.run` does.

    Returns
    -------
    Run
        Its `n_iter`, like `max_iter`, counts every EM evaluation, also those that were wasted.
    """
    blocks = start.split(data)
    return em.follow(steps(start, blocks), blocks, min_gain, max_iter)


def _step(mixture: Mixture[F], blocks: Blocks) -> em.Step[Mixture[F]]:
    return next(em.steps(mixture, blocks))


def _try_leap(
    leap: Mixture[F], held: em.Step[Mixture[F]], blocks: Blocks, slack: float
) -> Generator[em.Step[Mixture[F]], None, em.Step[Mixture[F]] | None]:
    """Settle a leap with one step, and return the next unless its objective is below `held`."""
    # Judging the settled point, not the leap, also keeps to any constraint in the M step.
    with suppress(ValueError):  # it may have left the parameter space, or led to a singularity
        with np.errstate(all="ignore"):
            settled = _step(leap, blocks).after
        yield held
        if (landing := _step(settled, blocks)).objective >= held.objective - slack:
            return landing
    yield held
    return None
