"""The key to ``gaussian-em``. Not for students."""

import numpy as np

from mixbook.assignments.inputs import random_covariance, random_mixture, random_responsibilities
from mixbook.assignments.key import Edge, Mistake, Task

SIZES = [(20, 3, 2), (4, 4, 4), (15, 2, 5), (12, 3, 1), (9, 1, 3)]  # N, K, D
KINDS = {
    "far": ("points far from the mean", "평균에서 먼 점"),
    "narrow": ("a narrow Gaussian in many dimensions", "차원이 높고 폭이 좁은 가우시안"),
    "low": ("rows near -1000 or below", "-1000 근처이거나 그보다 낮은 행"),
    "spread": ("rows whose entries are thousands apart", "값이 수천씩 차이 나는 행"),
    "offset": ("data far from the origin", "원점에서 먼 데이터"),
    "small": ("data with very small values", "값이 아주 작은 데이터"),
    "stop": (
        "runs that tol must stop before max_iter",
        "max_iter 전에 tol 때문에 멈추어야 하는 경우",
    ),
    "no-gain": (
        "a gain of exactly 0, with tol = 0 or above",
        "증가량이 정확히 0이고 tol이 0 이상인 경우",
    ),
    "round": (
        "round numbers, such as exactly 0 or 1, and repeated values",
        "정확히 0이나 1처럼 딱 떨어지는 값과 되풀이되는 값",
    ),
}


def round_case():
    """Seven points with hard labels. One point is the origin, and so is the first mean."""
    X = np.array([[0.0, 0], [1, 2], [-1, -2], [3, 1], [3, 1], [0, 4], [1, 0]])
    return X, np.eye(2)[[0, 0, 0, 1, 1, 1, 1]]


def density_cases(rng):
    for N, _, D in [*SIZES, (1, 1, 2)]:
        yield rng.normal(0, 2, (N, D)), rng.normal(size=D), random_covariance(rng, D)
    yield Edge("far", (rng.normal(500, 1, (5, 2)), rng.normal(size=2), random_covariance(rng, 2)))
    narrow = 1e-8 * random_covariance(rng, 60)
    yield Edge("narrow", (rng.normal(0, 1e-4, (3, 60)), np.zeros(60), narrow))
    yield Edge("round", (round_case()[0], np.array([1.0, 0]), np.diag([1.0, 4])))


def table_cases(rng):
    for N, K, _ in [*SIZES, (1, 3, 1)]:
        yield (rng.normal(-5, 2, (N, K)),)
    yield (rng.uniform(0.5, 4, (2, 5)),)  # densities above 1
    yield Edge("low", (rng.normal(-1000, 2, (4, 3)),))
    yield Edge("low", (rng.normal([[-3], [-1200], [-8], [-2500]], 2, (4, 3)),))
    # Each column holds some row's maximum, and any other shift overflows.
    yield Edge("spread", (rng.normal(np.where(np.eye(3), -3, -4000), 2),))
    yield Edge("round", (np.array([[0.0, 0, 0], [1, 0, 1], [1, 0, 1], [-2, 0, -1]]),))


def offset_case(rng):
    """Data near 1e8, on which a constant added to N_k has the same effect whatever the seed.

    Adding c moves a mean by 1e8 c / N_k, and a covariance by the square of that. Here every N_k is
    1 and the covariances are near 3, as in the visible check, so both refuse c above about 2e-11.
    """
    X = rng.uniform(1e8, 1.01e8, 2) + rng.uniform(3.9, 4.1, 2) * [[0], [1]]
    share = rng.uniform(0.74, 0.76)
    return X, np.array([[share, 1 - share], [1 - share, share]])


def m_step_cases(rng):
    for N, K, D in SIZES:
        yield rng.normal(3, 2, (N, D)), random_responsibilities(rng, N, K)
    yield rng.normal(size=(12, 2)) - [3, 0], np.eye(3)[rng.permutation(12) % 3]
    yield Edge("offset", offset_case(rng))
    yield Edge("offset", (rng.normal(1e8, 3, (30, 2)), random_responsibilities(rng, 30, 3)))
    yield Edge("small", (rng.normal(0, 1e-3, (20, 2)), random_responsibilities(rng, 20, 3)))
    yield Edge("round", round_case())
    yield rng.normal(3, 2, (18, 2)), random_responsibilities(rng, 18, 6)


def with_means(X, resp):
    return X, resp, resp.T @ X / resp.sum(axis=0)[:, None]


def tied_cases(rng):
    for case in m_step_cases(rng):
        if isinstance(case, Edge):
            yield Edge(case.kind, with_means(*case.arguments))
        else:
            yield with_means(*case)


def scale_cases(rng):
    for N, K, D in SIZES:
        X, resp = rng.normal(3 * (-1) ** N, 2, (N, D)), random_responsibilities(rng, N, K)
        yield *with_means(X, resp), random_covariance(rng, D)
    yield Edge("round", (*with_means(*round_case()), np.diag([1.0, 4])))
    X, resp = rng.normal(3, 2, (18, 2)), random_responsibilities(rng, 18, 6)
    yield *with_means(X, resp), random_covariance(rng, 2)


def slow_run(rng, unit):
    """Data and a start from which EM gains 3.23, 4.81, 5.13, 2.94, 1.03, 0.31, 0.12, 0.07.

    The gains do not depend on the origin, the unit or the order of the points.
    """
    origin = rng.normal()
    X = origin + unit * rng.permutation(np.linspace(-1, 2, 30))[:, None] ** 3
    means = origin + unit * np.array([[1.0], [2.0]])
    return X, np.full(2, 0.5), means, np.full((2, 1, 1), 4 * unit**2)


def fit_cases(rng):
    for K, D, tol, max_iter in [(2, 2, -np.inf, 3), (4, 4, 1e-6, 2), (2, 3, 0.5, 1)]:
        weights, means, covs = random_mixture(rng, K, D)
        # Every component has plenty of points near it, so that none collapses.
        X = np.repeat(means, 30, axis=0) + rng.normal(0, 1.5, (30 * K, D))
        yield X, weights, means + rng.normal(0, 0.5, (K, D)), 3 * covs, tol, max_iter
    yield *slow_run(rng, 0.01), -2.0, 3  # the log-likelihood is positive
    for tol in (0.1, 3.3, 1e4):
        yield Edge("stop", (*slow_run(rng, 10.0), tol, 10))
    # One component is fitted by its first cycle, and later cycles repeat it exactly.
    one = rng.normal(3, 2, (8, 1)), np.ones(1), np.zeros((1, 1)), np.ones((1, 1, 1))
    for tol in (1e-6, 0.0):
        yield Edge("no-gain", (*one, tol, 3))
    X = np.arange(12.0)[:, None]  # the start lies on six of the points
    yield Edge("round", (X, np.full(6, 1 / 6), X[::2], np.full((6, 1, 1), 4.0), 0.0, 1))


def spike_cases(rng):
    for N, D, gain in [(6, 2, 120), (40, 1, 199), (25, 3, 51), (120, 2, 199)]:
        X = rng.normal(size=(N, D))
        X[:, 0] = 0.1 * rng.permutation(N) + rng.uniform(0, 0.08, N)
        X[:, 0] -= 0.2 * N
        log_base = rng.uniform(-6, -1, N)
        yield X, log_base, log_base.sum() + gain + rng.uniform(-1, 1)
    log_base = np.full(3, -rng.uniform(1, 6))
    yield Edge("round", (np.diag([0.0, 1, 1]), log_base, log_base.sum() + 180))


def spike_verdict(result, X, log_base, target):
    """Any spike that meets the target is right, so compare only the way in which one misses."""
    w, m, v = result
    if not (0 < w < 1 and v > 0):
        return 1
    squares = np.sum((X - m) ** 2, axis=1)
    log_spike = np.log(w) - 0.5 * (X.shape[1] * np.log(2 * np.pi * v) + squares / v)
    excess = np.logaddexp(np.log1p(-w) + log_base, log_spike).sum() - target
    if abs(excess) <= 0.1:
        return 0
    if squares.min() > 100 * v:
        return 2
    return 3 if excess < 0 else 4


TASKS = {}

TASKS["log_gaussian"] = Task(
    density_cases,
    [
        Mistake(
            "no-inverse",
            "np.linalg.solve(cov, centred.T).T",
            "(centred @ cov)",
            "The quadratic form uses the inverse of the covariance: the wider the Gaussian, the "
            "smaller it must be.",
            "이차 형식에는 공분산의 역행렬이 들어간다. 가우시안이 넓을수록 그 값은 작아져야 한다.",
        ),
        Mistake(
            "no-dimension",
            "D * np.log(2 * np.pi)",
            "np.log(2 * np.pi)",
            "The constant ln 2π appears once for each of the D dimensions.",
            "상수 ln 2π는 차원마다 한 번씩, 모두 D번 들어간다.",
        ),
        Mistake(
            "no-determinant",
            " + log_det + ",
            " + ",
            "The log determinant is missing. Without it the density does not integrate to 1.",
            "로그 행렬식이 빠졌다. 이 항이 없으면 밀도의 적분이 1이 되지 않는다.",
        ),
        Mistake(
            "determinant-underflow",
            "np.linalg.slogdet(cov)[1]",
            "np.log(np.linalg.det(cov))",
            "In many dimensions the determinant rounds to 0. Get its logarithm directly, with "
            "slogdet or a Cholesky factor.",
            "차원이 높으면 행렬식이 0으로 반올림된다. slogdet이나 촐레스키 분해로 로그를 바로 "
            "구하자.",
        ),
        Mistake(
            "density-underflow",
            "log_det + distances)",
            "log_det) + np.log(np.exp(-0.5 * distances))",
            "Far from the mean the density rounds to 0. Do not take an exponential and then its "
            "logarithm.",
            "평균에서 먼 곳에서는 밀도가 0으로 반올림된다. 지수를 취했다가 다시 로그를 취하지 "
            "말자.",
        ),
        Mistake(
            "diagonal-only",
            "centred = X - mean",
            "centred, cov = X - mean, np.diag(np.diag(cov))",
            "You use only the diagonal of the covariance. The correlations count too.",
            "공분산의 대각 원소만 썼다. 상관도 반영해야 한다.",
        ),
    ],
    [
        """
        root = np.linalg.cholesky(cov)
        white = np.linalg.solve(root, (X - mean).T)
        return -(white**2).sum(0) / 2 - np.log(np.sqrt(2 * np.pi) * np.diag(root)).sum()
        """,
        """
        values, axes = np.linalg.eigh(cov)
        terms = [((x - mean) @ axes) ** 2 / values + np.log(2 * np.pi * values) for x in X]
        return -np.sum(terms, axis=1) / 2
        """,
    ],
)

TASKS["responsibilities"] = Task(
    table_cases,
    [
        Mistake(
            "wrong-axis",
            "scaled.sum(axis=1, keepdims=True)",
            "scaled.sum(axis=0)",
            "You normalise over the points. The denominator sums over the components at one "
            "point, so each row adds to 1.",
            "점에 대해 정규화했다. 분모는 한 점에서 성분에 대해 합한 것이므로 각 행의 합이 "
            "1이어야 한다.",
        ),
        Mistake(
            "wrong-axis-throughout",
            "axis=1, keepdims=True))\n    return scaled / scaled.sum(axis=1, keepdims=True)",
            "axis=0))\n    return scaled / scaled.sum(axis=0)",
            "Your columns add to 1. It is each point that is shared out, so work along the rows "
            "(axis=1).",
            "열의 합이 1이 되었다. 나누어 맡는 대상은 각 점이므로 행을 따라(axis=1) 계산해야 한다.",
        ),
        Mistake(
            "not-normalised",
            "scaled / scaled.sum(axis=1, keepdims=True)",
            "scaled",
            "After shifting and exponentiating, each row must still be divided by its sum.",
            "값을 옮기고 지수를 취한 뒤에도 각 행을 그 행의 합으로 나누어야 한다.",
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
            "one-maximum",
            "log_joint.max(axis=1, keepdims=True)",
            "log_joint.max()",
            "One shift for the whole table leaves a low row with exponentials that are all 0. "
            "Subtract each row's own maximum.",
            "표 전체에서 같은 값을 빼면 낮은 행에서는 지수 함수의 값이 모두 0이 된다. 행마다 그 "
            "행의 최댓값을 빼자.",
        ),
        Mistake(
            "overflow",
            "log_joint.max(",
            "log_joint.min(",
            "When a row's entries are far apart, the exponential of the largest overflows. Only "
            "subtracting the row's maximum keeps every exponent at or below 0.",
            "한 행의 값들이 크게 차이 나면 가장 큰 값의 지수 함수에서 오버플로가 난다. 그 행의 "
            "최댓값을 빼야 모든 지수가 0 이하가 된다.",
        ),
    ],
    [
        "return np.exp(log_joint - np.logaddexp.reduce(log_joint, axis=1)[:, None])",
        "return np.array([[1 / np.exp(row - entry).sum() for entry in row] for row in log_joint])",
    ],
)

TASKS["log_likelihood"] = Task(
    table_cases,
    [
        Mistake(
            "mean",
            "per_point.sum()",
            "per_point.mean()",
            "This is the mean over the points. The task asks for their sum.",
            "점에 대한 평균을 구했다. 문제에서 요구한 것은 합이다.",
        ),
        Mistake(
            "shift-lost",
            "top[:, 0] + ",
            "",
            "You subtract each row's maximum but never add it back.",
            "각 행의 최댓값을 빼고 나서 다시 더하지 않았다.",
        ),
        Mistake(
            "sum-of-logs",
            "per_point.sum()",
            "log_joint.sum()",
            "The sum over components is inside the logarithm: add the densities, not their "
            "logarithms.",
            "성분에 대한 합은 로그 안에 있다. 로그 밀도가 아니라 밀도를 더해야 한다.",
        ),
        Mistake(
            "underflow",
            "log_joint.max(axis=1, keepdims=True)",
            "np.zeros((len(log_joint), 1))",
            "A row near -1000 gives ln 0. Take each row's own maximum out of the sum and add it "
            "after the logarithm.",
            "-1000 근처의 행에서는 ln 0이 나온다. 행마다 최댓값을 합 밖으로 빼냈다가 로그를 취한 "
            "뒤에 더하자.",
        ),
        Mistake(
            "one-maximum",
            "log_joint.max(axis=1, keepdims=True)",
            "np.full((len(log_joint), 1), log_joint.max())",
            "One shift for the whole table leaves a low row with exponentials that are all 0. "
            "Subtract each row's own maximum.",
            "표 전체에서 같은 값을 빼면 낮은 행에서는 지수 함수의 값이 모두 0이 된다. 행마다 그 "
            "행의 최댓값을 빼자.",
        ),
        Mistake(
            "overflow",
            "log_joint.max(",
            "log_joint.min(",
            "When a row's entries are far apart, the exponential of the largest overflows. Only "
            "subtracting the row's maximum keeps every exponent at or below 0.",
            "한 행의 값들이 크게 차이 나면 가장 큰 값의 지수 함수에서 오버플로가 난다. 그 행의 "
            "최댓값을 빼야 모든 지수가 0 이하가 된다.",
        ),
    ],
    [
        "return float(np.logaddexp.reduce(log_joint, axis=1).sum())",
        "return sum(max(row) + np.log(sum(np.exp(row - max(row)))) for row in log_joint)",
    ],
)

TASKS["m_step"] = Task(
    m_step_cases,
    [
        Mistake(
            "covariance-over-n",
            "centred / counts[k]",
            "centred / len(X)",
            "The covariance is divided by N. A component counts only N_k points.",
            "공분산을 N으로 나누었다. 한 성분이 맡은 점은 N_k개이다.",
        ),
        Mistake(
            "mean-over-n",
            "X / counts[:, None]",
            "X / len(X)",
            "The mean is divided by N. A weighted average is divided by the sum of its weights, "
            "N_k.",
            "평균을 N으로 나누었다. 가중 평균은 가중치의 합인 N_k로 나눈다.",
        ),
        Mistake(
            "wrong-centre",
            "X - mean",
            "X - X.mean(axis=0)",
            "The covariance is taken about the mean of all the data. Use the component's own new "
            "mean.",
            "전체 데이터의 평균을 중심으로 공분산을 구했다. 그 성분의 새 평균을 써야 한다.",
        ),
        Mistake(
            "weights-squared",
            "centred = X - mean",
            "centred = np.sqrt(resp[:, [k]]) * (X - mean)",
            "The responsibility enters the covariance twice. Weight only one of the two factors.",
            "공분산에 책임값이 두 번 곱해졌다. 두 인수 중 하나에만 곱해야 한다.",
        ),
        Mistake(
            "raw-moments",
            "(resp[:, k] * centred.T) @ centred / counts[k]",
            "(resp[:, k] * X.T) @ X / counts[k] - np.outer(mean, mean)",
            "Far from the origin, products of raw coordinates lose their digits, as in E[xxᵀ] - "
            "μμᵀ. Subtract the mean from both factors before you multiply.",
            "원점에서 멀면 E[xxᵀ] - μμᵀ처럼 좌표를 그대로 곱한 식은 유효 숫자를 잃는다. 곱하기 "
            "전에 두 인수 모두에서 평균을 빼자.",
            only_on="offset",
        ),
        Mistake(
            "ridge",
            "np.array(covs)",
            "np.array(covs) + 1e-6 * np.eye(X.shape[1])",
            "A constant added to the diagonal changes the answer, above all for data with small "
            "values. Add nothing.",
            "대각선에 상수를 더하면 답이 달라지며, 값이 작은 데이터에서 특히 그렇다. 아무것도 "
            "더하지 말자.",
        ),
        Mistake(
            "padded-counts",
            "resp.sum(axis=0)",
            "resp.sum(axis=0) + 1e-10",
            "A small constant added to N_k pulls the mean towards 0. Far from the origin, that is "
            "enough to spoil the covariance. N_k is positive, so add nothing.",
            "N_k에 작은 상수를 더하면 평균이 0 쪽으로 끌려간다. 원점에서 먼 데이터에서는 "
            "그것만으로도 공분산이 틀어진다. N_k는 양수이므로 아무것도 더하지 말자.",
        ),
    ],
    [
        """
        means = [np.average(X, axis=0, weights=r) for r in resp.T]
        covs = [np.atleast_2d(np.cov(X.T, aweights=r, bias=True)) for r in resp.T]
        return resp.mean(axis=0), np.array(means), np.array(covs)
        """,
        """
        shares = resp / resp.sum(0)
        means = np.einsum("nk,nd->kd", shares, X)
        d = X[:, None] - means
        return [resp.sum(0) / resp.sum(), means, np.einsum("nk,nki,nkj->kij", shares, d, d)]
        """,
    ],
)

TASKS["fit"] = Task(
    fit_cases,
    [
        Mistake(
            "no-start",
            "np.array(history)",
            "np.array(history[1:])",
            "The history must begin with the log-likelihood of the start, before any cycle.",
            "history의 첫 값은 반복하기 전, 시작값의 로그 가능도여야 한다.",
        ),
        Mistake(
            "no-end",
            "np.array(history)",
            "np.array(history[:-1])",
            "The history must end with the log-likelihood of the parameters that you return.",
            "history의 마지막 값은 반환하는 매개변수의 로그 가능도여야 한다.",
        ),
        Mistake(
            "stale-table",
            "        table = joint_table(X, weights, means, covs)\n",
            "",
            "The table is never rebuilt, so every E step still uses the starting parameters.",
            "표를 다시 만들지 않아서 모든 E 단계가 시작값을 그대로 쓰고 있다.",
        ),
        Mistake(
            "never-stops",
            "history[-1] - history[-2] < tol",
            "False",
            "The loop always runs max_iter cycles. Stop once the gain, new minus old, is below "
            "tol.",
            "언제나 max_iter번을 돈다. 새 값에서 이전 값을 뺀 증가량이 tol보다 작아지면 멈추어야 "
            "한다.",
        ),
        Mistake(
            "one-cycle-short",
            "range(max_iter)",
            "range(1, max_iter)",
            "The loop stops one cycle short of max_iter.",
            "max_iter보다 한 번 덜 반복한다.",
        ),
        Mistake(
            "never-updates",
            "weights, means, covs = m_step(",
            "m_step(",
            "The parameters never change. Keep what the M step returns, and use it in the next E "
            "step.",
            "매개변수가 전혀 바뀌지 않는다. M 단계의 결과를 저장해서 다음 E 단계에 써야 한다.",
        ),
        Mistake(
            "returns-the-start",
            "weights, means, covs = m_step(X, responsibilities(table))\n        table = "
            "joint_table(X, weights, means, covs)",
            "table = joint_table(X, *m_step(X, responsibilities(table)))",
            "The history is right, but you return the starting parameters. Return those of the "
            "last M step.",
            "history는 맞지만 시작값을 그대로 반환했다. 마지막 M 단계의 매개변수를 반환해야 한다.",
        ),
        Mistake(
            "stops-early",
            "< tol",
            "< tol * abs(history[-2])",
            "The loop stops while the gain is still above tol. Compare the gain itself with tol, "
            "without dividing it by the log-likelihood or by N.",
            "증가량이 아직 tol보다 큰데 멈춘다. 증가량을 로그 가능도나 N으로 나누지 말고 그대로 "
            "tol과 비교하자.",
        ),
        Mistake(
            "reversed-gain",
            "history[-1] - history[-2]",
            "history[-2] - history[-1]",
            "The gain has the wrong sign, so the loop stops at once. It is new minus old.",
            "증가량의 부호가 반대여서 곧바로 멈춘다. 새 값에서 이전 값을 빼야 한다.",
        ),
        Mistake(
            "reversed-test",
            "< tol",
            "> tol",
            "The test is the wrong way round: the loop stops when the gain is above tol, and goes "
            "on when it is below.",
            "조건이 반대이다. 증가량이 tol보다 크면 멈추고, 작으면 계속 돈다.",
        ),
        Mistake(
            "gain-since-start",
            "history[-1] - history[-2]",
            "history[-1] - history[0]",
            "You measure the gain from the start. Measure it from the cycle just before.",
            "증가량을 시작값에서부터 잰다. 바로 앞 반복의 값과 비교해야 한다.",
        ),
    ],
    [
        """
        model, history = (weights, means, covs), []
        while True:
            table = joint_table(X, *model)
            history.append(log_likelihood(table))
            if len(history) > max_iter or (len(history) > 1 and np.diff(history)[-1] < tol):
                return *model, history
            model = m_step(X, responsibilities(table))
        """,
        """
        before = log_likelihood(joint_table(X, weights, means, covs))
        new = m_step(X, responsibilities(joint_table(X, weights, means, covs)))
        after = log_likelihood(joint_table(X, *new))
        if max_iter == 1 or after - before < tol:
            return *new, [before, after]
        *last, rest = fit(X, *new, tol, max_iter - 1)
        return *last, [before, *rest]
        """,
    ],
    uses=["log_gaussian", "responsibilities", "log_likelihood", "m_step"],
)

TASKS["tied_covariance"] = Task(
    tied_cases,
    [
        Mistake(
            "plain-average",
            "sum(scatters) / len(X)",
            "np.mean(scatters / resp.sum(axis=0)[:, None, None], axis=0)",
            "This is the plain average of the components' covariances. A component with more "
            "points must count for more.",
            "성분별 공분산의 단순 평균을 구했다. 점을 많이 맡은 성분이 더 크게 반영되어야 한다.",
        ),
        Mistake(
            "total-covariance",
            "X - mean",
            "X - X.mean(axis=0)",
            "This is the covariance of all the data, which includes the gaps between components. "
            "Measure from each component's mean.",
            "전체 데이터의 공분산을 구했다. 여기에는 성분 사이의 거리까지 들어 있다. 각 성분의 "
            "평균에서부터 재야 한다.",
        ),
        Mistake(
            "over-nk",
            "/ len(X)",
            "/ resp.size",
            "You divide by N times K. What do all the responsibilities add up to?",
            "N과 K의 곱으로 나누었다. 책임값을 모두 더하면 얼마인가?",
        ),
        Mistake(
            "raw-moments",
            "sum(scatters)",
            "(X.T @ X - (resp.sum(axis=0) * means.T) @ means)",
            "Far from the origin, products of raw coordinates lose their digits, as in E[xxᵀ] - "
            "μμᵀ. Subtract the mean from both factors before you multiply.",
            "원점에서 멀면 E[xxᵀ] - μμᵀ처럼 좌표를 그대로 곱한 식은 유효 숫자를 잃는다. 곱하기 "
            "전에 두 인수 모두에서 평균을 빼자.",
            only_on="offset",
        ),
        Mistake(
            "ridge",
            "/ len(X)",
            "/ len(X) + 1e-6 * np.eye(X.shape[1])",
            "A constant added to the diagonal changes the answer, above all for data with small "
            "values. Add nothing.",
            "대각선에 상수를 더하면 답이 달라지며, 값이 작은 데이터에서 특히 그렇다. 아무것도 "
            "더하지 말자.",
        ),
        Mistake(
            "two-components",
            "sum(scatters)",
            "sum(scatters[:2])",
            "Only the first two components are counted. K can be any number.",
            "처음 두 성분만 더했다. K는 2가 아닐 수도 있다.",
        ),
    ],
    [
        """
        d = X[:, None] - means
        return np.einsum("nk,nki,nkj->ij", resp, d, d) / resp.sum()
        """,
        """
        rows = np.vstack([np.sqrt(r)[:, None] * (X - m) for r, m in zip(resp.T, means)])
        return rows.T @ rows / len(X)
        """,
    ],
)

TASKS["component_scales"] = Task(
    scale_cases,
    [
        Mistake(
            "no-dimension",
            "(D * resp.sum(axis=0))",
            "resp.sum(axis=0)",
            "A factor D is missing. Scaling a D by D matrix by s scales its determinant by s to "
            "the power D.",
            "인수 D가 빠졌다. D×D 행렬을 s배 하면 행렬식은 s의 D제곱 배가 된다.",
        ),
        Mistake(
            "over-n",
            "(D * resp.sum(axis=0))",
            "(D * N)",
            "You divide by N. The log determinant of component k is counted N_k times.",
            "N으로 나누었다. 성분 k의 로그 행렬식은 N_k번 더해진다.",
        ),
        Mistake(
            "no-inverse",
            "np.linalg.inv(shape)",
            "shape",
            "Distances are measured with the inverse of C. If C doubles, the scales should halve.",
            "거리는 C의 역행렬로 잰다. C가 두 배가 되면 s_k는 절반이 되어야 한다.",
        ),
        Mistake(
            "ratio-of-traces",
            "np.linalg.inv(shape)",
            "np.eye(D) * D / np.trace(shape)",
            "Matching the traces does not maximise Q. Differentiate it: the Mahalanobis distance "
            "under C appears.",
            "대각합을 맞추는 것으로는 Q가 최대가 되지 않는다. Q를 미분하면 C에 대한 마할라노비스 "
            "거리가 나온다.",
        ),
        Mistake(
            "diagonal-only",
            "np.linalg.inv(shape)",
            "np.diag(1 / np.diag(shape))",
            "You use only the diagonal of C. Distances are measured with the inverse of the whole "
            "matrix.",
            "C의 대각 원소만 썼다. 거리는 행렬 전체의 역행렬로 잰다.",
        ),
        Mistake(
            "diagonal-of-inverse",
            "np.linalg.inv(shape)",
            "np.linalg.inv(shape) * np.eye(D)",
            "The terms off the diagonal are missing from the quadratic form. For matrices, * "
            "multiplies entry by entry and @ is the matrix product.",
            "이차 형식에서 대각선 밖의 항이 빠졌다. 행렬에서 *는 원소별 곱이고 @가 행렬 곱이다.",
        ),
    ],
    [
        """
        covs = [(r * (X - m).T) @ (X - m) / r.sum() for r, m in zip(resp.T, means)]
        return [np.trace(np.linalg.solve(shape, cov)) / len(shape) for cov in covs]
        """,
        """
        whiten = np.linalg.inv(np.linalg.cholesky(shape)).T
        squares = [(((X - m) @ whiten) ** 2).mean(axis=1) for m in means]
        return np.average(squares, axis=1, weights=resp.T)
        """,
    ],
)

TASKS["add_spike"] = Task(
    spike_cases,
    [
        Mistake(
            "off-the-data",
            "X[0]",
            "X.mean(axis=0)",
            "A narrow component helps only if its mean is exactly on a data point.",
            "좁은 성분은 평균이 정확히 데이터 점 위에 있을 때에만 도움이 된다.",
        ),
        Mistake(
            "too-low",
            " + np.log(1 - w)",
            "",
            "The spike is on a point but falls short. Count everything: the other points each "
            "lose a factor 1 - w, the peak is multiplied by w, and v is a variance, which must "
            "have no floor.",
            "성분은 점 위에 있지만 목표에 못 미친다. 나머지 점마다 1 - w가 곱해지고, 봉우리에는 "
            "w가 곱해지며, v는 분산이라는 것을 모두 따져 보자. v에 하한을 두어서도 안 된다.",
        ),
        Mistake(
            "not-a-mixture",
            "return w,",
            "return 1.0,",
            "The weight must lie strictly between 0 and 1 and the variance above 0, or the other "
            "points have no density.",
            "혼합 계수는 0보다 크고 1보다 작아야 하며 분산은 양수여야 한다. 그렇지 않으면 나머지 "
            "점의 밀도가 사라진다.",
        ),
        Mistake(
            "too-high",
            "log_base[1:]",
            "log_base",
            "The spike is on a point but overshoots. Its height is (2πv) to the power -D/2, and w "
            "times that replaces the point's old density; solve for v.",
            "성분은 점 위에 있지만 목표를 넘어섰다. 봉우리의 높이는 2πv의 -D/2제곱이고, 여기에 "
            "w를 곱한 값이 그 점의 원래 밀도를 대신한다. v에 대해 풀어 보자.",
        ),
        Mistake(
            "one-dimension",
            "-2 * log_peak / D",
            "-2 * log_peak",
            "It meets the target only for D = 1. The height of the spike is (2πv) to the power "
            "-D/2.",
            "D = 1일 때에만 목표에 맞는다. 봉우리의 높이는 2πv의 -D/2제곱이다.",
        ),
        Mistake(
            "two-dimensions",
            "-2 * log_peak / D",
            "-log_peak",
            "It meets the target only for D = 2. The height of the spike is (2πv) to the power "
            "-D/2.",
            "D = 2일 때에만 목표에 맞는다. 봉우리의 높이는 2πv의 -D/2제곱이다.",
        ),
        # Each floor spoils one more of the cases.
        *(
            Mistake(
                f"floor-{floor}",
                "np.exp(-2 * log_peak / D) / (2 * np.pi)",
                f"np.maximum(np.exp(-2 * log_peak / D) / (2 * np.pi), {floor})",
                "It falls short only where v must be smallest. Put no floor under v, and no limit "
                "on a search for it: v may have to be below 1e-170.",
                "v가 가장 작아야 하는 경우에만 목표에 못 미친다. v가 1e-170보다 작아야 할 수도 "
                "있으니 v나 그 탐색 범위에 하한을 두지 말자.",
            )
            for floor in (1e-100, 1e-70, 1e-30)
        ),
    ],
    [
        """
        n, D = np.argmin(log_base), X.shape[1]
        gain = target - log_base.sum() + log_base[n] - len(X) * np.log(0.5)
        return 0.5, X[n], np.exp(-gain) ** (2 / D) / (2 * np.pi)
        """,
        """
        squares, low, high = ((X - X[-1]) ** 2).sum(1), -600.0, -10.0
        for _ in range(40):
            v = np.exp((low + high) / 2)
            spike = np.exp(-squares / (2 * v)) / (2 * np.pi * v) ** (X.shape[1] / 2)
            if np.log(0.99 * np.exp(log_base) + 0.01 * spike).sum() > target:
                low = np.log(v)
            else:
                high = np.log(v)
        return 0.01, X[-1], v
        """,
    ],
    view=spike_verdict,
)
