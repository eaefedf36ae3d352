"""Fit a Bayesian linear regression by maximising the evidence."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mixlib import em
from mixlib._data.blocks import Whole
from mixlib._data.checks import as_weights, column_names
from mixlib.fit.options import Options
from mixlib.fit.progress import Progress
from mixlib.fit.results import RegressionFit
from mixlib.regression import BayesianRegression, Design, as_problem


def regression(
    features: Any,
    targets: ArrayLike,
    *,
    intercept: bool = True,
    sample_weight: ArrayLike | None = None,
    tol: float = 1e-12,
    max_iter: int = 100_000,
    progress: bool = True,
    warn: bool = True,
) -> RegressionFit:
    """Find the prior and noise precisions of highest evidence, and the posterior that they give.

    Parameters
    ----------
    features : array_like of shape (N, M) or (N,)
        One prior covers all the weights, so the columns should be on comparable scales.
    targets : array_like of shape (N,)
    intercept : bool
        Whether to add an intercept. Its prior is flat, so it uses up one observation.
    sample_weight, tol, max_iter, progress, warn
        See :class:`Options`.

    Returns
    -------
    RegressionFit
    """
    Phi, t = as_problem(features, targets)
    weights = np.ones(len(t)) if sample_weight is None else as_weights(sample_weight, len(t))
    Phi, t, weights = Phi[weights > 0], t[weights > 0], weights[weights > 0]
    total = float(weights.sum())
    feature_means, target_mean = np.zeros(Phi.shape[1]), 0.0
    if intercept:
        # Averaging differences from the first row leaves a constant column at exactly zero.
        feature_means = Phi[0] + weights @ (Phi - Phi[0]) / total
        target_mean = float(t[0] + weights @ (t - t[0]) / total)
    roots = np.sqrt(weights)
    if total - intercept <= 0:
        raise ValueError("a regression with an intercept needs more than 1 sample")
    design = Design.of((Phi - feature_means) * roots[:, None], (t - target_mean) * roots)
    design = replace(design, n_rows=total - intercept)
    if design.n_rows < len(design.gains):
        raise ValueError(f"sample weights count rows, but these add up to only {total:.6g}")
    with Progress(progress) as on_step:
        run = em.run(
            _best_ratio(design),
            Whole(design),
            min_gain=Options(tol=tol).tol * total,
            max_iter=max_iter,
            on_step=on_step,
        )
    return RegressionFit(
        **vars(run),
        posterior=run.model.infer(design)[0],
        feature_means=feature_means,
        target_mean=target_mean,
        centre_variance=intercept / (total * run.model.beta),
        columns=column_names(features) or tuple(range(Phi.shape[1])),
    ).warned(warn)


def _best_ratio(design: Design) -> BayesianRegression:
    """Start from the best alpha / beta on a grid that follows the data's own scale.

    The evidence can have several peaks, and EM crawls if the best lies at "no signal" or "no
    noise". For a fixed ratio the best beta has a closed form, so the grid is one-dimensional.
    """
    squares = design.gains**2

    def model_at(ratio: float) -> BayesianRegression:
        error = design.leftover + design.targets**2 @ (ratio / (ratio + squares))
        beta = float(design.n_rows / error)
        return BayesianRegression(float(ratio * beta), beta)

    low, high = (squares[-1], squares[0]) if squares.size else (1.0, 1.0)
    ratios = np.geomspace(1e-12 * low, 1e12 * high, 200)
    for _ in range(3):
        best = int(np.argmax([model_at(ratio).infer(design)[1] for ratio in ratios]))
        around = ratios[max(best - 1, 0) : best + 2]
        chosen, ratios = ratios[best], np.geomspace(around[0], around[-1], 21)
    return model_at(chosen)
