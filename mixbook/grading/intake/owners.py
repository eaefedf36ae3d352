"""What the name of a file or folder says about whose it is."""

import re
from dataclasses import dataclass, field

from mixbook.grading.intake.archives import NOTEBOOK

# Canvas's lib/content_zipper.rb: name_[LATE_]userid_fileid_file, or _text.html or _link.html.
# In anonymous grading there is no name, and the user id is anon_XXXXX.
CANVAS = re.compile(
    r"(?:(?P<name>\S*?)_)??(?P<late>(?:LATE|late)_)?(?P<id>(?<=_)[1-9]\d*|anon_[A-Za-z0-9]{5})"
    r"_(?:[1-9]\d*_.+|text\.html|link\.html)"
)
# Moodle's mod/assign/classes/downloader.php: Full Name_id_assignsubmission_plugin, as a folder
# or before the file's name. The id stands for one student in one assignment.
MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_.*)?")
# What browsers, Jupyter, Colab and file managers add to the name of a second copy.
COPY = re.compile(
    r"^copy of |(\s*\(\d{1,2}\)|-copy\d+|( -)? (copy|복사본)( \d+)?|의 사본)+$", re.IGNORECASE
)
# Words that tell nothing of the author.
COMMON = re.compile(
    r"(hw|homework|assignment|lab|ps|v|untitled|notebook|draft|final|copy|submissions?|submitted"
    r"|solutions?|attempt|old|new|backup|class|students|downloads?|과제|숙제|제출물?|최종|수정)\d{0,2}"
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
    late: bool = field(default=False, compare=False)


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


def moodle_owner(name: str) -> Owner | None:
    """Return the owner of a file or folder that Moodle named."""
    if not (found := MOODLE.fullmatch(name)):
        return None
    if not found["id"]:
        return Owner(found["name"], found["name"])
    return Owner(f"{found['name']}_{found['id']}", found["name"], f"Participant {found['id']}")


def canvas_owner(name: str, assignment: str) -> Owner | None:
    """Return the owner of a file that Canvas named."""
    if not (found := CANVAS.fullmatch(name)):
        return None
    person, late = found["name"] or "", bool(found["late"])
    if found["id"].startswith("anon_") or person == "anon":
        return Owner("anon_" + found["id"].removeprefix("anon_"), late=late)
    if person and not telling_words(person, assignment):  # as in hw_1_2024_kim.ipynb
        return None
    return Owner(f"{person}_{found['id']}", person, found["id"], late)


def file_owner(name: str, assignment: str) -> Owner:
    """Return the owner of a file that a student named."""
    stem = re.sub(r"\.(json|txt)$", "", NOTEBOOK.sub("", HANDED_IN.sub("", name)), flags=re.I)
    if not telling_words(stem, assignment):
        return Owner(stem)  # two such files may well be two students'
    return Owner(without_assignment(COPY.sub("", stem), assignment))
