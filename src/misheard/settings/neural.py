"""Pretrained recognizers, which need the `neural` extra."""

from typing import Literal

from misheard.settings.base import Settings


class Ctc(Settings):
    """A CTC model such as wav2vec 2.0."""

    type: Literal["ctc"]
    model: str
    """A Hugging Face name or a folder."""
    grammar: Literal["free", "null"] = "null"
    """Decode freely, or hold the model to the study's vocabulary."""


class Whisper(Settings):
    """Whisper, free-running."""

    type: Literal["whisper"]
    model: str
    """A Hugging Face name or a folder."""
