"""Figures 7.1 and 7.5 as animated GIFs: one panel that moves, and the objective beside it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from mixlib import plot
from mixlib.plot import tr
from mixlib.plot.figures import gaussian_mixtures, k_means
from mixlib.plot.figures.example import Example, faithful
from mixlib.plot.figures.layout import name_axes
from mixlib.plot.style import SLIDE

MAX_ITERATIONS_SHOWN = 20
DOTS_PER_INCH = 200
# The first and last frames stay longer, so that the loop's seam is plain to see.
FIRST_MS, FRAME_MS, LAST_MS = 1500, 600, 3000


def iterations_shown(count: int) -> list[int]:
    """Return every iteration of a short run. Of a long one, the first five, then ever fewer."""
    if count <= MAX_ITERATIONS_SHOWN:
        return list(range(1, count + 1))
    later = np.geomspace(5, count, MAX_ITERATIONS_SHOWN - 4).round().astype(int)
    return [1, 2, 3, 4, *np.unique(later).tolist()]


def frames_7_1(example: Example | None = None) -> Iterator[Figure]:
    """Yield one figure again and again, redrawn for the start and each half step of K-means."""
    example = example or faithful(capitals=True)
    X, halves = example.drawn, k_means.run_k_means(example)
    with _stage(example, margin=0.5) as (figure, ax, curve):
        k_means.draw_distortion(curve, halves)
        plot.points(ax, X, s=14)
        plot.centres(ax, example.start)
        ax.set_title(tr("Start", "시작"))
        yield figure
        for iteration in iterations_shown(len(halves) // 2):
            for index in (2 * iteration - 2, 2 * iteration - 1):
                half = halves[index]
                _advance(ax, curve, k_means.title(half), (index + 1) / 2, half.distortion)
                k_means.draw_half_step(ax, X, half, dot=14, cross=130)
                if half.kind == "E":
                    k_means.boundaries(ax, half.model)
                yield figure


def frames_7_5(example: Example | None = None) -> Iterator[Figure]:
    """Yield one figure again and again, redrawn for the start and each half step of EM."""
    steps = gaussian_mixtures.run_em(example) if example else gaussian_mixtures.faithful_run()[1]
    example = example or faithful()
    X = example.drawn
    with _stage(example, margin=1.1) as (figure, ax, curve):
        values = gaussian_mixtures.draw_log_likelihood(curve, example.X, steps)
        plot.points(ax, X, s=14)
        plot.ellipses(ax, steps[0].before)
        ax.set_title(gaussian_mixtures.after(0))
        yield figure
        for iteration in iterations_shown(len(steps)):
            step = steps[iteration - 1]
            responsibilities = step.before.responsibilities(X)
            for kind, model, done in [
                ("E", step.before, iteration - 1),
                ("M", step.after, iteration),
            ]:
                _advance(ax, curve, f"{kind} {tr('step', '단계')} {iteration}", done, values[done])
                plot.points(ax, X, responsibilities, s=14)
                plot.ellipses(ax, model)
                yield figure


def save_gif(frames: Iterator[Figure], path: Path) -> None:
    """Write the frames as a GIF that loops."""
    first, *rest = map(_photograph, frames)
    durations = [FIRST_MS, *[FRAME_MS] * (len(rest) - 1), LAST_MS]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)


@contextmanager
def _stage(example: Example, margin: float) -> Iterator[tuple[Figure, Axes, Axes]]:
    figure, (ax, curve) = plt.subplots(1, 2, figsize=SLIDE, dpi=DOTS_PER_INCH, width_ratios=[3, 2])
    ax.set(aspect="equal", **example.limits(margin))
    name_axes(ax, example.names)
    try:
        yield figure, ax, curve
    finally:
        plt.close(figure)


def _advance(ax: Axes, curve: Axes, title: str, time: float, objective: float) -> None:
    """Clear the last frame's marks, and ring the present moment on the curve."""
    for artist in [*ax.collections, *ax.patches, *curve.collections]:
        artist.remove()
    ax.set_title(title)
    curve.set_autoscale_on(False)
    curve.scatter(time, objective, 170, "none", edgecolors=plot.INK, linewidths=2, clip_on=False)


def _photograph(figure: Figure) -> Image.Image:
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    figure.set_layout_engine("none")  # the first frame's layout stays, or the axes would jitter
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    frame = picture.quantize(method=Image.Quantize.FASTOCTREE)
    # Quantising averages white with its neighbours, which would show against a white slide.
    colours = np.reshape(frame.getpalette() or [], (-1, 3))
    colours[np.asarray(frame)[0, 0]] = 255
    frame.putpalette(colours.ravel().tolist())
    return frame
