"""One class in the lists of Canvas, Moodle and the instructor. All students are made up."""

from decimal import ROUND_HALF_UP, Decimal

import pytest

from mixbook.numerals import rounded

OWN = "id,name\n7,Ann Sample\n8,Ann Sample\n9,Bo Sample\n"
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section\n"
CANVAS += '"Sample, Ann",11,{0}7,a,S\n"Sample, Ann",12,{0}8,b,S\n"Sample, Bo",13,{0}9,c,S\n'
WORKSHEET = (
    "Identifier,Full name,ID number,Status,Maximum grade,Last modified (submission)\n"
    'Participant 5,Bo Sample,9,Submitted - 1 day late,10,"Wednesday, 17 March 2027, 1:00 AM"\n'
)


@pytest.mark.parametrize("zeros", ["", "00"])
def test_a_match_stands_when_another_list_has_the_same_number_and_name(desk, zeros):
    desk.grade({"Ann Sample.ipynb": desk.notebook("A"), "9.ipynb": desk.notebook("B")}, roster=OWN)
    desk.export("--match", "Ann Sample=8")
    desk.mark("8", 20)
    desk.mark("9", 10)
    desk.export(roster=CANVAS.format(zeros))
    assert desk.column("proof") == {f"{zeros}7": "", f"{zeros}8": "20", f"{zeros}9": "10"}
    assert "now belongs" not in desk.said


@pytest.mark.parametrize("name", ["9.ipynb", "Bo Sample_6_assignsubmission_file/a.ipynb"])
def test_a_worksheet_is_a_class_list_until_the_work_shows_that_it_is_this_assignments(desk, name):
    desk.plan(
        "time_zone: Asia/Seoul\nlate: {per_day: 10%}\n"
        "assignments:\n  marginal-mixture: {deadline: 2027-03-15 23:59}\n"
    )
    row = desk.grade({name: desk.notebook()}, roster=WORKSHEET)["9"]
    assert (row["total_score"], row["late"], desk.rows("moodle.csv")[1][-1]) == ("80", "", "80")
    assert "class list only" in desk.said and "Nothing says when" in desk.said
    assert ("Moodle worksheet as the roster" in desk.said) == (name != "9.ipynb")
    assert not any("Participant 5" in each.read_text("utf-8") for each in desk.out.glob("moo*.csv"))


def test_accents_count_only_where_they_tell_students_apart(desk):
    roster = "id,name\n1,José Ejemplo\n2,Zoë Sample\n3,Zoe Sample\n4,Léa Fake\n5,Lèa Fake\n"
    names = ("jose ejemplo", "zoe sample", "lea fake")
    rows = desk.grade({f"{name}.ipynb": desk.notebook() for name in names}, roster=roster)
    assert [key for key, row in rows.items() if row["status"] == "graded"] == ["1", "3", "lea fake"]


def test_halves_round_up_as_in_a_spreadsheet(desk):
    for thousandths in range(-100, 20_000):
        exact = (Decimal(thousandths) / 1000).quantize(Decimal("0.01"), ROUND_HALF_UP)
        assert rounded(thousandths / 1000) == float(exact)
    desk.grade({"9.ipynb": desk.notebook()}, "--lms-max", "10")
    desk.mark("9", 1.25)
    desk.export()
    assert desk.rows("canvas.csv")[2][-1] == desk.rows("moodle.csv")[1][-1] == "8.13"
