"""Joining a new batch of submissions to the class that a folder already holds."""

import filecmp
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mixbook.grading.records.gradebook import Marks, nbgrader_id
from mixbook.grading.records.results import Status, Student, Submission
from mixbook.grading.records.store import Store

CARRIED_OVER = "not among the latest submissions; the notebook handed in earlier was graded"


def _is_renamed(earlier: Student, notebook: Path, submission: Submission) -> bool:
    """Whether a roster has given a new id to a student who was graded under another."""
    if earlier.lms_id and submission.student.lms_id:
        return earlier.lms_id == submission.student.lms_id
    # The same bytes are not enough: a classmate may have handed in a copy.
    label = re.compile(rf"(?<![^\W_]){re.escape(earlier.id)}(?![^\W_])")
    return any(
        label.search(unicodedata.normalize("NFC", f"{name} {path}"))
        and filecmp.cmp(path, notebook, shallow=False)
        for name, path in submission.files
    )


def whole_class(submissions: Iterable[Submission], store: Store, marks: Marks) -> list[Submission]:
    """Return the batch and everyone graded earlier, so that late work can be graded alone."""
    latest = {submission.student.id: submission for submission in submissions}
    newcomers = [each for each in latest.values() if each.files and not marks.has(each.student)]
    for student in store.students():
        now = latest.get(student)
        if (now and (now.files or now.problem)) or not (verdict := store.load(student)):
            continue
        before = verdict.result
        copy = store.notebook("submitted", nbgrader_id(before.student))
        if not copy.is_file() or before.status not in (Status.GRADED, Status.FAILED):
            if not now:
                store.forget(student)
        elif heir := next((s for s in newcomers if _is_renamed(before.student, copy, s)), None):
            newcomers.remove(heir)
            store.save(replace(verdict, result=replace(before, student=heir.student), inputs=""))
            marks.rename(before.student, heir.student)
            store.forget(student)
            copy.unlink()
        else:
            person, files = now.student if now else before.student, ((copy.name, copy),)
            latest[student] = Submission(person, files, before.late, notes=(CARRIED_OVER,))
    return list(latest.values())
