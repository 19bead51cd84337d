"""The GMM-HMM's answers: tuned and adapted for sentences, and as trained for closed sets."""

from pathlib import Path
from typing import Any

from misheard.errors import InputError
from misheard.settings.base import snr_db
from misheard.study.definition import Study
from misheard.wiring.gmm_hmm import archives
from misheard.wiring.gmm_hmm.archives import gmm_hmm
from misheard.wiring.gmm_hmm.training import shards
from misheard.wiring.job import Job
from misheard.wiring.stimuli import tested_manifest


def tune(study: Study, *, experiment: str, responder: str, condition: str) -> Job:
    name = study.recognizer_name(experiment, responder)
    folder = study.layout.training(name, condition)
    size = min(study.role(experiment, responder).design.vocabularies)
    return Job(
        "gmm_hmm.tuning.tune_weights",
        {
            "archives": shards(study, name, condition),
            "unfinished": folder / "unfinished.npz",
            "trained": folder / "model.npz",
        },
        {
            "decoding": gmm_hmm(study, experiment, responder).decoding,
            "held_out": gmm_hmm(study, experiment, responder).training.held_out,
            "size": size,
            "word_list": study.word_list(experiment, size),
            "bigram": study.bigram(experiment),
            "language": study.language_settings,
        },
    )


def adopt(study: Study, *, experiment: str, responder: str) -> Job:
    """Take a trained model from another study."""
    return Job(
        "gmm_hmm.tuning.adopt",
        settings={
            "named": gmm_hmm(study, experiment, responder).model,
            "decoding": gmm_hmm(study, experiment, responder).decoding,
        },
    )


def decode(study: Study, *, experiment: str, responder: str, vocabulary: str, snr: str) -> Job:
    return Job(
        "gmm_hmm.decoding.decode",
        {
            "manifest": tested_manifest(study, experiment),
            "archives": _signals(study, experiment, responder, snr),
            "model": _tuned_model(study, experiment, responder, snr),
            "vocabulary": study.layout.vocabulary(experiment, vocabulary),
        },
        {
            "task": _task(study, experiment, responder, int(vocabulary), snrs=(snr,)),
            "language": study.language_settings,
        },
    )


def adapt(study: Study, *, experiment: str, responder: str, vocabulary: str) -> Job:
    """A chain runs from quiet downward, for each signal and each model that it starts from."""
    by_snr = study.role(experiment, responder).design.signals_by_snr
    chains: dict[tuple[Path, str], list[Path]] = {}
    for signal in study.experiments[experiment].signals:
        for snr in sorted(
            (snr for snr in by_snr if signal in by_snr[snr]), key=snr_db, reverse=True
        ):
            chain = chains.setdefault((_tuned_model(study, experiment, responder, snr), signal), [])
            chain.append(archives.tested(study, experiment, responder, snr, signal).path)
    return Job(
        "gmm_hmm.decoding.decode_adapted",
        {
            "manifest": tested_manifest(study, experiment),
            "archives": [archive for chain in chains.values() for archive in chain],
            "models": [model for model, _ in chains],
            "vocabulary": study.layout.vocabulary(experiment, vocabulary),
        },
        {
            "task": _task(study, experiment, responder, int(vocabulary)),
            "lengths": [len(chain) for chain in chains.values()],
            "settings": gmm_hmm(study, experiment, responder).adaptation,
        },
    )


def choose(study: Study, *, experiment: str, responder: str, snr: str) -> Job:
    recognizer = gmm_hmm(study, experiment, responder)
    inputs: dict[str, Any] = {
        "manifest": tested_manifest(study, experiment),
        "archives": _signals(study, experiment, responder, snr),
    }
    settings = {
        "responder": responder,
        "design": study.experiments[experiment].trial_design(snrs=(snr,)),
    }
    if recognizer.model:
        return Job("gmm_hmm.closed_set.decode", inputs, {**settings, "model": recognizer.model})
    name = study.recognizer_name(experiment, responder)
    trained = study.layout.training(name, recognizer.training_condition(snr)) / "closed-sets.npz"
    return Job("gmm_hmm.closed_set.decode", {**inputs, "model": trained}, settings)


def _signals(study: Study, experiment: str, responder: str, snr: str) -> list[Path]:
    if not (signals := study.role(experiment, responder).design.signals_by_snr.get(snr)):
        raise InputError(f"The experiment {experiment} has no SNR {snr}.")
    return [archives.tested(study, experiment, responder, snr, one).path for one in signals]


def _tuned_model(study: Study, experiment: str, responder: str, snr: str) -> Path:
    condition = gmm_hmm(study, experiment, responder).training_condition(snr)
    return study.layout.responder(experiment, responder) / condition / "model.npz"


def _task(
    study: Study, experiment: str, responder: str, size: int, **only: tuple[str, ...]
) -> dict[str, Any]:
    recognizer = gmm_hmm(study, experiment, responder)
    return {
        "responder": responder,
        "design": study.experiments[experiment].trial_design(vocabularies=(size,), **only),
        "size": size,
        "language_code": study.language,
        "bigram": study.bigram(experiment),
        "decoding": recognizer.decoding,
        "strict_phones": recognizer.needs_every_phone(study.language_settings),
    }
