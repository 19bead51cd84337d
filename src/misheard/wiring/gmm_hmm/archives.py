"""Archives of features. Each is named after its settings, so that all who need it share a job."""

import hashlib
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from misheard.errors import InputError
from misheard.recognizers.gmm_hmm.recognizer import GmmHmm
from misheard.settings.base import QUIET
from misheard.study.definition import Study
from misheard.wiring.job import Job

Archives = dict[Path, Job]
"""Each with the job that writes it."""


def features(study: Study, *, corpus: str, archive: str) -> Job:
    path = _path(study, corpus, archive)
    for job in (found[path] for found in _all_archives(study) if path in found):
        return job
    raise InputError(f"No recognizer of the study needs the features {path}.")


def tested(study: Study, experiment: str, responder: str, snr: str) -> Archives:
    """Return, for each signal, the archive of the utterances that are tested at an SNR."""
    settings = study.experiments[experiment]
    design, found = settings.trial_design(), Archives()
    for signal in design.signals_by_snr.get(snr, ()):
        found |= _archive(
            study,
            settings.corpus,
            f"snr{snr}-{signal}",
            "features.extract_test",
            features=gmm_hmm(study, experiment, responder).features,
            recipe=study.recipe(experiment, signal).at((snr,)),
            snr=snr,
            assigned=design.model_copy(update={"signals": (signal,)})
            if design.assigns_snrs
            else None,
        )
    if not found:
        raise InputError(f"The experiment {experiment} has no SNR {snr}.")
    return found


def training(study: Study, name: str, condition: str, *, labelled: bool = False) -> Archives:
    """Return the shards of a recognizer's training corpus, or of its `labelled` seed corpus."""
    recognizer, found = trainee(study, name), Archives()
    corpus = recognizer.seed_corpus if labelled else recognizer.corpus
    snrs = recognizer.training_snrs if condition == "multi" else (condition.removeprefix("snr"),)
    for shard in range(study.shards) if corpus else ():
        found |= _archive(
            study,
            str(corpus),
            f"training{shard}",
            "features.extract_training",
            features=recognizer.features,
            recipe=study.training_recipe(study.parts_played(name)[0][0]).at(snrs),
            snrs=snrs,
            shard=shard,
            shards=study.shards,
        )
    return found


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


def _all_archives(study: Study) -> Iterator[Archives]:
    for experiment in study.experiments:
        for recognizer, role in study.recognizers_in(experiment):
            if isinstance(recognizer, GmmHmm):
                snrs, name = (
                    role.design.signals_by_snr,
                    study.recognizer_name(experiment, role.name),
                )
                yield from (tested(study, experiment, role.name, snr) for snr in snrs)
                conditions = {QUIET, *map(recognizer.training_condition, snrs)}
                for condition, labelled in product(conditions, (False, True)):
                    yield training(study, name, condition, labelled=labelled)


def _archive(study: Study, corpus: str, label: str, function: str, **settings: Any) -> Archives:
    path = _path(study, corpus, f"{label}-{hashlib.sha256(to_json(settings)).hexdigest()[:8]}")
    return {path: Job(function, manifest=study.layout.manifest(corpus), **settings)}


def _path(study: Study, corpus: str, name: str) -> Path:
    return study.layout.root / "features" / corpus / f"{name}.ark"
