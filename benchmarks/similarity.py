"""Measure how often honest work is listed as similar, and how often disguised copies are found.

python benchmarks/similarity.py [--sizes 10 120 1000] [--students 1000]
"""

import argparse
import ast
import builtins
import random
import re
import textwrap
import time
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from honest_work import CODE, PROOFS, draw

from mixbook.assignments.key import SOLUTION_REGION, Task, load_key
from mixbook.grading.records.results import Student
from mixbook.grading.similarity.known import Known
from mixbook.grading.similarity.matches import find_matches
from mixbook.grading.similarity.work import Answer, Work

ROOT = Path(__file__).parents[1]
ASSIGNMENTS = {"marginal-mixture": ("all", "code", "proof"), "k-means": ("code",)}


def honest(key: Mapping[str, Task], has_proof: bool, rng: random.Random) -> dict[str, str]:
    """Return one student's answers: mostly their own, some the key's alternatives, some blank."""
    texts = {"proof": draw(PROOFS, rng)} if has_proof else {}
    for name, task in key.items():
        luck, before = rng.random(), SOLUTION_REGION.split(task.solution)[0]
        if luck < 0.05:
            texts[name] = ""
        elif luck < 0.15 or name not in CODE:
            texts[name] = rng.choice(task.right_cells())
        else:
            texts[name] = before + textwrap.indent(draw(CODE[name], rng), "    ")
    return texts


def disguised_code(text: str, rng: random.Random) -> str:
    """Rename the variables, change the layout and comments, swap factors and add a line."""
    tree = ast.parse(text)
    stored = {n.id for n in ast.walk(tree) if isinstance(getattr(n, "ctx", 0), ast.Store)
              and isinstance(n, ast.Name)} - set(dir(builtins))  # fmt: skip
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in stored:
            node.id = f"my_{node.id[::-1]}"
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and rng.random() < 0.5:
            node.left, node.right = node.right, node.left
        elif isinstance(node, ast.FunctionDef):
            node.body.insert(1, ast.parse("unused = 0").body[0])
    return "\n".join(f"{line}  # step {i}" for i, line in enumerate(ast.unparse(tree).split("\n")))


def disguised_proof(text: str, rng: random.Random) -> str:
    """Rename an index, move the lines about, and leave out one word in fifteen."""
    lines = re.sub(r"(?<=[_{])k", "j", text).replace(r"\pi", r"\alpha").split("\n")
    rng.shuffle(lines)
    return " ".join(word for word in " ".join(lines).split() if rng.random() > 1 / 15)


def measure(name: str, size: int, classes: int) -> str:
    """Return a row of the table. One student in twenty has copied, and at least one."""
    key, known, kinds = load_key(ROOT, name), Known(ROOT, name), ASSIGNMENTS[name]
    count: Counter[str] = Counter()
    seconds = 0.0
    for seed in range(classes):
        rng = random.Random(f"{name} {size} {seed}")
        texts = [honest(key, "proof" in kinds, rng) for _ in range(size)]
        planted = {}
        for number in range(0, size - 1, 20):
            kind = planted[number, number + 1] = kinds[(seed + number // 20) % len(kinds)]
            for part, text in texts[number].items():
                if kind in ("all", "proof" if part == "proof" else "code"):
                    disguise = disguised_proof if part == "proof" else disguised_code
                    texts[number + 1][part] = disguise(text, rng)
        start = time.process_time()
        works = [
            Work((Student(str(i)),), {n: Answer.of(t, n != "proof") for n, t in own.items()})
            for i, own in enumerate(texts)
        ]
        matches = find_matches(works, known)
        seconds += time.process_time() - start
        pairs = {
            (int(m.left.students[0].id), int(m.right.students[0].id)) for m in matches if m.right
        }
        count["honest"] += len(pairs - planted.keys())
        count["model"] += sum(not match.right for match in matches)
        for pair, kind in planted.items():
            count.update([kind, *[f"found {kind}"] * (pair in pairs)])
    found = ", ".join(f"{kind} {count[f'found {kind}']}/{count[kind]}" for kind in kinds)
    honest_pairs = classes * size * (size - 1) // 2 - sum(count[kind] for kind in kinds)
    return (
        f"| {name} | {classes} of {size:,} | {count['honest']} of {honest_pairs:,} "
        f"| {count['model']} | {found} | {seconds / classes:.2f} |"
    )


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, 120, 1000])
    parser.add_argument("--students", type=int, default=1000, help="in all classes of one size")
    arguments = parser.parse_args()
    print("| assignment | classes | honest pairs listed | like the model | copies found | s |")
    for name in ASSIGNMENTS:
        for size in arguments.sizes:
            print(measure(name, size, max(1, arguments.students // size)), flush=True)


if __name__ == "__main__":
    main()
