"""A pretrained CTC model, spelling freely or held to a vocabulary."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from misheard.errors import InputError
from misheard.recognizers.letter_tree import LetterTree
from misheard.recognizers.pretrained import load
from misheard.settings.base import SAMPLE_RATE_HZ


class CtcModel:
    def __init__(self, model: Path) -> None:
        self._name = model
        self._processor, self._network = load(
            model, processor_class="AutoProcessor", model_class="AutoModelForCTC"
        )
        self._tokenizer = self._processor.tokenizer

    def logits(self, audio: np.ndarray) -> np.ndarray:
        """Return float32 `(frames, tokens)`: log probabilities, up to a constant in each frame."""
        inputs = self._processor.feature_extractor(
            audio, sampling_rate=SAMPLE_RATE_HZ, return_tensors="pt"
        )
        return self._network(**inputs).logits[0].numpy()

    def free_text(self, logits: np.ndarray) -> str:
        """Spell out the likeliest token of each frame."""
        text = self._tokenizer.decode(logits.argmax(axis=1).tolist())
        # Asked to skip these itself, the tokenizer would first drop the blanks in doubled letters.
        for token in self._tokenizer.all_special_tokens:
            text = text.replace(token, "")
        return text

    def tree(self, words: Iterable[str]) -> tuple[LetterTree, list[str]]:
        """Return the search over a vocabulary, and the words that the model cannot spell."""
        alphabet = self._tokenizer.get_vocab()
        space = alphabet.get(getattr(self._tokenizer, "word_delimiter_token", None))
        spellings = {word: spell(word, alphabet) for word in words}
        spelled = {word: tokens for word, tokens in spellings.items() if tokens}
        if space is None or not spelled:
            raise InputError(
                f"{self._name} does not spell this vocabulary letter by letter, so it cannot be "
                "held to it; use `grammar: free`"
            )
        tree = LetterTree(spelled, blank=self._tokenizer.pad_token_id, space=space)
        return tree, [word for word in spellings if word not in spelled]


def spell(word: str, alphabet: Mapping[str, int]) -> list[int] | None:
    """Return a word's tokens in whichever case the alphabet has, or None if it lacks a letter."""
    for letters in (word, word.upper()):
        if all(letter in alphabet for letter in letters):
            return [alphabet[letter] for letter in letters]
    return None
