"""A small part of ``matplotlib.pyplot`` that draws SVG in a notebook, for Python in the browser.

It needs NumPy and IPython alone. As in matplotlib, a figure appears at `show` or when its cell
ends.
"""

from typing import Any

from IPython import get_ipython
from IPython.display import display

from mixlib.svg.colours import blend
from mixlib.svg.figure import Figure

__all__ = ["blend", "show", "subplots"]

_unshown: list[Figure] = []


def subplots(
    nrows: int = 1,
    ncols: int = 1,
    *,
    figsize: tuple[float, float] = (6, 4),
    sharex: bool = False,
    sharey: bool = False,
    squeeze: bool = True,
    layout: str = "constrained",
) -> tuple[Figure, Any]:
    """Return a new figure and its axes. Whatever the `layout`, room is made for the labels."""
    figure = Figure(nrows, ncols, figsize, sharex, sharey)
    _unshown.append(figure)
    return figure, figure.axes.squeeze()[()] if squeeze else figure.axes


def show() -> None:
    """Display the figures that have not been displayed yet."""
    while _unshown:
        display(_unshown.pop(0))


def __getattr__(name: str) -> Any:
    raise AttributeError(f"mixlib.svg has no {name!r}; draw on the axes from `_, ax = subplots()`")


if shell := get_ipython():
    shell.events.register("post_execute", show)
