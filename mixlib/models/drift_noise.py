"""How a measured point scatters about the template point that it came from."""

from dataclasses import dataclass

import numpy as np

from mixlib._data.checks import Array
from mixlib.covariance import LOG_2PI
from mixlib.families.dispersion import log1p_over, log_rising


@dataclass(frozen=True)
class Noise:
    """Noise that is the same in every direction: Gaussian, or Student-t with heavier tails.

    A Student-t point is a Gaussian one whose precision has been multiplied by a latent scale,
    drawn from a gamma distribution with shape and rate nu / 2.

    Parameters
    ----------
    variance : float
        The variance along each axis when the latent scale is 1.
    dofs : float
        The degrees of freedom nu, which EM leaves alone. Infinity gives the Gaussian.
    """

    variance: float
    dofs: float = np.inf

    def __post_init__(self) -> None:
        if not 0 < self.variance < np.inf:
            raise ValueError(f"variance must be positive and finite, not {self.variance!r}")
        if not self.dofs > 0:
            raise ValueError(f"dofs must be positive, not {self.dofs!r}")

    def log_density(self, squares: Array, D: int) -> Array:
        """Return the log density at these squared distances, in D dimensions."""
        constant = -D / 2 * (LOG_2PI + np.log(self.variance))
        if self.dofs == np.inf:
            return constant - squares / (2 * self.variance)
        tail = np.array(1 / self.dofs)
        decay = (1 + D * tail) / 2 * log1p_over(squares / self.variance, tail)
        return constant + log_rising(D / 2, 2 * tail) - decay

    def expected_scales(self, squares: Array, D: int) -> Array | float:
        """Return the posterior mean of the latent scale at these squared distances."""
        if self.dofs == np.inf:
            return 1.0
        return (self.dofs + D) / (self.dofs + squares / self.variance)
