"""Figures of measures against vocabulary, SNR and distance."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.special import expit

from misheard.report.figures.panels import GREY, add_legend, look, offsets, panels, plot_estimates
from misheard.report.results import Results, each_series, easiest_first, records
from misheard.report.wording import number, snr_name, who
from misheard.settings.base import QUIET, snr_db

HIGHEST_WER = 125
"""Insertions can take WER far past 100. Such a point is written at the axis, not drawn."""


def wer_by_vocabulary(scores: pd.DataFrame, results: Results) -> Figure:
    """The null-grammar paper's Figure 1: a panel for each SNR. No vocabulary is a level band."""
    snrs = list(easiest_first(scores)["snr"].unique())
    sizes = sorted({int(size) for size in scores["vocabulary"] if size})
    figure, axes = panels(len(snrs), across=5, height_in=3, width_in=3 + 2 * len(snrs), sharey=True)
    series = scores.assign(free=scores["vocabulary"] == "").groupby(
        ["responder", "signal", "free"], sort=False
    )
    styles = {}
    for shift, ((_, _, free), rows) in zip(offsets(series.ngroups, 0.3), series, strict=True):
        first = rows.iloc[0]
        style = look(first, results)
        if free:
            style["marker"] = ""
        name = who(first, vocabulary=False)
        styles[f"{name}, any words" if free else name] = style
        for snr, points in rows.groupby("snr"):
            panel = axes[snrs.index(snr)]
            if free:
                point = points.iloc[0]
                panel.axhline(point["wer"], **style)
                low, high = point["wer_low"], point["wer_high"]
                panel.axhspan(low, high, color=style["color"], alpha=0.1, linewidth=0)
            else:
                x = [sizes.index(int(size)) + shift for size in points["vocabulary"]]
                plot_estimates(panel, x, points, "wer", style)
    names = [f"{size / 1000:g}k" if size >= 1000 else str(size) for size in sizes]
    for panel, snr in zip(axes, snrs, strict=True):
        panel.set(title=snr_name(snr), xlim=(-0.5, max(len(sizes), 1) - 0.5))
        panel.set_xticks(range(len(sizes)), names)
        beyond = records(scores[(scores["snr"] == snr) & (scores["wer"] > HIGHEST_WER)])
        above = "\n".join(f" ↑ {who(row)}: {number(row['wer'], 0)}" for row in beyond)
        panel.text(0, 1, above, va="top", fontsize="small", transform=panel.transAxes)
    axes[0].set_ylim(0, min(axes[0].get_ylim()[1], HIGHEST_WER))
    figure.supylabel("Word error rate (%)")
    figure.supxlabel("Vocabulary size (words)")
    add_legend(figure, styles)
    return figure


def psychometric(points: pd.DataFrame, results: Results, *, label: str) -> Figure:
    """Plot `accuracy` against SNR, with each series's fit over the SNRs that were measured."""
    figure, (axes,) = panels(1, across=1, height_in=3.9, width_in=7.6)
    measured = sorted({snr_db(snr) for snr in points["snr"]} - {np.inf}) or [0.0]
    span_db = max(measured[-1] - measured[0], 10)
    quiet_db = measured[-1] + span_db / 4
    series = each_series(points)
    styles = {}
    for shift, (first, rows) in zip(offsets(len(series), span_db / 30), series, strict=True):
        style = look(first, results)
        x = np.minimum([snr_db(snr) for snr in rows["snr"]], quiet_db)
        # Only quiet has no place on the axis, so only there may points be moved apart.
        plot_estimates(
            axes, x + 2 * shift * (x == quiet_db), rows, "accuracy", style | {"linestyle": ""}
        )
        fitted = np.isfinite(first["midpoint_db"])
        styles[who(first)] = style if fitted else style | {"linestyle": ""}
        if fitted:
            grid = np.linspace(first["lowest_snr_db"], first["highest_snr_db"], 200)
            rise = expit((grid - first["midpoint_db"]) / first["spread_db"])
            curve = first["chance"] + (first["ceiling"] - first["chance"]) * rise
            axes.plot(grid, curve, color=style["color"], linestyle=style["linestyle"])
    axes.axhline(50, color=GREY, linewidth=0.8, linestyle=":", zorder=1)
    ticks = {db: f"{db:g}".replace("-", "−") for db in measured[:: len(measured) // 14 + 1]}
    if (points["snr"] == QUIET).any():
        ticks[quiet_db] = "Quiet"
        axes.axvline(quiet_db - span_db / 8, color=GREY, linewidth=0.5)
    axes.set_xticks(list(ticks), list(ticks.values()))
    bottom = max(min(-2, points["accuracy_low"].min() - 1), 100 - HIGHEST_WER)
    axes.set(xlabel="SNR (dB)", ylabel=label, ylim=(bottom, 104))
    for snr, rows in points[points["accuracy"] < bottom].groupby("snr"):
        below = "\n".join(f" ↓ {who(row)}: {number(row['accuracy'], 0)}" for row in records(rows))
        axes.text(min(snr_db(snr), quiet_db), bottom + 1, below, va="bottom", fontsize="small")
    add_legend(figure, styles)
    return figure


def by_snr(
    rows: pd.DataFrame,
    results: Results,
    *,
    columns: Mapping[str, str],
    label: str,
) -> Figure:
    """Plot each of some columns against SNR, in a panel with its title."""
    parts = {title: (rows, column) for column, title in columns.items()}
    figure = _snr_panels(parts, rows, results, label)
    for axes in figure.axes:
        axes.axhline(0, color=GREY, linewidth=0.8, zorder=1)
    return figure


def information(rows: pd.DataFrame, results: Results) -> Figure:
    """Plot transmitted information against SNR, in a panel for each feature."""
    parts = {
        feature.capitalize(): (part, "transmitted")
        for feature, part in rows.groupby("feature", sort=False)
    }
    figure = _snr_panels(parts, rows, results, "Transmitted information (%)")
    figure.axes[0].set_ylim(-3, 103)
    return figure


def distance(rows: pd.DataFrame, results: Results) -> Figure:
    """Plot the excess against distance in phones, in a panel for each SNR."""
    snrs = list(easiest_first(rows)["snr"].unique())
    across, width_in = 4 if len(snrs) == 4 else 3, 3 + 2 * len(snrs)
    figure, axes = panels(
        len(snrs), across=across, height_in=2.6, width_in=width_in, sharey=True, sharex=True
    )
    series = each_series(rows)
    styles = {}
    for shift, (first, own) in zip(offsets(len(series), 0.4), series, strict=True):
        style = styles[who(first)] = look(first, results) | {"markersize": 3.5}
        for snr, points in own.groupby("snr"):
            panel = axes[snrs.index(snr)]
            plot_estimates(panel, points["distance"] + shift, points, "excess", style)
            lexicon = points["lexicon_excess"]
            panel.plot(points["distance"], lexicon, ":", color=style["color"], linewidth=1.1)
    for panel, snr in zip(axes, snrs, strict=True):
        panel.axhline(0, color=GREY, linewidth=0.8, zorder=1)
        panel.set_title(snr_name(snr))
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.supxlabel("Distance from a wrong phone (phones)")
    figure.supylabel("Excess probability of error")
    add_legend(figure, styles | {"the lexicon alone": {"color": GREY, "linestyle": ":"}})
    return figure


def _snr_panels(
    parts: Mapping[str, tuple[pd.DataFrame, str]],
    rows: pd.DataFrame,
    results: Results,
    label: str,
) -> Figure:
    """Draw a column of some rows under each title, with the SNRs evenly spaced up to quiet."""
    snrs = list(easiest_first(rows)["snr"].unique())[::-1]
    figure, axes = panels(
        len(parts), across=3, height_in=2.5, width_in=3 + 2.2 * len(parts), sharey=True
    )
    styles = {who(first): look(first, results) for first, _ in each_series(rows)}
    shifts = dict(zip(styles, offsets(len(styles), 0.4), strict=True))
    step = len(snrs) // 8 + 1
    for panel, (title, (part, column)) in zip(axes, parts.items(), strict=True):
        for first, points in each_series(part):
            x = [snrs.index(snr) + shifts[who(first)] for snr in points["snr"]]
            plot_estimates(panel, x, points, column, styles[who(first)])
        panel.set(title=title, xlim=(-0.5, len(snrs) - 0.5))
        names = [snr_name(snr).removesuffix(" dB") for snr in snrs]
        panel.set_xticks(range(len(snrs))[::-step], names[::-step])
    figure.supxlabel("SNR (dB)")
    figure.supylabel(label)
    add_legend(figure, styles)
    return figure
