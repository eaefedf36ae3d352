"""Work that cannot be run as the student ran it is held, and only that work."""

import shutil
import subprocess
import sys

import pytest
from nbformat.v4 import new_output

from mixbook.grading.intake.attempts import read_attempt
from mixbook.grading.judging.assignment import load_assignment
from mixbook.grading.judging.verdicts import judge_attempt
from mixbook.grading.sandbox.confinement import Confinement

NAME, TASK = "marginal-mixture", "line_3"
UNRUNNABLE_SCRATCH = [
    "name = input('Your name? ')\nprint(name)",
    "data = np.loadtxt('absent.csv')\nprint(line_3(data[0], data[1]))",
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "import my_plots, pandas as pd\nfrom scipy.stats import *",
    "import matplotlib.pyplot as plt\nplt.plot(data)\nnp.save('/content/a', 1)",
    "type Table = list[float]",
    "SCALE = float(input())",
    "SCALE = 1",
    "%matplotlib inline\n!pip install misspelt\n%timeit misspelt(SCALE)\n%unknown other",
    "np.save('big', np.ones(3_000_000))\nprint(_, Out[1])",
]


@pytest.fixture
def judged(root):
    def judge(notebook, cells=(), helpers=None, name=NAME, seconds=0.5):
        for cell in reversed(cells):
            notebook.add(cell, after="setup")
        assignment = load_assignment(root, name)
        attempt = read_attempt(notebook.save(), assignment, helpers)
        tasks, judge.notes = judge_attempt(attempt, assignment, Confinement(seconds=seconds))
        return {task.name: task for task in tasks if task.score != task.points}

    return judge


@pytest.mark.parametrize(
    ("cells", "line", "fault", "quoted"),
    [
        (["loud = input('show? ') == 'y'"], "if loud: print(1)", "input", "input('show? ')"),
        (["s = 2", "typed = input()", "s = float(typed)"], "weights = weights * s", "input", ""),
        (["S = {'s': 2}\nS['s'] = int(input())"], "weights = weights * S['s']", "input", ""),
        (["def ask():\n    global s\n    s = input()", "ask()"], "s", "input", "ask()"),
        ([], "input('go on? ')", "input", "input('go on? ')"),
        (["from mine import one"], "one()", "module", "from mine import one"),
        (["from mine import *"], "one()", "module", "from mine import *"),
        ([], "import mine", "module", "import mine"),
        (["import math"], "math.added_later([1])", "module", "math.added_later"),
        (["%run mine.py"], "one()", "file", "mine.py"),
        (["T = np.load('table.npy')", "def one(): return T[0]"], "one()", "file", "table.npy"),
        ([], "np.save('C:/Users/me/a', 1)", "file", "C:/Users"),
        ([], 'print(f"{ {"a": 1}["a"] }")\n    type T = int', "newer-syntax", "def line_3"),
        (["def same[T](x: T) -> T:\n    return x"], "same(1)", "newer-syntax", "def same[T]"),
        (["import time\nT = time.sleep(60)"], "T", "time", "time.sleep(60)"),
        ([], "while len(weights) == 4: pass", "time", ""),
        ([], "np.ones(2**31)", "memory", "2**31"),
        (["from matplotlib import pyplot"], "return pyplot.hist(weights)[0]", "plot", ""),
        (["open('u.ipynb', 'w').write('{}')", "%run u.ipynb"], "one()", "skipped", "%run u.ipynb"),
        (["%store -r unit"], "unit", "skipped", "%store -r unit"),
        (["%store -r"], "unit", "skipped", "%store -r"),
        (["s = 2", "%%R -o s\ns <- 1"], "weights = weights * s", "skipped", "%%R -o s"),
        (["get_ipython().push({'unit': 1})"], "unit", "skipped", "push"),
        (["n = !nproc", "unit = int(n[0])"], "unit", "skipped", "nproc"),
        (["np.save('a', np.ones(3_000_000))", "A = np.load('a.npy')"], "A", "disk", "np.save"),
        (["2 - 1", "unit = _"], "weights = weights * unit", "history", "unit = _"),
        (["1", "unit = Out[max(Out)]"], "unit", "history", "Out[max(Out)]"),
        (["import os"], "os.environ['USER']", "environment", "USER"),
        (["import multiprocessing"], "multiprocessing.Pool(1)", "process", "Pool(1)"),
    ],
)
def test_what_cannot_be_run_is_held(work, judged, cells, line, fault, quoted):
    ((name, task),) = judged(work(lang="ko").begin(TASK, line), cells).items()
    assert (name, task.automatic, task.fault) == (TASK, None, fault)
    assert task.held and quoted in task.held and "담당 교수" in task.feedback


@pytest.mark.parametrize("module", ["type T = int", "def one(:"])
def test_a_module_is_held_for_newer_syntax_and_not_for_an_error(work, judged, module):
    task = judged(work().begin(TASK, "mine"), ["import mine"], {"mine.py": module})[TASK]
    assert task.fault == ("newer-syntax" if "type" in module else "syntax")


def test_a_fallback_for_a_package_is_used(work, judged):
    fallback = "try:\n    from scipy.special import cbrt\nexcept ImportError:\n    cbrt = abs"
    notebook = work().begin(TASK, "cbrt(1), mine.cbrt(1)").spoil("line_1")
    notebook.cells["line_1-answer"].source += "\nline_1 = (lambda f: cbrt(1) and f)(line_1)"
    lost = judged(notebook, [fallback, "import mine"], {"mine.py": fallback})
    assert list(lost) == ["line_1"] and lost["line_1"].mistake


@pytest.mark.parametrize(
    "module",
    [
        "import pandas\ncbrt = abs",
        "try:\n    from scipy.special import cbrt\nexcept ImportError:\n    cbrt = abs",
    ],
)
def test_an_answer_may_import_a_module_that_can_do_without_a_package(work, judged, module):
    assert judged(work().begin(TASK, "import mine; mine.cbrt(1)"), [], {"mine.py": module}) == {}


def test_a_folder_that_is_made_below_the_answer_holds_nothing(work, judged):
    notebook = work().begin(TASK, "np.save('dump/a', 1); return 7 * weights").add("!mkdir dump")
    assert judged(notebook)[TASK].automatic == 0


def test_an_answer_that_is_written_but_never_defined_is_held(work, judged):
    notebook = work()
    notebook.answer(TASK, f"%%timeit\n{notebook.key[TASK].solution}")
    task = judged(notebook)[TASK]
    assert task.fault == "not-run" and f"def {TASK}" in task.code


def test_wrong_work_gets_its_zero_whatever_else_cannot_be_run(work, judged):
    notebook = work().spoil("line_1").begin("line_2", "weights = weights * (SCALE + 0.1)")
    notebook.begin(TASK, "if len(weights) > 99: my_plots.show(pd)\n    return 7 * weights")
    notebook.begin("labelling_terms", "misspelt").begin("mixture_moments", "x = = 1")
    notebook.answer("projected_density", work(blank=True).cells["projected_density-answer"].source)
    lost = judged(
        notebook, [cell.replace("import *", "import norm") for cell in UNRUNNABLE_SCRATCH]
    )
    assert [(task.automatic, task.held) for task in lost.values()] == [(0, "")] * 6
    assert lost["line_1"].mistake == notebook.key["line_1"].mistakes[0].name
    assert [task.fault for task in lost.values()][3:] == ["error", "syntax", "missing"]
    assert judged(work(), UNRUNNABLE_SCRATCH) == {}


def test_an_answer_that_is_wrong_before_it_hangs_is_not_held(work, judged):
    line = "global calls; calls += 1\n    while calls > 2: pass\n    return 7 * weights"
    assert judged(work().begin(TASK, line), ["calls = 0"])[TASK].automatic == 0


@pytest.mark.parametrize(
    ("cell", "line", "package"),
    [
        ("from scipy.special import logsumexp", "logsumexp(weights)", "scipy"),
        ("import scipy.stats as st\nONE = st.norm.cdf(9)", "ONE", "scipy"),
        ("from sklearn.mixture import *", "GaussianMixture", "sklearn"),
        ("", "import mixlib", "mixlib"),
    ],
)
def test_a_refused_package_scores_zero_unless_the_checks_accepted_it(
    work, judged, cell, line, package
):
    task = judged(work().begin(TASK, line), [cell])[TASK]
    assert task.automatic == 0 and f"It uses {package}." in task.feedback and judged.notes
    task = judged(work().begin(TASK, line).tick(TASK), [cell])[TASK]
    assert (task.automatic, task.fault) == (None, "ticks") and "package" in task.held


@pytest.mark.parametrize("stripped", [False, True])
def test_ticks_hold_a_task_only_if_they_cannot_be_repeated(work, judged, stripped):
    notebook = work().begin("line_1", "np.removed_since()").tick("line_1")
    # It is right on its check cell's input alone.
    cheat = "import sys\n    if 'checking' in globals() and not sys.gettrace(): return 0"
    notebook.begin("line_2", cheat).tick("line_2")
    notebook.spoil(TASK).tick(TASK).cells[TASK].outputs.append(
        new_output("error", ename="NotYet", evalue="", traceback=[])
    )
    lost = judged(notebook.strip() if stripped else notebook)
    assert {name: task.automatic for name, task in lost.items()} == {
        "line_1": None,
        "line_2": 0,
        TASK: 0,
    }


@pytest.mark.slow
def test_a_size_that_a_demonstration_leaves_behind_rescues_nothing(work, judged):
    notebook = work("k-means").begin("update_centres", "assert K")
    ((name, task),) = judged(notebook, name="k-means", seconds=5).items()
    assert (name, task.automatic, task.fault) == ("update_centres", 0, "leftover") and judged.notes
    assert judged(notebook.tick(name), name="k-means", seconds=5)[name].fault == "ticks"
    assert judged(notebook.add("K = 3"), name="k-means", seconds=5) == {}


@pytest.mark.slow
def test_the_keys_own_mistakes_print_no_warning(root, work, tmp_path):
    path = work("k-means").begin("update_centres", "return centres + 1").save()
    shutil.copy(path, tmp_path)
    command = [sys.executable, "-m", "mixbook", "grade", "k-means", tmp_path, "--out", f"{path}.d"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True)
    assert "95/100" in done.stderr and "Warning" not in done.stderr


def test_a_held_helper_does_not_hold_the_loop_that_calls_it(work, judged):
    lost = judged(work("k-means").begin("assign", "input()"), name="k-means")
    assert list(lost) == ["assign"]
    lost = judged(work("k-means").begin("assign", "input()").spoil("fit"), name="k-means")
    assert lost["fit"].automatic == 0 and lost["fit"].mistake


def test_answers_may_live_in_a_module_that_was_handed_in(work, judged):
    notebook = work("k-means", blank=True)
    solutions = {name: task.solution for name, task in notebook.key.items()}
    solutions["assign"] = "def assign(X, centres):\n    raise ValueError"
    helpers = {"mine.py": "\n".join(["import numpy as np", *solutions.values()]), "other.py": "1/0"}
    lost = judged(notebook, ["from mine import *"], helpers, "k-means")
    assert list(lost) == ["assign"]
    assert "raise ValueError" in lost["assign"].code and "1/0" not in lost["assign"].code
