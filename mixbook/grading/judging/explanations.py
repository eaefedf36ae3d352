"""Why a task was lost or held, for the instructor alone: it shows hidden inputs."""

import textwrap
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np

from mixbook.assignments.hidden import smallest_failure, trials
from mixbook.assignments.rules import changed_arguments
from mixbook.grading.intake.attempts import Attempt
from mixbook.grading.judging.assignment import Assignment
from mixbook.grading.judging.examiner import Examiner, Finding
from mixbook.grading.judging.obstacles import printable
from mixbook.grading.sandbox.confinement import Confinement
from mixbook.grading.sandbox.process import Raised

MOST_NUMBERS = 200  # in one array, beyond which its middle is left out


def _shown(label: str, value: Any) -> str:
    if isinstance(value, tuple):
        return "\n".join(_shown(f"{label}[{n}]", part) for n, part in enumerate(value))
    with np.printoptions(precision=10, threshold=MOST_NUMBERS, linewidth=88):
        text = repr(value[()].item() if isinstance(value, np.ndarray) and not value.ndim else value)
    return f"{label} = " + text.replace("\n", "\n" + " " * (len(label) + 3))


def _section(title: str, text: str) -> str:
    return f"{title}:\n{textwrap.indent(text, '    ')}"


def _exception(error: Raised) -> str:
    return "\n".join(filter(None, [error.line, f"{error.kind}: {error.message}"]))


def _counterexample(examiner: Examiner, finding: Finding) -> Iterator[str]:
    name = finding.failure.function
    answers = examiner.answers(name, finding.position, finding.lent)
    functions = answers.functions | {name: examiner.finished(name, answers.functions[name])}
    case = smallest_failure(examiner.key, name, functions, examiner.seed)
    if not case and answers.stopped:  # it is right until the call that does not return
        trial = next(trials(examiner.key, name, examiner.seed))
        arguments = dict(zip(trial.parameters, answers.last_arguments, strict=False))
        yield _section("It is stopped on", "\n".join(_shown(*pair) for pair in arguments.items()))
    if not case:
        return
    inputs = "\n".join(_shown(*pair) for pair in case.arguments.items())
    yield _section("The smallest input that fails", inputs)
    yield _section("The solution returns", _shown("result", case.expected))
    answers = examiner.answers(name, finding.position, finding.lent)
    after = deepcopy(case.arguments)
    with suppress(Exception):  # `answers` keeps what went wrong
        got = answers.functions[name](*after.values())
        words = "None, or something that is not made of real numbers"
        yield _section("The answer returns", words if got is None else _shown("result", got))
    if answers.errors:
        yield _section("The answer raises", _exception(answers.errors[0]))
    for position in changed_arguments([*case.arguments.values()], [*after.values()]):
        yield _section("It changes an argument to", _shown(*[*after.items()][position]))


def explain(
    attempt: Attempt, assignment: Assignment, confinement: Confinement, finding: Finding
) -> str:
    """Run a failing answer again, and describe what it does on the smallest input that fails."""
    name, obstacle = finding.failure.function, finding.obstacle
    if obstacle:
        parts = [f"{name} is {'held' if obstacle.holds else 'lost'}. It {obstacle.reason()}"]
    else:
        parts = [f"{name} is lost.", _section("The feedback", finding.failure.message("en"))]
    if finding.lent:
        parts.append(f"The solutions stand in for the student's {', '.join(finding.lent)}.")
    with Examiner(attempt, assignment, confinement) as examiner:
        if finding.failure.fault != "missing":
            parts += _counterexample(examiner, finding)
        examiner.replay.advance(finding.position)
        needed = attempt.code.needs([name], finding.lent)
        for step, error in examiner.replay.errors.items():
            if step in needed and attempt.code.is_own(step):
                parts.append(_section("A statement that it may need raises", _exception(error)))
    return printable("\n".join(parts))
