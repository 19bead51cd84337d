"""The GMM-HMM's answers: tuned and adapted for sentences, and as trained for closed sets."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from misheard.settings.base import snr_db
from misheard.study.definition import Study
from misheard.wiring.gmm_hmm import archives
from misheard.wiring.gmm_hmm.archives import gmm_hmms
from misheard.wiring.gmm_hmm.training import shards
from misheard.wiring.job import Job
from misheard.wiring.stimuli import design_of, tested_manifest


def tune(study: Study, *, experiment: str, responder: str, condition: str) -> Job:
    name = study.recognizer_name(experiment, responder)
    folder = study.layout.training(name, condition)
    size = min(study.sizes(experiment, responder))
    return Job(
        "gmm_hmm.tuning.tune_weights",
        {
            "archives": shards(study, name, condition),
            "unfinished": folder / "unfinished.npz",
            "trained": folder / "model.npz",
        },
        {
            "decoding": study.experiments[experiment].recognizers[responder].decoding,
            "held_out": gmm_hmms(study, experiment)[responder].training.held_out,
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
            "named": gmm_hmms(study, experiment)[responder].model,
            "decoding": study.experiments[experiment].recognizers[responder].decoding,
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
    settings = study.experiments[experiment]
    chains: dict[tuple[Path, str], list[Path]] = {}
    for signal in settings.signals:
        for snr in sorted(settings.snrs, key=snr_db, reverse=True):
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
            "settings": gmm_hmms(study, experiment)[responder].adaptation,
        },
    )


def choose(study: Study, *, experiment: str, responder: str, snr: str) -> Job:
    recognizer = gmm_hmms(study, experiment)[responder]
    inputs: dict[str, Any] = {
        "manifest": tested_manifest(study, experiment),
        "archives": _signals(study, experiment, responder, snr),
    }
    settings = {"responder": responder, "design": design_of(study, experiment, snrs=(snr,))}
    if recognizer.model:
        return Job("gmm_hmm.closed_set.decode", inputs, {**settings, "model": recognizer.model})
    name = study.recognizer_name(experiment, responder)
    trained = study.layout.training(name, recognizer.training_condition(snr)) / "closed-sets.npz"
    return Job("gmm_hmm.closed_set.decode", {**inputs, "model": trained}, settings)


def diagnostics(study: Study, *, experiment: str) -> Job:
    settings = study.experiments[experiment]
    folders = list(answered_folders(study, experiment)) if settings.vocabularies else []
    tuned = {
        (name, recognizer.training_condition(snr)): study.layout.responder(experiment, name)
        for name, recognizer in gmm_hmms(study, experiment).items()
        for snr in settings.snrs
        if settings.vocabularies
    }
    return Job(
        "diagnostics.gather",
        {
            "searches": [folder / "search.tsv" for folder in folders],
            "transforms": [one / "transforms.tsv" for one in folders if one.name == "mllr"],
            "tunings": [one / condition / "tuning.tsv" for (_, condition), one in tuned.items()],
        },
        {"tuned": list(tuned)},
    )


def answered_folders(study: Study, experiment: str) -> Iterator[Path]:
    """Yield the folder of each of an experiment's decoding jobs."""
    settings = study.experiments[experiment]
    snrs = [f"snr{snr}" for snr in settings.snrs]
    for responder, recognizer in gmm_hmms(study, experiment).items():
        folder = study.layout.responder(experiment, responder)
        if settings.type == "closed-set":
            yield from (folder / snr for snr in snrs)
        for size in study.sizes(experiment, responder):
            passes = [*snrs, "mllr"] if recognizer.adaptation else snrs
            yield from (folder / f"vocab{size}" / name for name in passes)


def _signals(study: Study, experiment: str, responder: str, snr: str) -> list[Path]:
    signals = study.experiments[experiment].signals
    return [archives.tested(study, experiment, responder, snr, one).path for one in signals]


def _tuned_model(study: Study, experiment: str, responder: str, snr: str) -> Path:
    condition = gmm_hmms(study, experiment)[responder].training_condition(snr)
    return study.layout.responder(experiment, responder) / condition / "model.npz"


def _task(
    study: Study, experiment: str, responder: str, size: int, **only: tuple[str, ...]
) -> dict[str, Any]:
    named = gmm_hmms(study, experiment)[responder].model
    return {
        "responder": responder,
        "design": design_of(study, experiment, vocabularies=(size,), **only),
        "size": size,
        "language_code": study.language,
        "bigram": study.bigram(experiment),
        "decoding": study.experiments[experiment].recognizers[responder].decoding,
        "strict_phones": bool(study.lexicon or study.phones or named),
    }
