"""Puts JupyterLite together and moves it into a built site."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from mixbook.book.cover import read_cover
from mixbook.lite import buttons, downloads, interface, notebooks, runtime


def add_to_site(root: Path, site: Path, wheel: Path) -> None:
    """Add ``site/lite/`` and the buttons that lead there, in place of any from an earlier call.

    Parameters
    ----------
    root : Path
        The course, which holds the labs. Downloads are kept in its ``_build/downloads/``.
    site : Path
        Both editions, as built. The assignments come from here, so no solution can.
    wheel : Path
        The wheel of mixlib.

    Raises
    ------
    CourseError
        If a download fails or has the wrong hash. The site is then unchanged.
    """
    cache = root / "_build" / "downloads"
    interface_wheels = downloads.wheels("interface.txt", cache)
    packages = downloads.wheels("packages.txt", cache)
    pyodide = downloads.pyodide(cache)
    with TemporaryDirectory(prefix="mixbook-") as folder:
        lite = Path(folder, "lite")
        kernel_wheels = interface.install(interface_wheels, lite)
        names = runtime.install(pyodide, [*packages, *kernel_wheels, wheel], lite / "pyodide")
        interface.configure(lite, names, read_cover(root, "en").title)
        notebooks.install(root, site, lite)
        if (site / "lite").exists():
            shutil.rmtree(site / "lite")
        shutil.move(lite, site / "lite")
    buttons.add(site)
