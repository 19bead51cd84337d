"""Scoring responses against references, outside any study."""

from collections.abc import Sequence

import pandas as pd

from misheard.api.arguments import PathLike, as_language, as_path, checked
from misheard.api.frames import as_file
from misheard.api.notes import note
from misheard.errors import InputError
from misheard.scoring.standalone import score_files, with_gaps
from misheard.tables import write_tsv


def score(
    references: PathLike | pd.DataFrame,
    responses: PathLike | pd.DataFrame,
    *,
    strict: bool = False,
    language: str = "en",
    lexicon: PathLike | None = None,
    by: str | Sequence[str] = (),
    alignments: PathLike | None = None,
) -> pd.DataFrame:
    """Count word and phone errors, and return the table that `misheard score` prints.

    `references` has `utterance` and `text`. `responses` has `utterance`, `response` and perhaps
    `listener` and `snr`. `strict` counts homophones as errors, `by` names further columns to give
    rows for, and `alignments` is a TSV file to write. The command's notes come as warnings, and
    are kept in the table's `attrs["notes"]`.

    >>> said = pd.DataFrame({"utterance": ["a"], "text": ["Two cats sat down."]})
    >>> heard = pd.DataFrame({"utterance": ["a"], "response": ["too cats sit down"]})
    >>> misheard.score(said, heard)[["words", "wer"]]
       words   wer
    0      4  25.0
    """
    settings = as_language(language, lexicon)
    columns = checked(list[str], [by] if isinstance(by, str) else by, "by")
    target = None if alignments is None else as_path(alignments, "alignments")
    with as_file(references, "references") as said, as_file(responses, "responses") as heard:
        inputs = [path.resolve() for path in (said, heard, settings.lexicon) if path]
        if target and target.resolve() in inputs:
            raise InputError(f"{target} is an input. Write the alignments to another file.")
        scores = score_files(
            said,
            heard,
            settings,
            forgive_homophones=not checked(bool, strict, "strict"),
            by=[name.lower() for name in columns],
        )
    if target:
        write_tsv(with_gaps(scores.scored), target)
    for text in scores.notes:
        note(text)
    summary = scores.summary.round(2)
    summary.attrs["notes"] = scores.notes
    return summary
