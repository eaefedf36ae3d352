"""One call that ranks a range of models."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

from mixlib import datasets, fit

pytestmark = pytest.mark.filterwarnings("error")


def test_old_faithful_ranks_as_the_reference_optima_imply():
    selection = fit.select(datasets.load("faithful"), [2, 3], ["full", "tied"], n_starts=16, rng=0)
    winner = selection.candidates[0]
    assert (winner.n_components, winner.covariance_type) == (3, "tied")
    assert winner.score == pytest.approx(2 * 1126.315928 + 11 * np.log(272), abs=1e-3)
    assert selection.best is winner.fit
    assert np.diff([each.score for each in selection.candidates]).min() > 0
    assert "2314.3" in repr(selection)
    assert "2314.3" in selection._repr_html_()
    ax = selection.plot(Figure().subplots())
    assert ax.lines[1].get_xydata()[1].tolist() == [3, winner.score]


def test_holding_out_each_row_in_turn_agrees_with_the_formula(X):
    x = X[:12, 0]
    rest = [np.delete(x, n) for n in range(12)]
    expected = stats.norm.logpdf(x, np.mean(rest, axis=1), np.std(rest, axis=1)).sum()
    selection = fit.select(x, 1, "full", "held_out", folds=12, n_starts=1)
    assert selection.candidates[0].score == pytest.approx(-2 * expected)


def test_collapsed_fits_come_last_and_impossible_ones_are_noted():
    selection = fit.select(np.repeat([0, 1, 5], 20), [1, 3, 4], "full", n_starts=4, rng=0)
    assert [each.n_components for each in selection.candidates] == [1, 3]
    assert "collapsed" in repr(selection)
    assert "K = 4, full was left out" in repr(selection)


def test_a_dozen_rows_are_not_cut_into_many_groups(X):
    selection = fit.select(X[:12], range(1, 5), "diag", n_starts=4, rng=0)
    assert sorted(each.n_components for each in selection.candidates) == [1, 2]
    assert "6 rows for each component" in selection.notes[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"criterion": "best"}, "criterion"),
        ({"covariance_types": ["full", "round"]}, "covariance_type"),
        ({"n_components": []}, "from 1 to 1000"),
        ({"n_components": range(1, 10**12)}, "from 1 to 1000"),
        ({"n_components": 500}, "distinct rows"),
        ({"criterion": "held_out", "folds": 1}, "folds"),
    ],
)
def test_bad_arguments(X, options, cause):
    with pytest.raises(ValueError, match=cause):
        fit.select(X, **options)
