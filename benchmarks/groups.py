"""How well the default Gaussian mixture finds known groups, by the adjusted Rand index.

Usage: python benchmarks/groups.py [NAME ...] [--seeds 3]

A NAME chooses every problem whose name contains it. The rivals are scikit-learn's defaults, and
scikit-learn's EM started from the true groups. Only the latter is spared the planted outliers,
and nobody is scored on them.
"""

import argparse
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from mixlib import datasets, fit

Array = NDArray[Any]
Labelled = tuple[Array, Array]

IRIS = Path(__file__).parents[1] / "tests" / "data" / "iris.csv"
MATERIAL = 0.05
OUTLIER = -1


@dataclass(frozen=True)
class Planted:
    """Gaussian groups of these sizes in D columns, and what is then done to the table."""

    sizes: list[int]
    D: int
    apart: float = 6  # the nearest two means, in standard deviations along the line between them
    stretch: float = 1  # a group's longest axis over its shortest
    parallel: bool = False  # whether the groups share their axes
    widths: float = 1  # the widest group over the narrowest
    units: float = 1  # the largest column's unit over the smallest's
    rounding: float = 0  # the grid that the values are rounded to
    tied: int = 0  # how many columns are constant in the first group
    wild: tuple[float, ...] = ()  # each replaces one cell

    def __call__(self, rng: np.random.Generator) -> Labelled:
        """Draw the rows, in random order, and their labels."""
        K, D = len(self.sizes), self.D
        axes = np.linalg.qr(rng.normal(size=(K, D, D))).Q[[0] * K if self.parallel else range(K)]
        factors = np.geomspace(1, self.stretch, D)[:, None] * axes
        factors *= np.geomspace(1, self.widths, K)[:, None, None] / np.sqrt(self.stretch)
        means = self._means(factors.mT @ factors, rng)
        labels = rng.permutation(np.repeat(range(K), self.sizes))
        X = rng.normal(size=(len(labels), D))
        for k in range(K):
            X[labels == k] = means[k] + X[labels == k] @ factors[k]
        X[labels == 0, : self.tied] = means[0, : self.tied]
        if self.rounding:
            X = np.round(X / self.rounding) * self.rounding
        X *= np.geomspace(1, self.units, D)
        spoiled = np.arange(len(self.wild))
        X[spoiled, rng.integers(D, size=len(spoiled))] = self.wild
        labels[spoiled] = OUTLIER
        return X, labels

    def _means(self, covariances: Array, rng: np.random.Generator) -> Array:
        """Return the most even of many random layouts, scaled to the wanted separation."""
        a, b = np.triu_indices(len(self.sizes), 1)
        precisions = np.linalg.inv((covariances[a] + covariances[b]) / 2)
        layouts = rng.uniform(-1, 1, size=(100, len(self.sizes), self.D))
        gaps = layouts[:, a] - layouts[:, b]
        nearest = np.sqrt(np.einsum("lpi,pij,lpj->lp", gaps, precisions, gaps).min(axis=1))
        return layouts[nearest.argmax()] * self.apart / nearest.max()


def real(name: str, _: np.random.Generator) -> Labelled:
    """Return a labelled table. Only the fitters' seeds vary."""
    if name == "iris":
        table = pd.read_csv(IRIS)
        return table.iloc[:, :4].to_numpy(), table["Species"].factorize()[0]
    if name in ("wine", "breast-cancer"):
        return (load_wine if name == "wine" else load_breast_cancer)(return_X_y=True)
    data = datasets.load(name)
    classes = data.labels["species" if name == "penguins" else "target"]
    return data.X, np.unique(classes, return_inverse=True)[1]


PROBLEMS: dict[str, Callable[[np.random.Generator], Labelled]] = {
    "plain-K2-D1": Planted([200] * 2, 1, apart=4),
    "plain-K3-D2-overlapping": Planted([200] * 3, 2, apart=3),
    "plain-K5-D5": Planted([100] * 5, 5),
    "plain-K10-D2": Planted([60] * 10, 2),
    "plain-K12-D8": Planted([80] * 12, 8),
    "plain-K4-D3-20000-rows": Planted([5000] * 4, 3, apart=5),
    "few-rows-D2-10-each": Planted([10] * 3, 2),
    "few-rows-D5-15-each": Planted([15] * 3, 5),
    "few-rows-D10-30-each": Planted([30] * 4, 10),
    "wide-D20-40-each": Planted([40] * 3, 20, apart=8),
    "wide-D30-100-each": Planted([100] * 3, 30, apart=8),
    "wide-D50-60-each": Planted([60] * 3, 50, apart=8),
    "wide-D30-20-each": Planted([20] * 3, 30, apart=8),
    "wide-D60-15-each": Planted([15] * 3, 60, apart=10),
    "wide-D20-one-group-of-12": Planted([150, 100, 12], 20, apart=8),
    "wide-D20-correlated": Planted([80] * 3, 20, apart=10, stretch=5),
    "imbalance-D2-20-to-1": Planted([600, 100, 30], 2),
    "imbalance-D5-100-to-1": Planted([2000, 200, 20], 5, apart=7),
    "imbalance-D3-30-in-10000": Planted([7000, 3000, 30], 3, apart=8),
    "imbalance-D2-small-and-tight": Planted([13, 300], 2, apart=5, widths=10),
    "shapes-D2-parallel": Planted([150] * 3, 2, stretch=15, parallel=True),
    "shapes-D6-parallel": Planted([150] * 3, 6, stretch=15, parallel=True),
    "shapes-D4-crossing": Planted([150] * 4, 4, apart=4, stretch=10),
    "shapes-D3-unequal-widths": Planted([150] * 3, 3, apart=4, widths=10),
    "shapes-D10-nested": Planted([200] * 2, 10, apart=0, widths=3),
    "units-D4": Planted([100] * 3, 4, units=1e6),
    "units-D8-correlated": Planted([100] * 4, 8, stretch=5, units=1e4),
    "units-D25-50-each": Planted([50] * 3, 25, apart=8, units=1e4),
    "ties-D1-block": Planted([100, 200, 200], 1, tied=1),
    "ties-D3-block": Planted([60, 150, 150], 3, tied=3),
    "ties-D3-in-one-column": Planted([100] * 3, 3, tied=1),
    "ties-D1-rounded-to-1-sd": Planted([300] * 2, 1, rounding=1),
    "ties-D3-rounded-to-2-sd": Planted([150] * 3, 3, rounding=2),
    "outliers-D1-one": Planted([150] * 2, 1, wild=(999,)),
    "outliers-D2-one-at-60-sd": Planted([100] * 3, 2, wild=(60,)),
    "outliers-D4-mixed": Planted([100] * 3, 4, wild=(999, -9999, 500, 1e6)),
    "outliers-D2-repeated": Planted([200] * 3, 2, wild=(-9999,) * 5),
    "outliers-D20-50-each": Planted([50] * 3, 20, apart=8, wild=(999, -999)),
    **{
        f"real-{name}": partial(real, name)
        for name in ("iris", "penguins", "wine", "breast-cancer", "digits8x8")
    },
}


def from_truth(X: Array, labels: Array) -> Array:
    """Return the labels at which EM ends, from each true group's own mean and covariance."""
    # scikit-learn adds 1e-6 to every variance, which is small only in standard units.
    X = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    groups = [X[labels == k] for k in np.unique(labels)]
    covariances = [np.cov(group.T, bias=True) + 1e-6 * np.eye(X.shape[1]) for group in groups]
    precisions = np.linalg.inv(covariances)
    return GaussianMixture(
        len(groups),
        weights_init=[len(group) / len(X) for group in groups],
        means_init=[group.mean(axis=0) for group in groups],
        precisions_init=(precisions + precisions.mT) / 2,
        tol=1e-6,
        max_iter=1000,
    ).fit_predict(X)


def compare(name: str, seed: int) -> list[float]:
    """Return the index of mixlib, scikit-learn and the true start, and mixlib's seconds."""
    X, labels = PROBLEMS[name](np.random.default_rng(seed))
    K, scored = int(labels.max()) + 1, labels != OUTLIER
    rows, truth = X[scored], labels[scored]

    def index(fitter: Callable[[], Any]) -> float:
        try:
            return adjusted_rand_score(truth, fitter().predict(rows))
        except ValueError as error:
            print(f"  {name}, seed {seed}, scores 0: {error}")
            return 0

    began = perf_counter()
    ours = index(lambda: fit.gaussian_mixture(X, K, rng=seed, progress=False))
    seconds = perf_counter() - began
    theirs = index(lambda: GaussianMixture(K, random_state=seed).fit(X))
    return [ours, theirs, adjusted_rand_score(truth, from_truth(rows, truth)), seconds]


def main() -> None:
    """Print a line for each problem, averaged over the seeds, and the totals."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[""], metavar="NAME")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    chosen = [name for name in PROBLEMS if any(part in name for part in options.names)]
    if not chosen or options.seeds < 1:
        parser.error(f"give at least one seed, and part of a name: {', '.join(PROBLEMS)}")
    warnings.simplefilter("ignore", fit.FitWarning)
    line = "{:30} {:6.2f} {:12.2f} {:10.2f} {:7.2f}  {}"
    print(f"{'problem':30} mixlib scikit-learn from truth seconds")
    table, n_worse = [], 0
    for name in chosen:
        table.append(np.mean([compare(name, seed) for seed in range(options.seeds)], axis=0))
        ahead = np.array(["scikit-learn", "the true start"])[
            table[-1][1:3] > table[-1][0] + MATERIAL
        ]
        n_worse += bool(ahead.size)
        remark = f"WORSE than {' and '.join(ahead)}" if ahead.size else ""
        print(line.format(name, *table[-1], remark).rstrip(), flush=True)
    print(line.format("mean", *np.mean(table, axis=0), f"worse on {n_worse} of {len(chosen)}"))


if __name__ == "__main__":
    main()
