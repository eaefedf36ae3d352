"""The explorables as a reader uses them: all on one page, opened as a file, on a phone."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from mixbook.book import twins
from mixbook.book.scenes import SCENES
from mixlib import Bernoulli, Gaussian, KMeans, Mixture, datasets, em

PAGES = {
    "k-means": ["k-means"],
    "gaussian-mixtures": ["gaussian-mixture"],
    "latent-view": ["small-variance", "digits"],
    "general-em": ["bound"],
}
BROKEN = re.compile("NaN|Infinity|undefined")


class Explorable:
    def __init__(self, tab, name):
        self.tab = tab
        self.root = tab.locator(f".explorable:has([data-explorable={name}]) .explorable-live")
        self.status = self.root.locator(".explorable-status")

    def press(self, name, times=1):
        button = self.root.get_by_role("button", name=name, exact=True)
        button.evaluate("(button, times) => { while (times--) button.click() }", times)

    def play(self):
        """Press Play with the waits taken out, and return when the run has stopped itself."""
        self.root.locator(".play").evaluate(
            """button => {
                const [real, waiting] = [window.setTimeout, []];
                window.setTimeout = (call, delay, value) => waiting.push(() => call(value));
                button.click();
                for (let i = 0; waiting.length && i < 500; i++) waiting.pop()();
                window.setTimeout = real;
            }"""
        )
        expect(self.root.locator(".play")).not_to_have_text("Pause")

    def choose(self, K):
        self.root.locator("select").first.select_option(str(K))

    def handle(self, name):
        return self.root.get_by_role("slider", name=name, exact=True)

    def middle(self, name):
        self.root.locator(".explorable-main").evaluate(
            "plot => plot.scrollIntoView({block: 'center', behavior: 'instant'})"
        )
        box = self.handle(name).bounding_box()
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def drag(self, name, to):
        self.tab.mouse.move(*self.middle(name))
        self.tab.mouse.down()
        self.tab.mouse.move(*to, steps=2)
        self.tab.mouse.up()

    def numbers(self):
        assert not BROKEN.search(re.sub(r'"data:[^"]*"', "", self.root.inner_html()))
        texts = self.root.locator("output").all_text_contents()
        return [float(text.replace("−", "-")) for text in texts]


def shown(value):
    return pytest.approx(value, abs=0.0051)


def test_k_means_falls_into_a_local_minimum_and_is_carried_out(tab, scene):
    data, live = scene("k-means"), Explorable(tab, "k-means")
    live.choose(3)
    live.press("M step")
    expect(live.status).to_contain_text("E step first")
    live.play()
    stuck = -em.run(KMeans(data["starts"]["3"]), data["X"], min_gain=0).objective
    assert live.numbers()[0] == shown(stuck)
    expect(live.status).to_contain_text("local minimum")

    live.drag("yellow prototype", live.middle("blue prototype") + [45, -45])
    assert live.numbers()[0] > stuck
    live.play()
    assert live.numbers()[0] == pytest.approx(data["lowest"]["3"], abs=0.5)


def test_the_shaded_regions_hold_their_own_points(tab, scene):
    live = Explorable(tab, "k-means")
    live.choose(4)
    live.play()
    strays = live.root.locator(".explorable-main").evaluate(
        """plot => [...plot.querySelectorAll("circle")].filter(dot => {
            const region = plot.querySelector(`polyline[fill="${dot.getAttribute("fill")}"]`);
            return !region.isPointInFill(new DOMPoint(dot.cx.baseVal.value, dot.cy.baseVal.value));
        }).length"""
    )
    assert strays == 0


def test_arrow_keys_move_a_handle_and_do_not_turn_the_page(tab):
    live = Explorable(tab, "k-means")
    live.choose(2)
    handle = live.handle("red prototype")
    handle.press("ArrowRight")
    handle.press("Shift+ArrowDown")
    expect(handle).to_have_attribute("aria-valuetext", "−1.40, 0.52")
    for _ in range(4):
        handle.press("Shift+ArrowLeft")
    expect(handle).to_have_attribute("aria-valuetext", "−2.60, 0.52")
    assert tab.url.endswith("touch.html")


def test_a_finger_drags_a_mean_without_scrolling_and_a_tap_adds_a_point(tab):
    live = Explorable(tab, "gaussian-mixture")
    live.press("Reset")
    start, before = live.middle("red mean"), live.numbers()[0]
    screen = tab.context.new_cdp_session(tab)
    for kind, down in [("touchStart", 0), ("touchMove", 40), ("touchMove", 110), ("touchEnd", 110)]:
        finger = {"x": start[0], "y": start[1] + down}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        tab.wait_for_timeout(300)  # a flick would start a fling, which swallows the next tap
    assert live.middle("red mean") == pytest.approx(start + [0, 110], abs=1)
    assert live.numbers()[0] > before
    tab.touchscreen.tap(*start)
    assert live.middle("added point 1") == pytest.approx(start, abs=1.5)


@pytest.mark.parametrize(("added", "onto"), [(1, "a single point"), (2, "a line")])
def test_a_collapse_is_explained_and_can_be_undone(tab, scene, added, onto):
    data, live = scene("gaussian-mixture"), Explorable(tab, "gaussian-mixture")
    live.press("Reset")
    live.play()
    weights, *components = data["start"].values()
    fit = em.run(Mixture(weights, Gaussian(*components)), data["X"])
    assert live.numbers()[0] == shown(fit.objective)

    live.press("Add a point", added)
    live.choose(3)
    live.drag("yellow mean", live.middle("added point 1"))
    live.play()
    live.press("Step")
    expect(live.status).to_contain_text(f"yellow component has collapsed onto {onto}")
    expect(live.root.locator("output").first).to_have_text("→ ∞")
    assert not BROKEN.search(live.root.inner_html())
    live.handle("yellow mean").press("ArrowDown")
    assert np.isfinite(live.numbers()).all()


def test_shrinking_the_variance_ends_at_k_means(tab):
    live = Explorable(tab, "small-variance")
    _, soft, hard = live.numbers()
    assert soft > 2 * hard
    live.root.get_by_role("slider").press("Home")
    assert live.numbers() == [0.0032, hard, hard]
    expect(live.status).to_contain_text("has become K-means")


def test_the_chosen_digits_are_fitted(tab, scene):
    live, digits = Explorable(tab, "digits"), datasets.load("digits8x8")
    X = (digits.X >= 8)[np.isin(digits.labels["target"], list("234"))]
    start = Mixture(np.full(3, 1 / 3), Bernoulli(scene("digits")["start"][:3]))
    live.root.locator("select").last.select_option("2, 3, 4")
    live.press("Step", 5)
    assert live.numbers() == [shown(em.run(start, X, max_iter=5).objective), len(X)]
    expect(live.root.locator(".tiles svg")).to_have_count(3)


def test_q_trades_the_bound_against_the_gap(tab):
    live = Explorable(tab, "bound")
    _, gap, likelihood = live.numbers()
    assert gap > 10
    live.drag("q", [live.middle("θ")[0] + 1, live.middle("q")[1]])
    assert live.numbers() == [likelihood, 0, likelihood]
    live.handle("harden q").press("End")
    lower, gap, same = live.numbers()
    assert gap > 10 and same == likelihood == pytest.approx(lower + gap, abs=0.011)
    live.play()
    assert live.numbers()[2] > likelihood + 10
    expect(live.status).to_contain_text("all but stopped")


def test_korean_in_the_dark_fits_a_phone(open_page):
    tab = open_page("ko", color_scheme="dark")
    panels = tab.locator(".explorable-live:visible")
    expect(panels).to_have_count(len(SCENES))
    assert tab.evaluate("document.documentElement.scrollWidth") == 375
    words = " ".join(panels.all_inner_texts())
    assert set(re.findall("[A-Za-z]{3,}", words)) == {"Tab"}


def test_print_has_the_static_figures(tab):
    expect(tab.locator(".explorable img:visible")).to_have_count(0)
    tab.emulate_media(media="print")
    expect(tab.locator(".explorable img:visible")).to_have_count(len(SCENES))
    expect(tab.locator(".explorable-live:visible")).to_have_count(0)
    tab.emulate_media(media="screen")


def test_the_static_figures_stand_without_javascript(open_page):
    tab = open_page(java_script_enabled=False)
    expect(tab.locator(".explorable img:visible")).to_have_count(len(SCENES))
    expect(tab.get_by_text("The static digits.")).to_be_visible()


def test_the_notebook_has_the_caption_and_no_data(built):
    notebook = (built / "en" / "chapters" / "touch.ipynb").read_text("utf-8")
    assert "The static bound." in notebook and "colours" not in notebook


def test_twins_must_have_the_same_explorable():
    cell = '+++ {{"lang": "{}"}}\n:::{{explorable}} {}\n:::\n'.format
    assert not list(twins.faults(cell("en", "bound") + cell("ko", "bound")))
    assert list(twins.faults(cell("en", "bound") + cell("ko", "digits")))


def test_a_page_without_one_loads_nothing(built):
    page = (built / "en" / "chapters" / "bibliography.html").read_text("utf-8")
    assert "explorables/" not in page and "quiz.js" not in page


@pytest.mark.parametrize(("stem", "names"), PAGES.items())
@pytest.mark.whole_course
def test_each_section_has_its_explorable_in_under_100_kb(site, lang, stem, names):
    folder = site / lang / "chapters"
    page = (folder / f"{stem}.html").read_text("utf-8")
    data = dict(re.findall(r'data-explorable="([\w-]+)">(.*?)</script>', page))
    assert list(data) == names
    files = re.findall(r'"(\.\./_static/explorables/[\w.-]+)', page)
    assert len(files) == 3 + len(names)
    size = sum((folder / file).stat().st_size for file in files) + len("".join(data.values()))
    assert size < 100_000
