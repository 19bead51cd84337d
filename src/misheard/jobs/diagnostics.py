"""The job that gathers what an experiment's recognizers say about their own work."""

from pathlib import Path

import pandas as pd

from misheard.tables import read_tsv, write_tsv

CONDITION = ["responder", "vocabulary", "snr", "signal"]
SEARCH = [*CONDITION, "adaptation", "utterances", "search_errors", "search_error_percent"]
TRANSFORMS = [*CONDITION, "speaker", "frames", "transform", "reason"]
TUNING = ["responder", "condition", "scale", "word_penalty", "wer", "chosen"]


def gather(
    *,
    searches: list[Path],
    transforms: list[Path],
    tunings: list[Path],
    search_errors: Path,
    adaptation: Path,
    tuning: Path,
    tuned: list[tuple[str, str]],
) -> None:
    """`tuned` gives the responder and training condition of each of `tunings`."""
    tried = [
        read_tsv(path).assign(responder=responder, condition=condition)
        for path, (responder, condition) in zip(tunings, tuned, strict=True)
    ]
    for tables, columns, path in (
        (map(read_tsv, searches), SEARCH, search_errors),
        (map(read_tsv, transforms), TRANSFORMS, adaptation),
        (tried, TUNING, tuning),
    ):
        write_tsv(pd.concat([pd.DataFrame(columns=columns), *tables]), path)
