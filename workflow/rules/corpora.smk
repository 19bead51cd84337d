# From a corpus as it lies on disk to its manifest.


include: "../wiring/corpora.smk"


rule manifest:
    output:
        manifest=LAYOUT.manifest("{corpus}"),
    log:
        LOGS / "manifest/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        job=manifest_job,
    script:
        RUN_JOB
