"""A pretrained CTC model, spelling freely or held to a vocabulary."""

from collections.abc import Iterable, Mapping
from functools import cache

import langcodes
import numpy as np

from misheard.errors import InputError
from misheard.language.lexicon import Lexicon
from misheard.language.spelling import base_language
from misheard.recognizers.pretrained.audio import pieces
from misheard.recognizers.pretrained.checkpoints import load, loading
from misheard.recognizers.pretrained.letter_tree import LetterTree
from misheard.recognizers.pretrained.recognizer import Ctc
from misheard.recognizers.protocol import Answer, Model
from misheard.settings.base import SAMPLE_RATE_HZ


class CtcModel(Model):
    def __init__(self, settings: Ctc, *, language_code: str) -> None:
        self._name = settings.model.as_posix()
        self._network, self._extractor, self._tokenizer, self.revision = load(
            settings, "AutoModelForCTC"
        )
        # MMS and its like have an alphabet and an adapter for each language, and start in English.
        is_multilingual = getattr(self._tokenizer, "target_lang", None)
        self.adapter = ""
        if is_multilingual or settings.adapter:
            adapters = self._tokenizer.vocab if is_multilingual else ()
            with loading(self._name):
                self.adapter = _choose_adapter(settings, language_code, adapters)
                self._tokenizer.set_target_lang(self.adapter)
                self._network.load_adapter(self.adapter, revision=self.revision)
            self._network.requires_grad_(False)
        self.provenance = {"model": self._name, "revision": self.revision, "adapter": self.adapter}
        self._tree_of = cache(self.tree)

    def hear(self, samples: np.ndarray) -> list[np.ndarray]:
        return [self.logits(piece) for piece in pieces(samples)]

    def transcribe(self, heard: list[np.ndarray], vocabulary: Lexicon | None = None) -> Answer:
        if vocabulary is None:
            return Answer(" ".join(map(self.free_text, heard)))
        tree, _ = self._tree_of(tuple(vocabulary))
        return Answer(" ".join(word for logits in heard for word in tree.best_words(logits)))

    def unspellable(self, vocabulary: Lexicon) -> list[str]:
        return self._tree_of(tuple(vocabulary))[1]

    def logits(self, audio: np.ndarray) -> np.ndarray:
        """Return float32 `(frames, tokens)`: log probabilities, up to a constant in each frame."""
        inputs = self._extractor(audio, sampling_rate=SAMPLE_RATE_HZ, return_tensors="pt")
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
        outputs = self._network.config.vocab_size
        alphabet = {token: n for token, n in self._tokenizer.get_vocab().items() if n < outputs}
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


def _choose_adapter(settings: Ctc, language_code: str, adapters: Iterable[str]) -> str:
    """Adapters are named by ISO 639-3, with a suffix if a language has several."""
    wanted = settings.adapter or (
        langcodes.get(base_language(language_code), normalize=False).to_alpha3()
    )
    found = [name for name in adapters if wanted in (name, name.partition("-")[0])]
    if wanted in found or len(found) == 1:
        return min(found)
    problem = f"the adapters {', '.join(found)}" if found else "no adapter"
    raise InputError(
        f"{settings.model} has {problem} for {wanted!r}, and the study's language is "
        f"{language_code}. Name one in the recognizer's `adapter`, or choose another model."
    )


def spell(word: str, alphabet: Mapping[str, int]) -> list[int] | None:
    """Return a word's tokens in whichever case the alphabet has, or None if it lacks a letter."""
    for letters in (word, word.upper(), word.casefold()):
        if all(letter in alphabet for letter in letters):
            return [alphabet[letter] for letter in letters]
    return None
