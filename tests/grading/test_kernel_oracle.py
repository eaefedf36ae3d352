"""Notebooks in many styles get the marks that the hidden check gives them in a real kernel.

MIXBOOK_ORACLE_NOTEBOOKS and MIXBOOK_ORACLE_SEED choose a larger or another corpus.
"""

import os
import random
import re
import textwrap
from dataclasses import dataclass, field
from itertools import count

import pytest
from jupyter_client.manager import start_new_kernel
from nbformat.v4 import new_code_cell, output_from_msg

from mixbook.assignments.source import assignment_names
from mixbook.grading.intake.attempts import read_attempt
from mixbook.grading.judging.assignment import load_assignment
from mixbook.grading.judging.verdicts import judge_attempt
from mixbook.grading.sandbox.confinement import Confinement

pytestmark = pytest.mark.slow

NOTEBOOKS = int(os.environ.get("MIXBOOK_ORACLE_NOTEBOOKS", 12))
SEED = int(os.environ.get("MIXBOOK_ORACLE_SEED", 0))
TASKS, HABITS_A_TASK = 3, 3


@dataclass
class Habit:
    """Cells that come before an answer, a line in it that needs them, and modules handed in.

    Each § becomes a number of its own, so that habits can be combined.
    """

    cells: list
    line: str = "pass"
    helpers: dict = field(default_factory=dict)


def once(code):
    """Draw at the first call only, since the kernel's matplotlib is real."""
    return f"if 'drawn§' not in globals():\n    globals()['drawn§'] = 1; {code}"


PYPLOT = "import matplotlib.pyplot as plt"
ONE = "def one§():\n    return 1\n"
HABITS = [
    # State
    Habit(["calls§ = 0"], "global calls§; calls§ += 1"),
    Habit(["def init§():\n    global v§\n    v§ = 1", "init§()"], "assert v§ == 1"),
    Habit(["t§ = {}", "def fill§(t):\n    t['a'] = 1", "_ = fill§(t§)"], "assert t§['a']"),
    Habit(["a§ = []", "b§ = a§", "for i in range(3):\n    b§.append(i)"], "assert len(a§) == 3"),
    Habit(["v§ = np.ones(2)", "v§ *= 2", "np.add(v§, 1, out=v§);"], "assert v§[0] == 3"),
    Habit(["v§ = 1\n1 / 0\nv§ = 2"], "assert v§ == 1"),
    Habit(["v§ = 1", "v§ = 2\nprint('oops'"], "assert v§ == 1"),
    Habit(["v§ = 1\nraise SystemExit\nv§ = 2"], "assert v§ == 1"),
    Habit(["exec('v§ = 1')\nglobals()['w§'] = 2"], "assert v§ + w§ == 3"),
    Habit(["if __name__ == '__main__':\n    v§ = 1"], "assert v§"),
    Habit(["def log§(*words):\n    pass"], "log§('here')"),
    Habit(["np.one§ = 1\nimport builtins\nbuiltins.two§ = 2"], "assert np.one§ < two§"),
    Habit(["match 3:\n    case int(v§): pass\nprint(w§ := 1)"], "assert v§ + w§ == 4"),
    Habit(["허용§ = 1; ε§ = 2"], "assert 허용§ < ε§"),
    Habit(
        [
            "import sys\nsys.setrecursionlimit(5000)",
            "def depth§(n):\n    return n and depth§(n - 1) + 1",
        ],
        "assert depth§(3500)",
    ),
    # Language
    Habit(["from __future__ import annotations", "def f§(x: Unknown): return 1"], "f§(0)"),
    Habit(["def f§(x: int): return 1"], "assert 'x' in f§.__annotations__"),
    Habit(["import asyncio\nv§ = await asyncio.sleep(0, 1)"], "assert v§ == 1"),
    Habit(["async def g§():\n    yield 1\nasync for v§ in g§():\n    pass"], "assert v§ == 1"),
    Habit(
        ["from dataclasses import dataclass\n@dataclass\nclass P§:\n    x: 'int' = 1"],
        "import pickle; assert pickle.loads(pickle.dumps(P§())).x",
    ),
    Habit([f"import functools\n@functools.cache\n{ONE}"], "assert one§()"),
    Habit([ONE, "import inspect\ns§ = inspect.getsource(one§)"], "assert 'return' in s§"),
    Habit(["import logging\nlogging.basicConfig(level=20)"], "logging.debug('here')"),
    Habit(["import sys"], "sys.stdout.write(''); sys.stdout.flush(); display()"),
    # Magics
    Habit(["%time v§ = 1"], "assert v§"),
    Habit(["v§ = %time 1 + 1"], "assert v§ == 2"),
    Habit(["for i in range(2):\n    %time v§ = i"], "assert v§ == 1"),
    Habit(["%%capture out§\n%%time\nv§ = 1", "out§.show()\nw§ = 1"], "assert v§ and w§"),
    Habit(["%%prun -q -l 1\nv§ = 1"], "assert v§"),
    Habit(["v§ = 1", "%%timeit -n1 -r1\nv§ = 2"], "assert v§ == 1"),
    Habit(["t§ = %timeit -o -q -n1 -r1 pass\nprint(f'{t§.best * 1e3:.1f}')\nv§ = 1"], "assert v§"),
    Habit(["v§ = 1", "%%markdown\nv§ = 2"], "assert v§ == 1"),
    Habit(["%matplotlib inline\n%config InlineBackend.figure_format = 'png'\nv§ = 1"], "assert v§"),
    Habit(["%pylab inline"], "assert arange(3)[:, newaxis].ndim == 2 and callable(norm)"),
    Habit(["np.sum?\nv§ = 1"], "assert v§"),
    Habit(["%env V§=1\nimport os"], "assert os.environ['V§'] == '1'"),
    Habit(["from IPython import get_ipython\nv§ = get_ipython() is not None"], "assert v§"),
    Habit(["v§ = (7\n% 4)\n%who_ls"], "assert v§ == 3"),
    Habit(["In [1]: v§ = 1\n   ...: w§ = 2"], "assert v§ < w§"),
    Habit(["get_ipython().run_cell('v§ = 1')"], "assert v§"),
    Habit(
        ["v§, w§ = [], []\n%reset_selective -f ^v§$\n%xdel w§"],
        "assert not {'v§', 'w§'} & {*globals()}",
    ),
    # Files and modules
    Habit(["import os"], "assert os.environ['HOME'] and os.environ['PATH']"),
    Habit(["from multiprocessing.pool import ThreadPool"], once("ThreadPool(1).terminate()")),
    Habit([f"%%bash\ncat > m§.py <<EOF\n{ONE}EOF", "import m§"], "assert m§.one§()"),
    Habit([f"%%bash\ncat <<'END' > m§.py\n{ONE}END\ntouch f§", "import m§"], "assert m§.one§()"),
    Habit(["import os\nos.makedirs('d§/e')"], "open(f'{HOME}/d§/e/log', 'w').close()"),
    Habit(
        ["name§ = 'd§'\n!mkdir -p {name§}/e && touch $name§/e/f"], "open(f'{HOME}/d§/e/f').close()"
    ),
    Habit(["mkdir d§"], "np.save(f'{HOME}/d§/x', 1)"),
    Habit(["%%bash\nmkdir d§\necho 1 > d§/x"], "assert np.loadtxt(f'{HOME}/d§/x') == 1"),
    Habit(["np.save('v§', 1)", "v§ = np.load('v§.npy')"], "assert v§"),
    Habit(
        ["%mkdir d§\n%cd -q d§\nopen('f', 'w').close()\n%cd -q .."], "open(f'{HOME}/d§/f').close()"
    ),
    Habit(["v§ = !echo 1"], "assert v§[0] == '1'"),
    Habit([f"%%writefile m§.py\n{ONE}", "import m§"], "assert m§.one§()"),
    Habit(
        ["%%writefile m§.py\nv = 1", "%%writefile -a m§.py\nv += 1", "import m§"],
        "assert m§.v == 2",
    ),
    Habit([f"%%writefile m§.py\n{ONE}", "%run m§.py"], "assert one§()"),
    Habit(["v§ = 1", "%%file m§.py\nw§ = v§ + 1", "%run -i m§"], "assert w§ == 2"),
    Habit(
        [
            "%load_ext autoreload\n%autoreload 2",
            "%%writefile m§.py\ndef one§():\n    return False",
            "from m§ import one§",
            f"%%writefile m§.py\n{ONE}",
        ],
        "assert one§()",
    ),
    Habit(["from h§ import *"], "assert one§()", {"h§.py": ONE}),
    Habit([], "from p§.h import one§", {"p§/h.py": ONE}),
    Habit(["import sys\nsys.path.append('p§')\nimport h§"], "h§.one§()", {"p§/h§.py": ONE}),
    # Imports that the sandbox lacks
    Habit(
        ["try:\n    import pandas as pd\n    import math as m§\nexcept ImportError:\n    pass"],
        "m§.sqrt(2)",
    ),
    Habit(["try:\n    import pandas, math as m§\nexcept ImportError:\n    pandas = None"], "m§.e"),
    Habit(
        ["def start§():\n    global v§\n    import scipy.stats\n    v§ = 1\nstart§()"], "assert v§"
    ),
    Habit(["import h§"], "h§.one§()", {"h§.py": f"from sklearn import mixture\n{ONE}"}),
    Habit(
        ["try:\n    import absent§\nexcept ImportError:\n    absent§ = None"], "assert not absent§"
    ),
    Habit(["import scipy, cmath as c§\nv§ = 1"], "assert c§.sqrt(v§)"),
    Habit(["import pandas as pd\ndef f§(x: pd.Series): return 1"], "assert f§(0)"),
    Habit(["from google.colab import drive\ndrive.mount('/content/drive')"]),
    Habit(["name§ = input('Your name? ')", "data§ = np.loadtxt('absent.csv')"]),
    # Plots and widgets
    Habit([PYPLOT], once("n, bins, _ = plt.hist([1, 2]); plt.bar(bins[1:] / 2, n); plt.close()")),
    Habit(["from matplotlib.pyplot import *"], once("line, = plot([1, 2]); close()")),
    Habit(
        [
            f"{PYPLOT}\nf, ((a, b), (c, d)) = plt.subplots(2, 2)\n"
            "low, high = a.get_ylim()\nv§ = 1\nplt.close()"
        ],
        "assert v§",
    ),
    Habit(
        [f"{PYPLOT}\nv§ = [k for k, _ in zip(range(4), plt.cm.tab10(np.arange(4)))]"],
        "assert len(v§) == 4",
    ),
    Habit(
        ["from matplotlib import patches\nclass E§(patches.Ellipse):\n    one = 1"],
        "assert E§((0, 0), 1, 1).one",
    ),
    Habit(
        ["from IPython.display import *\ndisplay(Markdown('x'))"], "assert callable(clear_output)"
    ),
    Habit(
        ["from ipywidgets import interact\n@interact(k=(1, 3))\ndef f§(k=1): return k"],
        "assert f§(2) == 2",
    ),
]


def prompts(cell):
    blocks = re.split(r"\n+(?=\S)", cell.strip())
    return "\n".join(">>> " + block.replace("\n", "\n... ") for block in blocks)


def decorated(cell, name):
    wrapper = "def traced(f):\n    return lambda *a, **k: f(*a, **k)\n"
    return wrapper + cell.replace(f"def {name}(", f"@traced\ndef {name}(")


FORMS = [
    lambda cell, name: cell,
    lambda cell, name: f"%%time\n{cell}",
    lambda cell, name: f"%%capture\n{cell}",
    lambda cell, name: textwrap.indent(cell, "  "),
    lambda cell, name: prompts(cell),
    lambda cell, name: f"!echo start\n{cell}\n{name}?",
    lambda cell, name: f"{cell}\n{name}(undefined)",
    lambda cell, name: f"try:\n{textwrap.indent(cell, '    ')}\nfinally:\n    pass",
    lambda cell, name: f"import functools\n{cell}\n{name} = functools.partial({name})",
    decorated,
]

# Between notebooks, everything that a habit changes outside the namespace is put back.
PREPARE = """
import builtins, os, sys, __future__
from pathlib import Path
from mixbook.assignments import hidden, key
def verdict(assignment, name, seed, root=Path({root!r}), key=key, hidden=hidden):
    tasks = key.load_key(root, assignment)
    print("passes" * (not hidden.judge(tasks, name, get_ipython().user_ns, seed)))
def afresh(folder, os=os, flag=__future__.annotations.compiler_flag):
    shell = get_ipython()
    if shell.find_line_magic("autoreload"):
        shell.run_line_magic("autoreload", "0")
    shell.compile.flags &= ~flag
    os.chdir(folder)
    shell.reset()
import types
builtins.oracle = types.SimpleNamespace(**{{
    f.__name__: types.FunctionType(f.__code__, {{"__builtins__": builtins}}, None, f.__defaults__)
    for f in (verdict, afresh)
}})
"""


@pytest.fixture(scope="module")
def kernel(root, tmp_path_factory):
    home = tmp_path_factory.mktemp("ipython")
    environment = os.environ | {"IPYTHONDIR": str(home), "PYTHONPATH": str(root)}
    manager, client = start_new_kernel(cwd=str(home), env=environment)

    def run(code):
        messages = []
        client.execute_interactive(
            code, allow_stdin=False, stop_on_error=False, timeout=300, output_hook=messages.append
        )
        return [output_from_msg(m) for m in messages if m["msg_type"] in ("stream", "error")]

    assert run(PREPARE.format(root=str(root))) == []
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def dealt(items, number, hand, seed):
    """Return one notebook's share of `items`, which are dealt from shuffled packs in turn."""
    rng, pack = random.Random(seed), []
    while len(pack) < (number + 1) * hand:
        pack += rng.sample(items, len(items))
    return iter(pack[number * hand :][:hand])


def styled(notebook, number, rng):
    """Keep the first tasks, write them in several habits each, and spoil one of them."""
    names, cells = list(notebook.key)[:TASKS], notebook.notebook.cells
    del cells[cells.index(notebook.cells[names[-1]]) + 1 :]
    habits = dealt(HABITS, number, TASKS * HABITS_A_TASK, SEED)
    forms, serials = dealt(FORMS, number, TASKS, SEED), count(100 * number)
    wrong, helpers = rng.choice(names), {}
    notebook.add("import os\nHOME = os.getcwd()", after="setup")
    for name in names:
        task, answer, lines = notebook.key[name], notebook.cells[f"{name}-answer"], []
        for _ in range(HABITS_A_TASK):
            habit, serial = next(habits), str(next(serials))
            place = cells.index(answer)
            cells[place:place] = [new_code_cell(c.replace("§", serial)) for c in habit.cells]
            lines.append(habit.line.replace("§", serial))
            helpers |= {
                p.replace("§", serial): t.replace("§", serial) for p, t in habit.helpers.items()
            }
        code = task.wrong_cell(rng.choice(task.mistakes)) if name == wrong else task.solution
        code = code.replace("### BEGIN SOLUTION", "\n".join(lines).replace("\n", "\n    "))
        answer.source = next(forms)(code, name)
    return names, wrong, helpers


@pytest.mark.parametrize("number", range(NOTEBOOKS))
def test_the_marks_are_those_of_a_real_kernel(root, work, kernel, tmp_path, number):
    rng = random.Random(f"{SEED} {number}")
    assignment = load_assignment(root, next(dealt(assignment_names(root), number, 1, SEED)))
    notebook = work(assignment.name, rng.choice(["en", "ko"]))
    names, wrong, helpers = styled(notebook, number, rng)
    for path, text in helpers.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)

    assert kernel(f"oracle.afresh({str(tmp_path)!r})") == []
    passes, keeps_outputs = {}, rng.random() < 0.5
    for cell in (cell for cell in notebook.notebook.cells if cell.cell_type == "code"):
        if (name := cell.metadata.get("nbgrader", {}).get("grade_id")) in names:
            said = kernel(f"oracle.verdict({assignment.name!r}, {name!r}, {assignment.seed})")
            passes[name] = "passes" in "".join(output.get("text", "") for output in said)
        outputs = kernel(cell.source)
        cell.outputs = outputs if keeps_outputs else []
    assert not passes[wrong]

    path = (notebook.strip() if rng.random() < 0.5 else notebook).save()
    tasks, _ = judge_attempt(read_attempt(path, assignment, helpers), assignment, Confinement())
    for task in tasks[:TASKS]:
        # An answer that calls the wrong one fails in the kernel, and must not fail here.
        assert passes[task.name] or wrong in (task.name, *notebook.key[task.name].uses), path
        assert task.automatic == (0 if task.name == wrong else task.points), (task, path)
