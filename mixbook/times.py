"""Dates and times as people and learning platforms write them, in English or Korean."""

import re
import unicodedata
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from mixbook.course import CourseError

# Not the calendar module's names, which follow the computer's locale.
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
KOREAN_WEEKDAYS = "월화수목금토일"

WEEKDAY = re.compile(
    r"\b(mon|tue|wed|thu|fri|sat|sun)(?:day|s|sday|nesday|r|rs|rsday|urday)?\b\.?"
    rf"|\(?([{KOREAN_WEEKDAYS}])요일\)?|\(([{KOREAN_WEEKDAYS}])\)"
)
CLOCK = re.compile(
    r"(?:(?P<before>오전|오후|\b[ap]m) ?|(?<=\d)t)?(?<![\d:])(?P<hour>\d\d?)"
    r"(?:(?::|\.(?=\d\d ?[ap]\.?m))(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r"|시(?: ?(?P<korean_minute>\d\d?)분)?(?: ?(?P<korean_second>\d\d?)초)?|(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<after>[ap]\.?m\b\.?|오전|오후))?"
    r"(?: ?\(?(?:utc|gmt)?(?P<sign>[+-])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?\)?(?![\d./-])"
    r"| ?\(?(?P<zone>z|utc|gmt|[a-z]{1,3}t)\)?$)?"
)


def _day(words: str) -> date:
    """Read a date from which the time and the weekday have been removed."""
    words = re.sub(r"(?<=\d)(st|nd|rd|th)\b|\b(at|of)\b|[년일]|까지", " ", words)
    parts = re.findall(r"\d+월?|[^\s\d.,/()-]+", words)
    named = {
        part: number
        for part in parts
        for number, month in enumerate(MONTHS, start=1)
        if part.lstrip("0") == f"{number}월" or (len(part) > 2 and month.lower().startswith(part))
    }
    numbers = [part for part in parts if part not in named]
    years = [part for part in numbers if len(part) == 4]
    if len(parts) != 3 or len(years) != 1 or not all(map(str.isdecimal, numbers)):
        raise ValueError("write it like 2027-03-15 23:59")
    month, day = *named.values(), *(int(part) for part in numbers if part not in years)
    if not named and parts[0] not in years:
        if month != day and max(month, day) <= 12:
            raise ValueError("either number could be the month; write it like 2027-03-15")
        month, day = sorted((month, day))
    return date(int(years[0]), month, day)


def _since_midnight(clock: re.Match[str]) -> timedelta:
    hour = int(clock["hour"])
    minute = int(clock["minute"] or clock["korean_minute"] or 0)
    second = int(clock["second"] or clock["korean_second"] or 0)
    if half := clock["before"] or clock["after"]:
        is_afternoon = half.startswith(("p", "오후"))
        if hour > 12 and not is_afternoon or hour > 23:
            raise ValueError("there is no such time of day")
        hour = hour % 12 + 12 * is_afternoon
    if minute > 59 or second > 59 or (hour, minute, second) > (24, 0, 0):
        raise ValueError("there is no such time of day")
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _zone_at(local: datetime, clock: re.Match[str] | None, zone: str | None) -> tzinfo:
    """Return the offset from UTC that a time states, or else that `zone` has at that time."""
    stated = (clock and clock["zone"] or "").upper()
    if clock and clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        return timezone(-offset if clock["sign"] == "-" else offset)
    if stated in ("Z", "UTC", "GMT"):
        return UTC
    if zone is None:
        raise ValueError("it has no time zone; add a line such as time_zone: Asia/Seoul")
    readings = [local.replace(tzinfo=ZoneInfo(zone), fold=fold) for fold in (0, 1)]
    if readings[0].timestamp() > readings[1].timestamp():
        raise ValueError(f"the clocks of {zone} skip it when daylight saving begins")
    offsets = {
        each.utcoffset() or timedelta() for each in readings if stated in ("", each.tzname())
    }
    if not offsets:
        raise ValueError(f"the time in {zone} is then {readings[0].tzname()}, not {stated}")
    if len(offsets) > 1:
        raise ValueError(
            f"it comes twice in {zone} when daylight saving ends; "
            f"add {readings[0]:%z} for the first or {readings[1]:%z} for the second"
        )
    return timezone(offsets.pop())


def read_time(text: str, zone: str | None) -> datetime:
    """Read a time, which is in the time zone `zone` unless it states its own offset.

    A date alone means the last second of that day. The result has a fixed offset from UTC, so
    that the difference of two results is the time that passed, whatever the clocks did.

    Raises
    ------
    CourseError
        If `text` is no time, or could be either of two.
    """
    words = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    words = re.sub(r"(?:\b12(?::00)? ?)?(?:\bnoon\b|정오)", "12:00", words)
    weekday = WEEKDAY.search(words)
    words = WEEKDAY.sub(" ", words).strip()
    clock = CLOCK.search(words)
    try:
        if re.search("midnight|자정", words):
            raise ValueError("midnight could begin or end the day; write 00:00 or 24:00")
        day = _day(CLOCK.sub(" ", words, count=1))
        actual = WEEKDAYS[day.weekday()]
        names = actual[:3].lower(), KOREAN_WEEKDAYS[day.weekday()]
        if weekday and not set(weekday.groups()).intersection(names):
            raise ValueError(f"that day is a {actual}")
        elapsed = _since_midnight(clock) if clock else timedelta(days=1, seconds=-1)
        local = datetime(day.year, day.month, day.day) + elapsed
        return local.replace(tzinfo=_zone_at(local, clock, zone))
    except (ValueError, OverflowError) as error:
        raise CourseError(f"cannot use the time {text.strip()!r}: {error}") from error
