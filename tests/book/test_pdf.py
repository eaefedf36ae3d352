"""The published PDFs, read back with Poppler, which had no part in making them."""

import re
import shutil
import subprocess
from functools import cache
from hashlib import sha256
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from matplotlib import get_data_path
from pypdf import PdfReader

from mixbook.book.answers import take_answers
from mixbook.book.cover import read_cover
from mixbook.book.pdf import write_pdf
from mixbook.book.publication import pdf_name

PAGE_NUMBER = {"en": r"\[p\.(\d+)\]", "ko": r"\[(\d+)쪽\]"}
TABLE = """\
name     γ ok |
평균     1 ✓  |
μ₀ xᵀ ℓ² 2 네 |
(가，나) 3 →  |"""
# Every kind of text, and an output that is too wide for the usual size.
SPECIMEN = rf"""
<p>Plain <b>bold 굵게</b> <i>italic <b>both</b></i> 한글 γ ✓ <code>code 코드</code> <kbd>K</kbd>
<span class="math">\(x_\text{{평균}} + \text{{é}}\)</span></p>
<svg width="99" height="30"><text y="20" font-family="sans-serif">label 축</text></svg>
<div class="cell_output"><div class="highlight"><pre>{TABLE}</pre></div></div>
<div class="cell_output"><div class="highlight"><pre>LEFT{" 0.25" * 22} RIGHT</pre></div></div>
"""


def squeezed(text):
    return "".join(text.split())


@cache
def read_sheets(program, path, order="-raw"):
    result = subprocess.run([program, order, path, "-"], capture_output=True, check=True)
    return result.stdout.decode().split("\f")[:-1]


@pytest.fixture
def pdf(root, published, lang):
    return published / pdf_name(root, lang)


@pytest.fixture
def sheets(pdf, find_program):
    """The text of each sheet of paper."""
    return read_sheets(find_program("pdftotext"), pdf)


@pytest.fixture
def laid_out(pdf, find_program):
    """The lines of each sheet, from top to bottom and without their spaces."""
    texts = read_sheets(find_program("pdftotext"), pdf, "-layout")
    return [[squeezed(line) for line in text.splitlines() if line.strip()] for text in texts]


def read_article(site, lang, page):
    path = site / lang / "chapters" / f"{page}.html"
    return BeautifulSoup(path.read_text("utf-8"), "html.parser").article


def bookmarks(outline):
    for item in outline:
        yield from bookmarks(item) if isinstance(item, list) else [item]


@pytest.fixture
def starts(pdf):
    """The sheet, counted from 0, and the title of each bookmark."""
    reader = PdfReader(pdf)
    return [
        (reader.get_destination_page_number(mark), squeezed(mark.title))
        for mark in bookmarks(reader.outline)
    ]


def test_contents_and_bookmarks_give_the_sheet_of_each_heading(pdf, sheets, pages, find_program):
    reader = PdfReader(pdf)
    marks = [
        (squeezed(mark.title), reader.get_destination_page_number(mark))
        for mark in bookmarks(reader.outline)
        if re.match(r"\d+\.\d", mark.title) and not re.search(r"[\\^_]", mark.title)
    ]
    assert len(marks) >= 4
    words = [find_program("pdftotext"), "-layout", "-l", str(marks[0][1]), pdf, "-"]
    contents = squeezed(subprocess.check_output(words).decode())
    for title, index in marks:
        assert title in squeezed(sheets[index])
        assert sheets[index].split().count(str(index + 1))
        assert f"{title}{index + 1}" in contents
    assert len(list(bookmarks(reader.outline))) > len(pages)


def test_a_pages_code_answers_and_equation_numbers_are_printed(site, sheets, page, lang):
    # A sheet's number may stand in the middle of a sentence.
    bodies = (re.sub(rf"(?m)^{n}$", "", sheet) for n, sheet in enumerate(sheets, start=1))
    text = squeezed("".join(bodies))
    article = read_article(site, lang, page)
    for element in article.select("details.hide, .headerlink"):
        element.extract()
    code = [line for block in article.select("pre") for line in block.text.splitlines()]
    numbers = [number.text for number in article.select(".eqno")]
    prose = article.select("h1, .admonition.dropdown p, .quiz-reason p, figcaption p")
    for element in article.select(".math"):
        element.extract()
    words = [word for each in prose for word in re.findall(r"[가-힣]{2,}|[a-z]{4,}", each.text)]
    assert code + numbers + words
    assert [each for each in code + numbers + words if squeezed(each) not in text] == []


def test_no_formula_is_left_as_tex(sheets):
    assert not re.findall(r"\\[(\[].{0,30}\\(?:mathbf|boldsymbol|frac|sum)", "".join(sheets))


@pytest.mark.whole_course
def test_hangul_is_found_as_it_is_typed(root, published, find_program):
    pdf = published / pdf_name(root, "ko")
    text = " ".join(read_sheets(find_program("pdftotext"), pdf, "-layout"))
    for words in read_cover(root, "ko").title, "가우시안 혼합", "공분산":
        assert words in text


def test_links_lead_within_the_pdf_or_to_the_web(pdf):
    reader = PdfReader(pdf)
    links = [link.get_object() for sheet in reader.pages for link in sheet.get("/Annots", [])]
    inner = {link["/Dest"] for link in links if "/Dest" in link}
    assert inner and inner <= set(reader.named_destinations)
    for address in (link["/A"]["/URI"] for link in links if "/A" in link):
        assert re.match(r"https?://(?!localhost|127\.)", address)


def test_the_title_and_language_are_in_the_metadata(root, pdf, lang, find_program):
    title = re.escape(read_cover(root, lang).title)
    details = subprocess.check_output([find_program("pdfinfo"), pdf], encoding="utf-8")
    assert re.search(rf"(?mi)^Title: +{title}$", details)
    assert PdfReader(pdf).root_object["/Lang"] == lang


@pytest.mark.whole_course
def test_a_sheet_is_headed_by_its_chapter_and_a_section_on_it(starts, laid_out):
    first, chapter = next(each for each in starts if each[1].startswith("7.2"))
    end = next(sheet for sheet, title in starts if title.startswith("7.3"))
    assert laid_out[first][0] == chapter != laid_out[first][1]
    assert end - first > 5
    for index in range(first + 1, end):
        continued = [title for sheet, title in starts if sheet < index][-1]
        section = next((title for sheet, title in starts if sheet == index), continued)
        assert laid_out[index][0] == chapter + section


@pytest.mark.parametrize(
    ("reference", "target"),
    [
        (r"(\([\w.]+-\d+\))", r".*{}$"),
        (r"((?:Figure|그림)\d\.\d)(?:\([a-z]\))?", r"{}"),
        (r"((?:Problem|연습문제)\d\.\d)", r"{}:"),
        (r"(?:Section(?=7)|(?=[\d.]+절))(7[.\d]+)절?", r"{}[^.\d]"),
    ],
    ids=["equation", "figure", "problem", "section"],
)
@pytest.mark.whole_course
def test_a_cross_reference_gives_the_other_sheet_that_has_it(
    sheets, laid_out, lang, reference, target
):
    found = [
        (here, name, int(there))
        for here, lines in enumerate(laid_out, start=1)
        for line in lines
        for name, there in re.findall(reference + PAGE_NUMBER[lang], line)
    ]
    assert len(found) >= 5
    for here, name, there in found:
        assert here != there
        lines = map(squeezed, sheets[there - 1].splitlines())
        assert any(re.match(target.format(re.escape(name)), line) for line in lines), (here, name)


def test_a_page_number_stays_on_the_line_of_its_reference(pdf, lang, find_program):
    # Only the left edge of the text is read, as far as a page number would reach.
    words = [find_program("pdftotext"), "-raw", "-x", "0", "-y", "0", "-W", "74", "-H", "842"]
    edge = subprocess.check_output([*words, pdf, "-"], encoding="utf-8")
    assert edge.strip()
    assert not re.findall({"en": r"(?m)^\[p", "ko": r"(?m)^\[\d+쪽"}[lang], edge)


@pytest.mark.whole_course
def test_no_reference_to_a_distant_equation_or_figure_lacks_its_page(pdf, sheets, lang):
    reader = PdfReader(pdf)
    places = reader.named_destinations
    distant = 0
    for index, sheet in enumerate(reader.pages):
        given = {int(n) - 1 for n in re.findall(PAGE_NUMBER[lang], squeezed(sheets[index]))}
        for link in (each.get_object() for each in sheet.get("/Annots", [])):
            _, bottom, _, top = link["/Rect"]  # a sliver belongs to the next sheet's first line
            if re.search("--(equation|fig)-", name := link.get("/Dest", "")) and top - bottom > 4:
                there = reader.get_destination_page_number(places[name])
                if abs(there - index) > 2:
                    distant += 1
                    assert there in given, f"{name} on sheet {index + 1}"
    assert distant > 50


@pytest.mark.whole_course
def test_answers_follow_all_of_a_chapters_questions(site, sheets, starts, lang):
    heading, key = {"en": ("Answers", "Theansweris"), "ko": ("정답과해설", "정답:")}[lang]
    quizzes = read_article(site, lang, "k-means").select(".quiz")
    first, end = (next(n for n, title in starts if title.startswith(x)) for x in ("7.1", "7.2"))
    text = squeezed("".join(sheets[first:end]))
    questions, answers = text.split(f"{heading}1.", 1)
    assert squeezed(max(quizzes[-1].p.find_all(string=True, recursive=False), key=len)) in questions
    assert not re.search(r"[A-D](Right|No|맞다|아니다)\.", questions)
    assert re.search(r"[A-D](Right|맞다)\.", answers)
    keys = [
        (str(number), letter.text)
        for number, quiz in enumerate(quizzes, start=1)
        for letter in quiz.select(".right .quiz-letter")
    ]
    assert keys and re.findall(rf"(\d)\.{key}([A-Z])", f"1.{answers}") == keys


def test_questions_without_their_answers_do_not_tell_which_choice_is_right():
    def questions(*verdicts):
        choices = "".join(
            f'<div class="quiz-choice {verdict}"><label><span class="quiz-letter">{letter}</span>'
            f'</label><div class="quiz-reason"><p>It is {verdict}.</p></div></div>'
            for letter, verdict in zip("AB", verdicts, strict=True)
        )
        article = BeautifulSoup(
            f'<div class="quiz"><div class="quiz-words"><p><strong>1.</strong></p></div>{choices}'
            '</div><div class="quiz"><div class="quiz-words"><p><strong>2.</strong></p>'
            '<div class="admonition dropdown"><p>A hint.</p></div>'
            f'<div class="admonition dropdown"><p>{verdicts}</p></div></div></div>',
            "html.parser",
        )
        assert f"2.{verdicts}" in take_answers(article, "en").text
        return str(article)

    assert questions("right", "wrong") == questions("wrong", "right")
    assert "A hint." in questions("right", "wrong")


def test_the_book_has_only_the_packaged_fonts(pdf):
    fonts = {
        font.get("/BaseFont") or font["/FontDescriptor"]["/FontName"]
        for sheet in PdfReader(pdf).pages
        for font in (each.get_object() for each in sheet["/Resources"]["/Font"].values())
    }
    families = {re.sub(r"^/([A-Z]{6}\+)?|-.*", "", font) for font in fonts}
    packaged = r"STIXGeneral|NotoSansKR|NotoSansCJKjp|DejaVuSans(Mono)?|MathJax\w*|MJX\w*"
    assert "DejaVuSansMono" in families
    assert [family for family in families if not re.fullmatch(packaged, family)] == []


@pytest.fixture(scope="module")
def specimens(sample, chromium_path, shared_folder):
    """The sample course and SPECIMEN, printed with this machine's fonts and with one odd font."""

    def fill(folder):
        edition = shutil.copytree(sample / "_build" / "site" / "en", folder / "en")
        lesson = edition / "chapters" / "lesson.html"
        page = lesson.read_text("utf-8").replace("</article>", f"{SPECIMEN}</article>")
        lesson.write_text(page, "utf-8")
        write_pdf(sample, edition, folder / "here.pdf", chromium_path)
        (folder / "fonts").mkdir()
        shutil.copy(Path(get_data_path(), "fonts", "ttf", "cmti10.ttf"), folder / "fonts")
        (folder / "fonts.conf").write_text(
            f"<fontconfig><dir>{folder}/fonts</dir><cachedir>{folder}</cachedir></fontconfig>"
        )
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("FONTCONFIG_FILE", str(folder / "fonts.conf"))
            write_pdf(sample, edition, folder / "bare.pdf", chromium_path)

    return shared_folder("specimens", fill)


def test_a_machine_without_fonts_prints_the_same_sheets(specimens, find_program):
    here, bare = (
        subprocess.check_output([find_program("pdftoppm"), "-gray", "-r", "60", specimens / name])
        for name in ("here.pdf", "bare.pdf")
    )
    assert here and sha256(here).digest() == sha256(bare).digest()


def test_printed_tables_keep_their_columns(specimens, find_program):
    boxes = subprocess.check_output(
        [find_program("pdftotext"), "-bbox", specimens / "bare.pdf", "-"]
    )
    words = BeautifulSoup(boxes, "html.parser", from_encoding="utf-8").select("word")
    bars = [float(word["xmin"]) for word in words if word.text == "|"]
    assert bars == pytest.approx([bars[0]] * len(TABLE.splitlines()), abs=0.2)
    first, last = (word["ymin"] for word in words if word.text in ("LEFT", "RIGHT"))
    assert first == last
    assert {"평균", "✓"} <= {word.text for word in words}
