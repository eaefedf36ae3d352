"""The options that every fit takes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Seed, as_count, as_numbers


@dataclass(frozen=True)
class Options:
    """The keyword arguments of the fitting functions. Each means the same for every model.

    Parameters
    ----------
    sample_weight : array_like of shape (N,), optional
        A row of weight 2 counts as that row twice, also in BIC.
    start : model, optional
        Run plain EM from this model, and do not search.
    n_starts : int, optional
        The most fresh starts to try. By default 64, or as few as 4 if a step is costly.
        With 1, there is one run and nothing more.
    tol : float
        A run has converged when a step gains no more than this for each observation: a row, or
        a word. For K-means and K-medoids, the gain is measured as a share of the whole cost.
    max_iter : int
        The most steps that any one run may take.
    keep_outliers : bool
        Whether to fit values that lie far beyond the rest of their column. By default their
        rows are set aside, and listed in the result.
    rng : Generator or int, optional
        A generator or a seed, for a repeatable search.
    progress : bool
        Whether a fit that takes over two seconds reports on standard error.
    warn : bool
        Whether to issue the result's notes, and a failure to converge, as warnings.
    """

    sample_weight: ArrayLike | None = None
    start: Any = None
    n_starts: int | None = None
    tol: float = 1e-9
    max_iter: int = 10_000
    keep_outliers: bool = False
    rng: Seed = None
    progress: bool = True
    warn: bool = True

    def __post_init__(self) -> None:
        as_count(self.max_iter, "max_iter")
        if as_numbers(self.tol, "tol").ndim or self.tol < 0:
            raise ValueError(f"tol must be a number that is not negative, not {self.tol!r}")
        if self.n_starts is not None:
            as_count(self.n_starts, "n_starts")

    @cached_property
    def generator(self) -> np.random.Generator:
        """The one source of all the random choices in a fit."""
        return np.random.default_rng(self.rng)

    def require_start(self, kind: type) -> None:
        """Raise ValueError unless there is no start, or one of this kind."""
        if self.start is not None and not isinstance(self.start, kind):
            raise ValueError(f"start must be a {kind.__name__}, not {type(self.start).__name__}")
