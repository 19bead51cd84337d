"""The parts that a report is built of. They hold plain text, which only the page makes HTML."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from misheard.report.results import Row, easiest_first, records
from misheard.report.wording import ABSENT, limits, number, snr_name, who


@dataclass(frozen=True)
class Value:
    """A figure in a table, with a smaller line below it."""

    text: str
    detail: str = ""
    style: Literal["", "marked", "published"] = ""


Cells = Mapping[str | tuple[str, str], str | Value]
"""A table's row. A column that is a pair has a heading over its own."""


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["plain", "caveat"] = "plain"


@dataclass(frozen=True)
class Missing:
    """Says how to get the data that a section lacks. What the user types is in backticks."""

    text: str


@dataclass(frozen=True)
class Table:
    title: str
    rows: list[Cells]
    caption: str = ""
    source: str = ""
    folded: bool = False


@dataclass(frozen=True)
class Picture:
    name: str
    """What its files are called. No label of the user's goes in here."""
    title: str
    caption: str
    data: pd.DataFrame
    draw: Callable[[pd.DataFrame], Figure]
    folded: bool = False


class Alignment(NamedTuple):
    title: str
    columns: list[tuple[str, str, str]]
    """Each operation with the word that was said and the word that was given."""


@dataclass(frozen=True)
class Alignments:
    title: str
    alignments: list[Alignment]
    folded: bool = False


class Clip(NamedTuple):
    snr: str
    signal: str
    title: str
    samples: np.ndarray


@dataclass(frozen=True)
class Clips:
    title: str
    clips: list[Clip]


Block = Text | Missing | Table | Picture | Alignments | Clips


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class Chapter:
    """One experiment."""

    name: str
    summary: str
    findings: dict[str, list[str]]
    """Under the title of the section that they come from."""
    caveats: list[str]
    sections: list[Section]


@dataclass(frozen=True)
class Report:
    study: str
    warnings: list[str]
    chapters: list[Chapter]
    methods: list[str]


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


def spread(parts: Iterable[tuple[Mapping[str, str], Cells]]) -> list[Cells]:
    """Gather into one row all cells that have the same leading labels."""
    rows: dict[tuple[str, ...], dict] = {}
    for labels, cells in parts:
        rows.setdefault(tuple(labels.values()), dict(labels)).update(cells)
    return list(rows.values())


def across_snrs(
    rows: pd.DataFrame, labels: Callable[[Row], Mapping[str, str]], cell: Callable[[Row], Value]
) -> list[Cells]:
    """Make a table with a column for each SNR, easiest first."""
    blank: Cells = {snr_name(snr): Value(ABSENT) for snr in easiest_first(rows)["snr"]}
    made: list[tuple[Mapping[str, str], Cells]]
    made = [(labels(row), {snr_name(row["snr"]): cell(row)}) for row in records(rows)]
    return spread([*((leading, blank) for leading, _ in made), *made])
