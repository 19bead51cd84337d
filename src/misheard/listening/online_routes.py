"""What the pages ask of the server before the first trial: enrolment, headphones and questions."""

import secrets
from typing import Any

from flask import Blueprint, Response, g, request
from pydantic import BaseModel, Field

from misheard.listening import routes
from misheard.listening.enrolment import Enrolment
from misheard.listening.headphones import ATTEMPTS, NOISES, TRIALS
from misheard.listening.refusals import Refusal

newcomers = Blueprint("newcomers", __name__, url_prefix="/api")
preliminaries = Blueprint("preliminaries", __name__, url_prefix="/api")
preliminaries.before_request(routes.admit_person)


class Visit(BaseModel):
    key: str
    """From the link, which it makes unguessable."""
    parameters: dict[str, str]
    """Those of the address."""
    browser: str = Field(pattern=r"^[0-9a-f]{32}$")


class HeadphoneTrial(BaseModel):
    trial: int = Field(ge=0, le=ATTEMPTS * TRIALS)
    choice: int = Field(default=0, ge=0, lt=NOISES)


class Answers(BaseModel):
    answers: dict[str, str]


def _visit() -> tuple[Enrolment, Visit]:
    visit = Visit.model_validate_json(request.data)
    for activity in routes.activities().values():
        enrolment = getattr(activity, "enrolment", None)
        if enrolment and secrets.compare_digest(visit.key.encode(), enrolment.key.encode()):
            return enrolment, visit
    raise Refusal("unknown_link", status=403)


@newcomers.post("/greeting")
def greet() -> dict[str, Any]:
    enrolment, visit = _visit()
    return enrolment.greet(visit.parameters, visit.browser)


@newcomers.post("/enrolment")
def enrol() -> dict[str, str]:
    enrolment, visit = _visit()
    return {"token": enrolment.enrol(visit.parameters, visit.browser, request.remote_addr or "")}


@preliminaries.post("/headphones/sound")
def headphone_sound() -> Response:
    trial = HeadphoneTrial.model_validate_json(request.data).trial
    return Response(
        g.activity.preliminaries.headphone_sound(g.pseudonym, trial), mimetype="audio/wav"
    )


@preliminaries.post("/headphones/answer")
def answer_headphones() -> dict[str, Any]:
    reply = HeadphoneTrial.model_validate_json(request.data)
    g.activity.preliminaries.answer_headphones(g.pseudonym, reply.trial, reply.choice)
    routes.admit_person()  # That may have been their last attempt.
    return routes.state()


@preliminaries.post("/questionnaire")
def answer_questions() -> dict[str, Any]:
    answers = Answers.model_validate_json(request.data).answers
    g.activity.preliminaries.answer_questions(g.pseudonym, answers)
    return routes.state()
