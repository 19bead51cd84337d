"""Which rows of a scored table belong to a responder and a condition."""

import pandas as pd

from misheard.settings.analysis import LISTENERS, Selection

CONDITION = ["vocabulary", "snr", "signal", "adaptation"]
CELL = ["responder", *CONDITION]
"""The columns that name one responder in one condition."""


def pool_listeners(scored: pd.DataFrame) -> pd.DataFrame:
    """Rename every listener `listeners`, and keep who it was, if known, in a `listener` column."""
    heard = scored["kind"] == "listener"
    known = heard & (scored["responder"] != LISTENERS)
    return scored.assign(
        listener=scored["responder"].where(known, ""),
        responder=scored["responder"].mask(heard, LISTENERS),
    )


def select(scored: pd.DataFrame, selection: Selection) -> pd.DataFrame:
    """Return a selection's rows, pooled or not. A response with no vocabulary belongs to all."""
    if selection.responder == LISTENERS:
        chosen = scored["kind"] == "listener"
    else:
        chosen = scored["responder"] == selection.responder
    chosen &= scored["signal"] == selection.signal
    chosen &= scored["adaptation"] == selection.adaptation
    if selection.snr is not None:
        chosen &= scored["snr"] == selection.snr
    if selection.vocabulary is not None:
        chosen &= scored["vocabulary"].isin([str(selection.vocabulary), ""])
    return scored[chosen]


def describe(selection: Selection) -> str:
    """Name a selection in words, such as `triphone after MLLR at 10 dB with 1000 words`."""
    parts = [selection.responder]
    if selection.adaptation == "mllr":
        parts.append("after MLLR")
    if selection.signal == "resynthesized":
        parts.append("on resynthesized speech")
    if selection.snr is not None:
        parts.append("in quiet" if selection.snr == "quiet" else f"at {selection.snr} dB")
    if selection.vocabulary is not None:
        parts.append(f"with {selection.vocabulary} words")
    return " ".join(parts)
