"""Adding an assignment to ``course.yml`` while leaving the rest of the file as it is."""

import re
from pathlib import Path

import yaml

from mixbook.plan import SETTINGS, weighs_in_percent
from mixbook.settings import read_settings


def plan_with(path: Path, name: str) -> tuple[bytes, str] | None:
    """Return the file with `name` listed last, and the entry; or None if the term has it anyway."""
    setting = read_settings(path).entries("setting", SETTINGS).get("assignments")
    if not setting or setting.is_empty or name in (listed := setting.entries("assignment")):
        return None
    node, content = setting.node, path.read_bytes()
    assert isinstance(node, yaml.MappingNode)
    encoding = yaml.BaseLoader(content).encoding or "utf-8"
    text = content.decode(encoding)
    entry = (
        f"{name}: {{weight: 0%}}" if any(map(weighs_in_percent, listed.values())) else f"{name}:"
    )
    if node.flow_style:
        place = node.value[-1][1].end_mark.index if listed else node.start_mark.index + 1
        added = f"{' , ' if listed else ''}{entry} "
    else:
        # Blank lines and comments at the margin belong to whatever comes next.
        *_, last = re.finditer(r"^[^#\r\n].*?\S(?=[ \t]*\r?$)", text[: node.end_mark.index], re.M)
        place = last.end()
        added = ("\r\n" if "\r\n" in text else "\n") + " " * node.start_mark.column + entry
    return (text[:place] + added + text[place:]).encode(encoding), entry
