import re

import pytest

from mixbook.book import source, twins


def prose(lang, text="Words."):
    return f'+++ {{"lang": "{lang}"}}\n\n{text}\n\n'


CODE = "```{code-cell} ipython3\n1 + 1\n```\n\n"


def test_every_page_is_in_step(root, page):
    assert list(twins.faults((root / "chapters" / f"{page}.md").read_text("utf-8"))) == []


@pytest.mark.parametrize(
    ("text", "line", "fault"),
    [
        (prose("en"), 1, "no Korean twin"),
        (prose("ko"), 1, "no English twin"),
        (prose("en") + prose("ko", ""), 1, "no Korean twin"),
        (prose("en") + prose("en") + prose("ko"), 1, "no Korean twin"),
        (prose("en") + prose("ko") + prose("ko"), 9, "no English twin"),
        (prose("en") + CODE + prose("ko"), 1, "no Korean twin"),
        (prose("en") + prose("ko") + CODE + "Words.", 11, "must start with"),
        (prose("kr"), 1, "must start with"),
        ("+++ {lang: en}\nWords.", 1, "must start with"),
    ],
)
def test_a_cell_without_its_twin_is_found(text, line, fault):
    found_line, found = next(twins.faults(text))
    assert found_line == line
    assert fault in found


@pytest.mark.parametrize(
    "markup",
    [
        "({})=\n# Title",
        "$$\nx\n$$ ({})",
        "{{ref}}`{}`",
        "{{ref}}`words <{}>`",
        "{{eq}}`{}`",
        "{{cite:p}}`first,{}`",
        "{{glue:text}}`{}:.2f`",
        "{{assignment}}`{}`",
        "<!-- if {} -->Words.<!-- end -->",
        ":::{{caption}} {}\n:::",
    ],
)
def test_twins_must_name_the_same_things(markup):
    english = prose("en", markup.format("one"))
    assert not list(twins.faults(english + prose("ko", markup.format("one"))))
    faults = [fault for _, fault in twins.faults(english + prose("ko", markup.format("two")))]
    assert [fault.split()[1] for fault in faults] == ["Korean", "English"]


def test_a_page_that_names_no_language_needs_no_twins():
    assert not list(twins.faults("# Syllabus\n\nWords.\n\n" + CODE + "More."))


def test_twins_may_differ_in_order_and_in_the_words_of_a_link():
    english = prose("en", "{ref}`here <a>`, {eq}`b`, {cite:t}`c`")
    assert not list(twins.faults(english + prose("ko", "{cite:p}`c`, {eq}`b`, {ref}`여기 <a>`")))


def test_an_edition_joins_the_prose_of_its_language(lang):
    text = prose("en", "en") + prose("ko", "ko") + prose("both", "$x$") + CODE
    joined, code = source.edition(text, lang).cells
    assert joined.source.split() == [lang, "$x$"]
    assert code.source == "1 + 1"


def test_a_code_cell_inside_a_directive_is_found():
    opening, closing = prose("both", ":::{note}"), prose("both", ":::")
    assert not list(source.unclosed_directives(source.edition(opening + closing, "en")))
    assert next(source.unclosed_directives(source.edition(opening + CODE + closing, "en"))) == 3


def test_the_glossaries_hold_the_same_terms_each_in_its_own_order(root):
    def glossary(header):
        text = (root / "chapters" / "notation.md").read_text("utf-8")
        lines = text[text.index(header) :].split("\n\n")[0].splitlines()[2:]
        return [tuple(cell.strip() for cell in line.split("|")[1:4]) for line in lines]

    english, korean = glossary("| English | Korean |"), glossary("| 용어 | 영어 |")
    assert {(en, ko, also) for ko, en, also in korean} == set(english)
    letters = [re.sub(r"\W", "", term).lower() for term, _, _ in english]
    assert [term[0] for term in letters] == sorted(term[0] for term in letters)
    hangul = [term[0] for term, _, _ in korean if not term[0].isascii()]
    assert hangul == sorted(hangul)
