"""The job in which the GMM-HMM answers closed-set trials."""

from pathlib import Path

import pandas as pd

from misheard.acoustic.storage import load_model
from misheard.recognizers.gmm_hmm.blocks import Assignment, read_block
from misheard.recognizers.gmm_hmm.closed_set import alternatives, choose, refuse_untrained_sets
from misheard.scoring.closed_set import score_choices
from misheard.scoring.totals import choice_totals
from misheard.settings.conditions import UNADAPTED
from misheard.settings.stimuli import Design
from misheard.settings.trial_tables import RESPONSES
from misheard.stimuli.trials import build_trials, require_closed_sets
from misheard.tables import read_tsv, write_tsv


def decode(
    *,
    manifest: Path,
    blocks: list[Assignment],
    responses: Path,
    score: Path,
    responder: str,
    design: Design,
) -> None:
    """Answer each block, and score the answers."""
    items = read_tsv(manifest)
    require_closed_sets(items, "test")
    lexicons, trials, answers = alternatives(items), build_trials(items, design), []
    for assigned in blocks:
        systems, block = load_model(assigned.model).systems, read_block(trials, assigned)
        refuse_untrained_sets(lexicons, {name: one.trained_phones for name, one in systems.items()})
        chosen = pd.Series("", block.trials.index)
        for name, rows in block.trials.groupby("closed_set").indices.items():
            statics = (block.statics[row] for row in rows)
            chosen.iloc[rows] = choose(systems[name], lexicons[name], statics)
        answers.append(block.trials.assign(response=chosen))
    answered = pd.concat(answers).assign(
        responder=responder, kind="recognizer", adaptation=UNADAPTED
    )
    write_tsv(answered[list(RESPONSES.columns())], responses)
    write_tsv(choice_totals(score_choices(answered), ["responder", "snr", "signal"]), score)
