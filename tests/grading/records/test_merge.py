"""Merging the marks of copies, by example and against a model that counts each side's saves."""

import os
import random
import shutil
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from mixbook.cli import main
from mixbook.grading.marking.progress import to_mark
from mixbook.grading.records import folder, merging
from mixbook.grading.records.results import Mark

NAME = "marginal-mixture"
RELEASED = Path(__file__).parents[1] / "released"


def copied(desk, name="copy"):
    return shutil.copytree(desk.out, desk.top / name)


def results(out):
    return {result.student.id: result for result in folder.read_results(out)}


def mark(out, student, *values, part="proof"):
    folder.save_mark(out, results(out)[student].submission, part, Mark(*values))


def shown(out, student, part="proof"):
    return next(each.mark for each in results(out)[student].parts if each.name == part)


def contents(out):
    return {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}


@pytest.fixture
def graded(desk):
    desk.grade({f"{name}.ipynb": desk.notebook(name) for name in ("ann", "bob", "cyd")})
    return desk


def test_what_one_side_changed_is_taken_and_the_copy_is_only_read(graded):
    out = graded.out
    mark(out, "ann", 5)
    mark(out, "bob", 5)
    copy = copied(graded)
    mark(copy, "ann")
    mark(copy, "bob", 5, 2, "Good")
    mark(out, "bob", 9)
    mark(copy, "cyd", 12)
    mark(out, "cyd", 12)
    folder.set_flag(copy, results(copy)["cyd"].submission, True)
    before = contents(copy)
    grades = graded.run("merge", out, copy)
    assert "marks 2, flags 1" in graded.said and "Conflict" not in graded.said
    assert [row["proof"] for row in grades.values()] == ["", "11", "12"]
    assert shown(out, "bob") == Mark(9, 2, "Good") and results(out)["cyd"].is_flagged
    assert graded.run("merge", out, copy) == grades and "marks 0, flags 0" in graded.said
    assert contents(copy) == before
    mark(copy, "cyd")
    assert graded.run("merge", out, copy)["cyd"]["proof"] == ""


def test_a_conflict_is_listed_until_it_is_settled_and_the_settlement_travels(graded):
    out, copy = graded.out, copied(graded)
    mark(out, "ann", 5)
    mark(copy, "ann", 7, 0, "Why?")
    for command in (["merge", out, copy], ["merge", out, copy], ["export", out]):
        grades = graded.run(*command)
        assert (
            "ann: proof" in graded.said and "(score: 5 / 20 here, 7 / 20 elsewhere)" in graded.said
        )
        assert "5 / 20 here, 7 / 20 elsewhere" in grades["ann"]["notes"]
    assert to_mark(results(out)["ann"]) == {"proof": "mark in doubt"}
    mark(out, "ann", 5, 0, "Why?")
    for pair in ((out, copy), (copy, out)):
        graded.run("merge", *pair)
        assert "Conflict" not in graded.said and shown(pair[0], "ann") == Mark(5, 0, "Why?")


def replan(desk, rules):
    desk.plan(f"assignments:\n  {NAME}: {{{rules}}}\n")


def test_a_conflict_is_shown_out_of_the_present_points_unless_its_part_is_dropped(graded):
    out, copy = graded.out, copied(graded)
    mark(out, "ann", 5, 1, "7")
    mark(copy, "ann", 7, 2, "8")
    graded.run("merge", out, copy)
    replan(graded, "drop: [proof]")
    graded.run("merge", out, copy)
    assert "Conflict" not in graded.said and "NOT taken" not in graded.said
    replan(graded, "points: {proof: 40}")
    graded.export()
    told = "score: 10 / 40 here, 14 / 40 elsewhere; extra credit: 1 here, 2 elsewhere; comment: “7”"
    assert told in graded.said and told in shown(out, "ann").doubt


def test_marks_of_joined_work_are_shown_out_of_the_present_points(desk):
    desk.grade({f"{name}.ipynb": desk.notebook("A proof.") for name in ("ann", "bob")})
    mark(desk.out, "ann", 5)
    mark(desk.out, "bob", 7)
    replan(desk, "points: {proof: 40}")
    desk.export("--match", "ann=bob")
    assert "(10 / 40 and 14 / 40)" in shown(desk.out, "bob").doubt


def test_a_merge_follows_the_plan_as_an_export_does(graded):
    out, copy = graded.out, copied(graded)
    mark(copy, "ann", 15)
    replan(graded, "points: {proof: 40}")
    grades = graded.run("merge", out, copy)
    assert "proof has 40 points instead of 20" in graded.said
    assert (grades["ann"]["proof"], grades["ann"]["total_max"]) == ("30", "120")
    moodle = graded.rows("moodle.csv")
    assert graded.export() == grades and graded.rows("moodle.csv") == moodle


def test_equal_first_marks_are_not_taken_for_a_common_past(graded):
    out, copy = graded.out, copied(graded)
    mark(out, "ann", 5)
    mark(copy, "ann", 5)
    mark(copy, "ann", 7)
    graded.run("merge", out, copy)
    assert "5 / 20 here, 7 / 20 elsewhere" in graded.said


def test_marks_made_through_nbgrader_are_merged_and_shown_there(graded):
    out, copy = graded.out, copied(graded)
    with Gradebook(f"sqlite:///{copy / 'gradebook.db'}") as book:
        book.find_grade("proof", NAME, NAME, "ann").manual_score = 12.5
        book.find_comment("proof", NAME, NAME, "ann").manual_comment = "좋다"
        book.db.commit()
    graded.run("merge", out, copy)
    assert shown(out, "ann") == Mark(12.5, 0, "좋다")
    with Gradebook(f"sqlite:///{out / 'gradebook.db'}") as book:
        assert book.find_grade("proof", NAME, NAME, "ann").manual_score == 12.5


def test_marks_follow_work_that_was_resubmitted_after_the_copy(graded):
    out, copy = graded.out, copied(graded)
    proofs = {"ann": "ann", "bob": "new", "cyd": "new"}
    graded.grade({f"{name}.ipynb": graded.notebook(p, "wrong") for name, p in proofs.items()})
    for name in proofs:
        mark(copy, name, 7)
    mark(out, "ann", 5)
    mark(out, "cyd", 5)
    graded.run("merge", out, copy)
    assert "5 / 20 here, 7 / 20 elsewhere" in shown(out, "ann").doubt
    assert shown(out, "bob") == Mark(7, is_stale=True)
    assert shown(out, "cyd") == Mark(5) and "not used: cyd." in graded.said


def test_an_override_of_a_verdict_that_has_since_changed_needs_another_look(graded):
    out, copy = graded.out, copied(graded)
    mark(copy, "ann", 3, part="line_1")
    mark(copy, "ann", 7)
    graded.key["right"] = 0
    graded.grade({"ann.ipynb": graded.notebook("ann")})
    graded.run("merge", out, copy)
    assert shown(out, "ann", "line_1") == Mark(3, is_stale=True) and shown(out, "ann") == Mark(7)


def test_a_score_keeps_its_share_of_points_that_have_since_changed(graded):
    out = graded.out
    mark(out, "bob", 4)
    copy = copied(graded)
    mark(copy, "ann", 15)
    mark(copy, "bob", 6)
    graded.plan(f"assignments:\n  {NAME}:\n    points: {{proof: 10}}\n")
    graded.export()
    mark(out, "bob", 2, 0, "The same share")
    graded.run("merge", out, copy)
    assert shown(out, "ann").score == 7.5 and shown(out, "bob").score == 3
    assert "Conflict" not in graded.said


def test_marks_follow_a_match_and_conflict_where_it_joins_equal_answers(desk):
    proofs = {"ann": "a", "bob": "b", "cyd": "b"}
    desk.grade({f"{name}.ipynb": desk.notebook(proof) for name, proof in proofs.items()})
    out, copy = desk.out, copied(desk)
    for name, score in (("ann", 1), ("bob", 2), ("cyd", 3)):
        mark(copy, name, score)
    desk.export("--match", "ann=dee", "--match", "cyd=bob")
    desk.run("merge", out, copy)
    assert shown(out, "dee") == Mark(1) and "2 / 20 here, 3 / 20 elsewhere" in desk.said


def test_marks_on_work_that_only_the_copy_has_wait_for_that_work(graded):
    out, copy = graded.out, copied(graded)
    late = graded.download({"dee.ipynb": graded.notebook("dee")})
    graded.run("grade", NAME, late, "--out", copy)
    mark(copy, "dee", 7)
    graded.run("merge", out, copy)
    assert "NOT taken" in graded.said and "dee" in graded.said
    graded.grade(late)
    assert graded.run("merge", out, copy)["dee"]["proof"] == "7"


def test_nothing_is_merged_if_one_folder_is_no_copy(graded):
    out, copy, other = graded.out, copied(graded), graded.top / "other"
    mark(copy, "ann", 7)
    graded.run("grade", NAME, graded.download({"ann.ipynb": graded.notebook("x")}), "--out", other)
    renamed = copied(graded, "renamed")
    (renamed / "verdicts" / f"{NAME}.json").rename(renamed / "verdicts" / "k-means.json")
    damaged = copied(graded, "damaged")
    (damaged / "gradebook.db").write_bytes(b"Half of a download" * 99)
    causes = {other: "another class", renamed: "holds k-means", out: "the folder itself"}
    causes |= {graded.top / "none": "not a grading folder", damaged: f"cannot use {damaged}"}
    for path, cause in causes.items():
        graded.run("merge", out, copy, path, status=1)
        assert cause in graded.said and shown(out, "ann") == Mark()


@pytest.mark.slow
@pytest.mark.parametrize("version", ["0.2.0", "0.3.0"])
def test_a_copy_of_an_earlier_format_is_merged_and_stays_as_it_is(tmp_path, version, capsys):
    shutil.unpack_archive(RELEASED / f"{version}.tar.xz", tmp_path)
    copy = tmp_path / "graded"
    out = shutil.copytree(copy, tmp_path / "own")
    mark(out, "sample-a")
    with Gradebook(f"sqlite:///{copy / 'gradebook.db'}") as book:
        book.find_grade("line_1", NAME, NAME, "sample-b").manual_score = 4
        book.db.commit()
    before = contents(copy)
    assert main(["merge", str(out), str(copy)]) == 0
    assert shown(out, "sample-a") == Mark() and shown(out, "sample-b", "line_1").score == 4
    assert contents(copy) == before and "Conflict" not in capsys.readouterr().err


class Model:
    """One mark or flag in two folders. Each knows so many of the saves of either side."""

    def __init__(self, blank):
        self.blank, self.saves, self.knows = blank, ([], []), [(0, 0), (0, 0)]

    def latest(self, counts):
        """Return the last save of each side, unless the other's was made in knowledge of it."""
        last = [saves[count - 1] for saves, count in zip(self.saves, counts, strict=True) if count]
        return [save for save in last if save[1] == counts] or last

    def value(self, counts):
        match self.latest(counts):
            case [(ours, we_knew), (theirs, they_knew)]:
                base = self.value((they_knew[0], we_knew[1]))
                boxes = zip(base, ours, theirs, strict=True)
                return [{b} if {a} == old else {a} if {b} == old else {a, b} for old, a, b in boxes]
            case saves:
                return [{value} for value in (saves[0][0] if saves else self.blank)]

    def save(self, side, values):
        self.knows[side] = tuple(n + (i == side) for i, n in enumerate(self.knows[side]))
        self.saves[side].append((values, self.knows[side]))

    def merge(self, side):
        counts = self.knows[side] = tuple(map(max, *self.knows))
        if len(self.latest(counts)) == 2 and all(len(box) == 1 for box in self.value(counts)):
            self.save(side, [value for (value,) in self.value(counts)])


@pytest.mark.parametrize("seed", range(int(os.environ.get("MERGES", 3))))
def test_random_histories_agree_with_the_model(graded, seed):
    rng, outs = random.Random(seed), [graded.out, copied(graded)]
    stores = [folder.open_folder(out) for out in outs]
    work, marks, flag = results(graded.out)["ann"].submission, Model([None, 0, ""]), Model([False])
    choices = {"score": [None, 5, 7, 9], "extra_credit": [0, 2], "comment": ["", "a", "b"]}
    for _ in range(50):
        side, dice = rng.randrange(2), rng.random()
        if dice < 0.55:
            box, now = rng.choice(list(choices)), shown(outs[side], "ann")
            typed = {each: getattr(now, each) for each in choices} | {box: rng.choice(choices[box])}
            folder.save_mark(outs[side], work, "proof", Mark(**typed))
            marks.save(side, list(typed.values()))
        elif dice < 0.7:
            flag.save(side, [is_up := rng.random() < 0.5])
            folder.set_flag(outs[side], work, is_up)
        else:
            merging.merge(stores[side], stores[1 - side])
            marks.merge(side)
            flag.merge(side)
        result = folder.read_result(outs[side], work)
        now = result.written[0].mark
        assert [{result.is_flagged}] == flag.value(flag.knows[side])
        for box, values in zip(choices, marks.value(marks.knows[side]), strict=True):
            assert getattr(now, box) in values
            assert (f"{box.replace('_', ' ')}: " in now.doubt) == (len(values) > 1)
