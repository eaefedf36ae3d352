import shutil

import pytest


@pytest.fixture
def course(root, tmp_path, monkeypatch):
    """A course of two assignments, as the working directory."""
    (tmp_path / "exercises" / "keys").mkdir(parents=True)
    for name in "k-means", "marginal-mixture":
        shutil.copytree(root / "exercises/source" / name, tmp_path / "exercises/source" / name)
        shutil.copy(root / "exercises/keys" / f"{name}.py", tmp_path / "exercises/keys")
    (tmp_path / "_toc.yml").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")  # `assign` sets it, and this undoes that afterwards
    return tmp_path
