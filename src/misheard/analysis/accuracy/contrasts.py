"""How many more errors one responder or condition has than another."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from misheard.analysis.grouping.pairing import PAIR, Pair, condition_pairs
from misheard.analysis.statistics.intervals import (
    Interval,
    difference_interval,
    ratio_interval,
    with_limits,
    without_limits,
)
from misheard.analysis.statistics.matching import match
from misheard.settings.analysis import Contrast

COLUMNS = [
    *(*PAIR, "paired", "utterances", "error", "against_error"),
    *(*with_limits("difference", "relative_increase"), "scope", "note"),
]


def contrast_table(
    pooled: pd.DataFrame, contrasts: Mapping[str, Contrast], *, seed: int
) -> pd.DataFrame:
    """Compare word error rates, or shares of wrong choices, in each contrast and condition."""
    found = [pair.labels | _compare(pair, seed) for pair in condition_pairs(pooled, contrasts)]
    return pd.DataFrame(found, columns=COLUMNS)


def _compare(pair: Pair, seed: int) -> dict[str, Any]:
    if pair.missing:
        return {"note": pair.missing}
    matched = match(pair.of, pair.against)
    bootstrap = matched.bootstrap(["errors", "tokens"], seed=seed)
    tokens = min(bootstrap.sums[1], bootstrap.sums[3])
    if tokens == 0:
        return matched.columns() | {"note": "the references hold no words"}
    error = bootstrap.estimate(lambda sums: sums[0] / sums[1])
    against_error = bootstrap.estimate(lambda sums: sums[2] / sums[3])
    difference = bootstrap.estimate(lambda sums: sums[0] / sums[1] - sums[2] / sums[3])
    ratio = ratio_interval(error, against_error, difference, events=tokens)
    increase = Interval(*(part - 1 for part in ratio))
    # Only where there are no alternatives to choose from can insertions take a rate past 100%.
    bound = 1 if pair.of["chance"].any() else math.inf
    points = difference_interval(difference, events=tokens, bound=bound)
    result = {
        **matched.columns(),
        "error": 100 * float(error.value),
        "against_error": 100 * float(against_error.value),
        **points.columns("difference", scale=100),
        **increase.columns("relative_increase", scale=100),
    }
    if not matched.testable:
        return without_limits(result)
    notes = {
        matched.note: bool(matched.note),
        "no relative increase over no errors": math.isnan(ratio.value),
        "too few errors for an upper limit": ratio.value >= 0 and math.isnan(ratio.high),
    }
    note = "; ".join(note for note, applies in notes.items() if applies)
    return result | {"scope": bootstrap.scope, "note": note}
