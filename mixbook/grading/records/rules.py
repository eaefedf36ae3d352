"""One assignment's part of ``course.yml``, as its grading folder keeps it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

from mixbook.assignments.source import source_points
from mixbook.plan import Planned, read_plan


@dataclass(frozen=True)
class Rules:
    """The points of the parts that are set, and what lateness costs.

    Times are in ISO 8601, with their offset, and `grace` is in seconds.
    """

    points: dict[str, float]
    time_zone: str = "UTC"
    deadline: str = ""
    extensions: dict[str, str] = field(default_factory=dict)
    per_day: float = 0.0
    at_most: float = 1.0
    grace: float = 0.0

    @classmethod
    def of(cls, planned: Planned, usual: dict[str, float], time_zone: str) -> "Rules":
        """Return a plan's rules, for an assignment whose source has the `usual` points."""
        points, late = usual | dict(planned.points), planned.late
        return cls(
            {name: each for name, each in points.items() if name not in planned.dropped},
            time_zone,
            planned.deadline.isoformat() if planned.deadline else "",
            {student: time.isoformat() for student, time in planned.extensions.items()},
            *(late.per_day, late.at_most, late.grace.total_seconds()),
        )

    @property
    def has_penalty(self) -> bool:
        """Whether late work loses points."""
        return bool(self.deadline and self.per_day and self.at_most)

    def days_late(self, time: datetime, deadline: datetime) -> int:
        """Return the days begun after the grace. A deadline lasts to the end of its minute."""
        time, deadline = (each.replace(second=0, microsecond=0) for each in (time, deadline))
        late = time - deadline - timedelta(seconds=self.grace)
        return max(math.ceil(late / timedelta(days=1)), 0)

    def penalty(self, days: int) -> float:
        """Return the share of the full points that work loses."""
        return min(days * self.per_day, self.at_most)


def shown_time(time: str) -> str:
    """Return a stored time as its own clock showed it."""
    return f"{datetime.fromisoformat(time):%Y-%m-%d %H:%M}"


def _policy(rules: Rules) -> str:
    if not rules.has_penalty:
        return "Late work loses nothing."
    grace = f" and {rules.grace / 60:g} minutes of grace" if rules.grace else ""
    return (
        f"Late work loses {100 * rules.per_day:g}% a day, at most {100 * rules.at_most:g}%, "
        f"after {shown_time(rules.deadline)} ({rules.time_zone}){grace}."
    )


def _changes(old: Rules, new: Rules) -> Iterator[str]:
    for name in old.points | new.points:
        before, now = old.points.get(name), new.points.get(name)
        if now is None:
            yield f"{name} is dropped. Its scores and marks are kept, and do not count."
        elif before is None:
            yield f"{name} now counts, for {now:g} points."
        elif now != before:
            yield (
                f"{name} has {now:g} points instead of {before:g}. "
                "Its scores and marks are scaled in proportion."
            )
    if _policy(new) != _policy(old):
        yield _policy(new)
    for student in old.extensions | new.extensions:
        if student not in new.extensions:
            yield f"{student} no longer has an extension."
        elif new.extensions[student] != old.extensions.get(student):
            yield f"{student} has an extension until {shown_time(new.extensions[student])}."


def follow_plan(root: Path, name: str, stored: Rules | None) -> tuple[Rules, list[str]]:
    """Return the rules that a folder should now have, and what to tell the instructor.

    Another clone's ``course.yml`` may say nothing of the assignment, or of its deadline. That is
    no decision to forgive late work, so the stored rules then stand.
    """
    plan, usual = read_plan(root), source_points(root, name)
    old, notices = stored or Rules(usual), []
    if name not in plan.assignments:
        notices.append(f"course.yml does not list {name}, so the folder keeps its rules.")
        return old, notices
    new = Rules.of(plan.assignments[name], usual, plan.time_zone)
    if old.has_penalty and not new.deadline:
        new = replace(old, points=new.points)
        notices.append(
            f"course.yml gives {name} no deadline, so the folder keeps its own. {_policy(old)} "
            "To end the penalties, state the deadline with late: {per_day: 0%}."
        )
    elif new.per_day and not new.deadline:
        notices.append(f"course.yml gives {name} no deadline, so late work loses nothing.")
    return new, [*_changes(old, new), *notices]
