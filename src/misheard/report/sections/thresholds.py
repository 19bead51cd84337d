"""Psychometric functions, and the gap in dB."""

import math
from functools import partial

import pandas as pd

from misheard.report.blocks import (
    Block,
    Cells,
    Missing,
    Picture,
    Section,
    Table,
    Value,
    figure,
    listing,
)
from misheard.report.figures.curves import psychometric
from misheard.report.results import SERIES, Results, Row, records
from misheard.report.sections.contrasts import AGAINST
from misheard.report.wording import estimate, listed, number, snr_name, who

_FIT = ["lowest_snr_db", "highest_snr_db", "chance", "ceiling", "midpoint_db", "spread_db"]
_NOT_REACHED = "not reached"


def findings(results: Results) -> list[str]:
    fits = results.main("psychometric").dropna(subset="lowest_snr_db")
    reached = [
        f"{estimate(row, 'srt_db', ' dB')} for {who(row)}"
        for row in records(fits.dropna(subset="srt_db"))
    ]
    missed = [who(row) for row in records(fits[fits["srt_db"].isna()])]
    sentences = [
        f"The speech reception threshold, the SNR for 50% correct, is {listed(reached, most=6)}."
        * bool(reached),
        f"{'It' if reached else 'The speech reception threshold'} is not reached within the measured SNRs by {listed(missed, most=6)}."
        * bool(missed),
    ]
    found = [" ".join(filter(None, sentences))] if len(fits) else []
    gaps = results.main("gaps").dropna(subset="gap_db")
    for _, rows in list(gaps.groupby([*SERIES, *AGAINST], sort=False))[:4]:
        # The middle of a curve is steepest, which makes a shift surest there.
        row = records(rows.loc[[(rows["accuracy"] - 50).abs().idxmin()]])[0]
        found.append(
            f"At {number(row['accuracy'], 0)}% correct, the SNR needed by {who(row)} less that needed "
            f"by {who(row, 'against_')} is {estimate(row, 'gap_db', ' dB')}."
        )
    return found


def section(results: Results) -> Section:
    title = "Psychometric functions"
    fits = results.main("psychometric")
    if fits["lowest_snr_db"].isna().all():
        advice = "A function needs answers at two or more SNRs besides quiet. Add some to the experiment's `snrs`."
        return Section(title, [Missing(advice)])
    label = "Word accuracy, 100 − WER (%)" if results.sentences else "Accuracy (%)"
    source = results.source("psychometric")
    caption = (
        "The threshold is the SNR for 50% correct, and the slope is in points per dB at the "
        "curve's midpoint. Nothing is extrapolated past the measured SNRs."
    )
    everything = results.everyone("psychometric")
    blocks: list[Block] = [
        Picture(
            "psychometric",
            "Accuracy against SNR",
            "Points are measured, with 95% intervals. Curves are logistic functions from chance to "
            "a fitted ceiling, drawn over the measured SNRs only. The dotted line is 50%.",
            _points(results).merge(fits[[*SERIES, *_FIT]], how="left"),
            partial(psychometric, responders=results.responders, label=label),
        ),
        Table("Speech reception thresholds", listing(fits, _threshold), caption, source),
        *_gaps(results),
        Table(
            "Every psychometric function",
            listing(everything, _threshold) * (len(everything) > len(fits)),
            caption,
            source,
            folded=True,
        ),
    ]
    return Section(title, blocks)


def _points(results: Results) -> pd.DataFrame:
    scores = results.main("scores")
    if results.sentences:
        scores = scores.assign(
            accuracy=100 - scores["wer"],
            accuracy_low=100 - scores["wer_high"],
            accuracy_high=100 - scores["wer_low"],
        )
    return scores[[*SERIES, "snr", "accuracy", "accuracy_low", "accuracy_high"]]


def _gaps(results: Results) -> list[Block]:
    everything = results.tables["gaps"]
    if everything["accuracy"].isna().all():
        advice = (
            "A gap in dB needs two responders, or both signals, and one of them at two or more SNRs. "
            "Add listeners with `misheard listen`, or `resynthesized` to the experiment's `signals`."
        )
        return [Missing(advice)]
    caption = (
        "How much more SNR the responder needs to be as accurate as the other. One side's measured "
        "point is read against straight lines through the other's."
    )
    first = results.main("gaps").dropna(subset="accuracy")
    source = results.source("gaps")
    return [
        Table("The gap in dB", listing(first, _gap), caption, source),
        Table(
            "Every gap",
            listing(everything, _gap) * (len(everything) > len(first)),
            caption,
            source,
            folded=True,
        ),
    ]


def _threshold(row: Row) -> Cells:
    return {
        "Responder": who(row),
        "Chance (%)": figure(row, "chance"),
        "Ceiling (%)": figure(row, "ceiling"),
        "Threshold (dB)": _reached(row, "srt_db"),
        "Slope": figure(row, "slope"),
        "Note": row["note"],
    }


def _gap(row: Row) -> Cells:
    def snr(label: str) -> Value:
        return Value(snr_name(label) if label in ("", "quiet") else f"{number(float(label))} dB")

    return {
        "Responder": who(row),
        "Against": who(row, "against_"),
        "Accuracy (%)": figure(row, "accuracy"),
        ("At an SNR of", "Own"): snr(row["snr"]),
        ("At an SNR of", "Other"): snr(row["against_snr"]),
        "Gap (dB)": _reached(row, "gap_db"),
        "Note": row["note"].removeprefix(_NOT_REACHED).lstrip(": "),
    }


def _reached(row: Row, column: str) -> Value:
    missed = math.isnan(row[column]) and _NOT_REACHED in row["note"]
    return Value(_NOT_REACHED) if missed else figure(row, column)
