"""The scored table in the form that the statistics take."""

from collections.abc import Sequence

import pandas as pd

from misheard.analysis.accuracy.scores import SENTENCE_COUNTS
from misheard.analysis.grouping.selection import in_reading_order, pool_listeners
from misheard.stimuli.trials import refuse_unknown_columns


def observations(
    scored: pd.DataFrame, trials: pd.DataFrame, by: Sequence[str] = ()
) -> pd.DataFrame:
    """Pool and sort responses, make their counts numbers, and add `chance` and the `by` columns."""
    utterances = trials.drop_duplicates("utterance").set_index("utterance", drop=False)
    refuse_unknown_columns(trials, by)
    added = {column: utterances[column] for column in by if column not in scored}
    counts = [column for column in ("tokens", *SENTENCE_COUNTS) if column in scored]
    rows = scored.reset_index(drop=True).astype(dict.fromkeys(counts, int))
    rows = rows.assign(
        **{column: rows["utterance"].map(values) for column, values in added.items()},
        chance=0.0,
    )
    # Guessing words from a vocabulary gains next to nothing.
    if "word_ops" not in scored:
        alternatives = trials.groupby("closed_set")["target"].nunique()
        rows["chance"] = 1 / rows["closed_set"].map(alternatives)
    return in_reading_order(pool_listeners(rows))
