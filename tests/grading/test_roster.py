"""A roster reads the same however it was saved. All students are made up."""

import unicodedata

import pytest
from openpyxl import Workbook

from mixbook.course import CourseError
from mixbook.grading.intake.roster import read_roster
from mixbook.spreadsheet import read_table

CLASS = {"00101": "김가상", "00102": "Ann Sample"}
CLEAN = "학번,이름\n00101,김가상\n00102,Ann Sample\n"


@pytest.fixture
def read(tmp_path):
    def run(data):
        path = tmp_path / "roster.csv"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return {key: row.name for key, row in read_roster(path).rows.items()}

    return run


def save(path, **sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path.read_bytes()


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp949"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("\n", "\r"),
        "sep=;\r\n" + CLEAN.replace(",", ";"),
        "Mixtures, spring\n\n" + CLEAN.replace(",", ";") + ";\n합계;2\n",
        "Course,EM\nName,Spring class\n\n" + CLEAN,
        CLEAN + CLEAN,
        ',No, Student_ID ,NAME\n,1,="00101",김가상\n,2,\'00102, Ann\xa0Sample \n',
        "학번(ID),성명(Name)\n00101,김가상\n00102,Ann Sample",
        "student,name\n00101,김가상\n00102,Ann Sample\n",
        "이름,성,ID 번호\n가상,김,00101\nAnn,Sample,00102\n",
        '"First name","Last name","ID number",Institution,"Email address"\n'
        "가상,김,00101,,k@example.org\nAnn,Sample,00102,,a@example.org\n",
        "Student,ID,SIS User ID,SIS Login ID,Section,EM (5)\n,,,,,Manual Posting\n"
        "    Points Possible,,,,,100\n김가상,7,00101,k,A,\nAnn Sample,8,00102,a,A,\n"
        '"Student, Test",9,,f00d,A,\n',
    ],
)
def test_every_form_gives_the_same_class(read, data):
    assert read(data) == CLASS


@pytest.mark.parametrize(
    "data",
    [
        "Student,ID,SIS User ID,Section,Team,EM (5)\nPoints Possible,,,,,10\nX,7.0,101.0,A,3.0,\n",
        "EM （5）,Team,Section,SIS User ID,ID,Student\n10,,,,,Points Possible\n,３,A,１０１,7,X\n",
    ],
)
def test_a_gradebook_that_was_saved_again_keeps_its_ids_and_points(tmp_path, data):
    (tmp_path / "roster.csv").write_text(data, "utf-8")
    roster = read_roster(tmp_path / "roster.csv")
    assert {key: (row.lms_id, row.group) for key, row in roster.rows.items()} == {"101": ("7", "3")}
    assert roster.points["EM (5)"] == "10"


def test_western_code_page_and_names_that_look_like_missing_values(read):
    data = "id;name\nNA;Müller, Zoë\n2;None\n".encode("cp1252")
    assert read(data) == {"NA": "Müller, Zoë", "2": "None"}


def test_xlsx(read, tmp_path):
    rows = [
        ["Spring"],
        [],
        [None, "학번", "이름"],
        [None, "00101", "김가상"],
        [None, 20240102, "NA"],
    ]
    data = save(tmp_path / "x.xlsx", about=[["Notes"]], students=rows)
    assert read(data) == {"00101": "김가상", "20240102": "NA"}
    with pytest.raises(CourseError, match="each of mon, tue"):
        read(save(tmp_path / "x.xlsx", mon=rows, tue=rows))


@pytest.mark.parametrize(
    "data, message",
    [
        ("", "no header"),
        ("00101,김가상\n", "no header"),
        ("id,name\n", "no students"),
        (CLEAN + "00101,Bob Sample\n", "lines 2 and 4"),
        ("name\nAnn Sample\nAnn Sample\n", "lines 2 and 3"),
        (CLEAN + "2.02401E+11,Bob Sample\n", "line 4: a spreadsheet has rounded"),
        (CLEAN + "00103,Sample, Bob\n", "line 4: 3 cells"),
        (CLEAN + '00103,"Bob\n00104,Cy\n', "line 4 is never closed"),
        ("id,id\n1,2\n", "two columns"),
        (b"\xd0\xcf\x11\xe0 old", "save it as .xlsx"),
        (b"PK\x03\x04 cut short", "cannot be read"),
    ],
)
def test_a_doubtful_roster_is_refused_with_its_cause(read, data, message):
    with pytest.raises(CourseError, match=message):
        read(data)


def test_a_table_of_numbers_keeps_its_decimal_commas_and_line_numbers(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("Eruptions\n\nlength, min;wait\n3,6;79\n;\n1,8;54\n")
    table = read_table(path)
    assert table.to_dict() == {"length, min": {4: "3,6", 6: "1,8"}, "wait": {4: "79", 6: "54"}}
