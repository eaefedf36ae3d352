"""A YAML file of settings, read as text with line numbers.

YAML's own types are never used: they would turn the id 00123 into 83 and 23:59 into 1439.
"""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import yaml

from mixbook.course import CourseError


@dataclass(frozen=True)
class Setting:
    """A value in the file `path`, with the line that sets it."""

    path: Path
    line: int
    node: yaml.Node | None

    def mistake(self, message: str) -> CourseError:
        """Return an error that names this setting's line."""
        return CourseError(f"{self.path.name}, line {self.line}: {message}")

    def _at(self, place: yaml.Node, node: yaml.Node) -> "Setting":
        return Setting(self.path, place.start_mark.line + 1, node)

    @property
    def is_empty(self) -> bool:
        """Whether nothing is set."""
        return self.node is None or self.node.value in ("", "~", "null")

    def text(self) -> str:
        """Return a single value as it was typed."""
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.mistake("a single value belongs here, not a list or further settings")
        return unicodedata.normalize("NFC", self.node.value).strip()

    def choice(self, what: str, known: Collection[str]) -> str:
        """Return the one of the `known` names that is meant, in any case, with - or _."""

        def plain(name: str) -> str:
            return name.casefold().replace("-", "_").replace(" ", "_")

        if (typed := self.text()) in known:
            return typed
        names = {plain(name): name for name in sorted(known)}
        if plain(typed) in names:
            return names[plain(typed)]
        endings = [name for name in names if name.endswith(f"/{plain(typed)}")]
        nearest = endings or get_close_matches(plain(typed), names, n=1)
        advice = f"; did you mean {names[nearest[0]]}?" if nearest else "."
        choices = f" Choose from {', '.join(known)}." if len(known) < 40 else ""
        raise self.mistake(f"there is no {what} {typed!r}{advice}{choices}")

    def items(self) -> list["Setting"]:
        """Return the items of a list, which may also be typed as words between commas."""
        if isinstance(self.node, yaml.SequenceNode):
            return [self._at(node, node) for node in self.node.value]
        words = [] if self.is_empty else self.text().replace(",", " ").split()
        return [Setting(self.path, self.line, yaml.ScalarNode("", word)) for word in words]

    def entries(self, what: str, known: Collection[str] | None = None) -> dict[str, "Setting"]:
        """Return the settings under this one by name. Each name is a `what`, one of `known`."""
        if self.node is None or self.is_empty:
            return {}
        if not isinstance(self.node, yaml.MappingNode):
            raise self.mistake(
                f"write each {what} here as `name: value`, with a space after the colon and no dash"
            )
        found: dict[str, Setting] = {}
        for key, value in self.node.value:
            label = self._at(key, key)
            name = label.text() if known is None else label.choice(what, known)
            if name in found:
                raise label.mistake(f"{name} is already set on line {found[name].line}")
            found[name] = self._at(key, value)
        return found


def read_settings(path: Path) -> Setting:
    """Return the whole of a file as one setting. A file that is not there sets nothing."""
    content = path.read_bytes() if path.exists() else b""
    try:
        return Setting(path, 1, yaml.compose(content, yaml.BaseLoader))
    except yaml.reader.ReaderError as error:
        line = content[: error.position].count(b"\n") + 1
        raise Setting(path, line, None).mistake("save the file as plain text in UTF-8") from error
    except yaml.MarkedYAMLError as error:
        assert error.problem_mark
        line, problem = error.problem_mark.line + 1, str(error.problem)
        if "'\\t'" in problem:
            problem = "there is a tab here; YAML allows only spaces"
        else:
            problem += "; check the indentation, colons, quotes and brackets"
            if error.context_mark and error.context_mark.line + 1 < line:
                problem += f" from line {error.context_mark.line + 1} on"
        raise Setting(path, line, None).mistake(problem) from error
