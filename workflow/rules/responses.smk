# Vocabularies, and everyone's responses in one scored table.

from misheard.corpora.formats import corpus_file
from misheard.files import stamp
from misheard.listening.store import answers_stamp, store_path
from misheard.scoring.sources import watched_files


def vocabulary_job(wildcards):
    experiment, size = STUDY.experiments[wildcards.experiment], int(wildcards.vocabulary)
    word_list = experiment.vocabulary_files.get(size)
    if word_list == "corpus":
        word_list = corpus_file(STUDY.corpora[experiment.corpus], "vocabulary")
    return job("vocabularies.write_vocabulary", size=size, word_list=word_list, language=LANGUAGE)


def collect_job(wildcards):
    """What people gave is watched and is no input, because it may be absent or in use."""
    experiment = STUDY.experiments[wildcards.experiment]
    store = store_path(LAYOUT, wildcards.experiment)
    files = [path for source in experiment.responses for path in watched_files(source)]
    return job(
        "responses.collect",
        brought=experiment.responses,
        store=str(store),
        language=LANGUAGE,
        forgive_homophones=experiment.type == "sentences" and not experiment.bigram,
        watch=[stamp(files), answers_stamp(store)],
    )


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
