# Vocabularies, and everyone's responses in one scored table.


include: "../wiring/responses.smk"


rule vocabulary:
    input:
        manifest=tested_manifest,
    output:
        vocabulary=LAYOUT.vocabulary("{experiment}", "{vocabulary}"),
    log:
        LOGS / "vocabulary/{experiment}/{vocabulary}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        job=vocabulary_job,
    script:
        RUN_JOB


rule collect:
    input:
        trials=LAYOUT.trials("{experiment}"),
        decoded=lambda w: gmm_hmm_responses(w.experiment) + neural_responses(w.experiment),
        vocabularies=lambda w: [
            LAYOUT.vocabulary(w.experiment, size)
            for size in STUDY.experiments[w.experiment].vocabularies
        ],
    output:
        responses=ROOT / "{experiment}/responses.tsv",
        scored=ROOT / "{experiment}/scored.tsv",
        lexicon=ROOT / "{experiment}/lexicon.txt",
        generated_words=ROOT / "{experiment}/generated_words.tsv",
    log:
        LOGS / "collect/{experiment}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000, per_input_gb=20_000),
        runtime=growing(20),
    params:
        job=collect_job,
    script:
        RUN_JOB
