"""The class list: a plain table, a Canvas or Moodle gradebook, or Moodle's grading worksheet."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path

from mixbook import numerals
from mixbook.course import CourseError
from mixbook.grading.intake.owners import is_test_student, words
from mixbook.spreadsheet import read_table

# Headers are compared in lower case, without spaces or punctuation. The first one present counts.
HEADERS = {
    "number": "학번 studentid studentnumber studentno idnumber sisuserid id번호 학생번호 "
    "학생id sid matriculationnumber id",
    "login": "username sisloginid loginid login netid userid 아이디 사용자id 사용자아이디 사용자명",
    "email": "emailaddress email mail 이메일주소 이메일 메일",
    "participant": "identifier 식별자",
    "name": "fullname studentname name 성명 학생명 학생이름 전체이름 이름",
    "given": "firstname givenname forename first 이름",
    "family": "lastname surname familyname last 성",
    "student": "student 학생",
    "canvas": "canvasuserid",
}
KNOWN = {header for headers in HEADERS.values() for header in headers.split()}
# Columns that do not name a student.
DETAILS = {
    "status": "status 상태",
    "submitted": "lastmodifiedsubmission 최종수정제출 최종수정일제출 마지막수정제출 최근수정제출 "
    "최종수정제출물 마지막수정제출물",
    "group": "group groupname groups team teamname 조 조이름 조명 팀 팀명 팀이름 그룹 그룹명 모둠",
    "maximum": "maximumgrade 최고성적 최대성적 최고점수",
    "scale": "scale 척도",
}
IDS = ("number", "login", "canvas", "group")
ROLES = {role: headers.split() for role, headers in (HEADERS | DETAILS).items()}
# A sum or remark below a list.
NOT_A_STUDENT = re.compile(
    r"(totals?|sum|average|합계|총계|총원|평균)"
    r"(\W+\d.*|:)?|#.*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Row:
    """One student of the roster. `cells` holds the whole row, by header.

    `status` and `submitted` are what Moodle's worksheet says of the work, and of its time.
    `system` is "canvas" or "moodle" if that LMS wrote the row, and empty in the instructor's list.
    """

    id: str
    name: str = ""
    number: str = ""
    login: str = ""
    email: str = ""
    lms_id: str = ""
    late: bool = False
    group: str = ""
    cells: dict[str, str] = field(default_factory=dict, compare=False)
    status: str = field(default="", compare=False)
    submitted: str = field(default="", compare=False)
    system: str = field(default="", compare=False)


@dataclass(frozen=True)
class Roster:
    """The class by id, each made safe as a file name, and what an LMS's table says besides.

    Attributes
    ----------
    points
        Canvas's row "Points Possible", by header.
    test_students
        Canvas's ids for the student that it makes up for an instructor's trials.
    maximum, has_scale
        From Moodle's worksheet: the highest grade, or whether grades are words on a scale.
    is_foreign
        Whether it is a worksheet that the work does not show to be this assignment's.
    """

    rows: dict[str, Row] = field(default_factory=dict)
    points: dict[str, str] = field(default_factory=dict)
    test_students: frozenset[str] = frozenset()
    maximum: float | None = None
    has_scale: bool = False
    is_foreign: bool = False

    @property
    def headers(self) -> list[str]:
        """The headers of all the columns."""
        return next((list(row.cells) for row in self.rows.values()), [])

    def as_class_list(self) -> "Roster":
        """Return a worksheet without all that holds for one assignment only."""
        rows = {
            key: replace(row, lms_id="", late=False, status="", submitted="")
            for key, row in self.rows.items()
        }
        return Roster(rows, is_foreign=True)


def number(text: str) -> float | None:
    """Return a grade as an LMS writes it, with a decimal point or comma."""
    value = numerals.parse(text, "point")
    return numerals.parse(text, "comma") if value is None else value


def safe_id(text: str) -> str:
    """Return `text` as a name that a file can have on any system."""
    safe = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", text).strip(". ")
    safe = safe.encode()[:150].decode(errors="ignore").rstrip(". ")
    # Windows keeps these names for devices, whatever follows the first dot.
    return re.sub(
        r"(?i)^(|con|prn|aux|nul|(com|lpt)[\d¹²³]|con(in|out)\$)(?= *(\.|$))", r"\1_", safe
    )


def plain_header(header: str) -> str:
    """Reduce a header to a known one, also where it has two languages, as 학번(ID) does."""
    forms = ("".join(words(part)) for part in (header, *re.split(r"[(/]", header)[:1]))
    # Canvas ends an assignment's title with its id, so "Team (12)" is no column of groups.
    known = KNOWN.union(*ROLES.values()) if not re.search(r"\(\d+\)$", header) else ()
    return next((form for form in forms if form in known), "".join(words(header)))


def _columns(path: Path, headers: list[str]) -> dict[str, int]:
    """Return the position of the column that plays each role."""
    plain = [plain_header(header) for header in headers]
    columns = {}
    if "section" in plain and "id" in plain and {"sisloginid", "sisuserid"} & set(plain):
        columns["canvas"] = plain.index("id")
        plain[columns["canvas"]] = ""
    if "canvasuserid" in plain and "userid" in plain:  # Canvas's list of a group set
        plain[plain.index("userid")] = "sisuserid"
    for role, choices in ROLES.items():
        if header := next((each for each in choices if each in plain), None):
            if plain.count(header) > 1:
                raise CourseError(f"{path} has two columns headed {headers[plain.index(header)]}")
            columns[role] = plain.index(header)
    # 이름 is the given name beside 성, and otherwise the whole name.
    if "family" in columns and columns.get("name") == columns.get("given"):
        columns.pop("name", None)
    if "student" in columns:
        has_id = {"number", "canvas"} & set(columns)
        columns.setdefault("name" if has_id else "number", columns["student"])
    return columns


def _system(headers: list[str], columns: dict[str, int]) -> str:
    if "canvas" in columns:
        return "canvas"
    is_gradebook = "lastdownloadedfromthiscourse" in map(plain_header, headers)
    return "moodle" if is_gradebook or "participant" in columns else ""


def _row(cell: dict[str, str], cells: dict[str, str], system: str) -> Row:
    given, family = cell["given"], cell["family"]
    korean = re.fullmatch("[가-힣]+", family + given)
    name = cell["name"] or (family + given if korean else f"{given} {family}".strip())
    participant = re.fullmatch(r"\D+(\d+)", cell["participant"])
    lms_id = f"Participant {participant[1]}" if participant else cell["canvas"]
    ids = (cell["number"], cell["login"], cell["email"], cell["canvas"], cell["participant"], name)
    late = bool(participant and re.search(r"\blate\b|늦", cell["status"]))
    first = next(filter(None, ids), "")
    ways_to_name = cell["number"], cell["login"], cell["email"], lms_id
    of_work = (cell["status"], cell["submitted"]) if participant else ("", "")
    return Row(first, name, *ways_to_name, late, cell["group"], cells, *of_work, system)


def as_typed(path: Path, line: int, text: str) -> str:
    """Return an id as it was before a spreadsheet took it for a number."""
    text = unicodedata.normalize("NFKC", text) if text.isdigit() else text
    # Spreadsheets and scripts write 00123 as '00123 or ="00123", and 123 as 123.0.
    text = re.sub(r"""^(?:'|=")(\d+)"?$|^(\d+)\.0$""", r"\1\2", text)
    if re.fullmatch(r"\d[.,]\d+E\+\d+", text, re.IGNORECASE):
        raise CourseError(
            f"{path}, line {line}: a spreadsheet has rounded the id to {text}; "
            "format the column as text and save it again"
        )
    return text


def _is_test_student(row: Row) -> bool:
    """Whatever the language, Canvas gives it no number and a SHA-1 digest for a login."""
    has_digest = row.lms_id.isdigit() and re.fullmatch("[0-9a-f]{40}", row.login)
    return not row.number and bool(has_digest or is_test_student(row.name))


def read_roster(path: Path) -> Roster:
    """Read the class list. A repeated row counts once."""
    table = read_table(path, lambda cell: plain_header(cell) in KNOWN)
    headers = [header.replace("（", "(").replace("）", ")") for header in table.columns]
    if not headers:
        raise CourseError(
            f"{path} has no header that names the students; "
            "head a column 'student id', 'name', 'email', '학번' or '이름'"
        )
    columns = _columns(path, headers)
    system = _system(headers, columns)
    seen: dict[str, tuple[int, Row]] = {}
    points, tests, maximum = {}, set(), None
    for line, *values in table.itertuples(name=None):
        cell = dict.fromkeys(ROLES, "") | {role: values[i] for role, i in columns.items()}
        cell |= {role: as_typed(path, line, cell[role]) for role in IDS}
        row = _row(cell, dict(zip(headers, values, strict=True)), system)
        label = next(filter(None, values))
        if "points possible" in map(str.casefold, values):
            points = row.cells
        elif _is_test_student(row):
            tests.add(row.lms_id)
        elif words(row.id) and not NOT_A_STUDENT.fullmatch(label):
            maximum = maximum or number(cell["maximum"])
            first_line, first = seen.setdefault(safe_id(row.id).casefold(), (line, row))
            if first_line != line and (first != row or row.id == row.name):
                raise CourseError(
                    f"{path}, lines {first_line} and {line}: two students are both {row.id!r}; "
                    "give each an id of their own"
                )
    if not seen:
        raise CourseError(f"{path} lists no students")
    rows = {safe_id(row.id): row for _, row in seen.values()}
    has_scale = {"participant", "scale"} <= set(columns)
    return Roster(rows, points, frozenset(tests - {""}), maximum, has_scale)
