"""Error rates and accuracies with their intervals, in total and broken down."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from misheard.analysis.grouping.selection import LABELS, SHOWN_EACH, cells
from misheard.analysis.statistics.bootstrap import Bootstrap
from misheard.analysis.statistics.intervals import Interval, rate_interval, with_limits

SENTENCE_COUNTS = [
    *("words", "substitutions", "deletions", "insertions", "errors"),
    *("phones", "phone_errors"),
]
_PEOPLE = ["listeners", "talkers", "utterances"]
_SENTENCES = [
    *(*_PEOPLE, "responses", "words", "substitutions", "deletions", "insertions", "errors"),
    *(*with_limits("wer"), "phones", "phone_errors", *with_limits("per"), "scope"),
]
_CLOSED_SET = [*_PEOPLE, "trials", "errors", *with_limits("accuracy"), "scope"]


def score_table(pooled: pd.DataFrame, *, sentences: bool, seed: int) -> pd.DataFrame:
    """Score each recognizer, the pooled listeners and each listener, in each condition."""
    measure, columns = (_error_rates, _SENTENCES) if sentences else (_accuracy, _CLOSED_SET)
    found = [labels | measure(rows, seed) for labels, rows in cells(pooled, each_up_to=math.inf)]
    table = pd.DataFrame(found, columns=[*LABELS, *columns])
    alone = ~table["responder"].isin(pooled["responder"])
    return pd.concat([table[~alone], table[alone].sort_values("responder", kind="stable")])


def breakdown_table(
    pooled: pd.DataFrame, by: Sequence[str], *, sentences: bool, seed: int
) -> pd.DataFrame:
    """Score the parts of each cell: by the given columns, and by person where there are few."""
    measure, columns = (_error_rates, _SENTENCES) if sentences else (_accuracy, _CLOSED_SET)
    found = [
        labels | {"by": column, "level": level} | measure(part, seed)
        for labels, rows in cells(pooled, each_up_to=0)
        for column, level, part in _parts(rows, by if sentences else ["category", *by])
    ]
    return pd.DataFrame(found, columns=[*LABELS, "by", "level", *columns])


def _parts(rows: pd.DataFrame, by: Sequence[str]) -> Iterator[tuple[str, str, pd.DataFrame]]:
    yield "total", "all", rows
    people = [column for column in ("speaker", "listener") if rows[column].nunique() <= SHOWN_EACH]
    for column in dict.fromkeys([*by, *people]):
        if (rows[column] != "").any():
            for level, part in rows.groupby(column):
                yield column, level, part


def _error_rates(rows: pd.DataFrame, seed: int) -> dict[str, Any]:
    counts = rows[SENTENCE_COUNTS].to_numpy()
    column = SENTENCE_COUNTS.index
    bootstrap = Bootstrap(rows, counts, seed=seed)
    wer = bootstrap.estimate(lambda sums: sums[column("errors")] / sums[column("words")])
    per = bootstrap.estimate(lambda sums: sums[column("phone_errors")] / sums[column("phones")])
    return {
        **_people(rows, bootstrap),
        "responses": len(rows),
        **dict(zip(SENTENCE_COUNTS, counts.sum(axis=0), strict=True)),
        **rate_interval(wer, utterances=bootstrap.utterances).columns("wer", scale=100),
        **rate_interval(per, utterances=bootstrap.utterances).columns("per", scale=100),
    }


def _accuracy(rows: pd.DataFrame, seed: int) -> dict[str, Any]:
    bootstrap = Bootstrap(rows, rows[["errors", "tokens"]], seed=seed)
    right = bootstrap.estimate(lambda sums: 1 - sums[0] / sums[1])
    value, low, high = rate_interval(right, utterances=bootstrap.utterances)
    return {
        **_people(rows, bootstrap),
        "trials": len(rows),
        "errors": rows["errors"].sum(),
        **Interval(value, low, min(high, 1)).columns("accuracy", scale=100),
    }


def _people(rows: pd.DataFrame, bootstrap: Bootstrap) -> dict[str, Any]:
    names = set(rows["listener"].to_numpy())
    return {
        "listeners": "" if "" in names else len(names),
        "talkers": rows["speaker"].nunique(),
        "utterances": bootstrap.utterances,
        "scope": bootstrap.scope,
    }
