"""One panel's drawing methods. All but `ellipse` take arguments as matplotlib's do."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array
from mixlib.svg import shapes
from mixlib.svg.colours import mapped, paint

PIXELS_PER_POINT = 1.25
SETTINGS = (
    *("title", "xlabel", "ylabel", "xlim", "ylim", "aspect", "facecolor"),
    *("xticks", "yticks", "xticklabels", "yticklabels"),
)
_FORMAT = re.compile(r"(?P<colour>[kwrgb]|C\d)|(?P<line>--|-|:)|(?P<marker>[o.sxX])|(?P<other>.)")


@dataclass(frozen=True)
class Mark:
    """Something drawn: its points in the data's units, and its SVG given those in pixels."""

    points: Array
    draw: Callable[[Array], str]
    zorder: float


class Axes:
    """A panel, which keeps what is drawn on it until the figure is displayed."""

    def __init__(self) -> None:
        self.marks: list[Mark] = []
        self.settings: dict[str, Any] = {}
        self.keys: list[tuple[str, str]] = []  # a label, and its sample about the origin
        self.has_legend = False
        # As in matplotlib, lines take their turn of the colours apart from everything else.
        self._line_colours = (f"C{k}" for k in count())
        self._fill_colours = (f"C{k}" for k in count())

    def plot(
        self,
        *data: Any,
        color: Any = None,
        label: object = None,
        linewidth: float = 1.5,
        markersize: float = 6,
        alpha: float = 1,
        zorder: float = 2,
    ) -> None:
        """Draw ``[x,] y [, format]``, with one curve for each column of y."""
        style = _parse(data[-1]) if isinstance(data[-1], str) else {}
        *given, last = data[:-1] if isinstance(data[-1], str) else data
        y = np.atleast_1d(np.asarray(last, dtype=float))
        (x,) = given or [np.arange(len(y))]
        for column in y.T if y.ndim == 2 else [y]:
            ink = paint(style.get("colour") or next(self._line_colours) if color is None else color)

            def draw(at: Array, ink: str = ink) -> str:
                drawn = ""
                if "line" in style or "marker" not in style:
                    drawn += _line(at, ink, linewidth, style.get("line", "-"))
                if "marker" in style:
                    radius = markersize * PIXELS_PER_POINT / 2
                    drawn += shapes.markers(at, style["marker"], radius, [ink] * len(at), "none")
                return shapes.element("g", drawn, opacity=alpha)

            sample = [[-9, 0], [9, 0]] if "marker" not in style else [[0, 0]]
            self._add(_points(x, column), draw, zorder, label, draw(np.array(sample)))

    def scatter(
        self,
        x: ArrayLike,
        y: ArrayLike,
        s: float = 36,
        c: Any = None,
        *,
        marker: str = "o",
        color: Any = None,
        facecolors: Any = None,
        edgecolors: Any = "none",
        cmap: str = "viridis",
        alpha: float = 1,
        label: object = None,
        zorder: float = 1,
    ) -> None:
        """Draw points of area `s`. `c` is a colour, or a colour or a number for each point."""
        if marker not in shapes.MARKERS:
            raise ValueError(f"marker must be one of {' '.join(shapes.MARKERS)}, not {marker!r}")
        points, radius = _points(x, y), float(s) ** 0.5 * PIXELS_PER_POINT / 2
        if np.shape(c) == (len(points),) and np.asarray(c).dtype.kind in "biuf":
            c = mapped(np.asarray(c, dtype=float), cmap)
        given = [colour for colour in (c, color, facecolors) if colour is not None]
        colour = given[0] if given else next(self._fill_colours)
        several = np.ndim(colour) == 2 or (np.ndim(colour) == 1 and isinstance(colour[0], str))
        fills = [paint(each) for each in colour] if several else [paint(colour)] * len(points)
        if len(fills) != len(points):
            raise ValueError(f"there are {len(fills)} colours for {len(points)} points")
        edge = paint(edgecolors)

        def draw(at: Array) -> str:
            drawn = shapes.markers(at, marker, radius, fills[: len(at)], edge)
            return shapes.element("g", drawn, opacity=alpha)

        self._add(points, draw, zorder, label, draw(np.zeros_like(points[:1])))

    def errorbar(
        self, x: ArrayLike, y: ArrayLike, yerr: ArrayLike, *, fmt: str = "-", label: object = None
    ) -> None:
        """Draw y, with a bar from y - yerr to y + yerr."""
        colour = _parse(fmt).get("colour") or next(self._line_colours)
        ends = np.column_stack(
            [np.subtract(y, yerr), np.add(y, yerr), np.full_like(y, np.nan, float)]
        )
        self.plot(np.repeat(x, 3), ends.ravel(), color=colour)
        self.plot(x, y, fmt, color=colour, label=label)

    def ellipse(self, mean: ArrayLike, covariance: ArrayLike, *, color: Any = None) -> None:
        """Draw a two-dimensional Gaussian's contours at one and two standard deviations."""
        angles = np.linspace(0, 2 * np.pi, 73)
        contour = np.linalg.cholesky(np.asarray(covariance)) @ [np.cos(angles), np.sin(angles)]
        colour = next(self._line_colours) if color is None else color
        for radius, line in (1, "-"), (2, "--"):
            x, y = np.reshape(mean, (2, 1)) + radius * contour
            self.plot(x, y, color="white", linewidth=3, alpha=0.8)  # to stand out from its points
            self.plot(x, y, line, color=colour)

    def fill_between(
        self,
        x: ArrayLike,
        y1: ArrayLike,
        y2: ArrayLike = 0,
        *,
        color: Any = None,
        alpha: float = 1,
        label: object = None,
    ) -> None:
        """Fill the area between two curves."""
        lower, upper = (_points(x, np.broadcast_to(y, np.shape(x))) for y in (y1, y2))
        finite = np.isfinite(lower + upper).all(axis=1)
        self._fill(np.vstack([lower[finite], upper[finite][::-1]]), color, alpha, label)

    def bar(
        self,
        x: ArrayLike,
        height: ArrayLike,
        width: ArrayLike = 0.8,
        bottom: ArrayLike = 0,
        *,
        color: Any = None,
        alpha: float = 1,
        label: object = None,
    ) -> None:
        """Draw a bar centred on each x."""
        middle, tall, wide, low = np.broadcast_arrays(np.atleast_1d(x), height, width, bottom)
        # Four corners for each bar, and a gap before the next.
        across = middle[:, None] + wide[:, None] * [-0.5, -0.5, 0.5, 0.5, np.nan]
        up = low[:, None] + tall[:, None] * [0, 1, 1, 0, np.nan]
        self._fill(_points(across, up), color, alpha, label)

    def hist(self, x: ArrayLike, bins: Any = 10, *, density: bool = False, **style: Any) -> None:
        """Draw a histogram."""
        heights, edges = np.histogram(x, bins, density=density)
        self.bar((edges[:-1] + edges[1:]) / 2, heights, np.diff(edges), **style)

    def imshow(
        self,
        image: ArrayLike,
        cmap: str = "viridis",
        *,
        vmin: float | None = None,
        vmax: float | None = None,
        aspect: str = "equal",
    ) -> None:
        """Draw a table of numbers with its first row on top. NaN lets the background show."""
        values = np.asarray(image, dtype=float)
        if values.ndim != 2 or not values.size:
            raise ValueError(f"an image must have shape (rows, columns), not {values.shape}")
        rgba = np.dstack([mapped(values, cmap, vmin, vmax), np.isfinite(values)])
        bottom, right = np.subtract(values.shape, 0.5)
        corners = np.array([[-0.5, -0.5], [right, bottom]])
        self.marks.append(Mark(corners, lambda at: shapes.image(rgba, at), 0))
        self.set(xlim=(-0.5, right), ylim=(bottom, -0.5), aspect=aspect)

    def legend(self, **placement: Any) -> None:
        """Show the labels. They go above the panel, where they cover nothing."""
        self.has_legend = True

    def set(self, **settings: Any) -> None:
        """Change any of `SETTINGS`."""
        if unknown := settings.keys() - SETTINGS:
            raise TypeError(f"mixlib.svg cannot set {min(unknown)}, only {', '.join(SETTINGS)}")
        self.settings |= settings

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("set_") and name[4:] in SETTINGS:
            return lambda *value: self.set(**{name[4:]: value[0] if len(value) == 1 else value})
        methods = ", ".join(method for method in vars(Axes) if not method.startswith("_"))
        raise AttributeError(f"mixlib.svg has no {name!r}; its axes have {methods}")

    def _fill(self, outline: Array, color: Any, alpha: float, label: object) -> None:
        fill = paint(next(self._fill_colours) if color is None else color)

        def draw(at: Array) -> str:
            return shapes.path(at, fill=fill, opacity=alpha)

        self._add(outline, draw, 1, label, draw(np.array([[-7, -5], [7, -5], [7, 5], [-7, 5]])))

    def _add(
        self, points: Array, draw: Callable[[Array], str], zorder: float, label: object, sample: str
    ) -> None:
        self.marks.append(Mark(points, draw, zorder))
        if label is not None:
            self.keys.append((str(label), sample))


def _points(x: ArrayLike, y: ArrayLike) -> Array:
    if np.size(x) != np.size(y):
        raise ValueError(f"x and y must have the same size, not {np.size(x)} and {np.size(y)}")
    return np.column_stack([np.ravel(x), np.ravel(y)]).astype(float)


def _parse(fmt: str) -> dict[str, str]:
    """Split a format such as ``"k.--"`` into its colour, marker and line."""
    style = {str(part.lastgroup): part[0] for part in _FORMAT.finditer(fmt)}
    if "other" in style:
        raise ValueError(f"mixlib.svg does not know {style['other']!r} in the format {fmt!r}")
    return style


def _line(points: Array, ink: str, width: float, line: str) -> str:
    return shapes.path(
        points,
        fill="none",
        stroke=ink,
        stroke_width=width * PIXELS_PER_POINT,
        stroke_dasharray=shapes.DASHES[line],
        stroke_linejoin="round",
    )
