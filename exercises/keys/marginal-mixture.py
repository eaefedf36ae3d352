"""The key to ``marginal-mixture``. Not for students."""

import numpy as np

from mixbook.assignments.inputs import random_mixture, random_weights
from mixbook.assignments.key import Edge, Mistake, Task

KINDS = {
    "zero": ("a weight or a density of 0", "혼합 계수나 밀도가 0인 경우"),
    "repeats": ("terms that are equal or 0", "값이 같거나 0인 항"),
    "offset": ("means far from the origin", "원점에서 먼 평균"),
    "narrow": ("densities above 1", "1보다 큰 밀도"),
    "round": (
        "round numbers, such as exactly 0 or 1, and repeated values",
        "정확히 0이나 1처럼 딱 떨어지는 값과 되풀이되는 값",
    ),
}


def state_cases(rng):
    for K in (3, 2, 5, 4, 1):
        # A cycle through the components: for K > 2 it is neither sorted nor its own transpose.
        order = rng.permutation(K)
        states = np.eye(K, dtype=int)[np.roll(order, 1)[np.argsort(order)]]
        yield states, random_weights(rng, K), rng.uniform(0.1, 3, K)
    states = np.eye(3, dtype=int)[[2, 0, 1]]
    yield Edge("zero", (states, np.r_[0, random_weights(rng, 2)], np.r_[rng.uniform(4, 6, 2), 0]))


def term_cases(rng):
    for case in state_cases(rng):
        yield Edge(case.kind, case.arguments[1:]) if isinstance(case, Edge) else case[1:]


def is_marginal(value, weights, densities):
    """Compare with p(x) by enumeration: visit every label and add its joint density."""
    return np.isclose(value, sum(weights[k] * densities[k] for k in range(len(weights))))


def labelling_cases(rng):
    for N, K in [(4, 3), (3, 3), (7, 2), (1, 4), (3, 1)]:
        yield random_weights(rng, K), rng.uniform(0.2, 3, (N, K))
    densities = rng.uniform(3, 5, 3) * [1, 0, 1]
    yield Edge("repeats", (random_weights(rng, 3), np.array([densities, densities])))


def round_mixture():
    """Six equal weights and covariances. One mean is the origin, and two are equal."""
    means = np.array([[0.0, 0], [1, 0], [1, 0], [-2, 1], [0, 3], [0, -1]])
    return np.full(6, 1 / 6), means, np.array([np.eye(2)] * 6)


def moment_cases(rng):
    for K, D in [(3, 2), (3, 3), (2, 4), (4, 1), (1, 2)]:
        yield random_mixture(rng, K, D)
    weights, means, covs = random_mixture(rng, 3, 2)
    yield Edge("offset", (weights, means + 1e8, covs))
    yield Edge("round", round_mixture())


def projection_cases(rng):
    for K, D in [(3, 2), (3, 3), (2, 4), (4, 1), (1, 2)]:
        weights, means, covs = random_mixture(rng, K, D)
        a = rng.uniform(0.8, 2, D) * rng.choice([-1, 1], D)
        yield rng.normal(rng.choice(means @ a, 7), 1), a, weights, means, covs
    weights, means, covs = random_mixture(rng, 2, 3)
    yield rng.normal(means[:1, 1], 1), np.eye(3)[1], weights, means, covs
    yield Edge("narrow", (means[:, 1], np.eye(3)[1], weights, means, covs / 1000))
    yield Edge("round", (np.array([0.0, 1, 1, -2]), np.ones(2), *round_mixture()))


TASKS = {}

TASKS["line_1"] = Task(
    state_cases,
    [
        Mistake(
            "order-ignored",
            "return prior, likelihood",
            "return weights, densities",
            "The states come in any order. Entry s of each result belongs to row s of states.",
            "상태는 임의의 순서로 주어진다. 결과의 s번째 원소는 states의 s번째 행에 대응해야 한다.",
        ),
        Mistake(
            "times-for-power",
            "np.prod(weights**states, axis=1)\n    likelihood = np.prod(densities**states",
            "np.prod(weights * states, axis=1)\n    likelihood = np.prod(densities * states",
            "z_k is an exponent. Multiplying by it puts a 0 into every product.",
            "z_k는 지수이다. z_k를 곱하면 모든 곱에 0이 들어간다.",
        ),
        Mistake(
            "joint-for-likelihood",
            "return prior, likelihood",
            "return prior, prior * likelihood",
            "Your second array is p(x, z). The conditional p(x | z) holds no mixing coefficient.",
            "두 번째 배열이 p(x, z)가 되었다. 조건부 밀도 p(x | z)에는 혼합 계수가 들어가지 "
            "않는다.",
        ),
        Mistake(
            "log-of-zero",
            "return prior, likelihood",
            "return [np.exp((states * np.log(p)).sum(axis=1)) for p in (weights, densities)]",
            "A weight or density may be 0, and 0 times ln 0 is NaN. Use powers or indexing here.",
            "혼합 계수나 밀도는 0일 수 있고, 0과 ln 0의 곱은 NaN이다. 여기서는 거듭제곱이나 "
            "인덱싱을 쓰자.",
        ),
    ],
    [
        "return states @ weights, states @ densities",
        """
        picked = [list(z).index(1) for z in states]
        return weights[picked], densities[picked]
        """,
    ],
    equality=lambda result, _, *mixture: is_marginal(np.dot(*result), *mixture),
)

TASKS["line_2"] = Task(
    state_cases,
    [
        Mistake(
            "times-for-power",
            "** states",
            "* states",
            "z_k is an exponent. A component that is not picked contributes a factor 1, not 0.",
            "z_k는 지수이다. 선택되지 않은 성분의 인수는 0이 아니라 1이다.",
        ),
        Mistake(
            "weight-outside-power",
            "(weights * densities) ** states",
            "weights * densities**states",
            "The exponent applies to the mixing coefficient as well as to the density.",
            "지수는 밀도뿐 아니라 혼합 계수에도 적용된다.",
        ),
        Mistake(
            "already-multiplied",
            "(weights * densities) ** states",
            "states @ (weights * densities)",
            "You have already multiplied out each row. Return the K by K table of factors.",
            "각 행을 이미 곱해 버렸다. 인수들의 K×K 표를 반환해야 한다.",
        ),
        Mistake(
            "transposed",
            "(weights * densities) ** states",
            "((weights * densities) ** states).T",
            "The table is transposed. Rows are states and columns are components.",
            "표가 전치되었다. 행이 상태이고 열이 성분이다.",
        ),
    ],
    [
        "return np.where(states == 1, weights * densities, 1.0)",
        "return [[w**z * f**z for z, w, f in zip(row, weights, densities)] for row in states]",
    ],
    equality=lambda result, _, *mixture: is_marginal(result.prod(axis=1).sum(), *mixture),
)

TASKS["line_3"] = Task(
    term_cases,
    [
        Mistake(
            "already-summed",
            "weights * densities",
            "weights @ densities",
            "This is the sum. Return its K terms.",
            "합을 반환했다. 그 합을 이루는 K개의 항을 반환해야 한다.",
        ),
        Mistake(
            "normalised",
            "weights * densities",
            "weights * densities / (weights @ densities)",
            "These are the responsibilities, which add to 1. The terms add to p(x).",
            "합이 1인 책임값을 구했다. 이 줄의 항들은 더하면 p(x)가 된다.",
        ),
        Mistake(
            "no-weights",
            "weights * densities",
            "densities",
            "The factor that survives from line 2 includes the mixing coefficient.",
            "둘째 줄에서 남는 인수에는 혼합 계수도 들어 있다.",
        ),
    ],
    [
        "return [w * f for w, f in zip(weights, densities)]",
        "return np.diag(weights) @ densities",
    ],
    equality=lambda result, *mixture: is_marginal(result.sum(), *mixture),
)

TASKS["labelling_terms"] = Task(
    labelling_cases,
    [
        Mistake(
            "no-prior",
            "priors * likelihoods",
            "likelihoods",
            "Each term is a joint density, so it includes the prior probability of its labelling.",
            "각 항은 결합 밀도이므로 그 배정의 사전 확률도 곱해야 한다.",
        ),
        Mistake(
            "shared-label",
            "priors * likelihoods",
            "(weights * densities).prod(axis=0)",
            "You give all points the same label. Each has its own, which makes K to the power N "
            "labellings.",
            "모든 점에 같은 레이블을 주었다. 점마다 레이블이 따로 있으므로 배정은 K의 N제곱 "
            "가지이다.",
        ),
        Mistake(
            "sum-over-points",
            "priors * likelihoods",
            "(weights * densities)[np.arange(N), labellings].sum(axis=1)",
            "Within one labelling the points are independent, so their terms multiply.",
            "하나의 배정 안에서 점들은 서로 독립이므로 더하지 말고 곱해야 한다.",
        ),
    ],
    [
        """
        terms = np.ones(1)
        for row in densities:
            terms = np.outer(weights * row, terms).ravel()
        return terms
        """,
        """
        N, K = densities.shape
        joint = weights * densities
        terms = [np.prod([joint[n, code // K**n % K] for n in range(N)]) for code in range(K**N)]
        return sorted(terms, reverse=True)
        """,
    ],
    view=lambda terms, *_: np.sort(terms),
)

TASKS["mixture_moments"] = Task(
    moment_cases,
    [
        Mistake(
            "within-only",
            "within + between",
            "within",
            "You average the components' covariances only. The spread of their means adds to it.",
            "성분들의 공분산만 평균했다. 성분의 평균들이 흩어진 정도도 더해야 한다.",
        ),
        Mistake(
            "between-only",
            "within + between",
            "between",
            "You have the spread of the means, but each component has a covariance of its own too.",
            "평균들이 흩어진 정도만 구했다. 각 성분 자체의 공분산도 있다.",
        ),
        Mistake(
            "weighted-sum-of-variables",
            "within + between",
            "np.tensordot(weights**2, covs, axes=1)",
            "Squared weights belong to a weighted sum of independent variables. A mixture picks "
            "one component; it does not add them.",
            "계수의 제곱은 독립인 확률변수들의 가중합에서 나온다. 혼합 분포는 성분을 더하는 것이 "
            "아니라 하나를 고른다.",
        ),
        Mistake(
            "raw-moments",
            "(weights * offsets.T) @ offsets",
            "(weights * means.T) @ means - np.outer(mean, mean)",
            "Far from the origin, E[xxᵀ] - mmᵀ loses all its digits. Subtract m from the means "
            "first.",
            "원점에서 멀면 E[xxᵀ] - mmᵀ의 유효 숫자가 모두 사라진다. 각 평균에서 m을 먼저 빼자.",
            only_on="offset",
        ),
        Mistake(
            "between-diagonal",
            "(weights * offsets.T) @ offsets",
            "np.diag(weights @ offsets**2)",
            "The spread of the means is added to the diagonal only. It creates correlations too, "
            "so use outer products.",
            "평균들이 흩어진 정도를 대각선에만 더했다. 여기서 상관도 생기므로 외적(outer "
            "product)을 써야 한다.",
        ),
    ],
    [
        """
        m = np.average(means, axis=0, weights=weights)
        return m, sum(w * (c + np.outer(u - m, u - m)) for w, u, c in zip(weights, means, covs))
        """,
        """
        gaps = means[:, None] - means
        pairs = np.einsum("j,k,jka,jkb->ab", weights, weights, gaps, gaps) / 2
        return means.T @ weights, np.einsum("k,kab->ab", weights, covs) + pairs
        """,
    ],
)

TASKS["projected_density"] = Task(
    projection_cases,
    [
        Mistake(
            "no-correlation",
            "covs @ a @ a",
            "np.diagonal(covs, axis1=1, axis2=2) @ a**2",
            "The variance of a sum includes the covariances between its terms. Use the whole "
            "matrix.",
            "합의 분산에는 항들 사이의 공분산도 들어간다. 행렬 전체를 써야 한다.",
        ),
        Mistake(
            "unit-direction",
            "centres = means @ a",
            "a = a / np.linalg.norm(a)\n    centres = means @ a",
            "Do not rescale a. Doubling it doubles t.",
            "a의 길이를 바꾸면 안 된다. a가 두 배이면 t도 두 배이다.",
        ),
        Mistake(
            "variance-as-sd",
            "covs @ a @ a",
            "(covs @ a @ a) ** 2",
            "aᵀΣa is a variance, but you use it as a standard deviation.",
            "aᵀΣa는 분산인데 표준편차로 썼다.",
        ),
        Mistake(
            "no-weights",
            " @ weights",
            " @ np.ones(len(weights))",
            "The components' densities must be weighted by their mixing coefficients.",
            "각 성분의 밀도에 혼합 계수를 곱해서 더해야 한다.",
        ),
    ],
    [
        """
        total = np.zeros(len(points))
        for w, mean, cov in zip(weights, means, covs):
            sd = np.linalg.norm(np.linalg.cholesky(cov).T @ a)
            total += w * np.exp(-(((points - a @ mean) / sd) ** 2) / 2) / sd
        return total / np.sqrt(2 * np.pi)
        """,
        """
        from statistics import NormalDist

        parts = [NormalDist(a @ m, np.sqrt(a @ c @ a)) for m, c in zip(means, covs)]
        return [np.dot(weights, [part.pdf(t) for part in parts]) for t in points]
        """,
    ],
)
