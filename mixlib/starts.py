"""Ways to start a mixture."""

import numpy as np
from numpy.typing import ArrayLike

from mixlib._data.checks import as_rows
from mixlib.families.gaussian import Gaussian
from mixlib.kmeans import KMeans
from mixlib.mixture import Mixture
from mixlib.moments import Moments


def from_kmeans(clustering: KMeans, X: ArrayLike) -> Mixture[Gaussian]:
    """Give each cluster's share, mean and covariance to a Gaussian component.

    Raises
    ------
    SingularCovariance
        If a cluster has too few distinct rows to have a covariance.
    """
    X = as_rows(X)
    one_hot = np.eye(len(clustering.centres))[clustering.predict(X)]
    moments = Moments.of(X, one_hot)
    covariances = moments.scatter / np.maximum(moments.counts, 1)[:, None, None]
    return Mixture(moments.counts / len(X), Gaussian(moments.means, covariances))
