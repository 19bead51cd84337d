# The files and settings that go into the manifests.

from misheard.corpora.formats import survey
from misheard.settings.corpora import Synthetic


def manifest_job(wildcards):
    corpus = STUDY.corpora[wildcards.corpus]
    # On a cluster, only this job has to look at the corpus again.
    stamp = (SURVEYS.get(wildcards.corpus) or survey(corpus)).stamp
    seed = {"seed": STUDY.seed} if isinstance(corpus, Synthetic) else {}
    return job("corpora.write_manifest", corpus=corpus, language=LANGUAGE, watch=stamp, **seed)
