"""Telling a student what was off, and on which kind of input, without showing the input."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from mixbook.assignments.key import Mistake
from mixbook.assignments.outcome import Outcome, close
from mixbook.assignments.trial import Trial
from mixbook.course import LANGUAGES

Sentence = tuple[str, str]  # in the order of LANGUAGES

FAULTS: dict[str, Sentence] = {
    "missing": ("There is no answer yet.", "아직 답이 없다."),
    "error": ("It raised {error} on valid input.", "올바른 입력에서 {error} 예외가 발생했다."),
    "shape": (
        "The result does not have the type or shape that the task states.",
        "결과의 자료형이나 모양이 문제에서 정한 것과 다르다.",
    ),
    "not-finite": ("The result holds NaN or infinity.", "결과에 NaN이나 무한대가 있다."),
    "value": ("The values are wrong.", "값이 틀렸다."),
    "equality": ("Equality breaks at this line.", "이 줄에서 등식이 깨진다."),
    "terms": (
        "The line has the right value, but these are not its terms and factors.",
        "줄 전체의 값은 맞지만, 반환한 것이 이 줄의 항과 인수가 아니다.",
    ),
    "changed": (
        "It overwrites an array that it was given. Work on a copy.",
        "인자로 받은 배열을 덮어쓴다. 복사본으로 계산해야 한다.",
    ),
    "integers": (
        "The task asks for integers, and the result has another type.",
        "문제는 정수를 요구하는데 결과의 자료형이 정수가 아니다.",
    ),
}
RESEMBLES = ("It behaves like a known mistake:", "흔한 실수와 같은 결과가 나온다:")


@dataclass(frozen=True)
class Failure:
    """Why an answer lost its points. It holds no input and no expected value."""

    function: str
    fault: str
    error: str | None = None
    mistake: Mistake | None = None
    details: tuple[Sentence, ...] = ()
    behaviour: str = ""

    def message(self, lang: str) -> str:
        """Return the feedback in the student's language."""
        column = LANGUAGES.index(lang)
        text = f"{self.function}: {FAULTS[self.fault][column].format(error=self.error)}"
        if self.mistake:
            return f"{text}\n{RESEMBLES[column]} {getattr(self.mistake, lang)}"
        return " ".join([text, *(sentence[column] for sentence in self.details)])


def _which_inputs(trial: Trial, failed: list[int]) -> list[Sentence]:
    """Name the kinds of input that fail."""
    if trial.cases[failed[0]].kind:
        kinds = dict.fromkeys(trial.cases[index].kind for index in failed)
        words = [trial.task.kinds.get(kind, (kind, kind)) for kind in kinds]
        en, ko = ("; ".join(column) for column in zip(*words, strict=True))
        return [
            (
                f"It is right on ordinary inputs, but fails on these: {en}.",
                f"일반적인 입력에서는 맞았지만 다음 경우에는 틀렸다: {ko}.",
            )
        ]
    ordinary = {i: trial.dimensions(i) for i, case in enumerate(trial.cases) if not case.kind}
    right = set(ordinary) - set(failed)
    if not right:
        where = "It fails on every ordinary input.", "일반적인 입력에서 모두 틀렸다."
    elif sizes := _shared_by(right, {i: trial.dimensions(i) for i in (*right, *failed)}):
        where = (
            f"Of the ordinary inputs that were tried, only those with {sizes} passed.",
            f"검사한 일반적인 입력 중에서는 {sizes}인 경우만 통과했다.",
        )
    else:
        where = "It fails on some ordinary inputs.", "일반적인 입력 중 일부에서 틀렸다."
    sizes = ", ".join(f"{letter} = {size}" for letter, size in ordinary[failed[0]].items())
    smallest = (
        f"The smallest that fails has {sizes}.",
        f"틀린 입력 중 가장 작은 것은 {sizes}인 경우이다.",
    )
    return [where, smallest] if sizes else [where]


def _shared_by(right: set[int], dimensions: dict[int, dict[str, int]]) -> str:
    """Return a size, such as "K = 2", that the `right` cases have and no other does."""
    # A large size, such as the number of rows, differs in every case and would always fit.
    for letter, size in dimensions[min(right)].items():
        if size <= 3 and right == {i for i in dimensions if dimensions[i].get(letter) == size}:
            return f"{letter} = {size}"
    return ""


def _how_shapes_differ(got: tuple[int, ...], expected: tuple[int, ...]) -> Sentence:
    # The shape that came is the answer's to choose, and could spell out a hidden input.
    if not expected:
        return "should be a single number", "이 스칼라여야 한다"
    if len(got) == len(expected) == 1:
        en, ko = ("long", "길다") if got > expected else ("short", "짧다")
        return (
            f"is too {en}: its length should be {expected[0]}",
            f"이 너무 {ko}(기대한 길이: {expected[0]})",
        )
    return f"should have the shape {expected}", f"의 모양이 {expected}이어야 한다"


def _how_values_differ(got: np.ndarray, expected: np.ndarray, are_labels: bool) -> Sentence:
    """Say how values are off. Labels and row numbers have no sign, precision or size."""
    got, expected = got.ravel(), expected.ravel()
    wrong, largest = ~close(got, expected), np.abs(expected).argmax()
    if not are_labels:
        if close(-got, expected).all():
            return "has the wrong sign", "의 부호가 반대이다"
        if np.allclose(got, expected, rtol=1e-3, atol=1e-3 * abs(expected[largest])):
            return (
                "is close, but not right to six digits",
                "이 정답에 가깝지만 유효숫자 여섯 자리까지 맞지는 않는다",
            )
    if close(np.sort(got), np.sort(expected)).all():
        return "has the right numbers in the wrong places", "에 든 수는 맞지만 놓인 자리가 다르다"
    if len(np.unique(expected[expected != 0])) > 2:  # with fewer, a pattern is chance
        can_scale = got[largest] and not are_labels
        if can_scale and close(got * expected[largest] / got[largest], expected).all():
            return "is off by a constant factor", "이 정답의 상수배이다"
        if close(got - got[largest] + expected[largest], expected).all():
            return "is off by a constant", "이 정답과 상수만큼 차이가 난다"
    if not wrong.all():
        return "is right in some entries only", "의 일부 원소만 맞았다"
    if not are_labels and (got > expected).all():
        return "is too large", "이 너무 크다"
    if not are_labels and (got < expected).all():
        return "is too small", "이 너무 작다"
    if got.size == 1:
        return "is wrong", "이 틀렸다"
    return "is wrong in every entry", "의 원소가 모두 틀렸다"


def _what_is_off(trial: Trial, index: int, got: Outcome) -> list[Sentence]:
    fault, expected = trial.fault(index, got), trial.expected[index]
    if fault == "changed":
        name = trial.parameters[min(got.changed)]
        return [(f"The argument that changes is {name}.", f"값이 바뀐 인자는 {name}이다.")]
    if got.error:
        return []
    if not got.parts:
        return [
            (
                "The result is None, or is not made of real numbers. Is a return missing?",
                "결과가 None이거나 실수로 이루어져 있지 않다. return을 빠뜨리지 않았는지 확인하자.",
            )
        ]
    if len(got.parts) != (count := len(expected.parts)):
        return [(f"It should return {count} values.", f"값 {count}개를 반환해야 한다.")]
    if count > 1 and any(
        Outcome(parts).equals(expected) for parts in [*permutations(got.parts)][1:]
    ):
        return [("The returned values are in the wrong order.", "반환값의 순서가 다르다.")]
    for position, (mine, right) in enumerate(zip(got.parts, expected.parts, strict=True)):
        if fault == "shape" and mine.shape != right.shape:
            en, ko = _how_shapes_differ(mine.shape, right.shape)
        elif fault == "not-finite" and not np.isfinite(mine).all():
            en, ko = "is not finite", "에 NaN이나 무한대가 있다"
        elif fault == "value" and not trial.task.view and not close(mine, right).all():
            en, ko = _how_values_differ(mine, right, position not in expected.not_integer)
        else:
            continue
        if not trial.several:
            what = "the result", "반환값"
        else:
            what = f"returned value {position + 1}", f"{position + 1}번째 반환값"
        # Each Korean phrase begins with the particle that follows 반환값.
        return [(f"On one such input, {what[0]} {en}.", f"그중 한 입력에서는 {what[1]}{ko}.")]
    return []


def describe(trial: Trial, got: list[Outcome], mistake: Mistake | None) -> Failure:
    """Return the feedback on outcomes of which at least one is wrong."""
    failed = trial.failed(got)
    first = got[failed[0]]
    fault = trial.fault(failed[0], first)
    if fault == "missing":
        return Failure(trial.name, fault, first.error)
    with np.errstate(all="ignore"):
        details = _what_is_off(trial, failed[0], first)
    if fault not in ("changed", "integers"):
        details = [*_which_inputs(trial, failed), *details]
    return Failure(trial.name, fault, first.error, mistake, tuple(details))
