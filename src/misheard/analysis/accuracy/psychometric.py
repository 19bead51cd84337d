"""Psychometric functions: a logistic from chance to a ceiling, against SNR."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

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
_STEPS = 30
_STEP = 1e-5


def psychometric_table(pooled: pd.DataFrame, *, seed: int) -> pd.DataFrame:
    """Fit each responder's accuracy across SNRs. `chance` holds each trial's guessing rate."""
    found = [labels | _describe(rows, seed) for labels, rows in cells(pooled, by=CURVE)]
    return as_table("psychometric", found)


def logistic(snrs_db: np.ndarray, parameters: np.ndarray, chance: float) -> np.ndarray:
    """Return accuracy (snrs, fits) from parameters (3, fits).

    They are the midpoint in dB, the log of the spread in dB, and the logit of the ceiling's place
    between chance and 1.
    """
    midpoint, log_spread, ceiling = parameters
    rise = expit((snrs_db[:, None] - midpoint) / np.exp(log_spread))
    return chance + (1 - chance) * expit(ceiling) * rise


def fit_logistic(
    snrs_db: np.ndarray, accuracy: np.ndarray, tokens: np.ndarray, *, chance: float
) -> np.ndarray:
    """Fit accuracies (snrs, fits) of so many tokens each, and return parameters (3, fits).

    Quiet is an infinite SNR, and measures the ceiling. This is least squares on the arcsine scale,
    where a binomial's variance is constant, by Levenberg-Marquardt steps on all fits at once.
    """
    finite = snrs_db[np.isfinite(snrs_db)]
    width = np.ptp(finite)
    # Very weak priors keep a fit finite when the data are a step or a flat line. With just two
    # points the ceiling cannot be measured, and is held at 1.
    free = len(snrs_db) > 2
    centre = np.array([[finite.mean()], [np.log(4)], [3 if free else 12]])
    pull = np.array([[0.1 / width], [0.2], [0.1 if free else 1e3]])
    angle = np.arcsin(np.sqrt(np.clip(np.nan_to_num(accuracy), 0, 1)))

    def residuals(parameters: np.ndarray) -> np.ndarray:
        misfit = np.arcsin(np.sqrt(logistic(snrs_db, parameters, chance))) - angle
        return np.vstack([2 * np.sqrt(tokens) * misfit, pull * (parameters - centre)])

    def cost(parameters: np.ndarray) -> np.ndarray:
        return np.sum(residuals(parameters) ** 2, axis=0)

    top = logit(np.clip((np.sin(angle).max(axis=0) ** 2 - chance) / (1 - chance), 0.02, 0.98))
    starts = np.array(
        [
            np.broadcast_arrays(midpoint, centre[1, 0], np.where(free, top, centre[2, 0]))
            for midpoint in np.linspace(finite.min(), finite.max(), 9)
        ]
    )
    best = np.argmin([cost(start) for start in starts], axis=0)
    parameters = starts[best, :, np.arange(len(best))].T
    damping = np.full(len(best), 0.1)
    for _ in range(_STEPS):
        now = residuals(parameters)
        slopes = (
            np.array([residuals(parameters + _STEP * e[:, None]) - now for e in np.eye(3)]) / _STEP
        )
        curvature = np.einsum("irf,jrf->fij", slopes, slopes)
        curvature *= 1 + damping[:, None, None] * np.eye(3)
        gradient = np.einsum("irf,rf->fi", slopes, now)
        step = np.linalg.solve(curvature, gradient[..., None])[..., 0].T
        moved = parameters - np.clip(step, -3, 3)
        better = cost(moved) < np.sum(now**2, axis=0)
        parameters = np.where(better, moved, parameters)
        damping *= np.where(better, 0.3, 5)
    return parameters


def _describe(rows: pd.DataFrame, seed: int) -> dict[str, Any]:
    rows = rows[rows["tokens"] > 0]
    levels, level = np.unique([snr_db(label) for label in rows["snr"]], return_inverse=True)
    finite = levels[np.isfinite(levels)]
    if len(finite) < 2:
        return {"note": "a function needs two or more SNRs besides quiet"}
    chance = float(rows["chance"].mean())
    result = {"lowest_snr_db": finite[0], "highest_snr_db": finite[-1], "chance": 100 * chance}
    at_level = np.eye(len(levels))[level]
    values = np.hstack([at_level * rows[[column]].to_numpy() for column in ("errors", "tokens")])
    bootstrap = Bootstrap(rows, values, seed=seed)
    errors, tokens = bootstrap.sums.reshape(2, -1)
    accuracies = 1 - errors / tokens
    if accuracies.max() <= chance:
        return result | {"note": "threshold not reached: no accuracy is above chance"}

    grid = np.linspace(finite[0], finite[-1], GRID_POINTS)

    def fit(sums: np.ndarray) -> np.ndarray:
        """Return the three parameters, the log of the steepest slope, and the lead on threshold."""
        errors, tokens = np.split(sums, 2)
        parameters = fit_logistic(levels, 1 - errors / tokens, np.maximum(tokens, 0), chance=chance)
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
    rise = expit((measured - midpoint) / np.exp(log_spread))
    is_step = np.sum((rise > 0.01) & (rise < 0.99)) < 2

    def reported(place: Interval) -> Interval:
        return _between_neighbours(place, measured) if is_step else place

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
    if is_step:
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
