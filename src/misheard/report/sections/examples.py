"""The worst utterances, and stimuli to play."""

import textwrap

import numpy as np
import pandas as pd

from misheard.analysis.grouping.selection import pool_listeners
from misheard.report.blocks import (
    Alignment,
    Alignments,
    Block,
    Cells,
    Clip,
    Clips,
    Missing,
    Section,
    Table,
    Text,
    Value,
)
from misheard.report.results import SERIES, Results, easiest_first, leading_series, records
from misheard.report.wording import phone, snr_name, who, who_at
from misheard.scoring.sentences import aligned
from misheard.settings.base import SAMPLE_RATE_HZ
from misheard.settings.conditions import ORIGINAL, RESYNTHESIZED
from misheard.settings.phrases import counted, listed

WORST = 5
LONGEST_ALIGNMENT = 60
CLIPS_PER_SNR = 3
TYPICAL_CLIP_S = 2.5
LONGEST_CLIP_S = 10

_WORST_SENTENCES = (
    "For each responder at its easiest SNR, these have the highest word error rate. S is a "
    "substitution, D a deletion and I an insertion."
)
_WORST_TOKENS = "These are the tokens that each responder got wrong most often, over all SNRs."
_VOLUME = (
    "These are the very samples that this study presents. Begin with the volume low: stimuli at a "
    "low SNR can be much louder."
)
_GET_RESYNTHESIS = (
    f"To hear what the recognizer's features keep of these, add `{RESYNTHESIZED}` to the "
    "experiment's `signals`."
)


def worst_section(results: Results) -> Section:
    """Take sentences at each responder's easiest SNR, where errors say most about it. One choice
    is just right or wrong, so a closed set's tokens are ranked over all SNRs."""
    scored = pool_listeners(results.tables["scored"])
    exhibits: list[Block] = []
    for first, rows in leading_series(results.main("scores"), 8):
        cells, title = rows[[*SERIES, "snr"]], who(first)
        if results.sentences:
            cells = easiest_first(cells)[:1]
            title = who_at(records(cells)[0])
        answers, folded = scored.merge(cells), bool(exhibits)
        if not answers["errors"].any():
            exhibits.append(Text(f"There are no errors for {title}."))
        elif results.sentences:
            exhibits.append(Alignments(title, _worst_sentences(answers), folded=folded))
        else:
            tokens = _worst_tokens(answers, results.tables["trials"])
            exhibits.append(Table(title, tokens, source="scored", folded=folded))
    opening = Text(_WORST_SENTENCES if results.sentences else _WORST_TOKENS)
    return Section("The worst utterances", [opening, *exhibits])


def stimuli_section(results: Results, *, seconds: float) -> Section:
    """Render a few stimuli at each SNR, with no more than so many seconds of sound in all."""
    trials = results.tables["trials"].drop_duplicates(["utterance", "snr"])
    signals, by_snr = results.settings.signals, results.settings.trial_design().signals_by_snr
    per_snr_s = seconds / (trials["snr"].nunique() * len(signals))
    room_s = 2 * TYPICAL_CLIP_S if results.sentences else 1
    count = min(max(int(per_snr_s / room_s), 1), CLIPS_PER_SNR)
    longest_s = min(per_snr_s / count, LONGEST_CLIP_S)
    renderer = results.renderer()
    clips = []
    for snr, rows in easiest_first(trials).groupby("snr", sort=False):
        for row in records(_samples(rows, count).astype(object).fillna("")):
            title = f"{row['utterance']}: “{textwrap.shorten(row['text'], 70, placeholder='…')}”"
            if row["duration_s"] > longest_s:
                title += " (its beginning)"
            for signal in by_snr[snr]:
                samples = renderer.render(row, snr, signal).samples
                kept = samples[: round(longest_s * SAMPLE_RATE_HZ)]
                clips.append(Clip(snr_name(snr), signal, title, kept))
    blocks: list[Block] = [Text(_VOLUME), Clips("Stimuli to play", clips)]
    if list(signals) == [ORIGINAL]:
        blocks.append(Missing(_GET_RESYNTHESIS))
    return Section("Stimuli", blocks)


def _samples(trials: pd.DataFrame, count: int) -> pd.DataFrame:
    """Pick short utterances, with different talkers and texts as far as there are any."""
    oddness = (trials["duration_s"] - TYPICAL_CLIP_S).abs()
    trials = trials.iloc[np.lexsort([trials["utterance"], oddness])]
    varied = trials.drop_duplicates("text").drop_duplicates("speaker")
    return pd.concat([varied, trials]).drop_duplicates("utterance")[:count]


def _ranked(answers: pd.DataFrame) -> list[pd.DataFrame]:
    """Return the answers to each of the utterances with the highest error rate."""
    totals = answers.groupby("utterance")[["errors", "tokens"]].sum().query("errors > 0")
    totals["rate"] = totals["errors"] / totals["tokens"].clip(lower=1)
    worst = totals.sort_values(["rate", "errors"], ascending=False, kind="stable").index[:WORST]
    return [answers[answers["utterance"] == utterance] for utterance in worst]


def _worst_sentences(answers: pd.DataFrame) -> list[Alignment]:
    found = []
    for rows in _ranked(answers):
        row = records(rows.nlargest(1, "errors"))[0]
        columns = list(aligned(row["word_ops"], row["text"].split(), row["response"].split()))
        errors, words = counted(row["errors"], "error"), counted(row["tokens"], "word")
        title = f"{row['utterance']}: {errors} in {words}"
        if len(rows) > 1:
            title += f", the worst of {len(rows)} answers"
        if len(columns) > LONGEST_ALIGNMENT:
            title += f" (the first {LONGEST_ALIGNMENT} places)"
        found.append(Alignment(title, columns[:LONGEST_ALIGNMENT]))
    return found


def _worst_tokens(answers: pd.DataFrame, trials: pd.DataFrame) -> list[Cells]:
    symbols = dict(zip(trials["target"], trials["ipa"], strict=True))
    found: list[Cells] = []
    for rows in _ranked(answers):
        first = records(rows)[0]
        counts = rows["response"].value_counts()
        given = [phone(symbols.get(label, label)) for label in counts.index]
        if len(rows) > 1:
            given = [f"{answer} × {count}" for answer, count in zip(given, counts, strict=True)]
        found.append(
            {
                "Utterance": first["utterance"],
                "Text": first["text"],
                "Presented": phone(symbols[first["target"]]),
                "Answered": listed(given, most=5),
                "Wrong": Value(f"{rows['errors'].sum()} of {len(rows)}"),
            }
        )
    return found
