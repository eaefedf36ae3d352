"""What the search's index makes of a page's HTML."""

import re

import pytest

from mixbook.book import synonyms
from mixbook.book.formulas import plain
from mixbook.book.passages import cut

BODY = r"""<section><h1>7.2 Means<a class="headerlink">#</a></h1>
<div class="toctree-wrapper"><p>Contents</p></div>
<p title="a">The <strong>mean</strong> <span class="math">\(\mu_k\)</span> &lt; 1<br/></p>
<div class="math"><span class="eqno">(7.2-1)<a class="headerlink">#</a></span>\[\mu_k = 0\]</div>
<section><h2>Problem 7.1: Why</h2><div class="quiz"><p>Why?</p></div>
<figure><script>{}</script><p><strong class="figure-number">그림 7.5</strong> 직선</p></figure>
</section></section>"""


def test_a_page_is_cut_into_passages_and_otherwise_unchanged():
    marked, passages = cut(BODY)
    assert [(p.place, p.kind, p.text, p.number) for p in passages] == [
        ("0-0", "heading", "7.2 Means", "section 7.2"),
        ("0-1", "prose", "The mean μₖ < 1", ""),
        ("0-2", "equation", "μₖ = 0 (7.2-1)", "equation 7.2-1"),
        ("1-0", "heading", "Problem 7.1: Why", "problem 7.1"),
        ("1-1", "aside", "Why?", ""),
        ("1-2", "figure", "그림 7.5 직선", "figure 7.5"),
    ]
    assert [p.defines for p in passages[1:3]] == [["mean"], ["μ"]]
    assert re.findall(r'data-passage="(.*?)"', marked) == [p.place for p in passages]
    assert re.sub(r' data-passage=".*?"', "", marked) == BODY


def test_imports_and_folded_code_are_not_searched():
    code = "<pre>import a\nfrom b.c import (\n    d,\n)\nimportant = d(a)</pre>"
    _, passages = cut(f'{code}<details class="hide above-input"><div>{code}</div></details>')
    assert [passage.text for passage in passages] == ["important = d(a)", ""]


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\boldsymbol{\Sigma}_k^{-1} \mathbf{x}^\top", "Σₖ⁻¹ xᵀ"),
        (r"\frac{a + b}{\sqrt{2\pi}}.", "(a + b)/(√2π)."),
        (r"\begin{aligned} a &= \ln b \\ &\le c \end{aligned}", "a = ln b ≤ c"),
        (r"e^{-\Delta} x_\mathrm{b}", "e^(−Δ) x[b]"),
        (r"(\ln 1 + \ln 9)/2", "(ln 1 + ln 9)/2"),
        (r"\unknown{x} \frac{", "x ()/()"),
    ],
)
def test_a_formula_becomes_plain_text(tex, text):
    assert plain(tex) == text


def test_the_glossary_alone_gives_synonyms():
    def table(*rows):
        cells = ("".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in rows)
        return "<table><tbody><tr>" + "</tr><tr>".join(cells) + "</tr></tbody></table>"

    glossary = table(
        "latent (hidden) variable|잠재 변수|은닉 변수, 숨은 변수(드물게)",
        "criterion (AIC, BIC)|기준|",
        "local maximum, the place|국소 최대점|",
        "covariance: full, tied|완전, 공통 공분산|",
    )
    symbols = table("N|number of rows")
    body = f'<section>{symbols}<section id="notation-glossary">{glossary}</section></section>'
    assert synonyms.glossary(body) == [
        ["latent variable", "hidden variable", "잠재 변수", "은닉 변수", "숨은 변수"],
        ["criterion", "기준"],
        ["local maximum", "국소 최대점"],
    ]


def test_lists_that_share_a_term_are_joined():
    groups = synonyms.groups([["a", "b"], ["c", "d"], ["e"], ["b", "c"]])
    assert groups[:2] == [["e"], ["a", "b", "c", "d"]]
