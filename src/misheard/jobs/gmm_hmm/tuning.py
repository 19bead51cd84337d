"""The job that gives a sentence recognizer its weights."""

import logging
from functools import partial
from pathlib import Path

import pandas as pd

from misheard.acoustic.storage import SENTENCES, Weights, load_model, save_model
from misheard.errors import InputError
from misheard.language.arpa import read_arpa
from misheard.language.lexicon import Lexicon
from misheard.language.pronunciation import Pronouncer, pronounce
from misheard.language.vocabulary import build_vocabulary, read_word_list
from misheard.recognizers.gmm_hmm.fit import with_stand_ins
from misheard.recognizers.gmm_hmm.model import sentence_weights
from misheard.recognizers.gmm_hmm.recognizer import GmmHmm
from misheard.recognizers.gmm_hmm.sentences import SentenceRecognizer
from misheard.recognizers.gmm_hmm.tuning import tune, tuning_set
from misheard.scoring.answers import score_answers
from misheard.settings.base import Language
from misheard.settings.gmm_hmm import Decoding
from misheard.tables import write_tsv
from misheard.training.corpus import Utterance
from misheard.training.stored import StoredCorpus
from misheard.training.talkers import tuning_talkers

log = logging.getLogger(__name__)


def tune_weights(
    *,
    archives: list[Path],
    without: str,
    trained: Path,
    model: Path,
    table: Path,
    recognizer: GmmHmm,
    size: int,
    word_list: Path | None,
    bigram: Path | None,
    language: Language,
    threads: int,
) -> None:
    """Tune with the unfinished model beside the `trained`, which lacks the held-out talkers."""
    decoding = recognizer.decoding
    if decoding.scale is not None and decoding.word_penalty is not None:
        tried = {Weights(decoding.scale, decoding.word_penalty): float("nan")}
    else:
        utterances = _held_out_speech(
            StoredCorpus(archives, without=without), recognizer.training.held_out, size
        )
        system = load_model(trained.with_name("unfinished.npz")).systems[SENTENCES]
        lexicon = _vocabulary(utterances, size, word_list, language)
        grammar = read_arpa(bigram, language.code) if bigram else None
        usable = with_stand_ins(lexicon, system.trained_phones)
        search = SentenceRecognizer(system, usable, grammar, decoding, threads=threads)
        tried = tune(partial(_wer, search, utterances, lexicon, Pronouncer(language)), decoding)
    best = min(tried, key=tried.__getitem__)
    save_model(model, load_model(trained)._replace(weights=best))
    _write_tried(tried, best, table)


def adopt(*, named: Path, model: Path, table: Path, decoding: Decoding) -> None:
    """Take a model from another study, with its weights unless this study gives its own."""
    stored = load_model(named)
    weights = sentence_weights(stored, decoding, named)
    save_model(model, stored._replace(weights=weights))
    _write_tried({weights: float("nan")}, weights, table)


def _held_out_speech(corpus: StoredCorpus, share: float, size: int) -> list[Utterance]:
    talker_of = dict(corpus.table[["utterance", "speaker"]].to_numpy())
    talkers = tuning_talkers(talker_of.values(), share)
    speech = list(corpus.utterances(without=set(talker_of.values()) - set(talkers)))
    chosen = tuning_set([[u for u in speech if talker_of[u.name] == t] for t in talkers], size)
    if not chosen:
        raise InputError(
            f"No utterance of the held-out talkers fits a vocabulary of {size:,} words. Set "
            "`scale` and `word_penalty` under `decoding`."
        )
    log.info("Tuning on %d utterances of %s.", len(chosen), ", ".join(talkers))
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


def _wer(
    search: SentenceRecognizer,
    utterances: list[Utterance],
    lexicon: Lexicon,
    pronouncer: Pronouncer,
    weights: Weights,
) -> float:
    found = search.recognize([utterance.statics for utterance in utterances], weights)
    texts = [" ".join(word for word in one.words if word in lexicon) for one in utterances]
    table = pd.DataFrame({"text": texts, "response": [" ".join(one.words) for one in found]})
    scored = score_answers(table, pronouncer, forgive_homophones=not search.bigram)
    return 100 * scored["errors"].sum() / scored["tokens"].sum()


def _write_tried(tried: dict[Weights, float], best: Weights, table: Path) -> None:
    chosen = ["yes" if weights == best else "no" for weights in tried]
    write_tsv(pd.DataFrame(list(tried)).assign(wer=list(tried.values()), chosen=chosen), table)
