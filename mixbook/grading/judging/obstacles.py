"""Why work could not run in the sandbox, and what the student and the instructor are told."""

import builtins
import re
import sys
from dataclasses import dataclass

from mixbook.course import LANGUAGES
from mixbook.grading.sandbox.process import Raised

# The assignments rule these out, so their absence is no accident. Any other module that is
# missing may be the student's own.
# fmt: off
REFUSED_PACKAGES = {
    "autograd", "cupy", "cv2", "dask", "einops", "hmmlearn", "jax", "joblib", "keras", "mixbook",
    "mixlib", "mpmath", "networkx", "numba", "numexpr", "pandas", "polars", "pomegranate", "pymc",
    "scipy", "skimage", "sklearn", "statsmodels", "sympy", "tensorflow", "torch", "xarray",
}
# fmt: on
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
# NumPy reports a full disk in words of its own. The sandbox refuses a fork as not implemented.
OS_ERRORS = {
    "disk": "No space left|File too large|requested and .* written",
    "process": "Function not implemented",
}
NARROW_INTEGERS = re.compile(
    r"from dtype\('int64'\) to dtype\('int32'\)|out of bounds for int32|convert to C long"
)

# The student's doing: the task gets 0. Each has the instructor's words, then the student's.
LOST = {
    "syntax": (
        "has a syntax error",
        "The answer, or something that it needs, has a syntax error.",
        "답 또는 답에 필요한 코드에 문법 오류가 있다.",
    ),
    "import": (
        "uses a package that the assignment rules out",
        "It uses {package}. An answer may use only NumPy and Python's standard library.",
        "{package} 패키지를 쓴다. 답에는 NumPy와 파이썬 표준 라이브러리만 쓸 수 있다.",
    ),
    "leftover": (
        "is right only with a number that a given cell further down leaves behind",
        "It uses a variable that only a later cell defines. Take every size from the arguments.",
        "뒤쪽 셀에서만 정의되는 변수를 쓴다. 크기는 모두 인자에서 구해야 한다.",
    ),
    "size": (
        "returns far too much",
        "The result is far too large.",
        "결과가 지나치게 크다.",
    ),
    "crash": (
        "ends its process",
        "Python stopped while it was running.",
        "실행 도중에 파이썬이 종료되었다.",
    ),
}
# The work may have run for the student: the task is held.
HELD = {
    "input": (
        "waits for typed input",
        "It waits for typed input, which the grader cannot give.",
        "키보드 입력을 기다리는데, 채점기는 입력을 줄 수 없다.",
    ),
    "module": (
        "imports something that the sandbox lacks",
        "It imports something that was not handed in and that the grader lacks.",
        "제출되지 않았고 채점 환경에도 없는 것을 불러온다.",
    ),
    "file": (
        "needs a file, a folder or a connection that the sandbox lacks",
        "It needs a file, a folder or a connection that the grader lacks.",
        "채점 환경에 없는 파일이나 폴더, 또는 네트워크 연결이 필요하다.",
    ),
    "disk": (
        "reads a file, and the notebook writes more than the sandbox's disk holds",
        "It reads a file, and the notebook writes more than the grader has room for.",
        "파일을 읽는데, 노트북이 저장하는 양이 채점 환경의 디스크 용량을 넘는다.",
    ),
    "process": (
        "starts another process, which the sandbox forbids",
        "It starts another process, which the grader does not allow.",
        "다른 프로세스를 시작하는데, 채점 환경에서는 허용되지 않는다.",
    ),
    "environment": (
        "reads an environment variable that the sandbox lacks",
        "It reads an environment variable that the grader lacks.",
        "채점 환경에 없는 환경 변수를 읽는다.",
    ),
    "skipped": (
        "may rest on a magic or a command that the sandbox does not carry out",
        "It may need a magic or a shell command that the grader does not carry out.",
        "채점기가 실행하지 않는 매직 명령이나 셸 명령이 필요한 것으로 보인다.",
    ),
    "history": (
        "reads the kernel's history of inputs and outputs, which the sandbox lacks",
        "It reads an earlier cell's result through the likes of _ or Out, which the grader lacks.",
        "_나 Out 등으로 앞서 실행한 셀의 결과를 읽는데, 채점기에는 그 기록이 없다.",
    ),
    "newer-syntax": (
        f"has syntax that is newer than Python {PYTHON}",
        f"It has syntax that is newer than the grader's Python {PYTHON}.",
        f"채점 환경의 파이썬({PYTHON})보다 새로운 문법을 쓴다.",
    ),
    "unsupported": (
        "does something that Python in the wasm sandbox cannot, such as very deep recursion",
        "It does something that the grader's Python cannot, such as very deep recursion.",
        "매우 깊은 재귀처럼 채점 환경의 파이썬이 할 수 없는 일을 한다.",
    ),
    "integers": (
        "needs a 64-bit integer where NumPy in the wasm sandbox has 32 bits",
        "It needs a 64-bit integer where the grader's NumPy has 32 bits.",
        "64비트 정수가 필요한데, 채점 환경의 NumPy는 그 자리에 32비트 정수를 쓴다.",
    ),
    "time": (
        "ran out of time",
        "It did not finish in time. Does a loop never end?",
        "제한 시간 안에 끝나지 않았다. 끝나지 않는 반복문이 있는지 확인하자.",
    ),
    "memory": (
        "ran out of memory",
        "It needs more memory than the grader has.",
        "채점 환경의 한도보다 많은 메모리가 필요하다.",
    ),
    "plot": (
        "fails after reading values from a plot or a widget, which the sandbox does not draw",
        "It reads values from a plot or a widget, which the grader does not draw.",
        "그림이나 위젯에서 값을 읽는데, 채점기는 이것들을 그리지 않는다.",
    ),
    "not-run": (
        "is written in the notebook, but running the notebook does not define it",
        "It is written in the notebook, but running the notebook does not define it.",
        "노트북에 적혀 있지만, 노트북을 실행해도 이 함수가 정의되지 않는다.",
    ),
    "ticks": (
        "passed its check cell for the student, but fails the same cell here",
        "The notebook shows its checks passing, but they fail when the grader runs them.",
        "노트북에는 검사를 통과한 것으로 나오지만, 채점기가 실행하면 통과하지 못한다.",
    ),
}
WAITS = ("Your instructor decides this task's points.", "이 문제의 점수는 담당 교수가 정한다.")


def printable(text: str) -> str:
    """Return a student's text with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


@dataclass(frozen=True)
class Obstacle:
    """An entry of `LOST` or `HELD`.

    `where` quotes the notebook, and `package` is one of `REFUSED_PACKAGES`. Neither can hold a
    hidden input.
    """

    fault: str
    where: str = ""
    package: str = ""

    @classmethod
    def of(cls, error: Raised, where: str = "") -> "Obstacle | None":
        """Return the obstacle that an exception shows, unless it is an ordinary error."""
        if error.kind in ("ImportError", "ModuleNotFoundError"):
            package = error.name.partition(".")[0]
            if package in REFUSED_PACKAGES:
                return cls("import", where, package)
            return None if package == "numpy" else cls("module", where)
        lacking = re.match(r"module '(\w+)' has no attribute", error.message)
        if lacking and lacking[1] in sys.stdlib_module_names:  # a later Python may have it
            return cls("module", where)
        if issubclass(getattr(builtins, error.kind, Exception), OSError):
            faults = [f for f, pattern in OS_ERRORS.items() if re.search(pattern, error.message)]
            return cls(faults[0] if faults else "file", where)
        if NARROW_INTEGERS.search(error.message):
            return cls("integers", where)
        if error.name == "os.environ":
            return cls("environment", where)
        if error.message.startswith("array is too big"):  # in wasm, from 2 GB on
            return cls("memory", where)
        fault = {"EOFError": "input", "MemoryError": "memory"}.get(error.kind)
        return cls(fault, where) if fault else None

    @property
    def holds(self) -> bool:
        """Whether the task waits for the instructor."""
        return self.fault in HELD

    def reason(self) -> str:
        """Return the instructor's words, which continue the task's name."""
        words = (LOST | HELD)[self.fault][0]
        where = printable(self.where.strip().partition("\n")[0][:80])
        return f"{words}: {where}" if where else words

    def message(self, name: str, lang: str) -> str:
        """Return the feedback in the student's language."""
        column = LANGUAGES.index(lang)
        text = (LOST | HELD)[self.fault][1 + column].format(package=self.package)
        return f"{name}: {text} {WAITS[column]}" if self.holds else f"{name}: {text}"
