# The files and settings that go into the manifests.

from misheard.corpora.formats import survey
from misheard.settings.corpora import Synthetic


def manifest_job(wildcards):
    corpus = STUDY.corpora[wildcards.corpus]
    # On a cluster, only this job has to look at the corpus again.
    stamp = (SURVEYS.get(wildcards.corpus) or survey(corpus)).stamp
    seed = {"seed": STUDY.seed} if isinstance(corpus, Synthetic) else {}
    # As plain values, or an edit to a table's rows for testing would rerun those for training too.
    plain = corpus.model_dump(mode="json")
    return job("corpora.write_manifest", corpus=plain, language=LANGUAGE, stamp=stamp, **seed)
