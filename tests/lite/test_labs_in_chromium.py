"""A reader's path through a lab, in one Python."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from playwright.sync_api import expect

from mixbook.lite.notebooks import KERNEL

PATIENCE = 600_000  # milliseconds; Python starts slowly on a busy machine
OLD_NAME = "gaussian-mixtures-lab-ko.ipynb"

# Without a graphics card, Jupyter's spinner takes the processor from the Python it waits for.
NO_ANIMATION = """const sheet = new CSSStyleSheet();
sheet.replaceSync("*, ::before, ::after { animation: none !important }");
document.adoptedStyleSheets = [sheet];"""

SAVE = """([name, content]) =>
  jupyterapp.serviceManager.contents.save(name, { type: "notebook", format: "json", content })"""

# The labs of 0.2.0 begin with `plot.setup()`, and a large fit must do without threads.
LIBRARY = """\
import sys, mixlib.fit, mixlib._data.rows, mixlib.plot
mixlib.plot.setup()
calls, spread = [], mixlib._data.rows.map_on_threads
mixlib._data.rows.map_on_threads = lambda *given: calls.append(1) or spread(*given)
big = np.random.default_rng(0).normal(size=(100_000, 16))
big[:25_000] += 10
guess = Mixture([0.5, 0.5], Gaussian(big[[0, -1]], [np.eye(16)] * 2))
found = mixlib.fit.gaussian_mixture(big, 2, start=guess, progress=False)
print("large:", sys.platform, bool(calls), np.sort(found.model.weights).round(3))"""


@pytest.fixture
def book(browser, published):
    handler = partial(SimpleHTTPRequestHandler, directory=str(published))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        with browser.new_context(base_url=address, viewport={"width": 1200, "height": 2400}) as own:
            own.set_default_timeout(PATIENCE)
            own.add_init_script(NO_ANIMATION)
            yield own.new_page()
        server.shutdown()


def run(cell, keys, code):
    """Press `keys` in a cell, type `code` and run it."""
    cell.locator(".cm-content").click()
    for key in keys:
        cell.page.keyboard.press(key)
    cell.page.keyboard.insert_text(code)
    cell.page.keyboard.press("ControlOrMeta+Enter")


@pytest.mark.whole_course
def test_a_lab_draws_redraws_and_leaves_an_old_lab_alone(book):
    book.goto("/ko/chapters/gaussian-mixtures.html")
    with book.context.expect_page() as opened:
        book.get_by_role("link", name="실습을 브라우저에서 실행하기").last.click()
    tab = opened.value
    tab.get_by_text("Python (Pyodide)").first.wait_for()
    expect(tab.get_by_role("heading", name="실습 7.2")).to_be_in_viewport()
    old = new_notebook(cells=[new_markdown_cell("내 메모")], metadata={"kernelspec": KERNEL})
    tab.evaluate(SAVE, [OLD_NAME, old])

    tab.get_by_role("menuitem", name="실행", exact=True).click()
    tab.locator(".lm-Menu").get_by_text("모든 셀 실행", exact=True).click()
    data, fit = (tab.locator(".jp-CodeCell").nth(index) for index in (0, 1))
    picture = fit.locator(".jp-RenderedSVG img")
    first = picture.get_attribute("src")
    picture.evaluate("image => image.decode()")
    expect(fit).to_contain_text("로그 가능도: -1580.57 → -633.94")

    run(fit, ["ControlOrMeta+Home", "End"], "\nrows = [70, 4, 200]")
    expect(fit).to_contain_text("-630.02", timeout=PATIENCE)
    expect(picture).not_to_have_attribute("src", first)

    run(data, ["ControlOrMeta+a"], LIBRARY)
    printed = data.locator(".jp-OutputArea-output", has_text=re.compile("large:|Error"))
    assert printed.text_content().strip() == "large: emscripten True [0.25 0.75]"

    tab.close()
    book.goto(f"/lite/notebooks/index.html?path={OLD_NAME}")
    book.locator(".jp-RenderedMarkdown", has_text="내 메모").wait_for()
