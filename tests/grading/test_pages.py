"""The feedback and the class report, from made-up results."""

from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from mixbook.assignments.key import load_key
from mixbook.grading.records.results import (
    Cell,
    Mark,
    Result,
    Status,
    Student,
    TaskResult,
    WrittenAnswer,
)
from mixbook.grading.reports.gradesheet import Grade
from mixbook.grading.reports.outline import read_outline
from mixbook.grading.reports.pages import class_report, feedback_page

NAME = "marginal-mixture"
POINTS = {"line_1": 10, "line_2": 10, "line_3": 5}
POINTS |= {"labelling_terms": 15, "mixture_moments": 20, "projected_density": 20}
MARKUP = '<script>alert(1)</script><img src="x">'


def graded(student, score=None, wrong=(), **more):
    tasks = tuple(
        TaskResult(name, 0, points, "value", "order-ignored", "A hint.", "x < 1")
        if name in wrong
        else TaskResult(name, points, points)
        for name, points in POINTS.items()
    )
    written = (WrittenAnswer("proof", 20, (Cell(False, "So $a < b$."),), Mark(score)),)
    return Result(student, Status.GRADED, tasks=tasks, written=written, **more)


def with_first_task(result, **changes):
    return replace(result, tasks=(replace(result.tasks[0], **changes), *result.tasks[1:]))


CLASS = [
    graded(Student("001", "김가상"), 12.5, ["line_1"], lang="ko", late=True),
    graded(Student("002", "Sample, Ann"), None, ["line_1", "line_3"]),
    graded(Student("003", "Zero Sample"), 0, POINTS),
    Result(Student("004", "Absent Sample"), Status.MISSING, "nothing was handed in"),
]
HELD = replace(
    with_first_task(graded(Student("005"), 20), automatic=None, held="it calls input()"),
    status=Status.HELD,
    reason="line_1: it calls input()",
)


@pytest.fixture(scope="module")
def outline(root):
    return read_outline(root, NAME)


@pytest.fixture
def feedback(outline):
    return lambda result: BeautifulSoup(
        feedback_page(result, Grade.of(result, outline), outline), "html.parser"
    )


@pytest.fixture
def report(root, outline):
    def write(results, notices=()):
        grades = [Grade.of(result, outline) for result in results]
        html = class_report(grades, outline, load_key(root, NAME), "", [], notices)
        return BeautifulSoup(html, "html.parser")

    return write


def words(element):
    return " ".join(element.text.split())


def rows(page, table):
    return [[words(cell) for cell in row("td")] for row in page.select(f"{table} tr")[1:]]


def test_feedback_is_in_the_students_language(feedback):
    korean, english, _, absent = map(feedback, CLASS)
    assert korean.html["lang"] == "ko" and "총점: 82.5 / 100" in korean.text
    assert "1. 첫째 줄" in korean.text and "Line 1" not in korean.text
    assert "Code: 65 / 80" in english.text and "Total" not in english.text
    assert "A hint." in english.text and "x < 1" in english.text
    assert "no score" in absent.text and "/ 80" not in absent.text


def test_feedback_typesets_the_proof_and_labels_what_the_instructor_gave(feedback):
    page = feedback(with_first_task(CLASS[2], mark=Mark(7, 1.5, "Only $z_k$ is wrong.")))
    assert [each["aria-label"] for each in page.select(".formula")] == ["z_k", "a < b"]
    assert "8.5 / 10" in page.select_one("#line_1").text
    assert "Score set by your instructor: 7 (automatic score: 0)" in words(page)
    assert "Extra credit from your instructor: 1.5" in words(page)
    assert "instructor" not in feedback(CLASS[2]).text


def test_a_held_task_has_no_score_and_gives_no_total(feedback):
    text = words(feedback(replace(HELD, notes=("for the marker",))))
    assert "– / 10 Waiting for your instructor" in text and "/ 100" not in text
    assert "input()" not in text and "for the marker" not in text
    settled = replace(with_first_task(HELD, mark=Mark(9)), status=Status.GRADED)
    assert "Total: 99 / 100" in (text := words(feedback(settled))) and "automatic" not in text


def test_students_text_is_never_markup(feedback, report):
    result = replace(
        graded(Student("a#b", MARKUP), notes=(MARKUP,)),
        tasks=(TaskResult("line_1", 0, 10, "error", "", MARKUP, MARKUP),),
        written=(WrittenAnswer("proof", 20, (Cell(False, MARKUP),), Mark(1, 0, MARKUP)),),
    )
    unreadable = Result(Student("c"), Status.UNREADABLE, MARKUP)
    everyone = report([result, unreadable], [MARKUP])
    for page, times in [(feedback(result), 7), (feedback(unreadable), 1), (everyone, 6)]:
        assert page.text.count(MARKUP) == times and not page.select("script, link, [src]")
    assert everyone.select("a[href='feedback/a%23b.html']")


def test_the_class_report_counts(report):
    page = report([*CLASS, HELD], ["The key has changed."])
    assert [row[1:] for row in rows(page, ".look")] == [
        ["held", "line_1: it calls input()"],
        ["missing", "nothing was handed in"],
    ]
    assert [(row[0][:2], *row[2:]) for row in rows(page, "#hardest")[:3]] == [
        ("1.", "0 / 10", "0", "0", "1"),
        ("3.", "2.5 / 5", "2", "0", "0"),
        ("7.", "10.8 / 20", "1", "–", "1"),
    ]
    # 0, 65 and 70 of 80, in bins of 8; neither the absent nor the held student is a zero.
    assert [each.text for each in page.ol.select(".column")] == ["1", *[""] * 7, "2", "", ""]
    for sentence in ("mean 45, median 65", "3 of 4 have a score", "The key has changed."):
        assert sentence in words(page)


def test_the_class_report_names_who_made_each_mistake(report, root):
    mistake = load_key(root, NAME)["line_1"].mistakes[0]
    named = [with_first_task(result, mistake=mistake.name) for result in CLASS[:2]]
    page = report([*named, with_first_task(CLASS[2], mistake="")])
    found = {words(row): [a["href"] for a in row("a")] for row in page.select("#mistakes tr")}
    assert found[f"2line_1 {mistake.en} 001 김가상 002 Sample, Ann"] == [
        "feedback/001.html",
        "feedback/002.html",
    ]
    unknown = "1line_1 No known mistake. See mixbook explain DIR STUDENT line_1. 003 Zero Sample"
    assert unknown in found


def test_a_class_with_nothing_graded_still_gets_its_report(report):
    assert "1 missing" in report(CLASS[3:]).text
