"""Confusion matrices, their differences, and what each confusion is due to."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from misheard.analysis.attribution import TRIPLE
from misheard.analysis.confusions import CRITERION
from misheard.analysis.pairing import PAIR
from misheard.report.blocks import (
    Block,
    Cells,
    Missing,
    Picture,
    Section,
    Table,
    Text,
    figure,
    listing,
)
from misheard.report.figures.matrices import DELETED, OTHER, matrices
from misheard.report.results import Results, Row, each_series, easiest_first, records
from misheard.report.sections.contrasts import easiest_of_each, leading, sides
from misheard.report.wording import confusion, counted, listed, number, phone, snr_name, who, who_at

MOST_PICTURES = 12
"""Of each kind. Drawing takes most of a report's time, and the tables hold every matrix."""
_ROWS = "Rows are the phones presented, in percent; a cell without a number is near zero."


def findings(results: Results) -> list[str]:
    found = []
    differences = leading(results, "confusion_differences").query("responder != against_responder")
    for pair in easiest_of_each(differences)[:2]:
        marked = _cells_of(differences, pair).query("marked == 'yes' and presented != answered")
        more = marked[marked["difference"] > 0].nlargest(3, "difference")
        named = listed(
            f"{confusion(row)} ({number(row['percent'], 0)}% against {number(row['against_percent'], 0)}%)"
            for row in records(more)
        )
        start = f"Compared with {who_at(pair, 'against_')}, "
        found.append(
            f"{start}the confusions of {who_at(pair)} that stand out most are {named}."
            if named
            else f"{start}no single confusion is clearly more frequent for {who_at(pair)}."
        )
    for _, rows in list(results.tables["attribution"].groupby(TRIPLE, sort=False))[:2]:
        confusions = rows[rows["presented"] != rows["answered"]]
        lost, unused, better = (
            (confusions[flag] == "yes").sum()
            for flag in ("features_lose", "classifier_loses", "machine_better")
        )
        found.append(
            f"For {who_at(records(rows)[0])}, the features account for {counted(lost, 'marked confusion')} and "
            f"the classifier for {unused}; in {better}, the machine does better than listeners who hear its features."
        )
    return found


def section(results: Results) -> Section:
    if results.tables["confusions"].empty:
        return Section(
            "Confusions", [Missing("No reference holds a phone. Check the corpus's `text`.")]
        )
    blocks: list[Block] = []
    if results.sentences:
        blocks.append(
            Text(
                f"These matrices come from the phone alignments. The column {DELETED} is a deletion, and "
                f"{OTHER} is a vowel for a consonant or the reverse; insertions are left out. Answers are "
                "whole words, so the lexicon shapes the confusions, and an alignment finds some matching "
                "phones even in a wholly wrong answer."
            )
        )
    pairs = list(_pair_pictures(results))
    blocks += [*pairs, *_attribution(results), *_series_pictures(results, folded=bool(pairs))]
    return Section("Confusions", [*blocks, _marked_cells(results)])


def _pair_pictures(results: Results) -> Iterator[Picture]:
    """Draw both sides of a contrast and their difference. Only named contrasts get every SNR."""
    rows = leading(results, "confusion_differences")
    named = bool(results.settings.analysis.contrasts)
    every = named and not results.sentences
    if not named:
        rows = rows[
            rows["adaptation"].eq(rows["against_adaptation"])
            | rows["responder"].ne(rows["against_responder"])
        ]
    pairs = (
        records(rows[PAIR].drop_duplicates())
        if every
        else easiest_of_each(rows)[: 1 if results.sentences else None]
    )
    parts = [
        (place, pair, *part)
        for place, pair in enumerate(pairs)
        for part in _categories(_cells_of(rows, pair))
    ]
    for place, pair, category, cells in parts[:MOST_PICTURES]:
        mark = np.where(cells["marked"] == "yes", "box", "")
        panels = [
            _panel(cells, who_at(pair, "against_"), "against_percent", results),
            _panel(cells, who_at(pair), "percent", results),
            _panel(
                cells.assign(mark=mark),
                "The second less the first, in points",
                "difference",
                results,
            ),
        ]
        yield Picture(
            "confusion-difference",
            f"{category}: {who_at(pair)} against {who_at(pair, 'against_')}",
            f"{_ROWS} {_pairing(cells)} {CRITERION} Marked cells are boxed.",
            _joined(panels),
            matrices,
            folded=place > 0 and not named,
        )


def _attribution(results: Results) -> list[Block]:
    rows = results.tables["attribution"]
    if rows.empty:
        advice = (
            "Tracing confusions to the features or to the classifier takes listeners on both signals. "
            "Put `original` and `resynthesized` in the experiment's `signals` and run `misheard listen`. "
            "If they are heard at different SNRs, name those under `analysis.attributions`."
        )
        return [Missing(advice)]
    blocks: list[Block] = []
    triples = [cells for _, cells in rows.groupby(TRIPLE, sort=False)]
    parts = [(place, *part) for place, cells in enumerate(triples) for part in _categories(cells)]
    for place, category, cells in parts[:MOST_PICTURES]:
        first = records(cells)[0]
        lost = np.where(cells["features_lose"] == "yes", "box", "")
        unused = np.select(
            [cells["classifier_loses"] == "yes", cells["machine_better"] == "yes"],
            ["box", "circle"],
            "",
        )
        panels = [
            _panel(
                cells,
                f"Listeners, original, {snr_name(first['original_snr'])}",
                "original",
                results,
            ),
            _panel(
                cells.assign(mark=lost),
                f"Listeners, resynthesized, {snr_name(first['resynthesized_snr'])}",
                "resynthesized",
                results,
            ),
            _panel(cells.assign(mark=unused), who_at(first), "machine", results),
        ]
        caption = (
            f"{_ROWS} A box in the second matrix marks what resynthesis makes worse: the features lost it. "
            "A box in the third marks what the machine does worse than listeners who hear its features: "
            "the classifier lost it. A circle marks what the machine does better. After Figures 1 to 3 of "
            f"the logatome paper. {CRITERION}"
        )
        title = f"{category}: features or classifier, for {who_at(first)}"
        blocks.append(
            Picture("attribution", title, caption, _joined(panels), matrices, folded=place > 0)
        )
    marked = rows[(rows["cause"] != "") | (rows["machine_better"] == "yes")]
    caption = "Rates are in percent. The two steps are in points, with 95% intervals."
    table = Table(
        "What each marked confusion is due to",
        listing(marked, _cause),
        caption,
        results.source("attribution"),
    )
    return [*blocks, table]


def _series_pictures(results: Results, *, folded: bool) -> Iterator[Picture]:
    """Draw each responder at every SNR. Sentences' matrices are large, so those get two at most."""
    series = each_series(results.main("confusions"))
    if results.sentences:
        series = [
            (first, rows[rows["snr"].isin(easiest_first(rows)["snr"].unique()[:3:2])])
            for first, rows in series[:1]
        ]
    # A single matrix has been shown already if there is anything to set it against.
    series = [(first, rows) for first, rows in series if rows["snr"].nunique() > 1 or not folded]
    parts = [
        (place, first, *part)
        for place, (first, rows) in enumerate(series)
        for part in _categories(rows)
    ]
    for place, first, category, cells in parts[:MOST_PICTURES]:
        by_snr = easiest_first(cells).groupby("snr", sort=False)
        panels = [_panel(part, snr_name(snr), "percent", results) for snr, part in by_snr]
        yield Picture(
            "confusions",
            f"{category}: {who(first)}",
            _ROWS,
            _joined(panels),
            matrices,
            folded=folded or place > 0,
        )


def _marked_cells(results: Results) -> Table:
    rows = leading(results, "confusion_differences").query("marked == 'yes'")

    def cells(row: Row) -> Cells:
        return {
            **sides(row),
            "Presented": phone(row["presented_ipa"]),
            "Answered": phone(row["answered_ipa"]),
            ("Percent", "Own"): figure(row, "percent"),
            ("Percent", "Other"): figure(row, "against_percent"),
            "Difference": figure(row, "difference"),
        }

    source = results.source("confusion_differences")
    return Table(
        "Marked cells of the difference matrices",
        listing(rows, cells),
        CRITERION,
        source,
        folded=True,
    )


def _cause(row: Row) -> Cells:
    causes = {"both": "features and classifier"}.get(row["cause"], row["cause"])
    return {
        "Machine": who_at(row),
        "Presented": phone(row["presented_ipa"]),
        "Answered": phone(row["answered_ipa"]),
        ("Rate", "Original"): figure(row, "original"),
        ("Rate", "Resynthesized"): figure(row, "resynthesized"),
        ("Rate", "Machine"): figure(row, "machine"),
        ("Step", "Features"): figure(row, "features"),
        ("Step", "Classifier"): figure(row, "classifier"),
        "Due to": "; ".join(
            filter(None, [causes, "machine does better" * (row["machine_better"] == "yes")])
        ),
    }


def _pairing(cells: pd.DataFrame) -> str:
    if (cells["paired"] == "yes").all():
        return "Both sides are on the same utterances."
    return "The sides share no utterance, so they are compared whole."


def _cells_of(rows: pd.DataFrame, pair: Row) -> pd.DataFrame:
    return rows[(rows[PAIR] == [pair[column] for column in PAIR]).all(axis=1)]


def _categories(cells: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    names = {"consonant": "Consonants", "vowel": "Vowels", "other": "Items"}
    return [(names.get(name, name), part) for name, part in cells.groupby("category")]


def _panel(cells: pd.DataFrame, title: str, column: str, results: Results) -> pd.DataFrame:
    """Lay out one matrix as `figures.matrices` takes it."""
    # Targets that share a symbol can be told apart only by their labels.
    by_label = cells["presented"].nunique() > cells["presented_ipa"].nunique()
    presented, answered = (
        cells[side if by_label else f"{side}_ipa"] for side in ("presented", "answered")
    )
    if results.sentences:
        answered = answered.where(answered.isin([*presented, ""]), OTHER)
    table = pd.DataFrame(
        {
            "panel": title,
            "scale": "difference" if column == "difference" else "percent",
            "presented_ipa": presented,
            "answered_ipa": answered.replace("", DELETED),
            "value": cells[column],
            "mark": cells.get("mark", ""),
        }
    )
    names = list(table.columns[:4])
    return table.groupby(names, as_index=False).agg({"value": "sum", "mark": "max"})


def _joined(panels: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(panels, ignore_index=True)
