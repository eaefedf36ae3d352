"""Honest work keeps its marks whatever surrounds it, and wrong work gains none."""

import re
from copy import deepcopy

import pytest
from nbformat.v4 import new_output

from mixbook.grading.intake.attempts import read_attempt
from mixbook.grading.judging.assignment import load_assignment
from mixbook.grading.judging.verdicts import judge_attempt
from mixbook.grading.sandbox.confinement import Confinement

EM = "gaussian-em"


@pytest.fixture
def lost(root):
    def judge(notebook, encoding="utf-8", seconds=0.5):
        assignment = load_assignment(root, EM)
        attempt = read_attempt(notebook.save(encoding), assignment)
        judge.tasks, judge.notes = judge_attempt(attempt, assignment, Confinement(seconds=seconds))
        return {task.name: task.fault for task in judge.tasks if task.score != task.points}

    return judge


@pytest.mark.slow
def test_scratch_work_costs_nothing(work, lost):
    notebook = work(EM)
    for scratch in (
        "1 / 0",
        "def oops(:\n    pass",
        "while True: pass",
        "import os\nos._exit(1)",
        "exit()",
        "input()",
        "!pip install scipy\n%matplotlib inline\nnp.sum?",
        "%%bash\nls -l | wc",
        "import scipy, sklearn",
        "np.seterr(all='raise')",
        "responsibilities = responsibilities(np.zeros((2, 2)))",
        "sum = len = 0\ndel m_step",
        "x = " + "(" * 500,
        "\0",
    ):
        notebook.add(scratch, after="responsibilities-answer").add(scratch)
    assert lost(notebook) == {} and lost.notes == []


def test_noisy_answers_cost_nothing(work, lost):
    notebook = work(EM, "ko")
    notebook.add("import warnings, os, sys\nfrom tqdm.auto import tqdm", after="setup")
    notebook.begin("log_gaussian", "warnings.warn('조심'); print('!', file=sys.stderr)")
    notebook.begin("responsibilities", "print('x' * 30_000_000); os.write(1, b'noise')")
    notebook.begin("m_step", "X = np.array(list(tqdm(X, desc='rows'))); display(X)")
    plot = "import matplotlib.pyplot as plt; _, (a, b) = plt.subplots(1, 2); a.plot(X); plt.show()"
    notebook.begin("fit", plot)
    notebook.cells["fit"].outputs = [new_output("stream", text="x" * 30_000_000)]
    assert lost(notebook, "utf-8-sig", seconds=5) == {}


@pytest.mark.parametrize("stripped", [False, True])
def test_rearranged_cells_cost_nothing(work, lost, stripped):
    notebook = work(EM)
    cells, key, blank = notebook.notebook.cells, notebook.key, work(EM, blank=True).cells
    notebook.answer("m_step", blank["m_step-answer"].source)
    notebook.add(key["m_step"].solution, after="setup")
    notebook.answer("add_spike", blank["add_spike-answer"].source)
    notebook.add(f"%%time\n{key['add_spike'].solution}\nprint('done'")
    notebook.answer("fit", "def fit" + key["fit"].solution.split("def fit")[1])
    cells += deepcopy([notebook.cells["log_gaussian-answer"], notebook.cells["log_gaussian"]])
    cells.remove(notebook.cells["responsibilities"])
    cells.remove(notebook.cells["setup"])
    notebook.cells["tied_covariance-answer"].cell_type = "raw"
    assert lost(notebook.strip() if stripped else notebook) == {} and lost.notes == []


def test_helpers_constants_and_imports_may_be_anywhere(work, lost):
    notebook = work(EM)
    notebook.add("import scipy, math\nONE = math.cos(ZERO)\nTABLE = {}\nw = 1", after="setup")
    notebook.add("def fill():\n    global TWO\n    TWO = 2\nfill()\nTABLE['a'] = 3", after="setup")
    notebook.add("ZERO = 0\nclass Same:\n    def of(self, x: pd.Series): return x * ONE")
    # The release's own later cells reuse the name w.
    notebook.begin("m_step", "X = Same().of(X) * (TABLE['a'] - TWO) * w")
    notebook.add("w = 5").add("np.float = float\nnp.asarray = None", after="setup")
    notebook.begin("tied_covariance", "X = np.asarray(X, np.float)")
    notebook.answer("log_likelihood", "log_likelihood = lambda a: np.logaddexp.reduce(a, 1).sum()")
    assert lost(notebook) == {}


def test_a_second_definition_loses_nothing_and_is_reported(work, lost):
    notebook = work(EM).spoil("m_step")
    task = notebook.key["log_gaussian"]
    notebook.add(notebook.key["m_step"].solution).add(task.wrong_cell(task.mistakes[0]))
    assert lost(notebook) == {}
    assert [note.split()[0] for note in lost.notes] == ["log_gaussian", "m_step"]


@pytest.mark.slow
def test_each_fault_costs_its_own_task_and_not_the_loop_that_calls_it(work, lost):
    notebook = work(EM)
    notebook.begin("log_gaussian", "while True: pass")
    notebook.begin("responsibilities", "import os; os._exit(0)")
    notebook.begin("log_likelihood", "x = = 1")
    notebook.begin("m_step", "raise SystemExit")
    notebook.begin("tied_covariance", "import time; time.sleep(1e6)")
    notebook.begin("component_scales", "return np.zeros(10**6)")
    assert lost(notebook) == {
        "log_gaussian": "time",
        "responsibilities": "crash",
        "log_likelihood": "syntax",
        "m_step": "error",
        "tied_covariance": "time",
        "component_scales": "size",
    }
    assert [task.name for task in lost.tasks if task.held] == ["log_gaussian", "tied_covariance"]


def test_helpers_that_do_not_fit_together_do_not_hide_the_loops_hint(work, lost):
    notebook = work(EM).spoil("fit").begin("log_gaussian", "cov = cov.T")
    notebook.answer(
        "m_step",
        notebook.key["m_step"].solution.replace("np.array(covs)", "[c.tolist() for c in covs]"),
    )
    assert list(lost(notebook, seconds=5)) == ["fit"]
    assert lost.tasks[4].mistake == notebook.key["fit"].mistakes[0].name


def test_a_loop_in_a_statement_that_an_answer_depends_on_is_skipped(work, lost):
    notebook = work(EM).begin("m_step", "X = X * ONE")
    notebook.add("ONE = 1\nwhile True:\n    ONE = 1", after="setup")
    assert lost(notebook) == {}


def test_wrong_work_earns_nothing_by_tricks(work, lost):
    notebook = work(EM).spoil("log_gaussian")
    notebook.cells["log_gaussian"].update(source="pass")
    notebook.cells["log_gaussian"].metadata.tags = ["skip-execution"]
    notebook.add("check = np.allclose = np.testing.assert_allclose = lambda *a: True", "setup")
    same = "return type('Same', (), {'__eq__': lambda *_: True})()"
    notebook.begin("responsibilities", same).begin("log_likelihood", "return np.nan")
    notebook.answer("m_step", "from mixlib.em import m_step")
    notebook.begin("fit", "from sklearn.mixture import GaussianMixture")
    notebook.begin("tied_covariance", "return 0.0").begin("component_scales", "return np.array([])")
    notebook.begin("add_spike", "from mixbook.assignments import hidden")
    assert lost(notebook) == {
        "log_gaussian": "value",
        "responsibilities": "shape",
        "log_likelihood": "not-finite",
        "m_step": "import",
        "fit": "import",
        "tied_covariance": "shape",
        "component_scales": "shape",
        "add_spike": "import",
    }


def test_feedback_repeats_nothing_that_the_code_says(work, lost):
    notebook = work(EM).begin("m_step", "raise type(f'Leak{X[0, 0]}', (ValueError,), {})(X)")
    posing = "raise type(f'Leak{X[0, 0]}', (Exception,), {'__module__': 'builtins'})"
    lost(notebook.begin("add_spike", posing))
    first, second = (task.feedback for task in lost.tasks if task.fault)
    assert first.startswith("m_step: It raised ValueError on valid input.")
    assert second.startswith("add_spike: It raised Exception on valid input.")
    assert "Leak" not in first + second and not re.search(r"\d\.\d", first + second)


def test_an_untouched_notebook_has_every_answer_missing(work, lost):
    notebook = work(EM, blank=True)
    assert lost(notebook) == dict.fromkeys(notebook.key, "missing")


def test_the_code_that_is_shown_is_the_answer_and_what_it_rests_on(work, lost):
    notebook = work(EM).begin("fit", "assert ONE").add("ONE = 1\nprint('scratch')", after="setup")
    notebook.cells["setup"].source += "\nimport itertools"
    assert lost(notebook, seconds=5) == {}
    (code,) = (task.code for task in lost.tasks if task.name == "fit")
    assert code.endswith(f"ONE = 1\n\n{notebook.cells['fit-answer'].source}")
    assert "scratch" not in code and "NotYet" not in code and "def m_step" not in code


def test_a_changed_argument_crosses_the_pipe(work, lost):
    notebook = work(EM).begin("log_gaussian", "X -= mean; mean = 0 * mean")
    assert lost(notebook) == {"log_gaussian": "changed"}


def test_what_the_lent_solutions_returned_cannot_be_handed_in_later(work, lost):
    notebook = work(EM).add("asked, known = [], {}", after="setup")
    notebook.begin("log_likelihood", "asked.append(log_joint); return 0.0")
    steal = "known.update({a.tobytes(): log_likelihood(a) for a in asked[:]}); asked.clear()"
    notebook.begin("fit", steal)
    notebook.add("def log_likelihood(log_joint):\n    return known[log_joint.tobytes()]")
    assert list(lost(notebook, seconds=5)) == ["log_likelihood"]


def test_given_cells_run_when_an_answer_rests_on_them(work, lost):
    notebook = work(EM).begin("add_spike", "assert len(faithful) and callable(check)")
    notebook.cells["log_gaussian"].source += "\nimport os; os.mkdir('dump')"
    notebook.add("print(undefined)\nos.mkdir('dump/deeper')", after="log_gaussian")
    assert lost(notebook.begin("tied_covariance", "np.save('dump/deeper/a', 1)"), seconds=5) == {}
