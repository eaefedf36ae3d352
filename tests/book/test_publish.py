"""``mixbook publish``, and what becomes of its files in a later build."""

import shutil

import pytest

from mixbook.book import site as building
from mixbook.cli import main
from mixbook.course import CourseError

HEAVY = ("_static", "_images", "build", "pyodide")


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture
def out(published, tmp_path):
    """The published site, without its heavy folders, and a file of the owner's."""
    out = shutil.copytree(published, tmp_path / "out", ignore=shutil.ignore_patterns(*HEAVY))
    (out / "CNAME").write_text("example.org")
    return out


@pytest.mark.whole_course
def test_publishing_adds_the_pdfs_the_wheel_and_jupyterlite(site, published, lang):
    assert names(site) == ["en", "index.html", "ko"]
    for pattern in f"*-{lang}.pdf", "mixlib-*.whl", "lite":
        assert len(list(published.glob(pattern))) == 1
    (wheel,) = published.glob("*.whl")
    assert wheel.name in (published / lang / "chapters" / "k-means.ipynb").read_text("utf-8")


def test_a_later_build_takes_away_what_was_published_and_nothing_else(out, sample, tmp_path):
    building.install(shutil.copytree(sample / "_build" / "site", tmp_path / "draft"), out)
    assert names(out) == ["CNAME", "en", "index.html", "ko"]
    assert names(out / "ko" / "chapters") == names(sample / "_build/site/ko/chapters")


def test_one_edition_of_a_published_site_is_not_built_alone(out, sample):
    with pytest.raises(CourseError, match="is built whole"):
        building.build(sample, out, ["en"])


def test_publishing_replaces_no_file_that_it_did_not_write(out, tmp_path):
    mine = tmp_path / "mine" / "lite" / "thesis.txt"
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    with pytest.raises(CourseError, match="lite is not from a built book"):
        building.install(out, tmp_path / "mine")
    assert names(tmp_path / "mine") == ["lite"]
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(
    ("words", "message"),
    [([], "'no-such-browser' was not found"), (["--url", "example.org/book"], "--url takes")],
)
def test_what_cannot_succeed_is_refused_before_building(
    monkeypatch, capsys, tmp_path, words, message
):
    monkeypatch.setenv("CHROMIUM", "no-such-browser")
    assert main(["publish", "--out", str(tmp_path), *words]) == 1
    assert message in capsys.readouterr().err
    assert names(tmp_path) == []
