"""Jobs in which the GMM-HMM answers sentence trials, without and with adaptation."""

import logging
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from misheard.acoustic.likelihood import Densities
from misheard.acoustic.storage import SENTENCES, Weights, load_model
from misheard.errors import InputError, some_of
from misheard.files.layout import RESPONSE_COLUMNS
from misheard.jobs.diagnostics import TRANSFORMS
from misheard.language.arpa import read_arpa
from misheard.language.lexicon import SPOKEN_NOISE, Lexicon, read_lexicon
from misheard.language.pronunciation import Pronouncer
from misheard.recognizers.gmm_hmm.adaptation import Adapted, adapt
from misheard.recognizers.gmm_hmm.blocks import HeardTrials, read_block
from misheard.recognizers.gmm_hmm.fit import refuse_untrained_words, with_stand_ins
from misheard.recognizers.gmm_hmm.sentences import SentenceRecognizer
from misheard.scoring.answers import score_answers, with_nearest_readings
from misheard.scoring.totals import totals
from misheard.settings.base import Language, Settings
from misheard.settings.conditions import ADAPTED, CELL, UNADAPTED
from misheard.settings.gmm_hmm import Adaptation, Decoding
from misheard.settings.stimuli import Design
from misheard.stimuli.trials import build_trials
from misheard.tables import read_tsv, write_tsv

log = logging.getLogger(__name__)


class Task(Settings):
    """Who answers which trials, and under what grammar."""

    responder: str
    design: Design
    size: int
    bigram: Path | None
    decoding: Decoding
    strict_phones: bool
    language_code: str


def decode(
    *,
    manifest: Path,
    archives: list[Path],
    model: Path,
    vocabulary: Path,
    responses: Path,
    score: Path,
    search: Path,
    task: Task,
    language: Language,
    threads: int,
) -> None:
    """Answer one SNR, with an archive for each signal, and score the answers."""
    lexicon = read_lexicon(vocabulary)
    recognizer, weights = _load(model, lexicon, task, threads)
    trials = _trials(manifest, task)
    answered = pd.concat(_answer(recognizer, weights, read_block(trials, a)) for a in archives)
    answered = answered.assign(responder=task.responder, adaptation=UNADAPTED)
    _write(answered, responses, search)

    answered = with_nearest_readings(answered.reset_index(drop=True), language.code)
    scored = score_answers(answered, Pronouncer(language), forgive_homophones=not task.bigram)
    write_tsv(totals(scored, CELL), score)


def decode_adapted(
    *,
    manifest: Path,
    archives: list[Path],
    models: list[Path],
    vocabulary: Path,
    responses: Path,
    search: Path,
    transforms: Path,
    task: Task,
    lengths: list[int],
    settings: Adaptation,
    threads: int,
) -> None:
    """Run the MLLR chains. Each starts from a model and takes its length in archives."""
    trials, lexicon = _trials(manifest, task), read_lexicon(vocabulary)
    answers, steps = [], []
    blocks = (read_block(trials, archive) for archive in archives)
    for model, length in zip(models, lengths, strict=True):
        recognizer, weights = _load(model, lexicon, task, threads)
        carried: dict[str, Adapted] = {}
        for block in islice(blocks, length):
            talkers = block.trials["speaker"].tolist()
            carried |= adapt(
                recognizer, weights, block.statics, talkers, carried=carried, settings=settings
            )
            answers.append(
                _answer(recognizer, weights, block, [carried[t].densities for t in talkers])
            )
            for row in block.trials.drop_duplicates("speaker").itertuples():
                *_, transform, frames = carried[row.speaker]
                where = (task.responder, row.vocabulary, row.snr, row.signal, row.speaker)
                steps.append((*where, frames, transform.shape, transform.reason))
    _write(
        pd.concat(answers).assign(responder=task.responder, adaptation=ADAPTED), responses, search
    )
    write_tsv(pd.DataFrame(steps, columns=TRANSFORMS), transforms)


def _load(
    model: Path, lexicon: Lexicon, task: Task, threads: int
) -> tuple[SentenceRecognizer, Weights]:
    stored = load_model(model)
    system = stored.systems[SENTENCES]
    if note := refuse_untrained_words(lexicon, system.trained_phones, strict=task.strict_phones):
        log.warning(note)
    lexicon = with_stand_ins(lexicon, system.trained_phones)
    bigram = read_arpa(task.bigram, task.language_code) if task.bigram else None
    if bigram and bigram.unigrams.keys().isdisjoint(lexicon):
        raise InputError(f"{task.bigram} has none of the vocabulary's words.")
    if bigram and (lacking := sorted(lexicon.keys() - bigram.unigrams.keys())):
        log.warning("The bigram lacks, and so never answers, %s.", some_of(lacking, most=1000))
    recognizer = SentenceRecognizer(system, lexicon, bigram, task.decoding, threads=threads)
    return recognizer, stored.weights or Weights()


def _trials(manifest: Path, task: Task) -> pd.DataFrame:
    trials = build_trials(read_tsv(manifest), task.design)
    return trials[trials["vocabulary"] == str(task.size)]


def _answer(
    recognizer: SentenceRecognizer,
    weights: Weights,
    block: HeardTrials,
    adapted: Sequence[Densities] | None = None,
) -> pd.DataFrame:
    found = recognizer.recognize(block.statics, weights, adapted)
    references = [[w for w in text.split() if w != SPOKEN_NOISE] for text in block.trials["text"]]
    return block.trials.assign(
        response=[" ".join(hypothesis.words) for hypothesis in found],
        search_error=recognizer.search_errors(block.statics, references, found, weights, adapted),
    )


def _write(answered: pd.DataFrame, responses: Path, search: Path) -> None:
    write_tsv(answered.assign(kind="recognizer")[RESPONSE_COLUMNS], responses)
    answered = answered.astype({"search_error": int})
    counts = answered.groupby(CELL, sort=False)["search_error"].agg(
        utterances="size", search_errors="sum"
    )
    percent = 100 * counts["search_errors"] / counts["utterances"]
    write_tsv(counts.assign(search_error_percent=percent).reset_index(), search)
