"""The marking pages: a list of the class, and a page for each submission."""

import secrets
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path
from threading import Lock
from typing import Any

from flask import Flask, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from jinja2 import ChoiceLoader, PackageLoader
from werkzeug import Response
from werkzeug.exceptions import BadRequest, HTTPException

from mixbook.assignments.tailoring import tailor
from mixbook.course import CourseError
from mixbook.grading.judging.assignment import load_assignment
from mixbook.grading.marking.entries import Conflict, Entry, Refused, merged
from mixbook.grading.marking.progress import neighbour, submissions, to_mark
from mixbook.grading.marking.questions import read_question
from mixbook.grading.records import folder
from mixbook.grading.records.history import History
from mixbook.grading.records.results import Mark, Result
from mixbook.grading.reports import prose
from mixbook.grading.reports.gradesheet import Grade
from mixbook.grading.reports.outline import Outline, read_outline
from mixbook.grading.reports.pages import templates
from mixbook.plan import Planned

HEADERS = {
    # Styles are inline because a formula's position is one.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
        "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",  # or Back would show marks as they once were
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def _guard(app: Flask, token: str) -> None:
    """Admit only a browser that has opened the address with the token."""

    @app.before_request
    def admit() -> Response | None:
        cookie = f"mixbook-{request.environ['SERVER_PORT']}"  # ports share their cookies
        offered = request.args.get("token") or request.cookies.get(cookie, "")
        if not secrets.compare_digest(offered.encode(), token.encode()):
            abort(403, "Open the address that mixbook mark printed, in another tab.")
        if "token" not in request.args:
            return None
        response = redirect("/")
        response.set_cookie(cookie, token, httponly=True, samesite="Lax")
        return response

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response


def _entry(boxes: object) -> Entry:
    match boxes:
        case {"score": str(score), "extra_credit": str(extra_credit), "comment": str(comment)}:
            return Entry(score, extra_credit, comment)
    raise BadRequest


def _shown(mark: Mark) -> dict[str, Any]:
    return {"stored": asdict(Entry.of(mark)), "preview": prose.render(mark.comment)}


def _replacement(result: Result) -> dict[str, Any]:
    """Say what has become of work that no longer counts."""
    if result.counts:
        return {}
    if not result.replaced_by:
        return {"message": "This work no longer counts.", "address": "/", "link": "Class list"}
    return {
        "message": "This work has been replaced by another submission.",
        "address": url_for("submission_page", submission=result.replaced_by),
        "link": "Open the work that counts",
    }


def create_app(root: Path, out: Path, token: str) -> Flask:
    """Return the pages for the grading folder `out` of the course in `root`."""
    store = folder.open_folder(out)
    name = store.assignment
    source, masters = read_outline(root, name), load_assignment(root, name).masters
    loaders = [PackageLoader("mixbook.grading.marking"), PackageLoader("mixbook.grading.reports")]
    pages = templates().overlay(loader=ChoiceLoader(loaders))
    saving = Lock()
    app = Flask(__name__)
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=2**22)
    _guard(app, token)

    def outline() -> Outline:
        """Return the outline under the folder's rules, which an export may change at any time."""
        if "outline" not in g:
            g.outline = source.under(History.load(store).rules)
        return g.outline

    def page(template: str, **values: object) -> str:
        shared = {"lang": "en", "outline": outline(), "url_for": url_for, "to_mark": to_mark}
        html = pages.get_template(template).render(**shared, **values)
        return html.encode(errors="replace").decode()

    def standing(result: Result) -> dict[str, Any]:
        """Return what a page shows of the whole submission, which a save may have changed."""
        summary = page("summary.html", result=result, grade=Grade.of(result, outline()))
        notes = page("notes.html", result=result)
        return {"summary": summary, "notes": notes, "replaced": _replacement(result)}

    @app.get("/")
    def class_page() -> str:
        results = list(folder.read_results(out))
        order = submissions(results)
        return page(
            "class.html",
            rows=[(result, Grade.of(result, outline())) for result in results],
            order=order,
            waiting=[result for result in order if to_mark(result)],
        )

    @app.get("/submissions/<submission>")
    def submission_page(submission: str) -> str:
        result = folder.read_result(out, submission)
        master = deepcopy(masters.get(result.lang, masters["en"]))
        points = {i: float(part.points) for i, part in outline().written.items()}
        tailor(master, Planned(name, points), "UTC", master.metadata.mixbook.lang)
        names = [*to_mark(result), *outline().written, *outline().tasks]
        return page(
            "submission.html",
            result=result,
            questions={each.name: read_question(master, each.name) for each in result.written},
            entries={part.name: Entry.of(part.mark) for part in result.parts},
            start=names[0],
            port=request.environ["SERVER_PORT"],
            **standing(result),
        )

    @app.get("/submissions/<submission>/<any(next, previous, unmarked):step>")
    def go(submission: str, step: str) -> Response:
        place = folder.read_result(out, submission).replaced_by or submission
        found = neighbour(submissions(folder.read_results(out)), place, step)
        return redirect(url_for("submission_page", submission=found.submission) if found else "/")

    @app.put("/submissions/<submission>/marks/<path:name>")
    def save_mark(submission: str, name: str) -> ResponseReturnValue:
        if not isinstance(body := request.get_json(), dict):
            raise BadRequest
        seen, typed = _entry(body.get("seen")), _entry(body.get("typed"))
        with saving:
            parts = folder.read_result(out, submission).parts
            part = next((each for each in parts if each.name == name), None) or abort(404)
            if request.args.get("points", part.points, type=float) != part.points:
                message = f"This is now out of {part.points:g} points. Reload the page."
                return {"message": message, "box": "score"}, 422
            stored = Entry.of(part.mark)
            try:
                # Read first, so that "12,5" and a stored 12.5 do not differ.
                typed = Entry.of(typed.mark(part.points, outline().total_max))
                mark = merged(seen, typed, stored).mark(part.points, outline().total_max)
            except Refused as refusal:
                return {"message": str(refusal), "box": refusal.box}, 422
            except Conflict:
                return {"message": "Another tab has changed this."} | _shown(part.mark), 409
            folder.save_mark(out, submission, name, mark)
            result = folder.read_result(out, submission)
        return _shown(mark) | standing(result)

    @app.put("/submissions/<submission>/flag")
    def save_flag(submission: str) -> ResponseReturnValue:
        if not isinstance(is_flagged := request.get_json(), bool):
            raise BadRequest
        with saving:
            folder.set_flag(out, submission, is_flagged)
        return standing(folder.read_result(out, submission))

    @app.errorhandler(CourseError)
    @app.errorhandler(OSError)
    @app.errorhandler(HTTPException)
    def explain(error: Exception) -> ResponseReturnValue:
        message, status = str(error), 503
        if isinstance(error, HTTPException):
            message, status = str(error.description), error.code or status
        if request.method == "PUT":
            return {"message": message}, status
        return page("problem.html", message=message), status

    return app
