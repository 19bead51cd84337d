"""The vocabulary words that a listener may have meant."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from misheard.language.lexicon import Lexicon
from misheard.language.pronunciation import Pronouncer

SUGGESTIONS = 8


class Vocabulary:
    """A word list that finds its closest words in spelling and in pronunciation."""

    def __init__(self, lexicon: Lexicon, pronouncer: Pronouncer) -> None:
        self._lexicon = lexicon
        self._pronouncer = pronouncer
        # The lexicon's own order could show which words are in the test sentences.
        self.words = sorted(lexicon)
        # One character a phone makes pronunciations strings, which rapidfuzz compares fastest.
        self._letters: dict[str, str] = defaultdict(map(chr, count(1)).__next__)
        self._sounds = [self._as_string(phones) for word in self.words for phones in lexicon[word]]
        self._first_sound = np.cumsum([0, *(len(lexicon[word]) for word in self.words[:-1])])
        self.suggest("xyzzy")  # Load the dictionary and espeak before a listener has to wait.

    def __contains__(self, word: str) -> bool:
        return word in self._lexicon

    def suggest(self, word: str) -> list[str]:
        """Return the closest words, taking turns between the two kinds of closeness."""
        pronounced, _ = self._pronouncer.pronounce([word])
        sounds = [self._as_string(phones) for phones in pronounced.get(word, [])]
        spelling = cdist([word], self.words, scorer=OSA.distance)[0]
        sound = spelling
        if sounds:
            distances = cdist(sounds, self._sounds, scorer=OSA.distance).min(axis=0)
            sound = np.minimum.reduceat(distances, self._first_sound)
        by_sound = np.lexsort((spelling, sound))[:SUGGESTIONS]
        by_spelling = np.lexsort((sound, spelling))[:SUGGESTIONS]
        in_turn = dict.fromkeys(chain.from_iterable(zip(by_sound, by_spelling, strict=True)))
        return [self.words[index] for index in in_turn][:SUGGESTIONS]

    def _as_string(self, phones: Sequence[str]) -> str:
        return "".join(self._letters[phone] for phone in phones)
