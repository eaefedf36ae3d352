"""What macOS and Windows do differently, as far as it can be shown on any system."""

import os
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from mixbook.book import pdf
from mixbook.course import CourseError
from mixbook.grading.intake.roster import safe_id
from mixbook.grading.reports.outputs import Outputs

# Other packages choose their modules by the system, so only our own imports are refused.
PROGRAM = """
import builtins, importlib, pkgutil, sys, warnings
warnings.filterwarnings("error", category=EncodingWarning, module="mixbook|mixlib")
UNIX = {"fcntl", "grp", "posix", "pty", "pwd", "resource", "syslog", "termios", "tty"}
usual = builtins.__import__

def refusing(name, scope=None, *rest, **named):
    if name in UNIX and (scope or {}).get("__name__", "").startswith(("mixbook", "mixlib")):
        raise ImportError(f"{scope['__name__']} imports {name}")
    return usual(name, scope, *rest, **named)

builtins.__import__ = refusing
for package in map(importlib.import_module, ("mixbook", "mixlib")):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        # What is inside a sandbox, or in the browser, does not run on this system.
        if not module.name.endswith(("__main__", "lite.output_limit")):
            if ".sandbox.inside." not in module.name:
                print(importlib.import_module(module.name).__name__)

from mixbook.cli import main
work, new, old = (f"{sys.argv[1]}/{name}" for name in ("class", "성적", "graded"))
for words in ["grade", "marginal-mixture", work, "--out", new], ["merge", new, old]:
    assert main(words) == 0
"""


@pytest.mark.slow
def test_nothing_needs_a_unix_module_a_default_encoding_or_a_pipe_that_takes_hangul(root, tmp_path):
    shutil.unpack_archive(root / "tests/grading/released/0.3.0.tar.xz", tmp_path)
    command = [sys.executable, "-X", "warn_default_encoding", "-c", PROGRAM, str(tmp_path)]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode("cp1252")
    assert b"mixbook.grading.records.store" in done.stdout and rb"\uc131\uc801" in done.stdout


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("name", ["con", "Aux.kim", "nul .a", "COM1", "lpt².x", "CONIN$", "a:b?."])
def test_an_id_is_a_name_that_windows_can_hold(name):
    path = PureWindowsPath("feedback", f"{safe_id(name)}.html")
    assert not path.is_reserved() and not set(path.name) & set('<>:"|?*')
    assert safe_id(safe_id(name)) == safe_id(name) and safe_id("conan.aux") == "conan.aux"


def test_a_report_that_is_open_elsewhere_is_named_and_written_by_the_next_run(
    tmp_path, monkeypatch
):
    Outputs(tmp_path).write_text("grades.csv", "old")

    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    with monkeypatch.context() as patch, pytest.raises(CourseError, match="grades.csv.*close it"):
        patch.setattr(Path, "replace", refuse)
        Outputs(tmp_path).write_text("grades.csv", "new")
    Outputs(tmp_path).write_text("grades.csv", "newer")
    assert (tmp_path / "grades.csv").read_bytes() == b"newer"
    assert not (tmp_path / "edited").exists()


def test_a_page_outlives_a_change_of_letter_case_on_a_disk_that_ignores_it(tmp_path, monkeypatch):
    join = Path.__truediv__
    monkeypatch.setattr(Path, "__truediv__", lambda path, name: join(path, str(name).lower()))
    for name in ("Ann.html", "ann.html"):
        outputs = Outputs(tmp_path)
        outputs.write_text(name, name)
        outputs.finish()
    assert (tmp_path / "ann.html").read_bytes() == b"ann.html"
    assert not (tmp_path / "edited").exists()


def test_chrome_is_found_where_macos_keeps_it(monkeypatch):
    chrome = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
    monkeypatch.delenv("CHROMIUM", raising=False)
    monkeypatch.setattr(shutil, "which", {chrome: chrome}.get)
    assert pdf.find_chromium() == chrome
