"""The one reader of users' tables."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from pathlib import Path

import pandas as pd

from misheard.errors import InputError, some_of
from misheard.files.text import check_row_count
from misheard.tables.delimited import read_delimited
from misheard.tables.headers import Columns, Line
from misheard.tables.tsv import restored
from misheard.tables.workbooks import is_workbook, read_workbook

_SPREADSHEET_ERROR = r"#(NAME\?|NAAM\?|NOM ?\?|VALUE!|WERT!|REF!|N/A|DIV/0!|NUM!|ERROR!)|Err:5\d\d"
_LAST_LINES = ("```", "END OF FILE")
"""What ends a table that was pasted from Markdown, or exported from Gorilla."""
_QUALTRICS_MARKS = re.compile(r'^{"ImportId"|(^|\t)(Start Date|Response ID)(\t|$)')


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
    columns = Columns(required, aliases or {})
    header, rows = (
        read_workbook(path, columns)
        if is_workbook(path)
        else read_delimited(path, columns, language_code)
    )
    if not any(header.names):
        raise InputError(f"{path} is empty.")
    if header.missing:
        raise InputError(
            f"{path} has no column {' or '.join(map(repr, header.missing))}. "
            f"Its columns are {some_of(filter(None, header.as_typed), most=30)}."
        )
    names = pd.Index(filter(None, header.names))
    for name in names[names.duplicated()]:
        raise InputError(f"{path}, line {header.line}: two columns are called {name!r}.")

    found = _data_rows(path, list(names), rows, columns)
    for line in _further_headers(found):
        del found[line]
    table = pd.DataFrame(list(found.values()), index=list(found), columns=names, dtype=str)
    for name in required:
        for line, cell in table[name][table[name].str.fullmatch(_SPREADSHEET_ERROR)].items():
            raise InputError(
                f"{path}, line {line}: the {name} is {cell}, a spreadsheet's error. "
                "Format the cell as text and enter it again."
            )
    return restored(table)


def _data_rows(
    path: Path, names: list[str], rows: Iterable[Line], columns: Columns
) -> dict[int, list[str]]:
    found = {}
    for line, cells in rows:
        cells = [cell.strip() for cell in cells]
        if not any(cells) or (cells[0] in _LAST_LINES and not any(cells[1:])):
            continue
        # Files that were joined end to end repeat their header.
        if cells[-1].lower() in (names[-1], *columns.aliases) and columns.names(cells) == names:
            continue
        found[line] = cells
        check_row_count(len(found), path)
    return found


def _further_headers(rows: dict[int, list[str]]) -> list[int]:
    """Return the lines on which Qualtrics has put its columns' labels and, in a CSV, their ids."""
    top = list(islice(rows, 2))
    if top and rows[top[-1]][0].startswith('{"ImportId"'):
        return top
    return [line for line in top[:1] if _QUALTRICS_MARKS.search("\t".join(rows[line]))]
