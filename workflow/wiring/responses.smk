# The files and settings that go into the vocabularies and the responses table.

from misheard.files import stamp
from misheard.listening.store import answers_stamp, store_path
from misheard.scoring.sources import watched_files


def vocabulary_job(wildcards):
    size = int(wildcards.vocabulary)
    word_list = word_list_of(wildcards.experiment, size)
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
