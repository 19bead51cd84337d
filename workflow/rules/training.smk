# Training GMM-HMM recognizers. A training `condition` is `quiet`, `multi` or, if matched, an SNR.


include: "../wiring/training.smk"


wildcard_constraints:
    condition=r"quiet|multi|named|snr[-0-9.]+",
    round=r"[1-9]\d*",


rule seed:
    input:
        archives=archives_of,
        labelled=lambda w: training_archives(w.recognizer, w.condition, "seed_corpus"),
    output:
        model=TRAINING / "round0/model.npz",
        lexicon=TRAINING / "lexicon.txt",
    log:
        LOGS / "seed/{recognizer}/{condition}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(2500, per_input_gb=200),
        runtime=growing(20, per_input_gb=5),
    params:
        job=lambda w: job(
            "seeding.seed",
            features=STUDY.recognizers[w.recognizer].features,
            settings=training_of(w),
            language=LANGUAGE,
        ),
    script:
        RUN_JOB


rule align:
    input:
        archive=lambda w: archives_of(w)[int(w.shard)],
        model=lambda w: round_model(w, int(w.round) - 1),
        lexicon=TRAINING / "lexicon.txt",
    output:
        alignment=TRAINING / "round{round}/shard{shard}.ark",
        lost=TRAINING / "round{round}/shard{shard}.tsv",
    log:
        LOGS / "align/{recognizer}/{condition}/round{round}-shard{shard}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(2500, per_input_gb=200),
        runtime=growing(10, per_input_gb=20),
    params:
        job=lambda w: job("training.align", beam=training_of(w).beam),
    script:
        RUN_JOB


rule estimate:
    input:
        unpack(lambda w: round_inputs(w, int(w.round))),
    output:
        model=TRAINING / "round{round}/model.npz",
    log:
        LOGS / "estimate/{recognizer}/{condition}/round{round}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(2500, per_input_gb=200),
        runtime=growing(10, per_input_gb=30),
    params:
        job=lambda w: round_job(w, int(w.round)),
    script:
        RUN_JOB


rule train:
    """The last round."""
    input:
        unpack(lambda w: round_inputs(w, training_of(w).rounds)),
    output:
        model=TRAINING / "unfinished.npz",
        final=TRAINING / "model.npz",
        unaligned=TRAINING / "unaligned.tsv",
    log:
        LOGS / "train/{recognizer}/{condition}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(2500, per_input_gb=200),
        runtime=growing(10, per_input_gb=40),
    params:
        job=lambda w: round_job(w, training_of(w).rounds),
    script:
        RUN_JOB


rule train_closed_sets:
    input:
        archives=archives_of,
        quiet_alignments=quiet_alignments,
    output:
        model=TRAINING / "closed-sets.npz",
        alignment=TRAINING / "closed-sets-alignment.ark",
        unaligned=TRAINING / "closed-sets-unaligned.tsv",
    log:
        LOGS / "train_closed_sets/{recognizer}/{condition}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(2000, per_input_gb=2000),
        runtime=growing(10, per_input_gb=90),
    params:
        job=lambda w: job(
            "closed_set_training.train",
            features=STUDY.recognizers[w.recognizer].features,
            settings=training_of(w),
        ),
    script:
        RUN_JOB
