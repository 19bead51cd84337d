"""Training GMM-HMM recognizers. A training `condition` is `quiet`, `multi` or, if matched, an SNR."""

from misheard.settings.base import QUIET
from misheard.settings.gmm_hmm import GmmHmm

TRAINING = ROOT / "training/{recognizer}/{condition}"
SHARDS = range(STUDY.shards)


def training_condition(recognizer, snr):
    if recognizer.model:
        return "named"
    if recognizer.condition == "matched":
        return QUIET if snr == QUIET else f"snr{snr}"
    return recognizer.condition


def training_archives(name, condition, corpus_key="corpus"):
    """The shards of a recognizer's training features."""
    recognizer = STUDY.recognizers[name]
    corpus = getattr(recognizer, corpus_key)
    snrs = recognizer.training_snrs if condition == "multi" else [condition.removeprefix("snr")]
    recipe = STUDY.recipe(STUDY.experiments_with(name)[0])
    return [training_features(corpus, recognizer.features, recipe, snrs, shard) for shard in SHARDS if corpus]


def archives_of(wildcards):
    return training_archives(wildcards.recognizer, wildcards.condition)


def training_of(wildcards):
    return STUDY.recognizers[wildcards.recognizer].training


def round_model(wildcards, number):
    return expand(TRAINING / f"round{number}/model.npz", **wildcards)[0]


def round_inputs(wildcards, number):
    shards = expand(TRAINING / f"round{number}/shard{{k}}", k=SHARDS, **wildcards)
    return {
        "archives": archives_of(wildcards),
        "alignments": [f"{shard}.ark" for shard in shards],
        "losses": [f"{shard}.tsv" for shard in shards],
        "previous": round_model(wildcards, number - 1),
    }


def round_job(wildcards, number):
    return job("training.estimate", settings=training_of(wildcards), number=number, language=LANGUAGE)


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
        job=lambda w: job("seeding.seed", features=STUDY.recognizers[w.recognizer].features, settings=training_of(w), language=LANGUAGE),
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
    output:
        model=TRAINING / "closed-sets.npz",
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
        job=lambda w: job("closed_set_training.train", features=STUDY.recognizers[w.recognizer].features, settings=training_of(w)),
    script:
        RUN_JOB
