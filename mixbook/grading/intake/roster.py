"""The class list: a plain table, a Canvas or Moodle gradebook, or Moodle's grading worksheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mixbook.course import CourseError
from mixbook.grading.intake.owners import words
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
    "status": "status 상태",
}
KNOWN = {header for role in HEADERS if role != "status" for header in HEADERS[role].split()}
# Rows that Canvas adds to a gradebook, and a sum or remark below a list.
NOT_A_STUDENT = re.compile(
    r"(points possible|student, test|test student|totals?|sum|average|합계|총계|총원|평균)"
    r"(\W+\d.*|:)?|#.*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Row:
    """One student of the roster. `cells` holds the whole row, by header."""

    id: str
    name: str = ""
    number: str = ""
    login: str = ""
    email: str = ""
    lms_id: str = ""
    late: bool = False
    cells: dict[str, str] = field(default_factory=dict, compare=False)


def safe_id(text: str) -> str:
    """Return `text` as a name that a file can have on any system."""
    safe = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", text).strip(". ")
    safe = safe.encode()[:150].decode(errors="ignore").rstrip(". ")
    return f"{safe}_" if re.fullmatch(r"(?i)|con|prn|aux|nul|(com|lpt)\d", safe) else safe


def _plain(header: str) -> str:
    """Reduce a header to a known one, also where it has two languages, as 학번(ID) does."""
    forms = ("".join(words(part)) for part in (header, *re.split(r"[(/]", header)[:1]))
    return next((form for form in forms if form in KNOWN), "".join(words(header)))


def _columns(path: Path, headers: list[str]) -> dict[str, int]:
    """Return the position of the column that plays each role."""
    plain = [_plain(header) for header in headers]
    columns = {}
    if "section" in plain and "id" in plain and {"sisloginid", "sisuserid"} & set(plain):
        columns["canvas"] = plain.index("id")
        plain[columns["canvas"]] = ""
    for role, choices in HEADERS.items():
        if header := next((each for each in choices.split() if each in plain), None):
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


def _row(cell: dict[str, str], cells: dict[str, str]) -> Row:
    given, family = cell["given"], cell["family"]
    korean = re.fullmatch("[가-힣]+", family + given)
    name = cell["name"] or (family + given if korean else f"{given} {family}".strip())
    participant = re.fullmatch(r"\D+(\d+)", cell["participant"])
    lms_id = f"Participant {participant[1]}" if participant else cell["canvas"]
    ids = (cell["number"], cell["login"], cell["email"], cell["canvas"], cell["participant"], name)
    late = bool(participant and re.search(r"\blate\b|늦", cell["status"]))
    first = next(filter(None, ids), "")
    return Row(first, name, cell["number"], cell["login"], cell["email"], lms_id, late, cells)


def _rows(path: Path) -> Iterator[tuple[int, Row]]:
    table = read_table(path, lambda cell: _plain(cell) in KNOWN)
    headers = list(table.columns)
    if not headers:
        raise CourseError(
            f"{path} has no header that names the students; "
            "head a column 'student id', 'name', 'email', '학번' or '이름'"
        )
    columns = _columns(path, headers)
    for line, *values in table.itertuples(name=None):
        cell = dict.fromkeys([*HEADERS, "canvas"], "")
        cell |= {role: values[i] for role, i in columns.items()}
        # Spreadsheets and scripts write 00123 as '00123 or ="00123", and 123 as 123.0.
        cell["number"] = re.sub(r"""^(?:'|=")(\d+)"?$|^(\d+)\.0$""", r"\1\2", cell["number"])
        if re.fullmatch(r"\d[.,]\d+E\+\d+", cell["number"], re.IGNORECASE):
            raise CourseError(
                f"{path}, line {line}: a spreadsheet has rounded the id to {cell['number']}; "
                "format the column as text and save it again"
            )
        row = _row(cell, dict(zip(headers, values, strict=True)))
        is_extra = NOT_A_STUDENT.fullmatch(next(filter(None, values)))
        if words(row.id) and not is_extra:
            yield line, row


def read_roster(path: Path) -> dict[str, Row]:
    """Return the class by id, each made safe as a file name. A repeated row counts once."""
    seen: dict[str, tuple[int, Row]] = {}
    for line, row in _rows(path):
        first_line, first = seen.setdefault(safe_id(row.id).casefold(), (line, row))
        if first_line != line and (first != row or row.id == row.name):
            raise CourseError(
                f"{path}, lines {first_line} and {line}: two students are both {row.id!r}; "
                "give each an id of their own"
            )
    if not seen:
        raise CourseError(f"{path} lists no students")
    return {safe_id(row.id): row for _, row in seen.values()}
