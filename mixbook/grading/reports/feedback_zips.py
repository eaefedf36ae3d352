"""The zips in which Canvas and Moodle take a whole class's feedback."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from mixbook.grading.records.results import Result, Student
from mixbook.grading.records.term import Term
from mixbook.grading.reports.addresses import Address, addresses, system_of
from mixbook.grading.reports.gradesheet import Grade
from mixbook.grading.reports.outputs import Outputs

SYSTEMS = {
    "canvas": "Canvas's Re-Upload Submissions",
    "moodle": "Moodle's Upload multiple feedback files in a zip",
}


class FeedbackZips:
    """Is shown each result once its page is in ``feedback/``, and then writes the zips."""

    def __init__(self, term: Term, assignment: str) -> None:
        senders = (sent.arrival.owner for person in term.people.values() for sent in person.sent)
        systems = sorted(set(map(system_of, senders)) - {""})
        self.addresses = {system: addresses(term, assignment, system) for system in systems}
        self.handed_in = {key for key, person in term.people.items() if person.sent}
        everywhere = (each for found in self.addresses.values() for each in found)
        self.in_groups = {key for each in everywhere if each.group for key in each.students}
        self.nameless: dict[str, Result] = {}
        self.unfinished: set[str] = set()

    def add(self, result: Result, grade: Grade) -> None:
        """Take note of one student's result."""
        key = result.student.id
        if key in self.in_groups:
            self.nameless[key] = replace(
                result, student=Student(""), notes=(), members=(), group=""
            )
        is_in_doubt = any(part.mark.is_stale for part in result.parts)
        if result.parts and (grade.total is None or is_in_doubt):
            self.unfinished.add(key)

    def _page(self, outputs: Outputs, address: Address, render: Callable[[Result], str]) -> bytes:
        """Return an address's page, or nothing if those who would read it have different ones."""
        if not address.group:
            return (outputs.out / "feedback" / f"{min(address.students)}.html").read_bytes()
        first, *others = (self.nameless[key] for key in address.students)
        if any(other != first for other in others):
            return b""
        return render(replace(first, student=Student(address.group))).encode(errors="replace")

    def write(self, outputs: Outputs, render: Callable[[Result], str]) -> Iterator[str]:
        """Write a zip for each system from which work came, and yield what to say of them."""
        reached: set[str] = set()
        for system, found in self.addresses.items():
            if not found:
                continue
            name, own = f"{system}-feedback.zip", set[str]()
            with outputs.replacing(name) as draft, ZipFile(draft, "w") as archive:
                for address in found:
                    if page := self._page(outputs, address, render):
                        # ZipInfo has a fixed date, so the same marks give the same bytes.
                        member = ZipInfo(address.name)
                        member.external_attr = 0o100644 << 16
                        archive.writestr(member, page, ZIP_DEFLATED)
                        own |= address.reached
            reached |= own
            waiting = len(own & self.unfinished)
            yield f"{name} is for {SYSTEMS[system]}. Students in it: {len(own)}." + (
                f" Not fully marked yet: {waiting}, so mark before you upload." if waiting else ""
            )
        if self.addresses and (left := sorted(self.handed_in - reached)):
            yield (
                "In no feedback zip, since no upload from their own account can carry their page; "
                f"return it from feedback/: {', '.join(left)}."
            )
