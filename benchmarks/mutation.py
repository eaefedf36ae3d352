"""Run every mutant of every solution through the hidden and the visible checks.

Usage: python benchmarks/mutation.py [NAME ...] [--task FUNCTION] [--sample N] [--show]

It fails if a mutant keeps its points on some seed and is not listed, with a reason, in
``exercises/keys/equivalent/NAME.toml``; if a listed one fails a check; or if under 95% of an
assignment's mutants that lose points fail a visible check too.
"""

import argparse
import contextlib
import io
import random
import resource
import signal
import sys
import tomllib
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from mutants import Mutant, mutants

from mixbook.assignments.hidden import judge, trials
from mixbook.assignments.key import load_key
from mixbook.assignments.outcome import call
from mixbook.assignments.release import assignment_names, whole_release
from mixbook.assignments.source import graded_cells

ROOT = Path(__file__).resolve().parent.parent
SEEDS = 4  # a wrong mutant must lose on each
SURVIVOR_SEEDS = 16  # an equivalent one must pass on each
VISIBLE_SHARE = 0.95
SECONDS = 2
MEMORY_BYTES = 3 * 2**30


class TimedOut(BaseException):
    """No `Exception`, so that the checks do not catch it."""


def _time_out(*_: object) -> None:
    raise TimedOut


def fails(check: Callable[[], object]) -> bool:
    """Whether a check returns a failure, raises or runs out of processor time."""
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            return bool(check())
    except (Exception, TimedOut):
        return True
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


class Assignment:
    """One assignment's solutions, its checks as students get them, and its listed mutants."""

    def __init__(self, name: str) -> None:
        self.name, self.key = name, load_key(ROOT, name)
        cells = graded_cells(whole_release(ROOT, name, "en"))
        self.checks = {task: compile(cells[task].source, "<check>", "exec") for task in self.key}
        self.namespace = {"__name__": "notebook"}
        exec(cells["setup"].source, self.namespace)
        path = ROOT / "exercises" / "keys" / "equivalent" / f"{name}.toml"
        groups = tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
        self.equivalent = {
            (task, label)
            for task in groups
            for group in groups[task]
            for label in group["mutants"]
            if group["reason"]
        }

    def answers(self, function: str, cell: str) -> dict:
        """Return a student's namespace: the solutions, but for one answer cell."""
        namespace = dict(self.namespace)
        for name in (*self.key[function].uses, function):
            exec(cell if name == function else self.key[name].solution, namespace)
        return namespace

    def loses(self, function: str, answers: dict, seed: int) -> bool:
        """Whether the hidden check refuses an answer. It stops at the first wrong result."""
        trial = next(trials(self.key, function, seed))
        outcomes = (call(answers[function], case.arguments, trial.several) for case in trial.cases)
        return fails(lambda: any(trial.fault(i, got) for i, got in enumerate(outcomes)))

    def verdict(self, function: str, mutant: Mutant) -> str:
        """Return what becomes of a mutant. Verdicts in capitals fail the run."""
        answers = self.answers(function, mutant.cell)
        lost = [self.loses(function, answers, seed) for seed in range(SEEDS)]
        if not any(lost):
            lost += [self.loses(function, answers, seed) for seed in range(SEEDS, SURVIVOR_SEEDS)]
        seen = fails(lambda: exec(self.checks[function], answers))
        if (function, mutant.label) in self.equivalent:
            return "LISTED BUT FAILS A CHECK" if seen or any(lost) else "equivalent"
        if all(lost) or (any(lost) and mutant.precaution):
            return "caught" if seen else "caught only by the hidden check"
        if any(lost):
            return "CAUGHT ON SOME SEEDS ONLY"
        if seen:
            return "CAUGHT ONLY BY A VISIBLE CHECK"
        return "harmless precaution" if mutant.precaution else "SURVIVES"

    def hint(self, function: str, mutant: Mutant) -> str:
        """Return the name of the known mistake for which a mutant is taken."""
        answers, found = self.answers(function, mutant.cell), []
        fails(lambda: found.append(judge(self.key, function, answers, 0).mistake.name))
        return "".join(found)

    def chosen(self, task: str | None, sample: int | None) -> Iterator[tuple[str, Mutant]]:
        """Yield the mutants of one task or of all, or a seeded sample from each."""
        for function in [task] if task else self.key:
            every = mutants(function, self.key[function].solution)
            labels = {(function, mutant.label) for mutant in every}
            if stale := {each for each in self.equivalent if each[0] == function} - labels:
                sys.exit(f"{self.name}: listed as equivalent, but no such mutant: {stale}")
            size = min(sample or len(every), len(every))
            some = sorted(random.Random(function).sample(range(len(every)), size))
            yield from ((function, every[index]) for index in some)


def report(name: str, counts: Counter[str]) -> bool:
    """Print the counts, and return whether they meet the standard."""
    lost = counts["caught"] + counts["caught only by the hidden check"]
    share = counts["caught"] / max(lost, 1)
    parts = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    print(f"{name}: {counts.total()} mutants: {parts}; {share:.1%} of the caught are visible")
    return share >= VISIBLE_SHARE and not any(verdict.isupper() for verdict in counts)


def main() -> int:
    """Print each mutant that needs a look, and the counts for each assignment."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=assignment_names(ROOT))
    parser.add_argument("--task", help="only this function")
    parser.add_argument("--sample", type=int, help="this many mutants of each task")
    parser.add_argument("--show", action="store_true", help="list hints and harmless precautions")
    arguments = parser.parse_args()
    signal.signal(signal.SIGPROF, _time_out)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    warnings.simplefilter("ignore")
    quiet = {"caught", "equivalent"} | (set() if arguments.show else {"harmless precaution"})
    total, passed = Counter(), True
    for assignment in map(Assignment, arguments.names):
        counts = Counter()
        for function, mutant in assignment.chosen(arguments.task, arguments.sample):
            verdict = assignment.verdict(function, mutant)
            counts[verdict] += 1
            if verdict not in quiet:
                print(f"  {function}: {verdict}: {mutant.label}", flush=True)
            elif arguments.show and (hint := assignment.hint(function, mutant)):
                print(f"  {function}: hint {hint}: {mutant.label}", flush=True)
        passed &= report(assignment.name, counts)
        total += counts
    if len(arguments.names) > 1:
        report("all", total)
    return not passed


if __name__ == "__main__":
    sys.exit(main())
