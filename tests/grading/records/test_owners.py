"""Work that changes hands through a roster, a match or a group. All students are made up."""

import pytest

from mixbook.grading.records import folder
from mixbook.grading.records.results import Mark

RIGHT = "id,name\ns1,Ann Sample\ns2,Bob Sample\n"
EXCHANGED = "id,name\ns2,Ann Sample\ns1,Bob Sample\n"
GROUPS = "id,name,group\ns1,Ann Sample,Owls\ns2,Bob Sample,Owls\n"


def test_a_match_is_asked_for_again_when_a_roster_parts_its_id_and_name(desk):
    desk.grade({"annie.ipynb": desk.notebook("A"), "s1.ipynb": desk.notebook("B")})
    desk.export("--match", "annie=s2", roster=EXCHANGED)
    desk.mark("s2", 20)
    rows = desk.export(roster=RIGHT)
    assert desk.column("proof") == {"s1": "", "s2": "", "s2~2": "20"}
    assert "--match s2~2=STUDENT" in rows["s2~2"]["notes"] and len(desk.rows("canvas.csv")) == 2
    assert all("s2~2 may be this student's" in rows[key]["notes"] for key in ("s1", "s2"))
    desk.export("--match", "s2~2=s1", "--match", "s1=s2")
    assert desk.column("proof") == {"s1": "20", "s2": ""}


@pytest.mark.parametrize(
    "first, second, key",
    [
        (RIGHT, RIGHT.replace("s1", "s7"), "s7"),
        (RIGHT, RIGHT.replace("Ann", "Anne"), "s1"),
        (
            "Student,ID,SIS User ID,Section\nAnn Sample,11,s1,A\nBob Sample,12,s2,A\n",
            "Student,ID,SIS User ID,Section\nAnn Sample,11,s2,A\nBob Sample,12,s1,A\n",
            "s2",
        ),
    ],
)
def test_a_match_follows_the_person_and_the_run_says_so(desk, first, second, key):
    desk.grade({"annie.ipynb": desk.notebook("A")}, roster=first)
    desk.export("--match", "annie=s1")
    desk.mark("s1", 20)
    row = desk.export(roster=second)[key]
    assert (row["proof"], row["notes"]) == ("20", "")
    assert f"Work of s1 (Ann Sample) now belongs to {key} " in desk.said
    desk.export()
    assert "now belongs" not in desk.said


@pytest.mark.parametrize("scores", [(10, 19), (10, None), (10, 10)])
def test_marks_that_differ_are_flagged_when_the_work_is_joined(desk, scores):
    desk.grade({f"{key}.ipynb": desk.notebook("A") for key in ("s1", "s2")}, roster=GROUPS)
    for key, score in zip(("s1", "s2"), scores, strict=True):
        desk.mark(key, score, comment="Seen.")
    apart = desk.export()
    desk.export("--group-work")
    assert "now belongs to s1 (Ann Sample), s2 (Bob Sample)" in desk.said
    for result in desk.results().values():
        assert result.written[0].mark.is_stale == (scores != (10, 10)) and result.group == "Owls"
        assert ("marked separately (10 / 20 and " in str(result.notes)) == (scores != (10, 10))
    assert desk.export("--no-group-work") == apart
    desk.export("--group-work")
    desk.mark("s1", 19)
    assert [(row["proof"], row["notes"]) for row in desk.export().values()] == [("19", "")] * 2


def test_a_mistyped_match_hides_nothing_and_can_be_taken_back(desk):
    names = {"cyf.ipynb": "C", "s1.ipynb": "A", "s2/a.ipynb": "X", "s2/b.ipynb": "Y"}
    desk.grade({name: desk.notebook(proof) for name, proof in names.items()}, roster=RIGHT)
    row = desk.export("--match", "cyf=s2")["s2"]
    assert row["status"] == "ambiguous" and "s2/b.ipynb" in row["reason"]
    assert "s2 already had other work" in desk.said
    desk.export("--match", "s1=s2")
    assert "s1 is left with no work" in desk.said
    assert desk.export("--match", "s1=s1")["s1"]["status"] == "graded"


def test_a_later_mark_from_an_old_tab_is_quoted_and_not_used(desk):
    desk.grade({"ann.ipynb": desk.notebook("A")})
    old = desk.results()["ann"].submission
    desk.grade({"ann.ipynb": desk.notebook("A2")})
    desk.mark("ann", 20)
    folder.save_mark(desk.out, old, "proof", Mark(comment="Why?"))
    row = desk.export()["ann"]
    assert row["proof"] == "20" and "Why?" in row["notes"] and "has changed" not in row["notes"]


def test_a_name_with_another_word_is_matched_or_pointed_out(desk):
    files = {"김가짜_수정본.ipynb": desk.notebook("A"), "이가상진짜끝.ipynb": desk.notebook("B")}
    rows = desk.grade(files, roster="id,name\ns1,김가짜\ns2,이가상\n")
    assert rows["s1"]["status"] == "graded" and "name of s2" in rows["이가상진짜끝"]["notes"]


def test_progress_names_the_group_and_dropped_work_is_called_so(desk):
    files = {"Owls.ipynb": desk.notebook("A"), "s3.ipynb": desk.notebook("C")}
    desk.grade(files, roster=GROUPS + "s3,Cy Sample,\n")
    assert "] Owls: 80/80" in desk.said
    assert "left out" in desk.export("--drop", "s3")["s3"]["reason"]
