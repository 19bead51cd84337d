"""Confusion matrices, side by side."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, Normalize, PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, Rectangle

from misheard.analysis.confusions.phonetics import chart_order
from misheard.report.figures.panels import GREY, WIDTH_IN, panels
from misheard.report.results import records

DELETED, OTHER = "∅", "…"
MAX_LABELLED = 60
"""A matrix with more rows than this shows only its colours."""

# The root makes the small rates off the diagonal visible. Blue against orange is safe for all eyes.
_RATES = (
    LinearSegmentedColormap.from_list("rates", ["white", "#7db4d8", "#08406e"]),
    PowerNorm(0.6, 0, 100),
)
_DIFFERENCES = (
    LinearSegmentedColormap.from_list(
        "differences", ["#08406e", "#7db4d8", "white", "#f0a860", "#8c3b00"]
    ),
    Normalize(-60, 60),
)


def matrices(cells: pd.DataFrame) -> Figure:
    """Draw a matrix for each `panel`.

    Cells have `presented_ipa`, `answered_ipa`, `value`, `scale` (`percent` or `difference`) and
    `mark` (`box`, `circle` or blank). A row's `presentations`, if known, stand at its end. A row
    that was never presented stays empty.
    """
    presented = chart_order(cells["presented_ipa"])
    others = set(cells["answered_ipa"]) - set(presented)
    extra = [symbol for symbol in (OTHER, DELETED) if symbol in others]
    answered = [*presented, *chart_order(others - set(extra)), *extra]
    groups = cells.groupby("panel", sort=False)
    across = min(groups.ngroups, 3 if len(answered) <= 17 and groups.ngroups != 4 else 2)
    side_in = min(WIDTH_IN / across, 1.2 + 0.22 * len(answered))
    figure, axes = panels(
        groups.ngroups,
        across=across,
        height_in=(side_in - 0.4) * len(presented) / len(answered) + 0.65,
        width_in=side_in * across,
    )
    cell_pt = 72 * (side_in - 0.45) / len(answered)
    for panel, (title, part) in zip(axes, groups, strict=True):
        _matrix(panel, part, presented, answered, font_pt=min(8, cell_pt * 0.5))
        panel.set_title(textwrap.fill(str(title), int(side_in * 13)), fontsize=8.5)
    figure.supxlabel("Answered")
    figure.supylabel("Presented")
    return figure


def _matrix(
    axes: Axes, cells: pd.DataFrame, presented: list[str], answered: list[str], *, font_pt: float
) -> None:
    signed = cells["scale"].iloc[0] == "difference"
    colours, norm = _DIFFERENCES if signed else _RATES
    rows = pd.Index(presented).get_indexer(cells["presented_ipa"])
    columns = pd.Index(answered).get_indexer(cells["answered_ipa"])
    values = np.zeros((len(presented), len(answered)))
    values[rows, columns] = cells["value"]
    edges = [np.arange(count + 1) - 0.5 for count in values.shape[::-1]]
    axes.pcolormesh(*edges, values, cmap=colours, norm=norm, edgecolors="#edf0f2", linewidth=0.3)
    axes.set(aspect="equal", ylim=(len(presented) - 0.5, -0.5), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    if len(presented) > MAX_LABELLED:
        return
    turned = 90 if max(map(len, answered)) > 2 else 0
    axes.set_xticks(range(len(answered)), answered, rotation=turned)
    axes.set_yticks(range(len(presented)), presented)
    axes.tick_params(length=0, labelsize=font_pt + 0.5)
    for y, count in dict(zip(rows, cells["presentations"], strict=True)).items():
        if count > 0:
            axes.text(len(answered) - 0.3, y, f"{count:.0f}", color=GREY, size=font_pt, va="center")
    least = 0.5 if len(presented) <= 16 else 2.5
    for y, x, cell in zip(rows, columns, records(cells), strict=True):
        size = abs(cell["value"])
        ink = "white" if size > (42 if signed else 55) else GREY if size < 4.5 else "black"
        if size > least:
            text = f"{cell['value']:.0f}".replace("-", "−")
            shrink = 0.85 if len(text) > 2 else 1
            axes.text(
                x,
                y,
                text,
                color=ink,
                size=font_pt * shrink,
                ha="center",
                va="center_baseline",
                in_layout=False,
            )
        if cell["mark"] == "box":
            axes.add_patch(
                Rectangle((x - 0.5, y - 0.5), 1, 1, fill=False, linewidth=1.2, clip_on=False)
            )
        elif cell["mark"] == "circle":
            axes.add_patch(Ellipse((x, y), 1.1, 1.1, fill=False, linewidth=1.1, clip_on=False))
