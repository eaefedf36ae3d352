"""When work was handed in, as Moodle and nbgrader write it."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from mixbook.course import CourseError
from mixbook.plan import read_time

# mod/assign/gradingtable.php joins the parts of a worksheet's status with hyphens.
EXTENSION = re.compile(r"Extension granted until:? (.*?)(?: - |$)", re.IGNORECASE)


def moodle_time(text: str, zone: str) -> datetime | None:
    """Read a time of the worksheet, which is on the clock of whoever downloaded it."""
    # Moodle's Korean puts a Korean month into the English order: 16 3월 2027.
    text = re.sub(r"\b(\d\d?)일? (\d\d?)월 (\d{4})년?", r"\3-\2-\1", text)
    try:
        return read_time(text, zone)
    except CourseError:
        return None


def moodle_extension(status: str, zone: str) -> datetime | None:
    """Return the end of an extension that was granted in Moodle."""
    found = EXTENSION.search(status)
    return moodle_time(found[1], zone) if found else None


def nbgrader_time(text: str, zone: str) -> datetime | None:
    """Read a ``timestamp.txt``. As in nbgrader's ``parse_utc``, one with no zone is in UTC."""
    clock, _, name = text.rpartition(" ")
    try:
        if not name.isalpha() or name in ("UTC", "GMT"):
            time = datetime.fromisoformat(clock if name.isalpha() else text)
            return time if time.tzinfo else time.replace(tzinfo=ZoneInfo("UTC"))
        # CST is a different time in Chicago and in Shanghai, so only the course's own will do.
        local = datetime.fromisoformat(clock).replace(tzinfo=ZoneInfo(zone))
    except ValueError:
        return None
    return next((each for each in (local, local.replace(fold=1)) if each.tzname() == name), None)
