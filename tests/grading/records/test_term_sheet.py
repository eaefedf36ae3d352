"""mixbook gradebook joins folders by student, and weighs them as course.yml says."""

import random
from fractions import Fraction

import pytest

from mixbook.assignments.source import source_points
from mixbook.grading.term_sheet import files

NAMES = ("marginal-mixture", "second", "third")
PLAN = """assignments:
  marginal-mixture: {weight: 2}
  second: {weight: 1, points: {line_1: 30}}
  third: {weight: 0.5, drop: [line_2]}
"""


@pytest.fixture
def term(desk, monkeypatch):
    """A desk whose course has three assignments with the same tasks."""
    monkeypatch.setattr(files, "write_xlsx", lambda path, rows: path.touch())
    desk.plan(PLAN, copies=NAMES[1:])

    def grade(number, work, roster=None):
        desk.out = desk.top / NAMES[number]
        work = {name: desk.notebook(code=code) for name, code in work.items()}
        desk.run("grade", NAMES[number], desk.download(work), "--out", desk.out, roster=roster)

    def sheet(*options, **more):
        folders = [desk.top / name for name in NAMES if (desk.top / name).exists()]
        desk.out = folders[0]
        desk.run("gradebook", *folders, *options, **more)
        desk.out = desk.top / "term"
        return desk.table("gradebook.csv", "student") if desk.out.exists() else {}

    desk.grade_one, desk.sheet = grade, sheet
    return desk


def grades(rows):
    return {key: row["term_grade"] for key, row in rows.items()}


@pytest.mark.slow
def test_the_arithmetic_agrees_with_exact_fractions(term, root):
    assert sum(source_points(root, NAMES[0]).values()) == 100
    rng, students = random.Random(0), [f"s{i:02}" for i in range(12)]
    codes = [{s: rng.choice(["right", "wrong", None]) for s in students} for _ in NAMES]
    for number, own in enumerate(codes):
        work = {f"{student}.ipynb": code for student, code in own.items() if code}
        term.grade_one(number, work, "id\n" + "\n".join(students))
    weights = [Fraction(2), Fraction(1), Fraction(1, 2)]
    earned = [{"right": 80, "wrong": 70}, {"right": 100, "wrong": 70}, {"right": 70, "wrong": 60}]
    for choice in (None, "zero", "skip"):
        rows = term.sheet(*["--missing", choice] * bool(choice), "--excuse", "S00=third")
        for student in students:
            counted = [i for i in range(3) if (student, i) != ("s00", 2)]
            came = [i for i in counted if codes[i][student]]
            got = sum(weights[i] * earned[i][codes[i][student]] / (100, 120, 90)[i] for i in came)
            over = sum(weights[i] for i in (came if choice == "skip" else counted))
            if over and (choice or came == counted):
                assert float(rows[student]["term_grade"]) == pytest.approx(
                    100 * got / over, abs=0.005
                )
            else:
                assert rows[student]["term_grade"] == ""
                assert choice or student in term.said
        sent = {row[0]: row[-1] for row in term.rows("moodle.csv")[1:]}
        assert sent == {key: grade for key, grade in grades(rows).items() if grade}


def test_work_without_a_total_is_never_zero_and_marks_and_the_plan_need_no_export(term):
    work = {"ann.ipynb": term.notebook("A proof."), "bo.ipynb": term.notebook(code="held")}
    term.out = term.top / NAMES[0]
    term.grade(work | {"cy.ipynb": b"damaged"})
    rows = term.sheet("--missing", "zero")
    assert [row[NAMES[0]] for row in rows.values()] == ["not marked", "held", "unreadable"]
    assert set(grades(rows).values()) == {""} and "NOT counted: second, third" in term.said
    term.out = term.top / NAMES[0]
    term.mark("ann", 10)
    assert grades(term.sheet())["ann"] == "90"
    term.plan(PLAN.replace("weight: 2", "drop: [line_1]"))
    assert grades(term.sheet()) == {"ann": "88.89", "bo": "77.78", "cy": ""}
    term.sheet("--excuse", "zed=marginal-mixture", status=1)
    term.run("gradebook", term.top / NAMES[0], term.top / NAMES[0], status=1)
    assert "both hold" in term.said


def test_students_are_joined_across_rosters_groups_and_late_enrolment(term):
    first = "id,name\n001,Ann Sample\n002,Bo Sample\n"
    term.grade_one(0, {"001.ipynb": "right", "002.ipynb": "wrong"}, first)
    second = "id,email,name,group\n1,a@example.org,Ann Sample,Team A\n2,,Bo Sample,Team B\n"
    second += "3,c@example.org,Cy Sample,Team A\n"
    term.grade_one(1, {"Team A.ipynb": "right", "Team B.ipynb": "wrong"}, second)
    term.grade_one(2, {"sampleann_11_901_a.ipynb": "right", "samplecy_13_903_a.ipynb": "wrong"})
    rows = term.sheet("--missing", "skip")
    assert {key: [row[name] for name in NAMES] for key, row in rows.items()} == {
        "1": ["80", "100", "70"],
        "2": ["70", "70", "skipped"],
        "3": ["skipped", "100", "60"],
    }
    assert term.table("canvas.csv", "Student")["Ann Sample"]["ID"] == "11"


def test_namesakes_are_never_guessed_or_given_zero(term):
    roster = "id,name\n1,Ann Sample\n2,Ann Sample\n3,Bo Sample\n"
    term.grade_one(0, {f"{i}.ipynb": "right" for i in (1, 2, 3)}, roster)
    work = {"Ann Sample_7_assignsubmission_file/a.ipynb": "right"}
    for given in (None, roster):
        term.grade_one(1, work, given)
        rows = term.sheet("--missing", "zero")
        assert grades(rows) == {"1": "", "2": "", "3": "53.33", "Ann Sample_7": ""}
    term.out = term.top / NAMES[1]
    term.export("--match", "Ann Sample_7=2")
    assert grades(term.sheet("--missing", "zero")) == {"1": "53.33", "2": "81.11", "3": "53.33"}


def test_nobody_gets_zero_while_work_that_fits_no_roster_could_be_theirs(term):
    term.grade_one(0, {"ann.ipynb": "right", "boo.ipynb": "right"}, "id\nann\nbo\n")
    assert grades(term.sheet("--missing", "zero")) == {"ann": "80", "bo": "", "boo": "80"}
    assert [row[0] for row in term.rows("moodle.csv")[1:]] == ["ann"]


def test_folders_with_no_roster_join_by_the_names_of_the_files(term):
    term.grade_one(0, {"hw1_ann.ipynb": "right", "2027001.ipynb": "right"})
    term.grade_one(1, {"Ann_hw2.ipynb": "wrong", "2027001/a.ipynb": "right"})
    assert grades(term.sheet()) == {"2027001": "81.11", "hw1_ann": "72.78"}


def gradebook(columns, points, cells=""):
    return (
        f"Student,ID,SIS User ID,SIS Login ID,Section,{columns}\nPoints Possible,,,,,{points}\n"
        f'"Sample, Ann",11,007,ann,S,{cells}\n'
    )


def test_each_lms_gets_its_own_ids_and_whoever_has_none_is_named(term):
    term.grade_one(0, {"sampleann_11_901_a.ipynb": "right"}, gradebook("Homework (5)", "10"))
    worksheet = "Identifier,Full name,ID number,Email address\n"
    worksheet += "Participant 1,Ann Sample,007,a@example.org\nParticipant 2,Bo B,,b@example.org\n"
    work = ["Ann Sample_1_assignsubmission_file/a.ipynb", "Bo B_2_assignsubmission_file/a.ipynb"]
    term.grade_one(1, dict.fromkeys(work, "right"), worksheet)
    term.sheet("--missing", "skip", roster="id,name\n7,Ann Sample\n,Bo B\n")
    assert [row[1:4] for row in term.rows("canvas.csv")[2:]] == [["11", "007", "ann"], [""] * 3]
    assert "canvas.csv has no id for Bo B" in term.said
    assert [row[:3] for row in term.rows("moodle.csv")[1:]] == [
        ["007", "", "a@example.org"],
        ["", "", "b@example.org"],
    ]


def test_the_terms_column_is_chosen_and_scaled_as_an_assignments_is(term):
    term.grade_one(0, {"sampleann_11_901_a.ipynb": "right"})
    columns = "Homework (5),Term grade (9)"
    term.sheet(roster=gradebook(columns, "10,30", ","))
    assert [row[-1] for row in term.rows("canvas.csv")] == ["Term grade (9)", "30", "24"]
    term.plan(PLAN.replace("weight: 2", "drop: [line_1]"))
    term.sheet(roster=gradebook(columns, "10,30", ",24.00"))
    assert term.rows("canvas.csv")[2][-1] == "23.33"
    term.sheet(roster=gradebook(columns, "10,30", ",EX"))
    assert len(term.rows("canvas.csv")) == 2
    foreign = gradebook(columns, "10,30", ",5")
    term.sheet(roster=foreign)
    assert "already holds grades" in term.said and not (term.out / "canvas.csv").exists()
    term.sheet("--canvas-column", "Term grade", roster=foreign)
    assert term.rows("canvas.csv")[2][-1] == "23.33"
