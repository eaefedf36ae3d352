"""Similar work: what is listed, what is not, and how it is shown."""

import csv
import random
import unicodedata
from types import SimpleNamespace

import pytest

from mixbook.assignments.hidden import judge
from mixbook.assignments.key import load_key
from mixbook.assignments.source import assignment_names
from mixbook.grading.intake.roster import Roster, read_roster
from mixbook.grading.records.results import (
    Cell,
    Result,
    Status,
    Student,
    TaskResult,
    WrittenAnswer,
)
from mixbook.grading.records.store import Store
from mixbook.grading.records.term import Term
from mixbook.grading.reports.outline import read_outline
from mixbook.grading.reports.outputs import Outputs
from mixbook.grading.similarity.code import code_pieces
from mixbook.grading.similarity.known import Known
from mixbook.grading.similarity.matches import find_matches
from mixbook.grading.similarity.prose import prose_pieces
from mixbook.grading.similarity.report import MODEL, Comparison
from mixbook.grading.similarity.work import Answer, Work

NAME = "marginal-mixture"
CODE = """
def digits(code, base, length):
    found = []
    while len(found) < length:
        found.insert(0, code % base)
        code = (code - code % base) // base
    return found

def labelling_terms(weights, densities):
    N, K = densities.shape
    table = {}
    for code in range(pow(K, N)):
        logs = [np.log(weights[k] * densities[n][k]) for n, k in enumerate(digits(code, K, N))]
        table[str(code)] = np.exp(np.cumsum(logs)[-1])
    return np.fromiter(table.values(), float)
"""
DISGUISED = '''
def labelling_terms(weights, densities):
    """My own work."""
    seen = {}
    rows, cols = densities.shape
    for i in range(pow(cols, rows)):  # every labelling
        ll = [
            numpy.log(densities[r][c] * weights[c])
            for r, c in enumerate(expand(i, cols, rows))
        ]
        print(ll)
        seen[str(i)] = np.exp(ll.cumsum()[-1])
    return np.fromiter(seen.values(), dtype=float)

def expand(x: int, b: int, n: int) -> list:
    out = []
    while len(out) < n:
        out.insert(0, x % b); x = (x - x % b) // b
    return out
'''
# Written one by one, by a model, as answers to the same question.
PROOFS = [
    r"Think of the states as switches of which exactly one is on. Raising to the power $z_k$ keeps "
    r"the factor whose switch is on and turns the others into ones, so walking through all the "
    r"switches collects $\sum_k \pi_k f_k$. For many points, multiply out the brackets.",
    r"z가 원-핫 벡터라는 점에 주목하자. 지수가 0인 인수는 모두 1이 되어 사라지고 켜진 성분의 "
    r"$\pi_k f_k$만 남는다. 가능한 상태를 하나씩 훑으면서 더하면 원하는 식을 얻는다. 여러 점의 "
    r"경우에는 괄호를 전개했을 때 모든 배정이 정확히 한 번씩 나타난다는 사실을 이용한다.",
    r"By the sum rule and the product rule, $p(x) = \sum_z p(z) p(x|z)$. Since z is one-hot, only "
    r"one factor is not 1, which gives $\sum_k \pi_k f_k$. For (b) we use induction on N: the last "
    r"sum factors out. With one shared label the sum is outside the product.",
    r"(a) $p(x) = \sum_z p(z) p(x|z)$ by the sum rule and the product rule. Each z has a single 1, "
    r"so the product is $\pi_k f_k$ and there are K such z. (b) The points are independent, so the "
    r"sums can be done one at a time. (c) $\sum_k \pi_k \prod_n f_{nk}$, which is different.",
    r"합의 법칙과 곱의 법칙에 의해 $p(x) = \sum_z p(z) p(x|z)$이다. z는 원-핫 벡터이므로 k번째 "
    r"인수만 남아 $\sum_k \pi_k f_k$가 된다. (b)는 N에 대한 귀납법으로 보인다. 각 점이 독립이므로 "
    r"마지막 합을 밖으로 꺼낼 수 있다.",
]
ONE_LINERS = {
    "line_2": "return np.power(densities * weights, states)",
    "line_3": "return np.multiply(weights, densities)",
    "line_1": "return (weights[None, :] ** states).prod(1), (densities[None, :] ** states).prod(1)",
}


@pytest.fixture(scope="module")
def known(root):
    return Known(root, NAME)


def work(number, texts, behaviour="", files=""):
    answers = {name: Answer.of(text, name != "proof", behaviour) for name, text in texts.items()}
    return Work((Student(str(number)),), answers, files)


def honest(known, size):
    """A class of the key's alternatives, usual lines and blanks. Equal work has equal bytes."""
    rng = random.Random(size)
    for number in range(size):
        texts = {
            name: rng.choice([*(each.text for each in options), ONE_LINERS.get(name, "")])
            for name, options in known.alternatives.items()
        }
        yield work(f"honest {number}", texts, files=str(texts))


def listed(works, known):
    return [
        (match.left.students[0].id, match.right.students[0].id if match.right else MODEL)
        for match in find_matches(list(works), known)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("others", [0, 8, 118, 998])
def test_a_ring_and_identical_files_are_all_that_is_listed(known, others):
    ring = [work(n, {"labelling_terms": (CODE, DISGUISED)[n % 2]}) for n in range(5)]
    twins = [work(name, {"proof": PROOFS[2]}, files="same") for name in "ab"]
    expected = [(str(a), str(b)) for a in range(5) for b in range(a + 1, 5)]
    assert sorted(listed([*ring, *honest(known, others), *twins], known)) == [*expected, ("a", "b")]
    assert listed(twins, known) == [("a", "b")]


@pytest.mark.slow
def test_no_key_has_alternatives_that_are_listed(root):
    for name in assignment_names(root):
        known = Known(root, name)
        texts = [
            {
                task: options[which % len(options)].text
                for task, options in known.alternatives.items()
            }
            for which in (0, 0, 1, 1, 2, 2)
        ]
        assert listed([work(n, each) for n, each in enumerate(texts)], known) == [], name
        model = {task: models[0].text for task, models in known.models.items()}
        assert listed([work(0, model)], known) == [("0", MODEL)], name


@pytest.mark.slow
def test_a_crowd_takes_one_row_each(known):
    model = {name: models[0].text for name, models in known.models.items()}
    crowd = [work(n, model, files="same") for n in range(112)]
    assert listed([*crowd, *honest(known, 8)], known) == [(str(n), MODEL) for n in range(112)]
    leaked = [work(n, {"proof": " ".join(PROOFS)}) for n in range(112)]
    assert listed(leaked, known) == [("0", str(n)) for n in range(1, 112)]


def test_short_model_solutions_and_the_books_texts_are_not_listed(known, root):
    short = {name: known.models[name][0].text for name in ("line_1", "line_2", "mixture_moments")}
    page = max((path.read_text("utf-8") for path in root.glob("chapters/*.md")), key=len)
    printed = {"line_3": (root / "mixlib/kmeans.py").read_text("utf-8")}
    printed["proof"] = max(page.split("```")[0].split("\n\n"), key=len)
    assert listed([work(n, short | printed) for n in range(2)], known) == []


def test_proofs_are_listed_through_other_symbols_spacing_and_order(known):
    english = PROOFS[0].replace(r"\pi_k", r"\boldsymbol{\alpha}_{j}").replace("z_k", "s_j")
    korean = PROOFS[1].replace(r"$\pi_k f_k$", "π_j f_j").replace("원하는 식", "원하는식")
    korean = unicodedata.normalize("NFD", korean)
    copies = [". ".join(reversed(text.split(". "))) for text in (english, korean)]
    works = [work(n, {"proof": text}) for n, text in enumerate([*PROOFS, *copies])]
    assert sorted(listed(works, known)) == [("0", "5"), ("1", "6")]


def test_the_same_wrong_results_are_listed_only_while_they_are_rare(known):
    texts = ["return weights * densities * 1.5", "return [3 * w * f / 2 for w, f in pairs]"]
    works = [work(n, {"line_3": texts[n % 2]}, "odd") for n in range(12)]
    assert listed(works[:2], known) == [("0", "1")]
    assert listed(works, known) == []


def test_a_bug_has_one_digest_however_it_is_written(root):
    def digest(answer):
        return judge(load_key(root, NAME), "line_3", {"line_3": answer}, 1).behaviour

    odd = digest(lambda w, f: w * f * 1.5)
    assert odd == digest(lambda w, f: [3 * a / 2 * b for a, b in zip(w, f, strict=True)])
    assert digest(lambda w, f: w * f * 1.6) not in (odd, "")
    known_mistake, placeholders = (
        (lambda w, f: w * f / (w @ f)),
        (lambda w, f: w, lambda w, f: 0 * w),
    )
    assert not any(map(digest, (known_mistake, *placeholders, lambda w, f: 1 / 0)))


@pytest.mark.parametrize(
    "hostile",
    [
        "(" * 20_000,
        "x = " + "-" * 20_000 + "1",
        "x = a" + "+a" * 900,
        "\0\r\x0c\r",
        "\\begin{" * 5000,
    ],
    ids=["brackets", "signs", "sum", "controls", "tex"],
)
def test_code_is_found_beside_what_cannot_be_parsed(hostile):
    assert code_pieces("y = a[b] % 7").keys() <= code_pieces(f"{hostile}\ny = a[b] % 7").keys()
    assert prose_pieces(PROOFS[0]).keys() <= prose_pieces(f"{hostile} {PROOFS[0]}").keys()


@pytest.fixture
def write(root, tmp_path):
    def run(people, roster=None):
        term = Term(roster=roster or Roster())
        comparison = Comparison(term)
        for student, submission in people:
            term.summaries[submission] = SimpleNamespace(notebook="same")
            task = TaskResult("labelling_terms", 0, 1, code=f"{CODE}# </pre><script>")
            proof = WrittenAnswer("proof", 1, (Cell(False, f"<img src=x> {PROOFS[0]}"),))
            parts = {"tasks": (task,), "written": (proof,), "submission": submission}
            comparison.add(Result(student, Status.GRADED, **parts))
        comparison.write(Outputs(tmp_path), root, read_outline(root, NAME))
        with (tmp_path / "similarity.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file)), (tmp_path / "similarity.html").read_text("utf-8")

    return run


def test_students_text_stays_text(write):
    (row,), page = write([(Student("a", "=1+1"), "1"), (Student("b", "<b>가상</b>"), "2")])
    assert (row["student_a"], row["student_b"], row["name_a"]) == ("a", "b", "'=1+1")
    assert row["evidence"].startswith("the files are identical (2 of 2 submissions)")
    assert not any(tag in page for tag in ("<script", "<img", "<b>"))
    assert "<mark>        found.insert(0, code % base)</mark>" in page


def test_members_of_one_group_are_not_listed(write, tmp_path):
    assert write([(Student("a"), "1"), (Student("b"), "1")])[0] == []
    (tmp_path / "roster.csv").write_text("id,group\na,red\nb,red\nc,blue\n", "utf-8")
    rows, _ = write([(Student(key), key) for key in "abc"], read_roster(tmp_path / "roster.csv"))
    assert [(row["student_a"], row["student_b"]) for row in rows] == [("a", "c"), ("b", "c")]


@pytest.mark.parametrize(("before", "is_ours"), [("/records/\n", True), ("*.bak\n", False)])
def test_an_earlier_versions_gitignore_gains_the_reports(tmp_path, before, is_ours):
    (ignore := tmp_path / ".gitignore").write_text(before, "utf-8")
    Store(tmp_path, NAME).hide_from_git()
    assert before in ignore.read_text("utf-8")
    assert ("/similarity.*" in ignore.read_text("utf-8")) == is_ours
