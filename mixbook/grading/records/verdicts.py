"""What the grader made of each submission. A verdict names no student and holds no mark."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from mixbook.grading.records.results import (
    Cell,
    Result,
    Status,
    Student,
    TaskResult,
    WrittenAnswer,
)
from mixbook.grading.records.store import Store, digest, read_json, write_json

NOBODY = Student("")


def scaled(score: float | None, old: float, new: float) -> float | None:
    """Return a score out of `old` points as the same share of `new` points."""
    if score is None or old == new:
        return score
    return round(score * new / old, 10) if old else 0.0


def with_points(result: Result, points: Mapping[str, float]) -> Result:
    """Return an unmarked result with only these parts, and with these points for them."""
    tasks = (
        replace(each, points=new, automatic=scaled(each.automatic, each.points, new))
        for each in result.tasks
        if (new := points.get(each.name)) is not None
    )
    written = (replace(a, points=points[a.name]) for a in result.written if a.name in points)
    dropped = tuple(f"{part.name} " for part in result.parts if part.name not in points)
    notes = (note for note in result.notes if not note.startswith(dropped))
    return replace(result, tasks=tuple(tasks), written=tuple(written), notes=tuple(notes))


class Change(NamedTuple):
    """An automatic score that came out differently after `run` finished runs."""

    part: str
    old: float | None
    new: float | None
    run: int


class Part(NamedTuple):
    """A task or written answer. `answer` is a digest of what a marker would look at."""

    points: float
    automatic: float | None
    answer: str
    is_written: bool


@dataclass(frozen=True)
class Summary:
    """A verdict without the student's text: small enough to keep for a whole class."""

    status: Status
    reason: str
    notebook: str
    is_blank: bool
    parts: dict[str, Part]
    changes: tuple[Change, ...]

    @property
    def answers(self) -> str:
        """A digest of all the answers."""
        return digest([part.answer for part in self.parts.values()])

    def with_points(self, points: Mapping[str, float]) -> "Summary":
        """Return the summary with only these parts, and with these points for them."""

        def score(name: str, value: float | None) -> float | None:
            judged = self.parts[name].points if name in self.parts else points[name]
            return scaled(value, judged, points[name])

        parts = {
            name: part._replace(points=points[name], automatic=score(name, part.automatic))
            for name, part in self.parts.items()
            if name in points
        }
        changes = (
            each._replace(old=score(each.part, each.old), new=score(each.part, each.new))
            for each in self.changes
            if each.part in points
        )
        return replace(self, parts=parts, changes=tuple(changes))


@dataclass(frozen=True)
class Verdict:
    """A result, and how it came about.

    Attributes
    ----------
    method
        A digest of the key, the limits and the grader.
    notebook
        The digest of the file that was judged, if one could be chosen.
    scores
        The last automatic scores that were reached, which outlast a failure of the grader.
    """

    result: Result
    method: str = ""
    notebook: str = ""
    is_blank: bool = False
    scores: dict[str, float | None] = field(default_factory=dict)
    changes: tuple[Change, ...] = ()

    def summary(self) -> Summary:
        """Return what is needed to tell which work counts, and whether a mark still fits it."""
        result, parts = self.result, {}
        for task in result.tasks:
            answer = digest(task.code.rstrip(), task.automatic)
            parts[task.name] = Part(task.points, task.automatic, answer, False)
        for proof in result.written:
            answer = digest([("".join(cell.text.split()), cell.pictures) for cell in proof.cells])
            parts[proof.name] = Part(proof.points, proof.score, answer, True)
        return Summary(
            result.status, result.reason, self.notebook, self.is_blank, parts, self.changes
        )

    def following(self, earlier: "Verdict | None", run: int) -> "Verdict":
        """Return this verdict with its differences from the one that it replaces."""
        old, changes = (earlier.scores, earlier.changes) if earlier else ({}, ())
        if self.result.status == Status.FAILED:
            return replace(self, scores=old, changes=changes)
        new = {part.name: part.score for part in self.result.parts}
        if earlier and (old or earlier.result.status != Status.FAILED):
            differing = (name for name in old | new if old.get(name) != new.get(name))
            changes += tuple(Change(name, old.get(name), new.get(name), run) for name in differing)
        return replace(self, scores=new, changes=changes)


def _path(store: Store, submission: str) -> Path:
    return store.records / "verdicts" / f"{submission}.json"


def _cells(cells: list[dict[str, Any]]) -> tuple[Cell, ...]:
    return tuple(
        Cell(each["is_code"], each["text"], each["grade_id"], tuple(map(tuple, each["pictures"])))
        for each in cells
    )


def _unmarked(part: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in part.items() if key != "mark"}


def load_verdict(store: Store, submission: str) -> Verdict | None:
    """Return a submission's verdict, if it has one."""
    if not (data := read_json(_path(store, submission), "delete it and grade again")):
        return None
    stored = data["result"]
    result = Result(
        *(NOBODY, Status(stored["status"]), stored["reason"], stored["lang"]),
        tasks=tuple(TaskResult(**task) for task in stored["tasks"]),
        written=tuple(
            WrittenAnswer(**each | {"cells": _cells(each["cells"])}) for each in stored["written"]
        ),
        notes=tuple(stored["notes"]),
        remarks=_cells(stored["remarks"]),
    )
    changes = tuple(Change(*each) for each in data["changes"])
    return Verdict(**data | {"result": result, "changes": changes})


def save_verdict(store: Store, submission: str, verdict: Verdict) -> None:
    """Keep a verdict."""
    data = asdict(verdict)
    whole = data["result"]
    data["result"] = {key: whole[key] for key in ("status", "reason", "lang", "notes", "remarks")}
    data["result"] |= {key: list(map(_unmarked, whole[key])) for key in ("tasks", "written")}
    write_json(_path(store, submission), data)
