"""The words by which a notebook states the term's plan, and a cell's text without them."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from itertools import groupby

from mixbook.plan import LatePolicy, Planned
from mixbook.times import KOREAN_WEEKDAYS, MONTHS, WEEKDAYS

NUMBER = r"\d+(?:\.\d+)?"
POINTS = rf"(?:(?P<stated>{NUMBER}) ?(?:points?|점)|\{{points\}})"
PRACTICE = {"en": "practice, not marked", "ko": "연습용, 채점하지 않음"}
DEADLINE = {"en": "**Deadline.**", "ko": "**마감.**"}
LATE = {"en": "**Late work.**", "ko": "**늦은 제출.**"}
CHANGES = {"en": "**This term.**", "ko": "**이번 학기.**"}

HEADING_POINTS = re.compile(rf" *\({POINTS}\)(?= *$)")
PART_POINTS = re.compile(rf"\({POINTS}\)")
TOTAL_POINTS = re.compile(rf"\*\*{POINTS}\*\*")
TABLE_HEAD = re.compile(r"^\|.*\| *(?:[Pp]oints|배점|점수) *\| *$", re.MULTILINE)
TABLE_ROW = re.compile(
    rf"^\| *(?P<tasks>\d[\d, –~-]*?) *(?P<rest>\|(?:.*\|)?) *(?:(?P<stated>{NUMBER})|\{{points\}})"
    r" *\| *$(?P<end>\n?)",
    re.MULTILINE,
)
NOTE_LABELS = "|".join(map(re.escape, [*DEADLINE.values(), *LATE.values(), *CHANGES.values()]))
PLANNED = re.compile(
    rf"^(?:{NOTE_LABELS}).*|\((?:{'|'.join(PRACTICE.values())})\)"
    rf"|^\| *\d.*\| *(?:{NUMBER}|\{{points\}}) *\| *$|(?:\(|\*\*){POINTS}(?:\)|\*\*)"
    r"|<!-- (?:if \w+|end) -->",
    re.MULTILINE,
)


def without_plan(text: str) -> str:
    """Return a cell's text without the words that depend on ``course.yml``."""
    return PLANNED.sub("", text)


def figure(number: float) -> str:
    """Return a number with no more decimals than it needs."""
    return f"{number:.6f}".rstrip("0").rstrip(".")


def ratio(new: float, old: float) -> str:
    """Return a factor exactly: as 2 or 1.25 if two decimals suffice, and otherwise as 4/3."""
    factor = Fraction(figure(new)) / Fraction(figure(old))
    return str(factor) if 100 % factor.denominator else figure(float(factor))


def points_in_words(points: float, lang: str) -> str:
    """Return "10 points" or "10점"."""
    return figure(points) + ("점" if lang == "ko" else " point" if points == 1 else " points")


def spans(numbers: Sequence[int]) -> str:
    """Return task numbers in the form "1–3, 5"."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _time(time: datetime, zone: str, lang: str) -> str:
    offset = f"UTC{time.isoformat()[-6:]}".removesuffix("+00:00")
    clock = f"{time:%H:%M:%S}" if time.second not in (0, 59) else f"{time:%H:%M}"
    clock += f" ({offset})" if zone == "UTC" else f" ({zone}, {offset})"
    if lang == "ko":
        return (
            f"{time.year}년 {time.month}월 {time.day}일({KOREAN_WEEKDAYS[time.weekday()]}) {clock}"
        )
    return f"{WEEKDAYS[time.weekday()]} {time.day} {MONTHS[time.month - 1]} {time.year}, {clock}"


def _duration(grace: timedelta, lang: str) -> str:
    hours = grace / timedelta(hours=1)
    count, en, ko = (hours, "hour", "시간") if hours.is_integer() else (hours * 60, "minute", "분")
    return figure(count) + (ko if lang == "ko" else f" {en}{'s' * (count != 1)}")


def _late(late: LatePolicy, lang: str) -> str:
    cost, most = figure(100 * late.per_day), figure(100 * late.at_most)
    grace = _duration(late.grace, lang)
    if lang == "ko":
        return (
            f"마감 뒤 {grace}까지는 감점하지 않는다. " * bool(late.grace)
            + f"하루 늦을 때마다 만점의 {cost}%를 감점하며, 하루가 안 되는 시간도 하루로 친다."
            + f" 감점은 최대 {most}%이다." * (late.at_most < 1)
        )
    return (
        f"There is a grace period of {grace}. " * bool(late.grace)
        + f"Each day or part of a day late costs {cost}% of the full points"
        + f", up to {most}%" * (late.at_most < 1)
        + "."
    )


def _changes(gone: Sequence[int], practice: Sequence[int], lang: str) -> str:
    if lang == "ko":
        return (
            f"{spans(gone)}번 문제는 출제하지 않는다. " * bool(gone)
            + f"{spans(practice)}번 문제는 채점하지 않지만 다른 문제를 푸는 데 필요하다."
            * bool(practice)
        ).strip()

    def subject(numbers: Sequence[int]) -> str:
        return f"Tasks {spans(numbers)} are" if numbers[1:] else f"Task {spans(numbers)} is"

    return (
        f"{subject(gone)} not set. " * bool(gone)
        + f"{subject(practice)} not marked, but needed for other tasks." * bool(practice)
    ).strip()


def notes(
    plan: Planned, zone: str, gone: Sequence[int], practice: Sequence[int], lang: str
) -> list[str]:
    """Return the paragraphs that tell students of dropped tasks, the deadline and late work."""
    paragraphs = []
    if gone or practice:
        paragraphs.append(f"{CHANGES[lang]} {_changes(gone, practice, lang)}")
    if plan.deadline:
        paragraphs.append(f"{DEADLINE[lang]} {_time(plan.deadline, zone, lang)}")
    if plan.late.per_day and plan.late.at_most:
        paragraphs.append(f"{LATE[lang]} {_late(plan.late, lang)}")
    return paragraphs
