"""Running a notebook's cells in a worker, and keeping track of what could not run."""

import re
from collections.abc import Collection, Mapping

from mixbook.grading.judging.cells import as_typed, split
from mixbook.grading.judging.code import Code
from mixbook.grading.judging.obstacles import Obstacle
from mixbook.grading.judging.statements import ANY_NAME, CHECKS
from mixbook.grading.sandbox.process import Process, Raised, Reply, Stopped

# In units of the limit on one statement: the time after which scratch work gets only a small share
# of that limit, the time after which nothing more is run, and the charge for a new process.
SCRATCH_TIME, ALL_TIME, RESTART_TIME = 6, 24, 0.1
SMALL_SHARE = 0.1
HISTORY = re.compile(r"In|Out|_{1,3}|_i{1,3}|_[io]h|_i?\d+")  # the names that a kernel fills in
READS_FILE = re.compile(r"\b(?:load\w*|open\w*|read\w*|\w*from(?:file|txt)|memmap)\(")


class Replay:
    """A worker that runs the notebook round after round, as far as it is asked to.

    The first round is a kernel's "Run All", except that an error ends only its own cell. Later
    rounds stand for a student who ran cells in another order and put right what scratch work had
    broken: each statement runs on its own, and none can replace a function by a value.

    Which packages the student had is unknown, so imports are tried both ways. In the first round
    a missing one is a placeholder, unless the statement has a fallback; later it is missing.

    Attributes
    ----------
    position
        How many cells have had their turn, in all rounds.
    unfinished
        The steps that did not run to their end at their latest turn.
    errors
        The exception that each of those raised, if it did.
    blocked
        The names whose latest change could not be made here, and why.
    """

    def __init__(self, code: Code, helpers: Mapping[str, str], process: Process) -> None:
        self.code, self.helpers, self.process = code, helpers, process
        self.position = 0
        self.unfinished: set[int] = set()
        self.errors: dict[int, Raised] = {}
        self.blocked: dict[str, Obstacle] = {}
        self._bound: set[str] = set()
        self._full_disk: Obstacle | None = None
        self._fatal: dict[int, Obstacle] = {}
        self._lacked: dict[int, str] = {}
        self._history: list[tuple[int, dict]] = []
        self._spent, self._seconds = 0.0, process.confinement.seconds
        self._defined = {name for each in code.statements if each.is_code for name in each.binds}
        self._needed = code.needs(code.answers)
        called = (code.statements[step].calls for step in self._needed)
        self._functions = sorted(code.answers.union(["np"], *called))

    def advance(self, position: int) -> None:
        """Run the cells up to `position`, and leave the worker ready for calls."""
        while self.position < position:
            turn, number = divmod(self.position, len(self.code.cells))
            if not self._is_passed_over(number, turn):
                self._run_cell(number, carefully=turn > 0)
            self.position += 1
        self._restore()

    def passes(self, position: int) -> bool:
        """Run the check cell at `position`, and return whether every one of its checks passed."""
        self.advance(position + 1)
        steps = self.unfinished.intersection(self.code.steps[position % len(self.code.cells)])
        return all(CHECKS.isdisjoint(self.code.statements[step].calls) for step in steps)

    def _is_passed_over(self, number: int, turn: int) -> bool:
        """Whether it is a given check or demonstration, which takes time and changes no answer."""
        cell, steps = self.code.cells[number], self.code.steps[number]
        is_wanted = (cell.checks and turn) or not self._needed.isdisjoint(steps)
        return not is_wanted and self._is_trial(number)

    def _is_trial(self, number: int) -> bool:
        """Whether it is a given cell that tries the answers out."""
        reads = (self.code.statements[step].reads for step in self.code.steps[number])
        return self.code.cells[number].is_given and any(each & self.code.answers for each in reads)

    def _run_cell(self, number: int, carefully: bool) -> None:
        steps = self.code.steps[number]
        self.unfinished.update(steps)
        if not carefully and any(self.code.statements[step].kind == "broken" for step in steps):
            return
        for step in steps:
            if carefully:
                self._run_with_dependants(step, set())
                continue
            pretend = not self.code.statements[step].has_fallback
            if not self._take(step, {"do": "run", "pretend": pretend}):
                return

    def _run_with_dependants(self, step: int, done: set[int]) -> None:
        """Run a statement, then those above it that once failed for want of what it defines."""
        done.add(step)
        request = {"do": "run_carefully", "functions": self._functions}
        if self.code.statements[step].has_fallback:  # for the imports after the missing one
            self._take(step, request | {"pretend": True})
        self._take(step, request | {"pretend": False})
        for early, lacked in sorted(self._lacked.items()):
            is_supplied = step not in self.unfinished and lacked in self.code.statements[step].binds
            if is_supplied and early not in done and early < max(done):
                self._run_with_dependants(early, done)

    def _take(self, step: int, request: dict) -> bool:
        """Run a statement and note the outcome. Return whether a kernel might have gone on."""
        statement, writes = self.code.statements[step], self.code.writes[step]
        fault = self._run(step, request | {"source": statement.source})
        obstacle = self._cause(step, fault)
        if obstacle and obstacle.fault == "disk":
            self._full_disk = obstacle
        if isinstance(fault, Obstacle) and fault.fault == "skipped":
            # It has run in part, and could have given a value to any name that it spells out.
            words = set(re.findall(r"\w+", statement.source.replace("\\n", " ")))
            self._bound |= writes
            writes |= words - self._defined - {"get_ipython"}
        if fault is None:
            self.unfinished.discard(step)
            self.errors.pop(step, None)
            self._bound |= writes if statement.kind != "import" else set()
            for name in statement.binds - {ANY_NAME}:
                self.blocked.pop(name, None)
        elif isinstance(fault, Raised):
            self.errors[step] = fault
            if fault.kind == "NameError" and step in self._needed:
                self._lacked[step] = fault.name
        if obstacle:
            self.blocked.update(dict.fromkeys(writes, obstacle))
        return bool(obstacle) or fault is None

    def _run(self, step: int, request: dict) -> Raised | Obstacle | None:
        statement = self.code.statements[step]
        if statement.kind in ("broken", "newer"):
            fault = "syntax" if statement.kind == "broken" else "newer-syntax"
            return Obstacle(fault, statement.source)
        if self._may_run(step):
            self._restore()
            try:
                reply = self._ask(step, request)
                self._history.append((step, request))
                if reply.skipped and not reply.error:
                    return Obstacle("skipped", as_typed(statement.source))
                return reply.error
            except Stopped:
                pass
        return self._fatal.get(step) or Obstacle("time", statement.source)

    def _may_run(self, step: int) -> bool:
        return step not in self._fatal and self._spent < ALL_TIME * self._seconds

    def _ask(self, step: int, request: dict) -> Reply:
        began = self.process.spent
        is_scratch = step not in self._needed and not self.code.statements[step].is_code
        share = SMALL_SHARE if is_scratch and self._spent > SCRATCH_TIME * self._seconds else 1
        try:
            return self.process.ask(request, share=share)
        except Stopped as stop:
            self._fatal[step] = Obstacle(stop.fault, request["source"])
            self._spent += RESTART_TIME * self._seconds
            raise
        finally:
            self._spent += self.process.spent - began

    def _restore(self) -> None:
        """Bring a new worker to where the last one was, without the statements that ended it."""
        while not self.process.is_running:
            self.process.start()
            for name, text in self.helpers.items():
                self.process.ask({"do": "write", "name": name, "text": text})
            for step, request in self._history:
                if not self._may_run(step):
                    lost = self._fatal.get(step) or Obstacle("time", request["source"])
                    self.blocked.update(dict.fromkeys(self.code.writes[step], lost))
                    continue
                try:
                    self._ask(step, request)
                except Stopped:
                    break

    def _cause(self, step: int, fault: Raised | Obstacle | None) -> Obstacle | None:
        """Return the obstacle that a statement met, or that spoilt a value which it used."""
        statement = self.code.statements[step]
        if isinstance(fault, Obstacle):
            return fault
        if fault and (obstacle := self.why_raised(fault, statement.source)):
            return obstacle
        if fault and fault.kind == "NameError":
            return self.why_missing(fault.name)
        return None if statement.is_code else self.why_stale(statement.reads)

    def why_raised(self, error: Raised, where: str) -> Obstacle | None:
        """Return the obstacle that an exception shows, unless it is an ordinary error."""
        if error.kind in ("SyntaxError", "IndentationError"):  # in a module
            is_newer = any(s.kind == "newer" for text in self.helpers.values() for s in split(text))
            return Obstacle("newer-syntax" if is_newer else "syntax", where)
        return Obstacle.of(error, where)

    def why_missing(self, name: str) -> Obstacle | None:
        """Return what kept `name` from being defined, if it was not an ordinary error."""
        return self.blocked.get(name) or self.blocked.get(ANY_NAME)

    def why_unsure(self, name: str, lent: Collection[str]) -> Obstacle | None:
        """Return why an answer may meet other values than in the kernel, though none is blocked."""
        code = self.code
        for step in filter(code.is_own, sorted(code.needs([name], lent))):
            statement = code.statements[step]
            if self._full_disk and READS_FILE.search(statement.source):
                return self._full_disk
            for read in filter(HISTORY.fullmatch, statement.reads):
                if not any(code.is_own(each) and each <= step for each in code.definitions(read)):
                    return Obstacle("history", statement.source)
        return None

    def is_leftover(self, name: str, position: int) -> bool:
        """Whether `name` is now an integer that only given cells below `position` have set."""
        cells = [self.code.cell_of[step] for step in self.code.definitions(name)]
        if not cells or not all(cell > position and self._is_trial(cell) for cell in cells):
            return False
        self._restore()
        try:
            return not self.process.ask({"do": "run", "source": f"{name}.denominator"}).error
        except Stopped:
            return False

    def why_stale(self, names: Collection[str], lent: Collection[str] = ()) -> Obstacle | None:
        """Return why a value that `names` rest on is older than it was in the kernel."""
        if stale := self._bound.intersection(self.blocked) - {ANY_NAME, *lent}:
            reads = (self.code.statements[step].reads for step in self.code.needs(names, lent))
            for name in sorted(stale & set(names).union(*reads)):
                if self.blocked[name].holds:
                    return self.blocked[name]
        return None
