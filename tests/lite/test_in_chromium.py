"""A student's whole path, under a sub-path and with every other server out of reach."""

import csv
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import nbformat
import pytest
from playwright.sync_api import expect

PATIENCE = 600_000  # milliseconds; Python starts slowly on a busy machine

ANSWER = """\
def line_1(states, weights, densities):
    return states @ weights, states @ densities  # 내 답"""

# Without a graphics card, Jupyter's spinner takes the processor from the Python it waits for.
NO_ANIMATION = """const sheet = new CSSStyleSheet();
sheet.replaceSync("*, ::before, ::after { animation: none !important }");
document.adoptedStyleSheets = [sheet];"""

RENAME = """async () => {
  const { contents } = jupyterapp.serviceManager, name = "marginal-mixture-en.ipynb";
  await contents.rename(name, "mine.ipynb");
  const fresh = await contents.get(name, { content: true });
  const { held } = await navigator.locks.query();
  return [JSON.stringify(fresh.content), held.map((lock) => lock.name)];
}"""


class OwnServerOnly(SimpleHTTPRequestHandler):
    def end_headers(self):
        # Unlike a Playwright route, this binds the kernel's worker and the service worker too.
        policy = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
        self.send_header("Content-Security-Policy", policy)
        # Without this, how long the browser keeps a file depends on how old the file is.
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_request(self, code="-", size="-"):
        self.server.served.append((self.path, int(code)))

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def hosted(published, tmp_path_factory):
    return shutil.copytree(published, tmp_path_factory.mktemp("www") / "some" / "course")


@pytest.fixture
def server(hosted):
    handler = partial(OwnServerOnly, directory=str(hosted.parents[1]))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.served, server.url = [], f"http://127.0.0.1:{server.server_port}/some/course"
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
    assert [path for path, code in server.served if code >= 400 and path != "/favicon.ico"] == []


@pytest.fixture
def student(browser, server):
    context, faults = browser.new_context(), []
    context.set_default_timeout(PATIENCE)
    context.add_init_script(NO_ANIMATION)
    context.on("weberror", lambda event: faults.append(str(event.error)))
    context.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield context
    context.close()
    assert faults == []


def press(page, name):
    with page.context.expect_page() as opened:
        page.get_by_role("link", name=name).click()
    return opened.value


def run_all(tab, menu, item):
    tab.get_by_text("Python (Pyodide)").first.wait_for()
    tab.get_by_role("menuitem", name=menu, exact=True).click()
    tab.locator(".lm-Menu").get_by_text(item, exact=True).click()


def type_into(cell, code):
    cell.locator(".cm-content").click()
    cell.page.keyboard.press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(code)


def output(tab, text):
    found = tab.locator(".jp-OutputArea-output", has_text=text).first
    found.wait_for(state="attached")
    return found.text_content()


def download(tab, button, path):
    with tab.expect_download() as started:
        tab.locator(".jp-NotebookPanel-toolbar").get_by_text(button).click()
    started.value.save_as(path / started.value.suggested_filename)
    return nbformat.read(path / started.value.suggested_filename, as_version=4)


@pytest.mark.whole_course
def test_an_assignment_is_solved_kept_downloaded_and_graded(root, server, student, tmp_path):
    book = student.new_page()
    book.goto(f"{server.url}/en/chapters/assignments.html", wait_until="networkidle")
    assert not [path for path, _ in server.served if "/lite/" in path]

    tab = press(book, "Open in browser: marginal-mixture")
    answer = tab.locator(".jp-CodeCell", has_text="def line_1(")
    answer.scroll_into_view_if_needed()
    type_into(answer, ANSWER)
    run_all(tab, "Run", "Run All Cells")
    assert output(tab, "These states pick").startswith("✓")
    output(tab, "NotImplementedError")  # the next task

    second = press(book, "Open in browser: marginal-mixture")
    expect(second.get_by_role("status")).to_contain_text("another tab", timeout=PATIENCE)
    assert second.locator(".jp-Notebook").count() == 0
    second.close()

    tab.reload()  # nobody pressed Save
    answer.wait_for(state="attached")
    (handed_in := tmp_path / "class" / "made-up-student").mkdir(parents=True)
    notebook = download(tab, "Download", handed_in)
    assert ANSWER in [cell.source for cell in notebook.cells]

    # Renaming one's own copy uncovers the site's, and frees it for another tab.
    fresh, locks = tab.evaluate(RENAME)
    assert "내 답" not in fresh and locks == [f"{server.url}/lite/mine.ipynb"]
    tab.close()

    command = ["grade", "marginal-mixture", tmp_path / "class", "--out", tmp_path / "out"]
    subprocess.run([sys.executable, "-m", "mixbook", *command], cwd=root, check=True)
    (row,) = csv.DictReader((tmp_path / "out" / "grades.csv").read_text("utf-8-sig").splitlines())
    assert (row["status"], float(row["line_1"]), float(row["auto_score"])) == ("graded", 10, 10)
