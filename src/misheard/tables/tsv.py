"""Our own TSV files, which are safe to open in a spreadsheet."""

import csv
import io
import re
from functools import lru_cache
from pathlib import Path

import pandas as pd

from misheard.files.writing import whole_file

_FORMULA = re.compile(r"(?![+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\Z|-inf\Z)'*\s*[=+@-]", re.IGNORECASE)
_INERT = r"'+\s*[=+@-]"


def read_tsv(path: Path) -> pd.DataFrame:
    """Read a table that `write_tsv` wrote."""
    table = pd.read_csv(path, sep="\t", dtype=str, na_filter=False, encoding="utf-8")
    return restored(table).rename(columns=lambda name: name[1:] if re.match(_INERT, name) else name)


def write_tsv(table: pd.DataFrame, path: Path) -> None:
    """Write a table whole or not at all."""
    with whole_file(path) as partial:
        partial.write_bytes(format_tsv(table).encode())


def format_tsv(table: pd.DataFrame) -> str:
    """Lay out a table as TSV. An apostrophe goes before text that a spreadsheet would run."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(map(_format, table.columns))
    writer.writerows(zip(*(_formatted(cells) for _, cells in table.items()), strict=True))
    return text.getvalue()


def _formatted(cells: pd.Series) -> list[str]:
    """Format each value once, as most cells repeat another. 1, 1.0 and True are told apart."""
    once = lru_cache(maxsize=None, typed=True)(_format)
    values = cells.astype(object).where(cells.notna(), "").tolist()
    # A user's data frame may hold lists, which cannot be looked up.
    return list(map(_format if cells.dtype == object else once, values))


def _format(value: object) -> str:
    if isinstance(value, float):
        # Six decimals place a time to the sample; small p-values keep their digits.
        return f"{round(value, 6) + 0.0:.15g}" if abs(value) >= 0.01 else f"{value + 0.0:.4g}"
    text = str(value).replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) else text


def restored(table: pd.DataFrame) -> pd.DataFrame:
    """Take off the apostrophes that `format_tsv` puts before text."""
    for name, cells in table.items():
        if any(re.match(_INERT, cell) for cell in cells.unique() if cell[:1] == "'"):
            table[name] = cells.mask(cells.str.match(_INERT), cells.str[1:])
    return table
