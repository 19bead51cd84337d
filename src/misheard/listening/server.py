"""The web application, and serving it."""

import logging
import socket
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import waitress
from flask import Flask, Response, render_template
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from misheard.errors import InputError
from misheard.files.writing import whole_file
from misheard.listening import routes
from misheard.listening.activity import Activity, new_token
from misheard.listening.recording import HIGHEST_RATE_HZ, LONGEST_TAKE_S, Recordings

LARGEST_REPLY_BYTES = 200_000
LARGEST_TAKE_BYTES = 4 * HIGHEST_RATE_HZ * LONGEST_TAKE_S
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_TITLES = {"experimenter": "Experimenter's view", "listen": "Listening test", "record": "Recording"}


def experimenter_token(folder: Path) -> str:
    """Return the study's token, which outlives the server so that open pages survive a restart."""
    path = folder / "experimenter.token"
    token = path.read_text().strip() if path.exists() else ""
    if not token:
        token = new_token()
        with whole_file(path) as partial:
            partial.touch(mode=0o600)
            partial.write_text(token)
    return token


def create_app(activities: Sequence[Activity], token: str) -> Flask:
    """Return the application for some listening tests, or for a recording session."""
    recording = isinstance(activities[0], Recordings)
    app = Flask(__name__)
    app.config.update(
        ACTIVITIES={activity.name: activity for activity in activities},
        TOKEN=token,
        MAX_CONTENT_LENGTH=LARGEST_TAKE_BYTES if recording else LARGEST_REPLY_BYTES,
    )
    app.register_blueprint(routes.experimenter)
    app.register_blueprint(routes.people)
    app.register_blueprint(routes.talkers if recording else routes.listeners)

    @app.get("/", defaults={"name": "experimenter"})
    @app.get(f"/{activities[0].page}", defaults={"name": activities[0].page})
    def page(name: str) -> str:
        return render_template("page.html", name=name, title=_TITLES[name])

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(InputError)
    def refuse(error: InputError) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 422

    @app.errorhandler(ValidationError)
    def malformed(error: ValidationError) -> tuple[dict[str, str], int]:
        first = error.errors()[0]
        return {"error": ": ".join((*map(str, first["loc"]), first["msg"]))}, 400

    @app.errorhandler(HTTPException)
    def failed(error: HTTPException) -> tuple[dict[str, str | None], int]:
        return {"error": error.description}, error.code or 500

    return app


def create_server(app: Flask, host: str, port: int) -> Any:
    """Return a waitress server that is listening, and answers once it is `run`."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A short queue is no news.
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return waitress.create_server(
            app,
            sockets=[socket.create_server(address[:2], family=family)],
            threads=8,
            connection_limit=500,  # A browser keeps up to six open.
            max_request_body_size=app.config["MAX_CONTENT_LENGTH"] + 1,
        )
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port} ({error}). Choose another --host or --port."
        ) from None
