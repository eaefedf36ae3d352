"""The term as ``course.yml`` plans it: which assignments, for how many points, and by when."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path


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


def read_plan(root: Path) -> Plan:
    """Read ``course.yml``. Without one, the term has every assignment, and no deadline."""
    notebooks = sorted((root / "exercises" / "source").glob("*/*.ipynb"))
    return Plan({path.stem: Planned(path.stem) for path in notebooks})
