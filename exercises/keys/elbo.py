"""The key to ``elbo``. Not for students."""

import numpy as np

from mixbook.assignments.inputs import random_responsibilities
from mixbook.assignments.key import Edge, Mistake, Task

SIZES = [(12, 4), (3, 3), (7, 2), (1, 5), (5, 1)]  # N, K

KINDS = {
    "positive": ("tables with positive entries", "양수인 원소가 있는 표"),
    "zeros": ("a q with exact zeros", "정확히 0인 원소가 있는 q"),
    "far": ("whole rows far below 0", "행 전체가 0보다 훨씬 낮은 표"),
    "spread": ("rows whose entries differ by 1000 or more", "원소끼리 1000 이상 차이 나는 행"),
    "cold": ("a very low temperature", "아주 낮은 온도"),
    "hot": ("a high temperature, with entries far apart", "온도가 높고 원소끼리 차이가 큰 경우"),
    "uneven": ("boxes of very different sizes", "크기가 많이 다른 상자들"),
    "opposed": (
        "a box whose points are far from each other's components",
        "점들이 서로 상대의 성분에서 아주 먼 상자",
    ),
    "light": ("a component with a count below 1", "유효 데이터 수가 1보다 작은 성분"),
    "round": (
        "round numbers, such as exactly 0 or 1, and repeated values",
        "정확히 0이나 1처럼 딱 떨어지는 값과 되풀이되는 값",
    ),
}


def random_table(rng, N, K):
    return rng.normal(-5, 1.5, (N, K))


def edge_tables(rng):
    """Yield the kinds of table that every task must take, each with six rows of four."""
    yield "positive", random_table(rng, 6, 4) + 8
    yield "far", random_table(rng, 6, 4) - [[0], [1200], [0], [2500], [0], [0]]
    # A row with one near entry overflows if its mean is taken out, and not only its minimum.
    near = np.array([[1, 0, 0, 0], [0, 0, 0, 1], [0, 1, 1, 0]])[[2, 0, 1, 0, 2, 1]]
    yield "spread", random_table(rng, 6, 4) - 1200 * (1 - near)


def bound_cases(rng):
    for N, K in SIZES:
        yield random_table(rng, N, K), random_responsibilities(rng, N, K)
    yield Edge("zeros", (random_table(rng, 5, 3), np.eye(3)[rng.integers(3, size=5)]))
    q = np.insert(random_responsibilities(rng, 5, 3), 1, 0, axis=1)
    yield Edge("zeros", (random_table(rng, 5, 4), q))
    for kind, table in edge_tables(rng):
        yield Edge(kind, (table, random_responsibilities(rng, 6, 4)))
    table = np.array([[0.0, -1, -1], [0, -1, -1], [0, 0, 0], [0, -3, 1]])
    yield Edge("round", (table, random_responsibilities(rng, 4, 3)))


def gap_cases(rng):
    # With one component every gap is 0, and a harmless ln(q + 1e-12) would be the whole answer.
    for case in bound_cases(rng):
        if isinstance(case, Edge) or case[0].shape[1] > 1:
            yield case


def temperature_cases(rng):
    for (N, K), T in zip(SIZES, [2.5, 0.5, 30, 1.5, 2], strict=True):
        yield random_table(rng, N, K), T * rng.uniform(0.8, 1.2)
    for kind, table in edge_tables(rng):
        yield Edge(kind, (table, rng.uniform(0.8, 1.2)))
    yield Edge("hot", (table, rng.uniform(400, 600)))
    cold = random_table(rng, 4, 3)
    cold[:2] = -5 + rng.uniform(0, 2e-4, (2, 3))  # still in doubt, so no hard labels
    yield Edge("cold", (cold, 1e-4))
    yield Edge("round", (np.array([[0.0, -1, -1], [0, 0, 0]]), 1.0))


def sparse_cases(rng):
    for N, K, C in [(12, 5, 3), (4, 4, 2), (7, 3, 1), (5, 3, 3), (1, 6, 4), (2, 1, 1)]:
        yield random_table(rng, N, K), C
    for kind, table in edge_tables(rng):
        yield Edge(kind, (table, 3))


def with_sparsity(q, log_joint, C):
    """Add whether at most C entries of each row are not zero, which six digits cannot tell."""
    return q, np.count_nonzero(q, axis=1) <= C


def box_cases(rng):
    for N, K, G in [(14, 4, 3), (7, 3, 3), (4, 4, 4), (6, 2, 1), (1, 3, 1), (3, 1, 2)]:
        yield random_table(rng, N, K), rng.permutation(N) % G
    yield Edge("uneven", (random_table(rng, 7, 3), np.array([1, 2, 1, 1, 0, 1, 1])))
    for kind, table in edge_tables(rng):
        yield Edge(kind, (table, np.array([2, 0, 1, 0, 2, 1])))
    for K in (2, 4):
        table = random_table(rng, K, K) - 1200 * (1 - np.eye(K))
        yield Edge("opposed", (table, np.zeros(K, int)))


def one_block(rng, q, new_q, D):
    """The arguments with which the first rows of `q` become `new_q`."""
    X, counts, B = rng.normal(2, 3, (len(q), D)), q.sum(axis=0), len(new_q)
    return X[:B], q[:B], new_q, counts, q.T @ X / counts[:, None]


def refresh_cases(rng):
    for B, K, D in [(5, 3, 2), (3, 3, 3), (1, 2, 4), (20, 4, 1), (2, 1, 3)]:
        q = random_responsibilities(rng, 20, K)
        yield one_block(rng, q, random_responsibilities(rng, B, K), D)
    q = rng.dirichlet([20, 200], 6)
    yield Edge("light", one_block(rng, q[:4], q[4:], 2))
    # The point 4 leaves the point 0 and joins the point -7.
    old_q, new_q = np.eye(3)[[0, 0]], np.eye(3)[[1, 0]]
    counts, means = np.array([2.0, 1, 1]), np.array([[2.0], [-7], [0]])
    yield Edge("round", (np.array([[4.0], [0]]), old_q, new_q, counts, means))


TASKS = {}

TASKS["lower_bound"] = Task(
    bound_cases,
    [
        Mistake(
            "no-entropy",
            "(log_joint - log_q)",
            "log_joint",
            "This is Q. The bound also has the entropy of q.",
            "Q만 구했다. 하한에는 q의 엔트로피도 들어간다.",
        ),
        Mistake(
            "entropy-sign",
            "log_joint - log_q",
            "log_joint + log_q",
            "The entropy has the wrong sign. It is minus the sum of q ln q, and never negative.",
            "엔트로피의 부호가 반대이다. 엔트로피는 q ln q의 합에 음의 부호를 붙인 것이어서 "
            "음수가 될 수 없다.",
        ),
        Mistake(
            "zero-log-zero",
            "np.where(q > 0, q, 1)",
            "q",
            "Zeros in q go wrong: 0 times ln 0 is NaN. Leave those entries out.",
            "q에 0이 있으면 틀린다. 0에 ln 0을 곱하면 NaN이므로 그런 원소는 합에서 빼자.",
        ),
        Mistake(
            "underflow",
            "(log_joint -",
            "(np.log(np.exp(log_joint)) -",
            "Entries near -1000 are lost if you exponentiate them. The bound needs only their "
            "logarithms.",
            "-1000 근처의 원소는 지수를 취하면 사라진다. 하한에는 로그 값만 있으면 된다.",
        ),
    ],
    [
        "return sum(p * (a - np.log(p)) for p, a in zip(q.flat, log_joint.flat) if p)",
        "return np.vdot(q, log_joint) - np.log(q**q).sum()",
    ],
)

TASKS["gaps"] = Task(
    gap_cases,
    [
        Mistake(
            "sign",
            "log_q - log_resp",
            "log_resp - log_q",
            "The sign is reversed. A divergence is never negative.",
            "부호가 반대이다. 발산은 음수가 될 수 없다.",
        ),
        Mistake(
            "reversed",
            "q * (log_q - log_resp)",
            "np.exp(log_resp) * (log_resp - log_q)",
            "This is the divergence in the other direction. The gap is an average under q.",
            "반대 방향의 발산을 구했다. 간격은 q에 대한 평균이다.",
        ),
        Mistake(
            "joint-for-posterior",
            "- log_resp)",
            "- log_joint)",
            "You compare q with the joint. Normalise each row to get the posterior.",
            "q를 결합 분포와 비교했다. 각 행을 정규화해 사후 분포로 만들어야 한다.",
        ),
        Mistake(
            "zero-log-zero",
            "np.where(q > 0, q, 1)",
            "q",
            "Zeros in q go wrong: 0 times ln 0 is NaN. Leave those entries out.",
            "q에 0이 있으면 틀린다. 0에 ln 0을 곱하면 NaN이므로 그런 원소는 합에서 빼자.",
        ),
        Mistake(
            "underflow",
            "- log_resp)",
            "- np.log(np.exp(log_resp)))",
            "A gap is infinite when a row's entries are far apart. Get ln γ as the entry minus the "
            "row's log-sum-exp, and find that with the row's largest entry taken out.",
            "한 행의 원소끼리 차이가 크면 간격이 무한대가 된다. ln γ는 원소에서 그 행의 "
            "로그-합-지수를 빼서 구하고, 로그-합-지수는 행의 최댓값을 빼내고 계산하자.",
        ),
    ],
    [
        """
        shifted = log_joint - log_joint.max(axis=1, keepdims=True)
        bounds = np.sum(q * (shifted - np.log(q + 1e-300)), axis=1)
        return np.log(np.exp(shifted).sum(axis=1)) - bounds
        """,
        """
        return [
            sum(p * (np.log(p) - a + np.logaddexp.reduce(row)) for p, a in zip(guess, row) if p)
            for guess, row in zip(q, log_joint)
        ]
        """,
    ],
)

TASKS["tempered_q"] = Task(
    temperature_cases,
    [
        Mistake(
            "times-t",
            "/ T",
            "* T",
            "You multiply by T. A higher temperature must make the rows more even, not less.",
            "T를 곱했다. 온도가 높을수록 각 행이 더 고르게 되어야 한다.",
        ),
        Mistake(
            "t-cancels",
            ") / T)",
            ")) / T",
            "T has no effect. It belongs inside the exponential, or it cancels when you normalise.",
            "T가 결과에 영향을 주지 않는다. 지수 안에 넣지 않으면 정규화할 때 약분된다.",
        ),
        Mistake(
            "not-renormalised",
            "scaled / scaled.sum(axis=1, keepdims=True)",
            "scaled / (scaled**T).sum(axis=1, keepdims=True) ** (1 / T)",
            "Powers of the responsibilities no longer add to 1. Normalise each row again.",
            "책임값을 거듭제곱하면 합이 1이 아니게 된다. 각 행을 다시 정규화해야 한다.",
        ),
        Mistake(
            "underflow",
            "(log_joint - log_joint.max(axis=1, keepdims=True))",
            "log_joint",
            "Distant entries or a low temperature round to 0. Subtract each row's maximum and "
            "divide by T before you exponentiate.",
            "아주 작은 원소나 낮은 온도에서 값이 0으로 반올림된다. 행마다 최댓값을 빼고 T로 나눈 "
            "다음에 지수를 취하자.",
        ),
        Mistake(
            "overflow",
            "log_joint.max(",
            "log_joint.min(",
            "The exponential overflows when a row's entries are far apart. Take out the row's "
            "largest entry, so that no exponent is positive.",
            "한 행의 원소끼리 차이가 크면 지수 함수에서 오버플로가 난다. 양수인 지수가 없도록 그 "
            "행에서 가장 큰 원소를 빼자.",
        ),
        Mistake(
            "power-of-responsibilities",
            "np.exp((log_joint - log_joint.max(axis=1, keepdims=True)) / T)",
            "np.exp(log_joint - log_joint.max(axis=1, keepdims=True)) ** (1 / T)",
            "An entry that has rounded to 0 stays 0, although a high temperature should bring it "
            "back. Divide by T before you exponentiate.",
            "한번 0으로 반올림된 원소는 온도가 높아도 되살아나지 않는다. 지수를 취하기 전에 T로 "
            "나누자.",
        ),
    ],
    [
        "return np.exp(log_joint / T - np.logaddexp.reduce(log_joint / T, axis=1)[:, None])",
        "return [[1 / np.exp((row - a) / T).sum() for a in row] for row in log_joint]",
    ],
)

TASKS["sparse_q"] = Task(
    sparse_cases,
    [
        Mistake(
            "not-renormalised",
            "chosen.sum(",
            "scaled.sum(",
            "After the others are dropped, the row no longer adds to 1.",
            "나머지 성분을 버린 뒤 행의 합이 1이 아니다.",
        ),
        Mistake(
            "equal-shares",
            "kept * scaled",
            "kept",
            "The components are right, but equal shares are not the best. Minimise the divergence "
            "among those kept.",
            "성분은 맞게 골랐지만 똑같이 나누는 것이 최선은 아니다. 남긴 성분들 안에서 발산을 "
            "최소화해 보자.",
        ),
        Mistake(
            "smallest-kept",
            ">= np.sort(log_joint, axis=1)[:, [-C]]",
            "<= np.sort(log_joint, axis=1)[:, [C - 1]]",
            "You keep the least probable components. NumPy sorts in ascending order.",
            "확률이 가장 낮은 성분들을 남겼다. NumPy는 오름차순으로 정렬한다.",
        ),
        Mistake(
            "underflow",
            " - log_joint.max(axis=1, keepdims=True)",
            "",
            "A row near -1000 becomes 0/0. Subtract each row's own maximum before you "
            "exponentiate.",
            "-1000 근처의 행은 0/0이 된다. 지수를 취하기 전에 행마다 그 행의 최댓값을 빼자.",
        ),
        Mistake(
            "overflow",
            "log_joint.max(",
            "log_joint.min(",
            "The exponential overflows when a row's entries are far apart. Take out the row's "
            "largest entry, so that no exponent is positive.",
            "한 행의 원소끼리 차이가 크면 지수 함수에서 오버플로가 난다. 양수인 지수가 없도록 그 "
            "행에서 가장 큰 원소를 빼자.",
        ),
        Mistake(
            "not-exactly-zero",
            "chosen = kept * scaled",
            "chosen = kept * scaled + 1e-12",
            "More than C entries of a row are not zero. Those that are dropped must be exactly 0, "
            "not just tiny.",
            "한 행에서 0이 아닌 원소가 C개보다 많다. 버린 원소는 아주 작은 값이 아니라 정확히 "
            "0이어야 한다.",
        ),
    ],
    [
        """
        q = np.zeros_like(log_joint)
        for n, row in enumerate(log_joint):
            best = np.argsort(-row)[:C]
            q[n, best] = np.exp(row[best] - np.logaddexp.reduce(row[best]))
        return q
        """,
        """
        masked = np.where((-log_joint).argsort(1).argsort(1) < C, log_joint, -np.inf)
        return np.exp(masked - np.logaddexp.reduce(masked, axis=1, keepdims=True))
        """,
    ],
    view=with_sparsity,
)

TASKS["shared_q"] = Task(
    box_cases,
    [
        Mistake(
            "entropy-once",
            ".mean(axis=0)",
            ".sum(axis=0)",
            "Adding up a box's rows counts its entropy only once. Each point has its own label, "
            "so the entropy is counted once for each point.",
            "상자의 행들을 그대로 더하면 엔트로피를 한 번만 센 셈이다. 레이블은 점마다 있으므로 "
            "엔트로피도 점의 수만큼 더해진다.",
        ),
        Mistake(
            "mean-responsibility",
            "log_joint[boxes == g].mean(axis=0)",
            "np.logaddexp.reduce((log_joint.T - np.logaddexp.reduce(log_joint.T)).T[boxes == g])",
            "The average responsibility minimises the divergence in the other direction. The "
            "bound is linear in the logarithms.",
            "책임값의 평균은 반대 방향의 발산을 최소화한다. 하한은 로그 값에 대해 선형이다.",
        ),
        Mistake(
            "mean-density",
            "log_joint[boxes == g].mean(axis=0)",
            "np.logaddexp.reduce(log_joint[boxes == g])",
            "You pool the densities. It is their logarithms that the bound adds up.",
            "밀도를 합쳤다. 하한에서 더해지는 것은 밀도의 로그이다.",
        ),
        Mistake(
            "underflow",
            " - scores.max(axis=1, keepdims=True)",
            "",
            "A distant box becomes 0/0. Subtract each box's largest score before you exponentiate.",
            "멀리 있는 상자는 0/0이 된다. 지수를 취하기 전에 상자마다 가장 큰 값을 빼자.",
        ),
        Mistake(
            "overflow",
            "scores.max(",
            "scores.min(",
            "The exponential overflows when a box's scores are far apart. Take out its largest "
            "score, so that no exponent is positive.",
            "한 상자의 값끼리 차이가 크면 지수 함수에서 오버플로가 난다. 양수인 지수가 없도록 그 "
            "상자에서 가장 큰 값을 빼자.",
        ),
        Mistake(
            "responsibilities-first",
            "log_joint[boxes == g].mean(axis=0)",
            "np.log(np.exp(log_joint.T - log_joint.max(axis=1))).T[boxes == g].mean(axis=0)",
            "A component that rounds to 0 for one point is lost to its whole box. Average the "
            "logarithms before you exponentiate anything.",
            "한 점에서 0으로 반올림된 성분이 상자 전체에서 사라진다. 지수를 취하기 전에 로그 값을 "
            "먼저 평균하자.",
        ),
    ],
    [
        """
        member = np.eye(max(boxes) + 1)[boxes]
        scores = (member / member.sum(axis=0)).T @ log_joint
        return np.exp(scores - np.logaddexp.reduce(scores, axis=1)[:, None])
        """,
        """
        sums = np.column_stack([np.bincount(boxes, column) for column in log_joint.T])
        odds = np.exp((sums.T - sums.max(axis=1)) / np.bincount(boxes))
        return (odds / odds.sum(axis=0)).T
        """,
    ],
)

TASKS["refresh"] = Task(
    refresh_cases,
    [
        Mistake(
            "counted-twice",
            "new_q - old_q",
            "new_q",
            "The block is counted twice. Take out its old contribution as you put in the new.",
            "블록을 두 번 세었다. 새 몫을 넣을 때 이전 몫은 빼야 한다.",
        ),
        Mistake(
            "old-denominator",
            "sums / new_counts",
            "sums / counts",
            "The new sums are divided by the old counts.",
            "새 합을 이전의 유효 데이터 수로 나누었다.",
        ),
        Mistake(
            "sums-from-new-counts",
            "sums = counts",
            "sums = new_counts",
            "To recover the old sums, multiply the old means by the old counts, before you update "
            "them.",
            "이전의 합을 되찾으려면 이전 평균에 갱신하기 전의 유효 데이터 수를 곱해야 한다.",
        ),
        Mistake(
            "means-for-sums",
            "counts[:, None] * means",
            "means",
            "You add a change in the sums to the means. Turn the means into sums first.",
            "합의 변화량을 평균에 바로 더했다. 평균을 먼저 합으로 바꾸자.",
        ),
    ],
    [
        """
        total = counts - old_q.sum(0) + new_q.sum(0)
        pull = np.einsum("bk,bkd->kd", new_q - old_q, block[:, None] - means)
        return total, means + pull / total[:, None]
        """,
        """
        sums = (means.T * counts).T
        for x, old, new in zip(block, old_q, new_q):
            counts, sums = counts + new - old, sums + np.outer(new - old, x)
        return counts, (sums.T / counts).T
        """,
    ],
)
