"""From corpora to trials and their stimuli."""

from pathlib import Path

from misheard.errors import InputError
from misheard.settings.corpora import Synthetic
from misheard.settings.stimuli import Design, Recipe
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
    if not source or not source.corpus:
        raise InputError(
            f"{experiment} has no GMM-HMM with a corpus for resynthesis to learn from."
        )
    level = study.experiments[experiment].noise.level
    return Job(
        "resynthesis.train",
        {"manifest": study.layout.manifest(source.corpus)},
        {"features": source.features, "level": level, "seed": study.seed},
    )


def trials(study: Study, *, experiment: str) -> Job:
    recipe = study.recipe(experiment)
    return Job(
        "stimuli.write_trials",
        {
            "manifest": tested_manifest(study, experiment),
            "training_manifests": [*map(study.layout.manifest, study.training_corpora(experiment))],
            "needs": needs(recipe),
        },
        {
            "design": design_of(study, experiment),
            "recipe": recipe,
            "training_talkers": study.named_talkers(experiment),
        },
    )


def stimulus(study: Study, *, experiment: str, signal: str, snr: str, utterance: str) -> Job:
    recipe = study.recipe(experiment, resynthesis=signal == "resynthesized")
    return Job(
        "stimuli.write_stimulus",
        {"manifest": tested_manifest(study, experiment), "needs": needs(recipe)},
        {"recipe": recipe, "utterance": utterance, "snr": snr, "signal": signal},
    )


def needs(recipe: Recipe) -> list[Path]:
    """Return what other jobs must make before a recipe's stimuli can be rendered."""
    return [path for path in (recipe.spectrum, recipe.network) if path]


def tested_manifest(study: Study, experiment: str) -> Path:
    return study.layout.manifest(study.experiments[experiment].corpus)


def design_of(study: Study, experiment: str, **only: tuple[object, ...]) -> Design:
    """Return an experiment's design, with `only` some conditions if the rest cannot affect them."""
    settings = study.experiments[experiment]
    design = {name: getattr(settings, name) for name in Design.model_fields}
    return Design(**design | ({} if settings.assigns_snrs else only))
