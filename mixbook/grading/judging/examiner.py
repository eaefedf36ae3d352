"""Judging one answer as it stands at one point of the replay."""

import threading
import warnings
import weakref
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from mixbook.assignments.hidden import Failure, judge, trials
from mixbook.grading.intake.attempts import Attempt
from mixbook.grading.judging.assignment import Assignment
from mixbook.grading.judging.code import Code, CodeCell
from mixbook.grading.judging.obstacles import Obstacle
from mixbook.grading.judging.proxies import Proxies
from mixbook.grading.judging.replay import Replay
from mixbook.grading.sandbox.confinement import Confinement
from mixbook.grading.sandbox.process import Process, Raised, Stopped

# A key's known mistakes run in this process, and some take the mean of nothing. Threads share the
# filters, so this one cannot be set around each call. A key's code has no module but "<string>".
warnings.filterwarnings("ignore", category=RuntimeWarning, module=r"<string>|numpy\.")


@dataclass(frozen=True)
class Finding:
    """How an answer failed at `position` of the replay, with the solutions `lent` to it.

    `lacked` is the name that it did not find, if that is how it failed.
    """

    failure: Failure
    obstacle: Obstacle | None
    position: int
    lent: tuple[str, ...] = ()
    lacked: str = ""


_this_thread = threading.local()


def _solutions(assignment: Assignment, confinement: Confinement) -> Replay:
    """Return the worker that lends solutions. It runs no student's code, so a thread keeps it."""
    if getattr(_this_thread, "purpose", None) != (assignment, confinement):
        cells = [assignment.setup, *(task.solution for task in assignment.key.values())]
        code = Code([CodeCell(cell) for cell in cells], assignment.key)
        replay = Replay(code, {}, Process(confinement))
        weakref.finalize(replay, replay.process.stop)
        _this_thread.purpose, _this_thread.replay = (assignment, confinement), replay
    return _this_thread.replay


class Examiner:
    """One attempt's workers. The student's code and the lent solutions never share a process."""

    def __init__(self, attempt: Attempt, assignment: Assignment, confinement: Confinement) -> None:
        self.attempt, self.key, self.seed = attempt, assignment.key, assignment.seed
        self.replay = Replay(attempt.code, attempt.helpers, Process(confinement))
        self._solutions = _solutions(assignment, confinement)
        self._seen: set[str] = set()

    def __enter__(self) -> "Examiner":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self.replay.process.stop()
        if error:  # it may be in the middle of a call
            self._solutions.process.stop()

    def answers(self, name: str, position: int, lent: Sequence[str]) -> Proxies:
        """Return an answer and those that it uses, as they stand at `position`."""
        if name in self._seen:  # the worker could have kept what the solution returned
            self.replay.process.stop()
            self._seen.clear()
        self.replay.advance(position)
        lender = None
        if lent:
            self._seen.update(lent)
            self._solutions.advance(len(self._solutions.code.cells))
            lender = Proxies(self._solutions.process, lent)
        return Proxies(self.replay.process, [name, *self.key[name].uses], lender)

    def examine(self, name: str, position: int, failed: Collection[str]) -> Finding | None:
        """Return None if the answer is right. `failed` names the answers known to be wrong."""
        # One fault costs one task, so an answer that calls earlier ones may pass with the wrong
        # ones replaced, with all of them replaced, or with the student's own.
        uses = tuple(self.key[name].uses)
        first, known = None, None
        for lent in dict.fromkeys([tuple(used for used in uses if used in failed), uses, ()]):
            if known and lent:  # more loans cannot mend it
                continue
            own_wrong = any(used in failed and used not in lent for used in uses)
            if not (finding := self._try(name, position, lent, follows=own_wrong)):
                return None
            first = first or finding
            if finding.failure.mistake and not own_wrong:  # it is surely this answer's own
                known = known or finding
            if finding.failure.fault in ("time", "missing"):
                break
        return known or first

    def _try(
        self, name: str, position: int, lent: tuple[str, ...], follows: bool
    ) -> Finding | None:
        """Judge once. With `follows`, it may be wrong in the way that wrong helpers make it."""
        answers = self.answers(name, position, lent)
        functions = dict(answers.functions) if follows else {}
        functions[name] = self.finished(name, answers.functions[name])
        failure = judge(self.key, name, functions, self.seed)
        if answers.stopped and not failure:
            return Finding(
                Failure(name, answers.stopped), Obstacle(answers.stopped), position, lent
            )
        if not failure:
            return None
        if answers.stopped:  # it was wrong before that, but not every input has been tried
            failure = Failure(name, failure.fault, failure.error)
        lacked = next((error.name for error in answers.errors if error.kind == "NameError"), "")
        return Finding(failure, self._obstacle(failure, answers, lent), position, lent, lacked)

    def finished(self, name: str, answer: Callable) -> Callable:
        """Let the solution take over once `answer` is stopped, to see if it was right till then."""

        def call(*arguments: Any) -> Any:
            try:
                return answer(*arguments)
            except Stopped:
                return next(trials(self.key, name, self.seed)).solution(*arguments)

        return call

    def _obstacle(self, failure: Failure, answers: Proxies, lent: Sequence[str]) -> Obstacle | None:
        """Return what kept a failing answer from running as it did for the student."""
        name, replay = failure.function, self.replay
        if failure.mistake:
            return None
        error = next((e for e in answers.errors if e.kind == failure.error), Raised("Exception"))
        if failure.fault == "missing" and not error.line:
            # A refused ``from scipy import *`` does not explain an answer that was never written.
            obstacle = replay.why_missing(name)
            return obstacle if obstacle and (obstacle.holds or name in replay.blocked) else None
        if error.kind == "NameError" and (obstacle := replay.why_missing(error.name)):
            return obstacle
        # The line is the worker's word, so it is quoted only if the student did write it.
        is_quoted = any(error.line in cell.text for cell in self.attempt.code.cells)
        obstacle = replay.why_raised(error, error.line if is_quoted else "")
        plot = Obstacle("plot") if answers.read_stand_in else None
        return obstacle or replay.why_stale([name], lent) or replay.why_unsure(name, lent) or plot
