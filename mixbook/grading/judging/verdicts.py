"""From a student's programs to a verdict on each task."""

from collections.abc import Sequence
from dataclasses import replace

from mixbook.assignments.hidden import Failure, judge
from mixbook.grading.intake.attempts import Attempt
from mixbook.grading.judging.assignment import Assignment, squeeze
from mixbook.grading.judging.programs import Program
from mixbook.grading.judging.proxies import Proxies
from mixbook.grading.judging.statements import DEFINITION, Statement
from mixbook.grading.records.results import TaskResult
from mixbook.grading.sandbox.confinement import Confinement
from mixbook.grading.sandbox.process import Process

SHOWN_CHARACTERS = 50_000
# Such an answer may well have run on the student's own computer.
WORTH_A_LOOK = {
    "import": "needs a package other than NumPy",
    "syntax": "has a syntax error",
    "time": "ran out of time",
    "crash": "ended its process",
}


class Examiner:
    """Judges one attempt. The student's code and the lent solutions never share a process."""

    def __init__(self, assignment: Assignment, student: Process, solutions: Process) -> None:
        self.assignment, self.student, self.solutions = assignment, student, solutions
        self.fatal: set[Statement] = set()
        self.failed: set[str] = set()

    def _lender(self, names: Sequence[str]) -> Proxies:
        cells = ["import numpy as np", *(task.solution for task in self.assignment.key.values())]
        lender = Proxies(self.solutions, names)
        lender.load(Program(tuple(Statement(c, "other", frozenset()) for c in cells), ()), set())
        return lender

    def _judge(self, name: str, program: Program, lent: Sequence[str] = ()) -> Failure | None:
        key, broken = self.assignment.key, [s for s in program.statements if s.kind == "broken"]
        answers = Proxies(
            self.student, [name, *key[name].uses], self._lender(lent) if lent else None
        )
        answers.load(program.without(lent), self.fatal)
        failure = judge(key, name, answers.functions, self.assignment.seed)
        if failure is None:
            return None
        if failure.error == "Stopped":
            return Failure(name, answers.stopped)
        undefined = failure.fault == "missing" or failure.error == "NameError"
        if undefined and any(s.binds.isdisjoint(lent) for s in broken):
            return Failure(name, "syntax")
        if (undefined and answers.lacks_package) or failure.error == "ModuleNotFoundError":
            return Failure(name, "import")
        return failure

    def examine(self, name: str, readings: Sequence[Program]) -> tuple[Failure | None, Program]:
        """Return the verdict on a task, and the reading of the notebook that it is about."""
        # One fault costs one task, so an answer that calls earlier ones may pass with the wrong
        # ones replaced, with all of them replaced, or with the student's own.
        uses = tuple(self.assignment.key[name].uses)
        loans = dict.fromkeys([tuple(used for used in uses if used in self.failed), uses, ()])
        failures: list[Failure] = []
        for program in readings:
            for lent in loans:
                if not (failure := self._judge(name, program, lent)):
                    return None, program
                # With right helpers, a known mistake is surely this answer's own.
                is_sure = failure.mistake and lent == uses and program is readings[0]
                failures.insert(0 if is_sure else len(failures), failure)
                if failure.fault == "time" or not program.defines(name):
                    break
        self.failed.add(name)
        return failures[0], readings[0]


def _is_redefined(name: str, readings: Sequence[Program]) -> bool:
    versions = {s for s in readings[-1].statements if s.kind == "definition" and name in s.binds}
    return len(versions) > 1


def _shown(name: str, program: Program, assignment: Assignment) -> str:
    """Return the student's cells behind an answer, but for those of other answers."""
    cells = []
    for cell in program.cells:
        answers = assignment.key.keys() & DEFINITION.findall(cell)
        if squeeze(cell) not in assignment.given and (name in answers or not answers):
            cells.append(cell)
    return "\n\n".join(cells)[:SHOWN_CHARACTERS]


def judge_attempt(
    attempt: Attempt, assignment: Assignment, confinement: Confinement
) -> tuple[list[TaskResult], list[str]]:
    """Return the result of every task, and notes for the instructor."""
    tasks, notes = [], []
    with Process(confinement) as student, Process(confinement) as solutions:
        examiner = Examiner(assignment, student, solutions)
        for name, readings in attempt.readings.items():
            failure, program = examiner.examine(name, readings)
            points = assignment.points[name]
            result = TaskResult(name, points, points, code=_shown(name, program, assignment))
            if failure:
                mistake = failure.mistake.name if failure.mistake else ""
                feedback = failure.message(attempt.lang)
                result = replace(
                    result, automatic=0.0, fault=failure.fault, mistake=mistake, feedback=feedback
                )
            if result.fault in WORTH_A_LOOK:
                notes.append(f"{name} {WORTH_A_LOOK[result.fault]}")
            if _is_redefined(name, readings):
                notes.append(f"{name} is defined more than once, in different ways")
            tasks.append(result)
    return tasks, notes
