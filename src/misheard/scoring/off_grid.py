"""Brought answers at SNRs that the experiment does not list: other fixed levels, or tracks."""

import re

import pandas as pd

from misheard.errors import InputError
from misheard.scoring.presented import look_up
from misheard.settings.base import QUIET
from misheard.settings.conditions import STIMULUS

_FEWEST_AT_A_LEVEL = 6
"""Answers at each SNR, if those are fixed levels."""
_MOST_SLIPS = 0.1
"""If no larger share of a file's answers lies off the grid, those are more likely typing errors."""
_MARKS = dict.fromkeys(["yes", "y", "true", "1", "1.0"], True)
_MARKS |= dict.fromkeys(["no", "n", "false", "0", "0.0", ""], False)


def heard_at_any_snr(trials: pd.DataFrame) -> set[str]:
    """Name the utterances to which noise is added, and not premixed."""
    is_mixed = (trials["snr"] != QUIET) & (trials.get("achieved_snr_db") != "")
    return set(trials["utterance"][is_mixed])


def is_number(snr: str) -> bool:
    return bool(re.fullmatch(r"-?\d{1,3}(\.\d+)?(e-\d+)?", snr))


def with_adaptive(table: pd.DataFrame, trials: pd.DataFrame, stated: bool | None) -> pd.DataFrame:
    """Say in `adaptive` which answers came on tracks: as the config or the file has it, or else
    as their SNRs suggest."""
    noisy = table[table["snr"] != QUIET]
    if stated is not None:
        is_tracked = pd.Series(stated, noisy.index)
    elif "adaptive" in table and (table["adaptive"] != "").any():
        is_tracked = _marked(noisy)
    else:
        is_tracked = _seem_tracked(noisy, trials)
    is_tracked &= noisy["kind"] == "listener"
    _refuse_other_levels_of_the_grid(table.drop(noisy.index[is_tracked]), trials)
    if not is_tracked.any():
        return table.drop(columns="adaptive", errors="ignore")
    marks = pd.Series("yes", noisy.index[is_tracked])
    table = table.assign(adaptive=marks.reindex(table.index, fill_value=""))
    return table.assign(repetition=table.get("repetition", "") + _returns(table))


def _marked(rows: pd.DataFrame) -> pd.Series:
    marks = rows["adaptive"].str.lower().map(_MARKS)
    for row in rows[marks.isna()].itertuples():
        raise InputError(f"{row.place}: `adaptive` is yes or no, not {row.adaptive!r}.")
    return marks.astype(bool)


def _returns(table: pd.DataFrame) -> pd.Series:
    """Number a track's returns to a stimulus, so that they do not pass for rows pasted twice.

    If every row of a listener has a twin that is alike in all columns, they were.
    """
    has_twin = table.duplicated(table.columns.drop("place"), keep=False)
    is_pasted = has_twin.groupby(table["responder"]).transform("all")
    turns = "/" + table.groupby(["responder", *STIMULUS]).cumcount().astype(str)
    return turns.where((table["adaptive"] == "yes") & ~is_pasted, "")


def _seem_tracked(noisy: pd.DataFrame, trials: pd.DataFrame) -> pd.Series:
    off_grid = noisy[~noisy["snr"].isin(trials["snr"])]
    if 0 < len(off_grid) <= max(_MOST_SLIPS * len(noisy), 1):
        first = off_grid.iloc[0]
        raise InputError(
            f"{first['place']}: the experiment has the snr "
            f"{' or '.join(sorted(set(trials['snr'])))}, not {first['snr']!r}. If that is no slip, "
            "write `adaptive: true` beside the file's `path` in the config for adaptive tracks, "
            "or `adaptive: false` for fixed levels."
        )
    by_signal = noisy[noisy["signal"].isin(off_grid["signal"])].groupby("signal")
    return noisy["signal"].isin([name for name, rows in by_signal if not _are_fixed_levels(rows)])


def _are_fixed_levels(rows: pd.DataFrame) -> bool:
    """Fixed levels each have several answers, and whoever heard more than one heard the same."""
    heard = {frozenset(snrs) for _, snrs in rows.groupby("responder")["snr"] if snrs.nunique() > 1}
    return rows["snr"].value_counts().min() >= _FEWEST_AT_A_LEVEL and len(heard) <= 1


def _refuse_other_levels_of_the_grid(fixed: pd.DataFrame, trials: pd.DataFrame) -> None:
    """Where each utterance has one SNR, an answer at another of them has most likely a wrong id."""
    has_no_trial = look_up(fixed, trials, STIMULUS, ["trial"])["trial"].isna()
    for row in fixed[has_no_trial & fixed["snr"].isin(trials["snr"])].itertuples():
        own = trials[(trials["utterance"] == row.utterance) & (trials["signal"] == row.signal)]
        raise InputError(
            f"{row.place}: the experiment presents {row.utterance!r} with the snr "
            f"{' or '.join(sorted(set(own['snr'])))}, not {row.snr!r}."
        )
