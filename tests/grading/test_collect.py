"""Every layout of a download gives each student their own files. All students are made up."""

import io
import os
import stat
import unicodedata
import zipfile
from dataclasses import replace

import pytest

from mixbook.course import CourseError
from mixbook.grading.intake import archives
from mixbook.grading.intake.collect import collect
from mixbook.grading.intake.roster import Roster, read_roster
from mixbook.grading.records.attribution import attribute
from mixbook.grading.records.history import Arrival, History
from mixbook.grading.records.results import Submission
from mixbook.grading.records.store import Store

NAME = "gaussian-em"


def notebook(mark):
    return b'{"cells": [], "by": "%s"}' % mark.encode()


A, B, C = map(notebook, "abc")


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def nfd(text):
    return unicodedata.normalize("NFD", text)


@pytest.fixture
def gather(tmp_path):
    def run(members, form="zip", roster=None):
        source = tmp_path / ("download.zip" if form == "zip" else "download")
        if form == "zip":
            source.write_bytes(members if isinstance(members, bytes) else zipped(members))
        else:
            for name, data in members.items():
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                (source / name).mkdir() if name.endswith("/") else (source / name).write_bytes(data)
        if roster:
            (tmp_path / "roster.csv").write_text(roster, "utf-8")
        listed = read_roster(tmp_path / "roster.csv") if roster else Roster()
        store, history = Store(tmp_path / "out", NAME), History()
        given = collect(source, tmp_path / "out/work", listed, NAME)
        history.add("", (Arrival.kept(store, each) for each in given))
        found = {}
        for key, person in attribute(history, listed, NAME).people.items():
            own = [sent.arrival.opened(store, person.student) for sent in person.sent]
            (one,) = own or [Submission(person.student)]
            late = one.late or (key in listed.rows and listed.rows[key].late)
            found[key] = replace(one, late=late, notes=(*person.notes, *one.notes))
        return found

    return run


def contents(found):
    return {key: sorted(path.read_bytes() for _, path in each.files) for key, each in found.items()}


ANN_AND_BOB = {
    "folders": {"ann/gaussian-em.ipynb": A, "bob/work/deep/Untitled.ipynb": B},
    "wrapped": {"spring/hw/ann/x.ipynb": A, "spring/hw/bob/x.ipynb": B, "README.md": b"hi"},
    "nbgrader": {
        "submitted/ann/gaussian-em/gaussian-em.ipynb": A,
        "submitted/ann/gaussian-em/timestamp.txt": b"2026-03-01",
        "submitted/ann/marginal-mixture/marginal-mixture.ipynb": C,
        "submitted/bob/gaussian-em/gaussian-em.ipynb": B,
        "source/gaussian-em/gaussian-em.ipynb": C,
    },
    "flat": {"ann.ipynb": A, "bob (1).ipynb": B, "faithful.csv": b"1,2"},
    "flat, titled": {"gaussian-em_ann.ipynb": A, "Copy of bob - Gaussian EM.ipynb": B},
    "flat, wrapped": {"submissions/ann.ipynb": A, "submissions/bob-Copy1.ipynb": B},
    "extensions": {"ann.IPYNB": A, "bob.ipynb.json": B},
    "saved as text": {"ann/hw.ipynb.txt": A, "bob/hw.txt": B, "bob/notes.txt": b"hello"},
    "zips inside": {
        "ann.zip": zipped({"hw/x.ipynb": A, "__MACOSX/hw/._x.ipynb": b"0"}),
        "bob/all.ZIP": zipped({"again.zip": zipped({"x.ipynb": B})}),
    },
    "clutter": {
        "ann/x.ipynb": A,
        "ann/.ipynb_checkpoints/x-checkpoint.ipynb": C,
        "bob/x.ipynb": B,
        "bob/._x.ipynb": b"0",
        "bob/plot_1_2_a.png": b"0",
        "bob/plot_3_4_b.png": b"0",
        "__MACOSX/ann/._x.ipynb": b"0",
        ".DS_Store": b"0",
    },
}


@pytest.mark.parametrize("form", ["zip", "folder"])
@pytest.mark.parametrize("layout", ANN_AND_BOB)
def test_each_layout_gives_the_same_class(gather, layout, form):
    found = gather(ANN_AND_BOB[layout], form)
    assert contents(found) == {"ann": [A], "bob": [B]}
    assert not any(each.problem or each.notes for each in found.values())


@pytest.mark.parametrize(
    "members, expected",
    [
        ({"ann/gaussian-em/gaussian-em.ipynb": A}, [A]),
        ({"ann/hw.ipynb": A, "ann/hw (1).ipynb": B}, [A, B]),
        ({"ann/first.ipynb": A, "ann/second.ipynb": B}, [A, B]),
        ({"ann.ipynb": A, "ann (1).ipynb": B}, [A, B]),
    ],
)
def test_a_class_of_one_keeps_all_its_candidates(gather, members, expected):
    assert contents(gather(members, "folder")) == {"ann": expected}


def test_files_that_name_nobody_are_not_merged(gather):
    found = gather({"gaussian-em.ipynb": A, "gaussian-em (1).ipynb": B})
    assert contents(found) == {"gaussian-em": [A], "gaussian-em (1)": [B]}
    assert all("whose" in each.notes[0] for each in found.values())


@pytest.mark.parametrize("form", ["zip", "folder"])
def test_canvas(gather, form):
    found = gather(
        {
            "sampleann_11_901_gaussian-em-1.ipynb": A,
            "sampleann_LATE_12_902_hw_1_2_final.ipynb": B,
            "가상학생_13_903_과제.zip": zipped({"과제.ipynb": C}),
            "samplecy_14_904_gaussian-em.pdf": b"%PDF",
            "sampledee_15_link.html": b"<a>",
            "LATE_anon_aB3dE_905_x.ipynb": A,
        },
        form,
    )
    assert contents(found) == {
        "anon_aB3dE": [A],
        "sampleann_11": [A],
        "sampleann_12": [B],
        "samplecy_14": [],
        "sampledee_15": [],
        "가상학생_13": [C],
    }
    assert [key for key in found if found[key].late] == ["anon_aB3dE", "sampleann_12"]
    assert found["sampleann_12"].student.lms_id == "12"
    assert "only samplecy_14_904_gaussian-em.pdf" in found["samplecy_14"].problem


def test_a_wrapped_canvas_download_with_one_student(gather):
    found = gather({"EM week 3/sampleann_11_901_x.ipynb": A}, "folder")
    assert contents(found) == {"sampleann_11": [A]}


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(gather, joint):
    found = gather(
        {
            f"EM-7/Ann Sample_21_assignsubmission_file{joint}x.ipynb": A,
            f"EM-7/Ann Sample_21_assignsubmission_onlinetext{joint}onlinetext.html": b"<p>",
            f"EM-7/Ann Sample_22_assignsubmission_file{joint}x.ipynb": B,
        }
    )
    assert contents(found) == {"Ann Sample_21": [A], "Ann Sample_22": [B]}
    assert found["Ann Sample_22"].student.lms_id == "Participant 22"


@pytest.mark.parametrize("form", ["zip", "folder"])
def test_composed_and_decomposed_hangul_are_one_student(gather, form):
    found = gather({"김가상/a.ipynb": A, nfd("김가상/b.ipynb"): B, nfd("이가상.ipynb"): C}, form)
    assert contents(found) == {"김가상": [A, B], "이가상": [C]}


@pytest.mark.parametrize("raw", ["김똠가".encode("cp949"), nfd("김똠가").encode()])
def test_member_names_without_the_utf8_flag(gather, raw):
    stand_in = "Q" * len(raw)
    data = zipped({f"{stand_in}\\x.ipynb": A, "bob\\x.ipynb": B}).replace(stand_in.encode(), raw)
    assert contents(gather(data)) == {"bob": [B], "김똠가": [A]}


def test_ids_stay_apart_where_file_names_ignore_case(gather):
    found = gather({"Ann/x.ipynb": A, "ann/x.ipynb": B, "a:b?/x.ipynb": C})
    assert contents(found) == {"Ann": [A], "a_b_": [C], "ann~2": [B]}


def test_an_empty_folder_is_a_student_with_nothing(gather):
    found = gather({"ann/x.ipynb": A, "bob/": b""}, "folder")
    assert (found["bob"].files, found["bob"].problem) == ((), "")


def test_bad_members_cost_only_their_owners(gather, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILE", 5000)
    link = zipfile.ZipInfo("link/x.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    members = {
        "ann/x.ipynb": A,
        "big/x.ipynb": b" " * 5001,
        "bomb/x.zip": zipped({"x.ipynb": b" " * 100_000}),
        "bzip/x.zip": zipped({"x.ipynb": B}, zipfile.ZIP_BZIP2),
        "crc/x.ipynb": notebook("intact"),
        "cut/x.zip": zipped({"x.ipynb": B})[:40],
        "deep/x.zip": zipped({"y.zip": zipped({"z.zip": zipped({"x.ipynb": B})})}),
        "up/../../../escaped.ipynb": B,
        link: b"../ann/x.ipynb",
    }
    found = gather(zipped(members, zipfile.ZIP_STORED).replace(b"intact", b"broken"))
    assert [key for key in found if found[key].files] == ["ann"]
    causes = {"big": "limit", "bomb": "limit", "bzip": "Deflate", "crc": "damaged"}
    causes |= {"cut": "damaged", "deep": "inside one another", "up": "leads out", "link": "link"}
    for key, cause in causes.items():
        assert cause in found[key].problem
    written = {path for path in tmp_path.rglob("*") if path.is_file()}
    outside = {path for path in written if not path.is_relative_to(tmp_path / "out")}
    assert outside == {tmp_path / "download.zip"}


def test_limits_for_a_student_and_a_class(gather, monkeypatch):
    members = {f"ann/{i}.ipynb": A for i in range(4)} | {"bob/x.ipynb": B}
    monkeypatch.setattr(archives, "MAX_STUDENT", 3 * len(A))
    found = gather(members)
    assert len(found["ann"].files) == 3 and "3.ipynb is over the limit" in found["ann"].notes[0]
    monkeypatch.setattr(archives, "MAX_CLASS", 3 * len(A))
    with pytest.raises(CourseError, match="a class"):
        gather(members)
    monkeypatch.setattr(archives, "MAX_ENTRIES", 4)
    with pytest.raises(CourseError, match="4 files"):
        gather(members)


def test_links_and_pipes_in_a_folder_are_not_opened(gather, tmp_path):
    source = tmp_path / "download"
    for name in ("bob", "pipe"):
        (source / name).mkdir(parents=True)
    (source / "bob/x.ipynb").symlink_to(source / "ann/x.ipynb")
    (source / "cy").symlink_to(source / "ann")
    os.mkfifo(source / "pipe/x.ipynb")
    found = gather({"ann/x.ipynb": A}, "folder")
    assert contents(found) == {"ann": [A], "bob": [], "cy": [], "pipe": []}
    assert "link" in found["bob"].problem and "link" in found["cy"].problem


def test_originals_are_kept_and_our_own_output_is_not_collected(tmp_path):
    (tmp_path / "ann.zip").write_bytes(data := zipped({"x.ipynb": A}))
    (tmp_path / "bob.ipynb").write_bytes(B)
    for _ in range(2):
        found = collect(tmp_path, tmp_path / "grades/work", Roster(), NAME)
        assert [(each.student.id, len(each.files)) for each in found] == [("ann", 1), ("bob", 1)]
    assert (tmp_path / "ann.zip").read_bytes() == data
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ann.zip", "bob.ipynb", "grades"]


@pytest.mark.parametrize(
    "members, form, message",
    [
        ({"README.md": b"hi"}, "folder", "no submissions"),
        ({}, "zip", "no submissions"),
        ({}, "folder", "does not exist"),
        (zipped({"ann.ipynb": A})[:50], "zip", "download it again"),
        ({"submissions.zip": zipped({"ann.ipynb": A})}, "folder", "name that zip"),
    ],
)
def test_nothing_found_is_an_error_even_with_a_roster(gather, members, form, message):
    with pytest.raises(CourseError, match=message):
        gather(members, form, roster="id\nann\n")


def importing(names):
    return b'{"cells": [{"source": ["x = 1\\n", "import %s\\n"]}]}' % names.encode()


def modules(found):
    return {key: {n: path.read_bytes() for n, path in each.helpers} for key, each in found.items()}


MINE = importing("mine")
HELPERS = {
    "folder": {"ann/hw.ipynb": MINE, "ann/mine.py": b"1"},
    "second download": {"ann/hw.ipynb": MINE, "ann/mine (1).py": b"1"},
    "elsewhere": {"ann/notebooks/hw.ipynb": MINE, "ann/src/mine.py": b"1"},
    "zip": {"ann.zip": zipped({"hw/x.ipynb": MINE, "hw/mine.py": b"1"})},
    "own zip": {"ann/hw.ipynb": MINE, "ann/code.zip": zipped({"mine.py": b"1"})},
    "loose": {"ann.ipynb": MINE, "mine.py": b"1", "utils.py": b"unused"},
    "loose and named": {"ann.ipynb": MINE, "ann_mine.py": b"1"},
    "Canvas": {"ann_11_901_hw.ipynb": MINE, "ann_11_902_mine-1.py": b"1"},
    "Moodle": {
        "ann_7_assignsubmission_file/hw.ipynb": MINE,
        "ann_7_assignsubmission_file/mine.py": b"1",
    },
    "flat Moodle": {
        "ann_7_assignsubmission_file_hw.ipynb": MINE,
        "ann_7_assignsubmission_file_mine.py": b"1",
    },
}


@pytest.mark.parametrize("form", ["zip", "folder"])
@pytest.mark.parametrize("layout", HELPERS)
def test_a_module_goes_with_its_notebook_under_the_name_that_is_imported(gather, layout, form):
    found = gather(HELPERS[layout] | {"bob.ipynb": B}, form, "name\nann\nbob\n")
    assert modules(found) == {"ann": {"mine.py": b"1"}, "bob": {}}
    assert not any(each.notes for each in found.values())


def test_loose_modules_and_packages_are_no_students_but_a_lone_script_is(gather):
    members = {"ann.ipynb": importing("first"), "first.py": b"from tools.more import x"}
    members |= {"tools/more.py": b"x = 1", "bob.py": b"x = 2", "helpers.py": b""}
    found = gather(members)
    assert {key: sorted(names) for key, names in modules(found).items()} == {
        "ann": ["first.py", "tools/more.py"],
        "bob": ["bob.py"],
    }
    assert found["bob"].problem == "no notebook was handed in, only bob.py"


def test_a_lone_notebook_takes_only_its_own_modules(tmp_path):
    for name in ("ann.ipynb", "bob.ipynb", "mine.py", "cy.py", "bob_12_903_mine.py"):
        (tmp_path / name).write_bytes(MINE)
    (ann,) = collect(tmp_path / "ann.ipynb", tmp_path / "out/work", Roster(), NAME)
    assert ann.helpers == (("mine.py", tmp_path / "mine.py"),)


def test_modules_have_limits_and_the_later_of_two_is_used(gather, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MODULE", 3)
    members = {"ann_11_901_hw.ipynb": MINE, "ann_11_902_mine.py": b"1"}
    found = gather(members | {"ann_11_903_mine-1.py": b"2", "ann_11_904_big.py": b"1234"})
    assert modules(found) == {"ann_11": {"mine.py": b"2"}}
    assert ["was used as mine.py" in note or "limit" in note for note in found["ann_11"].notes] == [
        True
    ] * 2


ROSTER = "학번,이름\n00101,김가상\n00102,Ann Sample\n00103,Bob Sample\n"


@pytest.mark.parametrize(
    "first, second",
    [
        ("00101/x.ipynb", "102/x.ipynb"),
        ("hw1_00101_김가상.ipynb", "Sample, Ann - gaussian-em (1).ipynb"),
        ("김가상_7_901_x.ipynb", "sampleann_8_902_x.ipynb"),
        ("가상 김_7_assignsubmission_file/x.ipynb", "ANN SAMPLE_8_assignsubmission_file/x.ipynb"),
    ],
)
def test_the_roster_supplies_ids_and_the_missing(gather, first, second):
    found = gather({first: A, second: B, "stranger/x.ipynb": C}, roster=ROSTER)
    assert contents(found) == {"00101": [A], "00102": [B], "00103": [], "stranger": [C]}
    assert found["00101"].student.name == "김가상"
    assert found["stranger"].notes == ("not in the roster",)


def test_the_roster_finds_students_inside_sections(gather):
    members = {"mon/00101/x.ipynb": A, "mon/00102/x.ipynb": B, "tue/00103/x.ipynb": C}
    assert contents(gather(members, roster=ROSTER)) == {"00101": [A], "00102": [B], "00103": [C]}


TWINS = {
    "Ann Sample_7_assignsubmission_file/x.ipynb": A,
    "Ann Sample_8_assignsubmission_file/x.ipynb": B,
}


@pytest.mark.parametrize(
    "members, roster",
    [
        (TWINS, "id,name\ns1,Ann Sample\ns2,Ann Sample\n"),
        (TWINS, "id,name\ns1,Ann Sample\n"),
        ({"Ann Sample.ipynb": A}, "id,name\ns1,Ann Sample\ns2,Ann Sample\n"),
        ({"00101_Ann Sample.ipynb": A}, ROSTER),
        ({"1.ipynb": A}, "id\n01\n001\n"),
    ],
)
def test_never_a_guess_between_two_students(gather, members, roster):
    found = gather(members, roster=roster)
    ids = [line.split(",")[0] for line in roster.splitlines()[1:]]
    assert not any(found[key].files for key in ids)
    others = [each for key, each in found.items() if key not in ids]
    assert len(others) == len(members) and all("may be" in each.notes[0] for each in others)
    assert "may be this student's" in found[ids[0]].notes[0]


def test_a_namesake_with_another_number_is_not_matched(gather):
    found = gather({"00999_김가상.ipynb": A}, roster=ROSTER)
    assert not found["00101"].files and found["00999_김가상"].files


def test_a_worksheet_tells_namesakes_apart_and_who_was_late(gather):
    roster = (
        "Identifier,Full name,Email address,Status\n"
        "Participant 8,Ann Sample,b@example.org,Submitted for grading - 2 hours late\n"
        "Participant 7,Ann Sample,a@example.org,Submitted for grading\n"
    )
    found = gather(TWINS, roster=roster)
    assert contents(found) == {"a@example.org": [A], "b@example.org": [B]}
    assert [each.late for each in found.values()] == [False, True]


def test_a_canvas_gradebook_matches_by_id_alone(gather):
    roster = (
        "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
        '"Sample, Ann",8,002,ann2,A\n"Sample, Ann",7,001,ann1,A\n"Sample, Bob",9,003,bob,A\n'
    )
    members = {"sampleann_7_1_x.ipynb": A, "sampleann_8_2_x.ipynb": B, "samplebob_6_3_x.ipynb": C}
    expected = {"001": [A], "002": [B], "003": [], "samplebob_6": [C]}
    assert contents(gather(members, roster=roster)) == expected
