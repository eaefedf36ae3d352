"""Every published page in Chromium, on a phone. One visit to a page serves all its tests."""

import gzip
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import sync_playwright

PHONE = {"width": 375, "height": 700}
# The editions share their markup and styles, so between them each page is seen in both modes.
MODES = {"en": "light", "ko": "dark"}
FIRST_LOAD_BYTES = 1_500_000
# Not Playwright's routing, which turns the cache off, so that every page compiles every script.
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
INSPECT = Path(__file__).with_name("inspect.js").read_text("utf-8")


def visit(tab, address, path):
    faults, files = [], set()

    def note(response):
        if response.status >= 400:
            faults.append(f"{response.status}: {response.url}")
        files.add(unquote(urlsplit(response.url.removeprefix(address)).path))

    def check(request):
        if not request.url.startswith(address):
            faults.append(f"outside request: {request.url}")

    listeners = {
        "request": check,
        "response": note,
        "pageerror": lambda error: faults.append(str(error)),
        "console": lambda message: message.type == "error" and faults.append(message.text),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    # Chromium would count the last page's fonts as loaded by this one.
    tab.context.new_cdp_session(tab).send("Network.clearBrowserCache")
    tab.goto(address + path, timeout=300_000)
    tab.evaluate(INSPECT)
    tab.evaluate("inspection.settle()")
    first_load = set(files)
    tab.evaluate(AXE_SCRIPT)
    found = tab.evaluate("inspection.report()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    return found | {"faults": faults, "first_load": first_load}


@pytest.fixture(scope="module")
def visits(request, address, chromium_path):
    """What was found on each page that a selected test asks about, a browser to an edition."""
    tests = [item for item in request.session.items if "seen" in item.fixturenames]
    wanted = {(item.callspec.params["lang"], item.callspec.params["page"]) for item in tests}

    def tour(lang):
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium_path, args=[OFFLINE])
            # One tab for all pages keeps MathJax and axe compiled.
            tab = browser.new_page(viewport=PHONE, color_scheme=MODES[lang])
            return {
                page: visit(tab, address, f"{lang}/chapters/{page}.html")
                for edition, page in sorted(wanted)
                if edition == lang
            }

    with ThreadPoolExecutor() as pool:
        return dict(zip(MODES, pool.map(tour, MODES), strict=True))


@pytest.fixture
def seen(visits, page, lang):
    return visits[lang][page]


@cache
def compressed_size(path):
    return len(gzip.compress(path.read_bytes(), compresslevel=6))


def test_a_page_renders(seen, address, page, lang):
    assert seen["faults"] == []
    assert seen["mode"] == MODES[lang]
    assert seen["badMaths"] == []
    assert [line for line in seen["prose"].splitlines() if "**" in line or ":::" in line] == []
    assert seen["width"] == PHONE["width"]
    for picture in seen["pictures"]:
        assert len(picture["alt"].split()) >= 3
        assert picture["loaded"]
        assert (picture["background"], picture["filter"]) == ("rgb(255, 255, 255)", "none")
    other = "ko" if lang == "en" else "en"
    assert seen["switch"] == {"href": f"{address}{other}/chapters/{page}.html", "inView": True}


def test_axe_finds_nothing_serious(seen):
    assert seen["violations"] == []


def test_the_first_load_is_small(seen, published, page, lang):
    assert f"{lang}/chapters/{page}.html" in seen["first_load"]
    assert sum(compressed_size(published / name) for name in seen["first_load"]) < FIRST_LOAD_BYTES


def test_the_inspection_can_fail(chromium_path):
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium_path).new_page()
        tab.set_content(
            '<article class="bd-article"><p style="color: #ccc">Too pale.</p>'
            '<span class="math">x</span></article><a class="language-switch"></a>'
        )
        tab.evaluate(AXE_SCRIPT)
        tab.evaluate(INSPECT)
        found = tab.evaluate("inspection.report()")
    assert found["badMaths"] == ["x"]
    assert any(fault.startswith("color-contrast") for fault in found["violations"])
