import numpy as np
import scipy.special
from numpy.testing import assert_allclose

from mixlib._numerics.special import digamma, log_gamma


def test_they_agree_with_scipy():
    x = np.append(np.geomspace(1e-12, 1e30, 400), [1, 2]).reshape(2, -1)
    assert_allclose(log_gamma(x), scipy.special.gammaln(x), rtol=1e-14, atol=2e-14)
    assert_allclose(digamma(x), scipy.special.digamma(x), rtol=1e-14, atol=1e-14)
