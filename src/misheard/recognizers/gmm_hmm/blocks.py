"""A block of trials: one SNR, signal and vocabulary, with the features of its stimuli."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from misheard.features.archives import read_archive
from misheard.settings.conditions import STIMULUS
from misheard.stimuli.identity import IDENTITY
from misheard.tables import read_tsv


class HeardTrials(NamedTuple):
    trials: pd.DataFrame
    statics: list[np.ndarray]
    """(frames, 13) for each trial."""


def read_block(trials: pd.DataFrame, archive: Path) -> HeardTrials:
    """Take the trials whose stimuli are in an archive, with the checksums of what was heard."""
    heard = read_tsv(archive.with_suffix(".tsv"))[[*STIMULUS, *IDENTITY]]
    trials = trials.drop(columns=IDENTITY, errors="ignore").merge(heard, on=STIMULUS)
    statics = dict(read_archive(archive))
    return HeardTrials(trials, [statics[utterance] for utterance in trials["utterance"]])
