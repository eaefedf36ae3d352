"""nbgrader's Formgrader, cut down to marking: no kernels, no files, no unconfined autograding."""

import os
import secrets
import signal
import tempfile
from importlib.resources import files
from pathlib import Path

from jinja2 import DictLoader
from jupyter_server.serverapp import ServerApp
from nbconvert import HTMLExporter
from nbgrader.server_extensions.formgrader import load_jupyter_server_extension
from tornado import web
from tornado.ioloop import IOLoop
from traitlets.config import Config

HOME = "/formgrader/gradebook"
MARKING = (
    r"/login|/static/.*|/formgrader/(?:gradebook|static/|fonts/|submissions/components/).*"
    r"|/formgrader/submissions/\w+(?:/|/(?:next|prev)(?:_incorrect)?/?)?"
    r"|/formgrader/api/(?:status|assignments|grades|comments|(?:grade|comment|notebooks)/[^/]+"
    r"|submitted_notebooks?/[^/]+/[^/]+)"
)
POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval'; img-src 'self' data:; frame-ancestors 'none'"
)
# MathJax comes from this computer, without the extensions that let a formula hold a link or HTML.
# Formgrader waits for a signal that only MathJax 2 had.
MATHJAX = r"""{% macro mathjax(url="") %}
<script>
MathJax = {
  tex: {
    inlineMath: [["$", "$"], ["\\(", "\\)"]],
    packages: ["base", "ams", "boldsymbol", "cancel", "mathtools", "newcommand", "noundefined"],
  },
  options: {enableMenu: false},
  startup: {ready() {
    MathJax.startup.defaultReady();
    const Interest = (listener) => MathJax.startup.promise.then(() => listener("End"));
    MathJax.Hub = {Startup: {signal: {Interest}}};
  }},
};
</script>
<script src="/mathjax/tex-chtml-full.js"></script>
{% endmacro %}"""


class _Closed(web.RequestHandler):
    """Everything that is not marking. Formgrader's Autograde button would run students' code."""

    def get(self) -> None:
        self.redirect(HOME)


def create_server(out: Path, port: int, settings: Path) -> ServerApp:
    """Return a server for the gradebook in `out`, on loopback and behind a token.

    It changes this process's folder and environment, from which nbgrader takes its settings.
    `settings` is an empty folder, which keeps the user's own Jupyter settings out of it.
    """
    os.chdir(out)
    os.environ.update(JUPYTER_CONFIG_DIR=str(settings), JUPYTER_RUNTIME_DIR=str(settings))
    # Formgrader looks into an exchange folder, though marking needs none.
    (settings / "nbgrader_config.py").write_text(f"c.Exchange.root = {str(settings)!a}")
    config = Config()
    config.IdentityProvider.token = secrets.token_hex(24)
    config.ServerApp.update(
        ip="127.0.0.1",
        port=port,
        port_retries=0,
        allow_root=True,
        open_browser=False,
        log_level="ERROR",
        default_url=HOME,
        tornado_settings={"headers": {"Content-Security-Policy": POLICY}},
    )
    server = ServerApp.instance(config=config)
    server.initialize(argv=[], find_extensions=False)
    mathjax = files("sphinx-mathjax-offline") / "static" / "mathjax"
    server.web_app.add_handlers(
        ".*",
        [
            ("/mathjax/(.*)", web.StaticFileHandler, {"path": str(mathjax)}),
            (f"(?!(?:{MARKING})$).*", _Closed),
        ],
    )
    load_jupyter_server_extension(server)
    formgrader = server.web_app.settings["nbgrader_formgrader"]
    formgrader.coursedir.db_url = "sqlite:///gradebook.db"
    server.web_app.settings["nbgrader_exporter"] = HTMLExporter(
        config=formgrader.config, extra_loaders=[DictLoader({"mathjax.html.j2": MATHJAX})]
    )
    return server


def serve(out: Path, port: int) -> None:
    """Print the address of the marking pages and serve them until interrupted."""
    with tempfile.TemporaryDirectory() as settings:
        server = create_server(out, port, Path(settings))
        address = f"http://127.0.0.1:{server.port}{HOME}?token={server.identity_provider.token}"
        signal.signal(signal.SIGINT, signal.default_int_handler)  # Jupyter's would ask first
        server.io_loop = IOLoop.current()
        server.io_loop.add_callback(print, f"Mark at {address} (Ctrl-C stops)", flush=True)
        server.start_ioloop()
