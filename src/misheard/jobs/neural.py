"""The job in which a pretrained recognizer answers the trials at one SNR."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from misheard.files.layout import RESPONSE_COLUMNS
from misheard.language.lexicon import read_lexicon
from misheard.recognizers.pretrained.base import pieces
from misheard.recognizers.pretrained.ctc import CtcModel
from misheard.recognizers.pretrained.whisper import WhisperModel, runs_away
from misheard.runtime.parallel import map_in_order
from misheard.runtime.progress import progress
from misheard.settings.base import Snr
from misheard.settings.neural import Ctc, Whisper
from misheard.settings.stimuli import Design, Recipe
from misheard.stimuli.identity import identity
from misheard.stimuli.rendering import Renderer
from misheard.stimuli.trials import build_trials
from misheard.tables import read_tsv, write_tsv

log = logging.getLogger(__name__)

Answerer = Callable[[Iterable[np.ndarray], list[str]], list[tuple[str, str]]]
"""From a stimulus's pieces and some vocabulary sizes to a response and a flag for each size."""

_TRIAL = ["trial", "utterance", "snr", "vocabulary", "signal"]
_RESPONSE = [*RESPONSE_COLUMNS, "flag"]
_PROVENANCE = ["responder", "model", "revision", "adapter"]


def answer(
    *,
    manifest: Path,
    responses: Path,
    unspellable: Path,
    responder: str,
    recognizer: Ctc | Whisper,
    design: Design,
    recipe: Recipe,
    snr: Snr,
    sizes: list[str],
    language_code: str,
    threads: int,
    vocabularies: tuple[Path, ...] = (),
    provenance: Path | None = None,
) -> None:
    """Write the responses for all vocabularies and signals, running the network once a stimulus.

    Free answers stay as the model wrote them, since how to read `$5` depends on the reference.
    """
    trials = build_trials(read_tsv(manifest), design)
    trials = trials[trials["snr"] == snr]
    missing: list[tuple[str, str]] = []
    if isinstance(recognizer, Whisper):
        whisper = WhisperModel(recognizer, language_code=language_code)
        answerer, used = _whisper(whisper), [whisper.revision, ""]
    else:
        ctc = CtcModel(recognizer, language_code=language_code)
        used = [ctc.revision, ctc.adapter]
        if recognizer.grammar == "free":
            answerer = _free_ctc(ctc)
        else:
            answerer, missing = _held_ctc(ctc, dict(zip(sizes, vocabularies, strict=True)))
    log.info("Running %s at revision %s.", recognizer.model, used[0])
    if vocabularies:
        trials = trials[trials["vocabulary"].isin(sizes)]
    else:
        # A model that is held to no vocabulary answers each stimulus once.
        trials = trials.drop_duplicates(["utterance", "signal"]).assign(trial="", vocabulary="")
    if missing:
        log.warning("The model cannot spell, and so never answers, the words in %s.", unspellable)
    renderer = Renderer(recipe)

    def respond(rows: list[dict[str, str]]) -> list[list[str]]:
        stimulus = renderer.render(rows[0], snr, rows[0]["signal"])
        answers = answerer(pieces(stimulus.samples), [row["vocabulary"] for row in rows])
        shared = [*identity(stimulus.samples).values(), responder, "recognizer", "none"]
        return [
            [*(row[column] for column in _TRIAL), *shared, *answer]
            for row, answer in zip(rows, answers, strict=True)
        ]

    stimuli = [rows.to_dict("records") for _, rows in trials.groupby(["utterance", "signal"])]
    answered = progress(map_in_order(respond, stimuli, threads=threads), responder, len(stimuli))
    table = pd.DataFrame([row for rows in answered for row in rows], columns=_RESPONSE)
    log.info("%d responses, of which %d are flagged.", len(table), (table["flag"] != "").sum())
    write_tsv(pd.DataFrame(missing, columns=["vocabulary", "word"]), unspellable)
    if provenance:
        row = [responder, recognizer.model.as_posix(), *used]
        write_tsv(pd.DataFrame([row], columns=_PROVENANCE), provenance)
    write_tsv(table, responses)


def _whisper(model: WhisperModel) -> Answerer:
    def answerer(audio: Iterable[np.ndarray], sizes: list[str]) -> list[tuple[str, str]]:
        texts = [model.transcribe(piece) for piece in audio]
        flag = "repetition" if any(map(runs_away, texts)) else ""
        return [(" ".join(" ".join(texts).split()), flag)] * len(sizes)

    return answerer


def _free_ctc(model: CtcModel) -> Answerer:
    def answerer(audio: Iterable[np.ndarray], sizes: list[str]) -> list[tuple[str, str]]:
        text = " ".join(model.free_text(model.logits(piece)) for piece in audio)
        return [(" ".join(text.split()), "")] * len(sizes)

    return answerer


def _held_ctc(
    model: CtcModel, vocabularies: dict[str, Path]
) -> tuple[Answerer, list[tuple[str, str]]]:
    """Also return each vocabulary size with each word of it that the model cannot spell."""
    trees, missing = {}, []
    for size, path in vocabularies.items():
        trees[size], unspelled = model.tree(read_lexicon(path))
        missing += [(size, word) for word in unspelled]

    def answerer(audio: Iterable[np.ndarray], sizes: list[str]) -> list[tuple[str, str]]:
        logits = [model.logits(piece) for piece in audio]
        return [
            (" ".join(word for piece in logits for word in trees[size].best_words(piece)), "")
            for size in sizes
        ]

    return answerer, missing
