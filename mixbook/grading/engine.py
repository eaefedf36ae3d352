"""Grading a class: keep the batch, judge what has no current verdict, and derive the class."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mixbook.grading.intake.attempts import Attempt, NotGraded, choose
from mixbook.grading.judging.assignment import Assignment, load_assignment
from mixbook.grading.judging.verdicts import judge_attempt
from mixbook.grading.records.attribution import people_of
from mixbook.grading.records.folder import prepare, refresh
from mixbook.grading.records.history import Arrival, History
from mixbook.grading.records.results import Result, Status, Student, Submission, WrittenAnswer
from mixbook.grading.records.store import Store, digest, file_digest, locked
from mixbook.grading.records.term import Term
from mixbook.grading.records.verdicts import (
    NOBODY,
    Verdict,
    load_verdict,
    save_verdict,
    with_points,
)
from mixbook.grading.sandbox.confinement import Confinement
from mixbook.grading.sandbox.process import GraderFault

# The code on which a verdict depends.
GRADER = ("assignments", "grading/intake", "grading/judging", "grading/sandbox")


def _method(assignment: Assignment, confinement: Confinement) -> str:
    package = Path(__file__).parents[1]
    code = sorted(path for folder in GRADER for path in (package / folder).rglob("*.py"))
    settings = (confinement.sandbox.version, confinement.seconds, sys.version, np.__version__)
    return digest(assignment.digest, settings, *map(file_digest, code))


def _failed(error: BaseException) -> Result:
    reason = f"the grader failed ({type(error).__name__}: {error}); grade again"
    return Result(NOBODY, Status.FAILED, reason)


@dataclass(frozen=True)
class Judge:
    """Reaches verdicts by one method. Only `_run` is called from other threads."""

    assignment: Assignment
    store: Store
    confinement: Confinement
    method: str

    def is_due(self, arrival: Arrival) -> bool:
        """Whether a submission lacks a verdict by this method, and can be given one."""
        if not (verdict := load_verdict(self.store, arrival.submission)):
            return True
        is_current = verdict.method == self.method and verdict.result.status != Status.FAILED
        return not is_current and arrival.is_whole(self.store)

    def _run(self, attempt: Attempt, notes: Sequence[str]) -> Verdict:
        try:
            tasks, more = judge_attempt(attempt, self.assignment, self.confinement)
        except (Exception, GraderFault) as error:  # one submission must not stop the class
            result = _failed(error)
        else:
            points = self.assignment.points
            result = Result(
                *(NOBODY, Status.GRADED, "", attempt.lang),
                tasks=tuple(tasks),
                written=tuple(
                    WrittenAnswer(name, points[name], tuple(cells))
                    for name, cells in attempt.written.items()
                ),
                notes=(*notes, *more),
                remarks=tuple(attempt.remarks),
            )
        return Verdict(result, self.method, file_digest(attempt.path), attempt.is_blank)

    def verdicts(self, arrivals: Iterable[Arrival], jobs: int) -> Iterator[tuple[Arrival, Verdict]]:
        """Judge `jobs` submissions at a time, holding no more than that in memory."""
        running: dict[Future[Verdict], Arrival] = {}

        def finished() -> Iterator[tuple[Arrival, Verdict]]:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

        with ThreadPoolExecutor(jobs) as pool:
            for arrival in arrivals:
                try:
                    attempt, notes = choose(arrival.opened(self.store, NOBODY), self.assignment)
                except NotGraded as why:
                    yield arrival, Verdict(Result(NOBODY, why.status, str(why)), self.method)
                except Exception as error:
                    yield arrival, Verdict(_failed(error), self.method)
                else:
                    running[pool.submit(self._run, attempt, notes)] = arrival
                if len(running) > jobs:
                    yield from finished()
            while running:
                yield from finished()


def _labels(store: Store, history: History) -> dict[str, str]:
    """Return what to call each submission in the lines of progress."""
    owners: dict[str, dict[str, str]] = defaultdict(dict)
    for key, person in people_of(store, history).items():
        for sent in person.sent:
            owners[sent.arrival.submission][key] = person.group or key
    labels = {}
    for _, arrival in history.arrivals():
        found = owners[arrival.submission] or {arrival.owner.label: ""}
        label = ", ".join(dict.fromkeys(found.values() if len(found) > 1 else found))
        kept = " (the copy that an earlier version kept)" * arrival.is_migrated
        labels[arrival.submission] = label + kept
    return labels


def grade_class(
    root: Path,
    name: str,
    submissions: Iterable[Submission],
    out: Path,
    *,
    source: str = "",
    amend: Callable[[Store, History], None] | None = None,
    jobs: int | None = None,
    confinement: Confinement | None = None,
    progress: Callable[[int, int, Result], None] | None = None,
) -> Term:
    """Add a batch to `out`, and judge all its work that has no verdict by the present key.

    Parameters
    ----------
    root, name
        The course's folder and the assignment's name.
    submissions
        The batch. Its files are only read.
    out
        The grading folder.
    source
        The name of the download, for the reports.
    amend
        Called to change the history, as by a new roster, before it is stored with the batch.
    jobs
        How many to judge at once; by default, one for each core.
    confinement
        The sandbox and its limits; by default, the quickest sandbox that works here.
    progress
        Called with the number judged, the number to judge and each unmarked result, whose
        student is only a label.
    """
    assignment, store = load_assignment(root, name), Store(out, name)
    confinement = confinement or Confinement()
    confinement = replace(confinement, private=(*confinement.private, root, out))
    with locked(out):
        prepare(store)
        history, state = History.load(store), store.state()
        history.add(source, (Arrival.kept(store, each) for each in submissions))
        if amend:
            amend(store, history)
        store.set_state(replace(state, finished=False))
        history.save(store)

        judge = Judge(assignment, store, confinement, _method(assignment, confinement))
        kept = {a.submission: a for n, a in history.arrivals() if not history.is_dropped(n, a)}
        due, labels = list(filter(judge.is_due, kept.values())), _labels(store, history)
        verdicts = judge.verdicts(due, jobs or os.cpu_count() or 1)
        for done, (arrival, verdict) in enumerate(verdicts, start=1):
            earlier = load_verdict(store, arrival.submission)
            save_verdict(store, arrival.submission, verdict.following(earlier, state.runs))
            if progress:
                student = Student(labels[arrival.submission])
                result = replace(verdict.result, student=student)
                rules = history.rules
                progress(done, len(due), with_points(result, rules.points) if rules else result)
        term = refresh(store, history)
        store.set_state(replace(state, finished=True, runs=state.runs + 1))
    return term
