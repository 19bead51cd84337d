"""Whisper, free-running."""

import zlib

import numpy as np

from misheard.errors import InputError
from misheard.language.lexicon import Lexicon
from misheard.recognizers.pretrained.audio import pieces
from misheard.recognizers.pretrained.checkpoints import load
from misheard.recognizers.pretrained.recognizer import Whisper
from misheard.recognizers.protocol import Answer, Model
from misheard.settings.base import SAMPLE_RATE_HZ

_RUNAWAY_COMPRESSION = 2.4  # Whisper's own test for a decoding that has failed.
_WHISPER_CODES = {"cmn": "zh", "jv": "jw", "nb": "no"}  # Where they differ from espeak-ng's.


class WhisperModel(Model):
    def __init__(self, settings: Whisper, *, language_code: str) -> None:
        self._network, self._extractor, self._tokenizer, revision = load(
            settings, "AutoModelForSpeechSeq2Seq"
        )
        self.provenance = {"model": settings.model.as_posix(), "revision": revision, "adapter": ""}
        code = language_code.lower().split("-")[0]
        code = _WHISPER_CODES.get(code, code)
        generation = self._network.generation_config
        multilingual = getattr(generation, "is_multilingual", False)
        if f"<|{code}|>" not in (generation.lang_to_id if multilingual else ["<|en|>"]):
            raise InputError(
                f"{settings.model} does not know the study's language, {language_code}"
            )
        # A model for English alone refuses to be told its language.
        self._prompt = {"language": code, "task": "transcribe"} if multilingual else {}

    def transcribe(self, heard: np.ndarray, vocabulary: Lexicon | None = None) -> Answer:
        texts = [self._transcript(piece) for piece in pieces(heard)]
        return Answer(" ".join(texts), "repetition" if any(map(runs_away, texts)) else "")

    def _transcript(self, audio: np.ndarray) -> str:
        """Return the greedy transcript of at most 30 s, as Whisper writes it."""
        inputs = self._extractor(audio, sampling_rate=SAMPLE_RATE_HZ, return_tensors="pt")
        tokens = self._network.generate(**inputs, **self._prompt, do_sample=False, num_beams=1)
        return self._tokenizer.decode(tokens[0], skip_special_tokens=True)


def runs_away(text: str) -> bool:
    """Tell whether a transcript has fallen into a loop, by how well it compresses."""
    raw = text.encode()
    return len(raw) > _RUNAWAY_COMPRESSION * len(zlib.compress(raw))
