"""Opening a grading folder, reading its results and saving marks."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mixbook.course import CourseError
from mixbook.grading.records import migration, nbgrader_tables
from mixbook.grading.records.gradebook import Gradebook, transaction
from mixbook.grading.records.history import History
from mixbook.grading.records.results import Mark, Result, Status, Submission
from mixbook.grading.records.store import FORMAT, Store, graded_assignments, locked
from mixbook.grading.records.term import Record, Term, derive
from mixbook.grading.records.verdicts import load_verdict, with_points


def refresh(store: Store, history: History) -> Term:
    """Derive the class, and enter it in the gradebook in one step. The caller holds the lock."""
    term = derive(store, history)
    with transaction(store, writing=True) as gradebook:
        if not gradebook.has_tables:
            gradebook.add_tables()
            migration.copy_marks(gradebook, store.state().format_1)
        gradebook.record_points()
        gradebook.set_class(term)
    return term


def _is_current(store: Store) -> bool:
    if store.state().format < FORMAT or (store.out / "verdicts" / store.assignment).exists():
        return False
    with transaction(store) as gradebook:
        return gradebook.has_points


def prepare(store: Store) -> None:
    """Make a folder ready for a run, if it is new or older. The caller holds the lock."""
    if is_old := store.state().format == 1:
        migration.copy_records(store)
    elif store.state().format == 2:
        migration.from_format_2(store)
    store.hide_from_git()
    if not store.gradebook.exists():
        nbgrader_tables.create(store.gradebook)
    migration.clear_away(store)
    if is_old:
        refresh(store, History.load(store))


def open_folder(out: Path) -> Store:
    """Return the store of a folder that has been graded, after migrating it if need be."""
    names = graded_assignments(out)
    if len(names) != 1:
        raise CourseError(
            f"{out} holds no finished grading; name the --out folder of mixbook grade"
        )
    store = Store(out, names[0])
    if (state := store.state()).format > 1 and not state.runs:
        raise CourseError(f"grading in {out} has not finished; run mixbook grade again to resume")
    if not store.gradebook.is_file():
        raise CourseError(f"{store.gradebook} is missing; restore it or grade again")
    if not _is_current(store):
        with locked(out):
            prepare(store)
            refresh(store, History.load(store))
    return store


def assignment_of(out: Path) -> str:
    """Return the name of the assignment that a folder holds."""
    return open_folder(out).assignment


def _marked(result: Result, marks: dict[str, Mark]) -> Result:
    """Return a verdict's result with people's marks, and with the status that follows."""
    tasks = tuple(replace(each, mark=marks.get(each.name, Mark())) for each in result.tasks)
    written = tuple(replace(each, mark=marks.get(each.name, Mark())) for each in result.written)
    result = replace(result, tasks=tasks, written=written)
    notes = list(result.notes)
    for part in result.parts:
        if part.mark.is_stale:
            doubt = part.mark.doubt or "has changed since it was marked; the mark was kept"
            notes.append(f"{part.name} {doubt}")
        if part.mark.score is not None and not 0 <= part.mark.score <= part.points:
            notes.append(f"{part.name} was marked {part.mark.score:g} out of {part.points:g}")
    notes += ["flagged by the marker"] * result.is_flagged
    if held := [f"{task.name}: {task.held}" for task in tasks if task.score is None]:
        result = replace(result, status=Status.HELD, reason="\n".join(held))
    return replace(result, notes=tuple(notes))


def _result(store: Store, gradebook: Gradebook, record: Record) -> Result:
    if not (submission := record.submission):
        status, reason = record.status, record.reason
        return Result(record.student, status, reason, late=record.late, notes=record.notes)
    if not (verdict := load_verdict(store, submission)):
        raise CourseError(f"{record.student.id} has not been judged; run mixbook grade again")
    members = tuple(each.student for each in gradebook.sharing(submission))
    points = {name: part.points for name, part in gradebook.parts(submission).items()}
    judged = with_points(verdict.result, points)
    result = replace(
        judged,
        student=record.student,
        late=record.late,
        notes=(*record.notes, *judged.notes),
        days_late=record.days_late,
        penalty=record.penalty,
        submission=submission,
        is_flagged=gradebook.is_flagged(submission),
        members=members,
        counts=bool(members),
        group=record.group if len(members) > 1 else "",
    )
    return _marked(result, gradebook.marks(submission))


def _results(store: Store, records: list[Record]) -> Iterator[Result]:
    # A transaction stays open for only a few students, so that a slow reader holds up no marker.
    for start in range(0, len(records), 10):
        with transaction(store) as gradebook:
            some = [_result(store, gradebook, record) for record in records[start : start + 10]]
        yield from some


def read_results(out: Path) -> Iterator[Result]:
    """Return every student's result, by id, with the marks that are now in the gradebook.

    While a run is going on, the class is that of the last run that finished.
    """
    store = open_folder(out)
    with transaction(store) as gradebook:
        return _results(store, gradebook.records())


def read_result(out: Path, submission: str) -> Result:
    """Return the result of one submission, which need not count any longer."""
    store = open_folder(out)
    with transaction(store) as gradebook:
        if records := gradebook.sharing(submission):
            return _result(store, gradebook, records[0])
        student = gradebook.author(submission)
        result = _result(store, gradebook, Record(student, submission))
        now = gradebook.record(student.id)
    return replace(result, replaced_by=now.submission if now else "")


def as_handed_in(store: Store, result: Result) -> Result:
    """Return a result with all the parts that were judged, dropped or not, and without marks."""
    if not (verdict := result.submission and load_verdict(store, result.submission)):
        return result
    return replace(result, tasks=verdict.result.tasks, written=verdict.result.written)


def save_mark(out: Path, submission: str, part: str, mark: Mark) -> None:
    """Store a mark, which confirms it if it was stale. A run need not have finished."""
    if not all(map(math.isfinite, (mark.score or 0, mark.extra_credit))):
        raise CourseError("a mark must be a finite number")
    with transaction(open_folder(out), writing=True) as gradebook:
        gradebook.save_mark(submission, part, mark)


def set_flag(out: Path, submission: str, flagged: bool) -> None:
    """Raise or lower the marker's flag."""
    with transaction(open_folder(out), writing=True) as gradebook:
        gradebook.set_flag(submission, flagged)


def counted_submission(out: Path, student: str) -> tuple[str, Submission]:
    """Return the assignment's name and the work that counts for a student, as it is stored."""
    store = open_folder(out)
    with transaction(store) as gradebook:
        record = gradebook.record(student)
    if not record:
        raise CourseError(f"there is no student {student!r}; the ids are in {out / 'grades.csv'}")
    if not record.submission:
        raise CourseError(f"{student} has no graded work ({record.status}: {record.reason})")
    arrivals = {each.submission: each for _, each in History.load(store).arrivals()}
    if not (arrival := arrivals[record.submission]).is_whole(store):
        raise CourseError(f"{out} lacks the notebook of {student}; grade their download again")
    return store.assignment, arrival.opened(store, record.student)
