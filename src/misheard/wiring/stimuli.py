"""From corpora to trials and their stimuli."""

from pathlib import Path

from misheard.errors import InputError
from misheard.settings.base import paths_in
from misheard.settings.conditions import ORIGINAL
from misheard.settings.corpora import Synthetic
from misheard.stimuli.recipe import Recipe
from misheard.study.definition import Study
from misheard.wiring.job import Job


def manifest(study: Study, *, corpus: str) -> Job:
    settings = study.corpora[corpus]
    seed = {"seed": study.seed} if isinstance(settings, Synthetic) else {}
    return Job(
        "corpora.write_manifest",
        settings={
            # As plain values, or an edit to a table's test rows would rerun its training rows too.
            "corpus": settings.model_dump(mode="json"),
            "language": study.language_settings,
            "stamp": study.survey(corpus).stamp,
            **seed,
        },
    )


def spectrum(study: Study, *, corpus: str) -> Job:
    return Job("stimuli.write_spectrum", {"manifest": study.layout.manifest(corpus)})


def resynthesis(study: Study, *, experiment: str) -> Job:
    source = study.resynthesis_source(experiment)
    if not source:
        raise InputError(
            f"{experiment} has no GMM-HMM with a corpus for resynthesis to learn from."
        )
    level = study.experiments[experiment].noise.level
    return Job(
        "resynthesis.train",
        {"manifest": study.layout.manifest(source.training_corpora()[0])},
        {"features": source.front_end(), "level": level, "seed": study.seed},
    )


def trials(study: Study, *, experiment: str) -> Job:
    recipe = study.recipe(experiment)
    return Job(
        "stimuli.write_trials",
        {
            "manifest": tested_manifest(study, experiment),
            "training_manifests": [*map(study.layout.manifest, study.training_corpora(experiment))],
            "needs": needs(study, recipe),
        },
        {
            "design": study.experiments[experiment].trial_design(),
            "recipe": recipe,
            "training_talkers": study.training_talkers(experiment),
        },
    )


def stimulus(study: Study, *, experiment: str, signal: str, snr: str, utterance: str) -> Job:
    if signal not in (ORIGINAL, *study.experiments[experiment].signals):
        raise InputError(f"The experiment {experiment} has no signal {signal}.")
    recipe = study.recipe(experiment, signal)
    return Job(
        "stimuli.write_stimulus",
        {"manifest": tested_manifest(study, experiment), "needs": needs(study, recipe)},
        {"recipe": recipe, "utterance": utterance, "snr": snr, "signal": signal},
    )


def needs(study: Study, recipe: Recipe) -> list[Path]:
    """Return what other jobs must make before a recipe's stimuli can be rendered."""
    made = {
        *map(study.layout.spectrum, study.corpora),
        *map(study.layout.network, study.experiments),
    }
    return sorted(made.intersection(paths_in(recipe)))


def tested_manifest(study: Study, experiment: str) -> Path:
    return study.layout.manifest(study.experiments[experiment].corpus)
