"""JupyterLite's static files, cut down to the notebook interface and set up for the course."""

import hashlib
import html
import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile, ZipInfo

from mixbook.grading.judging.given import UNLISTED_RELEASES
from mixbook.lite.downloads import unpack_npm

HERE = Path(__file__).parent
APPS = ("notebooks", "tree", "edit", "consoles")
SHARED = ("build", "index.html", "config-utils.js", "service-worker.js", "manifest.webmanifest")
KERNEL = "@jupyterlite/pyodide-kernel-extension"
KERNEL_PACKAGES = ("ipykernel", "piplite", "pyodide_kernel")

EXTENSION = {"name": "mixbook", "load": "entry.js", "extension": "./plugins.js"}
LIMIT_OUTPUT = b"""
from .output_limit import OutputLimit

OutputLimit(ipython_shell, stdout_stream, stderr_stream)
"""

DISABLED = [
    "@jupyter-notebook/notebook-extension:tab-icon",  # asks for icons that are not shipped
    "@jupyterlite/application-extension:clear-browser-data",  # erases all work, with no backup
    # The course's extension has its own in place of these.
    "@jupyter-notebook/notebook-extension:checkpoints",
    "@jupyterlab/notebook-extension:cell-executor",
    "@jupyterlite/services-extension:default-drive",
]
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {
        "autosaveInterval": 1,  # seconds; 120 by default
        # drive.js finds conflicts by content. By time, Jupyter takes its own slow saves for some.
        "lastModifiedCheckMargin": 2**53 - 1,
    },
    # The kernel caps output. With the default of 50, its notice would be folded away.
    "@jupyterlab/notebook-extension:tracker": {"maxNumberOutputs": 500},
    "@jupyterlab/notebook-extension:panel": {
        "toolbar": [
            {"name": "download", "command": "docmanager:download", "rank": 11},
            {"name": "resume", "command": "mixbook:resume", "rank": 12},
        ]
    },
}


def write_json(path: Path, content: Any) -> None:
    """Write a file that JupyterLite will fetch."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, ensure_ascii=False), "utf-8")


def install(wheels: list[Path], lite: Path) -> list[Path]:
    """Unpack the interface into `lite`, and return the wheels of the kernel's Python half."""
    with TemporaryDirectory() as folder:
        unpacked = Path(folder)
        for wheel in wheels:
            with ZipFile(wheel) as archive:
                archive.extractall(unpacked)
        unpack_npm(next(unpacked.glob("jupyterlite_core/*.tgz")), lite, _is_used)
        extension = next(unpacked.glob(f"*.data/data/share/jupyter/labextensions/{KERNEL}"))
        no_maps = shutil.ignore_patterns("*.map")
        shutil.copytree(extension, lite / "extensions" / KERNEL, ignore=no_maps)
        _add_korean(next(unpacked.glob("*/locale/ko_KR/LC_MESSAGES")), lite)
    bundled = lite / "extensions" / KERNEL / "static" / "pypi"
    _limit_output(next(bundled.glob("pyodide_kernel-*.whl")))
    return [next(bundled.glob(f"{name}-*.whl")) for name in KERNEL_PACKAGES]


def _limit_output(kernel: Path) -> None:
    """Add output_limit.py to the kernel's wheel, and have the kernel start it."""
    with ZipFile(kernel) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    files["pyodide_kernel/__init__.py"] += LIMIT_OUTPUT
    files["pyodide_kernel/output_limit.py"] = (HERE / "output_limit.py").read_bytes()
    with ZipFile(kernel, "w") as wheel:
        for name, content in files.items():
            wheel.writestr(ZipInfo(name), content)  # undated, so that its digest stays the same


def _is_used(name: str) -> bool:
    used = name.split("/")[0] in (*APPS, *SHARED) or name.startswith(("jupyter-lite.", "icon-"))
    return used and not name.endswith(".map")


def _add_korean(catalogues: Path, lite: Path) -> None:
    names = {
        "en": {"displayName": "English", "nativeName": "English"},
        "ko_KR": {"displayName": "Korean", "nativeName": "한국어"},
    }
    korean = {
        domain: json.loads((catalogues / f"{domain}.json").read_bytes())
        for domain in ("jupyterlab", "notebook")
    }
    # JupyterLite's own words have no catalogue, and every student needs this one.
    header = korean["jupyterlab"][""] | {"domain": "jupyterlite"}
    korean["jupyterlite"] = {"": header, "Download": ["다운로드"]}
    for name, data in {"all": names, "en": {}, "ko_KR": korean}.items():
        write_json(lite / "api" / "translations" / f"{name}.json", {"data": data, "message": ""})


def configure(lite: Path, packages: list[str], title: str) -> None:
    """Make the kernel load `packages` from the site alone, and add the course's extension."""
    extension = json.loads((lite / "extensions" / KERNEL / "package.json").read_bytes())
    config = json.loads((lite / "jupyter-lite.json").read_bytes())
    config["jupyter-config-data"] |= {
        "appName": title,
        "appUrl": "./tree",
        "faviconUrl": "./tree/favicon.ico",
        "contentsAllJsonFile": "all.json",
        "federated_extensions": [{"name": KERNEL, **extension["jupyterlab"]["_build"]}, EXTENSION],
        "disabledExtensions": DISABLED,
        "exposeAppInBrowser": True,
        "settingsOverrides": SETTINGS,
        "litePluginSettings": {
            f"{KERNEL}:kernel": {
                "pyodideUrl": "./pyodide/pyodide.mjs",
                "disablePyPIFallback": True,
                "loadPyodideOptions": {"packages": packages},
            }
        },
    }
    write_json(lite / "jupyter-lite.json", config)
    write_json(lite / "build" / "schemas" / "all_federated.json", [])
    own = shutil.copytree(HERE / "extension", lite / "extensions" / EXTENSION["name"])
    write_json(own / "unlisted-releases.json", sorted(UNLISTED_RELEASES))
    shutil.copyfile(HERE / "start.js", lite / "start.js")
    digest = hashlib.sha256((lite / "start.js").read_bytes()).hexdigest()[:8]
    start = f"../start.js?{digest}&".encode()  # or a browser would use the one in its cache
    for page in (lite / app / "index.html" for app in APPS):
        page.write_bytes(page.read_bytes().replace(b"../config-utils.js?", start))
    _set_title(lite, title)


def _set_title(lite: Path, title: str) -> None:
    """Name the browser's tab until a notebook does, and the app if it is installed."""
    element = f"<title>{html.escape(title)}</title>"
    for page in (lite / app / "index.html" for app in ("", *APPS)):
        text = re.sub("<title>.*?</title>", lambda _: element, page.read_text("utf-8"))
        page.write_text(text, "utf-8")
    manifest = lite / "manifest.webmanifest"
    write_json(manifest, json.loads(manifest.read_bytes()) | {"name": title, "short_name": title})
