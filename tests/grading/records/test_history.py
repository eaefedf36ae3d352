"""What happens to a class over a term. All students are made up."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from nbgrader.api import Gradebook

from mixbook.course import CourseError
from mixbook.grading.records import folder
from mixbook.grading.records.results import Mark

NAME = "marginal-mixture"
ROSTER = "id,name\ns1,Ann Sample\ns2,Bob Sample\n"


def gradebook(desk):
    return Gradebook(f"sqlite:///{desk.out / 'gradebook.db'}")


@pytest.fixture
def marked(desk):
    """Ann has 15 for her proof and Bob has 5. Returns their download."""
    download = desk.download({"s1/hw.ipynb": desk.notebook("A"), "s2/hw.ipynb": desk.notebook("B")})
    desk.grade(download, roster=ROSTER)
    desk.mark("s1", 15)
    desk.mark("s2", 5)
    return download


def test_late_work_alone_is_all_that_is_judged_or_noted(desk, marked):
    desk.grade({"cy/hw.ipynb": desk.notebook("C")})
    assert sorted(desk.judged) == ["A", "B", "C"]
    assert desk.column("notes") == {"cy": "not in the roster", "s1": "", "s2": ""}
    assert desk.column("total_score") == {"cy": "", "s1": "95", "s2": "85"}


@pytest.mark.parametrize("kind", ["damaged", "two", "two names", "blank", "pdf"])
def test_a_grade_stands_when_what_comes_later_cannot_be_graded(desk, marked, kind):
    first, second = desk.notebook("X"), desk.notebook("Y")
    later = {
        "damaged": {"s1/hw.ipynb": b"{"},
        "two": {"s1/a.ipynb": first, "s1/b.ipynb": second},
        "two names": {"s1.ipynb": first, "Ann Sample.ipynb": second},
        "blank": {"s1/hw.ipynb": desk.notebook(code="")},
        "pdf": {"s1.pdf": b"%PDF"},
    }[kind]
    desk.grade(later)
    desk.grade({"s2/hw.ipynb": desk.notebook("B", "wrong")})
    ann = desk.grade(marked)["s1"]
    assert (ann["status"], ann["total_score"]) == ("graded", "95")
    assert "the earlier grade stands; batch 2" in ann["notes"]
    assert desk.export("--count", "s1=1")["s1"]["notes"] == ""


@pytest.mark.parametrize(
    "kept, removed",
    [("ann/hw.ipynb", "ann/final.ipynb"), ("ann_7_901_a.ipynb", "ann_7_902_b.ipynb")],
)
def test_removing_one_of_two_notebooks_settles_it(desk, kept, removed):
    (row,) = desk.grade({kept: desk.notebook("A"), removed: desk.notebook("B")}).values()
    assert row["status"] == "ambiguous"
    (row,) = desk.grade({kept: desk.notebook("A")}).values()
    assert (row["status"], row["notes"]) == ("graded", "")


def test_without_a_roster_a_lone_late_folder_is_known_from_the_history(desk):
    desk.grade({"ann.ipynb": desk.notebook("A"), "bob.ipynb": desk.notebook("B")})
    desk.grade({"ann/first.ipynb": desk.notebook("X"), "ann/second.ipynb": desk.notebook("Y")})
    rows = desk.grade({"monday/bob.ipynb": desk.notebook("B", "wrong")})
    assert desk.column("line_1") == {"ann": "10", "bob": "0"}
    assert "the earlier grade stands" in rows["ann"]["notes"]


def test_an_undated_return_to_earlier_work_is_left_to_the_instructor(desk, marked):
    desk.grade({"s1/hw.ipynb": desk.notebook("A2")})
    assert "Nothing in the files says which version is the later for s1" in desk.said
    desk.mark("s1", 18)
    ann = desk.grade(marked)["s1"]
    assert ann["proof"] == "18" and "--count s1=3" in ann["notes"]
    ann = desk.export("--count", "s1=3")["s1"]
    assert (ann["proof"], ann["notes"]) == ("15", "") and "Nothing in the files" not in desk.said
    assert [row[1] + row[-1] for row in desk.rows("history.csv") if row[0] == "s1"] == [
        *("1", "2", "3yes")
    ]
    desk.grade({"s1/hw.ipynb": desk.notebook("A3")})
    assert (desk.out / f"submitted/s1/{NAME}/{NAME}.ipynb").read_bytes() == desk.notebook("A3")


@pytest.mark.parametrize("name", ["ann_7_90{}_hw.ipynb", "ann_7_assignsubmission_file/hw.ipynb"])
def test_dated_work_counts_in_its_own_order_and_not_in_that_of_grading(desk, name):
    for time, proof, counted in ((2, "B", "B"), (1, "A", "B"), (3, "A", "A"), (2, "B", "A")):
        desk.grade(desk.download({name.format(time): desk.notebook(proof)}, minute=time))
        ann = desk.results()["ann_7"]
        assert (ann.written[0].cells[0].text, ann.notes) == (counted, ())


def test_nbgraders_timestamps_date_the_work(desk):
    for proof, day in (("new", b"2026-03-02 09:00:00.1 UTC"), ("old", b"2026-03-01 23:00:00 UTC")):
        where = f"submitted/ann/{NAME}"
        desk.grade({f"{where}/hw.ipynb": desk.notebook(proof), f"{where}/timestamp.txt": day})
    assert desk.results()["ann"].written[0].cells[0].text == "new"


@pytest.mark.parametrize(
    "part, mark",
    [
        ("proof", Mark(comment="Why?")),
        ("proof", Mark(extra_credit=1)),
        ("line_1", Mark(7)),
    ],
)
@pytest.mark.parametrize("from_old_tab", [False, True])
def test_a_mark_on_a_changed_answer_is_flagged_until_it_is_saved(desk, part, mark, from_old_tab):
    desk.grade({"ann/hw.ipynb": desk.notebook("A", "wrong")})
    old = desk.results()["ann"].submission
    if not from_old_tab:
        folder.save_mark(desk.out, old, part, mark)
    desk.grade({"ann/hw.ipynb": desk.notebook("A2", "held")})
    if from_old_tab:
        folder.save_mark(desk.out, old, part, mark)
    assert f"{part} has changed since it was marked" in desk.export()["ann"]["notes"]
    new, earlier = desk.results()["ann"].submission, folder.read_result(desk.out, old)
    assert (earlier.counts, earlier.replaced_by, earlier.tasks[0].code) == (False, new, "wrong")
    folder.save_mark(desk.out, new, part, mark)
    assert desk.export()["ann"]["notes"] == ""


def test_white_space_is_no_change_and_a_flag_carries(desk, marked):
    folder.set_flag(desk.out, desk.results()["s1"].submission, True)
    ann = desk.grade({"s1/hw.ipynb": desk.notebook(" A\n")})["s1"]
    assert (ann["proof"], ann["notes"]) == ("15", "flagged by the marker")


def test_a_held_task_has_no_total_until_it_is_scored(desk):
    ann = desk.grade({"ann_7_901_hw.ipynb": desk.notebook(code="held")})["ann_7"]
    cells = [ann[each] for each in ("status", "line_1", "line_2", "auto_score", "total_score")]
    assert cells == ["held", "", "10", "", ""] and ann["reason"] == "line_1: it calls input()"
    assert "1 held" in desk.said and len(desk.rows("canvas.csv")) == 2
    desk.mark("ann_7", part="line_1", comment="Looking into it.")
    assert desk.export()["ann_7"]["status"] == "held"
    desk.mark("ann_7", 0, "line_1")
    assert desk.export()["ann_7"]["status"] == "graded" and desk.rows("canvas.csv")[2][-1] == "70"


def test_a_new_key_reaches_the_whole_class_and_each_change_is_listed(desk, marked):
    desk.key = desk.key | {"right": 8}
    desk.grade({"cy/hw.ipynb": desk.notebook("C")})
    assert desk.column("line_1") == {"cy": "8", "s1": "8", "s2": "8"}
    line = "line_1 went from 10 to 8 (out of 10) for s2."
    assert line in desk.said and desk.said.count("went from") == 2
    desk.grade(marked)
    assert "went from" not in desk.said
    assert (
        "line_1 went from 10 to 8 (out of 10) for s1, s2." in (desk.out / "report.html").read_text()
    )
    assert desk.rows("changes.csv")[1:] == [
        ["s1", "Ann Sample", "line_1", "10", "8"],
        ["s2", "Bob Sample", "line_1", "10", "8"],
    ]
    assert desk.column("notes")["s1"] == ""


def test_the_graders_failure_keeps_the_mark_and_the_old_score_to_compare(desk, marked):
    desk.key = {}
    desk.grade(marked, status=1)
    assert desk.column("status") == {"s1": "failed", "s2": "failed"}
    assert desk.column("total_score") == {"s1": "", "s2": ""}
    desk.key = {"right": 9}
    assert desk.grade(marked)["s1"]["total_score"] == "94" and "from 10 to 9" in desk.said


def test_a_roster_of_strangers_is_not_used(desk, marked):
    desk.grade(marked, roster="id\nz1\n")
    assert "was NOT used" in desk.said
    assert desk.export() == desk.grade(marked, roster=ROSTER)


def test_a_copy_handed_in_later_takes_nothing_from_its_author(desk):
    desk.grade({"ann/hw.ipynb": desk.notebook("A"), "bob/hw.ipynb": desk.notebook("B")})
    desk.mark("bob", 5)
    desk.grade({"ann/hw.ipynb": desk.notebook("A"), "cy/hw.ipynb": desk.notebook("B")})
    assert desk.column("proof") == {"ann": "", "bob": "5", "cy": ""}


@pytest.mark.parametrize("name", ["nickname", "Ann Sample", "homework"])
@pytest.mark.parametrize("by_option", [False, True])
def test_unmatched_work_is_settled_with_its_marks(desk, name, by_option):
    rest = {"s2.ipynb": desk.notebook("B")}
    first = desk.download(rest | {f"{name}.ipynb": desk.notebook("A")})
    desk.grade(first, roster=ROSTER + "s3,Ann Sample\n")
    desk.mark(name, 15)
    if by_option:
        desk.export("--match", f"{name}=s1")
    else:
        desk.grade(rest | {"s1.ipynb": desk.notebook("A")})
    for _ in range(2):
        assert desk.column("proof") == {"s1": "15", "s2": "", "s3": ""}
        assert not any(desk.column("notes").values())
        desk.grade(first)


def test_two_late_files_that_name_nobody_are_both_kept(desk):
    for proof in "AB":
        desk.grade({"homework.ipynb": desk.notebook(proof)})
    assert list(desk.column("status")) == ["homework", "homework~2"]


def test_a_namesake_who_comes_later_does_not_take_the_row(desk):
    desk.grade({"Ann Sample_7_assignsubmission_file/x.ipynb": desk.notebook("A")}, roster=ROSTER)
    desk.mark("s1", 15)
    desk.grade({"Ann Sample_8_assignsubmission_file/x.ipynb": desk.notebook("B")})
    assert desk.column("proof") == {"Ann Sample_8": "", "s1": "15", "s2": ""}


def test_sections_that_were_taken_for_students_leave_no_rows(desk):
    members = {"mon/s1/x.ipynb": "A", "mon/s2/x.ipynb": "B", "tue/s3/x.ipynb": "C"}
    download = desk.download({name: desk.notebook(proof) for name, proof in members.items()})
    assert list(desk.grade(download)) == ["mon", "tue"]
    desk.mark("tue", 9)
    desk.grade(download, roster="id\ns1\ns2\ns3\n")
    assert desk.column("proof") == {"s1": "", "s2": "", "s3": "9"}


def test_a_dropped_student_comes_back_with_their_marks(desk, marked):
    assert list(desk.export("--drop", "s2", roster="id,name\ns1,Ann Sample\n")) == ["s1"]
    assert [path.name for path in desk.out.glob("submitted/*")] == ["s1"]
    with gradebook(desk) as book:
        assert [student.id for student in book.students] == ["s1"]
    assert desk.grade(marked)["s2"]["proof"] == "5"


def test_a_wrong_download_can_be_taken_back(desk, marked):
    before = desk.export()
    desk.grade({"s1/hw.ipynb": desk.notebook("Other"), "zed/hw.ipynb": b"{"})
    assert desk.export("--drop-batch", "2") == before


@pytest.mark.parametrize(
    "option, value, message",
    [
        ("--drop", "s9", "no work of 's9'"),
        ("--drop-batch", "2", "no batch 2"),
        ("--count", "s1=7", "graded work are: 1"),
        ("--match", "s1=s9", "neither a student nor a group"),
        ("--lms-max", "nan", "must be positive"),
        ("--group-work", "--group-work", "needs a roster with a column"),
    ],
)
def test_a_mistaken_decision_changes_nothing(desk, marked, option, value, message):
    before = desk.export()
    desk.export("--drop", "s2", option, value, status=1)
    assert message in desk.said and desk.export() == before


def test_nbgraders_api_reads_and_writes_the_work_that_counts(desk, marked):
    desk.grade({"s1/hw.ipynb": desk.notebook("A2", "wrong")})
    with gradebook(desk) as book:
        assert {
            s.student.id: (s.score, s.max_score) for s in book.assignment_submissions(NAME)
        } == {
            "s1": (85, 100),
            "s2": (85, 100),
        }
        proof = book.find_grade("proof", NAME, NAME, "s1")
        assert proof.needs_manual_grade
        proof.needs_manual_grade = False
        book.find_submission_notebook(NAME, NAME, "s2").flagged = True
        book.db.commit()
    desk.export()
    assert desk.column("notes") == {"s1": "", "s2": "flagged by the marker"}


def test_a_mark_can_be_saved_while_a_run_is_judging(desk, marked, monkeypatch):
    def judge(*arguments):
        desk.mark("s1", 16)
        return desk.judge(*arguments)

    monkeypatch.setattr("mixbook.grading.engine.judge_attempt", judge)
    ann = desk.grade({"s1/hw.ipynb": desk.notebook("A2")})["s1"]
    assert ann["proof"] == "16" and "has changed" in ann["notes"]


def test_a_mark_that_cannot_be_stored_is_an_error(desk, marked, monkeypatch):
    ann = desk.results()["s1"].submission
    for submission, part, mark in [
        ("nobody", "proof", Mark(1)),
        (ann, "nothing", Mark(1)),
        (ann, "proof", Mark(float("nan"))),
        (ann, "proof", Mark(comment="\ud800")),
    ]:
        with pytest.raises(CourseError):
            folder.save_mark(desk.out, submission, part, mark)
    monkeypatch.setattr("mixbook.grading.records.gradebook.PATIENCE", 0)
    with closing(sqlite3.connect(desk.out / "gradebook.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(CourseError, match="locked"):
            folder.save_mark(desk.out, ann, "proof", Mark(1))
    assert desk.export()["s1"]["proof"] == "15"


def test_a_moved_folder_needs_neither_the_download_nor_the_roster(desk, marked):
    before = desk.export()
    for path in (*desk.top.glob("*.zip"), *desk.top.glob("*.csv")):
        path.unlink()
    shutil.rmtree(desk.out / "submitted")
    desk.out = desk.out.rename(desk.top / "moved")
    assert desk.export() == before
    name, submission = folder.counted_submission(desk.out, "s2")
    assert (name, submission.files[0][1].read_bytes()) == (NAME, desk.notebook("B"))


def test_a_later_format_is_refused(desk, marked):
    (desk.out / "verdicts" / f"{NAME}.json").write_text('{"format": 4}')
    desk.grade(marked, status=1)
    assert "later version" in desk.said
