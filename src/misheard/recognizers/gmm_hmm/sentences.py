"""Recognizing sentences with the GMM-HMM, under the null grammar, a bigram, or as one word."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from misheard.acoustic.likelihood import Densities
from misheard.acoustic.model import AcousticModel
from misheard.acoustic.storage import Weights
from misheard.language.arpa import Bigram
from misheard.language.lexicon import Lexicon, phrase_pronunciations
from misheard.runtime.parallel import map_in_order
from misheard.runtime.progress import progress
from misheard.search.decoder import Decoder
from misheard.search.grammars import (
    bigram_graph,
    choice_graph,
    null_grammar_graph,
    transcript_graph,
)
from misheard.search.network import compile_network
from misheard.settings.gmm_hmm import Decoding

REFERENCE_BEAM = 1000
"""In heavy noise the reference's best path strays far below the leading one."""
SCORE_TOLERANCE = 0.1
"""Weights are rounded arc by arc, so one path's score differs a little between two networks."""


class Hypothesis(NamedTuple):
    words: list[str]
    score: float
    states: np.ndarray
    """(frames,) The tied state of each frame."""


class SentenceRecognizer:
    """A model and a grammar, compiled into one network.

    Its methods take each utterance's static features (frames, 13) and, optionally, the Gaussians
    that have been adapted to its talker.
    """

    def __init__(
        self,
        model: AcousticModel,
        lexicon: Lexicon,
        bigram: Bigram | None,
        settings: Decoding,
        *,
        threads: int,
        one_word: bool = False,
    ) -> None:
        if bigram:
            lexicon = _grammar_lexicon(lexicon, bigram)
            graph = bigram_graph(lexicon, bigram, model.phone_ids)
        else:
            graph = (choice_graph if one_word else null_grammar_graph)(lexicon, model.phone_ids)
        self.model, self.lexicon, self.bigram = model, lexicon, bigram
        self.settings, self.threads = settings, threads
        self.network = compile_network(graph, model)

    def recognize(
        self,
        statics: Sequence[np.ndarray],
        weights: Weights,
        adapted: Sequence[Densities] | None = None,
    ) -> list[Hypothesis]:
        decoder, words = Decoder(self.network, self.model, *weights), list(self.lexicon)

        def recognize_one(index: int) -> Hypothesis:
            path = decoder.search(
                self.model.scores(statics[index], adapted[index] if adapted else None),
                beam=self.settings.beam,
                max_active=self.settings.max_active,
            )
            # An unfinished path has no claim to have beaten the reference.
            score = path.score if path.is_finished else -math.inf
            said = [word for n in decoder.words(path) for word in words[n].split()]
            return Hypothesis(said, score, decoder.states(path))

        found = map_in_order(recognize_one, range(len(statics)), threads=self.threads)
        return list(progress(found, "Decoding", len(statics)))

    def search_errors(
        self,
        statics: Sequence[np.ndarray],
        references: Sequence[Sequence[str]],
        hypotheses: Sequence[Hypothesis],
        weights: Weights,
        adapted: Sequence[Densities] | None = None,
    ) -> list[bool]:
        """Say of each utterance whether its reference would have scored better than the answer."""
        missed = [
            index
            for index, words in enumerate(references)
            if list(words) != hypotheses[index].words and all(w in self.lexicon for w in words)
        ]
        if not missed:
            return [False] * len(statics)
        graph = transcript_graph(
            (references[i] for i in missed), self.lexicon, self.model.phone_ids
        )
        aligner = Decoder(compile_network(graph, self.model), self.model)

        def is_better(task: int) -> bool:
            index = missed[task]
            path = aligner.search(
                self.model.scores(statics[index], adapted[index] if adapted else None),
                beam=REFERENCE_BEAM,
                task=task,
            )
            score = path.score + self._grammar_score(references[index], weights)
            return path.is_finished and score > hypotheses[index].score + SCORE_TOLERANCE

        verdicts = map_in_order(is_better, range(len(missed)), threads=self.threads)
        better = dict(zip(missed, verdicts, strict=True))
        return [better.get(index, False) for index in range(len(statics))]

    def _grammar_score(self, words: Sequence[str], weights: Weights) -> float:
        uniform = -len(words) * math.log(len(self.lexicon))
        log_probability = self.bigram.log_probability(words) if self.bigram else uniform
        return weights.scale * log_probability - weights.word_penalty * len(words)


def _grammar_lexicon(lexicon: Lexicon, bigram: Bigram) -> Lexicon:
    """Keep the words that the bigram has, and pronounce its phrases, such as `u s`, by theirs."""
    kept = {word: forms for word, forms in lexicon.items() if word in bigram.unigrams}
    for phrase in bigram.unigrams:
        if " " in phrase and all(word in lexicon for word in phrase.split()):
            kept[phrase] = phrase_pronunciations(phrase, lexicon)
    return kept
