# The files and settings that go into trials, stimuli and features.

import hashlib
import sys

from pydantic_core import to_json

from misheard.settings.base import QUIET
from misheard.settings.stimuli import Design, Noise, Recipe

ARCHIVES = {}
"""What each archive of features holds, by corpus and name."""


def test_features(experiment, features, snr, signal):
    """The archive of the utterances that an experiment tests at one SNR."""
    settings = STUDY.experiments[experiment]
    recipe = STUDY.recipe(experiment, resynthesis=signal == "resynthesized")
    return archive(
        settings.corpus,
        f"snr{snr}-{signal}",
        "features.extract_test",
        features=features,
        recipe=recipe_at(recipe, [snr]),
        snr=snr,
        signal=signal,
        assigned_among=settings.snrs if settings.assigns_snrs else None,
    )


def training_features(corpus, features, recipe, snrs, shard):
    """The archive of one shard of a training corpus, each utterance at one of the SNRs."""
    originals = recipe.model_copy(update={"resynthesis": None, "network": None})
    return archive(
        corpus,
        f"training{shard}",
        "features.extract_training",
        features=features,
        recipe=recipe_at(originals, snrs),
        snrs=tuple(snrs),
        shard=int(shard),
        shards=STUDY.shards,
    )


def recipe_at(recipe, snrs):
    """Drop what cannot matter in quiet, so that a new noise or seed reruns nothing there."""
    if set(snrs) != {QUIET} or recipe.network or recipe.noise.type == "premixed":
        return recipe
    return Recipe(seed=0, noise=Noise(level=recipe.noise.level))


def archive(corpus, label, function, **settings):
    """Name an archive after its settings, so that all who need the same features share a job."""
    name = f"{label}-{hashlib.sha256(to_json(settings)).hexdigest()[:8]}"
    ARCHIVES[corpus, name] = function, settings
    return ROOT / "features" / corpus / f"{name}.ark"


def archive_job(wildcards):
    function, settings = ARCHIVES[wildcards.corpus, wildcards.archive]
    return job(function, **settings)


def archive_threads(wildcards):
    is_training = wildcards.archive.startswith("training")
    return threads_among(
        STUDY.shards if is_training else max(len(one.snrs) for one in STUDY.experiments.values())
    )


def tested_manifest(wildcards):
    return LAYOUT.manifest(STUDY.experiments[wildcards.experiment].corpus)


def design_of(experiment):
    settings = STUDY.experiments[experiment]
    return Design(**{name: getattr(settings, name) for name in Design.model_fields})


def stimulus_recipe(wildcards):
    return STUDY.recipe(wildcards.experiment, resynthesis=wildcards.signal == "resynthesized")


def resynthesis_source(wildcards):
    if source := STUDY.resynthesis_source(wildcards.experiment):
        return source
    sys.exit(
        f"Error: {wildcards.experiment} has no GMM-HMM with a corpus for resynthesis to learn from."
    )
