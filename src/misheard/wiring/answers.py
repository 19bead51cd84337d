"""The answers of any recognizer that has no rules of its own."""

from misheard.files.writing import stamp
from misheard.settings.base import paths_in
from misheard.study.definition import Study
from misheard.wiring.job import Job
from misheard.wiring.stimuli import needs, tested_manifest


def answer(study: Study, *, experiment: str, responder: str, snr: str) -> Job:
    recognizer, recipe = study.recognizer(experiment, responder), study.recipe(experiment)
    sizes = study.role(experiment, responder).design.vocabularies if recognizer.is_held else ()
    return Job(
        "answers.answer",
        {
            "manifest": tested_manifest(study, experiment),
            "vocabularies": [study.layout.vocabulary(experiment, size) for size in sizes],
            "needs": needs(study, recipe),
        },
        {
            "responder": responder,
            "recognizer": recognizer,
            "design": study.experiments[experiment].trial_design(snrs=(snr,)),
            "recipe": recipe,
            "snr": snr,
            "language": study.language_settings,
        },
        watch=stamp(file for folder in paths_in(recognizer) for file in folder.glob("*")),
    )
