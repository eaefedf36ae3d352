"""What ``get_ipython()`` returns: the magics that change what later code finds. The rest pass."""

import __future__

import ast
import builtins
import importlib
import inspect
import linecache
import os
import re
import runpy
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from .commands import Lines, is_known, run_commands
from .stand_ins import Inert

CELL = "<cell "
PYLAB_MODULES = "import numpy, matplotlib, numpy as np; from matplotlib import pylab, mlab, pyplot"
PYLAB_NAMES = "from matplotlib.pylab import *; from numpy import *"
EXPRESSION = re.compile(r"\{([^{}]+)\}|\$(\w+)")
# These show, measure, install or configure, and give no name a value.
HARMLESS = re.compile(
    r"aimport|conda|config|debug|history|html|javascript|js|latex|(re)?load_ext|[lm]prun|lsmagic"
    r"|markdown|matplotlib|memit|pdb|pdoc|pinfo2?|pip|precision|reset|svg|timeit|who.*|xmode",
    re.IGNORECASE,
)


class Shell(Inert):
    """A namespace that is ``__main__``, as a kernel's is.

    `skipped` is set when it is asked for something that it cannot do and that is not `HARMLESS`.
    """

    skipped = False

    def __init__(self) -> None:
        sys.modules["__main__"] = ModuleType("__main__")
        self.user_ns = vars(sys.modules["__main__"])
        self._flags, self._count, self._reloads = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, 0, False
        sys.path.append("")
        vars(os)["system"] = self.system  # there are no other processes
        vars(builtins).update(get_ipython=lambda: self, __IPYTHON__=True)
        vars(builtins).update(exit=sys.exit, quit=sys.exit, breakpoint=input)

    def __getattr__(self, name: str) -> Any:
        self.skipped = True
        return super().__getattr__(name)

    def run_cell(self, raw_cell: str, *_: Any, **__: Any) -> Inert:
        """Run a cell of plain Python. As in IPython, its error is not the caller's."""
        try:
            self.execute(raw_cell)
        except Exception:
            self.skipped = True
        return Inert()

    def execute(self, source: str) -> None:
        """Run Python code, which may use ``await``. Its ``__future__`` imports last."""
        self._count += 1
        path = f"{CELL}{self._count}>"
        linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
        code = compile(source, path, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        importlib.invalidate_caches()  # the last statement may have written a module
        result = eval(code, self.user_ns)
        if code.co_flags & inspect.CO_COROUTINE:
            import asyncio

            asyncio.run(result)

    @staticmethod
    def line(path: str, number: int | None) -> str:
        """Return a line of a statement or of a module."""
        return linecache.getline(path, number or 0).strip()

    def _expand(self, text: str) -> str:
        """Fill in ``{expression}`` and ``$name``, or leave the text alone if one of them fails."""
        with suppress(Exception):
            return EXPRESSION.sub(lambda m: str(eval(m[1] or m[2], self.user_ns)), text)
        return text

    def system(self, command: str) -> int:
        """Stand in for ``!command``."""
        run_commands(self._expand(command))
        return 0

    def getoutput(self, command: str) -> Lines:
        """Stand in for ``lines = !command``."""
        self.skipped |= not is_known(command := self._expand(command))
        return run_commands(command)

    def run_line_magic(self, name: str, line: str) -> Any:
        """Stand in for ``%name line``."""
        if name in ("mkdir", "rmdir", "cp", "mv", "rm", "ls", "cat", "sx", "system"):
            return self.getoutput(line if name in ("sx", "system") else f"{name} {line}")
        if name == "pwd":
            return str(Path.cwd())
        if name == "cd":
            with suppress(OSError):  # IPython only prints the error
                os.chdir(Path(self._operands(line or "~")[-1]).expanduser())
        elif name in ("env", "set_env") and (pair := re.fullmatch(r"(\w+)[ =]+(.*)", line)):
            os.environ[pair[1]] = self._expand(pair[2])
        elif name == "pylab":
            self.execute(f"{PYLAB_MODULES}; plt = pyplot; from IPython import figsize, getfigs")
            self.execute("" if "--no-import-all" in line else PYLAB_NAMES)
        elif name == "autoreload":
            self._reloads = line.strip() not in ("0", "off")
        elif name == "run" and not re.search(r"\.ipy(nb)?\b", self._expand(line)):
            self._run(line)
        elif name in ("reset_selective", "xdel"):
            matches = re.search if name == "reset_selective" else re.fullmatch
            for key in [key for key in self.user_ns if matches(self._operands(line)[0], key)]:
                del self.user_ns[key]
        else:
            self.skipped |= not HARMLESS.fullmatch(name)
        return Inert()

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        """Stand in for ``%%name line``. The grader has already unwrapped the likes of %%time."""
        if name in ("bash", "sh", "shell", "!", "system"):
            run_commands(cell)
        elif name in ("writefile", "file"):
            path = Path(self._operands(line)[-1]).expanduser()
            appends = not {"-a", "--append"}.isdisjoint(line.split())
            with path.open("a" if appends else "w", encoding="utf-8") as file:
                file.write(cell)
            if self._reloads:
                self._reload(".".join(path.with_suffix("").parts))
        else:
            self.skipped |= not HARMLESS.fullmatch(name)

    def _operands(self, line: str) -> list[str]:
        return [word for word in shlex.split(self._expand(line)) if not word.startswith("-")]

    def _run(self, line: str) -> None:
        options, name = line.split(), self._operands(line)[0]
        if "-m" in options:
            found = runpy.run_module(name, run_name="__main__")
        else:
            path = Path(name if Path(name).is_file() else f"{name}.py").resolve()
            found = {"__name__": path.stem if "-n" in options else "__main__"}
            found = self.user_ns if "-i" in options else found
            found["__file__"] = str(path)
            with suppress(SystemExit):
                exec(compile(path.read_bytes(), path, "exec"), found)
        self.user_ns.update({k: v for k, v in found.items() if not k.startswith("__")})

    @staticmethod
    def _reload(name: str) -> None:
        """Load a module again, and update the functions that were imported from it."""
        if module := sys.modules.get(name):
            before = dict(vars(module))
            for key, new in vars(importlib.reload(module)).items():
                if isinstance(old := before.get(key), FunctionType) and type(new) is type(old):
                    old.__code__, old.__defaults__ = new.__code__, new.__defaults__
