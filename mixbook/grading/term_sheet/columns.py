"""One assignment's column of the term's sheet, as its grading folder now stands."""

from dataclasses import dataclass
from pathlib import Path

from mixbook.course import CourseError
from mixbook.grading.records.folder import read_results
from mixbook.grading.records.history import History
from mixbook.grading.records.results import Status
from mixbook.grading.records.store import Store
from mixbook.grading.records.term import Term, derive
from mixbook.grading.reports import lms
from mixbook.grading.reports.canvas_column import Exported, assignment_column
from mixbook.grading.reports.gradesheet import Grade
from mixbook.grading.reports.outline import read_outline


@dataclass(frozen=True)
class Column:
    """`grades` is by row of the folder. `excused` has the rows that Canvas's gradebook excuses."""

    name: str
    weight: float
    points: float
    term: Term
    grades: dict[str, Grade]
    excused: frozenset[str]
    stale: frozenset[str]

    def obstacle(self, key: str) -> str:
        """Say why work that came has no total."""
        grade = self.grades[key]
        if grade.status != Status.GRADED:
            return str(grade.status)
        return "not marked" if grade.manual is None else "lateness unknown"

    @property
    def ownerless(self) -> list[str]:
        """The rows whose work could be that of any student who seems to have none."""
        return [
            key
            for key, person in self.term.people.items()
            if person.possible_group
            or (
                key not in self.term.roster.rows
                and not person.may_be
                and (person.is_unknown or all(sent.sender.is_nameless for sent in person.sent))
            )
        ]


def read_column(root: Path, store: Store, weight: float) -> Column:
    """Read a folder with the marks that are now in it. The caller holds the lock."""
    if not store.state().finished:
        raise CourseError(f"grading in {store.out} has not finished; run mixbook grade again")
    term = derive(store, History.load(store))
    outline = read_outline(root, store.assignment).under(term.history.rules)
    grades, stale = {}, set()
    for result in read_results(store.out):
        grades[result.student.id] = Grade.of(result, outline)
        if any(part.mark.is_stale for part in result.parts):
            stale.add(result.student.id)
    finished = lms.totals(list(grades.values()), term, outline.total_max)
    header = assignment_column(term, outline, finished, Exported(store.records)).header
    excused = (key for key, row in term.roster.rows.items() if row.cells.get(header) == "EX")
    return Column(
        *(store.assignment, weight, outline.total_max, term, grades),
        *(frozenset(excused), frozenset(stale)),
    )
