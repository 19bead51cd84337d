"""Psychometric functions: a logistic from chance to a ceiling, against SNR."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from misheard.analysis.accuracy.logistic import fit_logistic, is_step, logistic
from misheard.analysis.grouping.selection import cells
from misheard.analysis.statistics.bootstrap import Bootstrap, Estimate
from misheard.analysis.statistics.intervals import (
    FEWEST_UTTERANCES,
    TOO_FEW,
    Interval,
    crossing_interval,
    without_limits,
)
from misheard.settings.base import snr_db
from misheard.settings.tables import CURVE
from misheard.tables.declared import as_table

THRESHOLD = 0.5
"""The accuracy that defines the speech reception threshold."""
GRID_POINTS = 601


def psychometric_table(pooled: pd.DataFrame, *, seed: int) -> pd.DataFrame:
    """Fit each responder's accuracy across SNRs. `chance` holds each trial's guessing rate."""
    found = [labels | describe_curve(Curve(rows), seed) for labels, rows in cells(pooled, by=CURVE)]
    return as_table("psychometric", found)


class Curve:
    """One responder's answers at all SNRs of a signal. Quiet is an infinite SNR."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self.rows = rows[rows["tokens"] > 0]
        snrs_db = self.rows["snr"].map(snr_db).to_numpy(float)
        self.snrs_db, place = np.unique(snrs_db, return_inverse=True)
        self.noisy_snrs_db = self.snrs_db[np.isfinite(self.snrs_db)]
        self.chance = float(self.rows["chance"].mean())
        at_snr = np.eye(len(self.snrs_db))[place]
        self.counts = np.hstack([at_snr * self.rows[[c]].to_numpy() for c in ("errors", "tokens")])
        """(rows, 2 * snrs): the errors at each SNR, and then the tokens."""
        self._fits: dict[bytes, np.ndarray] = {}

    def fit(self, sums: np.ndarray) -> np.ndarray:
        """Return parameters (3, fits) from sums of `counts` (2 * snrs, fits).

        They are kept, since a curve's contrasts mostly resample it in the same way.
        """
        if (key := sums.tobytes()) not in self._fits:
            errors, tokens = np.split(sums, 2)
            self._fits[key] = fit_logistic(
                self.snrs_db, 1 - errors / tokens, np.maximum(tokens, 0), chance=self.chance
            )
        return self._fits[key]


def describe_curve(curve: Curve, seed: int) -> dict[str, Any]:
    """Return a curve's columns of the psychometric table."""
    finite, chance = curve.noisy_snrs_db, curve.chance
    if len(finite) < 2:
        return {"note": "a function needs two or more SNRs besides quiet"}
    result = {"lowest_snr_db": finite[0], "highest_snr_db": finite[-1], "chance": 100 * chance}
    bootstrap = Bootstrap(curve.rows, curve.counts, seed=seed)
    errors, tokens = bootstrap.sums.reshape(2, -1)
    accuracies = 1 - errors / tokens
    if accuracies.max() <= chance:
        return result | {"note": "threshold not reached: no accuracy is above chance"}

    grid = np.linspace(finite[0], finite[-1], GRID_POINTS)

    def fit(sums: np.ndarray) -> np.ndarray:
        """Return the three parameters, the log of the steepest slope, and the lead on threshold."""
        parameters = curve.fit(sums)
        log_slope = np.log((1 - chance) * expit(parameters[2]) / 4) - parameters[1]
        return np.vstack([parameters, log_slope, logistic(grid, parameters, chance) - THRESHOLD])

    fitted = bootstrap.estimate(fit)
    measured = dict(zip(finite, accuracies, strict=False))  # Quiet comes last, and is left out.
    result |= _read_fit(fitted, grid, measured, chance, tokens=tokens.sum())
    if bootstrap.utterances < FEWEST_UTTERANCES:
        return without_limits(result) | {"note": "; ".join(filter(None, [result["note"], TOO_FEW]))}
    return result | {"scope": bootstrap.scope}


def _read_fit(
    fitted: Estimate, grid: np.ndarray, points: dict[float, float], chance: float, *, tokens: float
) -> dict[str, Any]:
    """Report of a fit only what lies among the points, which give the accuracy at each SNR."""
    measured, accuracies = np.array(list(points.items())).T
    midpoint, log_spread, ceiling, log_slope = fitted.value[:4]
    midpoint_margin, _, _, log_slope_margin = (fitted.quantile * np.sqrt(fitted.variance))[:4]
    result = {
        "ceiling": 100 * (chance + (1 - chance) * expit(ceiling)),
        "midpoint_db": midpoint,
        "spread_db": np.exp(log_spread),
    }
    steep = is_step(measured, fitted.value[:3])

    def reported(place: Interval) -> Interval:
        return _between_neighbours(place, measured) if steep else place

    notes = []
    lead = Estimate(fitted.value[4:], fitted.variance[4:], fitted.quantile[4:])
    # A curve may pass 50% where no measurement did, which would be extrapolation too.
    if lead.value[0] > 0 or accuracies.min() > THRESHOLD:
        notes.append("threshold not reached: accuracy stays above 50%")
    elif lead.value[-1] < 0 or accuracies.max() < THRESHOLD:
        notes.append("threshold not reached: accuracy stays below 50% in noise")
    else:
        srt_db = float(np.interp(0, lead.value, grid))
        result |= reported(crossing_interval(srt_db, grid, lead, events=tokens)).columns("srt_db")

    if not grid[0] <= midpoint <= grid[-1]:
        return result | {"note": "; ".join([*notes, "midpoint not reached, so there is no slope"])}
    limits = (midpoint - midpoint_margin, midpoint + midpoint_margin)
    low, high = (limit if grid[0] <= limit <= grid[-1] else np.nan for limit in limits)
    result |= reported(Interval(midpoint, low, high)).columns("midpoint_db")
    if steep:
        notes.append("the SNRs are too far apart to measure so steep a slope")
    else:
        slope = Interval(*np.exp(log_slope + log_slope_margin * np.array([0, -1, 1])))
        result |= slope.columns("slope", scale=100)
    return result | {"note": "; ".join(notes)}


def _between_neighbours(place: Interval, measured: np.ndarray) -> Interval:
    """Stretch an interval to the measured SNRs on either side of its value.

    Where a step lies between them, only the fit's priors decide, and no resampling shows that.
    """
    below, above = measured[measured <= place.value].max(), measured[measured >= place.value].min()
    return Interval(place.value, np.minimum(place.low, below), np.maximum(place.high, above))
