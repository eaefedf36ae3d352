"""The key to ``conditional-mixture``. Not for students."""

import numpy as np

from mixbook.assignments.inputs import random_covariance, random_responsibilities, random_weights
from mixbook.assignments.key import Edge, Mistake, Task

KINDS = {
    "zero": ("a marginal density of 0", "주변 밀도가 0인 경우"),
    "tiny": ("marginal densities near 1e-30", "1e-30 근처의 주변 밀도"),
    "unsorted": (
        "observed coordinates that are not in increasing order",
        "관측한 좌표가 오름차순이 아닌 경우",
    ),
    "certain": ("weights of exactly 0 and 1", "계수가 정확히 0과 1인 경우"),
    "offset": ("means far from the origin", "원점에서 먼 평균"),
    "far": ("means or variances in the thousands", "평균이나 분산이 수천에 이르는 경우"),
    "narrow": ("variances far below 1", "분산이 1보다 훨씬 작은 경우"),
    "infinite": ("an infinite limit", "구간의 끝이 무한대인 경우"),
    "rare": ("an interval of small probability", "확률이 작은 구간"),
    "round": (
        "round numbers, such as exactly 0 or 1, and repeated values",
        "정확히 0이나 1처럼 딱 떨어지는 값과 되풀이되는 값",
    ),
}


def random_slices(rng, K, G):
    """Slices of non-Gaussian components, the first of which has densities above 1."""
    slices = rng.uniform(0.1, 1, (K, G)) * rng.uniform(0.2, 2, (K, 1))
    slices[0] += 1
    slices[:, rng.integers(1, G - 1)] = 0
    return slices


def mixture_cases(rng):
    for K, G in [(3, 20), (6, 6), (2, 41), (1, 9), (2, 3)]:
        yield random_weights(rng, K), random_slices(rng, K, G), rng.uniform(0.1, 0.6)


def slice_cases(rng):
    for case in mixture_cases(rng):
        yield case[1:]


def weight_cases(rng):
    for K in (3, 2, 6, 1):
        yield random_weights(rng, K), rng.uniform(0.1, 2, K)
    yield Edge("zero", (random_weights(rng, 3), np.r_[0, rng.uniform(0.1, 2, 2)]))
    yield Edge("tiny", (random_weights(rng, 3), rng.uniform(1, 3, 3) * 1e-30))


def is_conditional(density, weights, slices, step):
    """Compare with the joint density's slice, normalised by its integral over the grid."""
    joint = sum(weight * row for weight, row in zip(weights, slices, strict=True))
    return np.allclose(density, joint / (sum(joint) * step))


def line_1_holds(result, *mixture):
    numerator, denominator = result
    return is_conditional(numerator / denominator, *mixture)


def line_2_holds(result, slices, step):
    marginals, conditionals = result
    weights = np.arange(1, len(slices) + 1)  # line 2 must hold whatever they are
    density = (weights * marginals) @ conditionals / (weights @ marginals)
    return is_conditional(density, weights, slices, step)


def line_3_holds(lambdas, weights, marginals):
    # Components with no overlap in x_b, so that an error in one weight cannot hide in another.
    conditionals = np.eye(len(weights))
    return is_conditional(lambdas @ conditionals, weights, marginals[:, None] * conditionals, 1)


def gaussian_cases(rng):
    def draw(D, known):
        x_a = rng.normal(0, 2, len(known))
        return rng.normal(0, 2, D), random_covariance(rng, D), np.array(known), x_a

    for D, known in [(2, [0]), (2, [1]), (4, [0, 1]), (3, [1])]:
        yield draw(D, known)
    for D, known in [(5, [3, 0]), (6, [2, 4, 1, 5])]:
        yield Edge("unsorted", draw(D, known))
    cov = np.array([[2.0, 1, 0], [1, 2, 0], [0, 0, 1]])
    yield Edge("round", (np.zeros(3), cov, np.array([0, 2]), np.array([rng.integers(1, 5), 0.0])))


def forecast_cases(rng):
    def draw(N, K, centre):
        lambdas = random_responsibilities(rng, N, K)
        return lambdas, rng.normal(centre, 5, (N, K)), rng.uniform(2, 9, K)

    for N, K in [(6, 3), (4, 4), (1, 2), (3, 1)]:
        yield draw(N, K, 20)
    yield Edge("certain", (np.eye(2), rng.normal(-20, 5, (2, 2)), rng.uniform(0.1, 0.9, 2)))
    yield Edge("offset", draw(5, 3, 1e8))
    lambdas = np.array([[0.5, 0.5, 0], [1, 0, 0]])
    yield Edge("round", (lambdas, np.array([[0.0, 4, 1], [0, 0, 1]]), np.array([1.0, 1, 4])))


def quantile_cases(rng):
    def draw(centres, variance):
        K, levels = len(centres), np.r_[rng.uniform(0.05, 0.95, 3), 0.001, 0.999]
        means = rng.normal(centres, 1.5 * np.sqrt(variance))
        return levels, random_weights(rng, K), means, variance * rng.uniform(0.5, 1.5, K)

    for K in (3, 2, 5, 1):
        yield draw(np.zeros(K), 4)
    yield np.array([0.9]), *draw([10, 10], 4)[1:]
    # All below 8192: beyond it, neighbouring floats are over 1e-12 apart, a usual place to stop.
    yield Edge("far", draw([5000, 5000], 4))
    yield Edge("far", draw([-5000, 5000, -2000], 2500))
    levels, *mixture = draw([3], 0.01)
    yield Edge("narrow", (levels[-1:], *mixture))
    yield Edge("round", (np.array([0.5, 0.1]), np.full(3, 1 / 3), np.arange(-1.0, 2), np.ones(3)))


def interval_cases(rng):
    def draw(K):
        return random_weights(rng, K), rng.uniform(-2, 2, K), rng.uniform(1.5, 5, K)

    for K in (3, 2, 5, 1):
        low = rng.uniform(-2, 1)
        yield low, low + rng.uniform(1, 3), *draw(K)
    for low, high in [(rng.normal(), np.inf), (-np.inf, rng.normal()), (-np.inf, np.inf)]:
        yield Edge("infinite", (low, high, *draw(3)))
    # It starts 4.2 to 4.3 standard deviations above each mean, so its probability is near 1e-5.
    weights, _, variances = draw(2)
    means = -rng.uniform(4.2, 4.3, 2) * np.sqrt(variances)
    yield Edge("rare", (0.0, 5.0, weights, means, variances))
    yield Edge("round", (0.0, 1.0, np.full(2, 0.5), np.zeros(2), np.array([1.0, 4])))


TASKS = {}

TASKS["line_1"] = Task(
    mixture_cases,
    [
        Mistake(
            "no-step",
            "joint.sum() * step",
            "joint.sum()",
            "A sum over the grid becomes an integral only when multiplied by step.",
            "격자 위의 합은 step을 곱해야 적분이 된다.",
        ),
        Mistake(
            "no-weights",
            "weights @ slices",
            "slices.sum(axis=0)",
            "The mixture's joint density weights each slice by its mixing coefficient.",
            "혼합 분포의 결합 밀도는 각 단면에 혼합 계수를 곱해서 더한 것이다.",
        ),
        Mistake(
            "already-divided",
            "joint, joint.sum() * step",
            "joint / (joint.sum() * step), 1.0",
            "You have already divided. Return the numerator and the denominator separately.",
            "이미 나눈 값을 반환했다. 분자와 분모를 따로 반환해야 한다.",
        ),
        Mistake(
            "trapezoid",
            "joint.sum() * step",
            "np.trapezoid(joint, dx=step)",
            "The two ends of the grid count for half, as in the trapezoid rule. Here an integral "
            "is the plain sum over the grid, times step.",
            "사다리꼴 공식처럼 격자의 양 끝을 절반만 셌다. 여기서 적분은 격자 위의 값을 모두 더한 "
            "뒤 step을 곱한 것이다.",
        ),
    ],
    [
        "return np.average(slices, axis=0, weights=weights), weights @ slices.sum(axis=1) * step",
        """
        joint = sum(w * row for w, row in zip(weights, slices))
        return joint, sum(height * step for height in joint)
        """,
    ],
    equality=line_1_holds,
)

TASKS["line_2"] = Task(
    slice_cases,
    [
        Mistake(
            "no-step",
            "slices.sum(axis=1) * step",
            "slices.sum(axis=1)",
            "p(x_a | k) is an integral over x_b, so the sum must be multiplied by step.",
            "p(x_a | k)는 x_b에 대한 적분이므로 합에 step을 곱해야 한다.",
        ),
        Mistake(
            "not-conditioned",
            "slices / marginals[:, None]",
            "slices",
            "A slice is a joint density. Divide it by p(x_a | k) to make it a conditional.",
            "단면은 결합 밀도이다. p(x_a | k)로 나누어야 조건부 밀도가 된다.",
        ),
        Mistake(
            "one-normaliser",
            "marginals[:, None]",
            "marginals.sum()",
            "Each component is divided by its own p(x_a | k), so that each row integrates to 1.",
            "각 행의 적분이 1이 되도록 성분마다 자신의 p(x_a | k)로 나누어야 한다.",
        ),
        Mistake(
            "trapezoid",
            "slices.sum(axis=1) * step",
            "np.trapezoid(slices, dx=step)",
            "The two ends of the grid count for half, as in the trapezoid rule. Here an integral "
            "is the plain sum over the grid, times step.",
            "사다리꼴 공식처럼 격자의 양 끝을 절반만 셌다. 여기서 적분은 격자 위의 값을 모두 더한 "
            "뒤 step을 곱한 것이다.",
        ),
    ],
    [
        "return slices @ np.full(slices.shape[1], step), (slices.T / slices.sum(1)).T / step",
        """
        areas = [sum(row) * step for row in slices]
        return areas, [row / area for row, area in zip(slices, areas)]
        """,
    ],
    equality=line_2_holds,
)

TASKS["line_3"] = Task(
    weight_cases,
    [
        Mistake(
            "old-weights",
            "weights * marginals",
            "weights",
            "These are the old weights. Seeing x_a is evidence about the component, so they "
            "change.",
            "원래의 혼합 계수 그대로이다. x_a는 어느 성분인지에 대한 증거이므로 계수가 달라져야 "
            "한다.",
        ),
        Mistake(
            "no-prior",
            "weights * marginals",
            "marginals",
            "The prior is missing: a rare component needs more evidence than a common one.",
            "사전 확률이 빠졌다. 드문 성분에는 흔한 성분보다 더 강한 증거가 필요하다.",
        ),
        Mistake(
            "not-normalised",
            "joint / joint.sum()",
            "joint",
            "The denominator of line 2 belongs to the new weights too; they must add to 1.",
            "둘째 줄의 분모도 새 혼합 계수에 들어간다. 계수의 합은 1이어야 한다.",
        ),
        Mistake(
            "padded-denominator",
            "joint.sum()",
            "(joint.sum() + 1e-12)",
            "When every marginal is tiny, your weights come out near 0. A constant added to the "
            "denominator, or a floor under it, does that. Divide by the sum itself.",
            "주변 밀도가 모두 아주 작으면 계수가 0에 가깝게 나온다. 분모에 상수를 더하거나 하한을 "
            "두면 이렇게 된다. 합 그대로 나누자.",
        ),
    ],
    [
        "return weights * marginals / np.dot(weights, marginals)",
        """
        evidence = np.average(marginals, weights=weights)
        return np.array([w * (m / evidence) for w, m in zip(weights, marginals)])
        """,
    ],
    equality=line_3_holds,
)

TASKS["condition_gaussian"] = Task(
    gaussian_cases,
    [
        Mistake(
            "marginal-covariance",
            " - slopes @ cov_ab",
            "",
            "This is the marginal covariance. Seeing x_a removes the part that x_a explains.",
            "주변 분포의 공분산을 구했다. x_a를 관측하면 x_a로 설명되는 부분만큼 줄어든다.",
        ),
        Mistake(
            "not-centred",
            "(x_a - mean[known])",
            "x_a",
            "The mean moves with x_a minus its own mean, and not with x_a itself.",
            "평균은 x_a 자체가 아니라 x_a에서 그 평균을 뺀 값에 따라 움직인다.",
        ),
        Mistake(
            "order-lost",
            "cov_ab = ",
            "known = np.sort(known)\n    cov_ab = ",
            "known may be unsorted, and x_a follows its order. Sorting it, or using a mask, "
            "pairs values with the wrong coordinates.",
            "known은 정렬되어 있지 않을 수 있고 x_a는 그 순서를 따른다. 정렬하거나 마스크를 쓰면 "
            "값과 좌표가 어긋난다.",
        ),
        Mistake(
            "elementwise-division",
            "np.linalg.solve(cov[np.ix_(known, known)], cov_ab).T",
            "cov_ab.T / cov[known, known]",
            "You use only the diagonal of Σ_aa. The observed coordinates are correlated, so "
            "invert the whole block.",
            "Σ_aa의 대각 원소만 썼다. 관측한 좌표끼리도 상관이 있으므로 블록 전체의 역행렬이 "
            "필요하다.",
        ),
    ],
    [
        """
        b = [i for i in range(len(mean)) if i not in known]
        precision = np.linalg.inv(cov)[b]
        new_cov = np.linalg.inv(precision[:, b])
        return mean[b] - new_cov @ precision[:, known] @ (x_a - mean[known]), new_cov
        """,
        """
        for i, value in zip(known, x_a):
            gain = cov[i] / cov[i, i]
            mean, cov = mean + gain * (value - mean[i]), cov - np.outer(gain, cov[i])
        return np.delete(mean, known), np.delete(np.delete(cov, known, 0), known, 1)
        """,
    ],
)

TASKS["forecast"] = Task(
    forecast_cases,
    [
        Mistake(
            "within-only",
            "within + between",
            "within",
            "Doubt about the component is missing: add the spread of the components' means.",
            "어느 성분인지에 대한 불확실성이 빠졌다. 성분의 평균들이 흩어진 정도를 더해야 한다.",
        ),
        Mistake(
            "variance",
            "np.sqrt(within + between)",
            "within + between",
            "This is the variance. The task asks for the standard deviation.",
            "분산을 반환했다. 문제에서 요구한 것은 표준편차이다.",
        ),
        Mistake(
            "average-of-sds",
            "np.sqrt(within + between)",
            "lambdas @ np.sqrt(variances)",
            "Standard deviations do not average. Work with variances, within and between "
            "components, and take the root last.",
            "표준편차는 평균할 수 없다. 성분 안의 분산과 성분 사이의 분산을 구하고 제곱근은 "
            "마지막에 취하자.",
        ),
        Mistake(
            "raw-moments",
            "(means - mean[:, None]) ** 2, axis=1)",
            "means**2, axis=1) - mean**2",
            "With large means, E[x²] - E[x]² loses all its digits. Subtract before you square.",
            "평균이 크면 E[x²] - E[x]²의 유효 숫자가 모두 사라진다. 제곱하기 전에 먼저 빼자.",
            only_on="offset",
        ),
        Mistake(
            "no-axis-in-spread",
            "** 2, axis=1)",
            "** 2)",
            "The spread of the means is summed over the observations too. Each row has a forecast "
            "of its own, so sum along axis=1.",
            "평균들이 흩어진 정도를 관측값에 대해서까지 합했다. 행마다 예측이 따로 있으므로 "
            "axis=1을 따라 합해야 한다.",
        ),
        Mistake(
            "no-axis",
            "np.sum(lambdas * means, axis=1)\n    within = lambdas @ variances\n    between = "
            "np.sum(lambdas * (means - mean[:, None]) ** 2, axis=1)",
            "np.sum(lambdas * means)\n    within = np.sum(lambdas * variances)\n    between = "
            "np.sum(lambdas * (means - mean) ** 2)",
            "The sums run over the observations too, which leaves one forecast for all. Sum along "
            "axis=1.",
            "관측값에 대해서까지 합해서 예측이 하나만 남았다. axis=1을 따라 합해야 한다.",
        ),
    ],
    [
        """
        m = np.average(means, axis=1, weights=lambdas)
        return m, np.average(variances + (means.T - m).T ** 2, axis=1, weights=lambdas) ** 0.5
        """,
        """
        shifted = means - means[:, :1]
        first, second = (lambdas * shifted).sum(1), (lambdas * (shifted**2 + variances)).sum(1)
        return means[:, 0] + first, np.sqrt(second - first**2)
        """,
    ],
)

TASKS["quantiles"] = Task(
    quantile_cases,
    [
        Mistake(
            "average-of-quantiles",
            "    low, high = np.min(",
            "    means, sds = np.array([lambdas @ means]), np.array([lambdas @ sds])\n    "
            "lambdas = np.ones(1)\n    low, high = np.min(",
            "You average the components' quantiles. It is their distribution functions that "
            "average; invert the result.",
            "성분들의 분위수를 평균했다. 평균할 수 있는 것은 누적분포함수이며, 그 결과의 "
            "역함수를 구해야 한다.",
        ),
        Mistake(
            "no-root-two",
            "(np.sqrt(2) * sds)",
            "sds",
            "The argument of erf is divided by the square root of 2v; the 2 is missing.",
            "erf의 인자는 2v의 제곱근으로 나눈다. 2가 빠졌다.",
        ),
        Mistake(
            "variance-as-sd",
            "np.sqrt(variances)",
            "variances",
            "You use the variances as standard deviations.",
            "분산을 표준편차로 썼다.",
        ),
        Mistake(
            "fixed-bracket",
            "np.min(means - 5 * sds), np.max(means + 5 * sds)",
            "-100.0, 100.0",
            "It fails far from 0. Build the first interval from the means and standard "
            "deviations, and halve until it is short enough.",
            "0에서 먼 곳에서 틀린다. 첫 구간을 평균과 표준편차로 정하고, 충분히 짧아질 때까지 "
            "반으로 줄이자.",
        ),
    ],
    [
        """
        from statistics import NormalDist

        parts = [NormalDist(m, v**0.5) for m, v in zip(means, variances)]
        found = []
        for q in levels:
            low, high = min(p.inv_cdf(q) for p in parts), max(p.inv_cdf(q) for p in parts)
            while high - low > 1e-8:
                t = (low + high) / 2
                low, high = (t, high) if lambdas @ [p.cdf(t) for p in parts] < q else (low, t)
            found.append(low)
        return np.array(found)
        """,
        """
        from math import erfc

        def climb(q):
            t, stride = means.min() - 9 * variances.max() ** 0.5, 64.0
            while stride > 1e-9:
                tails = [erfc(u) / 2 for u in (means - t - stride) / np.sqrt(2 * variances)]
                t, stride = (t + stride, stride) if lambdas @ tails < q else (t, stride / 2)
            return t

        return list(map(climb, levels))
        """,
    ],
)

TASKS["weights_given_interval"] = Task(
    interval_cases,
    [
        Mistake(
            "no-prior",
            "weights * masses",
            "masses",
            "The prior is missing. Multiply each component's probability of the interval by its "
            "weight.",
            "사전 확률이 빠졌다. 각 성분에서 구간의 확률에 혼합 계수를 곱해야 한다.",
        ),
        Mistake(
            "not-normalised",
            "joint / joint.sum()",
            "joint",
            "These add to the probability of the interval. Divide by it.",
            "이 값들의 합은 구간의 확률이다. 그 확률로 나누어야 한다.",
        ),
        Mistake(
            "midpoint",
            "weights * masses",
            "weights * np.exp(-((((low + high) / 2 - means) / widths) ** 2)) / widths",
            "You use the density at the midpoint. What was observed is the whole interval, so "
            "use its probability.",
            "구간 중점에서의 밀도를 썼다. 관측한 것은 구간 전체이므로 구간의 확률을 써야 한다.",
        ),
        Mistake(
            "variance-as-sd",
            "np.sqrt(2 * variances)",
            "np.sqrt(2) * variances",
            "You use the variances as standard deviations.",
            "분산을 표준편차로 썼다.",
        ),
    ],
    [
        """
        from statistics import NormalDist

        parts = [NormalDist(m, v**0.5) for m, v in zip(means, variances)]
        joint = [w * (p.cdf(high) - p.cdf(low)) for w, p in zip(weights, parts)]
        return np.divide(joint, sum(joint))
        """,
        """
        from math import erfc

        def above(t):
            return weights * [erfc((t - m) / (2 * v) ** 0.5) for m, v in zip(means, variances)]

        return (above(low) - above(high)) / np.sum(above(low) - above(high))
        """,
    ],
)
