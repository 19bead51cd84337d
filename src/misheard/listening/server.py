"""The web application, and serving it."""

import logging
import socket
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import waitress
from flask import Flask, Response, render_template, request
from flask.typing import ResponseReturnValue

from misheard.errors import InputError
from misheard.files.writing import whole_file
from misheard.listening import routes
from misheard.listening.activity import Activity, new_token
from misheard.listening.recording import HIGHEST_RATE_HZ, LONGEST_TAKE_S, Recordings
from misheard.listening.refusals import explained
from misheard.settings.texts import ENGLISH

LARGEST_REPLY_BYTES = 200_000
LARGEST_TAKE_BYTES = 4 * HIGHEST_RATE_HZ * LONGEST_TAKE_S
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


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


def create_app(
    activities: Sequence[Activity],
    token: str,
    *,
    texts: Mapping[str, str] = ENGLISH,
    language: str = "en",
) -> Flask:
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

    wording = {**ENGLISH, **texts}
    theirs = {
        "title": wording[f"{activities[0].page}_title"],
        "texts": wording,
        "language": language,
    }

    @app.get("/")
    def experimenters_page() -> str:
        english = {"title": "Experimenter's view", "texts": ENGLISH, "language": "en"}
        return render_template("page.html", name="experimenter", **english)

    @app.get(f"/{activities[0].page}")
    def page() -> str:
        return render_template("page.html", name=activities[0].page, **theirs)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(Exception)
    def failed(error: Exception) -> ResponseReturnValue:
        if request.url_rule is None and not request.path.startswith("/api/"):  # A mangled link
            root = "../" * (request.path.count("/") - 1)
            return render_template("page.html", root=root, **theirs), 404
        return explained(error, texts)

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
