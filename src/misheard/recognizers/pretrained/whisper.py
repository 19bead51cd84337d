"""Whisper, free-running."""

import zlib

import numpy as np

from misheard.errors import InputError
from misheard.recognizers.pretrained.checkpoints import load
from misheard.settings.base import SAMPLE_RATE_HZ
from misheard.settings.neural import Whisper

_RUNAWAY_COMPRESSION = 2.4  # Whisper's own test for a decoding that has failed.
_WHISPER_CODES = {"cmn": "zh", "jv": "jw", "nb": "no"}  # Where they differ from espeak-ng's.


class WhisperModel:
    def __init__(self, settings: Whisper, *, language_code: str) -> None:
        self._network, self._extractor, self._tokenizer, self.revision = load(
            settings, "AutoModelForSpeechSeq2Seq"
        )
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

    def transcribe(self, audio: np.ndarray) -> str:
        """Return the greedy transcript of at most 30 s, as Whisper writes it."""
        inputs = self._extractor(audio, sampling_rate=SAMPLE_RATE_HZ, return_tensors="pt")
        tokens = self._network.generate(**inputs, **self._prompt, do_sample=False, num_beams=1)
        return self._tokenizer.decode(tokens[0], skip_special_tokens=True)


def runs_away(text: str) -> bool:
    """Tell whether a transcript has fallen into a loop, by how well it compresses."""
    raw = text.encode()
    return len(raw) > _RUNAWAY_COMPRESSION * len(zlib.compress(raw))
