"""A mixture over the pixels of an image, with a prior under which neighbours share labels."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.blocks import Blocks, Whole
from mixlib._data.checks import Array, as_numbers, freeze
from mixlib.families.base import Family, require_family
from mixlib.logspace import log, normalise


def neighbour_sums(q: Array) -> Array:
    """Add up `q` over the pixels above, below, left and right of each pixel."""
    sums = np.zeros_like(q)
    sums[1:] += q[:-1]
    sums[:-1] += q[1:]
    sums[:, 1:] += q[:, :-1]
    sums[:, :-1] += q[:, 1:]
    return sums


def sweep(q: Array, log_density: Array, coupling: float) -> Array:
    """Update a chequerboard's black pixels, then its white ones."""
    height, width, K = q.shape
    black = np.indices((height, width)).sum(axis=0) % 2 == 0
    for turn in (black, ~black):
        scores = log_density + coupling * neighbour_sums(q)
        best, _ = normalise(scores.reshape(-1, K))
        q = np.where(turn[:, :, None], best.reshape(q.shape), q)
    return q


@dataclass(frozen=True, eq=False)
class Potts:
    """Components for the pixels, and a Potts prior on their labels. Run it with `em.run`.

    The data are one image, of shape (height, width, D), or (height, width) for one feature.
    The E step is one mean-field :func:`sweep`. The objective, which never falls, is the lower
    bound plus the logarithm of the prior's normalising constant. That constant depends on the
    coupling and on K, so the objective cannot be used to choose either.

    Parameters
    ----------
    components : Family
    coupling : float
        What each pair of neighbours with the same label adds to the log prior. It is not
        fitted. At 0 the model is a mixture with equal mixing coefficients.
    q : array_like of shape (height, width, K), optional
        Each pixel's distribution over the labels, from which the next sweep starts. By default
        it is uniform. After a run it is the soft segmentation.
    image : ndarray, optional
        The image to which `q` belongs, recorded by the M step. On any other image the sweeps
        start afresh, since neighbours that agree would hold one another to the old labels.
    """

    components: Family
    coupling: float
    q: Array | None = None
    image: Array | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        require_family(self.components)
        coupling = as_numbers(self.coupling, "coupling")
        if coupling.ndim or coupling < 0:
            raise ValueError(f"coupling must be one number, 0 or more, not {self.coupling!r}")
        object.__setattr__(self, "coupling", float(coupling))
        if self.q is None:
            return
        q, K = as_numbers(self.q, "q"), self.components.n_components
        if q.shape[2:] != (K,):
            raise ValueError(f"q must have shape (height, width, {K}), not {q.shape}")
        if (q < 0).any() or (np.abs(q.sum(axis=2) - 1) > 1e-6).any():
            raise ValueError("at each pixel q must not be negative, and must add up to 1")
        freeze(self, q=q)

    def split(self, data: ArrayLike) -> Blocks:
        """Check the image and keep it whole, since the prior ties all its labels together."""
        given, D = as_numbers(data, "image"), self.components.n_features
        image = given[:, :, None] if given.ndim == 2 else given
        if image.shape[2:] != (D,) or image.size == 0:
            raise ValueError(f"image must have shape (height, width, {D}), not {given.shape}")
        self.components.check_support(_rows(image))
        return Whole(image)

    def infer(self, image: Array) -> tuple[Array, float]:
        """Improve `q` by one sweep. Return it, and the objective that it reaches."""
        K = self.components.n_components
        log_density = self.components.log_density(_rows(image)).reshape(*image.shape[:2], K)
        q = sweep(self._start(image), log_density, self.coupling)
        # The sums meet each pair of neighbours twice, once from either end.
        agreement = np.sum(q * neighbour_sums(q)) / 2
        # A label that q rules out adds nothing, even where its log-density is -inf.
        log_ratios = np.subtract(log_density, log(q), out=np.zeros_like(q), where=q > 0)
        return q, float(np.sum(q * log_ratios) + self.coupling * agreement)

    def summarise(self, image: Array, q: Array) -> tuple[Array, Array, Any]:
        """Return the image and `q`, for the next sweep, and the components' own statistics."""
        return image, q, self.components.summarise(_rows(image), _rows(q))

    def maximise(self, statistics: tuple[Array, Array, Any]) -> Self:
        """Let the components fit themselves, as in a mixture."""
        image, q, of_components = statistics
        components = self.components.maximise(of_components)
        return replace(self, components=components, q=q, image=image.copy())

    def _start(self, image: Array) -> Array:
        another_image = self.image is not None and not np.array_equal(image, self.image)
        if self.q is None or another_image:
            K = self.components.n_components
            return np.full((*image.shape[:2], K), 1 / K)
        if self.q.shape[:2] != image.shape[:2]:
            raise ValueError(f"q is for {self.q.shape[:2]} pixels, not {image.shape[:2]}")
        return self.q


def _rows(image: Array) -> Array:
    return image.reshape(-1, image.shape[2])
