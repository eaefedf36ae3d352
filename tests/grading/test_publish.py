"""The reports, from made-up results."""

import csv
from dataclasses import replace

import pytest
from openpyxl import load_workbook

from mixbook.grading.intake.roster import Roster, read_roster
from mixbook.grading.records.results import (
    Cell,
    Mark,
    Result,
    Status,
    Student,
    TaskResult,
    WrittenAnswer,
)
from mixbook.grading.records.store import Store
from mixbook.grading.records.term import Term
from mixbook.grading.reports.publish import publish

NAME = "marginal-mixture"
POINTS = {"line_1": 10, "line_2": 10, "line_3": 5}
POINTS |= {"labelling_terms": 15, "mixture_moments": 20, "projected_density": 20}


def graded(student, mark=None, wrong=(), **more):
    tasks = tuple(
        TaskResult(name, 0, points, "value", "order-ignored", "A hint.", "x < 1")
        if name in wrong
        else TaskResult(name, points, points)
        for name, points in POINTS.items()
    )
    written = (WrittenAnswer("proof", 20, (Cell(False, "A proof."),), Mark(mark)),)
    return Result(student, Status.GRADED, tasks=tasks, written=written, **more)


CLASS = [
    graded(Student("001", "김가상", "7"), 12.5, ["line_1"], lang="ko", late=True),
    graded(Student("002", "Sample, Ann", "8"), None, ["line_1", "line_3"]),
    graded(Student("003", "Zero Sample", "9"), 0, POINTS),
    Result(Student("004", "Absent Sample", "10"), Status.MISSING, "nothing was handed in"),
]


@pytest.fixture
def write(root, tmp_path):
    def run(results, roster=None):
        if roster:
            (tmp_path / "roster.csv").write_text(roster, "utf-8")
        term = Term(roster=read_roster(tmp_path / "roster.csv") if roster else Roster())
        publish(root, Store(tmp_path / "out", NAME), term, iter(results))
        return tmp_path / "out"

    return run


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_grades_are_empty_and_never_zero_where_there_is_none(write):
    out = write(CLASS)
    assert (out / "grades.csv").read_bytes().decode().split("\r\n") == [
        "\ufeffstudent,name,status,auto_score,auto_max,manual_score,manual_max,total_score,"
        f"total_max,{','.join(POINTS)},proof,late,reason,notes",
        "001,김가상,graded,70,80,12.5,20,82.5,100,0,10,5,15,20,20,12.5,yes,,",
        '002,"Sample, Ann",graded,65,80,,20,,100,0,10,0,15,20,20,,,,',
        "003,Zero Sample,graded,0,80,0,20,0,100,0,0,0,0,0,0,0,,,",
        "004,Absent Sample,missing,,80,,20,,100,,,,,,,,,nothing was handed in,",
        "",
    ]
    sheet = list(load_workbook(out / "grades.xlsx").active.values)
    assert sheet[1][:4] == ("001", "김가상", "graded", 70) and sheet[4][3] is None


@pytest.mark.parametrize(
    "name, cell",
    [("=1+1", "'=1+1"), ("\t@SUM(1)", "'@SUM(1)"), ("-A", "'-A"), ("A;+1", "A;'+1")],
)
def test_names_stay_text_in_every_table(write, name, cell):
    out = write([graded(Student("x", name, "Participant 7"), 1)], "id\nx\n")
    for table in ("grades", "canvas", "moodle", "moodle-worksheet"):
        assert cell in rows(out / f"{table}.csv")[-1]
    typed = load_workbook(out / "grades.xlsx").active["B2"]
    assert (typed.value, typed.data_type) == (name, "s")


def test_canvas_lists_only_totals_under_the_gradebooks_own_column(write):
    roster = "Student,ID,SIS User ID,SIS Login ID,Section,HW 1: Marginal mixture (55),Quiz (56)\n"
    out = write(CLASS, roster + "김가상,7,001,kim,A,,\nZero Sample,9,003,zero,B,,\n")
    assert rows(out / "canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW 1: Marginal mixture (55)"],
        ["Points Possible", "", "", "", "", "100"],
        ["김가상", "7", "001", "kim", "A", "82.5"],
        ["Zero Sample", "9", "003", "zero", "B", "0"],
    ]


def test_canvas_is_not_left_to_choose_between_namesakes(write):
    twins = [graded(Student(key, "Ann Sample"), 1) for key in ("s1", "s2")]
    table = rows(write(twins, "id,name\ns1,Ann Sample\ns2,Ann Sample\n") / "canvas.csv")
    assert [row[:3] for row in table[2:]] == [[f"Ann Sample ({s})", "", s] for s in ("s1", "s2")]


def test_one_account_never_gets_two_grades(write):
    twice = [graded(Student("001", "Ann", "7"), 1), graded(Student("ann_7", "ann", "7"), 2)]
    out = write(twice, "id\n001\n")
    assert [row[1:3] for row in rows(out / "canvas.csv")[2:]] == [["7", "001"]]


def test_moodle_gets_no_user_that_it_would_not_know(write):
    results = [
        graded(Student("001", "Ann Sample", "Participant 7"), 10),
        graded(Student("Bob Sample_8", "Bob Sample", "Participant 8"), 20),
    ]
    out = write(
        results, "First name,Last name,ID number,Email address\nAnn,Sample,001,a@example.org"
    )
    assert rows(out / "moodle.csv")[1:] == [["001", "", "a@example.org", "Ann Sample", "90"]]
    assert rows(out / "moodle-worksheet.csv") == [
        ["Identifier", "Full name", "Grade", "Last modified (grade)"],
        ["Participant 7", "Ann Sample", "90", ""],
        ["Participant 8", "Bob Sample", "100", ""],
    ]
    assert [row[1] for row in rows(out / "canvas.csv")[2:]] == [""]  # no participant id as an ID


def test_a_worksheet_is_answered_in_its_own_words(write):
    roster = "식별자,이름,아이디,성적,최종 수정 (성적)\n참여자 7,김가상,kim,,2026-03-01 10:00\n"
    out = write([graded(Student("kim", "김가상", "Participant 7"), 10)], roster)
    assert rows(out / "moodle-worksheet.csv") == [
        ["식별자", "Full name", "성적", "최종 수정 (성적)"],
        ["참여자 7", "김가상", "90", "2026-03-01 10:00"],
    ]


def test_an_edited_report_is_kept_and_an_untouched_one_is_not(write, capsys):
    out = write(CLASS)
    write(CLASS[:3])
    assert not (out / "edited").exists() and not (out / "feedback/004.html").exists()
    for number in (1, 2):
        (out / "grades.csv").write_text(f"my edit {number}")
        write(CLASS)
        assert f"grades-{number}.csv" in capsys.readouterr().err
    assert [path.read_text() for path in sorted(out.glob("edited/*"))] == ["my edit 1", "my edit 2"]
    assert len(rows(out / "grades.csv")) == 5
    assert "grades-2.csv" in (out / "report.html").read_text("utf-8")


def test_an_interrupted_run_leaves_whole_reports_that_are_still_ours(write):
    def interrupted():
        yield replace(CLASS[0], late=False)
        raise KeyboardInterrupt

    out = write(CLASS)
    before = (out / "grades.csv").read_bytes()
    with pytest.raises(KeyboardInterrupt):
        write(interrupted())
    assert (out / "grades.csv").read_bytes() == before
    write(CLASS)
    assert not (out / "edited").exists()


def test_a_class_with_nothing_graded_still_gets_its_reports(write):
    out = write(CLASS[3:])
    assert (out / "report.html").exists() and len(rows(out / "canvas.csv")) == 2
