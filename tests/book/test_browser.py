"""The published site as a reader meets it in Chromium, on a phone and under a sub-path."""

import nbformat
import pytest
from playwright.sync_api import expect

PHONE = {"width": 375, "height": 700}


@pytest.fixture
def visit(browser, address):
    """Return a function that opens a path. Any outside request, 404 or console error fails."""
    tabs, faults = [], []

    def block(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def note(response):
        if response.status >= 400:
            faults.append(f"{response.status}: {response.url}")

    def open_tab(path, **options):
        tab = browser.new_page(viewport=PHONE, **options)
        tabs.append(tab)
        tab.route(lambda url: not url.startswith(address), block)
        tab.on("response", note)
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("console", lambda note: note.type == "error" and faults.append(note.text))
        tab.goto(address + path)
        return tab

    yield open_tab
    for tab in tabs:
        tab.close()
    assert faults == []


@pytest.mark.whole_course
def test_the_phone_menu_leads_to_a_chapter(visit, lang):
    tab = visit(f"{lang}/chapters/index.html")
    link = tab.locator(".bd-docs-nav a[href='k-means.html']")
    expect(link).not_to_be_in_viewport()
    tab.locator(".primary-toggle:visible").click()
    link.click()
    expect(tab.locator("article.bd-article h1")).to_contain_text("7.1")
    expect(tab.locator("article.bd-article mjx-container").first).to_be_visible()


@pytest.mark.whole_course
def test_a_reader_switches_language_opens_an_answer_and_downloads(visit):
    tab = visit("en/chapters/k-means.html")
    tab.locator(".language-switch").click()
    tab.wait_for_url("**/ko/chapters/k-means.html")
    expect(tab.locator("article.bd-article p").first).to_have_css("word-break", "keep-all")

    dropdown = tab.locator(".admonition.dropdown").first
    answer = dropdown.locator("> p:not(.admonition-title)").first
    expect(answer).to_be_hidden()
    dropdown.locator(".admonition-title").click()
    expect(answer).to_be_visible()

    with tab.expect_download() as download:
        tab.locator(".notebook-download").click()
    assert download.value.suggested_filename == "k-means.ipynb"
    assert "평균" in nbformat.read(download.value.path(), 4).cells[0].source


def test_the_sidebar_leads_to_the_pdf_and_the_wheel(visit, published, lang):
    tab = visit(f"{lang}/chapters/bibliography.html")
    tab.locator(".primary-toggle:visible").click()
    links = tab.locator("nav.downloads a").all()
    for link, pattern in zip(links, [f"*-{lang}.pdf", "mixlib-*.whl"], strict=True):
        expect(link).to_be_visible()
        (file,) = published.glob(pattern)
        assert tab.request.get(link.evaluate("link => link.href")).body() == file.read_bytes()


@pytest.mark.whole_course
def test_the_search_box_finds_a_chapter(visit, lang):
    tab = visit(f"{lang}/chapters/bibliography.html")
    tab.keyboard.press("Control+k")
    tab.keyboard.type({"en": "medoids", "ko": "뒤틀림"}[lang] + "\n")
    expect(tab.locator("ul.search a[href*='k-means.html']").first).to_be_visible(timeout=60_000)


@pytest.mark.parametrize(("locale", "edition"), [("ko-KR", "ko"), ("en-GB", "en"), ("fr-FR", "en")])
def test_the_root_page_follows_the_browsers_language(visit, address, locale, edition):
    expect(visit("", locale=locale)).to_have_url(f"{address}{edition}/chapters/index.html")


def test_the_root_page_works_without_javascript(visit, address):
    tab = visit("", java_script_enabled=False)
    tab.get_by_text("한국어로 읽기").click()
    expect(tab).to_have_url(f"{address}ko/chapters/index.html")
