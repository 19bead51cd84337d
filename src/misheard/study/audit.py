"""Everything that would stop a study or surprise its author, found without running it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from misheard.acoustic.storage import load_model
from misheard.corpora.formats import corpus_file, corpus_problems
from misheard.errors import InputError, some_of
from misheard.language.arpa import read_arpa
from misheard.language.lexicon import SPOKEN_NOISE, Lexicon, phones_of
from misheard.language.pronunciation import pronounce, require_mostly_pronounced, require_pronounced
from misheard.language.vocabulary import build_vocabulary, read_word_list
from misheard.recognizers.gmm_hmm.closed_set import alternatives, refuse_untrained_sets
from misheard.recognizers.gmm_hmm.fit import refuse_untrained_words
from misheard.scoring.brought import read_brought
from misheard.scoring.pairing import pair_with_trials
from misheard.scoring.presented import PRESENTED
from misheard.settings.base import QUIET
from misheard.settings.experiments import BaseExperiment, Sentences
from misheard.settings.gmm_hmm import Decoding, GmmHmm
from misheard.stimuli.rendering import recorded_noise
from misheard.stimuli.talkers import refuse_shared_talkers
from misheard.stimuli.trials import build_trials
from misheard.study.definition import Study
from misheard.study.presence import absences, refuse_unexplained_snrs
from misheard.training.talkers import tuning_talkers


class Audit:
    def __init__(self, study: Study) -> None:
        self.study, self.language = study, study.language_settings
        self.problems = list(absences(study))
        self.notes: list[str] = []
        self.plan: list[str] = []
        self.manifests: dict[str, pd.DataFrame] = {}
        self.lexicons: dict[str, Lexicon] = {}
        for name in study.used_corpora():
            self._corpus(name)
        for name in study.experiments:
            self._experiment(name)

    @contextmanager
    def _noting(self, where: str) -> Iterator[None]:
        """Note a refusal and go on."""
        try:
            yield
        except InputError as error:
            self.problems.append(f"{where}: {error}")

    def _corpus(self, name: str) -> None:
        where = f"corpus {name}"
        manifest, problems = corpus_problems(
            self.study.corpora[name], self.language, seed=self.study.seed
        )
        self.problems += [f"{where}: {problem}" for problem in problems]
        if manifest is None:
            self.plan += [] if problems else [f"{where}: to be downloaded"]
            return
        self.manifests[name] = manifest
        minutes = pd.to_numeric(manifest["duration_s"]).sum() / 60
        length = "synthetic" if "synthetic" in manifest else f"{minutes:,.1f} minutes"
        talkers = manifest["speaker"].nunique()
        self.plan.append(f"{where}: {len(manifest):,} utterances of {talkers} talkers, {length}")
        if "closed_set" in manifest:
            return
        counts = Counter(
            word for text in manifest["text"] for word in text.split() if word != SPOKEN_NOISE
        )
        with self._noting(where):
            self.lexicons[name], generated = pronounce(counts, self.language)
            require_mostly_pronounced(counts, self.lexicons[name], self.language)
            for fate, words in (
                ("get a generated pronunciation", set(generated)),
                ("have no pronunciation", counts.keys() - self.lexicons[name].keys()),
            ):
                if listed := [f"{word} ({n})" for word, n in counts.most_common() if word in words]:
                    shown = ", ".join(listed[:30] + ["..."] * (len(listed) > 30))
                    self.notes.append(
                        f"{where}: {len(listed):,} words are in no lexicon and {fate}: {shown}"
                    )

    def _experiment(self, name: str) -> None:
        where, experiment = f"experiment {name}", self.study.experiments[name]
        tested = self.manifests.get(experiment.corpus)
        if experiment.noise.path and experiment.noise.path.exists():
            with self._noting(where):
                recorded_noise(experiment.noise)
        count = "trials"
        if tested is not None:
            with self._noting(where):
                trials = self._trials(where, experiment, tested)
                count = f"{len(trials):,} trials"
                if isinstance(experiment, Sentences) or "closed_set" in tested:
                    self._responses(where, experiment, trials)
            for corpus in self.manifests.keys() & self.study.training_corpora(name):
                with self._noting(where):
                    refuse_shared_talkers(tested["speaker"], self.manifests[corpus]["speaker"])
            with self._noting(where):
                refuse_shared_talkers(tested["speaker"], self.study.named_talkers(name))
            if columns := [column for column in experiment.analysis.by if column not in tested]:
                self.problems.append(
                    f"{where}: `analysis.by` names {some_of(columns)}, which the corpus lacks."
                )
            self._recognizers(name, tested)
        responders = [
            *experiment.recognizers,
            *(str(brought.path) for brought in experiment.responses),
        ]
        sizes = ", ".join(f"{size:,}" for size in experiment.vocabularies)
        parts = (
            f"{count} of {experiment.corpus}, {experiment.design}",
            f"{experiment.noise.type} noise at SNR {', '.join(experiment.snrs)}",
            f"{sizes} words" if sizes else "closed sets",
            " and ".join(experiment.signals),
            f"answered by {', '.join(responders) or 'listeners alone'}",
        )
        self.plan.append(f"{where}: {'; '.join(parts)}")

    def _trials(self, where: str, experiment: BaseExperiment, tested: pd.DataFrame) -> pd.DataFrame:
        if "snr" in tested and (tested["snr"] != QUIET).any():
            refuse_unexplained_snrs(experiment)
        trials = build_trials(tested, experiment)
        if left_out := sorted(set(tested["utterance"]) - set(trials["utterance"])):
            self.notes.append(f"{where}: no listed SNR and vocabulary fits {some_of(left_out)}.")
        if empty := [snr for snr in experiment.snrs if snr not in set(trials["snr"])]:
            self.notes.append(f"{where}: no utterance is tested at the SNR {some_of(empty)}.")
        return trials

    def _responses(self, where: str, experiment: BaseExperiment, trials: pd.DataFrame) -> None:
        tables = []
        for brought in experiment.responses:
            if brought.path.exists():
                with self._noting(where):
                    tables.append(read_brought(brought, trials, self.language.code))
        # No stimulus has been made, so only the run can compare what was presented.
        blanks = dict.fromkeys(PRESENTED, "")
        pair_with_trials([], [one.assign(**blanks) for one in tables], trials.assign(**blanks))

    def _refuse_untunable(self, recognizer: GmmHmm, decoding: Decoding | None) -> None:
        training = self.manifests.get(recognizer.corpus or "")
        is_tuned = decoding is not None and None in (decoding.scale, decoding.word_penalty)
        if is_tuned and training is not None:
            tuning_talkers(training["speaker"], recognizer.training.held_out)

    def _recognizers(self, name: str, tested: pd.DataFrame) -> None:
        experiment, vocabulary = self.study.experiments[name], {}
        if isinstance(experiment, Sentences):
            vocabulary = self._vocabulary(f"experiment {name}", experiment, tested)
        elif "closed_set" not in tested:
            self.problems.append(f"experiment {name}: its corpus needs `closed_set: true`.")
            return
        for responder in experiment.recognizers:
            recognizer = self.study.recognizer(name, responder)
            with self._noting(f"experiment {name}, recognizer {responder}"):
                if (
                    not isinstance(recognizer, GmmHmm)
                    or (phones := self._trained_phones(recognizer)) is None
                ):
                    continue
                if isinstance(experiment, Sentences):
                    self._refuse_untunable(recognizer, experiment.recognizers[responder].decoding)
                    strict = bool(self.study.lexicon or self.study.phones or recognizer.model)
                    if note := refuse_untrained_words(
                        vocabulary, set().union(*phones.values()), strict=strict
                    ):
                        self.notes.append(f"experiment {name}, recognizer {responder}: {note}")
                else:
                    refuse_untrained_sets(alternatives(tested), phones)

    def _vocabulary(self, where: str, experiment: Sentences, tested: pd.DataFrame) -> Lexicon:
        """Return the pronunciations of the test words and of all the vocabularies."""
        corpus = self.study.corpora[experiment.corpus]
        words = {word for text in tested["text"] for word in text.split()}
        needed = pd.to_numeric(tested.reindex(columns=["vocabulary"])["vocabulary"], "coerce")
        for size in experiment.vocabularies:
            with self._noting(where):
                if source := experiment.vocabulary_files.get(size):
                    path = source if isinstance(source, Path) else corpus_file(corpus, "vocabulary")
                    words.update(read_word_list(path, self.language, size=size))
                else:
                    spoken = (
                        word for text in tested["text"][~(needed > size)] for word in text.split()
                    )
                    words.update(build_vocabulary(spoken, size, self.language))
        if isinstance(experiment.bigram, Path) and experiment.bigram.exists():
            with self._noting(where):
                read_arpa(experiment.bigram, self.language.code)
        lexicon: Lexicon = {}
        with self._noting(where):
            lexicon, _ = pronounce(words, self.language)
            require_pronounced(words, lexicon, self.language)
        return lexicon

    def _trained_phones(self, recognizer: GmmHmm) -> dict[str, set[str]] | None:
        """Return the phones that each of a recognizer's systems will know, if that can be told."""
        if recognizer.model and recognizer.model.exists():
            systems = load_model(recognizer.model).systems
            return {name: system.trained_phones for name, system in systems.items()}
        if recognizer.corpus in self.lexicons:
            return {"": phones_of(self.lexicons[recognizer.corpus])}
        manifest = self.manifests.get(recognizer.corpus or "")
        if manifest is not None and "closed_set" in manifest:
            return {name: phones_of(lexicon) for name, lexicon in alternatives(manifest).items()}
        return None
