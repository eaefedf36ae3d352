"""Bringing a folder of an earlier format up to date.

Format 1 kept one notebook for each student. Format 2 lacks only the rules, and what follows them.
A kill at any point is safe. `copy_records` only adds files, until its last step changes the format.
`copy_marks` is part of one transaction. `clear_away` removes only what has been copied.
"""

import re
import shutil
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from mixbook.course import find_root
from mixbook.grading.intake.attempts import NotGraded, choose
from mixbook.grading.intake.owners import Owner
from mixbook.grading.judging.assignment import Assignment, load_assignment
from mixbook.grading.records.gradebook import Gradebook, transaction
from mixbook.grading.records.history import Arrival, History
from mixbook.grading.records.nbgrader_tables import nbgrader_id
from mixbook.grading.records.results import (
    Cell,
    Mark,
    Result,
    Status,
    Student,
    Submission,
    TaskResult,
    WrittenAnswer,
)
from mixbook.grading.records.store import (
    FORMAT,
    PRIVATE,
    State,
    Store,
    digest,
    read_json,
    write_file,
)
from mixbook.grading.records.verdicts import NOBODY, Verdict, save_verdict
from mixbook.grading.reports.outputs import STATE, Outputs

SOURCE = "graded by an earlier version"
# Notes that format 1 stored, and that now follow from the roster and the history.
DERIVED = re.compile(
    "not among the latest submissions|not matched to the roster|not in the roster"
    "|the file's name does not say|the submission .* may be this student's"
)
GRADES = """
    SELECT student_id, flagged, cell.name, max_score, cell_type = 'markdown', auto_score,
        manual_score, extra_credit, needs_manual_grade, manual_comment
    FROM submitted_assignment AS handed_in
    JOIN submitted_notebook AS notebook ON notebook.assignment_id = handed_in.id
    JOIN grade ON grade.notebook_id = notebook.id
    JOIN base_cell AS cell ON cell.id = grade.cell_id
    JOIN grade_cells ON grade_cells.id = cell.id
    JOIN base_cell AS answer ON answer.type = 'SolutionCell'
        AND answer.name IN (cell.name, cell.name || '-answer')
    LEFT JOIN comment ON comment.notebook_id = notebook.id AND comment.cell_id = answer.id
    ORDER BY grade.rowid
"""


def _from_gradebook(store: Store) -> dict[str, dict[str, Any]]:
    """Return results in the form of format 1's verdicts, with only what the gradebook holds.

    Format 1 overwrote a verdict when a file that it could not grade came later.
    """
    results: dict[str, dict[str, Any]] = defaultdict(lambda: {"tasks": [], "written": []})
    if store.gradebook.exists():
        with transaction(store) as gradebook:
            for student, _, name, points, is_written, score, *_ in gradebook.db.execute(GRADES):
                part = {"name": name, "score": score, "points": points}
                results[student]["written" if is_written else "tasks"].append(part)
    return results


def _graded(store: Store, assignment: Assignment, old: dict[str, Any], arrival: Arrival) -> Verdict:
    """Return a verdict with the old scores. Pictures and other prose come from the notebook."""
    try:
        attempt = choose(Submission(NOBODY, arrival.opened(store, NOBODY).files), assignment)[0]
    except NotGraded:
        attempt = None
    tasks = []
    for task in old["tasks"]:
        rest = {key: value for key, value in task.items() if key != "score"}
        tasks.append(TaskResult(automatic=task["score"], **rest))
    written = []
    for answer in old["written"]:
        found = attempt.written.get(answer["name"]) if attempt else None
        cells = tuple(found or [Cell(False, answer.get("text", ""))])
        is_blank = answer["score"] is not None
        written.append(WrittenAnswer(answer["name"], answer["points"], () if is_blank else cells))
    result = Result(
        *(NOBODY, Status.GRADED, "", old.get("lang", attempt.lang if attempt else "en")),
        tasks=tuple(tasks),
        written=tuple(written),
        notes=_notes(old),
        remarks=tuple(attempt.remarks) if attempt else (),
    )
    notebook = arrival.files[0][1] if arrival.files else arrival.submission
    return Verdict(result, "", notebook, bool(attempt and attempt.is_blank)).following(None, 0)


def _notes(old: dict[str, Any]) -> tuple[str, ...]:
    return tuple(note for note in old.get("notes", ()) if not DERIVED.match(note))


def _arrival(kind: str, student: Student, old: dict[str, Any]) -> Arrival:
    owner = Owner(student.id, student.name, student.lms_id)
    return Arrival(digest(kind, student.id), owner, late=old.get("late", False), is_migrated=True)


def _copy(store: Store, label: str) -> Path:
    return store.out / "submitted" / label / store.assignment / f"{store.assignment}.ipynb"


def copy_records(store: Store) -> None:
    """Write the history and the verdicts, and then raise the folder's format."""
    assignment = load_assignment(find_root(), store.assignment)
    paths = sorted((store.out / "verdicts" / store.assignment).glob("*.json"))
    stored = [read_json(path, "delete it and grade again")["result"] for path in paths]
    verdicts = {nbgrader_id(Student(**each["student"])): each for each in stored}
    entered, history = _from_gradebook(store), History()
    if (roster := store.out / STATE / "roster").exists():
        history.set_roster(store, store.keep(roster))
    listed = history.read_roster(store).rows
    graded, others, submissions = [], [], {}
    for label in sorted({*verdicts, *entered}):
        old = verdicts.get(label, {})
        student = Student(**old["student"]) if old else Student(label)
        status, copy = old.get("status"), _copy(store, label)
        is_recovered = status != Status.GRADED and label in entered
        if status == Status.GRADED or is_recovered:
            scores = entered[label] if is_recovered else old
            arrival = _arrival("graded", student, scores)
            if copy.is_file():
                arrival = replace(arrival, files=((copy.name, store.keep(copy)),))
            elif is_recovered:  # deleting the copy was the way to drop a student
                history.dropped[arrival.key] = 1
            save_verdict(store, arrival.submission, _graded(store, assignment, scores, arrival))
            graded.append(arrival)
            submissions[label] = arrival.submission
        is_in_roster = status == Status.MISSING and student.id in listed
        if old and status != Status.GRADED and not is_in_roster:
            others.append(_arrival("not graded", student, old))
            result = Result(NOBODY, Status(old["status"]), old["reason"], notes=_notes(old))
            save_verdict(store, others[-1].submission, Verdict(result))
    history.add(SOURCE, graded)
    history.add(SOURCE, others)
    history.save(store)
    if store.gradebook.exists():
        write_file(store.records / "format-1" / "gradebook.db", store.gradebook.read_bytes())
    ignore = store.out / ".gitignore"
    lines = ignore.read_bytes().splitlines() if ignore.exists() else []
    lines += [line for name in PRIVATE if (line := f"/{name}".encode()) not in lines]
    write_file(ignore, b"\n".join(lines) + b"\n")
    outputs = Outputs(store.out)
    for label in submissions:
        if _copy(store, label).is_file():
            outputs.adopt(_copy(store, label))
    store.set_state(State(finished=store.state().finished, runs=1, format_1=submissions))


def from_format_2(store: Store) -> None:
    """Raise the format, so that a version that would ignore penalties refuses the folder."""
    history = History.load(store)
    history.set_roster(store, history.roster)
    history.save(store)
    store.set_state(replace(store.state(), format=FORMAT))


def copy_marks(gradebook: Gradebook, submissions: dict[str, str]) -> None:
    """Add the marks in nbgrader's tables to the list of saved marks."""
    flagged = set()
    for student, flag, part, *_, score, extra, is_due, comment in gradebook.db.execute(
        GRADES
    ).fetchall():
        if submission := submissions.get(student):
            mark = Mark(score, extra or 0.0, comment or "", bool(is_due) and score is not None)
            if mark != Mark():
                gradebook.add_mark(submission, part, mark)
            flagged |= {submission} if flag else set()
    for submission in sorted(flagged):
        gradebook.add_flag(submission, True)


def clear_away(store: Store) -> None:
    """Remove the marking copies, and move the old verdicts beside the old gradebook."""
    old = store.out / "verdicts" / store.assignment
    if old.exists():
        for folder in (store.out / "autograded").glob(f"*/{store.assignment}"):
            (folder / f"{store.assignment}.ipynb").unlink(missing_ok=True)
        for top in (store.out / "autograded", store.out / "source"):
            if not any(path.is_file() for path in top.rglob("*")):
                shutil.rmtree(top, ignore_errors=True)
        (store.records / "format-1").mkdir(exist_ok=True)
        old.rename(store.records / "format-1" / "verdicts")
