"""CTC models and Whisper, as a config names them."""

import re
from collections.abc import Callable, Iterator
from typing import ClassVar, Literal

from pydantic import Field

from misheard.recognizers.protocol import Material, Model, Recognizer, Role
from misheard.settings.base import Language, UserPath

_NOT_ACOUSTIC = "A gap between it and others is not all acoustic."
_CHOOSING = "which chose the alternative whose spelling it found likeliest"


class Pretrained(Recognizer):
    experiment_types: ClassVar = ("sentences", "closed-set")
    libraries: ClassVar = ("torch", "transformers")

    model: UserPath
    """A Hugging Face name, such as `openai/whisper-tiny`, or a model's folder."""
    revision: str | None = None
    """A commit, tag or branch on the hub, or a folder's digest as in an earlier run's results."""

    def caveats(self, role: Role) -> Iterator[str]:
        if role.experiment_type == "closed-set":
            yield (
                f"The recognizer {role.name} knew the alternatives only by their spellings, and "
                f"may favour those that were common in its training. {_NOT_ACOUSTIC}"
            )

    def check(self, role: Role, material: Material) -> str:
        from misheard.recognizers.closed_sets import closed_sets
        from misheard.recognizers.pretrained.spellings import refuse_shared_spellings

        if role.experiment_type == "closed-set":
            for alternatives in closed_sets(material.tested, material.language).values():
                refuse_shared_spellings(alternatives)
        return ""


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
        how = "held to the vocabulary under a null grammar" if self.is_held else "decoded freely"
        if role.experiment_type == "closed-set":
            how = _CHOOSING
        elif role.design.one_word:
            how = "held to one word of the vocabulary" if self.is_held else "spelling one word"
        return f"the CTC model {self.model}, {how}."

    def caveats(self, role: Role) -> Iterator[str]:
        if re.search("wav2vec2.*960h", str(self.model), re.IGNORECASE):
            fact = f"The wav2vec 2.0 model behind {role.name} was trained on LibriSpeech"
            if role.corpus_format == "librispeech":
                fact += (
                    ", which these sentences come from, so it knows their kind of speech and text"
                )
            yield f"{fact}."
        yield from super().caveats(role)
        if not self.is_held and role.experiment_type == "sentences":
            yield (
                f"The recognizer {role.name} spells freely, with no word list, so a word that it "
                f"misspells is wrong. {_NOT_ACOUSTIC}"
            )


class Whisper(Pretrained):
    """Whisper, which is held to no vocabulary."""

    type: Literal["whisper"] = "whisper"
    prior_weight: float = Field(default=0.5, ge=0, le=1)
    """In a closed set, this share of the log probability that it gives an alternative in silence
    is taken off. At 0 it seldom chooses a rare word."""

    def load(self, language: Language) -> Model:
        from misheard.recognizers.pretrained.whisper import WhisperModel

        return WhisperModel(self, language_code=language.code)

    def describe(self, role: Role, describe_corpus: Callable[[str], str]) -> str:
        how = (
            "which was told the language and gave its likeliest single word"
            if role.design.one_word
            else "free-running and told the language"
        )
        if role.experiment_type == "closed-set":
            share = f"{self.prior_weight:.0%} of its log probability in silence"
            how = f"{_CHOOSING}, after taking off {share}"
        return f"the Whisper model {self.model}, {how}."

    def caveats(self, role: Role) -> Iterator[str]:
        yield from super().caveats(role)
        if role.experiment_type == "sentences":
            yield (
                f"The recognizer {role.name} is Whisper, which has a language model of its own and "
                f"was held to no vocabulary. {_NOT_ACOUSTIC}"
            )
