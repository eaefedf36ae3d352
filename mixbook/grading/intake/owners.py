"""What the name of a file or folder says about whose it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mixbook.grading.intake.archives import NOTEBOOK

# Canvas's lib/content_zipper.rb: name_[LATE_]userid_fileid_file, or _text.html or _link.html.
# In anonymous grading there is no name, and the user id is anon_XXXXX. For a group, the name is
# the group's and the user id is one member's. File ids rise with each upload.
CANVAS = re.compile(
    r"(?P<late>(?:LATE|late)_)?(?P<id>(?<=_)[1-9]\d*|anon_[A-Za-z0-9]{5})"
    r"_(?:(?P<file>[1-9]\d*)_(?P<rest>.+)|text\.html|link\.html)"
)
# Moodle's mod/assign/classes/downloader.php: Full Name_id_assignsubmission_plugin, as a folder
# or before the file's name. The id stands for one student in one assignment. For a group it is
# Group_groupid_assignsubmission_plugin, or in older versions Group-Full Name_id_... for everyone.
MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<rest>.*))?")
GROUP = re.compile(
    r"^(team|group|grupp[eo]|grupo|groep|équipe|equipo)|\b(team|group)\b"
    r"|팀|그룹|모둠|\b\d\d? ?조\b|^조 ?\d\d?\b",
    re.IGNORECASE,
)
# What browsers, Jupyter, Colab and file managers add to the name of a second copy.
COPY = re.compile(
    r"^copy of |(\s*\(\d{1,2}\)|-copy\d+|( -)? (copy|복사본)( \d+)?|의 사본)+$", re.IGNORECASE
)
# Words that tell nothing of the author.
COMMON = re.compile(
    r"(hw|homework|assignment|lab|ps|v|untitled|notebook|draft|final|copy|submissions?|submitted"
    r"|helpers?|utils?|solutions?|attempt|old|new|late|resubmissions?|backup|class|students|downloads?"
    r"|revised|corrected|updated|fixed|과제|숙제|제출물|(재?제출|최종|수정|완성)본?)\d{0,2}"
)
# A loose file of these kinds is somebody's work in the wrong form; a table or a README is not.
HANDED_IN = re.compile(
    r"(\.ipynb)?\.(zip|pdf|py|html?|docx?|hwpx?|7z|rar|egg|alz|tar|tar\.gz|tgz|png|jpe?g)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Owner:
    """A student as the download names them, before the roster has been asked.

    `lms_id` is Canvas's user id, or ``Participant N`` as in Moodle's grading worksheet.
    """

    label: str
    name: str = ""
    lms_id: str = ""


@dataclass(frozen=True)
class LmsName:
    """A name that an LMS gave. `original` is the student's own name for the file."""

    owner: Owner
    original: str = ""
    late: bool = False
    file_id: int = 0


def is_participant(lms_id: str) -> bool:
    """Whether an id is Moodle's."""
    return lms_id.startswith("Participant ")


def is_anonymous(owner: Owner) -> bool:
    """Whether Canvas has hidden who this is."""
    return bool(re.fullmatch(r"anon_[A-Za-z0-9]+", owner.label)) and not owner.name


def is_group_name(name: str) -> bool:
    """Whether a name says that it is a group's. Many a group's name does not."""
    return bool(GROUP.search(name))


def is_test_student(name: str) -> bool:
    """Whether this is what Canvas calls its test student, in English or Korean."""
    return "".join(words(name)) in ("studenttest", "teststudent", "학생테스트", "테스트학생")


def words(text: str) -> list[str]:
    """Split a name into lower-case words, without punctuation."""
    return re.findall(r"[^\W_]+", text.casefold())


def without_assignment(text: str, assignment: str) -> str:
    """Remove the assignment's name, however its words are joined."""
    title = r"[-_ ]?".join(map(re.escape, words(assignment)))
    pattern = rf"[-_ ]*(?<![a-z]){title}(?![a-z])[-_ ]*"
    return re.sub(pattern, "_", text, flags=re.IGNORECASE).strip("_ ")


def telling_words(text: str, assignment: str) -> list[str]:
    """Return the words of a name that could belong to a person."""
    found = words(without_assignment(COPY.sub("", text), assignment))
    return [word for word in found if not COMMON.fullmatch(word)]


def moodle_name(name: str) -> LmsName | None:
    """Read the name of a file or folder that Moodle named."""
    if not (found := MOODLE.fullmatch(name)):
        return None
    owner = Owner(found["name"], found["name"])
    if found["id"]:
        owner = Owner(f"{found['name']}_{found['id']}", found["name"], f"Participant {found['id']}")
    return LmsName(owner, found["rest"] or "")


def canvas_names(name: str) -> Iterator[LmsName]:
    """Yield each way to read a name as Canvas's. A person's or a file's name may hold numbers."""
    for start in (0, *(gap.end() for gap in re.finditer("_", name))):
        person = name[:start].removesuffix("_")
        if re.search(r"\s|(^|_)(LATE|late)$", person) or not (
            found := CANVAS.fullmatch(name, start)
        ):
            continue
        owner = Owner(f"{person}_{found['id']}", person, found["id"])
        if found["id"].startswith("anon_") or person == "anon":
            owner = Owner("anon_" + found["id"].removeprefix("anon_"))
        yield LmsName(owner, found["rest"] or "", bool(found["late"]), int(found["file"] or 0))


def file_owner(name: str, assignment: str) -> Owner:
    """Return the owner of a file that a student named."""
    stem = re.sub(r"\.(json|txt)$", "", NOTEBOOK.sub("", HANDED_IN.sub("", name)), flags=re.I)
    if not telling_words(stem, assignment):
        return Owner(stem)  # two such files may well be two students'
    return Owner(without_assignment(COPY.sub("", stem), assignment))
