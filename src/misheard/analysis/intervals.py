"""From bootstrap variances to intervals that stay open when the data happen not to vary."""

import math
from typing import NamedTuple

import numpy as np

from misheard.analysis.bootstrap import Estimate


class Interval(NamedTuple):
    """A value and its limits, any of which is NaN where it does not exist."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    def columns(self, name: str, *, scale: float = 1) -> dict[str, float]:
        return dict(zip(with_limits(name), (scale * part for part in self), strict=True))


def with_limits(*names: str) -> list[str]:
    """List each column with those of its interval."""
    return [name + suffix for name in names for suffix in ("", "_low", "_high")]


def rate_interval(rate: Estimate, *, utterances: int) -> Interval:
    """Return Wilson's interval with the bootstrap's variance in place of the binomial one.

    It leans away from 0 and 1, and without errors it still allows for a few utterances being wholly
    wrong. It has no upper bound, since insertions can take an error rate past 1.
    """
    if not np.isfinite(rate.value):
        return Interval()
    doubt = _unseen(rate, utterances)
    centre = rate.value + doubt * (0.5 - min(float(rate.value), 1))
    half = np.hypot((1 - doubt) * rate.quantile * np.sqrt(rate.variance), doubt / 2)
    return Interval(float(rate.value), max(float(centre - half), 0), float(centre + half))


def margin(estimate: Estimate, *, events: float) -> np.ndarray:
    """Return half the interval of a difference between proportions of so many events."""
    return np.maximum(estimate.quantile * np.sqrt(estimate.variance), _unseen(estimate, events))


def difference_interval(estimate: Estimate, *, events: float) -> Interval:
    value, half = float(estimate.value), float(margin(estimate, events=events))
    return Interval(value, value - half, value + half) if math.isfinite(value) else Interval()


def ratio_interval(
    top: Estimate, bottom: Estimate, difference: Estimate, *, events: float
) -> Interval:
    """Return Fieller's interval: each ratio for which `top - ratio * bottom` might be zero.

    So it holds 1 just when the interval of the difference holds 0. It has no upper limit where
    `bottom` itself might be zero.
    """
    if not (bottom.value > 0 and np.isfinite(top.value)):
        return Interval()
    ratio = float(top.value / bottom.value)
    covariance = (top.variance + bottom.variance - difference.variance) / 2
    # The ratios that fit are those where a * ratio**2 - 2 * b * ratio + c <= 0.
    a = bottom.value**2 - difference.quantile**2 * bottom.variance
    b = top.value * bottom.value - difference.quantile**2 * covariance
    c = top.value**2 - difference.quantile**2 * top.variance
    root = math.sqrt(max(b**2 - a * c, 0))
    least = float(_unseen(difference, events) / bottom.value)
    low = min(float(c / (b + root)), ratio - least) if c > 0 and b + root > 0 else 0
    high = max(float((b + root) / a), ratio + least) if a > 0 else math.nan
    return Interval(ratio, max(low, 0), high)


def crossing_interval(at: float, snrs_db: np.ndarray, lead: Estimate, *, events: float) -> Interval:
    """Return the span of a fine grid of SNRs over which a curve's lead on a target might be zero.

    A span that runs to an end of the grid has no limit on that side.
    """
    fitting = np.append(snrs_db[np.abs(lead.value) <= margin(lead, events=events)], at)
    step = snrs_db[1] - snrs_db[0]
    low, high = fitting.min() - step / 2, fitting.max() + step / 2
    return Interval(
        at, low if low > snrs_db[0] else math.nan, high if high < snrs_db[-1] else math.nan
    )


def _unseen(estimate: Estimate, events: float) -> np.ndarray:
    """The largest share of something that so many events could have missed altogether."""
    return estimate.quantile**2 / (events + estimate.quantile**2)
