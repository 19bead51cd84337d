"""The job that lists a corpus."""

import logging
from pathlib import Path

from misheard.corpora.formats import read_corpus
from misheard.settings.base import Language
from misheard.settings.corpora import Corpus
from misheard.tables import write_tsv

log = logging.getLogger(__name__)


def write_manifest(
    *, manifest: Path, corpus: Corpus, language: Language, stamp: str, threads: int, seed: int = 1
) -> None:
    """Write a corpus's manifest. Synthetic speech goes into the folder `audio` beside it.

    Snakemake passes over an input that was rewritten to the same bytes. So the manifest holds the
    corpus's `stamp`, and changes whenever the audio does.
    """
    folder = manifest.with_name("audio")
    table = read_corpus(corpus, language, seed=seed, folder=folder, threads=threads)
    write_tsv(table.assign(corpus_stamp=stamp), manifest)
    minutes = table["duration_s"].astype(float).sum() / 60
    talkers = table["speaker"].nunique()
    log.info("%d utterances by %d talkers, %.1f minutes.", len(table), talkers, minutes)
