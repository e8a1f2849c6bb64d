"""The web server. It answers only this computer, under an address with a secret in it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request
from pydantic import ValidationError
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from loaderlab.errors import UserError
from loaderlab.gradebook.store import file_stem
from loaderlab.reports.pages import render, report_page
from loaderlab.review.changes import Conflict, Request
from loaderlab.review.desk import Desk
from loaderlab.review.views import cause_page, student_page

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Quiet(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: Any) -> None:
        """Each line would hold the secret."""


@contextmanager
def review_server(folder: Path, marker: str, port: int = 0) -> Iterator[tuple[BaseWSGIServer, str]]:
    """The server, which is not yet serving, and its address."""
    desk, token = Desk(folder), secrets.token_urlsafe(24)
    with desk.opened():  # a folder that cannot be marked is refused at once
        app = make_app(desk, token, marker)
    with make_server("127.0.0.1", port, app, threaded=True, request_handler=_Quiet) as server:
        yield server, f"http://127.0.0.1:{server.server_port}/{token}/report.html"


def make_app(desk: Desk, token: str, marker: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=1_000_000, TRUSTED_HOSTS=["127.0.0.1", "localhost"])

    @app.before_request
    def refuse_strangers() -> None:
        given, own = request.path.split("/")[1].encode(errors="replace"), f"http://{request.host}"
        is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        is_foreign &= request.headers.get("Sec-Fetch-Dest") != "document"  # a pasted link is fine
        origin = request.origin or (own if request.method != "POST" else None)
        if is_foreign or origin != own or not secrets.compare_digest(given, token.encode()):
            abort(403)

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(UserError)
    def refuse(error: UserError) -> Any:
        if request.method != "POST":
            return _html(render("problem.html", problem=str(error))), 400
        clash = {"number": error.number, "now": error.now} if isinstance(error, Conflict) else {}
        return {"error": str(error), **clash}, 409 if clash else 400

    @app.get(f"/{token}/")
    @app.get(f"/{token}/report.html")
    def report() -> Response:
        with desk.opened():
            return _html(report_page(desk.overview, review=True))

    @app.get(f"/{token}/feedback/<stem>.html")
    def feedback(stem: str) -> Response:
        with desk.opened():
            own = (student for student in desk.overview.names if file_stem(student) == stem)
            page = desk.book.page_of(next(own, None) or abort(404))
            return (
                abort(404)
                if page.is_symlink()
                else Response(page.read_bytes(), mimetype="text/html")
            )

    @app.get(f"/{token}/similar.csv")
    def similar() -> Response:
        path = desk.book.similar
        is_own = path.is_file() and not path.is_symlink()
        return Response(path.read_bytes(), mimetype="text/csv") if is_own else abort(404)

    @app.get(f"/{token}/mark")
    def mark() -> Response:
        with desk.opened():
            return _html(student_page(desk, request.args["student"], request.args["grade"], marker))

    @app.get(f"/{token}/cause")
    def cause() -> Response:
        with desk.opened():
            return _html(cause_page(desk, request.args["exercise"], request.args["cause"], marker))

    @app.post(f"/{token}/save")
    def save() -> dict[str, Any]:
        try:
            asked = Request.model_validate(request.get_json())
        except ValidationError as error:
            problem = error.errors()[0]
            field = ("request", *problem["loc"])[-1]
            raise UserError(f"`{field}` is wrong: {problem['msg']}.") from error
        with desk.opened():
            moved, undo = desk.save(asked)
            named = [asdict(each) | {"who": desk.overview.label(each.student)} for each in moved]
        return {"moved": named, "undo": [change.model_dump() for change in undo]}

    return app


def _html(text: str) -> Response:
    return Response(text.encode(errors="backslashreplace"), mimetype="text/html")
