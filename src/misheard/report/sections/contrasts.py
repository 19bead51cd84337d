"""How many more errors one responder or condition has than another."""

import math

import pandas as pd

from misheard.report.blocks import Cells, Missing, Section, Table, figure, listing
from misheard.report.results import SERIES, Results, Row, easiest_first, records
from misheard.report.sections.accuracy import GET_LISTENERS
from misheard.report.wording import estimate, snr_name, who, who_at
from misheard.settings.analysis import LISTENERS

AGAINST = [f"against_{column}" for column in SERIES]


def leading(results: Results, table: str) -> pd.DataFrame:
    """Return the rows of a table of contrasts that a reader sees first.

    They are those of named contrasts, at the smallest vocabulary. Without names, they are those of
    each responder's main series, with listeners as the yardstick before any other.
    """
    rows = results.tables[table]
    if not results.settings.analysis.contrasts or "contrast" not in rows:
        rows = results.main(table)
        return rows.sort_values(
            "against_responder", key=lambda names: names != LISTENERS, kind="stable"
        )
    sizes = pd.to_numeric(rows["vocabulary"]).fillna(0)
    return rows[sizes == sizes.groupby(rows["contrast"]).transform("min")]


def easiest_of_each(rows: pd.DataFrame) -> list[Row]:
    """Return the row at the easiest SNR of each pair of series, in the rows' order."""
    groups = rows.groupby(["contrast", *SERIES, *AGAINST], sort=False)
    return [records(easiest_first(part))[0] for _, part in groups]


def sides(row: Row) -> Cells:
    """The leading cells of a contrast's row."""
    snrs = dict.fromkeys(snr_name(row[name]) for name in ("snr", "against_snr"))
    return {"Responder": who(row), "Against": who(row, "against_"), "SNR": " against ".join(snrs)}


def findings(results: Results) -> list[str]:
    found = []
    for row in easiest_of_each(leading(results, "contrasts").dropna(subset="difference"))[:6]:
        difference = estimate(row, "difference", " points")
        if row["difference_low"] <= 0 <= row["difference_high"]:
            verdict = "does not clearly differ"
        else:
            verdict = "is higher" if row["difference"] > 0 else "is lower"
        relative = (
            ""
            if math.isnan(row["relative_increase"])
            else f", a relative change of {estimate(row, 'relative_increase', '%', 0)}"
        )
        found.append(
            f"Against {who_at(row, 'against_')}, the error rate of {who_at(row)} {verdict}: "
            f"the difference is {difference}{relative}."
        )
    return found


def section(results: Results) -> Section:
    if results.tables["contrasts"]["difference"].isna().all():
        reasons = "".join(
            f"There are {note}. "
            for note in results.tables["contrasts"]["note"].unique()
            if note.startswith("no ")
        )
        advice = (
            f"There is nothing to compare yet. {reasons}{GET_LISTENERS} To compare any two "
            "responders or conditions, name them under `analysis.contrasts`."
        )
        return Section("Contrasts", [Missing(advice)])
    named = bool(results.settings.analysis.contrasts)

    def cells(row: Row) -> Cells:
        return {
            "Contrast": row["contrast"] * named,
            **sides(row),
            ("Error rate", "Own"): figure(row, "error"),
            ("Error rate", "Other"): figure(row, "against_error"),
            "Difference": figure(row, "difference"),
            "Relative increase": figure(row, "relative_increase", 0),
            "Note": row["note"],
        }

    caption = (
        "Paired by utterance, unless a note says otherwise. Differences are in points; error rates "
        "and relative increases are in percent."
    )
    first, everything = leading(results, "contrasts"), results.tables["contrasts"]
    source = results.source("contrasts")
    return Section(
        "Contrasts",
        [
            Table("Differences in error rate", listing(first, cells), caption, source),
            Table(
                "Every contrast",
                listing(everything, cells) * (len(everything) > len(first)),
                caption,
                source,
                folded=True,
            ),
        ],
    )
