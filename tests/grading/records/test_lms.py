"""Downloads from Canvas and Moodle, and the files that go back. All students are made up."""

import pytest
from nbgrader.api import Gradebook

NAME = "marginal-mixture"
DIGEST = "abcdef0123456789abcdef0123456789abcdef01"
COLUMN = "Marginal mixture (77)"


def canvas(columns=COLUMN, points="10.00", ann="", bob=""):
    return (
        f"Student,ID,SIS User ID,SIS Login ID,Section,{columns},Current Score (2026)\n"
        f",,,,,Manual Posting\n    Points Possible,,,,,{points},(read only)\n"
        f'"Sample, Ann",11,9001,ann,S1,{ann}\n"Sample, Bob",12,9002,bob,S1,{bob}\n'
        f'"Étudiant, Test",19,,{DIGEST},S1\n'
    )


def worksheet(*people, maximum="100.00"):
    header = "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade\n"
    return header + "".join(
        f"Participant {n},{name},{name.split()[0].lower()}@example.invalid,,{group},,{maximum}\n"
        for n, (name, group) in enumerate(people, start=1)
    )


TEAMS = [("Ann Sample", "Team Red"), ("Bob Sample", "Team Red")]
TEAMS += [("Cy Madeup", "Team Blue"), ("Di Madeup", "Team Blue")]


@pytest.fixture
def teams(desk):
    return {
        "Team Red_3_assignsubmission_file/hw.ipynb": desk.notebook(),
        "Team Blue_4_assignsubmission_file/hw.ipynb": desk.notebook(code="wrong"),
    }


@pytest.fixture
def ann(desk):
    return {"sampleann_11_901_hw.ipynb": desk.notebook()}


def uploaded(desk, name):
    """Return each row's id and grade."""
    key, grade, start = {"canvas": (1, 5, 2), "moodle": (0, 4, 1)}.get(name, (0, 2, 1))
    return {row[key]: row[grade] for row in desk.rows(f"{name}.csv")[start:]}


def test_every_member_of_a_moodle_group_gets_its_grade_and_feedback(desk, teams):
    desk.grade(teams, roster=worksheet(*TEAMS))
    desk.mark("bob@example.invalid", 5, comment="For the whole team.")
    desk.export()
    assert list(uploaded(desk, "moodle-worksheet").items()) == [
        (f"Participant {n}", grade) for n, grade in enumerate(["85", "85", "70", "70"], start=1)
    ]
    assert "whole team" in (desk.out / "feedback/ann@example.invalid.html").read_text()
    assert len(desk.judged) == 2 and not any(desk.column("notes").values())


def test_dropping_one_member_never_drops_the_group(desk, teams):
    desk.grade(teams, roster=worksheet(*TEAMS))
    desk.export("--drop", "ann@example.invalid", status=1)
    assert "a group's" in desk.said and len(desk.export(roster=worksheet(*TEAMS[1:]))) == 3
    assert set(desk.column("status").values()) == {"graded"}


def test_a_script_may_mark_a_group_through_any_members(desk, teams):
    desk.grade(teams, roster="id,group\na,Team Red\nb,Team Red\nc,Team Blue\n")
    with Gradebook(f"sqlite:///{desk.out / 'gradebook.db'}") as book:
        book.find_grade("proof", NAME, NAME, "b").manual_score = 5
        book.find_comment("proof", NAME, NAME, "a").manual_comment = "Good."
        book.db.commit()
    marks = [result.written[0].mark for result in desk.results().values()]
    assert [(mark.score, mark.comment) for mark in marks] == [(5, "Good.")] * 2 + [(None, "")]


@pytest.mark.parametrize(
    "roster",
    [None, worksheet(*((name, "") for name, _ in TEAMS)), "id,name\n1,Ann Sample\n3,Cy Madeup\n"],
)
def test_a_moodle_group_of_unknown_members_reaches_nobody(desk, teams, roster):
    teams["The Means_1_assignsubmission_file/hw.ipynb"] = desk.notebook()
    rows = desk.grade(teams, roster=roster)
    assert "members are unknown" in rows["Team Red_3"]["notes"] and "unknown" in desk.said
    assert not any(uploaded(desk, name) for name in ("moodle-worksheet", "moodle", "canvas"))
    desk.mark("Team Red_3", 5)
    desk.export(roster=worksheet(*TEAMS))
    assert uploaded(desk, "moodle-worksheet")["Participant 1"] == "85"


@pytest.mark.parametrize("has_roster", [False, True])
def test_older_moodle_gives_each_member_a_copy_which_is_marked_once(desk, has_roster):
    roster = "First name,Last name,ID number\nAnn,Sample,9001\nBob,Sample-Madeup,9002\n"
    names = ["Team Red-Ann Sample_1", "Team Red-Bob Sample-Madeup_2"]
    members = {f"{name}_assignsubmission_file_/hw.ipynb": desk.notebook("A") for name in names}
    rows = desk.grade(members, roster=roster if has_roster else None)
    assert list(rows) == (["9001", "9002"] if has_roster else names)
    desk.mark(min(rows), 5)
    desk.export()
    assert uploaded(desk, "moodle-worksheet") == {"Participant 1": "85", "Participant 2": "85"}


def test_anonymous_moodle_work_is_matched_and_scaled(desk):
    roster = "Identifier,Status,Grade,Maximum grade\nParticipant 1,2 hours late,,10.00\n"
    roster += "Participant 2,Draft,,10.00\nParticipant 3,Draft,,10.00\n"
    members = {
        "Participant_1_assignsubmission_file/hw.ipynb": desk.notebook(),
        "Participant_2_assignsubmission_onlinetext/onlinetext.html": b"<p>",
        "Participant_3_assignsubmission_file_hw_1_2_a.ipynb": desk.notebook(code="wrong"),
    }
    rows = desk.grade(members, roster=roster)
    assert [(row["status"], row["late"]) for row in rows.values()] == [
        *(("graded", "yes"), ("unreadable", ""), ("graded", ""))
    ]
    assert uploaded(desk, "moodle-worksheet") == {"Participant 1": "8", "Participant 3": "7"}


def test_a_maximum_can_be_stated_and_is_remembered(desk):
    desk.grade({"9001.ipynb": desk.notebook()}, "--lms-max", "7", roster="ID number\n9001\n")
    desk.export()
    assert uploaded(desk, "moodle") == {"9001": "5.6"}


def test_a_canvas_group_is_named_as_unknown_until_the_roster_has_groups(desk):
    rows = desk.grade({"teamred_11_901_hw.ipynb": desk.notebook()}, roster=canvas())
    assert "may be a group" in rows["9001"]["notes"] and "teamred" in desk.said
    assert desk.rows("canvas.csv")[1][-1] == "10" and uploaded(desk, "canvas") == {"11": "8"}
    desk.export(roster=canvas(f"{COLUMN},Group", "10.00,", ",Team Red", ",Team Red"))
    assert uploaded(desk, "canvas") == {"11": "8", "12": "8"}
    # Canvas may name another member in the next download.
    desk.grade({"teamred_12_905_hw.ipynb": desk.notebook(code="wrong")})
    assert uploaded(desk, "canvas") == {"11": "7", "12": "7"}
    assert not any(desk.column("notes").values())


def test_one_members_own_work_is_shared_only_when_the_instructor_says_so(desk):
    rows = desk.grade({"a.ipynb": desk.notebook()}, roster="학번,조\na,1\nb,1\nc,2\n")
    assert rows["b"]["status"] == "missing" and "--group-work" in rows["b"]["notes"]
    desk.grade({"2조.ipynb": desk.notebook(code="wrong")}, "--group-work")
    assert desk.column("total_score") == {"a": "80", "b": "80", "c": "70"}


@pytest.mark.parametrize(
    "roster, cause",
    [
        (canvas(f"{COLUMN},Marginal mixture 2 (78)", "10,10"), "could be meant"),
        (canvas(bob="4.00"), "already holds grades"),
        (canvas(bob="complete"), "already holds grades"),
        (canvas("Homework 1 (77),Quiz: Marginal mixture (78)", "10,5", ",3"), "already holds"),
        (canvas("Homework 1 (77),Quiz: Marginal mixture (78)", "10,5"), "another assignment"),
        (canvas("Homework 1 (77),Midterm (78)", "10,100"), "points differ"),
    ],
)
def test_a_doubtful_column_is_asked_for_and_remembered(desk, ann, roster, cause):
    desk.grade(ann)
    assert desk.grade(ann, roster=roster)["9001"]["total_score"] == "80"
    assert cause in desk.said and "(77)" in desk.said and "--canvas-column" in desk.said
    assert cause in (desk.out / "report.html").read_text()
    assert not (desk.out / "canvas.csv").exists()
    desk.export("--canvas-column", "Homework 9", status=1)
    desk.export("--canvas-column", "77")
    desk.grade(ann, roster=roster)
    header = desk.rows("canvas.csv")[0][-1]
    assert header.endswith("(77)") and f"fills the column {header}" in desk.said
    assert uploaded(desk, "canvas") == {"11": "8"}


def test_a_column_may_have_the_notebooks_title(desk, ann):
    desk.grade(ann, roster=canvas("HW 2: Summing out the label (77),Midterm (78)", "10,100"))
    assert desk.rows("canvas.csv")[0][-1].endswith("(77)")


def test_canvas_is_left_to_ask_only_when_every_answer_has_one_scale(desk, ann):
    desk.grade(ann, roster=canvas("Homework 1 (77),Homework 2 (78)", "10,10"))
    assert desk.rows("canvas.csv")[0][-1] == NAME and uploaded(desk, "canvas") == {"11": "8"}


def test_last_weeks_worksheet_gives_names_and_the_download_gives_the_ids(desk):
    members = {"Ann Sample_2_assignsubmission_file/hw.ipynb": desk.notebook()}
    desk.grade(members, roster=worksheet(*((name, "") for name, _ in TEAMS)))
    assert desk.column("total_score")["ann@example.invalid"] == "80"
    assert uploaded(desk, "moodle-worksheet") == {"Participant 2": "80"}


def test_a_surname_after_a_student_number_is_no_group(desk):
    desk.grade({"20240001 조가상_7_assignsubmission_file/hw.ipynb": desk.notebook()})
    assert uploaded(desk, "moodle-worksheet") == {"Participant 7": "80"}


def test_our_own_grades_in_the_column_are_no_doubt_and_an_excuse_is_kept(desk, ann):
    desk.grade(ann | {"samplebob_12_902_hw.ipynb": desk.notebook()}, roster=canvas())
    desk.mark("9001", 12.34)
    desk.export(roster=canvas(ann="8.00", bob="EX"))
    assert uploaded(desk, "canvas") == {"11": "9.23"} and "Excused" in desk.said


def test_anonymous_canvas_work_names_the_cause_and_keeps_its_marks(desk):
    same = desk.notebook("A")
    hidden = {"anon_aB3xZ_901_hw.ipynb": same, "LATE_anon_q9Kp2_902_hw.ipynb": same}
    rows = desk.grade(hidden, roster=canvas())
    assert "anonymous grading" in rows["anon_aB3xZ"]["notes"] and rows["anon_q9Kp2"]["late"]
    desk.mark("anon_aB3xZ", 5)
    desk.mark("anon_q9Kp2", 10)
    desk.export()
    assert uploaded(desk, "canvas") == {}
    desk.grade({"samplebob_12_901_hw.ipynb": same, "sampleann_LATE_11_902_hw.ipynb": same})
    assert desk.column("proof") == {"9001": "10", "9002": "5"}


@pytest.mark.parametrize("test_student", ["Student,Test", "학생,테스트", "Teilnehmer,Test"])
def test_the_test_student_is_left_out_in_any_language(desk, ann, test_student):
    roster = f"LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,{COLUMN}\n"
    roster += "    Points Possible,,,,,,100.00\nSample,Ann,11,9001,ann,S1,\n"
    roster += f"{test_student},19,,{DIGEST},S1,\n"
    rows = desk.grade(ann | {"anyname_19_903_hw.ipynb": desk.notebook()}, roster=roster)
    assert list(rows) == ["9001"] and rows["9001"]["notes"] == "" and "test student" in desk.said


NAMED = {
    "가짜일": "가짜일_11_901_과제-1.ipynb",
    "O'Sample, Ann": "osampleann_LATE_12_902_k-means (1)-2.ipynb",
    "New": "new_13_903_hw.ipynb",
    "Bob Sample": "bobsample_14_text.html",
    "가짜이(2024000015)": "가짜이2024000015_15_904_hw.ipynb",
    "가짜삼_2024000016": "가짜삼_2024000016_16_905_hw.ipynb",
    "sample_ann": "sample_ann_17_906_hw.ipynb",
    "가짜사": "가짜사_LATE_18_907_20240018_1_hw.ipynb",
}


def test_awkward_display_names_match_canvass_gradebook(desk):
    roster = (
        f"Student;ID;SIS User ID;SIS Login ID;Section;{COLUMN}\n    Points Possible;;;;;50,00\n"
    )
    roster += "".join(f"{name};{n};90{n};u{n};S;\n" for n, name in enumerate(NAMED, start=11))
    rows = desk.grade(dict.fromkeys(NAMED.values(), desk.notebook()), roster=roster)
    assert len(rows) == len(NAMED) and not any(row["notes"] for row in rows.values())
    assert uploaded(desk, "canvas") == {str(n): "40" for n in range(11, 19) if n != 14}
    assert [key for key, row in rows.items() if row["late"]] == ["9012", "9018"]


def test_a_number_in_a_display_name_matches_the_instructors_own_list(desk):
    members = {name: desk.notebook() for name in NAMED.values() if "2024000" in name}
    desk.grade(members, roster="학번,이름\n2024000015,가짜이\n2024000016,가짜삼\n")
    assert [row[1:3] for row in desk.rows("canvas.csv")[2:]] == [
        ["15", "2024000015"],
        ["16", "2024000016"],
    ]
