"""The job that writes a vocabulary."""

from pathlib import Path

from misheard.language.lexicon import write_lexicon
from misheard.settings.base import Language
from misheard.stimuli.vocabularies import vocabulary_of
from misheard.tables import read_tsv


def write_vocabulary(
    *, manifest: Path, vocabulary: Path, size: int, word_list: Path | None, language: Language
) -> None:
    write_lexicon(vocabulary_of(read_tsv(manifest), size, word_list, language), vocabulary)
