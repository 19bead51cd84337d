"""Archives of features. Each is named after its settings, so that all who need it share a job."""

import hashlib
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_json

from misheard.errors import InputError
from misheard.recognizers.gmm_hmm.recognizer import GmmHmm
from misheard.settings.base import QUIET
from misheard.study.definition import Study
from misheard.wiring.job import Job
from misheard.wiring.stimuli import needs


class Archive(NamedTuple):
    path: Path
    job: Job


def features(study: Study, *, corpus: str, archive: str) -> Job:
    for one in _all_archives(study):
        if (one.path.parent.name, one.path.stem) == (corpus, archive):
            return one.job
    raise InputError(f"No recognizer of the study needs the features {corpus}/{archive}.")


def tested(study: Study, experiment: str, responder: str, snr: str, signal: str) -> Archive:
    """Return the archive of the utterances that an experiment tests at one SNR."""
    settings = study.experiments[experiment]
    design = settings.trial_design().model_copy(update={"signals": (signal,)})
    return _archive(
        study,
        settings.corpus,
        f"snr{snr}-{signal}",
        "features.extract_test",
        features=gmm_hmm(study, experiment, responder).features,
        recipe=study.recipe(experiment, signal).at((snr,)),
        snr=snr,
        signal=signal,
        assigned=design if design.assigns_snrs else None,
    )


def training(study: Study, name: str, condition: str, *, labelled: bool = False) -> list[Archive]:
    """Return the shards of a recognizer's training corpus, or of its `labelled` seed corpus."""
    recognizer = trainee(study, name)
    corpus = recognizer.seed_corpus if labelled else recognizer.corpus
    if not corpus:
        return []
    snrs = recognizer.training_snrs if condition == "multi" else (condition.removeprefix("snr"),)
    return [
        _archive(
            study,
            corpus,
            f"training{shard}",
            "features.extract_training",
            features=recognizer.features,
            recipe=study.training_recipe(study.parts_played(name)[0][0]).at(snrs),
            snrs=snrs,
            shard=shard,
            shards=study.shards,
        )
        for shard in range(study.shards)
    ]


def paths(archives: list[Archive]) -> list[Path]:
    return [archive.path for archive in archives]


def gmm_hmm(study: Study, experiment: str, responder: str) -> GmmHmm:
    recognizer = study.recognizer(experiment, responder)
    if not isinstance(recognizer, GmmHmm):
        raise InputError(f"{responder} is no GMM-HMM, so it has no such result.")
    return recognizer


def trainee(study: Study, name: str) -> GmmHmm:
    """Return a recognizer as its first experiment has it. All its others agree on its training."""
    for part in study.parts_played(name):
        return gmm_hmm(study, *part)
    raise InputError(f"{name} takes part in no experiment, which would say what it trains on.")


def _all_archives(study: Study) -> Iterator[Archive]:
    for experiment in study.experiments:
        for recognizer, role in study.recognizers_in(experiment):
            if isinstance(recognizer, GmmHmm):
                by_snr = role.design.signals_by_snr
                for snr, signals in by_snr.items():
                    yield from (tested(study, experiment, role.name, snr, one) for one in signals)
                name = study.recognizer_name(experiment, role.name)
                conditions = {QUIET, *map(recognizer.training_condition, by_snr)}
                for condition, labelled in product(conditions, (False, True)):
                    yield from training(study, name, condition, labelled=labelled)


def _archive(study: Study, corpus: str, label: str, function: str, **settings: Any) -> Archive:
    name = f"{label}-{hashlib.sha256(to_json(settings)).hexdigest()[:8]}"
    inputs = {"manifest": study.layout.manifest(corpus), "needs": needs(study, settings["recipe"])}
    path = study.layout.root / "features" / corpus / f"{name}.ark"
    return Archive(path, Job(function, inputs, settings))
