"""The job in which the GMM-HMM answers closed-set trials."""

from pathlib import Path

import pandas as pd

from misheard.acoustic.storage import load_model
from misheard.files.layout import RESPONSE_COLUMNS
from misheard.recognizers.gmm_hmm.blocks import read_block
from misheard.recognizers.gmm_hmm.closed_set import alternatives, choose, refuse_untrained_sets
from misheard.scoring.closed_set import score_choices
from misheard.scoring.totals import totals
from misheard.settings.conditions import UNADAPTED
from misheard.settings.stimuli import Design
from misheard.stimuli.trials import build_trials, require_closed_sets
from misheard.tables import read_tsv, write_tsv


def decode(
    *,
    manifest: Path,
    archives: list[Path],
    model: Path,
    responses: Path,
    score: Path,
    responder: str,
    design: Design,
) -> None:
    """Answer one SNR, with an archive for each signal, and score the answers."""
    items = read_tsv(manifest)
    require_closed_sets(items, "test")
    systems = load_model(model).systems
    lexicons = alternatives(items)
    refuse_untrained_sets(lexicons, {name: one.trained_phones for name, one in systems.items()})

    trials, answers = build_trials(items, design), []
    for archive in archives:
        block = read_block(trials, archive)
        chosen = pd.Series("", block.trials.index)
        for name, rows in block.trials.groupby("closed_set").indices.items():
            chosen.iloc[rows] = choose(
                systems[name], lexicons[name], (block.statics[i] for i in rows)
            )
        answers.append(block.trials.assign(response=chosen))
    answered = pd.concat(answers).assign(
        responder=responder, kind="recognizer", adaptation=UNADAPTED
    )
    write_tsv(answered[RESPONSE_COLUMNS], responses)
    write_tsv(totals(score_choices(answered), ["responder", "snr", "signal"]), score)
