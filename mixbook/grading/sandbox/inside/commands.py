"""The shell commands that arrange files, done in Python. Others, such as pip, do nothing."""

import os
import shlex
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

KNOWN = {"cat", "cd", "cp", "echo", "ls", "mkdir", "mv", "pwd", "rm", "rmdir", "touch"}


class Lines(list[str]):
    """What a command printed, with the attributes of IPython's SList."""

    s = property(" ".join)
    n = property("\n".join)


def _run(words: list[str]) -> list[str]:
    import glob
    import shutil

    command, *rest = words
    operands = [word for word in rest if not word.startswith("-")]
    if command == "echo":
        return [" ".join(rest)]
    paths = [Path(p).expanduser() for w in operands for p in sorted(glob.glob(w)) or [w]]  # noqa: PTH207
    if command == "pwd":
        return [str(Path.cwd())]
    if command == "ls":
        return sorted(p.name for at in paths or [Path()] for p in ([*at.glob("*")] or [at]))
    if command == "cat":
        return [line for path in paths for line in path.read_text("utf-8").splitlines()]
    for path in paths[:-1] if command in ("cp", "mv") else paths:
        if command == "cd":
            os.chdir(path)
        elif command == "mkdir":
            path.mkdir(parents=True, exist_ok=True)
        elif command == "touch":
            path.touch()
        elif command in ("rm", "rmdir"):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        elif command == "mv":
            shutil.move(path, paths[-1])
        elif command == "cp":
            (shutil.copytree if path.is_dir() else shutil.copy)(path, paths[-1])
    return []


def _commands(script: str) -> list[list[str]]:
    commands: list[list[str]] = []
    lines = iter(script.splitlines())
    for line in lines:
        commands.append([])
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        with suppress(ValueError):  # an unclosed quotation
            for word in lexer:
                if word in (";", "&&", "||", "|"):
                    commands.append([])
                else:
                    commands[-1].append(word)
        if "<<" in (words := commands[-1])[:-1]:  # a here-document, which cat merely repeats
            at = words.index("<<")
            text = "\n".join(takewhile(words[at + 1].__ne__, lines))
            words[at : at + 2] = []
            words[:1] = ["echo", text] if words[:1] == ["cat"] else words[:1]
    return [words for words in commands if words]


def is_known(script: str) -> bool:
    """Whether `run_commands` prints what a shell would."""
    return "|" not in script and all(words[0] in KNOWN for words in _commands(script))


def run_commands(script: str) -> Lines:
    """Run a shell script. As in a notebook, a command that fails raises nothing."""
    printed, folder = Lines(), Path.cwd()
    for words in _commands(script):
        with suppress(OSError, ValueError):
            if len(words) > 2 and words[-2] in (">", ">>"):
                # What another program would have written is unknown, so its file stays missing.
                if lines := _run(words[:-2]):
                    with Path(words[-1]).open("w" if words[-2] == ">" else "a") as file:
                        file.writelines(f"{line}\n" for line in lines)
            else:
                printed += _run(words)
    os.chdir(folder)
    return printed
