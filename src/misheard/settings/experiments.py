"""Experiments: a test corpus, its conditions, and who responds."""

from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt, field_validator

from misheard.settings.analysis import Analysis
from misheard.settings.base import Name, Settings, UserPath
from misheard.settings.gmm_hmm import Decoding
from misheard.settings.listening import ListeningTest
from misheard.settings.responses import Brought
from misheard.settings.stimuli import Design, Resynthesis

FromCorpus = Annotated[Literal["corpus"] | UserPath, Field(union_mode="left_to_right")]
"""A file, or `corpus` for the one that comes with the test corpus."""


class Responder(Settings):
    """A recognizer's part in an experiment. Its key is its name in the tables."""

    recognizer: Name | None = None
    """Which of the study's recognizers it is; by default, the one with the same name."""
    vocabularies: tuple[PositiveInt, ...] | None = None
    """Only these of the experiment's vocabularies."""
    decoding: Decoding | None = None
    """Search settings in place of the recognizer's own."""


class BaseExperiment(Design):
    corpus: Name
    """The test corpus."""
    resynthesis: Resynthesis = Resynthesis()
    """How resynthesized signals are made."""
    recognizers: dict[Name, Responder] = Field(default_factory=dict)
    """The recognizers that respond: a list of names, or names with their settings."""
    responses: tuple[Brought, ...] = ()
    """Responses from elsewhere: paths, or paths with their settings."""
    listening: ListeningTest = ListeningTest()
    """For `misheard listen`."""
    analysis: Analysis = Analysis()
    """Breakdowns and contrasts."""

    @field_validator("snrs", "signals", "vocabularies")
    @classmethod
    def _each_once(cls, values: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(dict.fromkeys(values))

    @field_validator("recognizers", mode="before")
    @classmethod
    def _names_alone(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: entry or {} for name, entry in value.items()}
        if isinstance(value, list) and all(isinstance(name, str) for name in value):
            return {name: {} for name in value}
        return value

    @field_validator("responses", mode="before")
    @classmethod
    def _paths_alone(cls, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        return [{"path": item} if isinstance(item, str) else item for item in value]


class Sentences(BaseExperiment):
    """The responder gives words from a known vocabulary."""

    type: Literal["sentences"]
    vocabularies: tuple[PositiveInt, ...] = Field(default=(1000, 2000, 4000, 8000), min_length=1)
    """Vocabulary sizes in words."""
    vocabulary_files: dict[PositiveInt, FromCorpus] = Field(default_factory=dict)
    """A word list for a size, in place of the test words and the language's commonest."""
    bigram: FromCorpus | None = None
    """An ARPA model in place of the null grammar. Homophones then count as errors."""


class ClosedSet(BaseExperiment):
    """The responder picks one of a few alternatives."""

    type: Literal["closed-set"]
    vocabularies: tuple[()] = ()


Experiment = Annotated[Sentences | ClosedSet, Field(discriminator="type")]
