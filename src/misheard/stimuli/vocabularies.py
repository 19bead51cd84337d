"""The words that a sentence trial is answered from."""

import logging
from collections import Counter
from pathlib import Path

import pandas as pd

from misheard.errors import some_of
from misheard.language.lexicon import SPOKEN_NOISE, Lexicon
from misheard.language.pronunciation import pronounce, require_pronounced
from misheard.language.vocabulary import build_vocabulary, read_word_list
from misheard.settings.base import Language

log = logging.getLogger(__name__)


def vocabulary_of(
    manifest: pd.DataFrame, size: int, word_list: Path | None, language: Language
) -> Lexicon:
    """Return a lexicon of the listed words, or else of the test's words and the commonest."""
    spoken = _test_words(manifest, size)
    if word_list:
        words = read_word_list(word_list, language, size=size)
        outside = sorted(set(spoken) - set(words))
        log.info(
            "%s has %d words. %d of the %d spoken words are outside it: %s",
            *(word_list, len(words), sum(spoken[word] for word in outside), spoken.total()),
            some_of(outside, most=1000),
        )
    else:
        words = build_vocabulary(spoken, size, language)
        log.info("%d words, of which the test has %d.", len(words), len(spoken))
    lexicon, generated = pronounce(words, language)
    require_pronounced(words, lexicon, language)
    log.info("Generated %d pronunciations: %s", len(generated), some_of(generated))
    return lexicon


def _test_words(manifest: pd.DataFrame, size: int) -> Counter[str]:
    """Count the words of the utterances that may be tested with a vocabulary of this size."""
    words: Counter[str] = Counter()
    for row in manifest.to_dict("records"):
        needed = row.get("vocabulary", "")
        if not needed.isdecimal() or int(needed) <= size:
            words.update(row["text"].split())
    del words[SPOKEN_NOISE]
    return words
