"""From a replay of a student's notebook to a verdict on each task."""

from dataclasses import replace

from mixbook.grading.intake.attempts import Attempt
from mixbook.grading.judging.assignment import Assignment
from mixbook.grading.judging.code import Code
from mixbook.grading.judging.examiner import Examiner, Finding
from mixbook.grading.judging.obstacles import Obstacle
from mixbook.grading.records.results import TaskResult
from mixbook.grading.sandbox.confinement import Confinement

ROUNDS = 5
SHOWN_CHARACTERS = 50_000


def _stops(code: Code, name: str) -> list[int]:
    """Return the cells before which an answer is judged: its checks, and the notebook's end."""
    first = min((code.cell_of[step] for step in code.definitions(name)), default=-1)
    stops = {number for number, cell in enumerate(code.cells) if cell.checks == name}
    if first >= max(stops, default=0):  # its check has been deleted or moved up
        stops.add(first + 1)
    return sorted({*stops, len(code.cells)})


def _has_run(finding: Finding) -> bool:
    return finding.failure.fault not in ("missing", "error")


def _clarity(finding: Finding) -> tuple[bool, ...]:
    """Rank one answer's findings, so that the one which says the most about it is reported."""
    failure, obstacle = finding.failure, finding.obstacle
    is_there = failure.fault != "missing" and failure.error not in ("NameError", "TypeError")
    return bool(obstacle and obstacle.holds), _has_run(finding), bool(obstacle), is_there


class Search:
    """The search, through one replay, for a point at which each answer is right.

    Most notebooks need only the first round, and only as far as their last check cell.
    """

    def __init__(self, examiner: Examiner) -> None:
        self.examiner, self.code = examiner, examiner.attempt.code
        self.needs = {n: self.code.needs([n, *task.uses]) for n, task in examiner.key.items()}
        self.findings: dict[str, list[Finding]] = {name: [] for name in examiner.key}  # of failing
        self.unrepeated: set[str] = set()
        self.settled: dict[str, Finding] = {}

    def run(self) -> dict[str, Finding]:
        """Return what to report of each task that is not right."""
        names, unfinished = list(self.findings), None
        for turn in range(ROUNDS):
            self._round(turn, names)
            # A cell that failed may run next time, if something that it lacked has run since.
            before, unfinished = unfinished, set(self.examiner.replay.unfinished)
            names = [
                name
                for name in names
                if name in self.findings
                and (
                    self._is_in_doubt(name)
                    if before is None
                    else self.needs[name] & before - unfinished
                )
            ]
        return {name: self._verdict(name) for name in self.findings} | self.settled

    def _round(self, turn: int, names: list[str]) -> None:
        start = turn * len(self.code.cells)
        stops = [(stop, name) for name in names for stop in _stops(self.code, name)]
        for stop, name in sorted(stops, key=lambda pair: pair[0]):
            if name in self.findings and self._may_differ(name, start + stop):
                failed = [each for each, findings in self.findings.items() if findings]
                if finding := self.examiner.examine(name, start + stop, failed):
                    self.findings[name].append(finding)
                elif leftover := self._leftover(name):
                    self.settled[name] = leftover
                    del self.findings[name]
                else:
                    del self.findings[name]
            is_ticked = stop < len(self.code.cells) and self.code.cells[stop].is_ticked
            if turn and is_ticked and name in self.findings:
                self._repeat_check(name, start, stop)

    def _leftover(self, name: str) -> Finding | None:
        """Return an earlier failure that only a size left behind by a given cell has mended."""
        for each in self.findings[name]:
            if self.examiner.replay.is_leftover(each.lacked, each.position):
                obstacle = Obstacle("leftover", each.lacked)
                if any(cell.checks == name and cell.is_ticked for cell in self.code.cells):
                    obstacle = Obstacle("ticks", obstacle.reason())
                return replace(each, obstacle=obstacle)
        return None

    def _may_differ(self, name: str, position: int) -> bool:
        """Whether anything that the answer needs runs between its last trial and `position`."""
        if not self.findings[name]:
            return True
        last = self.findings[name][-1]
        if self._lacks_a_file(name):
            return True
        between = {each % len(self.code.cells) for each in range(last.position, position)}
        return any(self.code.cell_of[step] in between for step in self.needs[name])

    def _lacks_a_file(self, name: str) -> bool:
        """Whether it has wanted a file or a module. No name tells which cell could supply that."""
        faults = {each.obstacle.fault for each in self.findings[name] if each.obstacle}
        return not faults.isdisjoint({"file", "module", "import"})

    def _is_in_doubt(self, name: str) -> bool:
        """Whether a second round could show the answer, or its check cell, in another light."""
        return (
            self._lacks_a_file(name)
            or any(cell.checks == name and cell.is_ticked for cell in self.code.cells)
            or not self.needs[name].isdisjoint(self.examiner.replay.unfinished)
            or not all(self.code.statements[step].is_code for step in self.needs[name])
        )

    def _repeat_check(self, name: str, start: int, number: int) -> None:
        """Run a check cell that passed for the student, and note whether it passes here."""
        if self.examiner.replay.passes(start + number):
            self.unrepeated.discard(name)
        else:
            self.unrepeated.add(name)

    def _verdict(self, name: str) -> Finding:
        latest: dict[int, Finding] = {}
        for each in sorted(self.findings[name], key=_has_run):  # at each stop, the last that ran
            latest[each.position % len(self.code.cells)] = each
        finding = max(latest.values(), key=_clarity)
        obstacle = finding.obstacle
        is_absent = finding.failure.fault == "missing" and not self.code.definitions(name)
        if is_absent and not obstacle and self.examiner.attempt.spells_out(name):
            return replace(finding, obstacle=Obstacle("not-run"))
        if name in self.unrepeated and not (obstacle and obstacle.holds):
            where = obstacle.reason() if obstacle else finding.failure.error or ""
            return replace(finding, obstacle=Obstacle("ticks", where))
        return finding


def find_faults(
    attempt: Attempt, assignment: Assignment, confinement: Confinement
) -> dict[str, Finding]:
    """Return how each task failed, leaving out those that are right."""
    with Examiner(attempt, assignment, confinement) as examiner:
        return Search(examiner).run()


def _shown(name: str, attempt: Attempt) -> str:
    """Return an answer's cell and the student's other code behind it, but for the other answers."""
    code, texts = attempt.code, []
    for step in filter(code.is_own, sorted(code.needs([name]))):
        statement, cell = code.statements[step], code.cell_of[step]
        if any(code.cell_of[each] == cell for each in code.definitions(name)):
            texts.append(code.cells[cell].text)
        elif statement.binds.isdisjoint(code.answers):
            texts.append(statement.source)
    texts = texts or attempt.spells_out(name)
    for path in attempt.modules_named(frozenset([name])):
        texts.append(f"# {path}\n{attempt.helpers[path]}")
    return "\n\n".join(dict.fromkeys(texts))[:SHOWN_CHARACTERS]


def _is_redefined(name: str, code: Code) -> bool:
    versions = [code.statements[step] for step in code.definitions(name)]
    versions = [each for each in versions if each.kind == "definition"]
    return len(versions) > 1 and len({each.meaning for each in versions}) > 1


def _result(passed: TaskResult, finding: Finding, lang: str) -> TaskResult:
    failure, obstacle = finding.failure, finding.obstacle
    if not obstacle:
        mistake = failure.mistake.name if failure.mistake else ""
        feedback = failure.message(lang)
        result = replace(passed, automatic=0.0, fault=failure.fault, feedback=feedback)
        return replace(result, mistake=mistake, behaviour=failure.behaviour)
    result = replace(passed, fault=obstacle.fault, feedback=obstacle.message(passed.name, lang))
    if obstacle.holds:
        return replace(result, automatic=None, held=obstacle.reason())
    return replace(result, automatic=0.0)


def judge_attempt(
    attempt: Attempt, assignment: Assignment, confinement: Confinement
) -> tuple[list[TaskResult], list[str]]:
    """Return the result of every task, and notes for the instructor."""
    findings, tasks, notes = find_faults(attempt, assignment, confinement), [], []
    for name in assignment.key:
        points = assignment.points[name]
        result = TaskResult(name, points, points, code=_shown(name, attempt))
        if finding := findings.get(name):
            result = _result(result, finding, attempt.lang)
            if finding.obstacle and not finding.obstacle.holds:
                notes.append(f"{name} {finding.obstacle.reason()}")
        if _is_redefined(name, attempt.code):
            notes.append(f"{name} is defined more than once, in different ways")
        tasks.append(result)
    return tasks, notes
