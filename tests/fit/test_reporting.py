"""Summaries, progress and arguments."""

import pandas as pd
import pytest

from mixlib import KMeans, fit, labs
from mixlib.families import Binomial, StudentT
from mixlib.fit import progress


def test_a_summary_gives_the_fit_and_escapes_column_names(X):
    frame = pd.DataFrame(X, columns=["<script>", "키"])
    fits = [
        fit.gaussian_mixture(frame, 2, n_starts=2),
        fit.kmeans(frame, 2, n_starts=2),
        fit.regression(frame, X.sum(axis=1)),
    ]
    for fitted in fits:
        assert "<script>" in repr(fitted)
        assert "converged after" in repr(fitted)
        assert "&lt;script&gt;" in fitted._repr_html_()
        assert "<script>" not in fitted._repr_html_()
    assert f"BIC {fits[0].bic:.2f}" in repr(fits[0])
    assert "total dissimilarity" in repr(fit.kmedoids(X, 2, n_starts=1))


@pytest.mark.parametrize(
    ("quiet", "wanted", "shown"), [(0, True, True), (0, False, False), (1e9, True, False)]
)
def test_only_a_long_fit_shows_progress(X, monkeypatch, capsys, quiet, wanted, shown):
    monkeypatch.delenv("MIXLIB_PROGRESS", raising=False)
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet)
    fit.gaussian_mixture(X, 2, n_starts=1, progress=wanted)
    assert ("steps" in capsys.readouterr().err) == shown


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda X: fit.gaussian_mixture(X, 0), "n_components"),
        (lambda X: fit.gaussian_mixture(X, 2.0), "n_components"),
        (lambda X: fit.gaussian_mixture(X, 10**9), "distinct rows"),
        (lambda X: fit.bernoulli_mixture(X > 0, 10**9), "distinct rows"),
        (lambda X: fit.gaussian_mixture(X, 2, "round"), "covariance_type"),
        (lambda X: fit.gaussian_mixture(X, 2, tol=-1), "tol"),
        (lambda X: fit.gaussian_mixture(X, 2, n_starts=0), "n_starts"),
        (lambda X: fit.gaussian_mixture(X, 3, start=labs.two_gaussians()[1]), "3 component"),
        (
            lambda X: fit.gaussian_mixture(X, 2, "diag", start=labs.two_gaussians()[1]),
            "DiagonalGaussian",
        ),
        (lambda X: fit.mixture(X, StudentT, 2, start=labs.two_gaussians()[1]), "StudentT"),
        (lambda X: fit.gaussian_mixture(X, 2, start=KMeans(X[:2])), "must be a Mixture"),
        (lambda X: fit.kmeans(X, 2, start=labs.two_gaussians()[1]), "must be a KMeans"),
        (lambda X: fit.mixture(X, [StudentT(X[:1]), StudentT(X[:1])]), "one family"),
        (lambda X: fit.mixture(X, StudentT), "number of components"),
        (lambda X: fit.mixture(X, StudentT(X[:2]), 3), "has 2 component"),
        (lambda X: fit.mixture(X > 0, Binomial, 2), "trials"),
        (lambda X: fit.bernoulli_mixture(X, 2), "binary"),
        (lambda X: fit.kmeans(X, 201), "distinct rows"),
        (lambda X: fit.kmeans(X, 2, start=KMeans([0, 1])), "shape"),
        (lambda X: fit.kmedoids(X, 201), "distinct rows"),
        (lambda X: fit.regression(X, [3] * 200), "do not vary"),
    ],
)
def test_bad_arguments(X, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(X)
