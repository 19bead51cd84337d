"""Pretrained recognizers, which need the `neural` extra. They take part in sentence experiments."""

from typing import Literal

from misheard.settings.base import Settings, UserPath


class Pretrained(Settings):
    model: UserPath
    """A Hugging Face name, such as `openai/whisper-tiny`, or a model's folder."""
    revision: str | None = None
    """A commit, tag or branch on the hub, or a folder's digest as in an earlier run's results."""


class Ctc(Pretrained):
    """A CTC model such as wav2vec 2.0."""

    type: Literal["ctc"]
    grammar: Literal["vocabulary", "free"] = "vocabulary"
    """Hold the model to the trial's vocabulary under the null grammar, or let it spell freely."""
    adapter: str | None = None
    """A multilingual model's adapter, such as `srp-script_latin`. By default, the language's."""


class Whisper(Pretrained):
    """Whisper, free-running."""

    type: Literal["whisper"]
