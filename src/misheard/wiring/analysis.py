"""From scored responses to the tables of statistics, and to the report that shows them."""

from pathlib import Path

from misheard.files.writing import stamp
from misheard.runtime.code_digest import PACKAGE
from misheard.study.definition import Study
from misheard.wiring.job import Job
from misheard.wiring.responses import vocabulary_files
from misheard.wiring.stimuli import needs

SCORE_TABLES = ("scores", "breakdown", "contrasts", "psychometric", "gaps")
PROPAGATION_TABLES = ("propagation", "carryover", "carryover_contrasts", "distance")
CONFUSION_TABLES = (
    "confusions",
    "confusion_differences",
    "attribution",
    "information",
    "agreement",
)
DIAGNOSTIC_TABLES = ("search_errors", "adaptation", "tuning")


def scores(study: Study, *, experiment: str) -> Job:
    settings = study.experiments[experiment]
    awaited = [one for one in settings.responses if not one.path.exists()]
    return Job(
        "analysis.write_scores",
        _scored(study, experiment),
        {
            "analysis": settings.analysis,
            "sentences": settings.type == "sentences",
            "awaiting_recognizers": any(one.kind == "recognizer" for one in awaited),
            "seed": study.seed,
        },
    )


def propagation(study: Study, *, experiment: str) -> Job:
    settings = study.experiments[experiment]
    return Job(
        "analysis.write_propagation",
        {**_scored(study, experiment), "vocabularies": vocabulary_files(study, experiment)},
        {
            "sizes": settings.vocabularies,
            "contrasts": settings.analysis.contrasts,
            "seed": study.seed,
        },
    )


def confusions(study: Study, *, experiment: str) -> Job:
    settings = study.experiments[experiment]
    return Job(
        "confusions.write_confusions",
        _scored(study, experiment),
        {
            "sentences": settings.type == "sentences",
            "contrasts": settings.analysis.contrasts,
            "attributions": settings.analysis.attributions,
            "language": study.language_settings,
            "seed": study.seed,
        },
    )


def diagnostics(study: Study, *, experiment: str) -> Job:
    tables = {"searches": "search", "transforms": "transforms", "tunings": "tuning"}
    return Job(
        "diagnostics.gather", {key: study.outputs(experiment, one) for key, one in tables.items()}
    )


def report(study: Study) -> Job:
    tables = []
    for experiment, settings in study.experiments.items():
        names = ["trials", "scored", "generated_words", *DIAGNOSTIC_TABLES]
        names += [*SCORE_TABLES, *CONFUSION_TABLES]
        names += PROPAGATION_TABLES if settings.type == "sentences" else ()
        tables += [study.layout.table(experiment, name) for name in names]
    return Job(
        "report.write_report",
        {
            "tables": tables,
            "provenances": [
                p for name in study.experiments for p in study.outputs(name, "provenance")
            ],
            "manifests": [study.layout.manifest(corpus) for corpus in study.used_corpora()],
            "needs": [
                path for name in study.experiments for path in needs(study, study.recipe(name))
            ],
        },
        {"study": study},
        watch=stamp(PACKAGE.glob("report/templates/*")),
    )


def _scored(study: Study, experiment: str) -> dict[str, Path]:
    return {name: study.layout.table(experiment, name) for name in ("scored", "trials")}
