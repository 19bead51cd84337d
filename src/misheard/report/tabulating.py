"""From the rows of a study's tables to the cells of the report's."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd

from misheard.report.blocks import Cells, Value
from misheard.report.results import Row, easiest_first, records
from misheard.report.wording import ABSENT, limits, number, snr_name, who


def figure(row: Row, column: str, digits: int = 1) -> Value:
    """A column's value, above its interval if it has one."""
    interval = limits(row, column, digits) if f"{column}_low" in row else ""
    return Value(number(row[column], digits), interval)


def condition(row: Row) -> Cells:
    """The leading cells of a row about one responder at one SNR."""
    return {"Responder": who(row), "SNR": snr_name(row["snr"])}


def listing(rows: pd.DataFrame, cells: Callable[[Row], Cells]) -> list[Cells]:
    """Make a table's row of each row. Columns that are blank throughout are dropped."""
    made = [cells(row) for row in records(rows)]
    filled = {column for row in made for column, cell in row.items() if cell}
    return [{column: cell for column, cell in row.items() if column in filled} for row in made]


def spread(
    parts: Iterable[tuple[Mapping[str, str], Mapping[Any, str | Value]]],
    columns: Iterable[str | tuple[str, str]] = (),
) -> list[Cells]:
    """Gather into one row all cells that have the same leading labels. All get the `columns`."""
    blank = dict.fromkeys(columns, Value(ABSENT))
    rows: dict[tuple[str, ...], dict] = {}
    for labels, cells in parts:
        rows.setdefault(tuple(labels.values()), {**labels, **blank}).update(cells)
    return list(rows.values())


def across_snrs(
    rows: pd.DataFrame, labels: Callable[[Row], Mapping[str, str]], cell: Callable[[Row], Value]
) -> list[Cells]:
    """Make a table with a column for each SNR, easiest first."""
    made = [(labels(row), {snr_name(row["snr"]): cell(row)}) for row in records(rows)]
    return spread(made, map(snr_name, easiest_first(rows)["snr"]))
