"""The job that gathers what an experiment's recognizers say about their own work."""

from pathlib import Path

import pandas as pd

from misheard.settings.conditions import CELL, CONDITION
from misheard.tables import read_tsv, write_tsv

SEARCH = [*CELL, "utterances", "search_errors", "search_error_percent"]
TRANSFORMS = ["responder", *CONDITION, "speaker", "frames", "transform", "reason"]
TUNING = ["responder", "condition", "scale", "word_penalty", "wer", "chosen"]


def gather(
    *,
    searches: list[Path],
    transforms: list[Path],
    tunings: list[Path],
    search_errors: Path,
    adaptation: Path,
    tuning: Path,
) -> None:
    """A tuning table lies in the folder of its training condition, within its responder's."""
    tried = [
        read_tsv(path).assign(responder=path.parts[-3], condition=path.parts[-2])
        for path in tunings
    ]
    for tables, columns, path in (
        (map(read_tsv, searches), SEARCH, search_errors),
        (map(read_tsv, transforms), TRANSFORMS, adaptation),
        (tried, TUNING, tuning),
    ):
        write_tsv(pd.concat([pd.DataFrame(columns=columns), *tables]), path)
