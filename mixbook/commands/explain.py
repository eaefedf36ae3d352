"""``mixbook explain``: show the instructor why a student's task was lost or held."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mixbook.commands import grade
from mixbook.course import CourseError, find_root
from mixbook.grading.intake.attempts import NotGraded, choose
from mixbook.grading.judging.assignment import load_assignment
from mixbook.grading.judging.explanations import explain
from mixbook.grading.judging.obstacles import printable
from mixbook.grading.judging.verdicts import find_faults
from mixbook.grading.records.folder import counted_submission, open_folder
from mixbook.grading.records.history import History
from mixbook.grading.sandbox.process import GraderFault


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("out", type=Path, metavar="DIR", help="the --out folder of mixbook grade")
    add("student", metavar="STUDENT", help="the student's id, as in grades.csv")
    add("task", nargs="?", metavar="TASK", help="a function (default: all that are lost or held)")
    grade.add_sandbox_arguments(parser)


def run(arguments: Namespace) -> None:
    """Run the stored work again and print what goes wrong. Nothing is written."""
    root, task = find_root(), arguments.task
    name, submission = counted_submission(arguments.out, arguments.student)
    assignment = load_assignment(root, name)
    if task and task not in assignment.key:
        raise CourseError(
            f"{name} has no function {task!r}; choose from {', '.join(assignment.key)}"
        )
    rules = History.load(open_folder(arguments.out)).rules
    counting = rules.points if rules else assignment.points
    if task and task not in counting:
        print(f"{task} is dropped, so it does not count.")
        return
    confinement = grade.confinement_from(arguments, root, arguments.out)
    try:
        attempt, _ = choose(submission, assignment)
        findings = find_faults(attempt, assignment, confinement)
        chosen = [findings[each] for each in findings if each in counting and task in (None, each)]
        for finding in chosen:
            print(explain(attempt, assignment, confinement, finding), end="\n\n", flush=True)
    except NotGraded as why:
        raise CourseError(printable(f"the work is {why.status}: {why}")) from None
    except GraderFault as error:
        raise CourseError(f"cannot run the student's code: {error}; see docs/grading.md") from None
    if not chosen:
        print(f"{task or 'Every function that counts'} passes the hidden check.")
