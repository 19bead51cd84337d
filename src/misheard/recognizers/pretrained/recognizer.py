"""CTC models and Whisper, as a config names them."""

import re
from collections.abc import Callable, Iterator
from typing import ClassVar, Literal

from misheard.recognizers.protocol import Model, Recognizer, Role
from misheard.settings.base import Language, UserPath

_NOT_ACOUSTIC = "A gap between it and others is not all acoustic."


class Pretrained(Recognizer):
    libraries: ClassVar = ("torch", "transformers")

    model: UserPath
    """A Hugging Face name, such as `openai/whisper-tiny`, or a model's folder."""
    revision: str | None = None
    """A commit, tag or branch on the hub, or a folder's digest as in an earlier run's results."""


class Ctc(Pretrained):
    """A CTC model such as wav2vec 2.0."""

    type: Literal["ctc"] = "ctc"
    grammar: Literal["vocabulary", "free"] = "vocabulary"
    """Hold the model to the trial's vocabulary under the null grammar, or let it spell freely."""
    adapter: str | None = None
    """A multilingual model's adapter, such as `srp-script_latin`. By default, the language's."""

    @property
    def is_held(self) -> bool:
        return self.grammar == "vocabulary"

    def load(self, language: Language) -> Model:
        from misheard.recognizers.pretrained.ctc import CtcModel

        return CtcModel(self, language_code=language.code)

    def describe(self, role: Role, describe_corpus: Callable[[str], str]) -> str:
        held = "held to the vocabulary under a null grammar" if self.is_held else "decoded freely"
        return f"the CTC model {self.model}, {held}."

    def caveats(self, role: Role) -> Iterator[str]:
        if re.search("wav2vec2.*960h", str(self.model), re.IGNORECASE):
            fact = f"The wav2vec 2.0 model behind {role.name} was trained on LibriSpeech"
            if role.corpus_format == "librispeech":
                fact += (
                    ", which these sentences come from, so it knows their kind of speech and text"
                )
            yield f"{fact}."
        if not self.is_held:
            yield (
                f"The recognizer {role.name} spells freely, with no word list, so a word that it "
                f"misspells is wrong. {_NOT_ACOUSTIC}"
            )


class Whisper(Pretrained):
    """Whisper, free-running."""

    type: Literal["whisper"] = "whisper"

    def load(self, language: Language) -> Model:
        from misheard.recognizers.pretrained.whisper import WhisperModel

        return WhisperModel(self, language_code=language.code)

    def describe(self, role: Role, describe_corpus: Callable[[str], str]) -> str:
        return f"the Whisper model {self.model}, free-running and told the language."

    def caveats(self, role: Role) -> Iterator[str]:
        yield (
            f"The recognizer {role.name} is Whisper, which has a language model of its own and was "
            f"held to no vocabulary. {_NOT_ACOUSTIC}"
        )
