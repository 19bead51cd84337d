"""From a corpus as it lies on disk to its manifest."""

import sys
from functools import cache

from misheard.corpora.formats import corpus_stamp
from misheard.errors import InputError
from misheard.settings.corpora import Synthetic


@cache
def manifest_job(name):
    """Looks at the corpus, so that a missing one stops the run before any work."""
    corpus = STUDY.corpora[name]
    try:
        stamp = corpus_stamp(corpus)
    except InputError as error:
        # Snakemake would wrap any other exception in a traceback.
        sys.exit(f"Error in the corpus {name}: {error}")
    seed = {"seed": STUDY.seed} if isinstance(corpus, Synthetic) else {}
    return job("corpora.write_manifest", corpus=corpus, language=LANGUAGE, watch=stamp, **seed)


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
        job=lambda w: manifest_job(w.corpus),
    script:
        RUN_JOB
