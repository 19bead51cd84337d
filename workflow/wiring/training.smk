# The files and settings that go into training.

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
    return [
        training_features(corpus, recognizer.features, recipe, snrs, shard)
        for shard in SHARDS
        if corpus
    ]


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
    return job(
        "training.estimate", settings=training_of(wildcards), number=number, language=LANGUAGE
    )


def quiet_alignments(wildcards):
    """The alignment of a closed set's training speech before noise is added, if it is added."""
    noise = STUDY.experiments[STUDY.experiments_with(wildcards.recognizer)[0]].noise
    if wildcards.condition == QUIET or noise.type == "premixed":
        return []
    path = TRAINING / "closed-sets-alignment.ark"
    return expand(path, recognizer=wildcards.recognizer, condition=QUIET)
