"""The zips, read by models of the importers that were written from their source.

Canvas: `generate_comments_from_files` in app/models/abstract_assignment.rb.
Moodle: `import_zip_files` in mod/assign/feedback/file/importziplib.php.
"""

import re
import zipfile
from collections import defaultdict

import pytest

from mixbook.grading.reports import pages, publish

GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Group
"Sample, Ann",11,s001,,A,{}
"Sample, Bob",12,s002,,A,{}
김가상,13,s003,,A,
김가상,14,s004,,A,
"""
ALONE, TOGETHER = GRADEBOOK.format("", ""), GRADEBOOK.format("Team 7", "Team 7")
CLASS_LIST = "id,name,group\ns001,Ann Sample,Team Red\ns002,Bob Sample,Team Red\ns003,김가상,\n"


@pytest.fixture
def desk(desk, monkeypatch):
    """A page is a list of words: whom it names, the proof, and the total."""

    def page(result, grade, outline):
        proofs = [cell.text for answer in result.written for cell in answer.cells]
        return "|".join([result.student.id, *proofs, str(grade.total)])

    monkeypatch.setattr(publish, "feedback_page", page)
    return desk


def members(path):
    with zipfile.ZipFile(path) as archive:
        return [(name, archive.read(name).decode()) for name in archive.namelist()]


def canvas(desk, files, groups=None, anonymous=None):
    """Return each user's comments. `files` has the attachment of each present submission."""
    comments, groups = defaultdict(list), groups or {}
    for path, page in members(desk.out / "canvas-feedback.zip"):
        name = path.rpartition("/")[2]
        name = next((name[len(g) + 1 :] for g in groups if name.startswith(f"{g}_")), name)
        words = [word for word in name.split("_") if word != "LATE"]
        if words[0] == "anon":
            user, attachment = anonymous.get(words[1]), int(words[2])
        else:
            user, attachment = [int(word) for word in words if re.fullmatch("[0-9]+", word)][:2]
        if words[-1].startswith("link") or name.startswith("._") or files.get(user) != attachment:
            continue
        for each in next((users for users in groups.values() if user in users), [user]):
            comments[each].append(page)
    return comments


def moodle(desk, participants):
    """Return each user's files. `participants` has the users of each participant or group id."""
    files = defaultdict(list)
    for path, page in members(desk.out / "moodle-feedback.zip"):
        for part in [] if path.rpartition("/")[2][0] in ".~" else path.split("/"):
            info = part.split("_", 4)
            is_known = len(info) > 3 and info[1].isdigit() and int(info[1]) in participants
            if is_known and info[2:4] == ["assignsubmission", "file"]:
                for user in participants[int(info[1])]:
                    files[user].append(page)
                break
    return files


def test_canvas_gives_each_student_their_own_page_and_no_other(desk):
    names = ["sampleann_LATE_11_901_2_hw", "samplebob_12_902_link", "김가상_13_903_과제"]
    names += ["김가상_14_904_과제"]
    desk.grade({f"{n}.ipynb": desk.notebook(p) for n, p in zip(names, "abcd", strict=True)})
    assert "Not fully marked yet: 4" in desk.said
    desk.mark("sampleann_11", 20)
    desk.export(roster=ALONE)
    assert canvas(desk, {11: 901, 12: 902, 13: 903, 14: 904}) == {
        **{11: ["s001|a|100.0"], 12: ["s002|b|None"]},
        **{13: ["s003|c|None"], 14: ["s004|d|None"]},
    }
    before = (desk.out / "canvas-feedback.zip").read_bytes()
    desk.export()
    assert (desk.out / "canvas-feedback.zip").read_bytes() == before
    assert not (desk.out / "moodle-feedback.zip").exists()


def test_canvas_is_given_the_present_file_whichever_work_counts(desk):
    first = {"sampleann_11_901_hw.ipynb": desk.notebook("old")}
    desk.grade(first, roster=ALONE)
    desk.grade({"sampleann_LATE_11_950_hw.ipynb": desk.notebook("new")})
    assert canvas(desk, {11: 950}) == {11: ["s001|new|None"]}
    desk.export("--count", "s001=1")
    assert canvas(desk, {11: 950}) == {11: ["s001|old|None"]}
    desk.grade({"sampleann_11_960_hw.pdf": b"%PDF"})
    desk.grade({"s001.ipynb": desk.notebook("by mail")})
    assert canvas(desk, {11: 960}) == {11: ["s001|by mail|None"]}
    desk.grade(first)
    assert canvas(desk, {11: 960}) == {11: ["s001|by mail|None"]}
    desk.export("--count", "s001=5")
    assert canvas(desk, {11: 901}) == {11: ["s001|old|None"]}


def test_anonymous_work_gets_one_page_before_and_after_the_names_are_shown(desk):
    desk.grade({"anon_12345_901_hw.ipynb": desk.notebook("a")}, roster=ALONE)
    assert canvas(desk, {11: 901}, anonymous={"12345": 11}) == {11: ["anon_12345|a|None"]}
    desk.grade({"sampleann_11_901_hw.ipynb": desk.notebook("a")})
    assert canvas(desk, {11: 901}, anonymous={"12345": 11}) == {11: ["s001|a|None"]}


@pytest.mark.parametrize(
    ("names", "roster", "heading"),
    [
        (["team7_11"], TOGETHER, "Team 7"),
        (["team7_11"], ALONE, "team7"),
        (["sampleann_11", "samplebob_12"], TOGETHER, "Team 7"),
    ],
)
def test_a_canvas_group_gets_one_page_with_no_member_on_it(desk, names, roster, heading):
    download = {f"{name}_901_hw.ipynb": desk.notebook("a") for name in names}
    desk.grade(download, *["--group-work"] * (len(names) > 1), roster=roster)
    found = canvas(desk, {11: 901, 12: 901}, {"team7": [11, 12]})
    assert found == {user: [f"{heading}|a|None"] for user in (11, 12)}


def test_members_who_are_marked_separately_do_not_see_each_others_marks(desk):
    download = {f"{n}_901_hw.ipynb": desk.notebook("a") for n in ("sampleann_11", "samplebob_12")}
    desk.grade(download, roster=ALONE)
    desk.mark("s001", 3)
    desk.export()
    assert canvas(desk, {11: 901, 12: 901}, {"team7": [11, 12]}) == {}
    assert "from feedback/: s001, s002." in desk.said


def test_work_given_to_another_student_or_dropped_does_not_go_back_to_its_sender(desk):
    names = ("sampleann_11_901", "김가상_13_903", "김가상_14_904", "stranger_15_905")
    desk.grade({f"{name}_hw.ipynb": desk.notebook(name[-3:]) for name in names}, roster=ALONE)
    desk.export("--match", "s001=s002", "--drop", "s003", "--match", "stranger_15=s001")
    assert canvas(desk, {11: 901, 13: 903, 14: 904, 15: 905}) == {14: ["s004|904|None"]}
    assert "from feedback/: s001, s002." in desk.said


def test_moodle_tells_namesakes_apart_and_takes_any_name(desk):
    names = {21: "김가상", 22: "김가상", 23: ".Ann_24_a_b Sample", 24: "~"}
    download = {
        f"all/x{name}_{number}_assignsubmission_file/hw.ipynb": desk.notebook(str(number))
        for number, name in names.items()
    }
    desk.grade({path.replace("x김", "김"): data for path, data in download.items()})
    desk.export("--match", "김가상_22=s003", roster=CLASS_LIST + "s004,김가상,\n")
    found = moodle(desk, {number: [number] for number in names})
    assert {n: [page.split("|")[1] for page in found[n]] for n in found} == {
        number: [str(number)] for number in names
    }
    assert found[22] == ["s003|22|None"]


def test_a_moodle_group_is_reached_by_its_id(desk):
    desk.grade({"Team Red_3_assignsubmission_file/a.ipynb": desk.notebook("a")}, roster=CLASS_LIST)
    assert moodle(desk, {3: "AB", 4: "C"}) == {user: ["Team Red|a|None"] for user in "AB"}


def test_older_moodle_gives_each_member_their_own_page(desk):
    names = ("Team Red-Ann Sample_1", "Team Red-Bob Sample_2")
    download = {f"{name}_assignsubmission_file_/hw.ipynb": desk.notebook("a") for name in names}
    desk.grade(download, roster=CLASS_LIST)
    assert moodle(desk, {1: "A", 2: "B"}) == {"A": ["s001|a|None"], "B": ["s002|a|None"]}


def test_a_member_whom_no_upload_reaches_is_named(desk):
    download = {"Ann Sample_1_assignsubmission_file/hw.ipynb": desk.notebook("a")}
    desk.grade(download, "--group-work", roster=CLASS_LIST)
    assert moodle(desk, {1: "A", 2: "B"}) == {"A": ["Team Red|a|None"]}
    assert "from feedback/: s002." in desk.said


def test_the_real_page_of_a_group_names_no_member(desk, monkeypatch):
    monkeypatch.setattr(publish, "feedback_page", pages.feedback_page)
    desk.grade({"team7_11_901_hw.ipynb": desk.notebook("A proof")}, roster=TOGETHER)
    ((_, page),) = members(desk.out / "canvas-feedback.zip")
    assert "Team 7" in page and "A proof" in page and not re.search("s00|Sample", page)


def test_work_from_elsewhere_gets_no_zip(desk):
    desk.grade({"s001.ipynb": desk.notebook("a")}, roster=ALONE)
    assert not list(desk.out.glob("*.zip")) and "zip" not in desk.said.replace(".zip", "")
