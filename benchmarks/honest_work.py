"""Made-up honest answers in students' styles, written by a model, for measuring similarity.

Each answer is drawn from its templates, in which «a¦b» is either a or b. Earlier choices are the
more usual ones. Only the texts matter: they are compared, and never run.
"""

# ruff: noqa: E501
import random
import re

CHOICE = re.compile("«([^«»]*)»")
SQUARED = (
    "«np.sum((P - Q) ** 2)¦((P - Q) ** 2).sum()¦np.linalg.norm(P - Q) ** 2¦np.dot(P - Q, P - Q)"
    "¦np.square(P - Q).sum()¦sum((a - b) ** 2 for a, b in zip(P, Q))»"
)
POINTS = "«X.shape[0]¦len(X)»"
CLUSTERS = "«centres.shape[0]¦len(centres)»"
COPY = (
    "«centres.copy()¦np.array(centres, dtype=float)¦centres.astype(float).copy()¦np.copy(centres)»"
)
MEMBERS = "«np.where(labels == k)[0]¦np.flatnonzero(labels == k)¦np.arange(len(V))[labels == k]»"


def _squared(first: str, second: str) -> str:
    return SQUARED.replace("P", first).replace("Q", second)


CODE = {
    "line_1": [
        """prior = np.prod(«weights ** states¦np.power(weights, states)¦weights[None, :] ** states», axis=«1¦-1»)
return prior, np.prod(«densities ** states¦np.power(densities, states)», axis=1)""",
        """K = «len(weights)¦states.shape[0]»
prior, like = np.ones(K), np.ones(K)
for i in range(K):
    for k in range(K):
        prior[i] *= weights[k] ** states[«i, k¦i][k»]
        like[i] *= densities[k] ** states[i, k]
return prior, like""",
        """idx = «np.argmax(states, axis=1)¦states.argmax(1)¦np.nonzero(states)[1]»
return weights[idx], densities[idx]""",
        """prior, like = [], []
for z in states:
    prior.append(np.prod(weights ** z))
    like.append(np.prod(densities ** z))
return np.array(prior), np.array(like)""",
    ],
    "line_2": [
        "return «(weights * densities) ** states¦np.power(weights * densities, states)"
        "¦(weights * densities)[None, :] ** states¦weights ** states * densities ** states»",
        """K = len(weights)
out = np.«zeros¦ones¦empty»((K, K))
for i in range(K):
    for k in range(K):
        out[i, k] = (weights[k] * densities[k]) ** states[i, k]
return out""",
    ],
    "line_3": [
        "return «weights * densities¦densities * weights¦np.multiply(weights, densities)"
        "¦np.array([weights[k] * densities[k] for k in range(len(weights))])»"
    ],
    "labelling_terms": [
        """import itertools
N, K = densities.shape
terms = []
for z in itertools.product(range(K), repeat=N):
    p = 1«.0¦»
    «for n, k in enumerate(z):
        p *= weights[k] * densities[n, k]¦for n in range(N):
        p «*=¦= p *» weights[z[n]] * densities[«n, z[n]¦n][z[n]»]»
    terms.append(p)
return np.«array¦asarray»(terms)""",
        """from itertools import product
N, K = densities.shape
return np.array([«np.prod([weights[k] * densities[n, k] for n, k in enumerate(z)])¦np.prod(weights[list(z)] * densities[np.arange(N), z])¦np.prod((weights * densities)[range(N), z])» for z in product(range(K), repeat=N)])""",
        """terms = «np.array([1.0])¦np.ones(1)»
for n in range(«densities.shape[0]¦len(densities)»):
    terms = «np.outer(terms, weights * densities[n]).«flatten()¦ravel()¦reshape(-1)»¦np.kron(terms, weights * densities[n])¦(terms[:, None] * (weights * densities[n])[None, :]).ravel()»
return terms""",
        """N, K = densities.shape
out = np.«ones¦zeros»(K ** N)
for i in range(K ** N):
    rest, value = i, 1.0
    for n in «range(N)¦reversed(range(N))¦range(N - 1, -1, -1)»:
        «k = rest % K
        rest //= K¦rest, k = divmod(rest, K)»
        value *= weights[k] * densities[n, k]
    out[i] = value
return out""",
        """def go(n):
    if n == len(densities):
        return [1.0]
    return [w * f * t for w, f in zip(weights, densities[n]) for t in go(n + 1)]
return np.array(go(0))""",
    ],
    "mixture_moments": [
        """mean = «weights @ means¦np.sum(weights[:, None] * means, axis=0)¦np.average(means, axis=0, weights=weights)»
cov = «np.zeros((means.shape[1], means.shape[1]))¦np.zeros_like(covs[0])¦np.zeros(covs.shape[1:])»
for k in range(«len(weights)¦means.shape[0]»):
    d = means[k] - mean
    cov += «weights[k] * (covs[k] + np.outer(d, d))¦weights[k] * covs[k] + weights[k] * np.outer(d, d)¦weights[k] * (covs[k] + d[:, None] @ d[None, :])»
return mean, cov""",
        """mean = «weights @ means¦np.einsum("k,kd->d", weights, means)¦(weights[:, None] * means).sum(0)»
d = means - «mean¦mean[None, :]»
within = «np.einsum("k,kij->ij", weights, covs)¦np.sum(weights[:, None, None] * covs, axis=0)¦np.tensordot(weights, covs, 1)»
between = «np.einsum("k,ki,kj->ij", weights, d, d)¦(weights[:, None] * d).T @ d¦d.T @ np.diag(weights) @ d¦(d.T * weights) @ d»
return mean, within + between""",
        """K, D = means.shape
mean = np.zeros(D)
for k in range(K):
    mean «+=¦= mean +» weights[k] * means[k]
cov = np.zeros((D, D))
for k in range(K):
    d = (means[k] - mean).reshape(«-1¦D», 1)
    cov += weights[k] * (covs[k] + «d @ d.T¦d * d.T»)
return mean, cov""",
    ],
    "projected_density": [
        """out = «np.zeros(len(points))¦np.zeros_like(points, dtype=float)¦np.zeros(points.shape[0])»
for k in range(«len(weights)¦weights.shape[0]»):
    m = «a @ means[k]¦means[k] @ a¦np.sum(a * means[k])»
    v = «a @ covs[k] @ a¦a.T @ covs[k] @ a¦np.dot(a, covs[k] @ a)»
    out += «weights[k] * np.exp(-0.5 * (points - m) ** 2 / v) / np.sqrt(2 * np.pi * v)¦weights[k] * np.exp(-(points - m) ** 2 / (2 * v)) / np.sqrt(2 * np.pi * v)¦weights[k] / np.sqrt(2 * np.pi * v) * np.exp(-(points - m) ** 2 / (2 * v))¦weights[k] * (1 / np.sqrt(2 * np.pi * v)) * np.exp(-((points - m) ** 2) / 2 / v)»
return out""",
        """m = means @ a
v = «np.einsum("i,kij,j->k", a, covs, a)¦np.array([a @ c @ a for c in covs])¦a @ covs @ a»
d = «points[:, None] - m[None, :]¦points[:, None] - m¦points.reshape(-1, 1) - m»
pdf = np.exp(«-0.5 * d ** 2 / v¦-d ** 2 / (2 * v)¦-d * d / v / 2») / «np.sqrt(2 * np.pi * v)¦(2 * np.pi * v) ** 0.5»
return «pdf @ weights¦np.sum(weights * pdf, axis=1)»""",
        """def normal(x, m, s):
    return «np.exp(-0.5 * ((x - m) / s) ** 2) / (s * np.sqrt(2 * np.pi))¦1 / (np.sqrt(2 * np.pi) * s) * np.exp(-(x - m) ** 2 / (2 * s ** 2))»
return sum(w * normal(points, a @ m, np.sqrt(a @ c @ a)) for w, m, c in zip(weights, means, covs))""",
    ],
    "assign": [
        """d = «np.sum((X[:, None, :] - centres[None, :, :]) ** 2, axis=«2¦-1»)¦((X[:, None] - centres) ** 2).sum(-1)¦np.linalg.norm(X[:, None] - centres[None], axis=2) ** 2¦np.stack([((X - c) ** 2).sum(1) for c in centres], axis=1)»
labels = np.argmin(d, axis=1)
return labels, «d[np.arange(len(X)), labels]¦d.min(axis=1)¦d[np.arange(X.shape[0]), labels]»""",
        f"""labels, costs = np.zeros({POINTS}, dtype=int), np.zeros({POINTS})
for n in range({POINTS}):
    d = [{_squared("X[n]", "c")} for c in centres]
    labels[n] = «np.argmin(d)¦d.index(min(d))»
    costs[n] = «min(d)¦d[labels[n]]»
return labels, costs""",
        f"""labels, costs = [], []
for x in X:
    best, lowest = «0¦-1¦None», «np.inf¦float("inf")»
    for k in range({CLUSTERS}):
        d = {_squared("x", "centres[k]")}
        if d < lowest:
            best, lowest = k, d
    labels.append(best)
    costs.append(lowest)
return np.array(labels), np.array(costs)""",
    ],
    "update_centres": [
        f"""new = {COPY}
for k in range({CLUSTERS}):
    «mask = labels == k
    if «mask.any()¦mask.sum() > 0»:
        new[k] = X[mask].mean(axis=0)¦members = X[labels == k]
    if «len(members) > 0¦len(members)¦members.shape[0] != 0¦members.size»:
        new[k] = «members.mean(axis=0)¦members.sum(axis=0) / len(members)»»
return new""",
        f"return np.array([X[labels == k].mean(0) if «np.any(labels == k)¦k in labels» "
        f"else centres[k] for k in range({CLUSTERS})])",
    ],
    "fit": [
        """labels, d = assign(X, centres)
history = [«d.sum()¦float(d.sum())»]
for i in range(max_iter):
    centres = update_centres(X, labels, centres)
    new, d = assign(X, centres)
    history.append(d.sum())
    if «np.array_equal(new, labels)¦np.all(new == labels)¦not (new != labels).any()»:
        break
    labels = «new¦new.copy()»
return centres, np.array(history)""",
        """history, old, steps = [], None, 0
while True:
    labels, d = assign(X, centres)
    history «+= [d.sum()]¦= history + [np.sum(d)]»
    if steps «==¦>=» max_iter or (old is not None and «(old == labels).all()¦np.array_equal(old, labels)»):
        return centres, np.array(history)
    centres, old = update_centres(X, labels, centres), labels
    steps += 1""",
    ],
    "absorb": [
        f"""centres, counts = {COPY}, «counts.copy()¦np.array(counts)»
«for x in X:¦for n in range({POINTS}):
    x = X[n]»
    k = «np.argmin(np.sum((centres - x) ** 2, axis=1))¦assign(x[None, :], centres)[0][0]¦np.argmin(np.linalg.norm(centres - x, axis=1))¦int(assign(x.reshape(1, -1), centres)[0][0])»
    counts[k] «+=¦= counts[k] +» 1
    centres[k] «+=¦= centres[k] +» «(x - centres[k]) / counts[k]¦(1 / counts[k]) * (x - centres[k])»
return centres, counts"""
    ],
    "update_medoids": [
        f"""out = np.«zeros¦empty»(K, dtype=int)
for k in range(K):
    idx = {MEMBERS}
    cost = «V[np.ix_(idx, idx)].sum(axis=0)¦V[idx][:, idx].sum(axis=0)¦[V[idx, j].sum() for j in idx]¦[sum(V[i, j] for i in idx) for j in idx]»
    out[k] = idx[np.argmin(cost)]
return out""",
        """out = []
for k in range(K):
    idx = [n for n in range(len(labels)) if labels[n] == k]
    out.append(min(idx, key=lambda j: «V[idx, j].sum()¦sum(V[i][j] for i in idx)»))
return np.array(out)""",
    ],
    "silhouettes": [
        """N = «len(labels)¦V.shape[0]»
s = np.zeros(N)
for n in range(N):
    own = labels == labels[n]
    if «own.sum() == 1¦own.sum() <= 1¦np.count_nonzero(own) < 2»:
        continue
    a = «V[n, own].sum() / (own.sum() - 1)¦np.mean(V[n, own & (np.arange(N) != n)])¦(V[n][own].sum() - V[n, n]) / (own.sum() - 1)»
    «b = min(V[n, labels == k].mean() for k in range(K) if k != labels[n])¦b = np.inf
    for k in range(K):
        if k != labels[n]:
            b = min(b, V[«n, ¦n][»labels == k].mean())¦b = np.min([np.mean(V[n][labels == k]) for k in set(labels) - {labels[n]}])»
    s[n] = (b - a) / max(a, b)
return s""",
        """sizes = np.bincount(labels, minlength=K)
totals = «V @ np.eye(K)[labels]¦np.stack([V[:, labels == k].sum(1) for k in range(K)], 1)»
rows = np.arange(len(V))
a = totals[rows, labels] / np.«maximum(sizes[labels] - 1, 1)¦clip(sizes[labels] - 1, 1, None)»
means = totals / sizes
means[rows, labels] = np.inf
b = means.min(1)
s = (b - a) / np.maximum(a, b)
s[sizes[labels] == 1] = 0
return s""",
    ],
}

MARGINAL = r"«$p(x) = \sum_z p(x, z) = \sum_z p(z) p(x \mid z)$¦$p(\mathbf{x})=\sum_{\mathbf{z}}p(\mathbf{z})p(\mathbf{x}|\mathbf{z})$¦p(x) = Σ p(x|z)p(z)¦$p(x,z)=p(x|z)p(z)$»"
POWERS = r"«$\prod_k \pi_k^{z_k} \prod_k f_k^{z_k} = \prod_k (\pi_k f_k)^{z_k}$¦$\sum_z \prod_{k=1}^K (\pi_k f_k)^{z_k}$¦$a^z b^z = (ab)^z$¦$p(z)p(x|z)=\prod_j(\pi_j f_j(x))^{z_j}$»"
SUMS = r"«$\sum_{k_1} \cdots \sum_{k_N} \prod_n \pi_{k_n} f_{n k_n} = \prod_n \sum_k \pi_k f_{nk}$¦$\sum_Z \prod_{n=1}^N p(z_n) p(x_n \mid z_n)$¦$(\sum_{k_1} \pi_{k_1} f_{1 k_1}) \cdots (\sum_{k_N} \pi_{k_N} f_{N k_N})$¦$T_{N+1} = T_N \sum_k \pi_k f_k(x_{N+1})$»"
SHARED = r"«$p(X) = \sum_k \pi_k \prod_n f_{nk}$¦$\sum_{k=1}^K \pi_k \prod_{n=1}^N f_k(x_n)$¦$\sum_k \pi_k f_{1k} f_{2k}$»"
NUMBERS = r"$\pi = «(0.5, 0.5)¦(1/2, 1/2)¦(0.3, 0.7)»$, $f_1 = («1¦2¦0.8¦4», «0¦1¦0.2»)$, $f_2 = («0¦1¦0.1», «1¦2¦0.9¦5»)$"
PROOFS = [
    f"""(a) ««The first line¦Line 1¦The first equality¦Step one» «follows from¦is just¦uses¦comes from» «the sum rule and the product rule¦marginalising over z¦the law of total probability¦the definition of a marginal»¦«We start by¦Begin by¦First we are» «summing¦marginalizing¦adding up» «the joint¦the joint distribution¦everything» over «z¦all states¦the latent variable»¦«By¦Using¦From» «the sum and product rules¦total probability¦basic probability»,» {MARGINAL}.
««Next¦Then¦For line 2¦In the second line» «we plug in¦substitute¦we insert¦I put in» «the definitions¦the prior and the likelihood¦both distributions¦the given forms» and «combine¦merge¦collect¦group» «the products¦the exponents¦equal powers¦terms»¦«Both¦The two» «products¦factors» «have the same exponent¦run over k¦share an index», «so¦hence¦giving»» {POWERS}.
««Since¦Because¦As» z «is one-hot¦has exactly one 1¦is a 1-of-K vector¦has a single nonzero entry», «only one factor¦just the k-th term¦a single factor» «survives¦remains¦is not 1¦matters»¦«Anything¦A number¦Each factor» «to the power 0¦with exponent zero¦raised to 0» «is 1¦equals one¦drops out»», and «there are K such states¦summing over z is summing over k¦each state picks one component¦the K vectors give K terms¦we get the mixture».
(b) «««The points¦The data¦Observations¦All samples» are «independent¦i.i.d.¦drawn independently», «so¦therefore¦which means» «the joint¦each term¦the probability» «factorises¦is a product¦splits up»»¦«Write¦Expand¦Consider» «the sum¦the left side¦it» «as N nested sums¦over all labellings¦term by term»»: {SUMS}.
««We use¦Proceed by¦I will do¦Proof by» induction on N. «The base case¦N = 1¦One point» «is (a)¦is trivial¦was shown above¦holds». «Assume¦Suppose¦Given» «it holds for N¦the claim for N - 1¦the hypothesis», «then pull¦and take¦now move» «the last sum¦the new factor¦what is constant» «out¦to the front¦outside»¦«Each factor¦Every bracket¦The n-th piece» «depends on¦involves¦contains» «only one index¦its own label only¦a single label», «so by¦and with¦thus from» «the distributive law¦distributivity¦expanding the product» «we can swap sum and product¦the sums separate¦every labelling appears once¦both sides agree»».
(c) ««If¦When¦Now that» «all points¦the observations¦they all» «share one label¦have the same z¦come from one component»¦«With¦For» «a single¦one common¦a shared» «label¦latent variable»», «we get¦the likelihood is¦it becomes¦this gives» {SHARED}. «For example¦Take¦Counterexample:¦Let¦Try» {NUMBERS}. «The two values differ¦These are not equal¦So it is different from (b)¦Clearly not the same¦The points are no longer independent».""",
    f"""(a) ««첫째 줄은¦첫 번째 등호는¦1행은¦첫 줄은» «합의 법칙과 곱의 법칙¦전확률 공식¦주변화의 정의¦z에 대한 주변화»«에서 나온다¦에 의해 성립한다¦을 쓴 것이다¦ 때문입니다»¦«먼저¦우선¦일단» «결합분포를¦결합확률을¦p(x, z)를» «z에 대해¦모든 상태에 대하여¦잠재변수로» «더하면¦합하면¦주변화하면»» {MARGINAL}.
«둘째 줄은¦다음으로¦여기에¦두 번째는» «정의를¦주어진 식을¦사전분포와 가능도를¦모델을» «대입하고¦넣은 뒤¦대입해서» «지수를 묶으면¦곱을 합치면¦정리하면¦같은 지수끼리 모으면» {POWERS}.
«z는 원-핫 벡터이므로¦z의 성분 중 하나만 1이라서¦1-of-K 표현이기 때문에¦z_k가 하나만 1이고» «나머지 인수는 모두 1이 되고¦0제곱인 항은 사라지고¦k번째 항만 남고¦한 인수만 살아남아» «상태가 K개이므로¦각 상태가 성분 하나에 대응하여¦z에 대한 합이 k에 대한 합이 되어¦이를 다 더하면» «셋째 줄을 얻는다¦원하는 식이 된다¦혼합분포가 나옵니다¦증명 끝».
(b) «각 점이¦데이터가¦관측값들은¦표본이» «독립이므로¦서로 독립이라¦i.i.d.이기 때문에» «결합확률은¦각 항은¦전체 확률이» «곱으로 쓸 수 있다¦곱으로 분해된다¦점별 곱이다¦인수분해됩니다». {SUMS}
««N에 대한 귀납법을 쓴다¦수학적 귀납법으로 보이자¦귀납법을 사용합니다». «N = 1이면¦점이 하나일 때는¦기저 단계는» «자명하다¦(a)와 같다¦이미 보였다». «N일 때 성립한다고 가정하면¦귀납 가정에 의해¦N - 1까지 맞다고 하면» «마지막 합을¦새 인수를¦무관한 항을» «밖으로 꺼낼 수 있다¦앞으로 빼면 된다¦묶어낼 수 있습니다»¦«각 인수는¦n번째 항은¦괄호마다» «첨자 하나에만¦자기 레이블에만¦k_n에만» «의존하므로¦관계되어¦달려 있어서» «분배법칙으로¦전개해 보면¦차례로 묶으면» «합과 곱을 바꿀 수 있다¦모든 배정이 한 번씩 나온다¦양변이 같다»».
(c) «모든 점이 같은 레이블을 가지면¦레이블이 하나뿐이면¦z를 공유하는 경우¦한 성분에서 다 나온다면» {SHARED}. «예를 들어¦반례:¦간단히¦수치 예로» {NUMBERS}«이면¦로 두면¦일 때» «두 값이 다르다¦(b)와 같지 않다¦결과가 달라집니다¦독립이 아님을 알 수 있다».""",
]  # fmt: skip


def draw(templates: list[str], rng: random.Random) -> str:
    """Return one of the texts that the templates can give."""

    def pick(options: list[str]) -> str:
        return rng.choices(options, [1 / (place + 2) for place in range(len(options))])[0]

    text = pick(templates)
    while CHOICE.search(text):
        text = CHOICE.sub(lambda match: pick(match[1].split("¦")), text)
    return text
