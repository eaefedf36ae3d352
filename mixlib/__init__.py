"""Mixture models and the EM algorithm, written to be read. Importing it needs NumPy alone."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mixlib import bound, datasets, em, labs, starts
from mixlib._data.rows import Rows
from mixlib.covariance import SingularCovariance
from mixlib.families import Bernoulli, Family, Gaussian
from mixlib.kmeans import KMeans, kmeans_plus_plus
from mixlib.kmedoids import KMedoids, build_medoids, dissimilarities
from mixlib.mixture import Mixture
from mixlib.regression import BayesianRegression
from mixlib.table import Table

if TYPE_CHECKING:
    from mixlib.families import DiagonalGaussian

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


def __getattr__(name: str) -> Any:
    # The core stays small: these load on first use.
    if name in ("estimators", "fit", "plot"):
        return import_module(f"mixlib.{name}")
    if name == "DiagonalGaussian":
        return import_module("mixlib.families").DiagonalGaussian
    raise AttributeError(f"module 'mixlib' has no attribute {name!r}")
