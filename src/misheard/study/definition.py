"""A whole study."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PositiveInt, PrivateAttr

from misheard.acoustic.pedigree import features_of, read_pedigree
from misheard.corpora.formats import Survey, corpus_file, survey
from misheard.files.layout import Layout
from misheard.settings.base import Language, Name, Settings, UserPath
from misheard.settings.corpora import Corpus
from misheard.settings.experiments import Experiment
from misheard.settings.gmm_hmm import GmmHmm
from misheard.settings.listening import Recording
from misheard.settings.neural import Ctc, Whisper
from misheard.settings.stimuli import Recipe


def _gmm_hmm_by_default(value: Any) -> Any:
    return {"type": "gmm-hmm", **value} if isinstance(value, dict) else value


Recognizer = Annotated[
    GmmHmm | Ctc | Whisper, Field(discriminator="type"), BeforeValidator(_gmm_hmm_by_default)
]


class Study(Settings):
    """The top level of a config."""

    study: Name
    """The study's folder under `results/`."""
    seed: int = 1
    """Seeds all noise, prompts, orders and resampling."""
    language: str = "en"
    """An espeak-ng language, such as `en`, `de` or `nl`."""
    lexicon: UserPath | None = None
    """A lexicon in place of CMUdict or generated pronunciations."""
    phones: UserPath | None = None
    """A phone set, with phonetic classes for the tying tree."""
    data_dir: Path = Path("resources")
    """What `$data_dir` stands for in paths."""
    shards: PositiveInt = 1
    """Into how many jobs a training corpus's features and alignments are split."""
    corpora: dict[Name, Corpus] = Field(default_factory=dict)
    """Named sets of speech, for training or for testing."""
    recognizers: dict[Name, Recognizer] = Field(default_factory=dict)
    """Named recognizers. Their `type` is `gmm-hmm` unless it is given."""
    experiments: dict[Name, Experiment] = Field(default_factory=dict)
    """Named experiments."""
    recording: Recording = Recording()
    """For `misheard record`."""
    _surveys: dict[str, Survey] = PrivateAttr(default_factory=dict)

    @property
    def layout(self) -> Layout:
        return Layout(self.study)

    @property
    def language_settings(self) -> Language:
        return Language(code=self.language, lexicon=self.lexicon, phones=self.phones)

    def survey(self, corpus: str) -> Survey:
        """Look at a corpus on disk, once."""
        if corpus not in self._surveys:
            self._surveys[corpus] = survey(self.corpora[corpus], self.language)
        return self._surveys[corpus]

    def with_implied_settings(self) -> Self:
        """Fill in the defaults that depend on another part of the config."""
        recognizers, experiments = dict(self.recognizers), dict(self.experiments)
        for name, experiment in self.experiments.items():
            entries = dict(experiment.recognizers)
            for responder, entry in entries.items():
                recognizer = self.recognizer(name, responder)
                if not isinstance(recognizer, GmmHmm):
                    continue
                if experiment.type == "closed-set" and not recognizer.model:
                    recognizers[entry.recognizer or responder] = recognizer.for_closed_sets()
                elif recognizer.model and recognizer.model.exists():
                    features = {"features": features_of(recognizer.model, recognizer.features)}
                    recognizers[entry.recognizer or responder] = recognizer.model_copy(
                        update=features
                    )
                own = entry.decoding.model_dump(exclude_unset=True) if entry.decoding else {}
                decoding = recognizer.decoding.model_copy(update=own)
                entries[responder] = entry.model_copy(update={"decoding": decoding})
            experiments[name] = experiment.model_copy(update={"recognizers": entries})
        return self.model_copy(update={"recognizers": recognizers, "experiments": experiments})

    def recognizer_name(self, experiment: str, responder: str) -> str:
        """Return which of the study's recognizers answers under a name in an experiment."""
        return self.experiments[experiment].recognizers[responder].recognizer or responder

    def recognizer(self, experiment: str, responder: str) -> GmmHmm | Ctc | Whisper:
        return self.recognizers[self.recognizer_name(experiment, responder)]

    def sizes(self, experiment: str, responder: str) -> tuple[int, ...]:
        """Return the sizes of the vocabularies that a recognizer is tested with."""
        settings = self.experiments[experiment]
        return settings.recognizers[responder].vocabularies or settings.vocabularies

    def word_list(self, experiment: str, size: int) -> Path | None:
        settings = self.experiments[experiment]
        named = settings.vocabulary_files.get(size) if settings.type == "sentences" else None
        corpus = self.corpora[settings.corpus]
        return corpus_file(corpus, "vocabulary") if isinstance(named, str) else named

    def bigram(self, experiment: str) -> Path | None:
        settings = self.experiments[experiment]
        named = settings.bigram if settings.type == "sentences" else None
        corpus = self.corpora[settings.corpus]
        return corpus_file(corpus, "bigram") if isinstance(named, str) else named

    def experiments_with(self, recognizer: str) -> list[str]:
        return [
            name
            for name, experiment in self.experiments.items()
            if any(self.recognizer_name(name, one) == recognizer for one in experiment.recognizers)
        ]

    def training_corpora(self, experiment: str) -> list[str]:
        """Return the corpora that an experiment's recognizers and its resynthesis learn from."""
        settings = self.experiments[experiment]
        learners: list[object] = [
            self.recognizer(experiment, name) for name in settings.recognizers
        ]
        if "resynthesized" in settings.signals:
            learners.append(self.resynthesis_source(experiment))
        trained = [one for one in learners if isinstance(one, GmmHmm)]
        return sorted({name for one in trained for name in (one.corpus, one.seed_corpus) if name})

    def named_talkers(self, experiment: str) -> list[str]:
        """Return the talkers that an experiment's named models were trained on."""
        talkers: set[str] = set()
        for responder in self.experiments[experiment].recognizers:
            recognizer = self.recognizer(experiment, responder)
            if isinstance(recognizer, GmmHmm) and recognizer.model and recognizer.model.exists():
                talkers.update(read_pedigree(recognizer.model).talkers)
        return sorted(talkers)

    def used_corpora(self) -> list[str]:
        names = set()
        for name, experiment in self.experiments.items():
            names |= {experiment.corpus, experiment.noise.spectrum, *self.training_corpora(name)}
        return [name for name in self.corpora if name in names]

    def resynthesis_source(self, experiment: str) -> GmmHmm | None:
        """Return the recognizer whose features and training corpus resynthesis uses."""
        settings = self.experiments[experiment]
        named = settings.resynthesis.recognizer
        names = [self.recognizer_name(experiment, name) for name in settings.recognizers]
        found = (self.recognizers.get(name) for name in ([named] if named else names))
        return next((one for one in found if isinstance(one, GmmHmm) and one.corpus), None)

    def recipe(self, experiment: str, *, resynthesis: bool = True) -> Recipe:
        """Return how an experiment's stimuli are made; without `resynthesis`, just originals."""
        settings = self.experiments[experiment]
        noise = settings.noise
        measured = noise.type == "speech-shaped" and noise.spectrum != "byrne"
        resynthesis &= "resynthesized" in settings.signals
        return Recipe(
            seed=self.seed,
            noise=noise,
            spectrum=self.layout.spectrum(noise.spectrum) if measured else None,
            resynthesis=settings.resynthesis if resynthesis else None,
            network=self.layout.network(experiment) if resynthesis else None,
        )
