"""Grading a class, and reading its results back."""

import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from mixbook.course import CourseError
from mixbook.grading.intake.attempts import Attempt, NotGraded, choose
from mixbook.grading.judging.assignment import Assignment, load_assignment, squeeze
from mixbook.grading.judging.verdicts import judge_attempt
from mixbook.grading.marking.marking_copy import marking_copy
from mixbook.grading.records.batches import whole_class
from mixbook.grading.records.gradebook import Marks, nbgrader_id, register
from mixbook.grading.records.results import Result, Status, Submission, WrittenAnswer
from mixbook.grading.records.store import Store, Verdict, locked, write_file
from mixbook.grading.sandbox.confinement import Confinement
from mixbook.grading.sandbox.process import GraderFault, Process


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _file_digest(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _require(confinement: Confinement) -> None:
    try:
        with Process(confinement) as process:
            process.start()
    except GraderFault as error:
        if not confinement.enabled:
            raise CourseError(f"cannot start Python for the students' code: {error}") from error
        raise CourseError(
            f"cannot confine the students' code: {error}\n"
            "On Debian or Ubuntu: sudo apt install bubblewrap (see docs/grading.md).\n"
            "To let their code run with your rights and your files, add --unconfined."
        ) from error


class Run:
    """One pass over a class. Only `judge` is called from other threads."""

    def __init__(
        self, paper: Assignment, store: Store, marks: Marks, confinement: Confinement
    ) -> None:
        self.paper, self.store, self.marks, self.confinement = paper, store, marks, confinement
        package = Path(__file__).parents[1]
        code = sorted([*package.glob("grading/**/*.py"), *package.glob("assignments/*.py")])
        settings = (confinement.enabled, confinement.seconds, sys.version, np.__version__)
        self.method = _digest(paper.digest, settings, *map(_file_digest, code))

    def inputs(self, submission: Submission) -> str:
        """Return a digest of everything on which a student's result depends."""
        files = [(name, _file_digest(path)) for name, path in submission.files]
        return _digest(self.method, replace(submission, files=()), files)

    def standing(self, submission: Submission, inputs: str) -> Result | None:
        """Return the stored result, if it is a grade that still holds."""
        student, verdict = submission.student, self.store.load(submission.student.id)
        if not verdict or verdict.inputs != inputs or verdict.result.status != Status.GRADED:
            return None
        copies = (self.store.notebook(s, nbgrader_id(student)) for s in ("submitted", "autograded"))
        return verdict.result if all(map(Path.exists, copies)) and self.marks.has(student) else None

    def judge(self, attempt: Attempt, result: Result) -> Result:
        """Fill in `result` by running the student's code."""
        try:
            tasks, notes = judge_attempt(attempt, self.paper, self.confinement)
        except (Exception, GraderFault) as error:  # one submission must not stop the class
            return _failed(result, error)
        written = []
        for name, cells in attempt.written.items():
            text = "\n\n".join(cell.text for cell in cells)
            written.append(
                WrittenAnswer(name, self.paper.points[name], None if cells else 0.0, text=text)
            )
        return replace(
            result, tasks=tuple(tasks), written=tuple(written), notes=(*result.notes, *notes)
        )

    def record(self, result: Result, inputs: str, attempt: Attempt | None = None) -> Result:
        """Store a result. The verdict goes last, so a run killed before it does the work again."""
        earlier = self.store.load(result.student.id)
        answers = earlier.answers if earlier else {}
        if attempt and result.status == Status.GRADED:
            try:
                notebook = marking_copy(self.paper, attempt, result)
            except Exception as error:
                return self.record(_failed(result, error), inputs)
            folder = nbgrader_id(result.student)
            write_file(self.store.notebook("submitted", folder), attempt.path.read_bytes())
            write_file(self.store.notebook("autograded", folder), json.dumps(notebook).encode())
            now = {task.name: _digest(task.code) for task in result.tasks}
            for name, cells in attempt.written.items():
                now[name] = _digest([(squeeze(cell.text), cell.pictures) for cell in cells])
            self.marks.enter(result, [name for name in answers if answers[name] != now.get(name)])
            answers = now
        self.store.save(Verdict(result, inputs, answers))
        return result

    def results(self, submissions: Iterable[Submission], jobs: int) -> Iterator[Result]:
        """Grade `jobs` submissions at a time, holding no more than that in memory."""
        running: dict[Future[Result], tuple[str, Attempt]] = {}

        def finished() -> Iterator[Result]:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield self.record(future.result(), *running.pop(future))

        with ThreadPoolExecutor(jobs) as pool:
            for submission in submissions:
                inputs = self.inputs(submission)
                if standing := self.standing(submission, inputs):
                    yield standing
                    continue
                result = Result(
                    submission.student, Status.GRADED, late=submission.late, notes=submission.notes
                )
                try:
                    attempt, notes = choose(submission, self.paper)
                except NotGraded as why:
                    yield self.record(replace(result, status=why.status, reason=str(why)), inputs)
                    continue
                except Exception as error:
                    yield self.record(_failed(result, error), inputs)
                    continue
                result = replace(result, lang=attempt.lang, notes=(*result.notes, *notes))
                running[pool.submit(self.judge, attempt, result)] = inputs, attempt
                if len(running) > jobs:
                    yield from finished()
            while running:
                yield from finished()


def _failed(result: Result, error: BaseException) -> Result:
    reason = f"the grader failed ({type(error).__name__}: {error}); grade again"
    return replace(result, status=Status.FAILED, reason=reason, tasks=(), written=())


def grade_class(
    root: Path,
    assignment: str,
    submissions: Iterable[Submission],
    out: Path,
    *,
    jobs: int | None = None,
    confinement: Confinement = Confinement(),  # noqa: B008 - it is frozen
    progress: Callable[[int, int, Result], None] | None = None,
) -> None:
    """Grade whatever `out` does not hold a current grade for.

    Parameters
    ----------
    root, assignment
        The course's folder and the assignment's name.
    submissions
        One for each student. The files are only read.
    out
        The folder for the gradebook, the verdicts and the notebooks.
    jobs
        How many to grade at once; by default, one for each core.
    confinement
        The limits on students' code.
    progress
        Called with the number done, the size of the class and each result.
    """
    paper, store = load_assignment(root, assignment), Store(out, assignment)
    confinement = replace(confinement, private=(*confinement.private, root, out))
    _require(confinement)
    with locked(out):
        if store.state().get("paper") != paper.digest or not (out / "gradebook.db").exists():
            store.set_state("", finished=False)
            register(out, paper)
        store.set_state(paper.digest, finished=False)
        (out / "source" / assignment).mkdir(parents=True, exist_ok=True)  # Formgrader lists these
        with closing(Marks(out, assignment)) as marks:
            everyone = whole_class(submissions, store, marks)
            results = Run(paper, store, marks, confinement).results(
                everyone, jobs or os.cpu_count() or 1
            )
            for done, result in enumerate(results, start=1):
                if progress:
                    progress(done, len(everyone), result)
        store.set_state(paper.digest, finished=True)


def graded_assignments(out: Path) -> list[str]:
    """Return the names of the assignments that have been graded into `out`."""
    return sorted(path.stem for path in (out / "verdicts").glob("*.json"))


def read_results(out: Path, assignment: str) -> Iterator[Result]:
    """Return every student's result, by id, with the marks and comments now in the gradebook."""
    store = Store(out, assignment)
    if not (state := store.state()):
        raise CourseError(f"{assignment} has not been graded into {out}")
    if not state["finished"]:
        raise CourseError(f"grading in {out} has not finished; run mixbook grade again to resume")
    return _marked_results(store)


def _marked_results(store: Store) -> Iterator[Result]:
    with closing(Marks(store.out, store.assignment)) as marks:
        for verdict in filter(None, map(store.load, store.students())):
            result = verdict.result
            yield marks.apply(result) if result.status == Status.GRADED else result
