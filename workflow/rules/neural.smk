# Pretrained recognizers answer trials. They need no training and no features.


include: "../wiring/neural.smk"


rule neural:
    input:
        manifest=tested_manifest,
        vocabularies=held_vocabularies,
        needs=lambda w: made_files(STUDY.recipe(w.experiment)),
    output:
        responses=ROOT / NEURAL / "responses.tsv",
        unspellable=ROOT / NEURAL / "unspellable.tsv",
    log:
        LOGS / "neural/{experiment}/{responder}/snr{snr}.log",
    conda:
        ENVIRONMENT
    # Each thread holds a network's activations, so more would cost more memory than time saved.
    threads: 4
    resources:
        mem_mb=growing(6000),
        runtime=growing(60, per_input_gb=100_000),
    params:
        job=neural_job,
    script:
        RUN_JOB
