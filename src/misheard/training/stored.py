"""Training speech as it lies in archives, perhaps in several shards."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, repeat
from pathlib import Path

import numpy as np
import pandas as pd

from misheard.features.archives import read_archive, read_vectors
from misheard.tables import read_tsv
from misheard.training.corpus import Utterance


class StoredCorpus:
    def __init__(self, archives: Sequence[Path], alignments: Sequence[Path] = ()) -> None:
        self.archives, self.alignments = archives, alignments
        tables = [read_tsv(archive.with_suffix(".tsv")) for archive in archives]
        self.table = pd.concat(tables, ignore_index=True)

    @property
    def talkers(self) -> set[str]:
        return set(self.table["speaker"])

    def utterances(self, *, without: Collection[str] = ()) -> Iterator[Utterance]:
        """Stream the utterances of all talkers but some, in the order of the table."""
        features = chain.from_iterable(map(read_archive, self.archives))
        stored = (contexts for path in self.alignments for _, contexts in read_vectors(path))
        aligned = stored if self.alignments else repeat(np.empty(0, np.int32), len(self.table))
        rows = zip(self.table["speaker"].tolist(), self.table["text"].tolist(), strict=True)
        for (talker, text), (name, statics), contexts in zip(rows, features, aligned, strict=True):
            if talker not in without:
                yield Utterance(name, text.split(), statics, contexts)
