# The files and settings that go into the pretrained recognizers' answers.

from misheard.files import stamp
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
