"""The job that gives a sentence recognizer its beam and its weights."""

import logging
import math
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import pandas as pd

from misheard.acoustic.storage import SENTENCES, StoredModel, load_model, save_model
from misheard.errors import InputError
from misheard.language.arpa import read_arpa
from misheard.language.lexicon import SPOKEN_NOISE, Lexicon, read_lexicon
from misheard.language.pronunciation import Pronouncer, pronounce
from misheard.language.vocabulary import build_vocabulary, read_word_list
from misheard.recognizers.gmm_hmm.fit import with_stand_ins
from misheard.recognizers.gmm_hmm.model import sentence_search
from misheard.recognizers.gmm_hmm.sentences import SentenceRecognizer
from misheard.recognizers.gmm_hmm.tuning import Tuner, tuning_set
from misheard.runtime.parallel import map_in_order
from misheard.scoring.answers import score_answers
from misheard.settings.base import Language
from misheard.settings.gmm_hmm import Decoding, Search
from misheard.tables import write_tsv
from misheard.training.corpus import Utterance
from misheard.training.stored import StoredCorpus
from misheard.training.talkers import held_out_talkers, tuning_talkers

log = logging.getLogger(__name__)


def tune(
    *,
    archives: list[Path],
    without: str,
    unfinished: Path,
    trained: Path,
    model: Path,
    table: Path,
    held_out: float,
    decoding: Decoding,
    first_guess: Search,
    size: int,
    word_list: Path | None,
    bigram: Path | None,
    vocabulary: Path | None,
    language: Language,
    threads: int,
) -> None:
    """Tune the `trained` model with its `unfinished` twin, which lacks the held-out talkers.

    A bigram comes with the test's `vocabulary`. Otherwise one of that `size` is built for them.
    """
    corpus, given = StoredCorpus(archives, without=without), decoding.given()
    chosen, rates = first_guess._replace(**given), {}
    unknown = set(Search._fields) - given.keys()
    if not bigram and "scale" in unknown:
        unknown.discard("word_penalty")
    speech = _held_out_speech(corpus, held_out, math.inf if vocabulary else size)
    if not speech and not decoding.has_weights:
        tuning_talkers(corpus.talkers, held_out)
        raise InputError(
            f"No utterance of the held-out talkers fits a vocabulary of {size:,} words. Set "
            "`scale` and `word_penalty` under `decoding`."
        )
    if speech and unknown:
        system = load_model(unfinished).systems[SENTENCES]
        lexicon = (
            read_lexicon(vocabulary)
            if vocabulary
            else _vocabulary(speech, size, word_list, language)
        )
        grammar = read_arpa(bigram, language.code) if bigram else None
        usable = with_stand_ins(lexicon, system.trained_phones)
        recognizer = SentenceRecognizer(system, usable, grammar, chosen)
        counter = partial(_count_errors, recognizer, speech, Pronouncer(language), threads)
        tuner = Tuner(counter, unknown)
        chosen, words = tuner.tune(chosen), sum(len(one.words) for one in speech)
        rates = {search: 100 * errors / words for search, errors in tuner.tried.items()}
    _save(load_model(trained), chosen, rates, model, table)


def adopt(*, named: Path, model: Path, table: Path, decoding: Decoding) -> None:
    """Take a model from another study, with its search unless this study gives its own."""
    stored = load_model(named)
    _save(stored, sentence_search(stored, decoding, named), {}, model, table)


def _held_out_speech(corpus: StoredCorpus, share: float, size: float) -> list[Utterance]:
    talker_of = dict(corpus.table[["utterance", "speaker"]].to_numpy())
    talkers = sorted(held_out_talkers(corpus.talkers, share))
    speech = [
        one._replace(words=[word for word in one.words if word != SPOKEN_NOISE])
        for one in corpus.utterances(without=corpus.talkers.difference(talkers))
    ]
    chosen = tuning_set([[u for u in speech if talker_of[u.name] == t] for t in talkers], size)
    log.info("Held out for tuning: %d utterances of %s.", len(chosen), ", ".join(talkers))
    return chosen


def _vocabulary(
    utterances: list[Utterance], size: int, word_list: Path | None, language: Language
) -> Lexicon:
    """Fill up the spoken words as the test's were: from its word list, or with the commonest."""
    spoken = sorted({word for utterance in utterances for word in utterance.words})
    if word_list:
        words = list(dict.fromkeys([*spoken, *read_word_list(word_list, language)]))[:size]
    else:
        words = build_vocabulary(spoken, size, language)
    return pronounce(words, language)[0]


def _count_errors(
    recognizer: SentenceRecognizer,
    speech: list[Utterance],
    pronouncer: Pronouncer,
    threads: int,
    searches: Sequence[Search],
) -> list[int]:
    candidates = [recognizer.searching(search) for search in searches]

    def answer(utterance: Utterance) -> list[tuple[int, str, str]]:
        scores, text = recognizer.model.scores(utterance.statics), " ".join(utterance.words)
        found = (" ".join(candidate.recognize(scores).words) for candidate in candidates)
        return [(number, text, response) for number, response in enumerate(found)]

    rows = chain.from_iterable(map_in_order(answer, speech, threads=threads))
    answers = pd.DataFrame(rows, columns=["candidate", "text", "response"])
    scored = score_answers(answers, pronouncer, forgive_homophones=not recognizer.bigram)
    return scored.groupby("candidate")["errors"].sum().tolist()


def _save(
    stored: StoredModel, chosen: Search, rates: dict[Search, float], model: Path, table: Path
) -> None:
    save_model(model, stored._replace(search=chosen))
    system, rates = stored.systems[SENTENCES], rates or {chosen: math.nan}
    tried = pd.DataFrame(list(rates)).assign(
        wer=list(rates.values()),
        chosen=["yes" if search == chosen else "no" for search in rates],
        states=len(system.stay),
        gaussians=len(system.mixtures.weights) if system.output_layer is None else math.nan,
    )
    write_tsv(tried, table)
