"""What a released version stored must open whole in this one.

`released/<version>.tar.xz` was written by that version, and is never rewritten. It holds a right
answer to one or more assignments (`submissions`), and two made-up students' work (`class`) with its
grading folder (`graded`), in which one proof was marked.
"""

import csv
import shutil
from pathlib import Path

import pytest

from mixbook.cli import main
from mixbook.grading.records.results import Student, Submission

ARCHIVES = sorted(Path(__file__).with_name("released").glob("*.tar.xz"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name.removesuffix(".tar.xz"))
def stored(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


def grades(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
@pytest.mark.parametrize("again", [False, True], ids=["exported", "graded again"])
def test_a_grading_folder_keeps_its_scores_marks_and_comments(stored, again):
    folder = stored / "graded"
    before = grades(folder)
    assert [row["total_score"] for row in before] == ["87", "80"]
    (folder / "grades.csv").unlink()
    shutil.rmtree(folder / "feedback")
    regrade = ["grade", "marginal-mixture", str(stored / "class"), "--out"]
    assert main([*(regrade if again else ["export"]), str(folder)]) == 0
    after = grades(folder)
    assert [{column: row[column] for column in before[0]} for row in after] == before
    feedback = (folder / "feedback" / "sample-a.html").read_text("utf-8")
    assert "A made-up proof." in feedback and "The last step needs a reason." in feedback


@pytest.mark.slow
def test_right_answers_to_a_released_assignment_keep_full_marks(stored, grade):
    notebooks = sorted((stored / "submissions").glob("*.ipynb"))
    assert notebooks
    for path in notebooks:
        submission = Submission(Student("sample"), ((path.name, path),))
        result = grade(stored / path.stem, [submission], path.stem)["sample"]
        assert result.tasks, result.reason
        assert [task.name for task in result.tasks if task.score != task.points] == [], path.stem
