"""Points, dropped tasks and late penalties follow course.yml, and stay with the folder."""

import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import date

import pytest
from bs4 import BeautifulSoup
from openpyxl import Workbook

from mixbook.grading.intake.late_table import read_late_table
from mixbook.grading.intake.times import moodle_time, nbgrader_time
from mixbook.grading.marking.server import create_app
from mixbook.grading.reports import pages, publish

NAME = "marginal-mixture"
POLICY = "time_zone: Asia/Seoul\nlate: {per_day: 10%, at_most: 50%, grace: 15 minutes}\n"
WORKSHEET = "Identifier,Full name,ID number,Status,Last modified (submission)\n"


def plan(desk, *lines, policy=POLICY):
    desk.plan(f"{policy}assignments:\n  {NAME}:\n" + "".join(f"    {each}\n" for each in lines))


def due(desk, *lines):
    plan(desk, "deadline: 2027-03-15 23:59", *lines)


def stamped(desk, **times):
    files = {f"submitted/{key}/{NAME}/{NAME}.ipynb": desk.notebook() for key in times}
    return files | {f"submitted/{k}/{NAME}/timestamp.txt": text for k, text in times.items()}


def moodle(name, number):
    return f"{name}_{number}_assignsubmission_file/hw.ipynb"


def test_new_points_scale_scores_and_marks_and_a_restored_task_has_its_own(desk):
    desk.grade({"ann.ipynb": desk.notebook("A proof."), "bo.ipynb": desk.notebook(code="held")})
    desk.mark("ann", 15)
    before, judged = desk.export(), len(desk.judged)
    plan(desk, "points: {proof: 40, line_2: 5}", "drop: [line_1]")
    rows = desk.export()
    assert "proof has 40 points instead of 20" in desk.said and "line_1 is dropped" in desk.said
    assert [rows["ann"][c] for c in ("proof", "total_score", "total_max")] == ["30", "95", "105"]
    assert "line_1" not in rows["ann"] and not rows["ann"]["notes"]
    assert (rows["bo"]["status"], rows["bo"]["total_score"]) == ("graded", "65")
    desk.grade({"cy.ipynb": desk.notebook(code="held")})
    assert "cy: 65/65" in desk.said
    desk.export("--drop", "cy")
    judged += 1
    plan(desk)
    assert desk.export() == before and len(desk.judged) == judged
    desk.mark("ann", 10)
    plan(desk, "points: {proof: 10}")
    assert desk.export()["ann"]["proof"] == "5"


def test_a_dropped_part_is_still_compared(desk):
    copied = (
        "Picture a tree whose levels are observations and whose branches carry component labels. "
        "Walking from root to leaf multiplies one factor per level, and gathering siblings "
        "bottom up collapses every fork into a single bracket, until only the trunk remains."
    )
    proofs = {"ann": copied, "bo": copied + " Done.", "cy": "No idea.", "di": "", "ed": "Trivial."}
    desk.grade({f"{name}.ipynb": desk.notebook(proof) for name, proof in proofs.items()})
    before = desk.rows("similarity.csv")
    assert [(row[0], row[1], row[4]) for row in before[1:]] == [("ann", "bo", "proof")]
    plan(desk, "drop: [proof]")
    assert "proof" not in desk.export()["ann"]
    assert desk.rows("similarity.csv") == before


def test_a_tab_that_shows_the_old_points_cannot_save(desk, root):
    desk.grade({"ann.ipynb": desk.notebook("A proof.")})
    client = create_app(root, desk.out, "t").test_client()
    client.get("/?token=t")
    page = f"/submissions/{desk.results()['ann'].submission}"

    def address():
        return BeautifulSoup(client.get(page).text, "html.parser").select_one(".boxes")[
            "data-address"
        ]

    empty, old = {"score": "", "extra_credit": "", "comment": ""}, address()
    body = {"seen": empty, "typed": empty | {"score": "18"}}
    plan(desk, "points: {proof: 40}")
    desk.export()
    assert client.put(old, json=body).status_code == 422
    assert "98 / 120" in client.put(address(), json=body).json["summary"]


def test_nbgraders_times_are_in_utc_and_each_day_begun_costs_its_share(desk):
    due(desk, "extensions: {Gus: 2027-03-17 23:59, nobody: 2027-03-20}")
    times = {
        "ann": "2027-03-15 15:14:59.500000 UTC",
        "bo": "2027-03-15 15:15:00.000000 UTC",
        "cy": "2027-03-17 00:15:00.000000 KST",
        "di": "2027-04-15 00:00:00",
        "ed": "2027-03-15 23:00:00.000000 XYZ",
        "gus": "2027-03-18 09:00:00.000000 +0900",
    }
    desk.grade(stamped(desk, **times))
    assert list(desk.column("days_late").values()) == ["0", "1", "2", "31", "", "1"]
    assert list(desk.column("total_score").values()) == ["80", "70", "60", "30", "", "70"]
    assert "extension for nobody" in desk.said
    assert [row[-1] for row in desk.rows("moodle.csv")[1:]] == ["80", "70", "60", "30", "70"]


@pytest.mark.parametrize(
    "text", ["2027-03-15 15:15:00.5 UTC", "2027-03-15 15:15:00 -0500", "2027-03-15 15:15:00"]
)
def test_a_timestamp_is_read_as_nbgrader_reads_it(text):
    from nbgrader.utils import parse_utc

    ours = nbgrader_time(text, "Asia/Seoul")
    assert (ours - ours.utcoffset()).replace(tzinfo=None) == parse_utc(text.replace("-0500", "EST"))


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday, 16 March 2027, 1:05 PM",
        "Tuesday, March 16, 2027, 1:05 PM",
        "Tuesday, 16 March 2027, 13:05",
        "화요일, 16 3월 2027, 1:05 PM",
        "2027년 3월 16일, 화요일, 오후 1:05",
        "2027년 3월 16일(화요일), 오후 1:05",
    ],
)
def test_moodles_spellings_of_a_time(text):
    assert moodle_time(text, "Asia/Seoul").isoformat() == "2027-03-16T13:05:00+09:00"


def test_canvas_work_that_is_late_has_no_total_until_the_instructor_says_how_late(desk):
    due(desk)
    desk.grade({"ann_LATE_11_901_a.ipynb": desk.notebook(), "bo_12_902_a.ipynb": desk.notebook()})
    assert desk.column("total_score") == {"ann_11": "", "bo_12": "80"}
    assert "how late they were: ann_11" in desk.said and len(desk.rows("canvas.csv")) == 3
    for value, total in (("2", "60"), ("2027-03-16 10:00", "70"), ("0", "80"), ("auto", "")):
        desk.export("--late", f"ann_11={value}")
        assert desk.export()["ann_11"]["total_score"] == total
    desk.export(
        "--late-table", desk.roster("Late work\n\nStudent;Days late\n11;1,5\nbo_12;-\nTotal;1,5\n")
    )
    assert desk.column("late_penalty") == {"ann_11": "20", "bo_12": "0"}
    for table, cause in (("ann_11,1\n11,2", "lines 2 and 3"), ("zed,1", "line 2"), ("11,-1", "-1")):
        desk.export("--late-table", desk.roster(f"student,days\n{table}"), status=1)
        assert cause in desk.said
    assert desk.export()["ann_11"]["total_score"] == "60"
    desk.grade({"ann_LATE_11_950_a.ipynb": desk.notebook(code="wrong")})
    assert desk.column("total_score")["ann_11"] == ""


def test_a_date_alone_in_a_workbook_is_not_the_start_of_that_day(tmp_path):
    book = Workbook()
    for row in (["학번", "제출 시각"], [2027001, date(2027, 3, 17)]):
        book.active.append(row)
    book.save(tmp_path / "late.xlsx")
    assert list(read_late_table(tmp_path / "late.xlsx")) == [(2, "2027001", "2027-03-17")]


def test_late_work_replaces_work_on_time_unless_it_is_the_same_or_the_instructor_chooses(desk):
    due(desk)
    desk.grade({f"{n}_{i}_90{i}_a.ipynb": desk.notebook(code="wrong") for n, i in ("a1", "b2")})
    again = {"a_LATE_1_911_a.ipynb": "right", "b_LATE_2_912_a.ipynb": "wrong"}
    desk.grade({name: desk.notebook(code=code) for name, code in again.items()})
    rows = desk.export("--late", "a_1=3")
    assert desk.column("total_score") == {"a_1": "50", "b_2": "70"}
    assert "--count a_1=1" in rows["a_1"]["notes"]
    assert desk.export("--count", "a_1=1")["a_1"]["total_score"] == "70"


def test_a_worksheet_dates_only_the_work_of_its_day(desk):
    due(desk)
    first = WORKSHEET + (
        'Participant 1,Ann A,1,Submitted for grading,"Monday, 15 March 2027, 11:59 PM"\n'
        'Participant 2,Bo B,2,Submitted - 1 day late,"Wednesday, 17 March 2027, 1:00 AM"\n'
        'Participant 3,Cy C,3,"Submitted - Extension granted until: Friday, 19 March 2027, '
        '9:00 AM","Thursday, 18 March 2027, 1:00 AM"\n'
    )
    work = {moodle(n, i): desk.notebook() for i, n in enumerate(("Ann A", "Bo B", "Cy C"), 1)}
    desk.grade(work)
    assert "Nothing says when" in desk.said
    desk.export(roster=first)
    assert desk.column("total_score") == {"1": "80", "2": "60", "3": "80"}
    desk.export(roster="id,name\n1,Ann A\n2,Bo B\n3,Cy C\n")
    assert desk.column("total_score") == {"1": "80", "2": "60", "3": "80"}
    desk.grade(desk.download(work | {moodle("Ann A", 1): desk.notebook(more=1)}, minute=9))
    assert desk.column("total_score") == {"1": "", "2": "60", "3": "80"}
    desk.export(roster=first.replace("Monday, 15", "Tuesday, 16"))
    assert desk.column("total_score") == {"1": "70", "2": "60", "3": "80"}
    assert desk.export("--count", "1=1")["1"]["total_score"] == "80"


def test_work_that_moodle_calls_late_or_dates_late_waits_for_its_time(desk):
    plan(desk, "deadline: 2026-03-01 01:00")
    with zipfile.ZipFile(download := desk.top / "old-moodle.zip", "w") as archive:
        for number, (name, hour) in enumerate((("Ann A", 0), ("Bo B", 9), ("Cy C", 0)), 1):
            member = zipfile.ZipInfo(moodle(name, number), (2026, 3, 1, hour, 0, 0))
            archive.writestr(member, desk.notebook())
    desk.grade(download)
    assert list(desk.column("total_score").values()) == ["80", "", "80"]
    desk.export(roster="Identifier,Full name,Status\nParticipant 3,Cy C,Submitted - 1 day late\n")
    assert desk.column("total_score")["Participant 3"] == ""


def test_the_date_of_a_download_makes_nobody_late(desk):
    plan(desk, "deadline: 2026-02-01")
    desk.grade({moodle("Ann A", 1): desk.notebook(), moodle("Bo B", 2): desk.notebook()})
    assert set(desk.column("total_score").values()) == {"80"}


def test_a_group_has_one_deadline_and_one_penalty(desk):
    due(desk, "extensions: {bo@example.org: 2027-03-17}")
    roster = "id,email,group\n1,ann@example.org,Team Red\n2,bo@example.org,Team Red\n"
    desk.grade({"Team Red.ipynb": desk.notebook()}, roster=roster)
    desk.export("--late", "Team Red=2027-03-18 12:00")
    assert desk.column("total_score") == {"1": "70", "2": "70"}


def test_a_clone_without_the_deadline_keeps_the_penalties(desk):
    due(desk)
    desk.grade(stamped(desk, ann="2027-03-16 12:00:00 UTC"))
    for text in ("", "assignments:\n  k-means:\n"):
        desk.plan(text)
        assert desk.export()["ann"]["total_score"] == "70" and "the folder keeps its" in desk.said
    due(desk, "late: {per_day: 0%}")
    row = desk.export()["ann"]
    assert row["total_score"] == "80" and "late_penalty" not in row
    assert "Late work loses nothing" in desk.said


def test_the_penalty_is_a_line_of_the_feedback_and_stops_at_zero(desk, monkeypatch):
    monkeypatch.setattr(publish, "feedback_page", pages.feedback_page)
    plan(desk, "deadline: 2027-03-15", policy="time_zone: UTC\nlate: {per_day: 30%}\n")
    desk.grade(stamped(desk, ann="2027-03-18 12:00:00 UTC"))
    page = BeautifulSoup((desk.out / "feedback/ann.html").read_text("utf-8"), "html.parser")
    line = " ".join(page.select_one("#late-penalty").text.split())
    assert line == "Late penalty (3 days late, 90% of the full points) −80"
    assert page.select_one(".total").text == "Total: 0 / 100"


def test_a_folder_of_format_2_is_raised_and_its_marks_know_their_points(desk):
    desk.grade({"ann.ipynb": desk.notebook("A proof.")})
    desk.mark("ann", 15)
    state, history = desk.out / f"verdicts/{NAME}.json", desk.out / "records/history.json"
    state.write_text(json.dumps(json.loads(state.read_bytes()) | {"format": 2}))
    old = json.loads(history.read_bytes())
    history.write_text(json.dumps({key: old[key] for key in ("batches", "roster")}))
    with closing(sqlite3.connect(desk.out / "gradebook.db")) as db:
        db.execute("ALTER TABLE mixbook_mark DROP COLUMN points")
    plan(desk, "points: {proof: 40}")
    assert desk.export()["ann"]["proof"] == "30"
    assert json.loads(state.read_bytes())["format"] == 3
