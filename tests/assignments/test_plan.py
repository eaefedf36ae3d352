"""Reading ``course.yml``, and times as people type them."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from mixbook.course import CourseError
from mixbook.plan import LatePolicy, Planned, read_plan
from mixbook.times import read_time

SEOUL = "time_zone: Asia/Seoul\nassignments:\n  k-means:\n    "
NEW_YORK = SEOUL.replace("Asia/Seoul", "America/New_York")


def read(course, text):
    (course / "course.yml").write_text(text, encoding="utf-8")
    return read_plan(course)


@pytest.mark.parametrize("text", ["", "# nothing\n", "assignments:\nlate:\ntime_zone:\n"])
def test_an_empty_plan_is_the_whole_course(course, text):
    whole = {name: Planned(name) for name in ("k-means", "marginal-mixture")}
    assert read_plan(course).assignments == read(course, text).assignments == whole


def test_values_are_read_as_typed(course):
    plan = read(
        course,
        "Time Zone: asia/seoul\nlate: {per_day: 10%, at_most: 50 %, grace: 1h 15min}\n"
        "assignments:\n  k-means:\n    deadline: 2027-03-15T14:59Z\n    weight: 2.5\n"
        "    points: {assign: 015}\n    drop: fit, move-costs\n    late: {per_day: 20%}\n"
        "    extensions:\n      00123: 2027-03-20\n      no: 2027-03-20\n",
    )
    extended = datetime(2027, 3, 20, 14, 59, 59, tzinfo=UTC)
    assert plan.time_zone == "Asia/Seoul"
    assert plan.assignments["k-means"].deadline.isoformat() == "2027-03-15T23:59:00+09:00"
    assert plan.assignments["k-means"] == Planned(
        "k-means",
        {"assign": 15},
        {"fit", "move_costs"},
        2.5,
        datetime(2027, 3, 15, 14, 59, tzinfo=UTC),
        {"00123": extended, "no": extended},
        LatePolicy(0.2, 0.5, timedelta(minutes=75)),
    )


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("time_zone: Seoul", 1, "did you mean Asia/Seoul"),
        ("\nasignments:", 2, "did you mean assignments"),
        ("assignments:\n  kmeans:", 2, "did you mean k-means"),
        ("assignments:\n  k-means:\n  k-means:", 3, "already set on line 2"),
        ("assignments:\n\tk-means:", 2, "tab"),
        ("assignments:\n  - k-means", 1, "no dash"),
        ("assignments:\n  k-means:\n    deadline: 2027-03-15", 3, "no time zone"),
        ("late:\n  per_day: 0.1", 2, "percentage"),
        ("late:\n  per_day: 110%", 2, "percentage"),
        ("late:\n  grace: 15", 2, "15 minutes"),
        (SEOUL + "points:\n      asign: 3", 5, "did you mean assign"),
        (SEOUL + "points: {assign: -3}", 4, "not negative"),
        (SEOUL + "points: {assign: .nan}", 4, "number"),
        (SEOUL + "points: 50", 4, "name: value"),
        (SEOUL + "weight: 0", 3, "every weight"),
        (SEOUL + "weight: 40%\n  marginal-mixture:", 5, "percentage"),
        (SEOUL + "drop:\n      - fit\n      - fits", 6, "did you mean fit"),
        (
            SEOUL + "drop: assign update_centres fit candidates absorb move_costs update_medoids "
            "silhouettes",
            4,
            "every task",
        ),
        (SEOUL + "deadline: 23:59", 4, "2027-03-15 23:59"),
        (SEOUL + "deadline: 2027-02-30", 4, "range"),
        (SEOUL + "deadline: 3/4/2027", 4, "either number"),
        (SEOUL + "deadline: Friday 15 March 2027", 4, "Monday"),
        (SEOUL + "deadline: 2027-03-15 24:30", 4, "no such time"),
        (SEOUL + "deadline: 2027-03-15 midnight", 4, "24:00"),
        (SEOUL + "deadline: 2027-03-15 23:59 PST", 4, "KST"),
        (NEW_YORK + "deadline: 2027-03-14 02:30", 4, "skip"),
        (NEW_YORK + "deadline: 2027-11-07 01:30", 4, "twice"),
        (SEOUL + "extensions: {a: 2027-03-15}", 4, "needs a deadline"),
        (SEOUL + "deadline: 2027-03-15\n    extensions: {a: 2027-03-14}", 5, "before"),
    ],
)
def test_a_mistake_is_named_with_its_line(course, text, line, words):
    with pytest.raises(CourseError, match=f"^course.yml, line {line}: .*{words}"):
        read(course, text)


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d %H:%M",
        "%Y-%m-%dT%H:%M:%S%z",
        "%Y/%m/%d %I:%M %p",
        "%A, %d %B %Y, %I:%M %p %Z",
        "%a %b %d, %Y at %I.%M%p",
        "%Y년 %m월 %d일 %H시 %M분",
        "%Y. %m. %d. %p %I:%M",
    ],
)
def test_what_strftime_writes_is_read_back(form):
    for step in range(100):
        time = datetime(2027, 1, 1, tzinfo=ZoneInfo("Europe/Berlin")) + step * timedelta(
            minutes=5237
        )
        text = (
            time.strftime(form.encode("unicode-escape").decode()).encode().decode("unicode-escape")
        )
        assert read_time(text, "Europe/Berlin") == time


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("2027. 3. 15. 오후 11:59", "2027-03-15T23:59:00"),
        ("2027년 3월 15일(월) 오전 12시 30분", "2027-03-15T00:30:00"),
        ("15/3/2027 24:00", "2027-03-16T00:00:00"),
        ("March 15th, 2027, noon", "2027-03-15T12:00:00"),
        ("15 Sept 2027", "2027-09-15T23:59:59"),
    ],
)
def test_other_spellings_of_times(text, time):
    assert read_time(text, "Asia/Seoul").isoformat() == f"{time}+09:00"


def test_differences_count_the_hour_that_daylight_saving_takes():
    before, after = (read_time(f"2027-03-{day} 12:00", "America/New_York") for day in (13, 14))
    assert after - before == timedelta(hours=23)
