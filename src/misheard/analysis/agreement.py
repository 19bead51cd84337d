"""Whether a recognizer agrees with a listener as often as listeners agree with one another."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from misheard.analysis.bootstrap import Bootstrap, Estimate
from misheard.analysis.intervals import Interval, difference_interval, rate_interval, with_limits
from misheard.analysis.pairing import PAIR, condition_pairs, default_contrasts
from misheard.analysis.presentations import Presentations
from misheard.settings.analysis import LISTENERS, Contrast

COLUMNS = [
    *(*PAIR, "measure", "utterances", *with_limits("with_listeners", "among_listeners")),
    *(*with_limits("difference"), "scope", "note"),
]
PHONES, SAME, SAME_ERROR, BOTH_WRONG, FIRST_WRONG, SECOND_WRONG = range(6)
"""What is counted for two responders to the same phones."""


def agreement_table(
    heard: Presentations, contrasts: Mapping[str, Contrast], *, seed: int
) -> pd.DataFrame:
    """Compare each recognizer with the listeners in the same condition, and in named contrasts.

    Only the answers to each token matter, and not who gave them, so anonymous counts will do.
    """
    found = {}
    for named in (contrasts, {}):
        for pair in condition_pairs(heard.rows, _against_listeners(heard.rows, named)):
            sides = tuple(pair.labels[column] for column in PAIR[1:])
            if sides not in found and set(pair.of["kind"]) == {"recognizer"} and len(pair.against):
                found[sides] = [pair.labels | row for row in _compare(pair.of, pair.against, seed)]
    return pd.DataFrame([row for rows in found.values() for row in rows], columns=COLUMNS)


def _against_listeners(rows: pd.DataFrame, named: Mapping[str, Contrast]) -> dict[str, Contrast]:
    return {
        name: Contrast(of=of, against=against)
        for name, contrast in (named or default_contrasts(rows)).items()
        for of, against in ((contrast.of, contrast.against), (contrast.against, contrast.of))
        if against.responder == LISTENERS
    }


def _compare(machine: pd.DataFrame, listeners: pd.DataFrame, seed: int) -> Iterator[dict[str, Any]]:
    answers = listeners["answered"].to_numpy()
    panels = {
        utterance: np.array(list(answers[members]))
        for utterance, members in listeners.groupby("utterance").indices.items()
    }
    machine = machine[machine["utterance"].isin(list(panels))]
    # Both kinds of agreement are taken on the same utterances: those that two listeners heard.
    twice = machine["utterance"].map(lambda utterance: len(panels[utterance]) > 1).astype(bool)
    machine = machine[twice] if twice.any() else machine
    if machine.empty:
        return
    counts = np.array(
        [
            _pair_counts(presented, answered, panels[utterance])
            for utterance, presented, answered in machine[
                ["utterance", "presented", "answered"]
            ].to_numpy()
        ]
    )
    bootstrap = Bootstrap(
        machine.assign(kind="listener"), counts.reshape(len(counts), -1), seed=seed
    )
    note = "" if twice.any() else "no utterance was heard by two listeners"
    for measure in ("same_answer", "same_error", "error_consistency"):
        common = {"measure": measure, "utterances": len(machine), "scope": bootstrap.scope}
        yield common | _measure(measure, counts, bootstrap) | {"note": note}


def _pair_counts(presented: np.ndarray, machine: np.ndarray, panel: np.ndarray) -> np.ndarray:
    """Count (2, 6) for the machine with a random listener, then for two different listeners.

    `presented` and `machine` are (phones,), and `panel` is (listeners, phones).
    """
    size = len(panel)
    wrong, machine_wrong = panel != presented, machine != presented
    like_machine = (panel == machine).mean(axis=0)
    share_wrong = wrong.mean(axis=0)
    with_machine = [
        like_machine,
        like_machine * machine_wrong,
        share_wrong * machine_wrong,
        machine_wrong,
        share_wrong,
    ]
    if size == 1:
        return np.array([[len(presented), *map(np.sum, with_machine)], np.zeros(6)])
    chosen = np.array([(panel == answer).sum(axis=0) for answer in np.unique(panel)])
    alike = (chosen * (chosen - 1)).sum(axis=0) / (size * (size - 1))
    wrong_count = wrong.sum(axis=0)
    both_right, both_wrong = (
        n * (n - 1) / (size * (size - 1)) for n in (size - wrong_count, wrong_count)
    )
    among = [alike, alike - both_right, both_wrong, share_wrong, share_wrong]
    return np.array([[len(presented), *map(np.sum, side)] for side in (with_machine, among)])


def _measure(measure: str, counts: np.ndarray, bootstrap: Bootstrap) -> dict[str, float]:
    """Estimate a measure from counts (utterances, 2, 6), in percent."""

    def of(sums: np.ndarray) -> np.ndarray:
        if measure == "same_answer":
            return sums[SAME] / sums[PHONES]
        if measure == "same_error":
            return sums[SAME_ERROR] / sums[BOTH_WRONG]
        # Cohen's kappa of right and wrong, which takes out what the two error rates alone imply.
        both, first, second = sums[[BOTH_WRONG, FIRST_WRONG, SECOND_WRONG]] / sums[PHONES]
        return 2 * (both - first * second) / (first + second - 2 * first * second)

    def interval(estimate: Estimate, utterances: int) -> Interval:
        if measure == "error_consistency":
            value, low, high = difference_interval(estimate, events=utterances)
        else:
            value, low, high = rate_interval(estimate, utterances=utterances)
        return Interval(value, low, min(high, 1))

    mine, theirs = np.count_nonzero(
        counts[..., BOTH_WRONG if measure == "same_error" else PHONES], axis=0
    )
    with_listeners = interval(bootstrap.estimate(lambda sums: of(sums[:6])), mine)
    among_listeners = interval(bootstrap.estimate(lambda sums: of(sums[6:])), theirs)
    difference = bootstrap.estimate(lambda sums: of(sums[:6]) - of(sums[6:]))
    return {
        **with_listeners.columns("with_listeners", scale=100),
        **among_listeners.columns("among_listeners", scale=100),
        **difference_interval(difference, events=min(mine, theirs)).columns(
            "difference", scale=100
        ),
    }
