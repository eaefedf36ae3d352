"""The key to ``baum-welch``. Not for students."""

from dataclasses import replace

import numpy as np

from mixbook.assignments.inputs import random_responsibilities, random_weights
from mixbook.assignments.key import Edge, Mistake, Task

SIZES = [(30, 3), (4, 4), (9, 2), (2, 5), (1, 3), (5, 1)]  # N, K

KINDS = {
    "zeros": ("zeros that must stay exactly 0", "정확히 0으로 남아야 하는 0이 있는 입력"),
    "small": ("probabilities or counts near 1e-20", "1e-20 정도의 확률이나 횟수"),
    "low-rows": ("rows near -1000 beside rows near 0", "-1000 근처의 행과 0 근처의 행이 섞인 표"),
    "long": ("a long sequence", "긴 시계열"),
    "empty": ("a state with no counts in its row", "행에 횟수가 없는 상태"),
    "forbidden": ("forbidden moves", "금지된 전이"),
    "unused": ("allowed moves with no counts", "허용되지만 횟수가 없는 전이"),
    "never-left": ("a state with no counts for leaving", "떠난 횟수가 없는 상태"),
    "tie": ("two best paths", "최적 경로가 둘인 경우"),
    "u-is-zero": ("u = 0 beside a state of probability 0", "확률이 0인 상태가 있고 u = 0인 경우"),
    "cycle": ("a chain that cycles for ever", "끝없이 순환하는 연쇄"),
    "round": (
        "round numbers, such as exactly 0 or 1, and repeated values",
        "정확히 0이나 1처럼 딱 떨어지는 값과 되풀이되는 값",
    ),
    "near-boundary": ("a u very near a cumulative probability", "u가 누적 확률에 아주 가까운 경우"),
}


def random_transitions(rng, K):
    """Lean towards the next state round a ring, so that the matrix is far from its transpose."""
    return 0.7 * rng.dirichlet(np.ones(K), K) + 0.3 * np.roll(np.eye(K), 1, axis=1)


def random_model(rng, N, K, spread=1.0):
    return rng.normal(-3, spread, (N, K)), random_weights(rng, K), random_transitions(rng, K)


def one_way_model(rng, N, K):
    """Start in the last state and only ever stay or step down; the data favour state 0."""
    transitions = rng.uniform(0.2, 1, (K, K)) * (np.eye(K) + np.eye(K, k=-1))
    log_emissions = rng.normal(-3, 1, (N, K))
    log_emissions[:2, 0] += 35
    return log_emissions - 10, np.eye(K)[-1], transitions / transitions.sum(axis=1, keepdims=True)


def walled_off_model(rng):
    """State 0 cannot be reached, but the data favour it by about exp(695).

    That outweighs 1e-300 put in place of a zero, yet its inverse does not underflow.
    """
    _, initial, transitions = random_model(rng, 1, 3)
    log_emissions = rng.normal([0, -695 / 15, -695 / 15], 0.1, (15, 3))
    initial[0] = transitions[1:, 0] = transitions[0, 1:] = 0
    return log_emissions, initial / initial.sum(), transitions / transitions.sum(axis=1)[:, None]


def overturned_model(rng):
    """State 0 is all but ruled out at the first step, and then turns out to be right."""
    log_emissions = rng.normal(-3, 0.5, (4, 2)) - [[44, 0], [0, 40], [0, 40], [0, 0]]
    stay = rng.uniform(0.6, 0.9)
    return log_emissions, np.full(2, 0.5), np.array([[stay, 1 - stay], [0, 1]])


def filtered_from(log_emissions, initial, transitions):
    rows = []
    for emission in np.exp(log_emissions):
        joint = emission * (rows[-1] @ transitions if rows else initial)
        rows.append(joint / joint.sum())
    return np.array(rows), transitions


def unlikely_model(rng):
    """Starting in state 0 and moving to it have probability 1e-20, but the data make up for it."""
    log_emissions = rng.normal([0, -46], 0.3, (3, 2))
    return log_emissions, np.array([1e-20, 1]), np.array([[1e-20, 1], [1e-20, 1]])


def forward_cases(rng):
    for N, K in SIZES:
        yield random_model(rng, N, K)
    yield Edge("zeros", one_way_model(rng, 7, 4))
    yield Edge("zeros", walled_off_model(rng))
    yield Edge("small", unlikely_model(rng))
    log_emissions, *chain = random_model(rng, 12, 3)
    yield Edge("low-rows", (log_emissions - 1000 * (np.arange(12) % 2)[:, None], *chain))
    log_emissions, *chain = random_model(rng, 500, 8, spread=4)
    yield Edge("long", (log_emissions - 5, *chain))  # low enough for the likelihood to round to 0
    _, *chain = random_model(rng, 4, 3)
    yield Edge("round", (np.array([[0.0, 0, 0], [0, -1, 1], [0, -1, 1], [0, 2, -3]]), *chain))


def smooth_cases(rng):
    for N, K in SIZES:
        yield filtered_from(*random_model(rng, N, K))
    yield Edge("zeros", filtered_from(*one_way_model(rng, 7, 4)))
    yield Edge("small", filtered_from(*overturned_model(rng)))


def chain_cases(rng):
    def case(R, K):
        counts = rng.gamma(2, 1, (R, K, K)) * rng.uniform(1, 20, (R, 1, 1))
        return random_responsibilities(rng, R, K), counts, random_transitions(rng, K)

    for R, K in [(4, 3), (3, 3), (1, 2), (2, 1)]:
        yield case(R, K)
    for sequences in (0, slice(None)):
        firsts, counts, transitions = case(2, 4)
        counts[sequences, rng.integers(4)] = 0
        yield Edge("empty", (firsts, counts, transitions))
    firsts, counts, transitions = case(2, 3)
    counts[:, rng.integers(3)] = rng.uniform(1e-20, 5e-20, (2, 3))
    yield Edge("small", (firsts, counts, transitions))
    firsts, counts, transitions = case(2, 3)
    counts[:, 0, 1] = firsts[:, 2] = 0
    yield Edge("zeros", (firsts / firsts.sum(axis=1, keepdims=True), counts, transitions))


def tied_cases(rng):
    def random_counts(K):
        return rng.gamma(2, 1, (K, K)) * rng.uniform(1, 20, (K, 1))

    for K in (3, 2, 5):
        yield random_counts(K), np.full((K, K), True)
    ring = sum(np.roll(np.eye(4), step, axis=1) for step in range(3)) > 0
    yield Edge("forbidden", (random_counts(4) * ring, ring))
    yield Edge("unused", (random_counts(4) * ring * (1 - np.eye(4)), np.full((4, 4), True)))
    counts, (never_left, never_seen, *_) = random_counts(4) * ring, rng.permutation(4)
    counts[never_left] *= np.eye(4)[never_left]
    counts[never_seen] = 0
    yield Edge("never-left", (counts, ring))
    yield Edge("never-left", (np.diag(rng.integers(1, 9, 2)).astype(float), np.full((2, 2), True)))
    counts = random_counts(3)
    counts[rng.integers(3)] = rng.permutation([1e-20, 3e-20, 8e-20])
    yield Edge("small", (counts, np.full((3, 3), True)))
    yield Edge("small", (1e-20 * random_counts(2), np.full((2, 2), True)))


def rival_cases(rng):
    yield from forward_cases(rng)
    yield Edge("tie", (np.full((4, 2), rng.normal()), np.full(2, 0.5), 1 - np.eye(2)))
    yield Edge("zeros", (np.zeros((2, 3)), random_weights(rng, 3), np.eye(3)[[2, 1, 1]]))


def path_cases(rng):
    # A wrong probability shows only when it moves a boundary past u, so the first path is long.
    for N, K in [(150, 4), *SIZES]:
        yield *filtered_from(*random_model(rng, N, K)), rng.random(N)
    yield Edge("zeros", (*filtered_from(*one_way_model(rng, 7, 4)), rng.random(7)))
    filtered, transitions = filtered_from(*overturned_model(rng))
    # In both orders, since a draw that finds no state falls back on the first or the last.
    for order in ([0, 1], [1, 0]):
        yield Edge("small", (filtered[:, order], transitions[order][:, order], rng.random(4)))
    yield Edge("u-is-zero", (*filtered_from(*one_way_model(rng, 3, 4)), np.zeros(3)))
    filtered = random_weights(rng, 2)[None]
    for side in (-2e-5, 2e-5):
        yield Edge("near-boundary", (filtered, random_transitions(rng, 2), filtered[:, 0] + side))


def forecast_cases(rng):
    for H, K in [(6, 3), (4, 4), (1, 2), (2, 2), (3, 1)]:
        states = rng.normal(0, 4, K), rng.uniform(0.5, 4, K)
        yield random_weights(rng, K), random_transitions(rng, K), *states, H
    cycle = np.roll(np.eye(3), 1, axis=1)
    states = rng.normal(0, 4, 3), rng.uniform(0.5, 4, 3)
    yield Edge("cycle", (random_weights(rng, 3), cycle, *states, 40))
    yield Edge("round", (np.eye(3)[0], cycle, np.array([0.0, 4, 4]), np.array([1.0, 1, 2]), 3))


# A small number in place of a zero is within the tolerance, so the views point it out.
def impossible(log_emissions, initial, transitions):
    reached = [initial > 0]
    for _ in log_emissions[1:]:
        reached.append(reached[-1] @ transitions > 0)
    return ~np.array(reached)


def forward_view(result, *model):
    return *result, result[0][impossible(*model)] == 0


def smooth_view(result, filtered, transitions):
    return *result, result[0][filtered == 0] == 0, result[1][transitions == 0] == 0


def chain_view(result, firsts, counts, transitions):
    made = counts.any(axis=0)
    unused = ~made & made.any(axis=1, keepdims=True)
    return *result, result[0][~firsts.any(axis=0)] == 0, result[1][unused] == 0


def tied_view(result, counts, allowed):
    return result, result[~allowed] == 0


def rival_view(result, *model):
    return result, result[impossible(*model)] == 0


BACKWARD_HALF = """np.max(log_moves + log_emissions[n + 1] + to_go[n + 1], axis=1)
    through = so_far + to_go
    return np.exp(through - through.max(axis=1, keepdims=True))"""


def with_each_denominator(*mistakes):
    """Repeat each mistake for each way of scoring the best path, as only right work agrees."""
    for mistake in mistakes:
        yield mistake
        wrong = BACKWARD_HALF.replace(mistake.old, mistake.new)
        for name, best in [("viterbi", "so_far[-1].max()"), ("overall", "through.max()")]:
            new = wrong.replace("through.max(axis=1, keepdims=True)", best)
            yield replace(mistake, name=f"{mistake.name}-{name}", old=BACKWARD_HALF, new=new)


TASKS = {}

TASKS["forward"] = Task(
    forward_cases,
    [
        Mistake(
            "transposed",
            "filtered[n] @ transitions",
            "transitions @ filtered[n]",
            "The transition matrix is used the wrong way round. The prediction for state k sums "
            "over the states that lead to it, which is down column k.",
            "전이 행렬의 방향이 반대이다. 상태 k의 예측 확률은 k로 들어오는 상태들에 대한 합이므로 "
            "k번 열을 따라 더해야 한다.",
        ),
        Mistake(
            "moves-first",
            "predicted = initial",
            "predicted = initial @ transitions",
            "The chain moves before the first observation. The first prediction is initial itself.",
            "첫 관측 전에 전이를 한 번 했다. 첫 시점의 예측 확률은 initial 그대로이다.",
        ),
        Mistake(
            "shift-lost",
            "np.log(scales) + tops",
            "np.log(scales)",
            "The constant taken out of a row cancels in the probabilities, but not in ln c. Add "
            "it back.",
            "행에서 빼낸 상수는 확률에서는 약분되지만 ln c에서는 그렇지 않다. 다시 더해 주자.",
        ),
        Mistake(
            "running-total",
            "np.log(scales) + tops",
            "np.cumsum(np.log(scales) + tops)",
            "These are the log-likelihoods of all the data so far. Each ln c is one step's share.",
            "그 시점까지의 로그 가능도를 반환했다. ln c는 그중 한 시점의 몫이다.",
        ),
        Mistake(
            "padded",
            "joint.sum()",
            "joint.sum() + 1e-12",
            "It fails when the data favour a state that the chain rules out. Keep zeros exact, and "
            "add nothing to c, which can then be tiny.",
            "연쇄가 허용하지 않는 상태를 데이터가 가리킬 때 틀린다. 0은 그대로 두고, 이때 아주 "
            "작아지는 c에도 아무것도 더하지 말자.",
        ),
        Mistake(
            "underflow",
            "log_emissions.max(axis=1)",
            "np.zeros(len(log_emissions))",
            "A row near -1000 rounds to 0. Take each row's own maximum out before you "
            "exponentiate.",
            "-1000 근처의 행이 0으로 반올림된다. 지수를 취하기 전에 행마다 그 행의 최댓값을 빼자.",
        ),
    ],
    [
        """
        with np.errstate(divide="ignore"):
            logs, log_A = [np.log(initial) + log_emissions[0]], np.log(transitions)
        for row in log_emissions[1:]:
            logs.append(row + np.logaddexp.reduce(logs[-1] + log_A.T, axis=1))
        totals = np.logaddexp.reduce(logs, axis=1)
        return np.exp(logs - totals[:, None]), np.diff(totals, prepend=0)
        """,
        """
        from math import exp, log
        rows, log_c, prior, columns = [], [], initial.tolist(), transitions.T.tolist()
        for row in log_emissions.tolist():
            terms = [p * exp(value - row[0]) for p, value in zip(prior, row)]
            rows.append([term / sum(terms) for term in terms])
            log_c.append(row[0] + log(sum(terms)))
            prior = [sum(p * a for p, a in zip(rows[-1], column)) for column in columns]
        return np.array(rows), np.array(log_c)
        """,
    ],
    view=forward_view,
)

TASKS["smooth"] = Task(
    smooth_cases,
    [
        Mistake(
            "transposed",
            "* transitions",
            "* transitions.T",
            "The transition matrix is transposed. The pass runs backwards, but the move is still "
            "from the earlier state, the row, to the later one, the column.",
            "전이 행렬이 전치되었다. 계산은 거꾸로 진행해도 전이는 여전히 앞 상태(행)에서 뒤 "
            "상태(열)로 일어난다.",
        ),
        Mistake(
            "one-step-of-hindsight",
            "resp[n + 1]",
            "filtered[n + 1]",
            "You look only one step ahead. Work from the last step back, and use the next step's "
            "smoothed probabilities, not its filtered ones, so that the whole future is passed on.",
            "한 시점 뒤까지만 반영했다. 마지막 시점부터 거꾸로 가면서 다음 시점의 필터링 확률이 "
            "아니라 평활 확률을 곱해야 그 뒤의 관측이 모두 전달된다.",
        ),
        Mistake(
            "independent-neighbours",
            "counts += pairs",
            "counts += np.outer(resp[n], resp[n + 1])",
            "Neighbouring states are not independent, so a pair's probability is not the product "
            "of two responsibilities.",
            "이웃한 상태는 독립이 아니므로 쌍의 확률은 두 책임값의 곱이 아니다.",
        ),
        Mistake(
            "first-step-missed",
            "- 2, -1, -1)",
            "- 2, 0, -1)",
            "The loop stops before row 0. A sequence of N steps has N - 1 moves, and the counts "
            "must add up to that.",
            "반복문이 0번 행에 이르기 전에 끝난다. 길이가 N인 시계열에는 전이가 N - 1번 있고, 전이 "
            "횟수의 합도 그와 같아야 한다.",
        ),
        Mistake(
            "zero-over-zero",
            "np.where(predicted > 0, predicted, 1)",
            "predicted",
            "A state that cannot be reached gives 0/0. Make the pairs that end in it 0.",
            "도달할 수 없는 상태에서 0/0이 나온다. 그 상태로 끝나는 쌍은 0으로 두자.",
        ),
        Mistake(
            "small-is-not-zero",
            "np.where(predicted > 0, predicted, 1)",
            "(predicted + 1e-16)",
            "It fails when later data prove a very unlikely state right. Add nothing to the "
            "denominator, and treat it as 0 only if it is exactly 0.",
            "확률이 아주 작던 상태가 뒤의 데이터로 옳다고 밝혀질 때 틀린다. 분모에 아무것도 더하지 "
            "말고, 정확히 0일 때만 0으로 다루자.",
        ),
    ],
    [
        """
        predicted = filtered[:-1] @ transitions
        ratios = np.divide(
            filtered[1:], predicted, out=np.zeros_like(predicted), where=predicted > 0
        )
        beta = np.ones_like(filtered)
        for n in reversed(range(len(ratios))):
            beta[n] = transitions @ (ratios[n] * beta[n + 1])
        return filtered * beta, transitions * (filtered[:-1].T @ (ratios * beta[1:]))
        """,
        """
        N, K = filtered.shape
        gamma, moves = np.zeros((N, K)), np.zeros((K, K))
        gamma[-1] = filtered[-1]
        for n in range(N - 1, 0, -1):
            for k in np.flatnonzero(gamma[n]):
                origins = filtered[n - 1] * transitions[:, k]
                flow = gamma[n, k] * origins / origins.sum()
                gamma[n - 1] += flow
                moves[:, k] += flow
        return gamma, moves
        """,
    ],
    view=smooth_view,
)

TASKS["chain_m_step"] = Task(
    chain_cases,
    [
        Mistake(
            "average-of-estimates",
            "counts.sum(axis=0)",
            "(counts / counts.sum(axis=2, keepdims=True)).sum(axis=0)",
            "You average each sequence's own estimate, so a short one counts as much as a long "
            "one. Add the counts first, and divide once.",
            "시계열마다 따로 추정해 평균했으므로 짧은 것과 긴 것의 비중이 같아진다. 횟수를 "
            "먼저 더하고 한 번만 나누자.",
        ),
        Mistake(
            "columns",
            "rows.sum(axis=1, keepdims=True)",
            "rows.sum(axis=0)",
            "Your columns add up to 1. It is the moves out of a state, its row, that must.",
            "열의 합이 1이 되었다. 합이 1이어야 하는 것은 한 상태에서 나가는 전이, 곧 행이다.",
        ),
        Mistake(
            "totals-along-the-row",
            "rows.sum(axis=1, keepdims=True)",
            "rows.sum(axis=1)",
            "Entry (j, k) is divided by the total of row k instead of row j. Keep the totals as a "
            "column, with keepdims=True.",
            "(j, k) 원소를 j번 행이 아니라 k번 행의 합으로 나누었다. keepdims=True로 합을 열 "
            "모양으로 유지하자.",
        ),
        Mistake(
            "one-beginning",
            "firsts.mean(axis=0)",
            "firsts[0]",
            "Only one sequence informs the initial probabilities. Every sequence has a first step.",
            "초기 확률을 시계열 하나로만 구했다. 첫 시점은 시계열마다 하나씩 있다.",
        ),
        Mistake(
            "empty-row",
            "np.where(pooled.any(axis=1, keepdims=True), pooled, transitions)",
            "pooled",
            "Keep a state's old row if, and only if, it has no counts in any of the sequences.",
            "이전의 행은 모든 시계열에서 횟수가 없는 상태에 한하여 그대로 둔다.",
        ),
        Mistake(
            "small-is-not-empty",
            "pooled.any(axis=1, keepdims=True)",
            "pooled.sum(axis=1, keepdims=True) > 1e-8",
            "Tiny counts still have proportions. Add nothing to them, and treat a row as empty "
            "only if its total is exactly 0.",
            "횟수가 아주 작아도 비율은 정해진다. 아무것도 더하지 말고, 합이 정확히 0인 행만 빈 "
            "행으로 다루자.",
        ),
    ],
    [
        """
        new = transitions.copy()
        for j in range(len(new)):
            row = sum(table[j] for table in counts)
            if row.sum() > 0:
                new[j] = row / row.sum()
        return sum(firsts) / len(firsts), new
        """,
        """
        totals = np.einsum("sjk->j", counts)[:, None]
        shares = np.divide(counts, totals, out=np.zeros_like(counts), where=totals > 0)
        return firsts.sum(0) / firsts.sum(), shares.sum(0) + (totals == 0) * transitions
        """,
    ],
    view=chain_view,
)

TASKS["tied_transitions"] = Task(
    tied_cases,
    [
        Mistake(
            "plain-average",
            "np.trace(counts) / counts.sum()",
            "np.mean(np.diag(counts) / counts.sum(axis=1))",
            "This is the plain average of the states' own probabilities of staying. A state that "
            "is visited more must count for more. What multiplies ln ρ, and what ln(1 - ρ)?",
            "상태별로 구한 머무를 확률의 단순 평균이다. 자주 나온 상태가 더 크게 반영되어야 한다. "
            "ln ρ와 ln(1 - ρ)에는 각각 무엇이 곱해지는가?",
        ),
        Mistake(
            "stays-among-the-exits",
            "exits / exits.sum(axis=1, keepdims=True)",
            "exits / counts.sum(axis=1, keepdims=True)",
            "Your rows do not add up to 1. B is conditional on leaving, so its denominator must "
            "not count the stays.",
            "행의 합이 1이 아니다. B는 떠난다는 조건 아래의 확률이므로 분모에 머문 횟수를 넣으면 "
            "안 된다.",
        ),
        Mistake(
            "even-exits",
            "exits = counts * (1 - same)",
            "exits = allowed * (1 - same)",
            "The ways out are equally probable only for a state that was never left. For the "
            "others, the counts decide.",
            "나가는 길의 확률을 똑같이 두는 것은 한 번도 떠나지 않은 상태뿐이다. 나머지는 횟수로 "
            "정한다.",
        ),
        Mistake(
            "forbidden-exit",
            "allowed * (1 - same)",
            "1 - same",
            "A state with no counts for leaving, even if it has some for staying, shares 1 - ρ "
            "equally among the other states that it is allowed to reach.",
            "떠난 횟수가 없는 상태는 머문 횟수가 있든 없든, 갈 수 있는 다른 상태들에만 1 - ρ를 "
            "똑같이 나누어 준다.",
        ),
        Mistake(
            "small-is-not-empty",
            "exits.any(axis=1, keepdims=True)",
            "exits.sum(axis=1, keepdims=True) > 1e-8",
            "Tiny counts still have proportions. Add nothing to them, and share equally only if a "
            "state's counts for leaving are exactly 0.",
            "횟수가 아주 작아도 비율은 정해진다. 아무것도 더하지 말고, 떠난 횟수가 정확히 0일 때만 "
            "똑같이 나누자.",
        ),
    ],
    [
        """
        K = len(counts)
        rho = sum(counts[j, j] for j in range(K)) / counts.sum()
        A = rho * np.eye(K)
        for j in range(K):
            ways = [k for k in range(K) if k != j and allowed[j, k]]
            left = counts[j, ways].sum()
            A[j, ways] = (1 - rho) * (counts[j, ways] / left if left else 1 / len(ways))
        return A
        """,
        """
        K = len(counts)
        off = ~np.eye(K, dtype=bool)
        moves, ways = counts[off].reshape(K, K - 1), allowed[off].reshape(K, K - 1)
        leave = moves.sum() / counts.sum()
        moves = moves + ways * (moves.sum(1) == 0)[:, None]
        A = np.full((K, K), 1 - leave)
        A[off] = (leave * moves / moves.sum(1)[:, None]).ravel()
        return A
        """,
    ],
    view=tied_view,
)

TASKS["best_through"] = Task(
    rival_cases,
    [
        Mistake(
            "no-way-on",
            "so_far + to_go",
            "so_far",
            "These compare only the best ways of arriving. A path must also go on to the last "
            "step, and the best way on differs from state to state.",
            "도착하는 길만 비교했다. 경로는 거기서 마지막 시점까지 이어져야 하고, 가장 좋은 길은 "
            "상태마다 다르다.",
        ),
        *with_each_denominator(
            Mistake(
                "emission-twice",
                "so_far + to_go",
                "so_far + to_go + log_emissions",
                "The emission at step n is in both halves of the path. Count it once.",
                "시점 n의 방출 밀도가 경로의 앞뒤 양쪽에 들어갔다. 한 번만 넣어야 한다.",
            ),
            Mistake(
                "emission-out-of-step",
                "log_emissions[n + 1]",
                "log_emissions[n]",
                "Going on from step n, the chain moves and then emits observation n + 1, not n.",
                "시점 n에서 전이한 뒤에 방출되는 것은 시점 n이 아니라 n + 1의 관측값이다.",
            ),
            Mistake(
                "transposed-backwards",
                "np.max(log_moves +",
                "np.max(log_moves.T +",
                "The backward recursion has the matrix transposed. Row j holds the ways on from j.",
                "후향 점화식에서 전이 행렬이 전치되었다. 상태 j에서 나가는 길은 j번 행에 있다.",
            ),
            Mistake(
                "sum-for-maximum",
                "np.max(log_moves +",
                "np.logaddexp.reduce(log_moves +",
                "The backward recursion adds up all the ways on. Keep only the best.",
                "후향 점화식에서 나가는 길을 모두 더했다. 가장 좋은 길 하나만 남겨야 한다.",
            ),
        ),
        Mistake(
            "logarithms-returned",
            "np.exp(through - through.max(axis=1, keepdims=True))",
            "through - through.max(axis=1, keepdims=True)",
            "These are the logarithms of the ratios. Exponentiate them at the end.",
            "비의 로그를 반환했다. 마지막에 지수를 취하자.",
        ),
        Mistake(
            "rows-add-to-one",
            "through.max(axis=1, keepdims=True)",
            "np.logaddexp.reduce(through, axis=1, keepdims=True)",
            "Your rows add up to 1. Divide by the best path, so that each row's largest is 1.",
            "행의 합이 1이 되었다. 최적 경로의 값으로 나누어 행의 최댓값이 1이 되게 하자.",
        ),
        Mistake(
            "no-initial",
            "    so_far[0] += log_initial\n",
            "",
            "The first step's scores leave out the initial probabilities.",
            "첫 시점의 점수에 초기 확률이 빠졌다.",
        ),
        Mistake(
            "padded",
            "np.log(initial), np.log(transitions)",
            "np.log(initial + 1e-300), np.log(transitions + 1e-300)",
            "It fails when the chain holds zeros. Strong evidence can outweigh any small number "
            "put in their place, so let their logarithms be -inf.",
            "연쇄에 0이 있을 때 틀린다. 0을 작은 수로 바꾸면 강한 증거가 그것을 이길 수 있으므로 "
            "로그를 -inf 그대로 두자.",
        ),
        Mistake(
            "underflow",
            "np.exp(through - through.max(axis=1, keepdims=True))",
            "np.exp(through) / np.exp(through.max())",
            "The paths' densities round to 0. Stay in logarithms, and subtract the best path's "
            "before you exponentiate.",
            "경로의 밀도가 0으로 반올림된다. 로그로 계산하고, 최적 경로의 값을 뺀 다음에 지수를 "
            "취하자.",
        ),
    ],
    [
        """
        b = np.exp(log_emissions - log_emissions.max(axis=1, keepdims=True))
        before, after = [initial * b[0]], [np.ones(len(initial))]
        for early, late in zip(b[1:], b[:0:-1]):
            before.append(early * (before[-1] * transitions.T).max(axis=1) / before[-1].max())
            after.append((transitions * late * after[-1]).max(axis=1) / after[-1].max())
        both = np.multiply(before, after[::-1])
        return both / both.max(axis=1)[:, None]
        """,
        """
        with np.errstate(divide="ignore"):
            arriving, log_A = [np.log(initial)], np.log(transitions)
        leaving = [log_emissions[-1]]
        for early, late in zip(log_emissions[:-1], log_emissions[-2::-1]):
            arriving.append((arriving[-1] + early + log_A.T).max(axis=1))
            leaving.append(late + (log_A + leaving[-1]).max(axis=1))
        return np.exp(np.add(arriving, leaving[::-1]) - max(arriving[0] + leaving[-1]))
        """,
    ],
    view=rival_view,
)

TASKS["sample_path"] = Task(
    path_cases,
    [
        Mistake(
            "independent-draws",
            "filtered[n] * onward",
            "filtered[n]",
            "Each state is drawn from its filtered row alone. It must also depend on the state "
            "that you have just drawn for the next step.",
            "각 상태를 필터링 확률만으로 뽑았다. 방금 뽑은 다음 시점의 상태도 반영해야 한다.",
        ),
        Mistake(
            "transposed",
            "transitions[:, path[n]]",
            "transitions[path[n]]",
            "You need the probability of moving into the state just drawn: its column, not its "
            "row.",
            "방금 뽑은 상태로 들어오는 확률이 필요하다. 그 상태의 행이 아니라 열을 써야 한다.",
        ),
        Mistake(
            "not-normalised",
            "weights / weights.sum()",
            "weights",
            "The products do not add up to 1. Divide by their sum before you compare with u.",
            "곱한 값들은 합이 1이 아니다. u와 비교하기 전에 그 합으로 나누자.",
        ),
        Mistake(
            "not-normalised-so-none-found",
            "weights / weights.sum())\n        path[n] = np.sum(cumulative[:-1] <= u[n])",
            "weights)\n        path[n] = np.argmax(cumulative > u[n])",
            "The products do not add up to 1, so often no state passes u and you get state 0. "
            "Divide by their sum first.",
            "곱한 값들은 합이 1이 아니어서, 누적 확률이 끝내 u를 넘지 못하면 상태 0이 뽑힌다. 먼저 "
            "그 합으로 나누자.",
        ),
        Mistake(
            "numbers-in-drawing-order",
            "u[n]",
            "u[-1 - n]",
            "The entries of u go with the rows, not with the order of drawing. The last state, "
            "drawn first, uses the last entry.",
            "u의 원소는 뽑는 순서가 아니라 행에 대응한다. 맨 먼저 뽑는 마지막 상태에는 마지막 "
            "원소를 쓴다.",
        ),
        Mistake(
            "on-the-boundary",
            "<= u",
            "< u",
            "At u = 0 you draw a state of probability 0. The cumulative probability must be "
            "strictly greater than u.",
            "u = 0일 때 확률이 0인 상태를 뽑는다. 누적 확률이 u와 같아서는 안 되고 더 커야 한다.",
        ),
        Mistake(
            "padded",
            "weights.sum()",
            "(weights.sum() + 1e-12)",
            "It fails when all the products are tiny. Divide by their exact sum, adding nothing.",
            "곱한 값이 모두 아주 작을 때 틀린다. 아무것도 더하지 말고 그 합으로 그대로 나누자.",
        ),
    ],
    [
        """
        states = []
        for row, value in zip(filtered[::-1], u[::-1]):
            totals = np.cumsum(row * transitions[:, states[-1]] if states else row)
            states.append(np.searchsorted(totals, value * totals[-1], side="right"))
        return np.array(states[::-1])
        """,
        """
        totals = np.cumsum(filtered[:, :, None] * transitions, axis=1)
        choices = (totals > u[:, None, None] * totals[:, -1:]).argmax(axis=1)
        z = np.full(len(u), np.argmax(filtered[-1].cumsum() > u[-1]))
        for n in range(len(u) - 2, -1, -1):
            z[n] = choices[n, z[n + 1]]
        return z
        """,
    ],
    integers=[0],
)

TASKS["forecast"] = Task(
    forecast_cases,
    [
        Mistake(
            "starts-now",
            "range(1, H + 1)",
            "range(H)",
            "Your first forecast is for the present step. The chain moves once before the next "
            "observation.",
            "첫 예보가 현재 시점에 대한 것이다. 다음 관측 전에 전이가 한 번 일어난다.",
        ),
        Mistake(
            "transposed",
            "matrix_power(transitions, h)",
            "matrix_power(transitions.T, h)",
            "The transition matrix is used the wrong way round. Check that the probabilities of "
            "the states still add up to 1 after a step.",
            "전이 행렬의 방향이 반대이다. 한 번 전이한 뒤에도 상태 확률의 합이 1인지 확인하자.",
        ),
        Mistake(
            "entrywise-power",
            "np.linalg.matrix_power(transitions, h)",
            "transitions**h",
            "** raises each entry to a power. Several moves need a product of matrices.",
            "**는 원소별 거듭제곱이다. 여러 번의 전이에는 행렬의 곱이 필요하다.",
        ),
        Mistake(
            "within-states-only",
            "variances + between",
            "variances",
            "This is the average variance within a state. The states' means differ too, and you "
            "do not know which will apply.",
            "상태 안의 분산만 평균했다. 상태마다 평균도 다르고, 어느 상태가 될지는 모른다.",
        ),
        Mistake(
            "no-axis",
            "** 2, axis=1)",
            "** 2)",
            "The spread of the means is added up over all H steps. Sum over the states only.",
            "평균들이 퍼진 정도를 H개의 시점 전체에 대해 더했다. 상태에 대해서만 더하자.",
        ),
        Mistake(
            "variances-squared",
            "ahead @ variances",
            "ahead @ variances**2",
            "You square the variances. The argument already holds σ², not σ.",
            "분산을 다시 제곱했다. variances에는 σ가 아니라 σ²이 들어 있다.",
        ),
        Mistake(
            "most-probable-state",
            "last @",
            "np.eye(len(last))[last.argmax()] @",
            "You start from the most probable state as if it were certain. Start from all of last.",
            "확률이 가장 큰 상태를 확실한 것처럼 놓고 출발했다. last의 분포 전체에서 출발하자.",
        ),
    ],
    [
        """
        moments, rows = np.column_stack([means, variances + means**2]), []
        for _ in range(H):
            moments = transitions @ moments
            rows.append(last @ moments)
        first, second = np.transpose(rows)
        return first, second - first**2
        """,
        """
        p, gaps = last, np.subtract.outer(means, means) ** 2
        mean, variance = np.zeros(H), np.zeros(H)
        for h in range(H):
            p = transitions.T @ p
            mean[h], variance[h] = p @ means, p @ variances + p @ gaps @ p / 2
        return mean, variance
        """,
    ],
)
