"""An axis: the range that it shows, and its ticks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mixlib._data.checks import Array

MARGIN = 0.05


@dataclass(frozen=True)
class Scale:
    """The values at the two ends of an axis, and the label of each tick."""

    start: float
    end: float
    ticks: dict[float, str]

    @classmethod
    def of(cls, values: Array, limits: Any = None, ticks: Any = None, labels: Any = None) -> Self:
        """Fit a scale to `values`. Whatever else is given is kept."""
        values = values[np.isfinite(values)]
        low, high = (values.min(), values.max()) if values.size else (0.0, 0.0)
        margin = MARGIN * (high - low)
        if margin <= 1e-12 * abs(high):  # equal but for rounding
            margin = MARGIN * abs(high) or 1.0
        fitted = low - margin, high + margin
        given = (None, None) if limits is None else limits
        start, end = (float(f if g is None else g) for f, g in zip(fitted, given, strict=True))
        if start == end or not np.isfinite(end - start):
            raise ValueError(f"an axis needs two different finite limits, not {start} and {end}")
        low, high = sorted((start, end))
        if ticks is None:
            # Iterations and the pixels of an image are counted, so they get no tick at 0.5.
            counted = high - low >= 2 and bool((values % 0.5 == 0).all())
            ticks = _round_numbers(low, high, counted)
        if labels is None:
            labels = [f"{tick:z.12g}".replace("-", "−") for tick in ticks]
        pairs = zip(ticks, labels, strict=True)
        return cls(start, end, {tick: str(label) for tick, label in pairs if low <= tick <= high})

    def share(self, values: Any) -> Any:
        """Return how far along the axis `values` lie, from 0 to 1."""
        return (values - self.start) / (self.end - self.start)

    def spaced(self, length: float, extent: Callable[[str], float]) -> list[tuple[float, str]]:
        """Return every tick, or every second or third, so that the labels do not overlap."""
        needed = len(self.ticks) * max(map(extent, self.ticks.values()), default=0)
        return list(self.ticks.items())[:: int(needed / length) + 1]


def _round_numbers(low: float, high: float, counted: bool) -> Array:
    """Return up to seven multiples of 1, 2 or 5 times a power of ten."""
    least = max((high - low) / 6.5, float(counted))
    steps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10])
    step = steps[steps >= least][0]
    return step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)
