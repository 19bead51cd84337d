"""Pooling scored responses into rates."""

import pandas as pd

_WORD_COUNTS = ["words", "errors", "substitutions", "deletions", "insertions"]


def totals(scored: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Return a row for each value of the `by` columns, in order of appearance; one if none.

    Rates are in percent and pooled over tokens. A rate over no tokens is NaN.
    """
    is_sentences = "words" in scored
    counts = [*_WORD_COUNTS, "phones", "phone_errors"] if is_sentences else ["errors"]
    table = scored[counts].astype(int).assign(rows=1)
    if by:
        table = table.assign(**scored[by]).groupby(by, sort=False, dropna=False).sum().reset_index()
    else:
        table = table.sum().to_frame().T

    if not is_sentences:
        accuracy = _percent(table["rows"] - table["errors"], table["rows"])
        return table[by].assign(trials=table["rows"], errors=table["errors"], accuracy=accuracy)
    return table[by].assign(
        utterances=table["rows"],
        **table[_WORD_COUNTS],
        wer=_percent(table["errors"], table["words"]),
        **table[["phones", "phone_errors"]],
        per=_percent(table["phone_errors"], table["phones"]),
    )


def _percent(part: pd.Series, whole: pd.Series) -> pd.Series:
    return 100 * part / whole.where(whole > 0)
