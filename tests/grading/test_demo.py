"""The made-up class from end to end: one command grades it, and a mark flows into the export."""

import csv
import html
import subprocess

import pytest
from nbgrader.api import Gradebook

from mixbook.assignments.key import load_key
from mixbook.cli import main

NAME = "marginal-mixture"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    assert main(["demo", "--out", str(folder)]) == 0
    return folder / "grades"


def table(path, key):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def test_each_student_gets_what_their_name_says(out):
    grades = table(out / "grades.csv", "name")
    assert {name: row["auto_score"] or row["status"] for name, row in grades.items()} == {
        "Demo, All Right": "80",
        "Demo, Late Zip": "80",
        "Demo, One Mistake": "70",
        "Demo, Many Mistakes": "35",
        "Demo, Half Done": "25",
        "Demo, One Crash": "60",
        "예시 만점": "80",
        "예시 실수": "65",
        "Demo, Two Attempts": "ambiguous",
        "Demo, Broken File": "unreadable",
        "Demo, Only PDF": "unreadable",
        "Demo, Nothing Sent": "missing",
        "demonotenrolled": "70",
        "Demo, Asks For Input": "held",
        "Demo, Alike One": "60",
        "Demo, Alike Two": "60",
    }
    assert [name for name, row in grades.items() if row["late"]] == ["Demo, Late Zip"]


def test_the_one_alike_pair_is_listed_by_its_code_its_bug_and_its_proof(out):
    with (out / "similarity.csv").open(encoding="utf-8-sig", newline="") as file:
        (pair,) = (row for row in csv.DictReader(file) if row["name_b"])
    assert (pair["name_a"], pair["name_b"]) == ("Demo, Alike One", "Demo, Alike Two")
    assert all(words in pair["evidence"] for words in ("own code", "wrong results", "own text"))


def test_feedback_has_the_hint_and_nothing_hidden(out, root):
    key = load_key(root, NAME)
    pages = {path.stem: html.unescape(path.read_text("utf-8")) for path in out.glob("feedback/*")}
    mistake = key["line_2"].mistakes[0]
    assert mistake.en in pages["demo03"] and mistake.ko in pages["demo08"]
    assert not any("hidden." in page or "MARK SCHEME" in page for page in pages.values())
    last_line = key["projected_density"].solution.splitlines()[-2].strip()
    assert last_line in pages["demo01"] and last_line not in pages["demo05"]  # left blank


def test_export_carries_a_mark_into_every_report(out):
    assert "9008" not in table(out / "canvas.csv", "ID")
    with Gradebook(f"sqlite:///{out / 'gradebook.db'}") as gradebook:
        grade = gradebook.find_grade("proof", NAME, NAME, "demo08")
        grade.manual_score, grade.needs_manual_grade = 12.5, False
        gradebook.find_comment("proof", NAME, NAME, "demo08").manual_comment = "(b)가 빠졌다."
        gradebook.db.commit()
    assert main(["export", str(out)]) == 0
    assert table(out / "grades.csv", "student")["demo08"]["total_score"] == "77.5"
    assert table(out / "canvas.csv", "ID")["9008"][NAME] == "77.5"
    assert table(out / "moodle.csv", "ID number")["demo08"][NAME] == "77.5"
    assert "(b)가 빠졌다." in (out / "feedback/demo08.html").read_text("utf-8")


def test_git_would_add_nothing_of_the_students(out):
    subprocess.run(["git", "init", "-q"], cwd=out.parent, check=True)
    command = ["git", "ls-files", "--others", "--exclude-standard"]
    assert subprocess.check_output(command, cwd=out, text=True).split() == [".gitignore"]


def test_a_wrong_folder_is_refused_and_left_alone(tmp_path, capsys):
    assert main(["export", str(tmp_path / "typo")]) == 1
    assert "no finished grading" in capsys.readouterr().err
    (tmp_path / "grades").mkdir()
    assert main(["demo", "--out", str(tmp_path)]) == 1
    assert "may hold a real class" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["grades"]
