"""From a corpus as it lies on disk to its manifest."""


rule manifest:
    output:
        manifest=LAYOUT.manifest("{corpus}"),
    log:
        LOGS / "manifest/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(1000),
        runtime=growing(60),
    params:
        job=lambda w: job(
            "corpora.write_manifest",
            corpus=STUDY.corpora[w.corpus],
            language=LANGUAGE,
            seed=STUDY.seed,
        ),
    script:
        RUN_JOB
