"""The key to ``k-means``. Not for students."""

import numpy as np

from mixbook.assignments.key import Edge, Mistake, Task

SIZES = [(24, 3, 2), (9, 3, 3), (18, 2, 5), (25, 4, 1)]  # N, K, D
KINDS = {
    "tie": ("ties", "동점인 경우"),
    "offset": ("data far from the origin", "원점에서 먼 데이터"),
    "empty": ("empty clusters", "빈 집단"),
    "swap": (
        "labels that change while the clusters keep their sizes",
        "집단의 크기는 그대로인데 레이블이 바뀌는 경우",
    ),
    "small": ("data with very small values", "값이 아주 작은 데이터"),
    "settled": (
        "labels that the first M step does not change",
        "첫 M 단계 뒤에 레이블이 바뀌지 않는 경우",
    ),
    "new": ("prototypes with a count of 0", "점의 수가 0인 원형"),
    "alone": ("a point alone in its cluster", "집단에 혼자 있는 점"),
    "outsider": (
        "a cluster whose cheapest representative is not one of its members",
        "비용이 가장 적은 대표가 집단 밖에 있는 경우",
    ),
    "outlier": ("a cluster with an outlier", "이상값이 있는 집단"),
    "large": ("large distances", "거리가 큰 경우"),
    "round": (
        "round numbers, such as exactly 0 or 1, and repeated values",
        "정확히 0이나 1처럼 딱 떨어지는 값과 되풀이되는 값",
    ),
    "many": ("more than five clusters", "집단이 다섯 개보다 많은 경우"),
    "few": (
        "a step that changes one label in over a hundred",
        "백 개가 넘는 레이블 가운데 하나만 바뀌는 경우",
    ),
    "opposite": (
        "a step in which one label rises and another falls",
        "한 레이블은 커지고 다른 레이블은 작아지는 경우",
    ),
    "chosen": ("prototypes that are rows of X", "원형이 X의 행인 경우"),
    "diagonal": ("a V whose diagonal is not 0", "V의 대각 원소가 0이 아닌 경우"),
}


def random_labels(rng, N, K):
    """Clusters of at least two members. If there are several, the last has exactly two."""
    others = rng.integers(max(K - 1, 1), size=N - 2 * K)
    return rng.permutation([*range(K), *range(K), *others])


def distances(X):
    return np.linalg.norm(X[:, None] - X, axis=2)


def whole_points(rng):
    """Six points, of which the first is the origin and the last two are equal."""
    return np.array([[0.0, 0], [1, 0], [-1, 4], [5, -3], [6, 1], [6, 1]]) * rng.integers(1, 4)


def centre_cases(rng):
    for N, K, D in [*SIZES, (4, 4, 4), (6, 1, 2), (12, 7, 2)]:
        yield rng.normal(1, 2, (N, D)), rng.normal(1, 2, (K, D))


def start_cases(rng):
    yield from centre_cases(rng)
    X = whole_points(rng)
    yield Edge("chosen", (X, X[[0, 4]]))
    yield Edge("chosen", (X[:2], X[:1]))  # adding the one other row makes J exactly 0
    yield Edge("round", (X[:2], X[:1] + 1))
    yield Edge("large", (rng.normal(0, 1e8, (6, 2)), rng.normal(0, 1e8, (3, 2))))


def assign_cases(rng):
    yield from start_cases(rng)
    yield rng.normal(size=(1, 3)), rng.normal(size=(2, 3))
    x = float(rng.integers(-9, 9))
    yield Edge("tie", (np.array([[x], [x + 2]]), np.array([[x + 3], [x - 1], [x + 1]])))
    yield Edge("offset", (rng.normal(1e8, 2, (12, 2)), rng.normal(1e8, 2, (3, 2))))
    yield Edge("small", (rng.uniform(0.01, 0.03, (8, 2)), -rng.uniform(0, 0.01, (2, 2))))


def update_cases(rng):
    for N, K, D in [*SIZES, (5, 1, 2)]:
        yield rng.normal(size=(N, D)) - 2, random_labels(rng, N, K), rng.normal(size=(K, D))
    yield rng.normal(3, 2, (3, 3)), rng.permutation(3), rng.normal(size=(3, 3))
    labels = 2 * random_labels(rng, 8, 2)
    yield Edge("empty", (rng.normal(size=(8, 2)), labels, rng.normal(size=(4, 2))))
    yield Edge("empty", (rng.normal(size=(1, 2)), np.array([1]), -rng.uniform(1, 3, (3, 2))))
    X, labels = whole_points(rng), np.array([0, 1, 1, 2, 2, 2])  # means with one and two zeros
    yield Edge("round", (X, labels, rng.uniform(1, 3, (3, 2))))
    yield Edge("round", (X, labels, np.zeros((4, 2))))
    yield Edge("many", (rng.normal(size=(12, 2)), rng.permutation(12), rng.normal(size=(12, 2))))


def fit_cases(rng):
    for K, D, max_iter in [(3, 2, 60), (4, 4, 2), (2, 1, 1), (6, 2, 1)]:
        X = rng.uniform(-5, 5, (60, D))
        yield X, X[np.argsort(X[:, 0])[:K]], max_iter  # a lopsided start, which takes a while
    yield rng.normal(size=(5, 2)), rng.normal(size=(1, 2)), 9
    groups = np.array([[-20.0, 5.0], [20.0, -5.0]])
    yield Edge("settled", (rng.normal(np.repeat(groups, 6, axis=0)), rng.normal(groups), 9))
    # On the way, an E step makes points trade clusters and leaves the sizes as they were.
    for points in (
        [[3, 1], [5, 1], [3, 9], [7, 9], [2, 2], [6, 8]],
        [[3, 8], [9, 5], [2, 2], [5, 8], [1, -2], [1, -8], [6, -6], [-8, 0]],
    ):
        X = rng.normal(points, 0.001)
        yield Edge("swap", (X, X[:2], 9))
    # Few labels change at each step, and any tolerance on J or on the prototypes stops too soon.
    X = np.linspace(1, 4, 30)[:, None] ** 2 * rng.uniform(0.9e-4, 1.1e-4)
    yield Edge("small", (X, X[:3], 20))
    yield X * 1e4, X[1::-1] * 1e4, 20  # labels only rise, as above they only fall
    X = np.array([[-10.0], [-6], [-4.5], [0], [4.5], [6], [10]]) * rng.uniform(1, 2)
    yield Edge("opposite", (X, X[::3], 9))
    X = np.linspace(1, 4, 110)[:, None] ** 2 * rng.uniform(1, 2)
    yield Edge("few", (X, X[[0, -1]], 20))


def stream_cases(rng):
    for N, K, D in [*SIZES, (2, 1, 2)]:
        counts = rng.permutation(K) + rng.integers(1, 3)
        yield rng.normal(0, 2, (3 * N, D)), rng.normal(size=(K, D)), counts
    yield rng.normal(size=(1, 3)), rng.normal(size=(2, 3)), np.array([2, 1])
    centres = rng.normal([[0], [-50], [0]], 1, (3, 2))  # no point comes to the second
    yield Edge("new", (rng.normal(0, 2, (12, 2)), centres, np.zeros(3, int)))
    X = whole_points(rng)
    yield Edge("new", (X, X[[0, 3]] + [[0, 0], [0.3, 0.7]], np.array([0, 2])))
    yield Edge("large", (rng.normal(0, 1e8, (9, 2)), rng.normal(0, 1e8, (6, 2)), np.arange(1, 7)))


def cluster_cases(rng):
    for N, K, D in SIZES:
        yield rng.normal(0, 2, (N, D)), random_labels(rng, N, K), K
    yield Edge("alone", (rng.normal(size=(8, 2)), np.append(random_labels(rng, 7, 2), 2), 3))


def move_cases(rng):
    yield from cluster_cases(rng)
    yield rng.normal(size=(2, 3)), np.zeros(2, int), 1
    yield Edge("round", (whole_points(rng), np.array([0, 1, 1, 0, 2, 2]), 3))


def medoid_cases(rng):
    # Many clusters, so that no wrong rule picks the right members by luck.
    for N, K in [(120, 15), (30, 3), (7, 1)]:
        V = rng.exponential(size=(N, N)) * (1 - np.eye(N))
        yield V, random_labels(rng, N, K), K
    yield Edge("tie", (distances(rng.normal(size=(6, 2))), random_labels(rng, 6, 3), 3))
    X = rng.normal([[1], [2], [3], [4], [100]], 0.05)  # squared costs would pick the fourth
    yield Edge("outlier", (distances(X), np.zeros(5, int), 1))
    V = rng.uniform(1, 2, (3, 3)) * [[0, 1, 9], [1, 0, 1], [4, 1, 0]]
    yield Edge("outsider", (V, np.array([1, 0, 1]), 2))
    V = rng.uniform(1, 1.2, (3, 3)) * [[9, 2, 4], [1, 1, 4], [1, 2, 4]]
    yield Edge("diagonal", (V, np.zeros(3, int), 1))
    yield Edge("large", (1e12 * distances(X), np.zeros(5, int), 1))


def silhouette_cases(rng):
    for case in cluster_cases(rng):
        if isinstance(case, Edge):
            yield Edge(case.kind, (distances(case.arguments[0]), *case.arguments[1:]))
        else:
            yield distances(case[0]), *case[1:]
    yield distances(rng.normal(0, 0.1, (5, 2))), random_labels(rng, 5, 2), 2
    V = 1e12 * distances(rng.normal(2 * np.eye(7), 0.1))
    yield Edge("large", (V, random_labels(rng, 7, 3), 3))


TASKS = {}

TASKS["assign"] = Task(
    assign_cases,
    [
        Mistake(
            "not-squared",
            "squared.min(axis=1)",
            "np.sqrt(squared.min(axis=1))",
            "These are distances. The distortion adds up their squares.",
            "거리를 그대로 반환했다. 뒤틀림 척도는 거리의 제곱을 더한 것이다.",
        ),
        Mistake(
            "mean-over-features",
            ".sum(axis=2)",
            ".mean(axis=2)",
            "A squared distance is the sum over the features, not their mean.",
            "제곱 거리는 특징에 대한 평균이 아니라 합이다.",
        ),
        Mistake(
            "square-of-sum",
            "((X[:, None] - centres) ** 2).sum(axis=2)",
            "(X[:, None] - centres).sum(axis=2) ** 2",
            "Square each feature's difference before you add them, or they can cancel.",
            "특징별 차이를 먼저 제곱하고 나서 더해야 한다. 그러지 않으면 차이끼리 상쇄된다.",
        ),
        Mistake(
            "last-in-a-tie",
            "squared.argmin(axis=1)",
            "len(centres) - 1 - squared[:, ::-1].argmin(axis=1)",
            "When two prototypes are equally near, take the one with the lower number.",
            "거리가 같은 원형이 둘이면 번호가 작은 쪽을 골라야 한다.",
        ),
        Mistake(
            "expanded-square",
            "((X[:, None] - centres) ** 2).sum(axis=2)",
            "(X**2).sum(1)[:, None] - 2 * X @ centres.T + (centres**2).sum(1)",
            "Far from the origin, xᵀx - 2xᵀμ + μᵀμ loses all its digits. Subtract first.",
            "원점에서 멀면 xᵀx - 2xᵀμ + μᵀμ의 유효 숫자가 모두 사라진다. 먼저 빼자.",
            only_on="offset",
        ),
        Mistake(
            "rounded",
            "squared.min(axis=1)",
            "squared.min(axis=1).round(6)",
            "The squared distances are rounded, so small ones lose their digits. Do not round.",
            "제곱 거리를 반올림해서 작은 값의 유효 숫자가 사라졌다. 반올림하지 말자.",
        ),
    ],
    [
        """
        pairs = [min((np.dot(x - c, x - c), k) for k, c in enumerate(centres)) for x in X]
        return np.array([k for _, k in pairs]), np.array([cost for cost, _ in pairs])
        """,
        """
        labels = np.argmin([np.linalg.norm(X - c, axis=1) for c in centres], axis=0)
        return labels, np.sum((X - centres[labels]) ** 2, axis=1)
        """,
    ],
    integers=[0],
)

TASKS["update_centres"] = Task(
    update_cases,
    [
        Mistake(
            "over-n",
            ".mean(axis=0)",
            ".sum(axis=0) / len(X)",
            "You divide by N. A cluster's mean is divided by its own size, N_k.",
            "N으로 나누었다. 집단의 평균은 그 집단의 크기 N_k로 나눈다.",
        ),
        Mistake(
            "no-axis",
            ".mean(axis=0)",
            ".mean()",
            "The mean runs over the features too, so all coordinates are equal. Use axis=0.",
            "특징에 대해서까지 평균을 내어 모든 좌표가 같아졌다. axis=0을 쓰자.",
        ),
        Mistake(
            "empty-lost",
            "centres.copy()",
            "np.zeros_like(centres)",
            "An empty cluster must keep its old prototype, even if it is the last cluster.",
            "빈 집단은 원래의 원형을 그대로 가져야 한다. 마지막 집단이 비었을 때도 마찬가지이다.",
        ),
        Mistake(
            "empty-mean",
            "np.unique(labels)",
            "range(len(centres))",
            "The mean of an empty cluster is NaN. Leave its prototype where it was.",
            "빈 집단의 평균은 NaN이 된다. 그 원형은 제자리에 두어야 한다.",
        ),
    ],
    [
        """
        r = np.eye(len(centres))[labels]
        counts = r.sum(axis=0)[:, None]
        return np.where(counts > 0, r.T @ X / np.maximum(counts, 1), centres)
        """,
        """
        rows = [X[labels == k].mean(0) if k in labels else c for k, c in enumerate(centres)]
        return np.array(rows)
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
            "The history must begin with J after the first E step, before any prototype moves.",
            "history의 첫 값은 원형이 움직이기 전, 첫 E 단계 직후의 J여야 한다.",
        ),
        Mistake(
            "no-end",
            "np.array(history)",
            "np.array(history[:-1])",
            "The history must end with J for the prototypes that you return.",
            "history의 마지막 값은 반환하는 원형들의 J여야 한다.",
        ),
        Mistake(
            "never-stops",
            "np.array_equal(labels, previous)",
            "False",
            "The loop always takes max_iter steps. Stop once an E step changes no label.",
            "언제나 max_iter번을 돈다. E 단계에서 레이블이 하나도 바뀌지 않으면 멈추어야 한다.",
        ),
        Mistake(
            "stops-at-once",
            "np.array_equal(labels, previous)",
            "True",
            "The loop stops after one M step. Keep the old labels apart from the new ones, and "
            "stop only if all of them agree.",
            "M 단계 한 번 만에 멈춘다. 이전 레이블을 새 레이블과 따로 보관하고, 모두 같을 때에만 "
            "멈추어야 한다.",
        ),
        Mistake(
            "one-step-late",
            "np.array_equal(labels, previous)",
            "history[-1] == history[-2]",
            "You wait until J or the prototypes repeat, which is one step late. Compare the "
            "labels.",
            "J나 원형이 되풀이될 때까지 기다리면 한 번 늦게 멈춘다. 레이블을 비교하자.",
        ),
        Mistake(
            "sizes-repeat",
            "np.array_equal(labels, previous)",
            "np.array_equal(np.sort(labels), np.sort(previous))",
            "The loop stops when the clusters keep their sizes, but points can trade places. "
            "Compare the labels point by point.",
            "집단의 크기가 그대로이면 멈추는데, 점들이 집단을 맞바꿀 수도 있다. 레이블을 점마다 "
            "비교하자.",
        ),
        Mistake(
            "changes-cancel",
            "np.array_equal(labels, previous)",
            "np.sum(labels - previous) == 0",
            "The loop stops when the labels keep their sum, but one can rise while another falls. "
            "Compare the labels point by point.",
            "레이블의 합이 그대로이면 멈추는데, 하나가 커지고 다른 하나가 작아질 수도 있다. "
            "레이블을 점마다 비교하자.",
        ),
        Mistake(
            "one-step-short",
            "range(max_iter)",
            "range(max_iter - 1)",
            "The loop stops one M step short of max_iter. The first E step does not count towards "
            "it.",
            "M 단계를 max_iter보다 한 번 덜 한다. 첫 E 단계는 횟수에 넣지 않는다.",
        ),
        Mistake(
            "reversed-test",
            "np.array_equal(labels, previous)",
            "not np.array_equal(labels, previous)",
            "The test is the wrong way round: the loop stops when a label changes, and goes on "
            "when none does.",
            "조건이 반대이다. 레이블이 바뀌면 멈추고, 하나도 바뀌지 않으면 계속 돈다.",
        ),
        Mistake(
            "compares-with-first",
            "    for _ in range(max_iter):\n        previous = labels\n",
            "    previous = labels\n    for _ in range(max_iter):\n",
            "You always compare with the labels of the first E step. Compare with those of the E "
            "step just before.",
            "언제나 첫 E 단계의 레이블과 비교한다. 바로 앞 E 단계의 레이블과 비교해야 한다.",
        ),
        Mistake(
            "labels-never-updated",
            "    for _ in range(max_iter):\n        previous = labels\n        centres = "
            "update_centres(X, labels",
            "    previous = labels\n    for _ in range(max_iter):\n        centres = "
            "update_centres(X, previous",
            "Every M step uses the labels of the first E step. Keep the new labels for the next "
            "step.",
            "모든 M 단계가 첫 E 단계의 레이블을 쓴다. 새 레이블을 저장해서 다음 단계에 써야 한다.",
        ),
    ],
    [
        """
        history, old = [], None
        while True:
            labels, costs = assign(X, centres)
            history.append(sum(costs))
            if list(labels) == old or len(history) > max_iter:
                return centres, history
            centres, old = update_centres(X, labels, centres), list(labels)
        """,
        """
        labels, before = assign(X, centres)
        new = update_centres(X, labels, centres)
        relabelled, after = assign(X, new)
        if max_iter == 1 or np.all(labels == relabelled):
            return new, [sum(before), sum(after)]
        last, rest = fit(X, new, max_iter - 1)
        return last, [sum(before), *rest]
        """,
    ],
    uses=["assign", "update_centres"],
)

TASKS["candidates"] = Task(
    start_cases,
    [
        Mistake(
            "chances-by-distance",
            "nearest / nearest.sum()",
            "nearest**0.5 / np.sum(nearest**0.5)",
            "The probabilities are proportional to the squared distance, not to the distance.",
            "확률은 거리가 아니라 제곱 거리에 비례한다.",
        ),
        Mistake(
            "last-prototype-only",
            "X[:, None] - centres",
            "X[:, None] - centres[-1:]",
            "You measure from the last prototype only. Use the nearest of all those chosen.",
            "마지막 원형까지의 거리만 쟀다. 지금까지 고른 원형 가운데 가장 가까운 것을 써야 한다.",
        ),
        Mistake(
            "only-itself",
            "np.minimum(nearest, between).sum(axis=1)",
            "nearest.sum() - nearest",
            "The new prototype helps its neighbours too: every point may switch to it.",
            "새 원형은 그 점뿐 아니라 이웃에게도 도움이 된다. 어느 점이든 새 원형으로 옮겨 갈 수 "
            "있다.",
        ),
        Mistake(
            "wrong-axis",
            "between).sum(axis=1)",
            "between).sum(axis=0)",
            "You sum over the candidates. For each candidate, sum over the points.",
            "후보에 대해 합했다. 후보마다 점에 대해 합해야 한다.",
        ),
        Mistake(
            "prototypes-skipped",
            "between).sum(axis=1)",
            "between).sum(axis=1) * (nearest > 0)",
            "A row that is already a prototype needs its entry of after too. Adding it leaves J "
            "as it is.",
            "이미 원형인 행에도 after의 값이 필요하다. 그 행을 더해도 J는 그대로이다.",
        ),
    ],
    [
        """
        def costs(prototypes):
            return np.min([np.sum((X - c) ** 2, axis=1) for c in prototypes], axis=0)
        return costs(centres) / sum(costs(centres)), [sum(costs([*centres, x])) for x in X]
        """,
        """
        now = np.linalg.norm(X - centres[:, None], axis=2).min(axis=0) ** 2
        saved = [np.clip(now - np.sum((X - x) ** 2, axis=1), 0, None).sum() for x in X]
        return now / now.sum(), now.sum() - saved
        """,
    ],
)

TASKS["absorb"] = Task(
    stream_cases,
    [
        Mistake(
            "old-count",
            "/ sizes[k]",
            "/ max(sizes[k] - 1, 1)",
            "The step uses the old count. The new mean is over one point more.",
            "새 점을 세기 전의 개수로 보폭을 구했다. 새 평균에는 점이 하나 더 들어 있다.",
        ),
        Mistake(
            "total-count",
            "/ sizes[k]",
            "/ sizes.sum()",
            "The step uses the count of all points. Each prototype has a count of its own.",
            "보폭에 전체 점의 수를 썼다. 점의 수는 원형마다 따로 센다.",
        ),
        Mistake(
            "stale-prototypes",
            "(x - moved) ** 2",
            "(x - centres) ** 2",
            "You assign the points by the starting prototypes. Each point must see the moves made "
            "before it.",
            "시작할 때의 원형으로 점을 배정했다. 각 점은 앞의 점들이 옮겨 놓은 원형과 비교해야 "
            "한다.",
        ),
        Mistake(
            "start-remembered",
            "counts.copy()",
            "np.maximum(counts, 1)",
            "A prototype with a count of 0 is the mean of no points: it jumps onto its first one.",
            "점의 수가 0인 원형에는 평균 낼 점이 아직 없으므로 첫 점의 위치로 곧장 가야 한다.",
        ),
        Mistake(
            "new-prototypes-skipped",
            "((x - moved) ** 2).sum(axis=1)",
            "np.where(sizes > 0, ((x - moved) ** 2).sum(axis=1), np.inf)",
            "A prototype with a count of 0 competes for each point like any other.",
            "점의 수가 0인 원형도 다른 원형과 똑같이 가장 가까운 원형의 후보가 된다.",
        ),
    ],
    [
        """
        centres, counts = list(centres), list(counts)
        for x in X:
            k = np.argmin([np.linalg.norm(x - c) for c in centres])
            centres[k] = (counts[k] * centres[k] + x) / (counts[k] + 1)
            counts[k] += 1
        return centres, counts
        """,
        """
        for x in X:
            r = np.eye(len(centres))[np.linalg.norm(centres - x, axis=1).argmin()]
            counts = counts + r
            centres = centres + (r / np.maximum(counts, 1))[:, None] * (x - centres)
        return centres, counts
        """,
    ],
)

TASKS["move_costs"] = Task(
    move_cases,
    [
        Mistake(
            "means-held-still",
            "joining - leaving[member]",
            "squared - squared[member]",
            "This is the change with the prototypes held still. Both means move with the point.",
            "원형을 고정했을 때의 변화량을 구했다. 점을 옮기면 두 평균이 함께 움직인다.",
        ),
        Mistake(
            "leaving-like-joining",
            "np.maximum(sizes - 1, 1)",
            "(sizes + 1)",
            "Leaving has a different factor from joining, as the old mean already includes the "
            "point. Let it join the other N_k - 1 points.",
            "옛 평균에는 그 점이 이미 들어 있으므로 나올 때의 계수는 들어갈 때와 다르다. 그 점이 "
            "나머지 N_k - 1개의 점에 합류한다고 생각해 보자.",
        ),
        Mistake(
            "sign",
            "0, changes)",
            "0, -changes)",
            "The sign is reversed. Return new minus old, so that a good move is negative.",
            "부호가 반대이다. 새 값에서 옛 값을 빼므로 좋은 이동은 음수이다.",
        ),
        Mistake(
            "staying-counts",
            "np.where(member, 0, changes)",
            "changes",
            "A point that stays in its own cluster changes nothing, so that entry is 0.",
            "자기 집단에 그대로 있으면 아무것도 변하지 않으므로 그 원소는 0이다.",
        ),
        Mistake(
            "alone",
            "np.maximum(sizes - 1, 1)",
            "(sizes - 1)",
            "A point alone in its cluster costs 0 there, so it saves nothing by leaving. Avoid "
            "0/0.",
            "집단에 혼자 있는 점은 비용이 0이므로 떠나도 줄어드는 것이 없다. 0/0을 피하자.",
        ),
    ],
    [
        """
        def J(z):
            return sum(np.sum(z == k) * X[z == k].var(axis=0).sum() for k in set(z))
        rows = np.arange(len(X))
        return [[J(np.where(rows == n, k, labels)) - J(labels) for k in range(K)] for n in rows]
        """,
        """
        joining = np.zeros((len(X), K))
        for n, k in np.ndindex(joining.shape):
            rest = X[(labels == k) & (np.arange(len(X)) != n)]
            if len(rest):
                joining[n, k] = np.sum((X[n] - rest.mean(0)) ** 2) / (1 + 1 / len(rest))
        return joining - np.take_along_axis(joining, labels[:, None], axis=1)
        """,
    ],
)

TASKS["update_medoids"] = Task(
    medoid_cases,
    [
        Mistake(
            "position-in-cluster",
            "members[totals.argmin()]",
            "totals.argmin()",
            "These are positions within each cluster. Turn them back into row numbers of V.",
            "집단 안에서의 순번을 반환했다. V의 행 번호로 되돌려야 한다.",
        ),
        Mistake(
            "wrong-axis",
            ".sum(axis=0)",
            ".sum(axis=1)",
            "V is not symmetric. The cost of medoid m is a sum down column m.",
            "V는 대칭이 아니다. 메도이드 m의 비용은 m번 열을 따라 더한 값이다.",
        ),
        Mistake(
            "all-items",
            "V[members][:, members]",
            "V[:, members]",
            "You add the costs of all items. A medoid represents only its own cluster.",
            "모든 항목의 비용을 더했다. 메도이드는 자기 집단만 대표한다.",
        ),
        Mistake(
            "squared",
            "V[members][:, members]",
            "(V**2)[members][:, members]",
            "V already holds the costs. Do not square them.",
            "V에 든 것이 이미 비용이다. 제곱하지 말자.",
        ),
        Mistake(
            "last-in-a-tie",
            "members[totals.argmin()]",
            "members[::-1][totals[::-1].argmin()]",
            "When two members have the same total cost, take the lower row number.",
            "총비용이 같은 구성원이 둘이면 행 번호가 작은 쪽을 골라야 한다.",
        ),
        Mistake(
            "any-item",
            "V[members][:, members].sum(axis=0)",
            "V[members].sum(axis=0)\n        members = np.arange(len(V))",
            "You choose among all the items. A medoid must be a member of its own cluster.",
            "모든 항목 가운데에서 골랐다. 메도이드는 그 집단의 구성원이어야 한다.",
        ),
        Mistake(
            "itself-left-out",
            ".sum(axis=0)",
            ".sum(axis=0) - V[members, members]",
            "A medoid represents itself too, so V[m, m] is part of its total cost.",
            "메도이드는 자기 자신도 대표하므로 V[m, m]도 총비용에 들어간다.",
        ),
    ],
    [
        """
        member = np.eye(K)[labels]
        return np.where(member, V.T @ member, np.inf).argmin(axis=0)
        """,
        """
        clusters = [[n for n, z in enumerate(labels) if z == k] for k in range(K)]
        return [min(rows, key=lambda m: sum(V[n, m] for n in rows)) for rows in clusters]
        """,
    ],
    integers=[0],
)

TASKS["silhouettes"] = Task(
    silhouette_cases,
    [
        Mistake(
            "counts-itself",
            "np.maximum(sizes[labels] - 1, 1)",
            "sizes[labels]",
            "The mean a includes the point's zero distance to itself. It has N_k - 1 fellow "
            "members.",
            "a를 구할 때 자기 자신까지의 거리 0도 평균에 넣었다. 나머지 구성원은 N_k - 1개이다.",
        ),
        Mistake(
            "all-outsiders",
            "np.where(member, np.inf, totals / sizes).min(axis=1)",
            "(V.sum(axis=1) - totals[member]) / (len(V) - sizes[labels])",
            "Your b averages over all other clusters together. Take one mean for each, and then "
            "the smallest.",
            "다른 집단을 모두 합쳐서 b를 구했다. 집단마다 평균을 구한 뒤 가장 작은 것을 골라야 "
            "한다.",
        ),
        Mistake(
            "own-cluster-in-b",
            "np.where(member, np.inf, totals / sizes)",
            "(totals / sizes)",
            "The point's own cluster must be left out when you look for b.",
            "b를 찾을 때에는 그 점이 속한 집단을 빼야 한다.",
        ),
        Mistake(
            "alone",
            "sizes[labels] > 1",
            "True",
            "A point alone in its cluster has silhouette 0, not 1.",
            "집단에 혼자 있는 점의 실루엣은 1이 아니라 0이다.",
        ),
        Mistake(
            "alone-undefined",
            "np.maximum(a, b), 0)",
            "np.maximum(a, b), np.nan)",
            "A point alone in its cluster has no a, which makes its silhouette NaN. Give it 0.",
            "집단에 혼자 있는 점은 a가 없어서 실루엣이 NaN이 된다. 그런 점에는 0을 주자.",
        ),
    ],
    [
        """
        s = np.zeros(len(V))
        for n, own in enumerate(labels):
            fellows = np.delete(V[n], n)[np.delete(labels, n) == own]
            if len(fellows):
                b = min(V[n, labels == k].mean() for k in range(K) if k != own)
                s[n] = (b - fellows.mean()) / max(b, fellows.mean())
        return s
        """,
        """
        means = np.array([V[labels == k].mean(axis=0) for k in range(K)])
        size, rows = np.bincount(labels)[labels], np.arange(len(V))
        a = means[labels, rows] * size / np.maximum(size - 1, 1)
        means[labels, rows] = np.inf
        ratio = a / means.min(axis=0)
        return (size > 1) * (1 - ratio) / np.maximum(ratio, 1)
        """,
    ],
)
