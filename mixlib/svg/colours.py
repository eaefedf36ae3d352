"""Matplotlib's ways of naming a colour, and three colour maps."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array

CYCLE = {
    "tab:blue": "#1f77b4",
    "tab:orange": "#ff7f0e",
    "tab:green": "#2ca02c",
    "tab:red": "#d62728",
    "tab:purple": "#9467bd",
    "tab:brown": "#8c564b",
    "tab:pink": "#e377c2",
    "tab:gray": "#7f7f7f",
    "tab:olive": "#bcbd22",
    "tab:cyan": "#17becf",
}
NAMES = CYCLE | {
    **dict.fromkeys(["k", "black"], "#000000"),
    **dict.fromkeys(["w", "white"], "#ffffff"),
    **dict.fromkeys(["r", "red"], "#ff0000"),
    **dict.fromkeys(["g", "green"], "#008000"),
    **dict.fromkeys(["b", "blue"], "#0000ff"),
    **dict.fromkeys(["grey", "gray"], "#808080"),
    **dict.fromkeys(["lightgrey", "lightgray"], "#d3d3d3"),
    "lightblue": "#add8e6",
    "orange": "#ffa500",
    "purple": "#800080",
}
# Evenly spaced colours, between which the rest are interpolated.
MAPS = {
    "gray_r": "#ffffff #000000",
    "coolwarm": "#3b4cc0 #6282ea #8db0fe #b9d0f9 #dddcdc #f5c4ac #f4987a #dd5f4b #b40426",
    "viridis": "#440154 #472d7b #3b528b #2c728e #21918c #28ae80 #5ec962 #addc30 #fde725",
}


def rgb(colour: Any) -> Array:
    """Return the red, green and blue of a name, ``"C3"``, ``"#rrggbb"``, a grey level or RGB."""
    if isinstance(colour, str):
        if colour[:1] == "C" and colour[1:].isdecimal():
            colour = list(CYCLE)[int(colour[1:]) % len(CYCLE)]
        colour = NAMES.get(colour, colour)
        if colour[:1] == "#" and len(colour) == 7:
            return np.array(list(bytes.fromhex(colour[1:]))) / 255
        if colour.replace(".", "", 1).isdecimal():
            colour = [float(colour)] * 3
    if np.shape(colour) != (3,):
        raise ValueError(f"{colour!r} is not a colour; use C0 to C9, #rrggbb or {', '.join(NAMES)}")
    return np.clip(colour, 0.0, 1.0)


def paint(colour: Any) -> str:
    """Return a colour as SVG writes it."""
    if isinstance(colour, str) and colour == "none":
        return colour
    return "#" + bytes(round(255 * share) for share in rgb(colour).tolist()).hex()


def blend(responsibilities: ArrayLike) -> Array:
    """Mix the colours C0, C1, ... in the proportions of each row of an (N, K) table."""
    shares = np.asarray(responsibilities, dtype=float)
    return shares @ np.array([rgb(f"C{k}") for k in range(shares.shape[1])])


def mapped(values: Array, cmap: str, vmin: float | None = None, vmax: float | None = None) -> Array:
    """Return the RGB of each value, along a new last axis."""
    if cmap not in MAPS:
        raise ValueError(f"cmap must be one of {', '.join(MAPS)}, not {cmap!r}")
    finite = values[np.isfinite(values)]
    low = finite.min(initial=np.inf) if vmin is None else vmin
    high = finite.max(initial=-np.inf) if vmax is None else vmax
    shares = np.nan_to_num((values - low) / (high - low)) if high > low else np.zeros(values.shape)
    stops = np.array([rgb(colour) for colour in MAPS[cmap].split()])
    places = np.linspace(0, 1, len(stops))
    return np.stack([np.interp(shares, places, channel) for channel in stops.T], axis=-1)
