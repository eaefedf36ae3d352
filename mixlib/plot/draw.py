"""Points, centres and Gaussians on a pair of axes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Ellipse
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike

from mixlib._data.checks import Array, Indices
from mixlib.mixture import Mixture
from mixlib.plot.style import COLOURS, GREY, INK, in_print

HALO = [withStroke(linewidth=3.6, foreground="white")]
# What tells components apart in print.
MARKERS = "o^sDvP<>"
DASHES = ("-", "--", ":", "-.", (0, (6, 1.5)), (0, (3, 1, 1, 1, 1, 1)))


def dashes(component: int) -> Any:
    """Return a component's line style, which is solid except in print."""
    return DASHES[component % len(DASHES)] if in_print() else "-"


def palette(n_components: int) -> Array:
    """Return an RGB colour for each component, with shape (K, 3)."""
    return to_rgba_array(COLOURS)[np.arange(n_components) % len(COLOURS), :3]


def blend(responsibilities: ArrayLike) -> Array:
    """Mix the components' colours in proportion to each row of responsibilities."""
    shares = np.asarray(responsibilities, dtype=float)
    return np.clip(shares @ palette(shares.shape[1]), 0, 1)


def points(ax: Axes, X: Array, membership: ArrayLike | None = None, **options: Any) -> None:
    """Scatter two-dimensional rows: in grey, by label (N,), or by responsibility (N, K)."""
    if membership is None:
        colours: Any = GREY
    elif (given := np.asarray(membership)).ndim == 1:
        colours = palette(given.max() + 1)[given]
    else:
        colours = blend(given)
    style = {"c": colours, "s": 9, "linewidths": 0, **options}
    if membership is None or not in_print():
        ax.scatter(X[:, 0], X[:, 1], **style)
        return
    style |= {"s": 1.5 * style["s"], "edgecolors": INK, "linewidths": 0.2}
    _scatter_shapes(ax, X, given if given.ndim == 1 else given.argmax(axis=1), style)


def _scatter_shapes(ax: Axes, X: Array, labels: Indices, style: dict[str, Any]) -> None:
    for k in np.unique(labels):
        own: dict[str, Any] = {"marker": MARKERS[k % len(MARKERS)]}
        ax.scatter(*X[labels == k].T, **style | own | {"c": style["c"][labels == k]})


def centres(ax: Axes, positions: Array, **options: Any) -> None:
    """Mark each centre in its component's colour, with a cross or, in print, its own shape."""
    cross = {"marker": "X", "s": 130, "edgecolors": "white", "linewidths": 1.2, "zorder": 4}
    style: dict[str, Any] = {"c": palette(len(positions)), **cross, **options}
    if in_print():
        style |= {"s": 0.45 * style["s"], "edgecolors": INK, "path_effects": HALO}
        _scatter_shapes(ax, positions, np.arange(len(positions)), style)
    else:
        ax.scatter(*positions.T, **style)


def ellipses(ax: Axes, mixture: Mixture, radius: float = 1.0, **options: Any) -> None:
    """Outline each two-dimensional Gaussian at `radius` standard deviations from its mean."""
    gaussians = mixture.components
    colours = palette(mixture.n_components)
    for k, (mean, covariance) in enumerate(
        zip(gaussians.means, gaussians.covariances, strict=True)
    ):
        variances, axes = np.linalg.eigh(covariance)
        width, height = 2 * radius * np.sqrt(variances)
        angle = np.degrees(np.arctan2(axes[1, 0], axes[0, 0]))
        style = {"edgecolor": colours[k], "linewidth": 1.8, "path_effects": HALO, "zorder": 3}
        if in_print():
            style |= {"edgecolor": INK, "linewidth": 1.2, "linestyle": dashes(k)}
        ax.add_patch(Ellipse(mean, width, height, angle=angle, fill=False, **style | options))
    if in_print():
        centres(ax, gaussians.means, s=55)


def contours(ax: Axes, mixture: Mixture, **options: Any) -> None:
    """Draw contours of a two-dimensional mixture's density over the axes' current range."""
    x, y = np.meshgrid(np.linspace(*ax.get_xlim(), 120), np.linspace(*ax.get_ylim(), 120))
    density = mixture.density(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)
    ax.contour(x, y, density, **{"colors": GREY, "linewidths": 0.9, **options})


def panel_label(ax: Axes, index: int, text: str = "") -> None:
    """Title the panel at `index` with (a), (b) and so on, and a few words."""
    ax.set_title(f"({chr(ord('a') + index)}) {text}".strip(), pad=3)
