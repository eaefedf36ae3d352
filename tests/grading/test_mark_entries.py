"""What the boxes of the marking page accept."""

import pytest

from mixbook.grading.marking.entries import Conflict, Entry, Refused, merged
from mixbook.grading.records.results import Mark


@pytest.mark.parametrize(
    "text, score",
    [
        *[("14", 14), (" 12.5 ", 12.5), ("12,5", 12.5), (".5", 0.5), ("0", 0), ("20", 20)],
        *[("15/20", 15), ("7,5 / 20", 7.5), ("１５", 15), ("", None)],
    ],
)
def test_a_clear_score_is_read(text, score):
    mark = Entry(text, "", "").mark(20, 100)
    assert mark == Mark(score) and Entry.of(mark).mark(20, 100) == mark


@pytest.mark.parametrize(
    "text",
    [
        *["21", "20.01", "-1", "+2", "3/4", "15/100", "21/20", "15/", "1,000", "1,2,3", "12."],
        *["1 2", "1e1", "nan", "inf", "1_0", "1²", "75%", "10+5", "A"],
    ],
)
def test_an_unclear_score_is_refused(text):
    with pytest.raises(Refused, match="from 0 to 20"):
        Entry(text, "", "").mark(20, 100)


def test_two_tabs_may_change_different_boxes_but_not_the_same_one():
    seen, stored = Entry("", "", ""), Entry("12", "", "")
    assert merged(seen, Entry("", "", "Good"), stored) == Entry("12", "", "Good")
    assert merged(seen, stored, stored) == stored
    with pytest.raises(Conflict):
        merged(seen, Entry("13", "", ""), stored)
