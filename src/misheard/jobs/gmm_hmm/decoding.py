"""Jobs in which the GMM-HMM answers sentence trials, without and with adaptation."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from misheard.acoustic.likelihood import Densities
from misheard.acoustic.storage import SENTENCES, Weights, load_model
from misheard.errors import InputError, some_of
from misheard.language.arpa import read_arpa
from misheard.language.lexicon import SPOKEN_NOISE, read_lexicon
from misheard.language.pronunciation import Pronouncer
from misheard.recognizers.gmm_hmm.adaptation import Adapted, adapt
from misheard.recognizers.gmm_hmm.blocks import Assignment, HeardTrials, read_block
from misheard.recognizers.gmm_hmm.fit import refuse_untrained_words, with_stand_ins
from misheard.recognizers.gmm_hmm.recognizer import GmmHmm
from misheard.recognizers.gmm_hmm.sentences import SentenceRecognizer
from misheard.scoring.answers import score_answers, with_nearest_readings
from misheard.scoring.totals import totals
from misheard.settings.base import Language, Settings
from misheard.settings.conditions import ADAPTED, CELL, UNADAPTED
from misheard.settings.gmm_hmm import Adaptation
from misheard.settings.stimuli import Design
from misheard.settings.trial_tables import DIAGNOSTIC_TABLES, RESPONSES
from misheard.stimuli.trials import build_trials
from misheard.tables import read_tsv, write_tsv

log = logging.getLogger(__name__)


class Task(Settings):
    """Who answers which trials, and under what grammar."""

    responder: str
    recognizer: GmmHmm
    manifest: Path
    design: Design
    vocabulary: Path
    bigram: Path | None
    language: Language


def decode(
    *,
    task: Task,
    blocks: list[Assignment],
    responses: Path,
    score: Path,
    search: Path,
    threads: int,
) -> None:
    """Answer each block, and score the answers."""
    answered = pd.concat(_answer(*block) for block in _loaded(task, blocks, threads))
    answered = answered.assign(responder=task.responder, adaptation=UNADAPTED)
    _write(answered, responses, search)
    answered = with_nearest_readings(answered.reset_index(drop=True), task.language.code)
    scored = score_answers(answered, Pronouncer(task.language), forgive_homophones=not task.bigram)
    write_tsv(totals(scored, CELL), score)


def decode_adapted(
    *,
    task: Task,
    blocks: list[Assignment],
    responses: Path,
    search: Path,
    transforms: Path,
    settings: Adaptation,
    threads: int,
) -> None:
    """Adapt to each block, starting from the last one that had the same model."""
    answers, steps = [], []
    chains: dict[object, dict[str, Adapted]] = defaultdict(dict)
    for recognizer, weights, block in _loaded(task, blocks, threads):
        talkers = block.trials["speaker"].tolist()
        carried = chains[recognizer]
        carried |= adapt(
            recognizer, weights, block.statics, talkers, carried=carried, settings=settings
        )
        answers.append(_answer(recognizer, weights, block, [carried[t].densities for t in talkers]))
        for row in block.trials.drop_duplicates("speaker").itertuples():
            *_, transform, frames = carried[row.speaker]
            where = (task.responder, row.vocabulary, row.snr, row.signal, row.speaker)
            steps.append((*where, frames, transform.shape, transform.reason))
    answered = pd.concat(answers).assign(responder=task.responder, adaptation=ADAPTED)
    _write(answered, responses, search)
    write_tsv(
        pd.DataFrame(steps, columns=list(DIAGNOSTIC_TABLES["adaptation"].columns())), transforms
    )


def _loaded(
    task: Task, blocks: list[Assignment], threads: int
) -> Iterator[tuple[SentenceRecognizer, Weights, HeardTrials]]:
    trials = build_trials(read_tsv(task.manifest), task.design)
    trials = trials[trials["vocabulary"] == task.vocabulary.stem]
    lexicon, strict = (
        read_lexicon(task.vocabulary),
        task.recognizer.needs_every_phone(task.language),
    )
    bigram = read_arpa(task.bigram, task.language.code) if task.bigram else None
    if bigram and bigram.unigrams.keys().isdisjoint(lexicon):
        raise InputError(f"{task.bigram} has none of the vocabulary's words.")
    if bigram and (lacking := sorted(lexicon.keys() - bigram.unigrams.keys())):
        log.warning("The bigram lacks, and so never answers, %s.", some_of(lacking, most=1000))
    for model in dict.fromkeys(block.model for block in blocks):
        stored = load_model(model)
        system = stored.systems[SENTENCES]
        if note := refuse_untrained_words(lexicon, system.trained_phones, strict=strict):
            log.warning(note)
        usable = with_stand_ins(lexicon, system.trained_phones)
        recognizer = SentenceRecognizer(
            system,
            usable,
            bigram,
            task.recognizer.decoding,
            threads=threads,
            one_word=task.design.one_word,
        )
        for block in (block for block in blocks if block.model == model):
            yield recognizer, stored.weights or Weights(), read_block(trials, block)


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
    write_tsv(answered.assign(kind="recognizer")[list(RESPONSES.columns())], responses)
    answered = answered.astype({"search_error": int})
    counts = answered.groupby(CELL, sort=False)["search_error"].agg(
        utterances="size", search_errors="sum"
    )
    percent = 100 * counts["search_errors"] / counts["utterances"]
    write_tsv(counts.assign(search_error_percent=percent).reset_index(), search)
