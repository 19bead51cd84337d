"""The parts that a report is built of. They hold plain text, which only the page makes HTML."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure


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
    """The name of the experiment's table that has all the rows."""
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
