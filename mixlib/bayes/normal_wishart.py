"""The conjugate prior for the mean and the full covariance of a Gaussian."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import Array, as_count, as_rows, freeze
from mixlib._numerics.deviations import squared_lengths
from mixlib._numerics.special import digamma, log_gamma
from mixlib.bayes.conjugate import Conjugate, as_above
from mixlib.bayes.normal_gamma import overall_moments
from mixlib.covariance import LOG_2PI, SingularCovariance, as_covariances, cholesky, invert
from mixlib.families import Family, Gaussian
from mixlib.moments import Moments
from mixlib.table import Table


def log_determinants(factors: Array) -> Array:
    """Return ln det(L L^T) for each triangular L."""
    return 2 * np.log(np.abs(factors.diagonal(0, 1, 2))).sum(axis=1)


@dataclass(frozen=True, eq=False)
class NormalInverseWishart(Conjugate[Gaussian]):
    """For each component, covariance ~ InvWishart(nu, psi) and mean ~ N(m, covariance / kappa).

    Parameters
    ----------
    m : array_like of shape (K, D), or (K,) for one feature
        Where the means are expected.
    kappa : float or array_like of shape (K,)
        How many rows that expectation is worth.
    nu : float or array_like of shape (K,)
        The degrees of freedom, above D - 1: how many rows `psi` is worth.
    psi : array_like of shape (K, D, D), or (K,) for one feature
        The scatter matrix of those rows.
    """

    m: Array
    kappa: Array
    nu: Array
    psi: Array
    _factors: Array = field(init=False, repr=False)

    def __post_init__(self) -> None:
        m = as_rows(self.m, name="m")
        K, D = m.shape
        try:
            psi = as_covariances(self.psi, K, D)
            factors = cholesky(psi, m)
        except SingularCovariance as error:
            raise ValueError(
                f"psi of component {error.component} is not positive definite; "
                "if it was taken from data, their columns are collinear"
            ) from None
        freeze(self, m=m, kappa=as_above(self.kappa, 0, (K,), "kappa"))
        freeze(self, nu=as_above(self.nu, D - 1, (K,), "nu"), psi=psi, _factors=factors)

    @classmethod
    def weak(cls, data: ArrayLike | Table, n_components: int) -> Self:
        """Return a weak prior in the data's own units, after Fraley and Raftery (2007).

        A mean is expected at the data's, with the strength of 0.01 rows. A covariance is
        expected to be the data's over K^(2/D), with the strength of D + 2 rows.
        """
        K, moments = as_count(n_components, "n_components"), overall_moments(data, diagonal=False)
        D, ones = moments.means.size, np.ones(K)
        psi = moments.scatter / moments.counts / K ** (2 / D)
        return cls(moments.means.repeat(K, 0), 0.01 * ones, (D + 2) * ones, psi.repeat(K, 0))

    def check_family(self, components: Family) -> None:
        """Raise ValueError unless the components are unconstrained Gaussians."""
        if not isinstance(components, Gaussian):
            raise ValueError("a normal-inverse-Wishart prior needs Gaussian components")
        if components.tied or components.floor is not None:
            raise ValueError("a normal-inverse-Wishart prior allows neither tied nor floor")

    def summarise(self, X: Array, responsibilities: Array) -> Moments:
        """Return each component's count, weighted mean and scatter about that mean."""
        return Moments.of(X, responsibilities)

    def update(self, statistics: Moments) -> Self:
        """Pool the prior's imagined rows with the real ones."""
        pooled = Moments(self.kappa, self.m, self.psi) + statistics
        nu = self.nu + statistics.counts
        return type(self)(pooled.means, pooled.counts, nu, pooled.scatter)

    def mode(self) -> Gaussian:
        """Return the means and covariances of highest joint density."""
        return Gaussian(self.m, self.psi / (self.nu + self.shape[1] + 2)[:, None, None])

    def mean(self) -> Gaussian:
        """Return the expected means and covariances."""
        divisors = self.nu - self.shape[1] - 1
        if divisors.min() <= 0:
            raise ValueError("the expected covariance is infinite unless nu is above D + 1")
        return Gaussian(self.m, self.psi / divisors[:, None, None])

    def draw(self, rng: np.random.Generator) -> Gaussian:
        """Draw each covariance, and then the mean given it."""
        K, D = self.shape
        # Bartlett: for this triangular A, A A^T is Wishart with the identity as its scale.
        A = np.tril(rng.standard_normal((K, D, D)), -1)
        # With nu near D - 1, an empty component can be drawn too long and thin to factorise.
        A[:, range(D), range(D)] = np.sqrt(np.maximum(rng.chisquare(self._degrees()), 1e-9))
        roots = np.linalg.solve(A, self._factors.mT).mT
        shifts = (roots @ rng.standard_normal((K, D, 1)))[:, :, 0]
        return Gaussian(self.m + shifts / np.sqrt(self.kappa)[:, None], roots @ roots.mT)

    def log_density(self, components: Gaussian) -> Array:
        powers = -(self.nu + self.shape[1] + 2) * log_determinants(components.whiteners)
        exponents = self._squares(components.means, components.whiteners)
        return -(powers + exponents) / 2 - self._log_normaliser()

    def expected_log_density(self, X: Array) -> Array:
        """Return ln N(x_n | mean_k, covariance_k) averaged over both, with shape (N, K)."""
        squares = self.nu * squared_lengths(X, self.m, invert(self._factors))
        constants = self._expected_log_determinants() + self.shape[1] * (1 / self.kappa + LOG_2PI)
        return -0.5 * (squares + constants)

    def log_evidence(self, statistics: Moments) -> Array:
        ratio = self.update(statistics)._log_normaliser() - self._log_normaliser()
        return ratio - statistics.counts * self.shape[1] * LOG_2PI / 2

    def divergence(self, prior: Self) -> Array:
        D = self.shape[1]
        terms = (prior.nu - self.nu) * self._expected_log_determinants()
        terms += self.nu * (prior._squares(self.m, invert(self._factors)) - D)
        terms += D * (prior.kappa / self.kappa - 1)
        return terms / 2 - self._log_normaliser() + prior._log_normaliser()

    def _squares(self, means: Array, whiteners: Array) -> Array:
        """Return Tr(P psi) + kappa (mean - m)^T P (mean - m), for the precision P = W^T W."""
        gaps = whiteners @ (means - self.m)[:, :, None]
        traces = np.square(whiteners @ self._factors).sum(axis=(1, 2))
        return traces + self.kappa * np.square(gaps).sum(axis=(1, 2))

    def _degrees(self) -> Array:
        return self.nu[:, None] - np.arange(self.shape[1])

    def _expected_log_determinants(self) -> Array:
        expected_logs = digamma(self._degrees() / 2) + np.log(2)
        return log_determinants(self._factors) - expected_logs.sum(axis=1)

    def _log_normaliser(self) -> Array:
        D = self.shape[1]
        gammas = log_gamma(self._degrees() / 2).sum(axis=1) + D * (D - 1) / 4 * np.log(np.pi)
        powers = self.nu / 2 * (D * np.log(2) - log_determinants(self._factors))
        return gammas + powers + D / 2 * (LOG_2PI - np.log(self.kappa))
