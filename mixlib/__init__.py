"""Mixture models and the EM algorithm, written to be read. Importing it needs NumPy alone."""

from importlib import import_module
from types import ModuleType

from mixlib import bound, datasets, em, labs, starts
from mixlib._data.rows import Rows
from mixlib.covariance import SingularCovariance
from mixlib.families import Bernoulli, DiagonalGaussian, Family, Gaussian
from mixlib.kmeans import KMeans, kmeans_plus_plus
from mixlib.kmedoids import KMedoids, build_medoids, dissimilarities
from mixlib.mixture import Mixture
from mixlib.regression import BayesianRegression
from mixlib.table import Table

__all__ = [
    "BayesianRegression",
    "Bernoulli",
    "DiagonalGaussian",
    "Family",
    "Gaussian",
    "KMeans",
    "KMedoids",
    "Mixture",
    "Rows",
    "SingularCovariance",
    "Table",
    "bound",
    "build_medoids",
    "datasets",
    "dissimilarities",
    "em",
    "kmeans_plus_plus",
    "labs",
    "starts",
]


def __getattr__(name: str) -> ModuleType:
    # The core stays small: these load on first use.
    if name in ("estimators", "fit", "plot"):
        return import_module(f"mixlib.{name}")
    raise AttributeError(f"module 'mixlib' has no attribute {name!r}")
