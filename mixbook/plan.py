"""The term as ``course.yml`` plans it: which assignments, for how many points, and by when."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from mixbook.assignments.source import assignment_names, source_points
from mixbook.course import CourseError
from mixbook.settings import Setting, read_settings
from mixbook.times import read_time

SETTINGS = ("time_zone", "late", "assignments")
ASSIGNMENT_SETTINGS = ("deadline", "weight", "points", "drop", "extensions", "late")
NUMBER = r"\d{1,6}(?:\.\d+)?|\.\d+"
SECONDS = {
    **dict.fromkeys(("s", "sec", "second", "seconds", "초"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes", "분"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours", "시간"), 3600),
    **dict.fromkeys(("d", "day", "days", "일"), 86400),
}
_time_zones = cache(available_timezones)


@dataclass(frozen=True)
class LatePolicy:
    """Each day or part of one after the deadline and the grace costs a share of the full points."""

    per_day: float = 0.0
    at_most: float = 1.0
    grace: timedelta = timedelta()


@dataclass(frozen=True)
class Planned:
    """One assignment of the term.

    Attributes
    ----------
    points
        By grade id, the points that differ from the source notebook's.
    dropped
        The grade ids of the tasks and proofs that are not set.
    weight
        Its weight in the term's grade, beside those of the others.
    deadline, extensions
        Times with their zone. An extension is one student's own deadline, by their id.
    """

    name: str
    points: Mapping[str, float] = field(default_factory=dict)
    dropped: frozenset[str] = frozenset()
    weight: float = 1.0
    deadline: datetime | None = None
    extensions: Mapping[str, datetime] = field(default_factory=dict)
    late: LatePolicy = LatePolicy()


@dataclass(frozen=True)
class Plan:
    """The term's assignments, in order, and the time zone of times that name none."""

    assignments: Mapping[str, Planned]
    time_zone: str = "UTC"


def _number(setting: Setting, what: str, unit: str = "") -> float:
    if not (match := re.fullmatch(rf"({NUMBER}) ?(?:{unit})?", setting.text())):
        raise setting.mistake(
            f"{what} must be a number such as 2 or 7.5, and not negative; not {setting.text()!r}"
        )
    return float(match[1])


def _share(setting: Setting) -> float:
    match = re.fullmatch(rf"({NUMBER}) ?%|0", setting.text())
    if not match or float(match[1] or 0) > 100:
        raise setting.mistake(
            f"write a percentage from 0% to 100%, with its sign; not {setting.text()!r}"
        )
    return float(match[1] or 0) / 100


def _duration(setting: Setting) -> timedelta:
    text, part = setting.text().lower(), rf"({NUMBER}) ?([^\W\d]+) ?"
    parts = re.findall(part, text)
    if re.sub(part, "", text) not in ("", "0") or any(unit not in SECONDS for _, unit in parts):
        raise setting.mistake(f"write a time such as 15 minutes, 2 hours or 1 day; not {text!r}")
    return timedelta(seconds=sum(float(count) * SECONDS[unit] for count, unit in parts))


def _given(setting: Setting, *known: str) -> dict[str, Setting]:
    """Return those of the `known` settings that have a value."""
    return {name: it for name, it in setting.entries("setting", known).items() if not it.is_empty}


def _late(setting: Setting, usual: LatePolicy) -> LatePolicy:
    given = _given(setting, "per_day", "at_most", "grace")
    if "at_most" in given and "per_day" not in given and not usual.per_day:
        raise given["at_most"].mistake("at_most limits per_day, which is not set")
    return LatePolicy(
        _share(given["per_day"]) if "per_day" in given else usual.per_day,
        _share(given["at_most"]) if "at_most" in given else usual.at_most,
        _duration(given["grace"]) if "grace" in given else usual.grace,
    )


def _time(setting: Setting, zone: str | None) -> datetime:
    text = setting.text()
    try:
        time = read_time(text, zone)
    except CourseError as error:
        raise setting.mistake(str(error)) from error
    # Students are told the time on the course's clocks, in whatever zone it was typed.
    return read_time(time.astimezone(ZoneInfo(zone)).isoformat(), zone) if zone else time


def _extensions(
    setting: Setting, deadline: datetime | None, zone: str | None
) -> dict[str, datetime]:
    extensions = {}
    for student, entry in setting.entries("student").items():
        if deadline is None:
            raise entry.mistake("an extension needs a deadline, and this assignment has none")
        extensions[student] = _time(entry, zone)
        if extensions[student] < deadline:
            raise entry.mistake(f"the extension is before the deadline, {deadline:%Y-%m-%d %H:%M}")
    return extensions


def _with_tasks(plan: Planned, given: Mapping[str, Setting], usual: Mapping[str, float]) -> Planned:
    """Add the changes to an assignment's tasks, whose `usual` points are given."""
    entries = given["points"].entries("task", usual) if "points" in given else {}
    points = {task: _number(it, "points", "points?|pts|점") for task, it in entries.items()}
    items = given["drop"].items() if "drop" in given else []
    dropped = frozenset(item.choice("task", usual) for item in items)
    if dropped and dropped == usual.keys():
        raise given["drop"].mistake(f"this drops every task; leave out {plan.name} instead")
    if not any(points.get(task, usual[task]) for task in usual.keys() - dropped):
        setting = given.get("points") or given["drop"]
        raise setting.mistake("this leaves no points; for practice, write weight: 0 instead")
    return replace(plan, points=points, dropped=dropped)


def _planned(
    root: Path, name: str, setting: Setting, late: LatePolicy, zone: str | None
) -> Planned:
    given = _given(setting, *ASSIGNMENT_SETTINGS)
    deadline = _time(given["deadline"], zone) if "deadline" in given else None
    plan = Planned(
        name,
        weight=_number(given["weight"], "a weight", "%") if "weight" in given else 1.0,
        deadline=deadline,
        late=_late(given["late"], late) if "late" in given else late,
    )
    if "extensions" in given:
        plan = replace(plan, extensions=_extensions(given["extensions"], deadline, zone))
    if given.keys() & {"points", "drop"}:
        plan = _with_tasks(plan, given, source_points(root, name))
    return plan


def weighs_in_percent(assignment: Setting) -> bool:
    """Whether an assignment's weight is written as a percentage."""
    weight = _given(assignment, *ASSIGNMENT_SETTINGS).get("weight")
    return weight is not None and weight.text().endswith("%")


def _check_weights(listed: Mapping[str, Setting], plans: Mapping[str, Planned]) -> None:
    shares = [name for name, setting in listed.items() if weighs_in_percent(setting)]
    for name, setting in listed.items():
        if shares and name not in shares and plans[name].weight:
            raise setting.mistake(
                f"the weight of {shares[0]} is a percentage, so {name} needs one too"
            )
    if not any(plan.weight for plan in plans.values()):
        raise next(iter(listed.values())).mistake("every weight is 0, so nothing would count")


def read_plan(root: Path) -> Plan:
    """Read ``course.yml``. If it lists no assignments, the term has them all.

    Raises
    ------
    CourseError
        At the first mistake in the file, with its line.
    """
    given = _given(read_settings(root / "course.yml"), *SETTINGS)
    zone = given["time_zone"].choice("time zone", _time_zones()) if "time_zone" in given else None
    late = _late(given["late"], LatePolicy()) if "late" in given else LatePolicy()
    names = assignment_names(root)
    if "assignments" not in given:
        return Plan({name: Planned(name, late=late) for name in names}, zone or "UTC")
    listed = given["assignments"].entries("assignment", names)
    plans = {name: _planned(root, name, it, late, zone) for name, it in listed.items()}
    if plans:
        _check_weights(listed, plans)
    return Plan(plans, zone or "UTC")
