"""A mixture over the pixels of an image, with a prior under which neighbours share labels."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mixlib import em
from mixlib._data.blocks import Blocks, Whole
from mixlib._data.checks import Array, as_numbers, freeze
from mixlib.bayes.matching import cheapest_order
from mixlib.covariance import SingularCovariance
from mixlib.families.base import Family, require_family
from mixlib.kmeans import kmeans_plus_plus
from mixlib.logspace import log, normalise
from mixlib.moments import TINY

# Other starts come from blurred copies of the image: the number of passes, and a power. Cubing
# makes a small region stand out, where K-means would rather cut the background's noise in two.
BLURS = ((3, 1), (12, 1), (12, 3))
TRIAL_STEPS = 15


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


def blurred_labels(image: Array, K: int, n_passes: int, power: int) -> Array:
    """Label the pixels by K-means on a blurred image, and return the labels as a one-hot `q`."""
    blurred = (image - image.mean(axis=(0, 1))) / np.maximum(image.std(axis=(0, 1)), TINY)
    counts = 1 + neighbour_sums(np.ones_like(image))
    for _ in range(n_passes):
        blurred = (blurred + neighbour_sums(blurred)) / counts
    X, rng = _rows(blurred**power), np.random.default_rng(0)
    few = rng.permutation(X)[:2000]
    runs = [em.run(kmeans_plus_plus(few, K, rng), few, max_iter=20) for _ in range(4)]
    labels = max(runs, key=lambda run: run.objective).model.predict(X)
    return np.eye(K)[labels.reshape(image.shape[:2])]


@dataclass(frozen=True, eq=False)
class Potts:
    """Components for the pixels, and a Potts prior on their labels. Run it with `em.run`.

    The data are one image, of shape (height, width, D), or (height, width) for one feature.
    The E step is one mean-field :func:`sweep`. The objective, which never falls, is the lower
    bound plus the logarithm of the prior's normalising constant. That constant depends on the
    coupling and on K, so the objective cannot be used to choose either.

    At low contrast, components fitted to single pixels say nothing about the regions. So the first
    M step on an image also tries starts from blurred copies of it, and moves to one if a short run
    from there ends better. Pass `q` to keep to your own start.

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
        fitted = replace(self, components=components, q=q, image=image.copy())
        return fitted._best_start(image, q) if self.coupling and self._is_new(image) else fitted

    def _best_start(self, image: Array, q: Array) -> Self:
        """Return this model, or the end of a trial that beats this model's own trial."""
        K, best, highest, floor = q.shape[2], self, -np.inf, self.infer(image)[1]
        with suppress(SingularCovariance):
            # A gain of under 1 is no reason to leave the given start.
            highest = _score(em.run(self, image, max_iter=TRIAL_STEPS), image) + 1
        for n_passes, power in BLURS:
            with suppress(ValueError):  # the image has too few colours, or a component collapses
                labels = blurred_labels(image, K, n_passes, power)
                # Each label keeps its meaning as far as it can.
                labels = labels[:, :, cheapest_order(-_rows(labels).T @ _rows(q))]
                start = self.maximise(self.summarise(image, labels))
                trial = em.run(start, image, max_iter=TRIAL_STEPS)
                if trial.objective >= floor and (score := _score(trial, image)) > highest:
                    best, highest = trial.model, score
        return best

    def _is_new(self, image: Array) -> bool:
        return self.q is None or not (self.image is None or np.array_equal(image, self.image))

    def _start(self, image: Array) -> Array:
        if self.q is None or self._is_new(image):
            K = self.components.n_components
            return np.full((*image.shape[:2], K), 1 / K)
        if self.q.shape[:2] != image.shape[:2]:
            raise ValueError(f"q is for {self.q.shape[:2]} pixels, not {image.shape[:2]}")
        return self.q


def _score(trial: em.Run[Any], image: Array) -> float:
    """Add to the objective the log pseudo-likelihood: how well neighbours predict each pixel."""
    # Alone, the first would rank a blank image above narrow regions, and the second would rank
    # patches of noise above a small region.
    model = trial.model
    votes = model.coupling * _rows(neighbour_sums(model._start(image)))
    log_joint = votes + model.components.log_density(_rows(image))
    return trial.objective + float(np.sum(normalise(log_joint)[1] - normalise(votes)[1]))


def _rows(image: Array) -> Array:
    return image.reshape(-1, image.shape[2])
