"""The key to ``new-family``. Not for students."""

import numpy as np

from mixbook.assignments.inputs import random_responsibilities
from mixbook.assignments.key import Edge, Mistake, Task

SIZES = [(20, 2), (3, 3), (12, 5), (9, 1)]  # N, K

KINDS = {
    "small-shape": ("shapes below 1", "1보다 작은 모양 모수"),
    "large-shape": ("shapes in the thousands", "수천에 이르는 모양 모수"),
    "sample-weights": ("rows of resp that do not add up to 1", "행의 합이 1이 아닌 resp"),
    "no-weight": ("a component with no weight", "가중치가 전혀 없는 성분"),
    "light": (
        "a component whose count and mean are below 1",
        "유효 데이터 수와 평균이 1보다 작은 성분",
    ),
    "wide-range": (
        "very small and very large values in one array",
        "아주 작은 값과 아주 큰 값이 섞인 배열",
    ),
    "small-value": (
        "an argument at which ψ is small, so that a small error shows",
        "ψ의 값이 작아서 작은 오차도 드러나는 인자",
    ),
    "small-gap": ("a very small gap on its own", "아주 작은 간격 하나만 있는 배열"),
    "zero-gap": ("a gap of 0", "0인 간격"),
    "round": (
        "round numbers, such as exactly 0 or 1, and repeated values",
        "정확히 0이나 1처럼 딱 떨어지는 값과 되풀이되는 값",
    ),
}


def spread(rng, low, high, size):
    return np.exp(rng.uniform(np.log(low), np.log(high), size))


def density_cases(rng):
    for N, K in [*SIZES, (1, 2)]:
        yield spread(rng, 0.1, 9, N), rng.uniform(2.5, 9, K), rng.uniform(0.2, 4, K)
    shapes, rates = rng.uniform([0.1, 0.5], [0.3, 0.9]), rng.uniform(0.2, 4, 2)
    yield Edge("small-shape", (np.append(spread(rng, 0.01, 9, 4), 1e-3), shapes, rates))
    shapes, rates = rng.uniform(2000, 5000, 3), rng.uniform(300, 600, 3)
    yield Edge("large-shape", (rng.uniform(5, 9, 4), shapes, rates))
    yield Edge("round", (np.array([1.0, 2, 2]), np.array([1.0, 1, 2]), np.array([1.0, 3, 1])))


def sum_cases(rng):
    for N, K in [*SIZES, (1, 2)]:
        yield spread(rng, 0.1, 30, N), random_responsibilities(rng, N, K)
    yield Edge("sample-weights", (spread(rng, 0.1, 30, 6), rng.uniform(0, 4, (6, 3))))
    resp = np.insert(random_responsibilities(rng, 4, 2), 1, 0, axis=1)
    yield Edge("no-weight", (spread(rng, 0.1, 30, 4), resp))
    yield Edge("round", (np.array([1.0, 1, 4]), np.eye(2)[[0, 0, 1]]))


def random_sums(rng, N, K):
    x, resp = spread(rng, 0.1, 30, N + 3), random_responsibilities(rng, N + 3, K)
    return resp.T @ np.column_stack([np.ones_like(x), np.log(x), x])


def light_sums(rng):
    x, resp = rng.uniform([1e-3, 0.1, 0.5], [2e-3, 0.3, 0.9]), rng.uniform(0.1, 0.3, (3, 2))
    return resp.T @ np.column_stack([np.ones_like(x), np.log(x), x])


def rate_cases(rng):
    for N, K in SIZES:
        yield random_sums(rng, N, K), spread(rng, 0.3, 40, K)
    yield Edge("light", (light_sums(rng), rng.uniform([0.3, 2], [0.9, 40])))
    yield Edge("round", (np.array([[1.0, 0, 1], [2, 0, 2.5]]), np.ones(2)))


def gap_cases(rng):
    for N, K in SIZES:
        yield (random_sums(rng, N, K),)
    yield Edge("light", (light_sums(rng),))
    yield Edge("zero-gap", (np.array([[1.0, 0, 1], [2, 0, 4.25]]),))


def digamma_cases(rng):
    # Clear of the zero near 1.46, where no method has many correct digits.
    yield (rng.uniform([0.2, 2, 4], [1, 4, 9]),)
    yield (rng.uniform(10, 30, 1),)
    wide = [1e-3, *spread(rng, 1e-3, 1, 3), *spread(rng, 2, 1e5, 4), 1e5]
    yield Edge("wide-range", (rng.permutation(wide),))
    # Eight digits pass easily here, and a series without its term in z**4 does not.
    yield Edge("small-value", (np.array([1.3]),))
    yield Edge("round", (np.array([1.0, 2, 10, 1]),))


def root_cases(rng):
    yield (rng.uniform([0.05, 0.3, 1], [0.3, 1, 3]),)
    yield (rng.uniform(0.1, 2, 1),)
    yield Edge("wide-range", (rng.permutation([1e-3, *spread(rng, 1e-3, 50, 6), 50]),))
    # Alone, since other gaps would keep going a loop that stops too soon on this one.
    yield Edge("small-gap", (np.array([1e-3]),))


def shared_cases(rng):
    for K in (3, 2, 5, 1):
        yield spread(rng, 1, 200, K), spread(rng, 0.01, 2, K)
    yield Edge(
        "zero-gap", (rng.uniform([20, 1, 20], [50, 5, 50]), rng.uniform(1.5, 3, 3) * [1, 0, 1])
    )


TASKS = {}

TASKS["gamma_log_density"] = Task(
    density_cases,
    [
        Mistake(
            "power",
            "shapes - 1",
            "shapes",
            "The power of x is a − 1, not a.",
            "x의 지수는 a가 아니라 a − 1이다.",
        ),
        Mistake(
            "no-normaliser",
            " - log_gammas",
            "",
            "The term ln Γ(a) is missing. It differs between components, so it does not cancel.",
            "ln Γ(a) 항이 빠졌다. 성분마다 값이 다르므로 약분되지 않는다.",
        ),
        Mistake(
            "scale-for-rate",
            "    import math\n",
            "    import math\n\n    rates = 1 / rates\n",
            "Here b is a rate, which multiplies x. You have used it as a scale, which divides x.",
            "여기서 b는 x에 곱하는 비율 모수이다. x를 나누는 척도 모수로 썼다.",
        ),
        Mistake(
            "power-overflows",
            "shapes * np.log(rates)",
            "np.log(rates**shapes)",
            "For a large shape, b to the power a overflows. Write its logarithm as a product.",
            "모양 모수가 크면 b의 a제곱에서 오버플로가 난다. 그 로그를 곱으로 풀어 쓰자.",
        ),
        Mistake(
            "overflow",
            "math.lgamma(a)",
            "math.log(math.gamma(a))",
            "For a large shape, Γ(a) and the powers overflow. Work with their logarithms from "
            "the start.",
            "모양 모수가 크면 Γ(a)와 거듭제곱에서 오버플로가 난다. 처음부터 로그로 계산해야 한다.",
        ),
    ],
    [
        """
        from math import lgamma
        scaled = x[:, None] * rates
        return shapes * np.log(scaled) - scaled - np.log(x)[:, None] - np.vectorize(lgamma)(shapes)
        """,
        """
        from math import lgamma, log
        pairs = list(zip(shapes, rates))
        return [[a * log(b) - lgamma(a) + (a - 1) * log(v) - b * v for a, b in pairs] for v in x]
        """,
    ],
)

TASKS["gamma_sums"] = Task(
    sum_cases,
    [
        Mistake(
            "swapped",
            "np.log(x) @ resp, x @ resp",
            "x @ resp, np.log(x) @ resp",
            "The last two columns are swapped. L is what multiplies a − 1.",
            "마지막 두 열이 바뀌었다. a − 1에 곱해지는 것이 L이다.",
        ),
        Mistake(
            "log-of-sum",
            "np.log(x) @ resp",
            "np.log(x @ resp)",
            "The logarithm is taken of each point, before the weighted sum.",
            "로그는 가중합을 구하기 전에 점마다 취해야 한다.",
        ),
        Mistake(
            "rows-normalised",
            "    counts = resp.sum(axis=0)",
            "    resp = resp / resp.sum(axis=1, keepdims=True)\n    counts = resp.sum(axis=0)",
            "Scaling the rows of resp to add up to 1 loses the sample weights. Use it as it is.",
            "resp의 행의 합을 1로 맞추면 표본 가중치가 사라진다. 받은 그대로 쓰자.",
        ),
        Mistake(
            "averages",
            "np.log(x) @ resp, x @ resp",
            "np.log(x) @ resp / counts, x @ resp / counts",
            "These are averages, which cannot be added across blocks. Leave the sums undivided.",
            "평균은 블록끼리 더할 수 없다. 합을 나누지 말고 그대로 반환해야 한다.",
        ),
    ],
    [
        "return resp.T @ np.stack([np.ones_like(x), np.log(x), x], axis=1)",
        "return [[r.sum(), np.sum(r * np.log(x)), np.sum(r * x)] for r in resp.T]",
    ],
)

TASKS["best_rates"] = Task(
    rate_cases,
    [
        Mistake(
            "scale",
            "shapes * counts / totals",
            "totals / (shapes * counts)",
            "This is the scale, 1/b. A larger rate makes a smaller mean.",
            "이 값은 척도 모수 1/b이다. 비율 모수가 클수록 평균은 작아진다.",
        ),
        Mistake(
            "exponential",
            "shapes * counts",
            "counts",
            "This is the exponential's rate, right only for a = 1. The shape multiplies ln b.",
            "a = 1일 때만 맞는 지수 분포의 답이다. ln b에는 모양 모수가 곱해져 있다.",
        ),
        Mistake(
            "no-count",
            "shapes * counts",
            "shapes",
            "The term a ln b is multiplied by the component's count, and so is its derivative.",
            "a ln b 항에는 유효 데이터 수가 곱해져 있고, 미분해도 그대로 남는다.",
        ),
    ],
    [
        "return shapes / (sums[:, 2] / sums[:, 0])",
        "return [a * row[0] / row[2] for a, row in zip(shapes, sums)]",
    ],
)

TASKS["shape_gaps"] = Task(
    gap_cases,
    [
        Mistake(
            "sign",
            "np.log(totals / counts) - log_totals / counts",
            "log_totals / counts - np.log(totals / counts)",
            "The sign is reversed. The left side is ln a − ψ(a), which is positive.",
            "부호가 반대이다. 왼쪽은 양수인 ln a − ψ(a)이다.",
        ),
        Mistake(
            "undivided",
            "log_totals / counts",
            "log_totals",
            "When you divide the equation by the count, L must be divided too.",
            "방정식을 유효 데이터 수로 나눌 때 L도 함께 나누어야 한다.",
        ),
        Mistake(
            "count-outside",
            "np.log(totals / counts)",
            "np.log(totals) / counts",
            "The best rate enters through ln b, so its count belongs inside the logarithm.",
            "비율 모수는 ln b를 통해 들어오므로, 거기에 든 유효 데이터 수는 로그 안에 있어야 한다.",
        ),
    ],
    [
        "return np.log(sums[:, 2]) - np.log(sums[:, 0]) - sums[:, 1] / sums[:, 0]",
        "return [np.log(S / N / np.exp(L / N)) for N, L, S in sums]",
    ],
)

TASKS["digamma"] = Task(
    digamma_cases,
    [
        Mistake(
            "sign",
            "series - sum",
            "series + sum",
            "ψ increases, so coming back down from a larger argument must subtract.",
            "ψ는 증가 함수이므로 큰 값에서 되돌아올 때에는 빼야 한다.",
        ),
        Mistake(
            "off-by-one",
            "range(10)",
            "range(1, 11)",
            "The step from a to a + 1 adds 1/a, not 1/(a + 1).",
            "a에서 a + 1로 갈 때 더해지는 값은 1/(a + 1)이 아니라 1/a이다.",
        ),
        Mistake(
            "no-shift",
            "    z = a + 10\n",
            "    z, a = a, np.inf\n",
            "The series is used at small arguments, where it fails. Move them up to 10 first.",
            "급수가 맞지 않는 작은 값에 급수를 그대로 썼다. 먼저 값을 10 이상으로 옮겨야 한다.",
        ),
    ],
    [
        """
        def one(z):
            if z < 10:
                return one(z + 1) - 1 / z
            return np.log(z) - 0.5 / z - z**-2 / 12 + z**-4 / 120 - z**-6 / 252
        return np.array([one(z) for z in a])
        """,
        """
        from math import lgamma
        slopes = [(lgamma(v * 1.00001) - lgamma(v * 0.99999)) / (2e-5 * v) for v in a]
        return np.array(slopes)
        """,
    ],
)

TASKS["solve_shapes"] = Task(
    root_cases,
    [
        Mistake(
            "wrong-half",
            "> gaps",
            "< gaps",
            "The search keeps the wrong half. The function falls, so where it is above the gap, "
            "the root lies further right.",
            "반대쪽 절반을 남기고 있다. 감소 함수이므로 함숫값이 간격보다 크면 근은 더 오른쪽에 "
            "있다.",
        ),
        Mistake(
            "no-search",
            "range(50)",
            "range(0)",
            "This is the middle of the first interval. Go on halving it until it is tiny.",
            "처음 구간의 가운데 값이다. 구간이 아주 좁아질 때까지 계속 반으로 줄여야 한다.",
        ),
        Mistake(
            "ten-halvings",
            "range(50)",
            "range(10)",
            "Ten halvings give only three digits. Eight digits need about thirty.",
            "열 번 줄이면 세 자리만 맞는다. 여덟 자리를 얻으려면 서른 번쯤 줄여야 한다.",
        ),
        Mistake(
            "not-inverted",
            "1 / (2 * gaps), 1 / gaps",
            "gaps / 2, gaps",
            "The interval misses the root. Put s in the middle of the inequalities and solve "
            "each of them for a.",
            "구간에 근이 없다. 부등식의 가운데에 s를 놓고 양쪽을 각각 a에 대해 풀어 보자.",
        ),
    ],
    [
        """
        a = 0.75 / gaps
        for _ in range(100):
            a = a * (np.log(a) - digamma(a)) / gaps
        return a
        """,
        """
        roots = []
        for s in gaps:
            left, right = 0.5 / s, 1 / s
            while right - left > 1e-10 * left:
                a = np.sqrt(left * right)
                if np.log(a) - digamma(np.array([a]))[0] > s:
                    left = a
                else:
                    right = a
            roots.append(left)
        return np.array(roots)
        """,
    ],
    uses=["digamma"],
)

TASKS["shared_gap"] = Task(
    shared_cases,
    [
        Mistake(
            "unweighted",
            "counts @ gaps / counts.sum()",
            "gaps.mean()",
            "The components do not count equally: each one's derivative carries its own count.",
            "성분의 비중은 같지 않다. 각 성분의 도함수에는 그 성분의 유효 데이터 수가 곱해져 있다.",
        ),
        Mistake(
            "undivided",
            " / counts.sum()",
            "",
            "ln a − ψ(a) appears in every component's derivative. What is its total coefficient?",
            "ln a − ψ(a)는 모든 성분의 도함수에 들어 있다. 그 계수를 다 더하면 얼마인가?",
        ),
        Mistake(
            "zero-gaps-dropped",
            "counts.sum()",
            "counts[gaps > 0].sum()",
            "A component whose gap is 0 still has points, and they count in the denominator.",
            "간격이 0인 성분에도 점이 있으므로 그 유효 데이터 수도 분모에 들어간다.",
        ),
        Mistake(
            "divided-by-k",
            "counts.sum()",
            "len(counts)",
            "The coefficient of ln a − ψ(a) is the number of points, not of components.",
            "ln a − ψ(a)의 계수는 성분의 수가 아니라 점의 수이다.",
        ),
    ],
    [
        "return np.average(gaps, weights=counts)",
        "return sum(n * s for n, s in zip(counts, gaps)) / sum(counts)",
    ],
)
