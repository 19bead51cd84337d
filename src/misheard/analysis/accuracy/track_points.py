"""Measured points by which to judge a curve that was fitted to adaptive tracks."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from misheard.analysis.accuracy.curves import TrackedCurve, curve_of
from misheard.analysis.grouping.selection import cells
from misheard.analysis.statistics.bootstrap import Bootstrap
from misheard.analysis.statistics.intervals import rate_interval
from misheard.settings.base import ADAPTIVE
from misheard.settings.tables import CURVE
from misheard.tables.declared import as_table

_MOST_POINTS = 8
_FEWEST_ANSWERS = 12


def track_point_table(pooled: pd.DataFrame, *, seed: int) -> pd.DataFrame:
    """Move each listener's answers onto the average listener's SNRs, and gather them in bins."""
    found = [
        labels | point
        for labels, rows in cells(pooled, by=CURVE, each_up_to=0)
        if isinstance(curve := curve_of(rows), TrackedCurve)
        for point in _points(curve, seed)
    ]
    return as_table("track_points", found)


def _points(curve: TrackedCurve, seed: int) -> Iterator[dict[str, Any]]:
    snrs_db = (curve.answered_db - curve.tracks.shifts_db).round(1)
    rows = curve.rows.assign(snr_db=snrs_db, right=curve.right)
    rows = rows[rows["snr"] == ADAPTIVE]
    count = np.clip(len(rows) // _FEWEST_ANSWERS, 1, _MOST_POINTS)
    # The bins are about equally full, and answers at one SNR stay together.
    bins = count * (rows["snr_db"].rank(method="min") - 1) // len(rows)
    for _, part in rows.groupby(bins):
        bootstrap = Bootstrap(part, part[["right", "tokens"]], seed=seed)
        accuracy = bootstrap.estimate(lambda sums: sums[0] / sums[1])
        limits = rate_interval(accuracy, utterances=bootstrap.utterances, bound=1)
        point = {"snr_db": round(part["snr_db"].mean(), 2), "responses": len(part)}
        yield point | limits.columns("accuracy", scale=100)
