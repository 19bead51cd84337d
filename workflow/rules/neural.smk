"""Pretrained recognizers answer trials. They need no training and no features."""

from misheard.files import stamp
from misheard.recognizers.pretrained import require_extra
from misheard.settings.neural import Ctc, Pretrained

NEURAL = "{experiment}/{responder}/neural/snr{snr}"


def neural_responses(experiment):
    settings = STUDY.experiments[experiment]
    return [
        ROOT / NEURAL.format(experiment=experiment, responder=responder, snr=snr) / "responses.tsv"
        for responder in settings.recognizers
        if isinstance(STUDY.recognizer(experiment, responder), Pretrained)
        for snr in settings.snrs
    ]


def held_vocabularies(wildcards):
    recognizer = recognizer_of(wildcards)
    held = isinstance(recognizer, Ctc) and recognizer.grammar == "vocabulary"
    sizes = sizes_of(wildcards.experiment, wildcards.responder) if held else ()
    return [LAYOUT.vocabulary(wildcards.experiment, size) for size in sizes]


def neural_job(wildcards):
    require_extra()
    recognizer, design = recognizer_of(wildcards), design_of(wildcards.experiment)
    if not design.assigns_snrs:
        design = design.model_copy(update={"snrs": (wildcards.snr,)})
    return job(
        "neural.answer",
        responder=wildcards.responder,
        recognizer=recognizer,
        design=design,
        recipe=STUDY.recipe(wildcards.experiment),
        snr=wildcards.snr,
        sizes=[str(size) for size in sizes_of(wildcards.experiment, wildcards.responder)],
        language_code=STUDY.language,
        watch=stamp(recognizer.model.glob("*")),
    )


rule neural:
    input:
        manifest=tested_manifest,
        vocabularies=held_vocabularies,
        needs=lambda w: made_files(STUDY.recipe(w.experiment)),
    output:
        responses=ROOT / NEURAL / "responses.tsv",
        unspellable=ROOT / NEURAL / "unspellable.tsv",
    log:
        LOGS / "neural/{experiment}/{responder}/snr{snr}.log",
    conda:
        ENVIRONMENT
    # Each thread holds a network's activations, so more would cost more memory than time saved.
    threads: 4
    resources:
        mem_mb=growing(6000),
        runtime=growing(60, per_input_gb=100_000),
    params:
        job=neural_job,
    script:
        RUN_JOB
