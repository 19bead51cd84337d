"""The common words that are fit to show to listeners and to give talkers to read."""

import unicodedata
from collections.abc import Iterable, Iterator

import regex

from misheard.language.filler_exceptions import FRAGMENTS, SHORT_WORDS
from misheard.language.frequencies import by_frequency, is_borrowed_from_english
from misheard.language.offensive import OffensiveWords
from misheard.language.speller import Speller
from misheard.language.spelling import base_language

_CASED = regex.compile(r"\p{Cased}")
_VOWEL = regex.compile("[aeiouyæøœıаеиоуыэюяієъαεηιουω]")
_SYLLABIC_R_AND_L = {"bs", "cs", "hr", "mk", "sk", "sl", "sr"}
_ROMAN_NUMERAL = regex.compile("x*(v?iii?|i[vx])|x+v?i?")
_TWO_LETTER_RANKS = 1000
"""Dictionaries list symbols and syllables too, so two letters are a word only if very common."""


def fillers(language_code: str, further: Iterable[str] = ()) -> Iterator[str]:
    """Yield a language's ordinary words from the commonest down, and never an offensive one.

    When they run out, names and other words that its dictionary lacks follow, and then `further`.
    """
    speller, offensive = Speller(language_code), OffensiveWords(language_code)
    language = base_language(language_code)
    short_words = set(SHORT_WORDS.get(language, "").split())
    fragments = set(FRAGMENTS.get(language, "").split())
    reserve = []
    for rank, folded in enumerate(by_frequency(language_code)):
        if folded in short_words:
            yield folded
        elif folded not in fragments and _looks_like_word(folded, rank, language):
            words = [] if is_borrowed_from_english(folded, language) else speller.spellings(folded)
            if not words:
                reserve.append(folded)
            yield from (word for word in words if word not in offensive)
    yield from (word for word in [*reserve, *further] if word not in offensive)


def _looks_like_word(word: str, rank: int, language: str) -> bool:
    if not _CASED.match(word):
        # In Chinese, Japanese and Korean, one character is a syllable or more.
        return len(word) > 1 or unicodedata.east_asian_width(word) == "W"
    has_nucleus = _VOWEL.search(unicodedata.normalize("NFD", word)) or (
        language in _SYLLABIC_R_AND_L and regex.search(".[rlр].", word)
    )
    is_long_enough = len(word) > 2 or (len(word) == 2 and rank < _TWO_LETTER_RANKS)
    return bool(has_nucleus) and is_long_enough and not _ROMAN_NUMERAL.fullmatch(word)
