"""Figures 7.2 to 7.5, and the runs that they draw."""

import warnings
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from math import ceil, sqrt
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Circle, FancyArrowPatch, FancyBboxPatch

from mixlib import SingularCovariance, em, plot
from mixlib._data.checks import Array, Indices, Seed
from mixlib.families import Gaussian
from mixlib.mixture import Mixture
from mixlib.plot import tr
from mixlib.plot.draw import dashes
from mixlib.plot.figures.example import Example, faithful
from mixlib.plot.figures.layout import name_axes, panel_grid, panels_and_curve
from mixlib.plot.style import in_print, on_slide, page

MAX_ITERATIONS = 1000
MIN_GAIN_PER_ROW = 1e-6
FAITHFUL_LIMITS: dict[str, Any] = {
    "xlim": (-2.7, 2.7),
    "ylim": (-2.7, 2.7),
    "xticks": (-2, 0, 2),
    "yticks": (-2, 0, 2),
}

Steps = list[em.Step[Mixture[Gaussian]]]


def unequal_groups(n: int = 500, seed: Seed = 0) -> tuple[Mixture[Gaussian], Array, Indices]:
    """Return a mixture of three unlike Gaussians, a sample from it, and each row's component."""
    means = np.array([[-0.9, 0.0], [1.3, -1.2], [0.9, 3.2]])
    covariances = np.array([[[0.6, 0.7], [0.7, 3.6]], 0.3 * np.eye(2), [[1.1, -0.4], [-0.4, 0.4]]])
    mixture = Mixture(np.array([0.55, 0.2, 0.25]), Gaussian(means, covariances))
    return mixture, *mixture.sample(n, seed)


def one_outlier() -> tuple[Array, Mixture[Gaussian]]:
    """Return nine points in a group and one apart, and a start with a component near each."""
    x = np.array([-1.6, -1.1, -0.7, -0.4, -0.1, 0.1, 0.5, 0.8, 1.3, 3.5])
    return x, Mixture(np.full(2, 0.5), Gaussian(np.array([0.0, 3.0]), np.ones(2)))


@dataclass(frozen=True, eq=False)
class Collapse:
    """A run of plain EM that ended in a singular covariance.

    Attributes
    ----------
    models : list of Mixture
        The start, and the model after each iteration that was completed.
    component : int
        The component that lost all its width in the next iteration.
    """

    models: list[Mixture[Gaussian]]
    component: int


def run_to_collapse(start: Mixture[Gaussian], x: Array, max_iter: int = 1000) -> Collapse:
    """Run plain EM until a component collapses. Raise ValueError if none does."""
    models = [start]
    try:
        for step in islice(em.steps(start, x), max_iter):
            models.append(step.after)
    except SingularCovariance as error:
        return Collapse(models, error.component)
    raise ValueError(f"no component collapsed in {max_iter} iterations")


def squeeze(collapse: Collapse, x: Array, widths: Array) -> Array:
    """Return the log-likelihood with the collapsing component on its point, at each width."""
    last, k = collapse.models[-1], collapse.component
    means, variances = last.components.means.copy(), last.components.covariances.copy()
    means[k] = x[np.abs(x - means[k]).argmin()]
    values = []
    for width in widths:
        variances[k] = width**2
        values.append(replace(last, components=Gaussian(means, variances)).log_likelihood(x))
    return np.array(values)


def round_start(means: Array) -> Mixture[Gaussian]:
    """Return a mixture with these means, equal weights and unit covariances."""
    K = len(means)
    return Mixture(np.full(K, 1 / K), Gaussian(means, np.array([np.eye(2)] * K)))


def faithful_run(n_iter: int = 20) -> tuple[Array, Steps]:
    """Return standardised Old Faithful, and the steps of EM from a start across its grain."""
    example = faithful()
    return example.X, list(islice(em.steps(round_start(example.start), example.X), n_iter))


@lru_cache(maxsize=1)  # the figure and its animation share one run
def run_em(example: Example) -> Steps:
    """Return the steps of plain EM on an example, until it converges."""
    steps: Steps = []
    run = em.run(
        round_start(example.start),
        example.X,
        min_gain=MIN_GAIN_PER_ROW * len(example.X),
        max_iter=MAX_ITERATIONS,
        on_step=steps.append,
    )
    if not run.converged:
        warnings.warn(f"EM was stopped after {run.n_iter} iterations, still rising", stacklevel=2)
    return steps


def figure_7_2(seed: int = 0) -> Figure:
    """One sample, coloured by true component, not at all, and by responsibility."""
    mixture, X, labels = unequal_groups(seed=seed)
    panels = [
        (labels, tr("True component", "실제 성분")),
        (None, tr("As observed", "관측한 그대로")),
        (mixture.responsibilities(X), tr("Responsibility", "책임값")),
    ]
    figure, axes = plot.subplots(1, 3, height=3.3, sharex=True, sharey=True)
    for index, (ax, (membership, title)) in enumerate(zip(axes, panels, strict=True)):
        plot.points(ax, X, membership)
        plot.panel_label(ax, index, title)
        ax.set(aspect="equal", xticks=[-2, 0, 2])
        ax.set_xlabel("$x_1$", size=13)
    axes[0].set_ylabel("$x_2$", size=13)
    return figure


def figure_7_3() -> Figure:
    """The plate diagram of a Gaussian mixture."""
    figure, ax = plot.subplots(height=2.5)
    ax.set(xlim=(-3.6, 3.6), ylim=(-1.0, 2.5), aspect="equal")
    ax.set_axis_off()
    radius, z, x = 0.42, (0.0, 1.6), (0.0, 0.0)

    def arrow(tail: tuple[float, float], head: tuple[float, float]) -> None:
        ax.add_patch(
            FancyArrowPatch(tail, head, arrowstyle="-|>", mutation_scale=14, color=plot.INK, lw=1.3)
        )

    ax.add_patch(FancyBboxPatch((-0.75, -0.7), 1.5, 2.85, "round,pad=0.15", fill=False, lw=1.2))
    ax.text(0.62, -0.62, "$N$", size=15, ha="center", va="center")
    for centre, symbol, fill in [(z, r"$\mathbf{z}_n$", "white"), (x, r"$\mathbf{x}_n$", "0.8")]:
        ax.add_patch(Circle(centre, radius, facecolor=fill, edgecolor=plot.INK, lw=1.6))
        ax.text(*centre, symbol, size=17, ha="center", va="center")
    arrow((0, z[1] - radius), (0, x[1] + radius))
    parameters = [
        (r"$\boldsymbol{\pi}$", -1, z[1], tr("mixing\ncoefficients", "혼합 계수")),
        (r"$\boldsymbol{\mu}$", -1, x[1], tr("means", "평균")),
        (r"$\boldsymbol{\Sigma}$", 1, x[1], tr("covariances", "공분산")),
    ]
    for symbol, side, height, name in parameters:
        ax.plot(1.7 * side, height, "o", color=plot.INK, markersize=5)
        ax.text(2.05 * side, height, symbol, size=17, ha="center", va="center")
        ax.text(2.05 * side, height - 0.3, name, ha="center", va="top")
        arrow((1.7 * side, height), (radius * side, height))
    if on_slide():
        for text in ax.texts:
            text.set_fontsize(1.35 * text.get_fontproperties().get_size_in_points())
    return figure


def figure_7_4() -> Figure:
    """A component collapsing onto a point, and the log-likelihood that draws it there."""
    x, start = one_outlier()
    collapse = run_to_collapse(start, x)
    last = len(collapse.models) - 1
    figure, axes = plot.subplots(2, 2, height=4.4)
    for index, done in enumerate([0, last - 1, last]):
        _draw_components(axes.flat[index], collapse.models[done], x)
        plot.panel_label(axes.flat[index], index, after(done))

    ax, widths = axes[1, 1], np.logspace(0, -12, 100)
    ax.semilogx(widths, squeeze(collapse, x, widths), color=plot.INK)
    ax.set(xlim=(widths[0], widths[-1]), xticks=widths[::33])
    ax.set_xlabel(rf"$\sigma_{collapse.component + 1}$", size=13)
    ax.set_ylabel(tr("Log-likelihood", "로그 가능도"))
    plot.panel_label(ax, 3, tr("Narrower still", "폭을 더 줄이면"))
    return figure


def figure_7_5(example: Example | None = None) -> Figure:
    """EM for a Gaussian mixture, by default 20 iterations on standardised Old Faithful."""
    steps = run_em(example) if example else faithful_run()[1]
    limits = example.limits(margin=1.1) if example else FAITHFUL_LIMITS
    example = example or faithful()
    X, start, last = example.drawn, steps[0].before, len(steps)
    first = start.responsibilities(X)
    panels = [
        (None, start, after(0)),
        (first, start, tr("First E step", "첫 E 단계")),
        (first, steps[0].after, tr("First M step", "첫 M 단계")),
    ]
    # Most of the movement comes early, so the middle panel does too.
    middle = max(3, ceil(sqrt(last)))
    for done in sorted({min(done, last) for done in (2, middle, last)}):
        step = steps[done - 1]
        panels.append((step.before.responsibilities(X), step.after, after(done)))

    grid: Figure | SubFigure
    if on_slide():
        figure, grid, curve = panels_and_curve(rows=2, share=0.7)
        draw_log_likelihood(curve, example.X, steps)
    else:
        figure = grid = plt.figure(figsize=page(4.1))
    axes = panel_grid(grid, len(panels), **limits)
    for index, (responsibilities, model, title) in enumerate(panels):
        plot.points(axes[index], X, responsibilities, s=5 if on_slide() else 7)
        plot.ellipses(axes[index], model)
        plot.panel_label(axes[index], index, title)
    name_axes(grid, example.names)
    return figure


def draw_log_likelihood(ax: Axes, X: Array, steps: Steps) -> Array:
    """Plot the log-likelihood at the start and after each iteration, and return those values."""
    values = np.array([*(step.objective for step in steps), steps[-1].after.log_likelihood(X)])
    ax.plot(values, color=plot.INK)
    ax.set(xlabel=tr("Iterations", "반복 횟수"), ylabel=tr("Log-likelihood", "로그 가능도"))
    ax.locator_params(axis="x", integer=True)
    return values


def after(iterations: int) -> str:
    """Name the moment after so many iterations."""
    if iterations == 0:
        return tr("Start", "시작")
    return tr(f"Iteration {iterations}", f"{iterations}회 반복 후")


def _draw_components(ax: Axes, model: Mixture[Gaussian], x: Array) -> None:
    """Draw each weighted component over one-dimensional data, and name its width."""
    low, high = x.min() - 1.5, x.max() + 1.5
    means = model.components.means[:, 0]
    widths = np.sqrt(model.components.covariances[:, 0, 0])
    for k, (mean, width) in enumerate(zip(means, widths, strict=True)):
        # A grid of the component's own width, which cannot step over a spike.
        grid = mean + width * np.linspace(-4, 4, 201)
        curve = np.exp(model.log_joint(grid)[:, k])
        label = rf"$\sigma_{k + 1}$ = {width:.2f}"
        ax.plot(grid, curve, color=plot.COLOURS[k], linestyle=dashes(k), label=label)
    on_axis = np.column_stack([x, np.zeros_like(x)])
    plot.points(ax, on_axis, model.responsibilities(x), s=24, zorder=3, clip_on=False)
    ax.set(xlim=(low, high), ylim=(0, max(0.75, ax.get_ylim()[1])), ylabel=tr("Density", "밀도"))
    ax.set_xlabel("$x$", size=13)
    ax.legend(
        loc="upper left", handlelength=1.6 if in_print() else 1, borderaxespad=0.1, labelspacing=0.1
    )
