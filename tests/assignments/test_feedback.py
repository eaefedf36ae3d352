"""A hint is given only where it is true; other feedback says what was off, and where."""

from dataclasses import replace

import numpy as np
import pytest

from mixbook.assignments.hidden import judge, smallest_failure
from mixbook.assignments.key import Edge, Mistake, Task, define

SOLUTION = '''
def spread(X):
    """X (N, D) -> the row of the largest first coordinate, variances (D,)"""
    return X[:, 0].argmax(), ((X - X.mean(axis=0)) ** 2).mean(axis=0)
'''
VARIANCE = "((X - X.mean(axis=0)) ** 2).mean(axis=0)"


def cases(rng):
    for N, D in [(9, 4), (7, 2), (5, 3), (12, 2)]:
        yield (rng.normal(size=(N, D)),)
    yield Edge("offset", (rng.normal(1e8, 1, (20, 3)),))
    yield Edge("tiny", (rng.normal(0, 1e-4, (6, 3)),))


KEY = {
    "spread": Task(
        cases,
        [
            Mistake("unbiased", VARIANCE, "X.var(0, ddof=1)", "Divide by N.", "N으로 나눈다."),
            Mistake("floor", VARIANCE, "X.var(0).clip(1e-7)", "No floor.", "하한은 없다."),
            Mistake("raw", VARIANCE, "(X**2).mean(0) - X.mean(0) ** 2", "", "", only_on="offset"),
            Mistake("broken", VARIANCE, "X.var(2)", "There is no third axis.", "셋째 축은 없다."),
        ],
        [],
        integers=[0],
        solution=SOLUTION,
        kinds={"offset": ("distant data", "먼 데이터"), "tiny": ("tiny data", "작은 데이터")},
    )
}


def answer(new, old=VARIANCE):
    return {"spread": define("spread", SOLUTION.replace(old, new), {})}


@pytest.mark.parametrize(
    ("code", "hint"),
    [
        ("np.diag(np.cov(X.T))", "unbiased"),
        ("X.var(0, ddof=len(X) > 5)", None),  # the same on the first input, but not on all
        ("np.maximum(X.var(0), 1e-7)", "floor"),
        ("X.var(0) + 1e-7 * (X.std() < 0.01)", None),  # fails on the same input, in another way
        ("np.diag(X.T @ X) / len(X) - (X.sum(0) / len(X)) ** 2", "raw"),
        ("X.clip(max=1e6).var(0)", None),  # fails far from the origin, but not by cancellation
        ("X.mean(5)", None),
    ],
)
def test_a_hint_needs_the_mistakes_behaviour_on_every_input(code, hint):
    for seed in range(10):
        assert getattr(judge(KEY, "spread", answer(code), seed).mistake, "name", None) == hint


@pytest.mark.parametrize(
    ("code", "english", "korean"),
    [
        ("X[:, [0, 1]].var(0)", "only those with D = 2 passed", "D = 2인 경우만"),
        ("X[:, [0, 1]].var(0)", "fails has N = 5, D = 3", "N = 5, D = 3"),
        ("X[:, [0, 1]].var(0)", "2 is too short: its length should be 3", "너무 짧다"),
        ("X.var(0)[None]", "value 2 should have the shape (2,)", "모양이 (2,)"),
        ("None", "Is a return missing?", "return을 빠뜨리지"),
        ("X.var(0), 1", "should return 2 values", "값 2개"),
        ("X.clip(max=1e6).var(0)", "fails on these: distant data.", "먼 데이터"),
        ("X.var(0) + 1e-9", "fails on these: tiny data.", "작은 데이터"),
        ("-X.var(0)", "wrong sign", "부호"),
        ("3 * X.var(0)", "every ordinary input", "일반적인 입력에서 모두 틀렸다"),
        ("X.var(0)[::-1]", "wrong places", "자리가 다르다"),
        ("X.var(0) * 1.0001", "not right to six digits", "여섯 자리"),
        ("X.var(0) * [1, 2, 2, 2][: len(X.T)]", "some entries", "일부 원소"),
        ("X.var(0) * (len(X) > 5 or 3)", "constant factor", "상수배"),
        ("X.var(0) + (len(X) == 5)", "off by a constant.", "상수만큼"),
        ("X.var(0) / 0", "value 2 is not finite", "2번째 반환값에 NaN"),
        ("X.sort(0) or X.var(0) * np.nan", "NaN", "NaN"),
        ("(X.var(0), X.fill(0))[0]", "argument that changes is X", "인자는 X"),
    ],
)
def test_feedback_names_the_input_and_what_was_off(code, english, korean):
    failure = judge(KEY, "spread", answer(code), 0)
    assert english in failure.message("en") and korean in failure.message("ko")


def test_exchanged_results_are_named():
    solution = answer(VARIANCE)["spread"]
    failure = judge(KEY, "spread", {"spread": lambda X: solution(X)[::-1]}, 0)
    assert "in the wrong order" in failure.message("en")


def test_a_row_number_must_be_an_integer():
    assert judge(KEY, "spread", answer("argmax().item()", "argmax()"), 0) is None
    assert judge(KEY, "spread", answer("argmax() * 1.0", "argmax()"), 0).fault == "integers"


@pytest.mark.parametrize("wrong", ["argmax() - 20", "argmax() + 20", "argmax() * -1 - 1"])
def test_a_row_number_is_wrong_and_not_too_small_or_large(wrong):
    failure = judge(KEY, "spread", answer(wrong, "argmax()"), 0)
    assert failure.message("en").endswith("returned value 1 is wrong.")
    assert failure.message("ko").endswith("그중 한 입력에서는 1번째 반환값이 틀렸다.")


def test_the_instructor_gets_the_input_that_the_feedback_names_and_integers_as_such():
    def with_a_small_edge(rng):
        yield from cases(rng)
        yield Edge("tiny", (rng.normal(size=(2, 1)),))

    key = {"spread": replace(KEY["spread"], cases=with_a_small_edge)}
    wrong = answer("X.var(0) + 1")
    assert "fails has N = 7, D = 2" in judge(key, "spread", wrong, 0).message("en")
    found = smallest_failure(key, "spread", wrong, 0)
    assert found.arguments["X"].shape == (7, 2)
    assert [part.dtype.kind for part in (*found.expected, *found.got)] == ["i", "f", "i", "f"]


def test_the_instructor_gets_the_smallest_input_that_fails():
    assert smallest_failure(KEY, "spread", answer("X.var(0)"), 0) is None
    found = smallest_failure(KEY, "spread", answer("X.var(0) * (len(X.T) == 2)"), 0)
    X = found.arguments["X"]
    assert X.shape == (5, 3) and not found.got[1].any()
    np.testing.assert_allclose(found.expected[1], X.var(axis=0))
