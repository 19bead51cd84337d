"""The words that a sentence trial is answered from."""

import logging
from collections import Counter
from pathlib import Path

import pandas as pd

from misheard.errors import InputError, some_of
from misheard.language.arpa import Bigram
from misheard.language.homophones import inseparable_homophones
from misheard.language.lexicon import SPOKEN_NOISE, Lexicon
from misheard.language.pronunciation import pronounce, require_pronounced
from misheard.language.vocabulary import MAX_WORDS, build_vocabulary, read_word_list
from misheard.settings.base import Language

log = logging.getLogger(__name__)


def vocabulary_of(
    manifest: pd.DataFrame,
    size: int,
    word_list: Path | None,
    language: Language,
    bigram: Bigram | None = None,
) -> Lexicon:
    """Return a lexicon of the listed words, the bigram's, or else the test's and the commonest."""
    spoken = _test_words(manifest, size)
    if word_list:
        words = read_word_list(word_list, language, size=size)
        outside = sorted(set(spoken) - set(words))
        log.log(
            logging.WARNING if outside else logging.INFO,
            "%s has %d words. %d of the %d spoken words are outside it: %s",
            *(word_list, len(words), sum(spoken[word] for word in outside), spoken.total()),
            some_of(outside, most=1000),
        )
    elif bigram:
        return pronounce(_bigram_words(bigram, spoken, size), language)[0]
    else:
        words = build_vocabulary(spoken, size, language)
        log.info("%d words, of which the test has %d.", len(words), len(spoken))
    lexicon, generated = pronounce(words, language)
    require_pronounced(words, lexicon, language)
    log.info("Generated %d pronunciations: %s", len(generated), some_of(generated))
    return lexicon


def bigram_notes(bigram: Bigram, lexicon: Lexicon, manifest: pd.DataFrame) -> list[str]:
    """Name the words that are bound to cause errors under a bigram."""
    answerable = lexicon.keys() & set(bigram.words)
    if not answerable:
        raise InputError("The bigram has none of the vocabulary's words.")
    notes = []
    if lacking := sorted(_test_words(manifest, MAX_WORDS).keys() - answerable):
        notes.append(f"Under the bigram, these test words are never answered: {some_of(lacking)}.")
    if pairs := ["/".join(pair) for pair in inseparable_homophones(lexicon, bigram)]:
        notes.append(
            "The bigram cannot tell these homophones apart, and mixing them up counts as an "
            f"error: {some_of(pairs, most=30)}."
        )
    return notes


def _bigram_words(bigram: Bigram, spoken: Counter[str], size: int) -> list[str]:
    """Take all its words or, for a smaller size, the test's and then the likeliest."""
    if size > MAX_WORDS:
        raise InputError(f"The bigram has more than the limit of {MAX_WORDS:,} words.")
    return sorted(bigram.words, key=lambda word: word not in spoken)[:size]


def _test_words(manifest: pd.DataFrame, size: int) -> Counter[str]:
    """Count the words of the utterances that may be tested with a vocabulary of this size."""
    words: Counter[str] = Counter()
    for row in manifest.to_dict("records"):
        needed = row.get("vocabulary", "")
        if not needed.isdecimal() or int(needed) <= size:
            words.update(row["text"].split())
    del words[SPOKEN_NOISE]
    return words
