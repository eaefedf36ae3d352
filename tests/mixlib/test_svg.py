"""The browser's drawing, with matplotlib as the oracle."""

import re
from base64 import b64decode
from io import BytesIO
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure as RealFigure
from PIL import Image

from mixlib import svg
from mixlib.svg.colours import MAPS, NAMES, mapped, paint
from mixlib.svg.figure import Figure


@pytest.fixture
def figure():
    return Figure(1, 1, (6, 4), sharex=False, sharey=False)


@pytest.fixture
def ax(figure):
    return figure.axes[0, 0]


def parse(figure):
    return ElementTree.fromstring(figure._repr_svg_())


def curves(figure):
    """Return the corners of each path inside a panel, from (0, 0) at its lower left to (1, 1)."""
    found = []
    for panel in parse(figure).iterfind(".//{*}svg"):
        size = [float(panel.get(side)) for side in ("width", "height")]
        for path in panel.iterfind(".//{*}path"):
            pairs = re.findall(r"(-?[\d.]+) (-?[\d.]+)", path.get("transform") or path.get("d"))
            found.append(np.array(pairs, dtype=float).reshape(-1, 2) / size * [1, -1] + [0, 1])
    return found


def words(figure):
    return [text.text for text in parse(figure).iterfind(".//{*}text")]


def test_colours_are_matplotlibs():
    with mpl.rc_context({"axes.prop_cycle": mpl.rcParamsDefault["axes.prop_cycle"]}):
        for colour in [*NAMES, "C0", "C9", "C12", "0.8", "#12ab9f", (0.1, 0.5, 1)]:
            assert paint(colour) == to_hex(colour)
    values = np.linspace(0, 1, 50)
    for name in MAPS:
        assert np.allclose(
            mapped(3 * values - 1, name), mpl.colormaps[name](values)[:, :3], 0, 0.07
        )


@pytest.mark.parametrize("scale", [1e-7, 1, 1e9])
@pytest.mark.parametrize("limits", [{}, {"ylim": (2, -3)}])
def test_points_and_curves_lie_where_matplotlib_puts_them(figure, ax, scale, limits):
    rng = np.random.default_rng(0)
    x, y, dots = scale * rng.normal(5, 1, 9), rng.normal(size=(9, 2)), rng.normal(size=9)
    real = RealFigure().subplots()
    for each in ax, real:
        each.scatter(x, dots)
        each.plot(x, y)
        each.set(**limits)
    real.autoscale_view()
    expected = [real.transLimits.transform(np.column_stack([x, up])) for up in (dots, *y.T)]
    assert np.allclose(np.vstack(curves(figure)), np.vstack(expected), 0, 1e-3)


def test_each_tick_stands_at_its_value(figure, ax):
    ax.set(xlim=(-1580.57, -633.94), yticks=[])
    left, right = ax.settings["xlim"]
    root = parse(figure)
    width = float(root.find(".//{*}svg").get("width"))
    ticks = {
        float(t.text.replace("−", "-")): float(t.get("x")) for t in root.iterfind(".//{*}text")
    }
    assert list(ticks) == [-1400, -1200, -1000, -800]
    assert np.allclose([left + (right - left) * x / width for x in ticks.values()], list(ticks))


def test_a_histogram_has_matplotlibs_bars(figure, ax):
    x = np.random.default_rng(1).normal(size=200)
    heights, edges, _ = RealFigure().subplots().hist(x, bins=7, density=True)
    ax.hist(x, bins=7, density=True)
    ax.set(xlim=(-5, 5), ylim=(0, 1))
    (corners,) = curves(figure)
    expected = np.column_stack([(edges[:-1] + 5) / 10, heights])
    assert np.allclose(corners[1::4], expected, 0, 1e-3)


def test_ellipses_lie_at_one_and_two_standard_deviations(figure, ax):
    mean, covariance = [0.5, 0.4], np.array([[0.02, -0.01], [-0.01, 0.01]])
    ax.ellipse(mean, covariance)
    ax.set(xlim=(0, 1), ylim=(0, 1))
    for curve, radius in zip(curves(figure), [1, 1, 2, 2], strict=True):  # each has a white edge
        gaps = curve - mean
        assert np.allclose((gaps @ np.linalg.inv(covariance) * gaps).sum(axis=1), radius**2, 0.02)


def test_an_image_is_upright_and_clear_where_a_value_is_missing(figure, ax):
    ax.imshow([[0, 1, np.nan], [1, 1, 0]], cmap="gray_r")
    image = parse(figure).find(".//{*}image")
    pixels = np.array(Image.open(BytesIO(b64decode(image.get("href").split(",")[1]))))
    assert pixels[..., 3].tolist() == [[255, 255, 0], [255, 255, 255]]
    assert pixels[:, :2, 0].tolist() == [[255, 0], [0, 0]]
    across, _, _, down, _, _ = map(float, image.get("transform")[7:-1].split())
    assert down > 0 and across / down == pytest.approx(3 / 2, 0.01)


def test_shared_axes_have_one_range():
    figure = Figure(1, 2, (6, 3), sharex=False, sharey=True)
    figure.axes[0, 0].plot([0, 1])
    figure.axes[0, 1].plot([1, 10])
    first, second = curves(figure)
    assert first[1, 1] == second[0, 1]


@pytest.mark.parametrize("label", ['</text><script>alert("&")</script>', "$x_a$ < 책임값 &amp;"])
def test_a_label_stays_text(figure, ax, label):
    ax.plot([1, 2], label=label)
    ax.set(title=label, xticks=[0], xticklabels=[label], xlabel=label)
    ax.set_ylabel(f"{label}\0")
    ax.legend()
    assert [text.strip() for text in words(figure)].count(label) == 5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("y", [[], [0], [7, 7], [1e17, 1e17], [np.nan], [1, -np.inf, 2, np.nan]])
def test_odd_data_are_drawn_as_far_as_they_are_finite(figure, ax, y):
    ax.plot(y)
    ax.scatter(y, y, c=y)
    drawn = np.vstack(curves(figure))
    assert len(drawn) == 2 * np.isfinite(y).sum() and ((drawn > 0) & (drawn < 1)).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ax: ax.plot([1, 2], [1]), "same size"),
        (lambda ax: ax.plot([1], "o?"), "in the format"),
        (lambda ax: ax.plot([1], color='red" onload="'), "not a colour"),
        (lambda ax: ax.scatter([1, 2], [1, 2], c=["r"]), "1 colours for 2 points"),
        (lambda ax: ax.imshow([1, 2]), "rows, columns"),
        (lambda ax: ax.set(yscale="log"), "cannot set yscale"),
        (lambda ax: ax.contour, "its axes have plot, scatter"),
        (lambda ax: svg.plot, "subplots"),
    ],
)
def test_what_cannot_be_drawn_is_refused_at_once(ax, call, message):
    with pytest.raises((ValueError, TypeError, AttributeError), match=message):
        call(ax)
