"""A language's words from the commonest down."""

import re
import unicodedata
from collections.abc import Iterator

from misheard.language.normalise import normalise
from misheard.language.spelling import base_language

_WORDFREQ_CODES = {"bs": "sh", "cmn": "zh", "hr": "sh", "no": "nb", "sr": "sh", "tl": "fil"}
_BORROWED_RATIO = 10


def by_frequency(language_code: str) -> Iterator[str]:
    """Yield wordfreq's case-folded words in the language's script, if it has the language."""
    import wordfreq  # Slow to import, and most jobs need no word list.

    code = _wordfreq_code(language_code)
    # Left to itself, wordfreq answers with a related language, and with English for Welsh.
    if code not in wordfreq.available_languages():
        return
    is_latin = all(map(_is_latin, wordfreq.top_n_list(code, 3)))
    for word in wordfreq.iter_wordlist(code):
        word = re.sub("σ$", "ς", unicodedata.normalize("NFC", word))
        if (
            _is_latin(word) == is_latin
            and not re.search(r"\d", word)
            and normalise(word, language_code) == [word]
        ):
            yield word


def is_borrowed_from_english(word: str, language_code: str) -> bool:
    """Tell whether a word is so much commoner in English that it must come from quoted English."""
    import wordfreq

    own = wordfreq.get_frequency_dict(_wordfreq_code(language_code)).get(word, 0)
    return wordfreq.get_frequency_dict("en", "small").get(word, 0) > _BORROWED_RATIO * own


def _wordfreq_code(language_code: str) -> str:
    base = base_language(language_code)
    return _WORDFREQ_CODES.get(base, base)


def _is_latin(word: str) -> bool:
    return unicodedata.name(word[0], "").startswith("LATIN")
