"""Reading the tables that users bring, and reading and writing our own. Every cell is text."""

import csv
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import pandas as pd

from misheard.errors import InputError
from misheard.files import whole_file
from misheard.messages import some_of
from misheard.text_files import decode, read_bytes

MAX_ROWS = 1_000_000
HEADER_WITHIN_ROWS = 100
SEPARATORS = "\t,;|"

_FORMULA = re.compile(r"(?![+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\Z|-inf\Z)'*\s*[=+@-]", re.IGNORECASE)
_INERT = r"'+\s*[=+@-]"
_SPREADSHEET_ERROR = r"#(NAME\?|NAAM\?|NOM ?\?|VALUE!|WERT!|REF!|N/A|DIV/0!|NUM!|ERROR!)|Err:5\d\d"

Row = tuple[int, list[str]]
"""A line number and the cells that start there."""


class _Header(NamedTuple):
    missing: list[str]
    line: int
    names: list[str]
    as_typed: list[str]

    def rank(self) -> tuple[int, int]:
        return len(self.missing), -sum(map(bool, self.names))


def is_workbook(path: Path) -> bool:
    return read_bytes(path).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_table(
    path: Path,
    *,
    required: Collection[str] = (),
    aliases: Mapping[str, str] | None = None,
    language_code: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx table as a spreadsheet saves it or a person types it.

    Column names are in lower case, and `aliases` maps other names to any of ours that are absent.
    The header is the first row with the `required` columns. The index is each row's line number.
    """
    if is_workbook(path):
        header, rows = _read_workbook(path, required, aliases or {})
    else:
        header, rows = _read_delimited(path, required, aliases or {}, language_code)
    if not any(header.names):
        raise InputError(f"{path} is empty.")
    if header.missing:
        raise InputError(
            f"{path} has no column {' or '.join(map(repr, header.missing))}. "
            f"Its columns are {some_of(filter(None, header.as_typed), most=30)}."
        )
    for name in filter(None, header.names):
        if header.names.count(name) > 1:
            raise InputError(f"{path}, line {header.line}: two columns are called {name!r}.")

    table = _tabulate(path, header, rows, aliases or {})
    for name in required:
        for line, cell in table[name][table[name].str.fullmatch(_SPREADSHEET_ERROR)].items():
            raise InputError(
                f"{path}, line {line}: the {name} is {cell}, a spreadsheet's error. "
                "Format the cell as text and enter it again."
            )
    return _restored(table)


def read_tsv(path: Path) -> pd.DataFrame:
    """Read a table that `write_tsv` wrote."""
    table = pd.read_csv(path, sep="\t", dtype=str, na_filter=False, encoding="utf-8")
    return _restored(table).rename(
        columns=lambda name: name[1:] if re.match(_INERT, name) else name
    )


def write_tsv(table: pd.DataFrame, path: Path) -> None:
    """Write a table whole or not at all."""
    with whole_file(path) as partial:
        partial.write_bytes(format_tsv(table).encode())


def format_tsv(table: pd.DataFrame) -> str:
    """Lay out a table as TSV. An apostrophe goes before text that a spreadsheet would run."""
    cells = table.astype(object).where(table.notna(), "").map(_format).rename(columns=_format)
    return cells.to_csv(sep="\t", index=False, lineterminator="\n")


def _format(value: object) -> str:
    if isinstance(value, float):
        # Six decimals place a time to the sample; small p-values keep their digits.
        return f"{round(value, 6) + 0.0:.15g}" if abs(value) >= 0.01 else f"{value + 0.0:.4g}"
    text = str(value).replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) else text


def _restored(table: pd.DataFrame) -> pd.DataFrame:
    for name, cells in table.items():
        if any(re.match(_INERT, cell) for cell in cells.unique() if cell[:1] == "'"):
            table[name] = cells.mask(cells.str.match(_INERT), cells.str[1:])
    return table


def _names(cells: list[str], aliases: Mapping[str, str]) -> list[str]:
    names = [" ".join(cell.lower().split()) for cell in cells]
    for alias, ours in aliases.items():
        if alias in names and ours not in names:
            names = [ours if name == alias else name for name in names]
    return names


def _find_header(
    rows: Iterable[Row], required: Collection[str], aliases: Mapping[str, str]
) -> _Header:
    """Return the first row with all required names, or else the row that is most like a header."""
    best = _Header(list(required), 0, [], [])
    for line, cells in islice(rows, HEADER_WITHIN_ROWS):
        names = _names(cells, aliases)
        header = _Header([name for name in required if name not in names], line, names, cells)
        if required and not header.missing:
            return header
        best = min(best, header, key=_Header.rank)
    return best


def _tabulate(
    path: Path, header: _Header, rows: Iterable[Row], aliases: Mapping[str, str]
) -> pd.DataFrame:
    width = len(header.names)
    found = {}
    for line, cells in rows:
        cells = [cell.strip() for cell in cells]
        if line <= header.line or not any(cells) or cells[0] == "```":
            continue
        # Files that were joined end to end repeat their header.
        if cells[-1].lower() in (header.names[-1], *aliases) and (
            _names(cells, aliases) == header.names
        ):
            continue
        found[line] = (cells + [""] * width)[:width]
        if len(found) > MAX_ROWS:
            raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows.")
    table = pd.DataFrame(list(found.values()), index=list(found), columns=header.names, dtype=str)
    return table.drop(columns="", errors="ignore")


def _read_delimited(
    path: Path, required: Collection[str], aliases: Mapping[str, str], language_code: str | None
) -> tuple[_Header, Iterable[Row]]:
    text = decode(read_bytes(path), path, language_code)
    lines = re.sub(r'\A"?sep=."?(?=\n)', "", text).split("\n")
    headers = {
        separator: _find_header(_records(path, lines, separator, None), required, aliases)
        for separator in SEPARATORS
    }
    separator = min(headers, key=lambda separator: headers[separator].rank())
    return headers[separator], _records(path, lines, separator, headers[separator])


def _records(path: Path, lines: list[str], separator: str, header: _Header | None) -> Iterator[Row]:
    """Split lines into cells. Below a header, refuse what would shift cells or swallow rows."""
    at = max(header.line - 1, 0) if header else 0
    while at < len(lines):
        cells, span = lines[at].split(separator), 1
        if '"' in lines[at]:
            onward = (f"{lines[line].rstrip(' ')}\n" for line in range(at, len(lines)))
            reader = csv.reader(onward, delimiter=separator, skipinitialspace=True, strict=True)
            # If this fails, the mark is part of the text, in a file written without quoting.
            with suppress(csv.Error):
                cells, span = next(reader), reader.line_num
        if header and at >= header.line:
            _check_record(f"{path}, line {at + 1}", cells, separator, header.names)
        yield at + 1, cells
        at += span


def _check_record(place: str, cells: list[str], separator: str, names: list[str]) -> None:
    if len(cells) > len(names):
        named = max(column for column, name in enumerate(names, 1) if name)
        if "".join(cells[named:]).strip():
            raise InputError(
                f"{place}: there are {len(cells)} cells under {named} column names. "
                f"Put quotation marks around text that holds {separator!r}."
            )
    for column, cell in enumerate(cells):
        first, *later = cell.split("\n")
        if later and (later[-1].count(separator) >= column if column else separator in first):
            raise InputError(
                f"{place}: a quotation mark in column {column + 1} is closed only on a later line, "
                "which looks like a row of its own. Remove the mark or the line break."
            )


def _read_workbook(
    path: Path, required: Collection[str], aliases: Mapping[str, str]
) -> tuple[_Header, Iterable[Row]]:
    sheets = _sheets(path)
    headers = {name: _find_header(rows, required, aliases) for name, rows in sheets.items()}
    filled = [
        name
        for name, header in headers.items()
        if not header.missing and any(any(cells) for _, cells in sheets[name][header.line :])
    ]
    if required and len(filled) > 1:
        raise InputError(
            f"{path} has such a table on several sheets ({', '.join(filled)}). Put it all on one."
        )
    name = min(filled or headers, key=lambda name: headers[name].rank())
    return headers[name], sheets[name]


def _sheets(path: Path) -> dict[str, list[Row]]:
    from openpyxl import load_workbook  # Slow to import, and most jobs meet no workbook.

    sheets = {}
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            computed = load_workbook(file, read_only=True, data_only=True)
            for shown, typed in zip(
                computed.worksheets, load_workbook(file, read_only=True).worksheets, strict=True
            ):
                # Some programs declare a smaller sheet than they write.
                shown.reset_dimensions()
                typed.reset_dimensions()
                rows = enumerate(zip(shown.iter_rows(), typed.iter_rows(), strict=True), 1)
                sheets[shown.title] = [(line, list(map(_cell_text, *pair))) for line, pair in rows]
    except (BadZipFile, KeyError, OSError, SyntaxError, ValueError):
        raise InputError(f"{path} is no readable xlsx workbook. Save it as xlsx or CSV.") from None
    return sheets


def _cell_text(shown: Any, typed: Any) -> str:
    value = shown.value
    if typed.data_type == "f" and (
        shown.data_type == "e" or (value, shown.data_type) == (None, "n")
    ):
        # A sentence that begins with `=` or `-` is stored as a formula that has no result.
        is_sentence = isinstance(typed.value, str) and not re.search(
            r"\w\(|[A-Z]\$?\d", typed.value
        )
        return typed.value if is_sentence else "#VALUE!"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        # An id such as 007 or 1.10 may be a number that is formatted with those zeros.
        if zeros := re.fullmatch(r"0+(?:\.(0+))?", shown.number_format):
            padded = f"{value:0{len(zeros[0])}.{len(zeros[1] or '')}f}"
            if float(padded) == value:
                return padded
        return f"{value:.15g}"
    return "" if value is None else str(value)
