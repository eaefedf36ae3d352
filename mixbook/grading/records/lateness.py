"""How late the work that counts was: from the instructor's word, or else from the LMS's times."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from mixbook.grading.intake.matching import Matcher
from mixbook.grading.intake.owners import Owner, is_anonymous, is_participant
from mixbook.grading.intake.roster import Roster, Row
from mixbook.grading.intake.times import moodle_extension, moodle_time, nbgrader_time
from mixbook.grading.records.attribution import Person
from mixbook.grading.records.history import History
from mixbook.grading.records.rules import Rules
from mixbook.grading.records.senders import Sent
from mixbook.grading.records.store import Store
from mixbook.grading.records.verdicts import Summary

LONGEST_DOWNLOAD = timedelta(hours=1)


@dataclass(frozen=True)
class Lateness:
    """`days` is None if the work is or may be late, by an unknown time. `note` then says why."""

    days: int | None = 0
    note: str = ""
    is_dated: bool = True


class Names:
    """Finds the rows that the instructor means by any id, a name or a group's name."""

    def __init__(self, people: Mapping[str, Person], roster: Roster, assignment: str) -> None:
        self.people, self.roster = people, roster
        rows = {
            key: roster.rows.get(key)
            or Row(key, each.student.name, key, lms_id=each.student.lms_id)
            for key, each in people.items()
        }
        self.matcher = Matcher(Roster(rows), assignment)

    def find(self, text: str) -> set[str]:
        """Return one student, a group's members, or nobody if the text could mean several."""
        if text in self.people:
            return {text}
        accounts = {key for key, each in self.people.items() if each.student.lms_id == text}
        keys = self.matcher.candidates(Owner(text)) or accounts
        return keys if len(keys) == 1 else self.matcher.group(text)


def _zip_date(sent: Sent) -> datetime | None:
    if not is_participant(sent.arrival.owner.lms_id):
        return None
    try:
        return datetime.strptime(str(sent.arrival.sequence), "%Y%m%d%H%M%S")
    except ValueError:
        return None


class Clock:
    """What a folder knows of its deadlines and times.

    Attributes
    ----------
    unused
        The extensions that name no one student or group.
    """

    def __init__(
        self,
        store: Store,
        history: History,
        rules: Rules,
        names: Names,
        summaries: Mapping[str, Summary],
    ) -> None:
        self.history, self.rules, self.summaries = history, rules, summaries
        self.zone, self.deadline = rules.time_zone, datetime.fromisoformat(rules.deadline)
        self.extensions: dict[str, list[datetime]] = defaultdict(list)
        self.unused = [student for student in rules.extensions if not names.find(student)]
        for student, time in rules.extensions.items():
            for key in names.find(student):
                self.extensions[key].append(datetime.fromisoformat(time))
        self.rows: dict[str, list[tuple[int, Row]]] = defaultdict(list)
        for batch, worksheet in history.read_worksheets(store):
            for row in worksheet.rows.values():
                self.rows[row.lms_id].append((batch, row))
        self.called_late = {row.lms_id for row in names.roster.rows.values() if row.late}
        dates: dict[int, list[datetime]] = defaultdict(list)
        for sent in (sent for person in names.people.values() for sent in person.sent):
            dates[sent.batch] += filter(None, [_zip_date(sent)])
        # Moodle's zip_writer.php dates the files by the download. Only older zips have others.
        self.dated_zips = {
            batch
            for batch, each in dates.items()
            if each and max(each) - min(each) > LONGEST_DOWNLOAD
        }

    def _versions(self, person: Person) -> list[list[Sent]]:
        """Return each different piece of work in order, with every time that it came."""
        versions = defaultdict(list)
        for sent in person.sent:
            notebook = self.summaries[sent.arrival.submission].notebook or sent.arrival.submission
            versions[notebook, sent.arrival.helpers].append(sent)
        return list(versions.values())

    def _own_deadline(self, people: Sequence[Person]) -> datetime:
        """Return the latest deadline of those who handed in one piece of work."""
        times: list[datetime | None] = []
        for student in (person.student for person in people):
            times += self.extensions.get(student.id, ())
            last = self.rows.get(student.lms_id, [])[-1:]
            times += (moodle_extension(row.status, self.zone) for _, row in last)
        return max([self.deadline, *filter(None, times)])

    def _worksheet_rows(self, person: Person, versions: list[list[Sent]]) -> Iterator[list[Row]]:
        """Yield, for each version, the rows that date it. A row dates only the work of its day."""
        rows = self.rows.get(person.student.lms_id, [])
        taken = {"", "-"}
        starts = [version[0].batch for version in versions]
        for start, end in zip(starts, [*starts[1:], len(self.history.batches) + 1], strict=True):
            fresh = [(batch, row) for batch, row in rows if row.submitted not in taken]
            found = [row for batch, row in fresh if start <= batch < end]
            found = found or [row for batch, row in fresh if batch < start][-1:]
            if found:
                taken |= {row.submitted for batch, row in rows if batch < start}
                taken.add(found[0].submitted)
            yield found

    def _by_worksheet(self, rows: Sequence[Row], deadline: datetime) -> Lateness:
        if not rows:
            return Lateness(None, "Moodle's worksheet is older than this work; give a new one")
        days = set()
        for row in rows:
            if not (time := moodle_time(row.submitted, self.zone)):
                return Lateness(None, f"the worksheet's time {row.submitted!r} cannot be read")
            days.add(self.rules.days_late(time, deadline))
        if len(days) > 1:
            times = " and ".join(dict.fromkeys(row.submitted for row in rows))
            return Lateness(None, f"the worksheets say {times}; grade a new download")
        assert time
        is_english = row.status.casefold().startswith("submitted")
        if is_english and deadline == self.deadline and row.late != (time > deadline):
            note = (
                f"Moodle calls this work {'late' if row.late else 'on time'} and course.yml does "
                f"not; its time, {row.submitted}, was read in the time zone {self.zone}"
            )
            return Lateness(days.pop(), note)
        return Lateness(days.pop())

    def _version(
        self, person: Person, version: list[Sent], rows: list[Row], deadline: datetime
    ) -> Lateness:
        arrivals, stated = [sent.arrival for sent in version], self.history.late
        if said := [stated[each.submission] for each in arrivals if each.submission in stated]:
            if isinstance(last := said[-1], int):
                return Lateness(last)
            return Lateness(self.rules.days_late(datetime.fromisoformat(last), deadline))
        if person.student.lms_id in self.rows:
            return self._by_worksheet(rows, deadline)
        if person.student.lms_id in self.called_late:
            return Lateness(None, "the worksheet says that it is late, but has no column of times")
        if stamps := [each.timestamp for each in arrivals if each.timestamp]:
            if times := list(filter(None, (nbgrader_time(each, self.zone) for each in stamps))):
                return Lateness(self.rules.days_late(min(times), deadline))
            return Lateness(None, f"the time {stamps[0]!r} in timestamp.txt cannot be read")
        owners = [each.owner for each in arrivals if not each.late]
        if any(each.lms_id.isdigit() or is_anonymous(each) for each in owners):
            return Lateness()  # Canvas would have said LATE
        if any(each.late for each in arrivals):
            return Lateness(None, "the download says that it is late, but not by how much")
        if version[0].batch in self.dated_zips and (date := _zip_date(version[0])):
            if self.rules.days_late(date.replace(tzinfo=ZoneInfo(self.zone)), deadline):
                return Lateness(
                    None,
                    f"Moodle's zip dates its file {date:%Y-%m-%d %H:%M}, on the server's clock; "
                    "give Moodle's worksheet as the roster",
                )
            return Lateness()
        return Lateness(is_dated=False)

    def lateness(self, person: Person, counted: Sent, sharing: Sequence[Person]) -> Lateness:
        """Return how late a student's work was. `sharing` is everyone for whom it counts."""
        versions, deadline = self._versions(person), self._own_deadline(sharing)
        place = next(i for i, version in enumerate(versions) if counted in version)
        found = [
            self._version(person, version, rows, deadline)
            for version, rows in zip(versions, self._worksheet_rows(person, versions), strict=True)
        ]
        now, key = found[place], person.student.id
        notes = [now.note] * bool(now.note)
        if now.days is None:
            notes = [f"no total until its lateness is known: {now.note}; or use --late {key}=DAYS"]
        in_time = [
            version[0].batch
            for version, each in zip(versions[:place], found, strict=False)
            if each.days == 0 and self.summaries[version[0].arrival.submission].notebook
        ]
        if now.days != 0 and in_time:
            notes.append(
                f"it replaced work that was on time; to count that, use --count {key}={in_time[-1]}"
            )
        return Lateness(now.days, "; ".join(notes), now.is_dated)
