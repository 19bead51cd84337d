"""The job that gives a sentence recognizer its weights."""

import logging
from pathlib import Path

import pandas as pd

from misheard.acoustic.model import AcousticModel
from misheard.acoustic.storage import SENTENCES, Weights, load_model, save_model
from misheard.errors import InputError
from misheard.language.arpa import read_arpa
from misheard.language.lexicon import Lexicon
from misheard.language.pronunciation import Pronouncer, pronounce
from misheard.language.vocabulary import build_vocabulary, read_word_list
from misheard.recognizers.gmm_hmm.fit import with_stand_ins
from misheard.recognizers.gmm_hmm.model import sentence_weights
from misheard.recognizers.gmm_hmm.sentences import SentenceRecognizer
from misheard.recognizers.gmm_hmm.tuning import tune, tuning_set
from misheard.scoring.sentences import score_sentences
from misheard.scoring.totals import totals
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
    unfinished: Path,
    trained: Path,
    model: Path,
    table: Path,
    decoding: Decoding,
    held_out: float,
    size: int,
    word_list: Path | None,
    bigram: Path | None,
    language: Language,
    threads: int,
) -> None:
    """Tune with the `unfinished` model, which has not heard the held-out talkers."""
    if decoding.scale is not None and decoding.word_penalty is not None:
        tried = {Weights(decoding.scale, decoding.word_penalty): float("nan")}
    else:
        utterances = _held_out_speech(StoredCorpus(archives), held_out, size)
        system = load_model(unfinished).systems[SENTENCES]
        lexicon = _vocabulary(utterances, size, word_list, language)
        tried = _try_weights(system, utterances, decoding, lexicon, bigram, language, threads)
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


def _try_weights(
    model: AcousticModel,
    utterances: list[Utterance],
    decoding: Decoding,
    lexicon: Lexicon,
    bigram: Path | None,
    language: Language,
    threads: int,
) -> dict[Weights, float]:
    grammar = read_arpa(bigram, language.code) if bigram else None
    sounds = Pronouncer(language).sounds(lexicon)
    recognizer = SentenceRecognizer(
        model, with_stand_ins(lexicon, model.trained_phones), grammar, decoding, threads=threads
    )
    texts = pd.DataFrame(
        {"text": [" ".join(w for w in u.words if w in lexicon) for u in utterances]}
    )

    def wer(weights: Weights) -> float:
        found = recognizer.recognize([utterance.statics for utterance in utterances], weights)
        table = texts.assign(response=[" ".join(hypothesis.words) for hypothesis in found])
        scored = score_sentences(table, lexicon, forgive_homophones=not bigram, sounds=sounds)
        return totals(scored, [])["wer"].item()

    return tune(wer, decoding)


def _write_tried(tried: dict[Weights, float], best: Weights, table: Path) -> None:
    chosen = ["yes" if weights == best else "no" for weights in tried]
    write_tsv(pd.DataFrame(list(tried)).assign(wer=list(tried.values()), chosen=chosen), table)
