"""The groups of terms that the search takes for one another."""

import re
from collections.abc import Iterable

from bs4 import BeautifulSoup

from mixbook.book.passages import cells

GLOSSARY = "notation-glossary"  # the label of the glossary's section

_GREEK = """
    α alpha 알파, β beta 베타, γ gamma 감마, δ delta 델타, ε epsilon 엡실론 입실론, ζ zeta 제타,
    η eta 에타, θ theta 세타 쎄타, ι iota 요타, κ kappa 카파, λ lambda 람다, μ mu 뮤, ν nu 뉴,
    ξ xi 크시 크사이, π pi 파이, ρ rho, σ sigma 시그마, τ tau 타우, υ upsilon 웁실론, φ phi,
    χ chi 카이, ψ psi 프사이, ω omega 오메가
"""


def glossary(body: str) -> list[list[str]]:
    """Return the terms in each row of the glossary, if a page's HTML has it."""
    if f'id="{GLOSSARY}"' not in body:
        return []
    soup = BeautifulSoup(body, "html.parser")
    rows = soup.select(f"section:is(#{GLOSSARY}, :has(> span#{GLOSSARY})) tbody tr")
    # A row with a colon lists the varieties of a thing, which are not synonyms.
    return [_terms(cells(row)) for row in rows if ":" not in row.get_text()]


def _terms(row: list[str]) -> list[str]:
    """Read a term in each of two languages, and then a list of other words for it."""
    names = [re.sub(r", [^()]*$", "", name) for name in row[:2]]
    terms = []
    for name in [*names, *(other for cell in row[2:] for other in cell.split(", "))]:
        terms.append(re.sub(r" ?\(.*?\)", "", name))
        # "lower bound (ELBO)" gives a whole synonym, and "latent (hidden) variable" a part of one.
        if bracket := re.search(r" \(([^,]*)\)(.*)", name):
            terms.append(bracket[1] + bracket[2])
    return [term for term in terms if term]


def groups(lists: Iterable[Iterable[str]]) -> list[list[str]]:
    """Join the lists that share a term, and add the names of the Greek letters."""
    joined: list[set[str]] = []
    for terms in map(set, lists):
        shared = [group for group in joined if group & terms]
        joined = [group for group in joined if not group & terms] + [terms.union(*shared)]
    # A capital has the name of its small letter but another meaning, so the two are not joined.
    for letter, *names in map(str.split, _GREEK.split(",")):
        joined += [{letter, *names}, {letter.upper(), *names}]
    return [sorted(group) for group in joined]
