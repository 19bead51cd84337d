"""Splitting CSV and TSV files into cells."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from misheard.errors import InputError
from misheard.files.text import check_row_count, decode, read_bytes
from misheard.tables.headers import Columns, Header, Line

SEPARATORS = "\t,;|"
_MOST_LINES_PER_ROW = 3


def read_delimited(
    path: Path, columns: Columns, language_code: str | None
) -> tuple[Header, Iterator[Line]]:
    """Return the header, and the rows below it with a cell for each named column."""
    text = decode(read_bytes(path), path, language_code)
    check_row_count(text.count("\n") // _MOST_LINES_PER_ROW, path)
    lines = re.sub(r'\A"?sep=."?(?=\n)', "", text).split("\n")
    headers = {
        separator: columns.find_header(_records(path, lines, separator, None))
        for separator in SEPARATORS
    }
    separator = min(headers, key=lambda separator: headers[separator].rank())
    header = headers[separator]
    named = header.named()
    return header, (
        (line, [cells[column] if column < len(cells) else "" for column in named])
        for line, cells in _records(path, lines, separator, header)
        if line > header.line
    )


def _records(path: Path, lines: list[str], separator: str, header: Header | None) -> Iterator[Line]:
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
