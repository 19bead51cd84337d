"""How much higher one speech reception threshold is than another."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from misheard.analysis.accuracy.curves import Curve, curve_of
from misheard.analysis.accuracy.logistic import THRESHOLD, is_step, logistic, snr_for
from misheard.analysis.accuracy.psychometric import describe_curve
from misheard.analysis.grouping.pairing import curve_pairs, signal_contrasts
from misheard.analysis.statistics.bootstrap import Bootstrap
from misheard.analysis.statistics.intervals import Interval, margin
from misheard.analysis.statistics.matching import as_they_are
from misheard.settings.analysis import Contrast
from misheard.settings.conditions import CELL
from misheard.settings.trial_tables import with_limits
from misheard.tables.declared import as_table

_PREFIXES = ("", "against_")
_OPEN = "a threshold's interval runs past the measured SNRs"
_STEEP = "the SNRs are too far apart for so steep a curve, which widens the interval"


class _Threshold(NamedTuple):
    """A curve with its threshold and its note, as the psychometric table has them."""

    curve: Curve
    srt_db: Interval
    note: str

    @classmethod
    def of(cls, rows: pd.DataFrame, seed: int) -> "_Threshold":
        described = describe_curve(curve := curve_of(rows), seed)
        srt_db = Interval(*(described.get(column, math.nan) for column in with_limits("srt_db")))
        return cls(curve, srt_db, described["note"].partition("; ")[0])

    @property
    def slope_per_db(self) -> float:
        around_db = self.srt_db.value + np.array([-0.5, 0.5])
        return float(np.ptp(logistic(around_db, self.curve.parameters, self.curve.chance)))

    def resampled_db(self, sums: np.ndarray) -> np.ndarray:
        """Return the thresholds (replicates,).

        A replicate whose curve stays below 50% counts as far off. To leave it out would narrow
        the interval just where the threshold is least certain.
        """
        lowest, highest = self.curve.noisy_snrs_db[[0, -1]]
        beyond = (highest - lowest) / 4
        srt_db = snr_for(THRESHOLD, self.curve.fit(sums), self.curve.chance)
        return np.clip(srt_db, lowest - beyond, highest + beyond)


def threshold_contrast_table(
    pooled: pd.DataFrame, contrasts: Mapping[str, Contrast], *, seed: int
) -> pd.DataFrame:
    """Subtract thresholds in the named and the default contrasts, and between every two signals."""
    thresholds: dict[tuple[str, ...], _Threshold] = {}
    found = []
    for pair in curve_pairs(pooled, contrasts, also=signal_contrasts(pooled)):
        if pair.missing:
            found.append(pair.labels | {"note": pair.missing})
            continue
        keys = [tuple(pair.labels[prefix + column] for column in CELL) for prefix in _PREFIXES]
        for key, rows in zip(keys, (pair.of, pair.against), strict=True):
            if key not in thresholds:
                thresholds[key] = _Threshold.of(rows, seed)
        found.append(pair.labels | _subtract(thresholds[keys[0]], thresholds[keys[1]], seed))
    return as_table("threshold_contrasts", found)


def _subtract(of: _Threshold, against: _Threshold, seed: int) -> dict[str, Any]:
    result: dict[str, Any] = {"srt_db": of.srt_db.value, "against_srt_db": against.srt_db.value}
    sides = {"first side": of, "second side": against}
    if lacking := [f"{n}: {one.note}" for n, one in sides.items() if math.isnan(one.srt_db.value)]:
        return result | {"note": "; ".join(lacking)}
    matched = as_they_are(of.curve.rows, against.curve.rows)
    result |= matched.columns() | {"srt_difference_db": of.srt_db.value - against.srt_db.value}
    if not matched.testable:
        return result

    terms = block_diag(of.curve.terms, against.curve.terms)
    bootstrap = Bootstrap(pd.concat(matched.sides), terms, seed=seed)
    difference = _interval(of, against, bootstrap)
    notes = [matched.note]
    # Each limit rests on one limit of each threshold, and is open if either of those is.
    widest = np.subtract(of.srt_db[1:], against.srt_db[:0:-1])
    low, high = np.where(np.isnan(widest), np.nan, difference[1:])
    if np.isnan(widest).any():
        notes.append(_OPEN)
    # No resampling shows where a step lies between two SNRs, but its own interval allows for that.
    if any(is_step(one.curve.noisy_snrs_db, one.curve.parameters[:, 0]) for one in (of, against)):
        low, high = np.minimum(low, widest[0]), np.maximum(high, widest[1])
        notes.append(_STEEP)
    result |= Interval(difference.value, low, high).columns("srt_difference_db")
    return result | {"scope": bootstrap.scope, "note": "; ".join(filter(None, notes))}


def _interval(of: _Threshold, against: _Threshold, bootstrap: Bootstrap) -> Interval:
    """Return the t interval, which stays open even if both sides gave the same answers."""
    split = of.curve.terms.shape[1]
    resampled = bootstrap.estimate(
        lambda sums: of.resampled_db(sums[:split]) - against.resampled_db(sums[split:])
    )
    slope = min(of.slope_per_db, against.slope_per_db)
    tokens = min(one.curve.rows["tokens"].sum() for one in (of, against))
    in_accuracy = replace(resampled, variance=resampled.variance * slope**2)
    half_db = float(margin(in_accuracy, events=tokens)) / slope
    value = of.srt_db.value - against.srt_db.value
    return Interval(value, value - half_db, value + half_db)
