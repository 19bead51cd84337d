"""Words that a lab would not put before a participant."""

import fnmatch
import re

from badwords import ProfanityFilter

from misheard.language.filler_exceptions import HARMLESS, MISSED_OFFENSIVE
from misheard.language.speller import Speller
from misheard.language.spelling import base_language


class OffensiveWords:
    """Those of a language, and the English ones, which every language borrows."""

    def __init__(self, language_code: str) -> None:
        language = base_language(language_code)
        codes = {"no" if language == "nb" else language, "en"}
        self._published = ProfanityFilter()
        # Left on, these would look for disguises, and take `he'll` for `hell`.
        self._published.init(
            [],
            processing_normalize_text=False,
            processing_aggressive_normalize=False,
            processing_transliterate=False,
            processing_replace_homoglyphs=False,
        )
        available = self._published.available_languages()
        self._published.load_languages([code for code in available if base_language(code) in codes])
        patterns = MISSED_OFFENSIVE.get(language, "").split()
        self._missed = re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)")
        self._speller = Speller(language_code)
        self._harmless = HARMLESS.get(language, "").split()

    def __contains__(self, word: str) -> bool:
        # The lists have few inflections, so a word also counts if all its possible stems do.
        stems = self._speller.stems(word) or [word]
        return word not in self._harmless and (self._lists(word) or all(map(self._lists, stems)))

    def _lists(self, word: str) -> bool:
        is_listed = self._published.contains_word(word) or self._missed.match(word)
        return bool(is_listed) and word not in self._harmless
