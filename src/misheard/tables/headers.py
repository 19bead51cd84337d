"""Finding the row that names a table's columns."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

HEADER_WITHIN_ROWS = 100

Line = tuple[int, list[str]]
"""A line number and the cells that start there."""


class Header(NamedTuple):
    missing: list[str]
    line: int
    names: list[str]
    as_typed: list[str]

    def rank(self) -> tuple[int, int]:
        return len(self.missing), -sum(map(bool, self.names))

    def named(self) -> list[int]:
        """Return the positions of the columns that have a name. The others are not read."""
        return [column for column, name in enumerate(self.names) if name]


@dataclass(frozen=True)
class Columns:
    """What a table is expected to have."""

    required: Collection[str]
    aliases: Mapping[str, str]

    def names(self, cells: list[str]) -> list[str]:
        names = [" ".join(cell.lower().split()) for cell in cells]
        for alias, ours in self.aliases.items():
            if alias in names and ours not in names:
                names = [ours if name == alias else name for name in names]
        return names

    def find_header(self, rows: Iterable[Line]) -> Header:
        """Return the first row with all required names, or else the one most like a header."""
        best = Header(list(self.required), 0, [], [])
        for line, cells in islice(rows, HEADER_WITHIN_ROWS):
            names = self.names(cells)
            missing = [name for name in self.required if name not in names]
            header = Header(missing, line, names, cells)
            if self.required and not missing:
                return header
            best = min(best, header, key=Header.rank)
        return best
