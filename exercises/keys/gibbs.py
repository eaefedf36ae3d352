"""The key to ``gibbs``. Not for students."""

from itertools import permutations
from math import lgamma

import numpy as np

from mixbook.assignments.inputs import random_responsibilities, random_weights
from mixbook.assignments.key import Edge, Mistake, Task

SIZES = [(20, 3), (4, 4), (15, 2), (6, 1), (1, 3)]  # N, K

KINDS = {
    "large": ("counts and parameters in the thousands", "수천에 이르는 횟수와 매개변수"),
    "mixed": (
        "small values beside values in the thousands",
        "작은 값과 수천에 이르는 값이 섞인 배열",
    ),
    "joint": ("a u that is 0 or equals a cumulative probability", "0이거나 누적 확률과 같은 u"),
    "short": ("a row whose total is at or just under u", "합이 u와 같거나 조금 못 미치는 행"),
    "empty": ("an empty component", "빈 성분"),
    "zeros": ("a component whose counts are all 0", "횟수가 모두 0인 성분"),
    "near-joint": (
        "a u so near a cumulative probability that a small error in it shows",
        "누적 확률에 가까워서 확률의 작은 오차도 드러나는 u",
    ),
    "tail": ("counts of very small probability", "확률이 아주 작은 횟수"),
    "many": (
        "a dozen components, some of them never used",
        "성분이 열 개가 넘고 그중 일부는 쓰이지 않는 경우",
    ),
    "greedy": (
        "a draw whose best single pair is not in its best order",
        "가장 잘 맞는 한 쌍이 최선의 순서에 들지 않는 표본",
    ),
    "round": (
        "round numbers, such as exactly 0 or 1, and repeated values",
        "정확히 0이나 1처럼 딱 떨어지는 값과 되풀이되는 값",
    ),
}


def random_prior(rng):
    return rng.uniform(0.3, 0.8), rng.uniform(2.2, 4), rng.uniform(1.2, 1.9)  # alpha, a, b


def probability_cases(rng):
    for N, K in SIZES:
        yield rng.poisson(4, N), random_weights(rng, K), rng.uniform(1, 8, K)
    large = rng.uniform(2950, 3050, 3)
    yield Edge("large", (rng.poisson(3000, 5), random_weights(rng, 3), large))
    mixed = rng.permutation([*rng.uniform(1, 4, 2), *large[:2]])
    yield Edge("mixed", (rng.poisson([2, 3000, 0.5, 3000]), random_weights(rng, 4), mixed))
    yield Edge(
        "round", (np.array([0, 1, 1, 4]), np.array([0.25, 0.25, 0.5]), np.array([1.0, 1, 3]))
    )


def label_cases(rng):
    for N, K in [(60, 3), *SIZES]:
        yield random_responsibilities(rng, N, K), rng.random(N)
    # Eighths add up exactly, so u can fall exactly on a joint.
    eighths = np.array([rng.permutation([0, 0, 1, 3, 4]) for _ in range(40)]) / 8
    yield Edge("joint", (eighths, rng.integers(8, size=40) / 8))
    short = random_responsibilities(rng, 4, 3) * (1 - 2e-15)
    short[0] = 0.25, 0.25, 0.5 - 2**-52
    yield Edge("short", (short, np.full(4, 1 - 2**-52)))
    rows = random_responsibilities(rng, 2, 3)
    yield Edge("near-joint", (rows, rows[:, 0] + [-2e-5, 2e-5]))


def update_cases(rng):
    for N, K in [*SIZES[:4], (1, 1)]:
        yield 1 + rng.poisson(3, N), rng.permutation(N) % K, K, *random_prior(rng)
    labels = rng.permutation(8) % 2
    yield Edge("empty", (1 + rng.poisson(3, 8), 1 + 2 * labels, 5, *random_prior(rng)))
    yield Edge("zeros", (labels * (1 + rng.poisson(3, 8)), labels, 2, *random_prior(rng)))
    yield Edge("round", (1 + rng.poisson(3, 8), labels, 2, 1.0, 1.0, 1.0))


def marginal_cases(rng):
    for N, K in SIZES:
        yield rng.poisson(4, N), rng.uniform(0.3, 9, K), rng.uniform(0.2, 4, K)
    a, b = rng.uniform(2000, 4000, 3), rng.uniform([0.8, 0.8, 1000], [1.5, 1.5, 3000])
    yield Edge("large", (rng.poisson([3000, 2, 2500]), a, b))
    yield Edge("round", (np.array([0, 1, 1, 3]), np.array([1.0, 1, 2]), np.array([1.0, 2, 1])))


def near_joints(rng, x, labels, K, alpha, a, b):
    """Return uniform numbers that lie just below and just above a joint in turn."""
    labels, u, log_gamma = labels.copy(), np.empty(len(x)), np.vectorize(lgamma)
    for n, count in enumerate(x):
        members = np.delete(labels, n)[:, None] == np.arange(K)
        sizes, shapes = members.sum(axis=0), a + np.delete(x, n) @ members
        logs = log_gamma(shapes + count) - log_gamma(shapes) - count * np.log(b + sizes + 1)
        terms = (alpha + sizes) * np.exp(logs - shapes * np.log1p(1 / (b + sizes)))
        joints = np.cumsum(terms / terms.sum())[:-1]
        u[n] = rng.choice(joints)
        u[n] += (-1) ** n * 1e-3 * min(u[n], 1 - u[n])
        labels[n] = np.sum(joints <= u[n])
    return u


def sweep_cases(rng):
    # A wrong probability shows only when it moves a joint past u, so there are many sweeps.
    def case(labels, K):
        return rng.poisson(rng.gamma(2, 2, len(labels))), labels, K, *random_prior(rng)

    for N, K in [*[(12, 4)] * 4, (4, 4), (2, 3), (5, 1)]:
        yield *case(rng.integers(K, size=N), K), rng.random(N)
    yield Edge("empty", (*case(np.zeros(60, int), 5), rng.random(60)))
    state = case(rng.permutation(16) % 3, 3)
    yield Edge("near-joint", (*state, near_joints(rng, *state)))
    yield Edge("joint", (*case(np.array([1, 2, 1]), 3), np.zeros(3)))


def predictive_cases(rng):
    for N, T, K in [(7, 12, 3), (4, 4, 4), (5, 1, 2), (1, 6, 1), (2, 3, 5)]:
        yield (
            rng.permutation(N + 2)[:N],
            random_responsibilities(rng, T, K),
            rng.uniform(1, 8, (T, K)),
        )
    rates = rng.uniform(1950, 2050, (5, 2))
    yield Edge("large", (rng.poisson(2000, 3), random_responsibilities(rng, 5, 2), rates))
    weights, rates = random_responsibilities(rng, 3, 2), rng.uniform([1, 1950], [4, 2050], (3, 2))
    yield Edge("mixed", (np.array([2, 2000, 0, 2]), weights, rates))
    yield Edge("tail", (np.array([25, 18]), weights, rng.uniform(1.5, 2.5, (3, 2))))
    rates = rng.uniform(950, 1050, (3, 2))  # the first and last probabilities round to 0
    yield Edge("tail", (np.array([0, 1000, 3000]), weights, rates))


def together_cases(rng):
    for T, N, K in [(30, 6, 3), (5, 5, 5), (12, 4, 2), (1, 3, 2), (4, 1, 1)]:
        yield (rng.integers(K, size=(T, N)),)
    yield Edge("many", (rng.choice([0, 2, 3, 7, 11], (20, 8)),))


def has_one_best_order(labels, pivot, K):
    scores = [np.sum(np.array(order)[pivot] == labels) for order in permutations(range(K))]
    return scores.count(max(scores)) == 1


def order_cases(rng):
    for T, N, K, noise in [(40, 30, 4, 0.8), (3, 3, 3, 0), (6, 9, 2, 0.5), (4, 25, 5, 0.3)]:
        pivot, draws = rng.permutation(N) % K, []
        while len(draws) < T:
            noisy = np.where(rng.random(N) < noise, rng.integers(K, size=N), pivot)
            labels = rng.permutation(K)[noisy]
            if has_one_best_order(labels, pivot, K):
                draws.append(labels)
        yield np.array(draws), pivot, K
    yield np.zeros((2, 1), int), np.zeros(1, int), 1
    labels, pivot = np.repeat([[0, 0, 1, 2], [0, 1, 0, 2]], [3, 2, 2, 1], axis=1)
    yield Edge("greedy", (rng.permutation(3)[labels][None], pivot, 3))
    pivot = rng.permutation(8) % 2
    yield Edge("empty", (np.array([1 - pivot, 2 * pivot]), pivot, 3))


TASKS = {}

TASKS["label_probabilities"] = Task(
    probability_cases,
    [
        Mistake(
            "no-weights",
            "np.log(weights) + ",
            "",
            "Bayes' rule needs the prior probability of each component, its weight.",
            "베이즈 정리에는 각 성분의 사전 확률, 곧 혼합 계수가 들어가야 한다.",
        ),
        Mistake(
            "no-exponential",
            "np.log(rates) - rates",
            "np.log(rates)",
            "x! is the same for every component and cancels, but exp(-λ) differs and stays.",
            "x!은 모든 성분에 공통이어서 약분되지만 exp(-λ)는 성분마다 다르다.",
        ),
        Mistake(
            "wrong-axis",
            "scaled.sum(axis=1, keepdims=True)",
            "scaled.sum(axis=0, keepdims=True)",
            "Each count's probabilities add up to 1 over the components, not over the counts.",
            "한 횟수의 확률을 성분에 대해 더한 것이 1이다. 횟수에 대해 더하는 것이 아니다.",
        ),
        Mistake(
            "overflow",
            "logs - logs.max(axis=1, keepdims=True)",
            "logs",
            "Large counts overflow. Subtract each row's own largest logarithm before exp.",
            "횟수가 크면 오버플로가 난다. 지수를 취하기 전에 행마다 그 행의 최댓값을 빼자.",
        ),
        Mistake(
            "row-minimum",
            "logs.max(axis=1, keepdims=True)",
            "logs.min(axis=1, keepdims=True)",
            "exp overflows when a row's logarithms lie far apart. Subtract the row's largest, so "
            "that none is above 0.",
            "한 행의 로그값들이 서로 멀면 지수에서 오버플로가 난다. 그 행의 최댓값을 빼서 모두 0 "
            "이하가 되게 하자.",
        ),
    ],
    [
        """
        logs = np.outer(x, np.log(rates)) + np.log(weights) - rates
        return np.exp(logs - np.logaddexp.reduce(logs, axis=1)[:, None])
        """,
        """
        from math import lgamma
        rows = []
        for count in x:
            logs = np.log(weights) + count * np.log(rates) - rates - lgamma(count + 1)
            terms = np.exp(logs - max(logs))
            rows.append(terms / sum(terms))
        return np.array(rows)
        """,
    ],
)

TASKS["draw_labels"] = Task(
    label_cases,
    [
        Mistake(
            "most-probable",
            "np.sum(joints <= u[:, None], axis=1)",
            "probabilities.argmax(axis=1)",
            "This always takes the most probable label. A draw must let u decide.",
            "늘 확률이 가장 큰 레이블을 고르고 있다. 추출이라면 u가 결정해야 한다.",
        ),
        Mistake(
            "not-cumulative",
            "np.cumsum(probabilities, axis=1)",
            "probabilities",
            "Compare u with the running totals of a row, not with its single probabilities.",
            "u는 낱낱의 확률이 아니라 그 행의 누적 합과 비교해야 한다.",
        ),
        Mistake(
            "one-number",
            "u[:, None]",
            "u[0]",
            "Each row needs its own entry of u, or the labels are not independent.",
            "행마다 u의 해당 원소를 따로 써야 레이블들이 서로 독립이 된다.",
        ),
        Mistake(
            "on-the-joint",
            "joints <= u",
            "joints < u",
            "When u equals a cumulative probability, it belongs to a later label.",
            "u가 누적 확률과 같으면 그 뒤의 레이블에 속한다.",
        ),
        Mistake(
            "none-found",
            "np.sum(joints <= u[:, None], axis=1)",
            "np.argmax(probabilities.cumsum(axis=1) > u[:, None], axis=1)",
            "When no label qualifies you return 0, as argmax does. Return the last label then.",
            "조건에 맞는 레이블이 없을 때 argmax처럼 0을 반환한다. 마지막 레이블이어야 한다.",
        ),
        Mistake(
            "past-the-end",
            "[:, :-1]",
            "",
            "When rounding leaves the total under u, return the last label, K - 1.",
            "반올림 탓에 합이 u보다 작으면 마지막 레이블 K - 1을 반환해야 한다.",
        ),
    ],
    [
        """
        rows = zip(probabilities.cumsum(axis=1), u)
        found = [np.searchsorted(row, value, side="right") for row, value in rows]
        return np.minimum(found, probabilities.shape[1] - 1)
        """,
        """
        beyond = probabilities.cumsum(axis=1) > u[:, None]
        beyond[:, -1] = True
        return beyond.argmax(axis=1)
        """,
    ],
    integers=[0],
)

TASKS["update"] = Task(
    update_cases,
    [
        Mistake(
            "swapped",
            "a + totals, b + sizes",
            "a + sizes, b + totals",
            "The totals and the sizes are swapped. A count x multiplies the prior by λ to the "
            "power x, and by exp(-λ) once. Which of the parameters is in the power of λ?",
            "횟수의 합과 점의 수가 서로 바뀌었다. 횟수 x 하나는 사전 분포에 λ를 x번, exp(-λ)를 "
            "한 번 곱한다. λ의 지수에 들어 있는 매개변수는 어느 것인가?",
        ),
        Mistake(
            "all-the-points",
            "b + sizes",
            "b + np.full(K, len(x))",
            "A component's rate is informed by its own counts alone, not by all N.",
            "한 성분의 발생률은 N개 전체가 아니라 그 성분에 속한 횟수로만 갱신한다.",
        ),
        Mistake(
            "events-for-points",
            "alpha + sizes",
            "alpha + totals",
            "The Dirichlet counts labels: each point adds 1, whatever its value.",
            "디리클레 분포는 레이블을 센다. 값이 얼마든 점 하나는 1을 더한다.",
        ),
        Mistake(
            "scale",
            "b + sizes",
            "1 / (b + sizes)",
            "Return the new b as the task defines it. NumPy's scale is its reciprocal.",
            "문제에서 정의한 대로 새 b를 반환하자. NumPy의 척도는 그 역수이다.",
        ),
        Mistake(
            "last-dropped",
            "np.arange(K)",
            "np.arange(labels.max() + 1)",
            "Empty components at the end are missing. There are K, whatever the labels.",
            "끝에 있는 빈 성분이 빠졌다. 성분의 수는 레이블이 아니라 K로 정하자.",
        ),
        Mistake(
            "empty-dropped",
            "np.arange(K)",
            "np.unique(labels)",
            "A component with no counts still needs an entry: it keeps its prior.",
            "횟수가 하나도 없는 성분도 자리가 있어야 한다. 그 값은 사전 분포 그대로이다.",
        ),
    ],
    [
        """
        sizes = np.bincount(labels, minlength=K)
        return alpha + sizes, a + np.bincount(labels, x, K), b + sizes
        """,
        """
        groups = [x[labels == k] for k in range(K)]
        rows = np.array([[alpha + len(g), a + g.sum(), b + len(g)] for g in groups])
        return rows[:, 0], rows[:, 1], rows[:, 2]
        """,
        """
        alphas, shapes, rates = [alpha] * K, [a] * K, [b] * K
        for count, k in zip(x, labels):
            alphas[k] += 1
            shapes[k] += count
            rates[k] += 1
        return alphas, shapes, rates
        """,
    ],
)

TASKS["log_marginal"] = Task(
    marginal_cases,
    [
        Mistake(
            "plug-in",
            "ways + a * np.log(b) - (a + x) * np.log(b + 1)",
            "x * np.log(a / b) - a / b - log_gamma(x + 1)",
            "This is a Poisson at the mean rate. Averaging over the rate spreads it wider.",
            "평균 발생률을 넣은 푸아송 분포를 구했다. 발생률에 대해 평균하면 더 넓은 분포가 된다.",
        ),
        Mistake(
            "no-factorial",
            " - log_gamma(x + 1)",
            "",
            "Nothing cancels x! here: the probabilities must add up to 1 over the counts.",
            "여기서는 x!이 약분되지 않는다. 모든 횟수에 대한 확률의 합이 1이어야 한다.",
        ),
        Mistake(
            "b-as-scale",
            "a * np.log(b) - (a + x) * np.log(b + 1)",
            "x * np.log(b) - (a + x) * np.log(b + 1)",
            "The powers of b are misplaced, as if it were a scale. The mean should be a / b.",
            "b를 척도로 본 것처럼 거듭제곱의 자리가 바뀌었다. 평균은 a / b여야 한다.",
        ),
        Mistake(
            "overflow",
            "a * np.log(b) - (a + x) * np.log(b + 1)",
            "np.log(b**a / (b + 1) ** (a + x))",
            "Powers and gamma functions overflow. Take the logarithm of each factor on paper.",
            "거듭제곱과 감마 함수에서 오버플로가 난다. 인수마다 로그를 먼저 취해 식을 정리하자.",
        ),
    ],
    [
        """
        from math import lgamma, log
        def constant(shape, rate):
            return lgamma(shape) - shape * log(rate)
        return np.array([
            [constant(s + n, r + 1) - constant(s, r) - lgamma(n + 1) for s, r in zip(a, b)]
            for n in x
        ])
        """,
        """
        steps = [np.arange(n)[:, None] for n in x]
        ways = np.array([np.log((a + i) / (i + 1)).sum(axis=0) for i in steps])
        return ways - a * np.log1p(1 / b) - np.outer(x, np.log1p(b))
        """,
    ],
)

TASKS["collapsed_sweep"] = Task(
    sweep_cases,
    [
        Mistake(
            "counts-itself",
            "np.arange(len(x)) != n",
            "np.arange(len(x)) >= 0",
            "Take point n out before you update, or it votes for its own old label.",
            "갱신하기 전에 점 n을 빼야 한다. 그러지 않으면 그 점의 옛 레이블이 유리해진다.",
        ),
        Mistake(
            "old-labels",
            "new[others]",
            "labels[others]",
            "Each draw must use the labels as they are now, not as the sweep found them.",
            "뽑을 때마다 순회를 시작할 때의 레이블이 아니라 지금의 레이블을 써야 한다.",
        ),
        Mistake(
            "no-dirichlet",
            "np.log(alpha_k) + ",
            "",
            "The first factor is missing: a component with more points is more probable.",
            "첫 인수가 빠졌다. 점이 많은 성분일수록 뽑힐 확률이 높다.",
        ),
    ],
    [
        """
        z = np.array(labels)
        for n, count in enumerate(x):
            c, s, r = update(np.delete(x, n), np.delete(z, n), K, alpha, a, b)
            logs = np.log(c / c.sum()) + log_marginal(np.array([count]), s, r)[0]
            p = np.exp(logs - np.logaddexp.reduce(logs))
            z[n] = draw_labels(p[None], u[[n]])[0]
        return z
        """,
        """
        z = labels.copy()
        c, s, r = update(x, z, K, alpha, a, b)
        state = np.array([c, s, r], dtype=float)
        for n in range(len(x)):
            state[:, z[n]] -= [1, x[n], 1]
            logs = np.log(state[0]) + log_marginal(x[[n]], state[1], state[2])
            p = np.exp(logs - logs.max())
            z[n] = draw_labels(p / p.sum(), u[[n]])[0]
            state[:, z[n]] += [1, x[n], 1]
        return z
        """,
    ],
    uses=("update", "log_marginal", "draw_labels"),
    integers=[0],
)

TASKS["predictive"] = Task(
    predictive_cases,
    [
        Mistake(
            "average-parameters",
            "x = x[:, None, None]",
            "x, weights, rates = x[:, None, None], weights.mean(0)[None], rates.mean(0)[None]",
            "Average the draws' probabilities, not their parameters, which switching scrambles.",
            "매개변수가 아니라 확률을 평균하자. 레이블이 뒤바뀌면 매개변수의 평균은 뜻이 없다.",
        ),
        Mistake(
            "sum-of-draws",
            ".mean(axis=1)",
            ".sum(axis=1)",
            "Each draw is a whole distribution, so divide their sum by the number of draws.",
            "표본 하나하나가 온전한 분포이므로 그 합을 표본의 수로 나누어야 한다.",
        ),
        Mistake(
            "no-weights",
            "(weights * poisson).sum(axis=2)",
            "poisson.mean(axis=2)",
            "Within a draw, each component counts by its mixing coefficient.",
            "한 표본 안에서 각 성분은 혼합 계수만큼 기여한다.",
        ),
        Mistake(
            "overflow",
            "np.exp(x * np.log(rates) - rates - ",
            "rates**x * np.exp(-rates - ",
            "The power overflows for large counts. Add the logarithms, and take exp once.",
            "횟수가 크면 오버플로가 난다. 로그를 모두 더한 뒤 지수를 한 번만 취하자.",
        ),
    ],
    [
        """
        from math import lgamma
        terms = [weights * np.exp(n * np.log(rates) - rates - lgamma(n + 1)) for n in x]
        return [term.sum() / len(weights) for term in terms]
        """,
        """
        log_factorials = np.append(0, np.log(np.arange(1, x.max() + 1)).cumsum())[x]
        logs = np.outer(x, np.log(rates)) - rates.ravel() - log_factorials[:, None]
        return np.exp(logs) @ weights.ravel() / len(rates)
        """,
    ],
)

TASKS["together"] = Task(
    together_cases,
    [
        Mistake(
            "counts",
            "same.mean(axis=0)",
            "same.sum(axis=0)",
            "Return shares of the draws, between 0 and 1, not numbers of draws.",
            "표본의 개수가 아니라 0과 1 사이의 비율을 반환하자.",
        ),
        Mistake(
            "as-if-independent",
            "same.mean(axis=0)",
            "(draws[:, None, :, None] == draws[None, :, None, :]).mean(axis=(0, 1))",
            "Compare two labels within one draw. Their separate frequencies lose the link.",
            "두 레이블은 같은 표본 안에서 비교해야 한다. 빈도를 따로 구하면 둘의 관계가 사라진다.",
        ),
        Mistake(
            "no-diagonal",
            "same.mean(axis=0)",
            "same.mean(axis=0) - np.eye(draws.shape[1])",
            "A point always shares its label with itself, so the diagonal is 1.",
            "점은 자기 자신과 늘 레이블이 같으므로 대각 원소는 1이다.",
        ),
    ],
    [
        "return sum(np.equal.outer(labels, labels).astype(float) for labels in draws) / len(draws)",
        """
        one_hot = np.eye(draws.max() + 1)[draws]
        return np.einsum("tnk,tmk->nm", one_hot, one_hot) / len(draws)
        """,
    ],
)

TASKS["best_orders"] = Task(
    order_cases,
    [
        Mistake(
            "inverse",
            "overlap[candidates, np.arange(K)]",
            "overlap[np.arange(K), candidates]",
            "This is the inverse permutation. Position k must hold the component's old number.",
            "역순열을 반환했다. k번째 자리에는 그 성분의 옛 번호가 들어가야 한다.",
        ),
        Mistake(
            "one-at-a-time",
            "candidates[agreement.argmax()]",
            "overlap.argmax(axis=0)",
            "Choosing each partner separately can use one component twice. Score whole orders.",
            "짝을 따로따로 고르면 한 성분을 두 번 쓸 수 있다. 순서 전체에 점수를 매기자.",
        ),
        Mistake(
            "best-pair-first",
            "orders.append(candidates[agreement.argmax()])",
            "orders.append(np.zeros(K, int))\n"
            "        for _ in range(K):\n"
            "            old, new = divmod(overlap.argmax(), K)\n"
            "            orders[-1][new], overlap[old], overlap[:, new] = old, -1, -1",
            "The best single pair need not be part of the best order. Score whole orders.",
            "가장 잘 맞는 한 쌍이 최선의 순서에 든다는 보장은 없다. 순서 전체에 점수를 매기자.",
        ),
        Mistake(
            "least-agreement",
            "agreement.argmax()",
            "agreement.argmin()",
            "This order agrees with the pivot least. Maximise agreement, or minimise mismatches.",
            "기준과 가장 덜 맞는 순서를 골랐다. 일치를 최대화하거나 불일치를 최소화하자.",
        ),
    ],
    [
        """
        from itertools import permutations
        orders = [np.array(order) for order in permutations(range(K))]
        return np.array([max(orders, key=lambda o: np.sum(o[pivot] == z)) for z in draws])
        """,
        """
        from itertools import permutations
        names = np.array(list(permutations(range(K))))
        mismatches = (names[:, draws] != pivot).sum(axis=2)
        return np.argsort(names[mismatches.argmin(axis=0)], axis=1)
        """,
    ],
    integers=[0],
)
