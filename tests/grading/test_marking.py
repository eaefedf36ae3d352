"""Marking a small class in a browser."""

import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from werkzeug.serving import make_server

from mixbook.grading.marking.server import create_app
from mixbook.grading.records.folder import read_results
from mixbook.grading.records.results import Mark

pytestmark = pytest.mark.slow

SCRIPT = "<img src=x onerror=window.ran=1><script>window.ran=1</script>"
PROOF = f"**Claim.** For $a<b$ the sum $\\sum_k \\pi_k$ is 1. {SCRIPT}" + "\n\nMore." * 60


@pytest.fixture(scope="module")
def graded(work, grade, tmp_path_factory):
    out = tmp_path_factory.mktemp("graded")
    first = work().prove(PROOF).spoil("line_3").begin("line_1", f"# {SCRIPT}")
    held = work().begin("line_2", "input()")
    last = work(lang="ko").prove("증명은 $x$이다.")
    grade(out, [first.by("a", SCRIPT), held.by("b", "Held Sample"), last.by("c", "김가상")])
    return out


@pytest.fixture
def out(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "out")


@contextmanager
def serving(root, out, port=0, token="first"):
    server = make_server("127.0.0.1", port, create_app(root, out, token), threaded=True)
    Thread(target=server.serve_forever, args=(0.01,)).start()
    try:
        yield f"http://127.0.0.1:{server.port}/?token={token}"
    finally:
        server.shutdown()


@pytest.fixture
def tabs(browser):
    """Return a function that opens the first submission in a new tab."""
    errors = []
    with browser.new_context() as context:
        context.on("weberror", lambda error: errors.append(error.error))

        def open_tab(address):
            page = context.new_page()
            page.goto(address)
            with page.expect_navigation():
                page.locator("table a").first.click()
            return page

        yield open_tab
    assert errors == []


@pytest.fixture
def address(root, out):
    with serving(root, out) as address:
        yield address


def mark_of(out, student="a", name="proof"):
    (result,) = (each for each in read_results(out) if each.student.id == student)
    return next(part.mark for part in result.parts if part.name == name)


@contextmanager
def saving(page):
    with page.expect_response(lambda response: response.request.method == "PUT"):
        yield


def enter(page, box, text):
    with saving(page):
        page.fill(box, text)
        page.locator(box).blur()


def click(page, name):
    page.get_by_text(name, exact=True).first.click()


def test_the_command_serves_a_page_that_shows_the_work_and_runs_none_of_it(root, out, tabs):
    command = [sys.executable, "-m", "mixbook", "mark", str(out)]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = tabs(re.search(r"http://127.0.0.1:\S+", server.stdout.readline())[0])
            for text in ("A proof", "Justify each", "distributive law", "induction finishes"):
                expect(page.locator("section").first).to_contain_text(text)
            expect(page.locator("h1")).to_contain_text(SCRIPT)
            expect(page.locator(".answer")).to_contain_text(SCRIPT)
            expect(page.locator(".answer .formula")).to_have_count(2)
            assert page.evaluate("window.ran") is None
            assert Axe().run(page).response["violations"] == []
            server.send_signal(signal.SIGINT)
            assert "mixbook export" in server.stdout.read() and server.wait(timeout=60) == 0
        finally:
            server.kill()


def test_nothing_is_served_or_saved_without_the_token(root, out):
    client = create_app(root, out, "right").test_client()
    page = f"/submissions/{next(read_results(out)).submission}"
    for path in ("/", "/?token=wrong", "/?token=틀림", page):
        assert client.get(path).status_code == 403
    assert client.put(f"{page}/flag", json=True).status_code == 403
    response = client.get("/?token=right", follow_redirects=True)
    assert "김가상" in response.text
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert client.put(f"{page}/flag", data="true").status_code == 415
    assert client.put(f"{page}/marks/proof", json={"typed": 1}).status_code == 400
    assert not next(read_results(out)).is_flagged


def test_a_class_is_marked_from_the_keyboard(address, out, tabs):
    page = tabs(address)
    for box, score in [("#proof", "15/20"), ("#line_2", "9"), ("#proof", "12,5")]:
        expect(page.locator(box)).to_be_focused()
        expect(page.locator(box)).to_be_in_viewport()
        page.keyboard.type(score)
        page.keyboard.press("Tab")
        page.keyboard.type("$x$")
        with page.expect_navigation():
            page.keyboard.press("Control+Enter")
    expect(page.locator("main")).to_contain_text("3 of 3 submissions are done")
    assert mark_of(out) == Mark(15, 0, "$x$")
    assert mark_of(out, "b", "line_2") == Mark(9, 0, "$x$")
    assert mark_of(out, "c") == Mark(12.5, 0, "$x$")


def test_the_wheel_and_the_arrows_change_no_mark(address, out, tabs):
    page = tabs(address)
    page.fill("#proof", "14")
    page.hover("#proof")
    page.mouse.wheel(0, 200)
    page.keyboard.press("ArrowDown")
    for step, name in [("Next", "Held Sample"), ("Previous", SCRIPT)]:
        click(page, step)
        expect(page.locator("h1")).to_contain_text(name)
    expect(page.locator("#proof")).to_have_value("14")
    assert mark_of(out) == Mark(14)


def test_an_override_extra_credit_and_a_flag_are_saved_and_undone(address, out, tabs):
    page = tabs(address)
    enter(page, "#line_3", "4")
    enter(page, "#line_3-extra-credit", "0,5")
    with saving(page):
        page.get_by_label("Flag").check()
    assert mark_of(out, name="line_3") == Mark(4, 0.5) and next(read_results(out)).is_flagged
    with saving(page):
        page.locator("[data-name=line_3]").get_by_text("Use automatic").click()
    assert mark_of(out, name="line_3") == Mark(None, 0.5)


def test_an_unclear_score_is_refused_and_keeps_the_marker_there(address, out, tabs):
    page = tabs(address)
    page.fill("#proof", "15/25")
    click(page, "Next")
    expect(page.locator(".failure")).to_contain_text("“15/25” is not a number from 0 to 20")
    expect(page.locator("#proof")).to_have_value("15/25")
    assert mark_of(out) == Mark()
    click(page, "Discard")
    click(page, "Next")
    expect(page.locator("h1")).to_contain_text("Held Sample")


def test_a_save_outlives_a_stopped_server(root, out, tabs):
    with serving(root, out) as address:
        page = tabs(address)
    page.fill("#proof-comment", "Kept 좋다")
    click(page, "Next")
    expect(page.locator(".failure")).to_be_in_viewport()
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    warning.value.dismiss()
    port = int(re.search(r"--port (\d+)", page.inner_text(".failure"))[1])
    with serving(root, out, port, "second") as address:
        tabs(address)
        click(page, "Try again")
        expect(page.locator(".failure")).to_have_count(0)
    assert mark_of(out).comment == "Kept 좋다"


def test_a_gradebook_that_cannot_be_written_is_named(address, out, tabs):
    page = tabs(address)
    away = (out / "gradebook.db").rename(out / "away")
    enter(page, "#proof", "3")
    expect(page.locator(".failure")).to_contain_text("gradebook.db")
    away.rename(out / "gradebook.db")
    with saving(page):
        click(page, "Try again")
    assert mark_of(out) == Mark(3)


def test_a_second_tab_overwrites_nothing_unasked(address, out, tabs):
    first, second = tabs(address), tabs(address)
    enter(first, "#proof", "10")
    enter(second, "#proof-comment", "Second")
    expect(second.locator("#proof")).to_have_value("10")
    enter(first, "#proof-comment", "First")
    expect(first.locator(".failure")).to_contain_text("Its comment: “Second”")
    assert mark_of(out) == Mark(10, 0, "Second")
    with saving(first):
        click(first, "Keep mine")
    enter(second, "#proof-comment", "Third")
    click(second, "Use theirs")
    expect(second.locator("#proof-comment")).to_have_value("First")
    assert mark_of(out) == Mark(10, 0, "First")


def test_a_tab_on_replaced_work_says_so_and_its_mark_needs_confirming(
    address, out, tabs, work, grade
):
    page = tabs(address)
    grade(out, [work().prove("A better proof.").by("a", SCRIPT)])
    page.fill("#proof", "5")
    click(page, "Next")
    expect(page.locator("#whole-replaced")).to_contain_text("has been replaced")
    assert mark_of(out) == Mark(5, is_stale=True)
    with page.expect_navigation():
        click(page, "Open the work that counts")
    expect(page.locator(".answer")).to_have_text("A better proof.")
    expect(page.locator("#whole-notes")).to_contain_text("has changed")
    click(page, "Confirm it")
    expect(page.locator(".stale")).to_have_count(0)
    expect(page.locator("#whole-notes")).not_to_contain_text("has changed")
    assert mark_of(out) == Mark(5)
