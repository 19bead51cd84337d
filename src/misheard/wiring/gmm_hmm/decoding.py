"""The GMM-HMM's answers: tuned and adapted for sentences, and as trained for closed sets."""

from pathlib import Path
from typing import Any

from misheard.settings.base import snr_db
from misheard.study.definition import Study
from misheard.wiring.gmm_hmm.archives import gmm_hmm, tested, training
from misheard.wiring.job import Job


def tune(study: Study, *, experiment: str, responder: str, condition: str) -> Job:
    name = study.recognizer_name(experiment, responder)
    size = min(study.role(experiment, responder).design.vocabularies)
    return Job(
        "gmm_hmm.tuning.tune_weights",
        archives=[*training(study, name, condition)],
        trained=study.layout.training(name, condition) / "model.npz",
        recognizer=gmm_hmm(study, experiment, responder).model_copy(update={"adaptation": None}),
        size=size,
        word_list=study.word_list(experiment, size),
        bigram=study.bigram(experiment),
        language=study.language_settings,
    )


def adopt(study: Study, *, experiment: str, responder: str) -> Job:
    """Take a trained model from another study."""
    named = gmm_hmm(study, experiment, responder)
    return Job("gmm_hmm.tuning.adopt", named=named.model, decoding=named.decoding)


def decode(study: Study, *, experiment: str, responder: str, vocabulary: str, snr: str) -> Job:
    task = _task(study, experiment, responder, int(vocabulary), snrs=(snr,))
    return Job(
        "gmm_hmm.decoding.decode", task=task, blocks=_blocks(study, experiment, responder, snr)
    )


def adapt(study: Study, *, experiment: str, responder: str, vocabulary: str) -> Job:
    """The blocks run from quiet downward."""
    snrs = sorted(study.role(experiment, responder).design.signals_by_snr, key=snr_db, reverse=True)
    blocks = [block for snr in snrs for block in _blocks(study, experiment, responder, snr)]
    task = _task(study, experiment, responder, int(vocabulary))
    settings = gmm_hmm(study, experiment, responder).adaptation
    return Job("gmm_hmm.decoding.decode_adapted", task=task, blocks=blocks, settings=settings)


def choose(study: Study, *, experiment: str, responder: str, snr: str) -> Job:
    return Job(
        "gmm_hmm.closed_set.decode",
        manifest=study.tested_manifest(experiment),
        blocks=_blocks(study, experiment, responder, snr),
        responder=responder,
        design=study.experiments[experiment].trial_design(snrs=(snr,)),
    )


def _blocks(study: Study, experiment: str, responder: str, snr: str) -> list[tuple[Path, Path]]:
    """Return each signal's archive at an SNR, with the model that answers it."""
    recognizer = gmm_hmm(study, experiment, responder)
    condition = recognizer.training_condition(snr)
    model = study.layout.responder(experiment, responder) / condition / "model.npz"
    if study.experiments[experiment].type == "closed-set":
        folder = study.layout.training(study.recognizer_name(experiment, responder), condition)
        model = recognizer.model or folder / "closed-sets.npz"
    return [(archive, model) for archive in tested(study, experiment, responder, snr)]


def _task(study: Study, experiment: str, responder: str, size: int, **only: Any) -> dict[str, Any]:
    return {
        "responder": responder,
        "recognizer": gmm_hmm(study, experiment, responder).model_copy(update={"adaptation": None}),
        "manifest": study.tested_manifest(experiment),
        "design": study.experiments[experiment].trial_design(vocabularies=(size,), **only),
        "vocabulary": study.layout.vocabulary(experiment, size),
        "bigram": study.bigram(experiment),
        "language": study.language_settings,
    }
