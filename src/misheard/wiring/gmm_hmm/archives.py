"""Archives of features. Each is named after its settings, so that all who need it share a job."""

import hashlib
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_json

from misheard.errors import InputError
from misheard.settings.base import QUIET
from misheard.settings.gmm_hmm import GmmHmm
from misheard.settings.stimuli import Noise, Recipe
from misheard.study.definition import Study
from misheard.wiring.job import Job
from misheard.wiring.stimuli import design_of, needs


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
    design = design_of(study, experiment).model_copy(update={"signals": (signal,)})
    recipe = study.recipe(experiment, resynthesis=signal == "resynthesized")
    return _archive(
        study,
        settings.corpus,
        f"snr{snr}-{signal}",
        "features.extract_test",
        features=gmm_hmms(study, experiment)[responder].features,
        recipe=_recipe_at(recipe, (snr,)),
        snr=snr,
        signal=signal,
        assigned=design if settings.assigns_snrs else None,
    )


def training(study: Study, name: str, condition: str, *, labelled: bool = False) -> list[Archive]:
    """Return the shards of a recognizer's training corpus, or of its `labelled` seed corpus."""
    recognizer = gmm_hmm(study, name)
    corpus = recognizer.seed_corpus if labelled else recognizer.corpus
    if not corpus:
        return []
    snrs = recognizer.training_snrs if condition == "multi" else (condition.removeprefix("snr"),)
    recipe = study.recipe(study.experiments_with(name)[0], resynthesis=False)
    return [
        _archive(
            study,
            corpus,
            f"training{shard}",
            "features.extract_training",
            features=recognizer.features,
            recipe=_recipe_at(recipe, snrs),
            snrs=snrs,
            shard=shard,
            shards=study.shards,
        )
        for shard in range(study.shards)
    ]


def paths(archives: list[Archive]) -> list[Path]:
    return [archive.path for archive in archives]


def gmm_hmm(study: Study, name: str) -> GmmHmm:
    recognizer = study.recognizers[name]
    if not isinstance(recognizer, GmmHmm):
        raise InputError(f"{name} is no GMM-HMM.")
    return recognizer


def gmm_hmms(study: Study, experiment: str) -> dict[str, GmmHmm]:
    """Return an experiment's GMM-HMM recognizers, by responder."""
    names = study.experiments[experiment].recognizers
    found = {name: study.recognizer(experiment, name) for name in names}
    return {name: one for name, one in found.items() if isinstance(one, GmmHmm)}


def _all_archives(study: Study) -> Iterator[Archive]:
    for experiment, settings in study.experiments.items():
        for responder, recognizer in gmm_hmms(study, experiment).items():
            for snr, signal in product(settings.snrs, settings.signals):
                yield tested(study, experiment, responder, snr, signal)
            name = study.recognizer_name(experiment, responder)
            conditions = {QUIET, *map(recognizer.training_condition, settings.snrs)}
            for condition, labelled in product(conditions, (False, True)):
                yield from training(study, name, condition, labelled=labelled)


def _recipe_at(recipe: Recipe, snrs: tuple[str, ...]) -> Recipe:
    """Drop what cannot matter in quiet, so that a new noise or seed reruns nothing there."""
    if set(snrs) != {QUIET} or recipe.network or recipe.noise.type == "premixed":
        return recipe
    return Recipe(seed=0, noise=Noise(level=recipe.noise.level))


def _archive(study: Study, corpus: str, label: str, function: str, **settings: Any) -> Archive:
    name = f"{label}-{hashlib.sha256(to_json(settings)).hexdigest()[:8]}"
    inputs = {"manifest": study.layout.manifest(corpus), "needs": needs(settings["recipe"])}
    path = study.layout.root / "features" / corpus / f"{name}.ark"
    return Archive(path, Job(function, inputs, settings))
