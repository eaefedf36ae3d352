"""How often the defaults come within 0.01 of the best known log-likelihood, over ten seeds."""

import json
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from sklearn.mixture import GaussianMixture

from mixlib import datasets, fit
from mixlib._data.checks import Array

DATA = Path(__file__).parents[1] / "tests" / "data"
SEEDS = range(10)


def read(file: str, columns: list[str]) -> Array:
    """Return the columns of a data set that the library or the tests hold."""
    if (name := file.removesuffix(".csv")) in datasets.names():
        data = datasets.load(name)
        return data.X[:, [data.columns.index(column) for column in columns]]
    return pd.read_csv(DATA / file)[columns].to_numpy(float)


def main() -> None:
    """Print a line for each case, and the totals."""
    shares, seconds = [], []
    for case in json.loads((DATA / "optima.json").read_text())["gaussian"]:
        X, K, kind = read(case["data"], case["columns"]), case["K"], case["covariance_type"]
        began = perf_counter()
        ours = [fit.gaussian_mixture(X, K, kind, rng=seed).log_likelihood for seed in SEEDS]
        seconds.append((perf_counter() - began) / len(SEEDS))
        rivals = [GaussianMixture(K, covariance_type=kind, random_state=seed) for seed in SEEDS]
        theirs = [len(X) * rival.fit(X).score(X) for rival in rivals]
        shares.append(np.mean(np.abs(np.array([ours, theirs]) - case["loglik"]) < 0.01, axis=1))
        print(
            f"{case['data']:13} {kind:9} K = {K}: mixlib {shares[-1][0]:4.0%} "
            f"in {seconds[-1]:.2f} s, scikit-learn {shares[-1][1]:4.0%}"
        )
    our_share, their_share = np.mean(shares, axis=0)
    print(f"all: mixlib {our_share:.0%}, scikit-learn {their_share:.0%}")
    print(f"seconds for a fit: mean {np.mean(seconds):.2f}, slowest case {max(seconds):.2f}")


if __name__ == "__main__":
    main()
