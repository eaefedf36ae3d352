"""Students' Markdown as HTML."""

import json
import random
import re
import subprocess
import sys
from base64 import b64decode, b64encode
from io import BytesIO
from subprocess import PIPE

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from mixbook.grading.records.results import Cell
from mixbook.grading.reports.prose import as_typed, render


def shown(*arguments):
    return BeautifulSoup(render(*arguments), "html.parser")


def glyphs(soup):
    """Return the characters drawn in each formula. A glyph's id ends with its code point."""
    return [
        "".join(
            part.text or chr(int(part["xlink:href"].split("-")[-1], 16))
            for part in formula(["use", "text"])
        )
        for formula in soup.select(".formula")
    ]


def picture(size=(8, 4), kind="PNG", **options):
    Image.new("RGB", size, "teal").save(content := BytesIO(), kind, **options)
    return f"data:image/{kind.lower()};base64,{b64encode(content.getvalue()).decode()}"


def sizes(soup):
    contents = (b64decode(image["src"].split(",")[1]) for image in soup("img"))
    return [Image.open(BytesIO(content)).size for content in contents]


@pytest.mark.parametrize(
    "text, drawn",
    [
        (r"$1_2$ and $ 3_4 $이다", ["12", "34"]),
        (r"\(1\) \[2\] \\(3\\) \\[4\\] $$5$$ $6$$7$", list("1234567")),
        ("$$\n1\n=\n\n2\n$$", ["1=2"]),
        ("\\begin{align*}\n1 &= 2 \\\\\n\n&= 3\n\\end{align*}", ["1=2=3"]),
        (r"\begin{equation}1 \tag{2}\label{a}\end{equation} $\eqref{a}$", ["1(2)", "(2)"]),
        (r"$\begin{cases}1 & \text{참$2$}\end{cases}$", ["{1참2"]),
        (r"\begin{matrix}\begin{matrix}1\end{matrix}&2\end{matrix}", ["12"]),
        (r"$\boldsymbol\mu \bm\mu$", ["𝝁𝝁"]),
        (r"$\newcommand{\two}[1]{2#1}$ $\two3$", ["", "23"]),
        ("> $$1\n> +2$$", ["1+2"]),
        ("| a |\n| - |\n| $|1|$ |", ["|1|"]),
        (r"It costs $5 and $10. So $1$, not \$2\$ or `$3$`.", ["1"]),
        ("```\n$1$\n```\n$2$", ["2"]),
    ],
)
def test_formulas_are_typeset(text, drawn):
    soup = shown(text)
    assert glyphs(soup) == drawn and not soup.select(".typed")
    assert {use["xlink:href"][1:] for use in soup("use")} <= {path["id"] for path in soup("path")}


def test_a_bare_line_break_starts_a_line():
    heights = [
        float(shown(text).select_one(".formula svg")["height"].removesuffix("ex"))
        for text in ("$$1 2$$", r"$$1 \\ 2$$")
    ]
    assert heights[1] > 2 * heights[0]


@pytest.mark.parametrize(
    "typed",
    [
        r"$\unknown{a}_1 * b * c$",
        r"$\frac{a$",
        r"$a_1 * b * c \\ \{",
        "\\begin{align}a &= b \\\\\n&= *c*",
        r"$50% of x$",
        r"$\eqref{nowhere}$",
        r"${a \\ b}$",
        r"$\href{https://example.org}{a}$",
        r"$\def\a{\a\a}\a$",
    ],
)
def test_what_cannot_be_typeset_is_shown_as_typed(typed):
    soup = shown(f"{typed}\n\n$1$")
    assert [each.text for each in soup.select(".typed")] == [typed] and glyphs(soup) == ["1"]


def test_macros_reach_the_same_notebook_and_no_other():
    defines = [Cell(False, r"$\def\a{1} \DeclareMathOperator{\b}{2} \renewcommand{\pi}{3}$")]
    uses = [Cell(False, r"$\a$ $\b$ $\pi$")]
    assert glyphs(shown(defines + uses))[1:] == glyphs(shown(uses, "en", defines)) == list("123")
    assert glyphs(shown(uses)) == ["𝜋"]


def test_every_formula_of_the_model_proofs_is_typeset(root):
    proofs = [
        "".join(cell["source"])
        for path in root.glob("exercises/source/*/*.ipynb")
        for cell in json.loads(path.read_bytes())["cells"]
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == "proof"
    ]
    assert proofs
    for proof in proofs:
        assert render(proof).count('class="formula') == len(re.findall(r"\$+", proof)) // 2


@pytest.mark.parametrize(
    "text",
    [
        "![a](URL)",
        '![a](<URL> "title")',
        "![][image1]\n\n[Image1]: <URL>",
        "![image1]\n\n[image1]: URL",
        '<img width="50%" src="URL" onload=x()/>',
        "<IMG SRC='URL'>",
        "![a](attachment:my%20sketch.png)",
        '<img src="attachment:my sketch.png">',
        "",
    ],
)
def test_a_pasted_picture_is_shown_once(text):
    attached = () if "URL" in text else (("my sketch.png", picture()),)
    cells = [Cell(False, text.replace("URL", picture()), pictures=attached)]
    soup = shown(cells)
    assert sizes(soup) == [(8, 4)] and not soup.text.strip()
    assert "base64" not in as_typed(cells)


def test_a_photo_is_made_small_and_upright():
    sideways = Image.Exif()
    sideways[0x0112] = 6
    assert sizes(shown(f"![]({picture((4000, 3000), 'JPEG', exif=sideways)})")) == [(1200, 1600)]


def test_a_damaged_picture_is_named():
    soup = shown([Cell(False, "", pictures=(("scan.png", picture()[:60]),))])
    assert "cannot be shown here: scan.png" in soup.text and not soup("img")


@pytest.mark.parametrize(
    "text",
    [
        "<script>x()</script> <b id=proof>a</b> <!-- b -->",
        "[a](https://example.org) <https://example.org> ![a](https://example.org/a.png)",
        '<img src="photo.jpg">',
        "[1]: Bishop",
        "a**2 + b**2 is not pi*f(x)*g",
        "| a |\n| - |\n| p(x|z) |",
        "- " * 30 + "deep",
    ],
)
def test_everything_else_stays_text(text):
    assert shown(text).text.strip() == text


def test_no_mixture_of_notations_loses_a_word_or_becomes_live():
    parts = [
        *("$", "$$", r"\(", r"\]", r"\begin{align}", r"\end{align}", "{", "}", "\\\\", "`", "\n"),
        *(
            "\n\n",
            "\n```",
            "\n> ",
            "\n- ",
            "|",
            "\n|-|\n",
            "*",
            "<sub>",
            "<br>",
            '"',
            "\ufdd00\ufdd1",
        ),
        *("<a href=//example.org>", "![](//example.org)", "\ud800"),
        r"$\mmlToken{mi}[href='//example.org',id='proof',style='background:url(a)']{x}$",
        r"$\color{url(//example.org)}x$",
    ]
    rng = random.Random(0)
    for _ in range(150):
        soup = shown("".join(f"{part} w{i}w " for i, part in enumerate(rng.choices(parts, k=8))))
        for outlines in soup.select(".glyphs"):
            outlines.decompose()
        labels = "".join(tag.attrs.pop("aria-label", "") for tag in soup())
        values = str([tag.attrs for tag in soup()])
        assert not soup.select("a, img, script, [id]") and not re.search(r"example|url\(", values)
        lost = {f"w{i}w" for i in range(8)} - set(re.findall(r"w\dw", soup.text + labels))
        assert not lost or soup.select("pre code")  # the words after ``` name a language


@pytest.mark.parametrize(
    "text", ["$x$ " * 20_000, "|a" * 500 + "\n" + "|-" * 500 + "\na" * 500], ids=["long", "table"]
)
def test_a_huge_answer_is_shown_as_typed(text):
    assert shown(text).pre.text == text


@pytest.mark.slow
def test_a_formula_that_exhausts_mathjax_costs_only_its_own_answer():
    bomb = r"$\begin{alignat}{99999999}a\end{alignat}$"
    assert shown(bomb).text.strip() == bomb
    assert glyphs(shown("$1$")) == ["1"]


@pytest.mark.slow
def test_earlier_answers_do_not_use_up_the_memory_of_later_ones():
    program = "from mixbook.grading.reports import mathjax as m; m.MEMORY //= 8; m.main()"
    requests = (json.dumps([["x" * 200, False]]) + "\n") * 200
    run = subprocess.run([sys.executable, "-c", program], input=requests, stdout=PIPE, text=True)
    assert run.stdout.count("<svg") == 200
