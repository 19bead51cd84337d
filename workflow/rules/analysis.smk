# From scored responses to the tables of statistics.


include: "../wiring/analysis.smk"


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
