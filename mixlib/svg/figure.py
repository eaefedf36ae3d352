"""Lays out a grid of panels, with their ticks, labels and legends, as one SVG."""

import numpy as np

from mixlib._data.checks import Array, as_count
from mixlib.svg.axes import Axes
from mixlib.svg.colours import paint
from mixlib.svg.scale import Scale
from mixlib.svg.shapes import FONT_SIZE, element, path, text, text_width

PIXELS_PER_INCH = 90
LINE = 18  # pixels for a line of text
GAP = 6
SAMPLE = 24  # the width of a legend's sample
INK = "#1f2328"


class Figure:
    """A grid of `Axes`, which a notebook displays as SVG."""

    def __init__(
        self, rows: int, columns: int, inches: tuple[float, float], sharex: bool, sharey: bool
    ) -> None:
        rows, columns = as_count(rows, "nrows"), as_count(columns, "ncols")
        self.axes = np.array([Axes() for _ in range(rows * columns)]).reshape(rows, columns)
        self.size = PIXELS_PER_INCH * np.array(inches, dtype=float)
        self.shared = {"x": sharex, "y": sharey}

    def __repr__(self) -> str:
        return f"<Figure with {self.axes.size} axes>"

    def _repr_svg_(self) -> str:
        rows, columns = self.axes.shape
        width, height = self.size
        panels = [
            _Panel(ax, self._scale(ax, "x"), self._scale(ax, "y"), width / columns)
            for ax in self.axes.flat
        ]
        margins = np.array([panel.margins() for panel in panels]).reshape(rows, columns, 4)
        lefts, across = _divide(width, margins[..., 0].max(axis=0), margins[..., 1].max(axis=0))
        tops, down = _divide(height, margins[..., 2].max(axis=1), margins[..., 3].max(axis=1))
        drawn = (
            panel.draw(np.array([lefts[column], tops[row]]), np.array([across, down]))
            for (row, column), panel in zip(np.ndindex(rows, columns), panels, strict=True)
        )
        return element(
            "svg",
            element("rect", width=width, height=height, fill="white") + "".join(drawn),
            xmlns="http://www.w3.org/2000/svg",
            width=width,
            height=height,
            viewBox=f"0 0 {width:g} {height:g}",
            fill=INK,
            font_family="sans-serif",
            font_size=FONT_SIZE,
        )

    def _scale(self, ax: Axes, axis: str) -> Scale:
        group = list(self.axes.flat) if self.shared[axis] else [ax]
        values = [mark.points[:, "xy".index(axis)] for each in group for mark in each.marks]
        settings = {name: value for each in group for name, value in each.settings.items()}
        chosen = (settings.get(axis + name) for name in ("lim", "ticks", "ticklabels"))
        return Scale.of(np.concatenate([np.empty(0), *values]), *chosen)


def _divide(length: float, before: Array, after: Array) -> tuple[Array, float]:
    """Share out what the margins leave. Return where each panel starts, and their one length."""
    each = max((length - before.sum() - after.sum()) / len(before), LINE)
    return np.cumsum(before + each + after) - each - after, each


class _Panel:
    """Axes whose scales are settled."""

    def __init__(self, ax: Axes, x: Scale, y: Scale, width: float) -> None:
        self.ax, self.settings, self.x, self.y = ax, ax.settings, x, y
        self.tick_width = max(map(text_width, y.ticks.values()), default=0)
        self.legend: list[str] = []  # its lines
        used = width
        for label, sample in ax.keys if ax.has_legend else []:
            needed = SAMPLE + text_width(label) + 2 * GAP
            if used + needed > width - self.tick_width - 2 * LINE:
                self.legend.append("")
                used = 0
            self.legend[-1] += _moved(sample, used + SAMPLE / 2 - 2, 0)
            self.legend[-1] += text(label, used + SAMPLE, 0, "start")
            used += needed

    def margins(self) -> tuple[float, float, float, float]:
        """Return the room needed to the left, to the right, above and below."""
        has = {name: name in self.settings for name in ("title", "xlabel", "ylabel")}
        return (
            GAP + self.tick_width + GAP * bool(self.y.ticks) + LINE * has["ylabel"],
            2 * GAP * bool(self.x.ticks) + 1,
            GAP + LINE * (has["title"] + len(self.legend)),
            2 + (LINE + 2) * bool(self.x.ticks) + LINE * has["xlabel"],
        )

    def draw(self, corner: Array, room: Array) -> str:
        """Draw the panel in a box with this top left corner and size."""
        size = room
        if self.settings.get("aspect") == "equal":
            spans = np.abs([self.x.end - self.x.start, self.y.end - self.y.start])
            size = spans * (room / spans).min()
        width, height = size
        marks = ""
        for mark in sorted(self.ax.marks, key=lambda mark: mark.zorder):
            x, y = mark.points.T
            marks += mark.draw(size * np.column_stack([self.x.share(x), 1 - self.y.share(y)]))
        box = {"width": width, "height": height}
        drawn = (
            element("rect", fill=paint(self.settings.get("facecolor", "white")), **box)
            + element("svg", marks, **box)  # which clips them
            + element("rect", fill="none", stroke=INK, stroke_width=0.8, **box)
            + self._ticks(width, height)
            + self._labels(width, height)
        )
        return _moved(drawn, *(corner + (room - size) / 2))

    def _ticks(self, width: float, height: float) -> str:
        drawn = ""
        for tick, label in self.x.spaced(width, text_width):
            x = width * self.x.share(tick)
            drawn += path(np.array([[x, height], [x, height + 4]]), stroke=INK)
            drawn += text(label, x, height + 13)
        for tick, label in self.y.spaced(height, lambda _: FONT_SIZE):
            y = height * (1 - self.y.share(tick))
            drawn += path(np.array([[-4, y], [0, y]]), stroke=INK) + text(label, -GAP, y, "end")
        return drawn

    def _labels(self, width: float, height: float) -> str:
        left, _, top, bottom = self.margins()
        drawn = ""
        for number, line in enumerate(self.legend):
            drawn += _moved(line, 0, LINE * (number - len(self.legend)) + 7)
        if "title" in self.settings:
            drawn += text(self.settings["title"], width / 2, 13 - top, font_weight="bold")
        if "xlabel" in self.settings:
            drawn += text(self.settings["xlabel"], width / 2, height + bottom - 10)
        if "ylabel" in self.settings:
            drawn += text(self.settings["ylabel"], -height / 2, 13 - left, transform="rotate(-90)")
        return drawn


def _moved(drawn: str, x: float, y: float) -> str:
    return element("g", drawn, transform=f"translate({x:.1f} {y:.1f})")
