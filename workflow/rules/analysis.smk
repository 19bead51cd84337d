"""From scored responses to the tables of statistics."""

import sys

from misheard.analysis.checks import analysis_problems

# A misspelt contrast would otherwise show only after all the decoding.
for name, experiment in STUDY.experiments.items():
    for problem in analysis_problems(experiment):
        sys.exit(f"Error: experiments.{name}.{problem}")

SCORE_TABLES = ("scores", "breakdown", "contrasts", "psychometric", "gaps")
PROPAGATION_TABLES = ("propagation", "carryover", "carryover_contrasts", "distance")


def analysis_tables(experiment):
    """The files that the analysis of an experiment writes."""
    sentences = STUDY.experiments[experiment].type == "sentences"
    names = SCORE_TABLES + (PROPAGATION_TABLES if sentences else ())
    return [ROOT / experiment / f"{name}.tsv" for name in names]


def scores_job(wildcards):
    experiment = STUDY.experiments[wildcards.experiment]
    return job(
        "analysis.write_scores",
        analysis=experiment.analysis,
        sentences=experiment.type == "sentences",
        awaiting_recognizers=any(
            brought.kind == "recognizer" and not brought.path.exists()
            for brought in experiment.responses
        ),
        seed=STUDY.seed,
    )


rule scores:
    input:
        scored=ROOT / "{experiment}/scored.tsv",
        trials=LAYOUT.trials("{experiment}"),
    output:
        **{name: ROOT / "{experiment}" / f"{name}.tsv" for name in SCORE_TABLES},
    log:
        LOGS / "scores/{experiment}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1500, per_input_gb=20_000),
        runtime=growing(10, per_input_gb=200),
    params:
        job=scores_job,
    script:
        RUN_JOB


rule propagation:
    input:
        scored=ROOT / "{experiment}/scored.tsv",
        trials=LAYOUT.trials("{experiment}"),
        vocabularies=lambda w: [
            LAYOUT.vocabulary(w.experiment, size)
            for size in STUDY.experiments[w.experiment].vocabularies
        ],
    output:
        **{name: ROOT / "{experiment}" / f"{name}.tsv" for name in PROPAGATION_TABLES},
    log:
        LOGS / "propagation/{experiment}.log",
    wildcard_constraints:
        experiment=one_of(experiments_of("sentences")),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1500, per_input_gb=20_000),
        runtime=growing(10, per_input_gb=200),
    params:
        job=lambda w: job(
            "analysis.write_propagation",
            sizes=STUDY.experiments[w.experiment].vocabularies,
            contrasts=STUDY.experiments[w.experiment].analysis.contrasts,
            seed=STUDY.seed,
        ),
    script:
        RUN_JOB
