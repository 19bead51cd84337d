"""Trials, their stimuli, and the features computed from those."""

import hashlib

from pydantic_core import to_json

from misheard.errors import InputError
from misheard.settings.base import QUIET
from misheard.settings.stimuli import Design, Noise, Recipe

ARCHIVES = {}
"""What each archive of features holds, by corpus and name. Rule files fill it as they load."""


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
    if set(snrs) != {QUIET} or recipe.network:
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


def tested_manifest(wildcards):
    return LAYOUT.manifest(STUDY.experiments[wildcards.experiment].corpus)


def training_manifests(wildcards):
    """The manifests of all that an experiment's recognizers and its resynthesis learn from."""
    experiment = STUDY.experiments[wildcards.experiment]
    learners = [STUDY.recognizer(wildcards.experiment, name) for name in experiment.recognizers]
    if "resynthesized" in experiment.signals:
        learners.append(STUDY.resynthesis_source(wildcards.experiment))
    corpora = {getattr(one, key, None) for one in learners for key in ("corpus", "seed_corpus")}
    return [LAYOUT.manifest(corpus) for corpus in sorted(corpora - {None})]


def design_of(experiment):
    settings = STUDY.experiments[experiment]
    return Design(**{name: getattr(settings, name) for name in Design.model_fields})


def stimulus_recipe(wildcards):
    return STUDY.recipe(wildcards.experiment, resynthesis=wildcards.signal == "resynthesized")


def resynthesis_source(wildcards):
    if source := STUDY.resynthesis_source(wildcards.experiment):
        return source
    raise InputError(
        f"experiment {wildcards.experiment}: resynthesis learns from a GMM-HMM's training corpus. "
        "Name such a recognizer in `resynthesis.recognizer`."
    )


rule spectrum:
    input:
        manifest=LAYOUT.manifest("{corpus}"),
    output:
        spectrum=LAYOUT.spectrum("{corpus}"),
    log:
        LOGS / "spectrum/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(1500),
        runtime=growing(30, per_input_gb=2000),
    params:
        job=job("stimuli.write_spectrum"),
    script:
        RUN_JOB


rule resynthesis:
    input:
        manifest=lambda w: LAYOUT.manifest(resynthesis_source(w).corpus),
    output:
        network=LAYOUT.network("{experiment}"),
    log:
        LOGS / "resynthesis/{experiment}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(10),
    params:
        job=lambda w: job(
            "resynthesis.train",
            features=resynthesis_source(w).features,
            level=STUDY.experiments[w.experiment].noise.level,
            seed=STUDY.seed,
        ),
    script:
        RUN_JOB


rule trials:
    input:
        manifest=tested_manifest,
        training_manifests=training_manifests,
        needs=lambda w: made_files(STUDY.recipe(w.experiment)),
    output:
        trials=LAYOUT.trials("{experiment}"),
    log:
        LOGS / "trials/{experiment}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(2000),
        runtime=growing(30, per_input_gb=2000),
    params:
        job=lambda w: job(
            "stimuli.write_trials",
            design=design_of(w.experiment),
            recipe=STUDY.recipe(w.experiment),
        ),
    script:
        RUN_JOB


rule stimulus:
    input:
        manifest=tested_manifest,
        needs=lambda w: made_files(stimulus_recipe(w)),
    output:
        wav=ROOT / "{experiment}/stimuli/{signal}/snr{snr}/{utterance}.wav",
    log:
        LOGS / "stimulus/{experiment}/{signal}/snr{snr}/{utterance}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        job=lambda w: job(
            "stimuli.write_stimulus",
            recipe=stimulus_recipe(w),
            utterance=w.utterance,
            snr=w.snr,
            signal=w.signal,
        ),
    script:
        RUN_JOB


rule features:
    input:
        manifest=LAYOUT.manifest("{corpus}"),
        needs=lambda w: made_files(ARCHIVES[w.corpus, w.archive]),
    output:
        ark=ROOT / "features/{corpus}/{archive}.ark",
        scp=ROOT / "features/{corpus}/{archive}.scp",
        table=ROOT / "features/{corpus}/{archive}.tsv",
    log:
        LOGS / "features/{corpus}/{archive}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(2000, per_input_gb=10_000),
        runtime=growing(30, per_input_gb=2000),
    params:
        job=archive_job,
    script:
        RUN_JOB
