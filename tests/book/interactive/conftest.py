import json
import re

import pytest

from mixbook.book.scenes import SCENES

FRONT = """---
kernelspec: {display_name: Python 3, language: python, name: python3}
---

+++ {"lang": "both"}

(touch)=
# Touch

"""
FIGURE = """```{code-cell} ipython3
:tags: [remove-input]
import matplotlib.pyplot as plt

plt.figure(figsize=(1, 1)).gca();
```

+++ {"lang": "both"}

:::{explorable} NAME
:alt: An empty plot.
The static NAME.
:::

"""
QUIZ = """:::{quiz}
Which is even?

- [ ] Three
  > It leaves a remainder.
- [x] Four
  > See {ref}`touch`.
- [ ] Five
  > It is an odd prime.
:::
"""


@pytest.fixture(scope="session")
def built(make_course, mixbook, shared_folder):
    """A small site whose page `touch` has every explorable and a question."""

    def build(out):
        course = make_course()
        figures = "".join(FIGURE.replace("NAME", name) for name in SCENES)
        (course / "chapters" / "touch.md").write_text(FRONT + figures + QUIZ)
        result = mixbook(course, "build", "--page", "touch", "--out", out)
        assert result.returncode == 0, result.stderr

    return shared_folder("touch", build)


@pytest.fixture(scope="module")
def open_page(browser, built):
    """Return a function that opens `touch` as a file, on a phone. Any script error fails."""
    tabs, errors = [], []

    def open_tab(lang="en", **options):
        phone = {"viewport": {"width": 375, "height": 800}, "reduced_motion": "reduce"}
        tab = browser.new_page(**phone | options)
        tabs.append(tab)
        tab.on("pageerror", lambda error: errors.append(str(error)))
        tab.on("console", lambda note: note.type == "error" and errors.append(note.text))
        tab.goto((built / lang / "chapters" / "touch.html").as_uri())
        return tab

    yield open_tab
    for tab in tabs:
        tab.close()
    assert errors == []


@pytest.fixture(scope="module")
def tab(open_page):
    return open_page(has_touch=True)


@pytest.fixture(scope="module")
def scene(built):
    """Return a function that gives an explorable's data, as the page holds it."""
    page = (built / "en" / "chapters" / "touch.html").read_text("utf-8")
    return lambda name: json.loads(re.search(f'data-explorable="{name}">(.*?)<', page)[1])
