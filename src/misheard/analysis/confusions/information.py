"""Miller and Nicely's transmitted information: how much of each phonetic feature gets through."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln, xlogy

from misheard.analysis.confusions.phonetics import FEATURES, features
from misheard.analysis.confusions.presentations import Presentations, flattened, merged, tally
from misheard.analysis.grouping.selection import cells
from misheard.analysis.statistics.bootstrap import Bootstrap
from misheard.analysis.statistics.intervals import rate_interval
from misheard.tables.declared import as_table


def information_table(heard: Presentations, *, seed: int) -> pd.DataFrame:
    """Give the percentage of each feature's information that each responder's answers carry.

    Only what a phone's closed set leaves open counts, since the set alone may give a feature away.
    An answer that lacks the feature, such as a deletion, is one more value of it.
    """
    known = features({phone.ipa for phone in heard.phones})
    values = {
        feature: pd.factorize(
            pd.Series([known.get(phone.ipa, {}).get(feature) for phone in heard.phones])
        )[0]
        for feature in FEATURES
    }
    found = []
    for labels, rows in cells(heard.rows, each_up_to=0):
        row, presented, answered = flattened(rows)
        closed_set = pd.factorize(rows["closed_set"])[0][row]
        unknown = sorted({heard.phones[index].ipa for index in set(presented)} - set(known))
        note = {"note": f"not IPA, so left out: {' '.join(unknown)}" if unknown else ""}
        for feature, value in values.items():
            if (has := value[presented] >= 0).any():
                trials = closed_set[has], value[presented[has]], value[answered[has]] + 1
                result = _transmitted(rows, row[has], np.array(trials), seed)
                found.append(labels | {"feature": feature} | note | result)
    return as_table("information", found)


def chance_information(said: np.ndarray, heard: np.ndarray) -> float:
    """Return the mean information, in nats over all trials, of answers that are shuffled at random.

    `said` and `heard` count each value on either side, which makes each cell hypergeometric.
    """
    total = said.sum()
    log_factorial = gammaln(np.arange(total + 1) + 1)

    def log_choose(n: int, k: np.ndarray) -> np.ndarray:
        return log_factorial[n] - log_factorial[k] - log_factorial[n - k]

    expected = 0.0
    for a in said:
        for b in heard:
            n = np.arange(max(a + b - total, 1), min(a, b) + 1)
            chance = np.exp(log_choose(a, n) + log_choose(total - a, b - n) - log_choose(total, b))
            expected += chance @ (n * np.log(n * total / (a * b)))
    return expected


def _transmitted(
    rows: pd.DataFrame, row: np.ndarray, trials: np.ndarray, seed: int
) -> dict[str, Any]:
    """Measure one feature from the closed set, presented value and answered value (3, trials)."""
    shape = trials.max(axis=1) + 1
    kinds, counts = tally(row, np.ravel_multi_index(tuple(trials), shape), len(rows))
    closed_set, said, heard = np.unravel_index(kinds, shape)
    used = counts.any(axis=1)
    bootstrap = Bootstrap(rows[used], counts[used], seed=seed)

    def n_log_n(sums: np.ndarray, group: np.ndarray) -> np.ndarray:
        totals = np.maximum(merged(sums, group)[0], 0)
        return xlogy(totals, totals).sum(axis=0)

    def available(sums: np.ndarray) -> np.ndarray:
        """H(presented | closed set), in nats over all trials."""
        return n_log_n(sums, closed_set) - n_log_n(sums, closed_set * shape[1] + said)

    def lost(sums: np.ndarray) -> np.ndarray:
        """H(presented | answered, closed set)."""
        return n_log_n(sums, closed_set * shape[2] + heard) - n_log_n(sums, kinds)

    entropy = float(available(bootstrap.sums))
    result = {"presentations": len(row), "available_bits": entropy / len(row) / np.log(2)}
    if np.isclose(entropy, 0):
        return result | {"note": "all alternatives share this feature, so it need not be heard"}
    # Few counts make even random answers look informative. Taking that much off both the
    # transmitted and the available information (Vinh, Epps and Bailey) puts chance at 0.
    by_chance = sum(
        chance_information(*(np.bincount(side) for side in trials[1:, trials[0] == one]))
        for one in np.unique(closed_set)
    )
    result["uncorrected"] = 100 * (1 - lost(bootstrap.sums) / entropy)
    if np.isclose(entropy, by_chance):
        return result | {"note": "too few trials to tell information from chance"}
    share = bootstrap.estimate(lambda sums: 1 - lost(sums) / (available(sums) - by_chance))
    share = replace(share, value=np.clip(share.value, 0, 1))
    limits = rate_interval(share, utterances=bootstrap.utterances, bound=1)
    return result | limits.columns("transmitted", scale=100) | {"scope": bootstrap.scope}
