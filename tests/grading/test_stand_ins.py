"""Plots, progress bars and magics that the kernel of the oracle lacks, or is too slow to run."""

import importlib

import pytest

from mixbook.grading.judging.cells import split
from mixbook.grading.sandbox.confinement import Confinement
from mixbook.grading.sandbox.inside.exports import EXPORTS
from mixbook.grading.sandbox.process import Process


@pytest.fixture(scope="module")
def student():
    with Process(Confinement()) as process:
        process.ask({"do": "run", "source": "import numpy as np, matplotlib.pyplot as plt"})
        yield process


@pytest.mark.parametrize(
    "cell",
    [
        "from tqdm import tqdm, trange\nassert [*tqdm('ab', 'x'), *trange(1)] == [*'ab', 0]",
        "import tqdm\nassert [*tqdm.auto.tqdm([1])] == [*tqdm.notebook.trange(1, 2)] == [1]",
        "from tqdm.notebook import *\nwith tqdm(total=3) as bar:\n"
        "    while bar.n < bar.total: bar.update(); bar.set_postfix(a=1); tqdm.write('')",
        "from tqdm.contrib import tenumerate\nassert list(tenumerate('a')) == [(0, 'a')]",
        "import seaborn as sns\nassert len([*zip(range(9), sns.color_palette())]) == 9",
        "first, *others, last = plt.plot([1])\n(a, b), c = plt.foo()",
        "_, axes = plt.subplots(2, 3)\nassert len(axes.ravel()) == 6\nfor a in axes.flat: a.plot()",
        "assert plt.figure().subplots(1, 2, squeeze=False).shape == (1, 2)",
        "n, bins, _ = plt.hist([1])\nprint(f'{n.max():.0f} %d' % n[0], np.diff(bins) * np.ones(3))",
        "low, high = plt.xlim()\nnp.linspace(low, high)\nmax(-low, abs(high), 0) + round(low)",
        "with plt.style.context('a'), plt.xkcd(): plt.rcParams['font.size'] += 1",
        "import matplotlib as mpl\nfigure, ax = mpl.pyplot.subplots()\nax.set(**{'a': 1})",
        "from pylab import *\nassert max(1, 2) == norm([2]) and plot([1]) and rand() < 1",
        "from mpl_toolkits.mplot3d import Axes3D\nimport plotly.express as px\npx.line().show()",
        "!pip install scipy\n%pip install -q tqdm\n%conda list\n%unknown\n!ls 'a | wc",
        "#@title One\n%%time\nv = 1\nassert v",
        "def f(x):\n    %time y = x + 1\n    z = %time y\n    return z\nassert f(1) == 2",
        "import os\nos.system('mkdir a; touch a/b; cp a/b c; mv c d; rm -r a')\n"
        "assert os.listdir() == ['d']",
        "import sys\nsys.stdout.reconfigure(encoding='utf-8')\nsys.stdout.close()\nprint('한')",
    ],
)
def test_it_runs(student, cell):
    replies = [student.ask({"do": "run", "source": each.source}) for each in split(cell)]
    assert {reply.error for reply in replies} == {None}


@pytest.mark.slow
@pytest.mark.parametrize("module", EXPORTS)
def test_a_star_import_gives_the_real_modules_functions(module):
    real = {
        name
        for name, value in vars(importlib.import_module(module)).items()
        if name.islower() and name[0] != "_" and getattr(value, "__module__", "") == module
    }
    assert real <= set(EXPORTS[module].split())
    assert set(EXPORTS[module].split()) <= set(dir(importlib.import_module(module)))


@pytest.mark.parametrize(
    ("cell", "kind"),
    [
        ('print(f"{d["a"]:>{w}} and {{")', "newer"),
        ("s = f'{\"\\n\".join(a)}'", "newer"),
        ("class Box[T]: pass", "newer"),
        ("try: pass\nexcept KeyError, OSError: pass", "newer"),
        ("print(t'{a}')", "newer"),
        ("print(f'{a}'", "broken"),
        ("print 'a'", "broken"),
        ("print(f'{a')", "broken"),
        ("f'{" * 5000, "broken"),
    ],
    ids=lambda value: value[:20],
)
def test_newer_syntax_is_told_from_an_error(cell, kind):
    kinds = [statement.kind for statement in split(cell)]
    try:
        compile(cell, "", "exec")
    except SyntaxError:
        assert kinds == [kind]
    else:  # this Python is new enough
        assert kind == "newer" and set(kinds) <= {"other", "definition"}
