"""The pretrained recognizers' answers."""

from pathlib import Path

from misheard.files.writing import stamp
from misheard.settings.neural import Ctc, Pretrained
from misheard.study.definition import Study
from misheard.wiring.job import Job
from misheard.wiring.stimuli import design_of, needs, tested_manifest


def neural(study: Study, *, experiment: str, responder: str, snr: str) -> Job:
    recognizer, recipe = study.recognizer(experiment, responder), study.recipe(experiment)
    sizes = study.sizes(experiment, responder)
    is_held = isinstance(recognizer, Ctc) and recognizer.grammar == "vocabulary"
    return Job(
        "neural.answer",
        {
            "manifest": tested_manifest(study, experiment),
            "vocabularies": [study.layout.vocabulary(experiment, n) for n in sizes if is_held],
            "needs": needs(recipe),
        },
        {
            "responder": responder,
            "recognizer": recognizer,
            "design": design_of(study, experiment, snrs=(snr,)),
            "recipe": recipe,
            "snr": snr,
            "sizes": [str(size) for size in sizes],
            "language_code": study.language,
        },
        watch=recognizer.model and stamp(recognizer.model.glob("*")),
    )


def answered_folders(study: Study, experiment: str) -> list[Path]:
    settings = study.experiments[experiment]
    return [
        study.layout.responder(experiment, responder) / f"neural/snr{snr}"
        for responder in settings.recognizers
        if isinstance(study.recognizer(experiment, responder), Pretrained)
        for snr in settings.snrs
    ]
