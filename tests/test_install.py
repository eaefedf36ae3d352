"""Installed away from the checkout, the library works with NumPy alone and holds no solution."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

PROGRAM = """
from mixlib import datasets, fit
print(round(fit.gaussian_mixture(datasets.load("faithful"), 2, rng=0).log_likelihood, 2))
"""


def call(*words, cwd):
    return subprocess.check_output(words, cwd=cwd, text=True)


@pytest.fixture(scope="module")
def repository(root, tmp_path_factory):
    """A git repository with the checkout's present files."""
    copy = tmp_path_factory.mktemp("repository")
    ignore = shutil.ignore_patterns(".*", "_build", "build", "*.egg-info", "__pycache__")
    shutil.copytree(root, copy, ignore=ignore, dirs_exist_ok=True)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for words in ["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Copy"]:
        call("git", *words, cwd=copy)
    return copy


@pytest.mark.slow
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_installed_library_fits_old_faithful(repository, tmp_path, way):
    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-build-isolation"]
    source = f"git+{repository.as_uri()}"
    if way == "wheel":
        call(*pip, "wheel", *offline, repository, cwd=tmp_path)
        (source,) = tmp_path.glob("*.whl")
        names = zipfile.ZipFile(source).namelist()
        assert {name.split("/")[0].split("-")[0] for name in names} == {"mixlib", "mixbook"}
        assert not [name for name in names if name.endswith(".ipynb") or "keys" in name]
    site = tmp_path / "site"
    call(*pip, "install", *offline, "--target", site, source, cwd=tmp_path)
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (site / part.name).symlink_to(part)
    # -S leaves out this environment's packages, the editable checkout among them.
    assert call(sys.executable, "-S", "-c", PROGRAM, cwd=site).strip() == "-1130.26"
