"""Reading the cells of an xlsx workbook as they were typed."""

import io
import re
import warnings
import zlib
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from misheard.errors import InputError
from misheard.files.text import MAX_FILE_MB, check_row_count, read_bytes
from misheard.tables.headers import HEADER_WITHIN_ROWS, Columns, Header, Line

_EMPTY_CELL = re.compile(rb'<c r="[^<>]*(?:/>|></c>)')
_EMPTY_ROW = re.compile(rb'<row r="[^<>]*(?:/>|></row>)')
_FORMULA = re.compile(rb"[<:]f[ >]")
_NOT_A_PLAIN_NUMBER = re.compile(r'[%/$€£¥₹]|E\+|"[^"]*\w[^"]*"')
"""What the format of a share, a fraction, a sum of money or a power of ten has."""
_DIGITS_KEPT = 15
_MOST_EMPTY_ELEMENTS = 2_000_000
_DAMAGE = (BadZipFile, EOFError, LookupError, OSError, SyntaxError, ValueError, zlib.error)


def is_workbook(path: Path) -> bool:
    return read_bytes(path).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(path: Path, columns: Columns) -> tuple[Header, list[Line]]:
    """Return the header, and the rows below it with a cell for each named column."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _only_table(path, _sheets(path), columns)
    except _DAMAGE:
        raise InputError(f"{path} is no readable xlsx workbook. Save it as xlsx or CSV.") from None


class _Sheet:
    """openpyxl gives either a formula or its result, so a sheet with formulas is opened twice."""

    def __init__(self, path: Path, *views: Any) -> None:
        self.path, self.name, self._views = path, views[0].title, views
        for view in views:
            view.reset_dimensions()  # Some programs declare a smaller sheet than they write.

    def top(self) -> Iterator[Line]:
        for line, shown, typed in self._rows(width=None):
            yield line, list(map(_cell_text, shown, typed))

    def below(self, header: Header, required: Collection[str]) -> Iterator[Line]:
        named = header.named()
        as_typed = [column for column in named if header.names[column] in required]
        for line, shown, typed in islice(self._rows(width=named[-1] + 1), header.line, None):
            check_row_count(line - header.line, self.path)
            for column in as_typed:
                if _was_converted(shown[column]):
                    raise InputError(
                        f"{self.path}, line {line}: the spreadsheet has turned the "
                        f"{header.names[column]} into a date, time, share, sum or rounded number. "
                        "Format the cell as text and enter it again."
                    )
            cells = [_cell_text(shown[column], typed[column]) for column in named]
            if any(cells):
                yield line, cells

    def _rows(self, width: int | None) -> Iterator[tuple[int, Any, Any]]:
        views = zip(*(view.iter_rows(max_col=width) for view in self._views), strict=True)
        return ((line, cells[0], cells[-1]) for line, cells in enumerate(views, 1))


def _only_table(path: Path, sheets: list[_Sheet], columns: Columns) -> tuple[Header, list[Line]]:
    headers = {sheet: columns.find_header(sheet.top()) for sheet in sheets}
    filled = {
        sheet: rows
        for sheet, header in headers.items()
        if header.named()
        and not header.missing
        and (rows := list(sheet.below(header, columns.required)))
    }
    if columns.required and len(filled) > 1:
        names = ", ".join(sheet.name for sheet in filled)
        raise InputError(f"{path} has such a table on several sheets ({names}). Put it all on one.")
    sheet = min(filled or headers, key=lambda sheet: headers[sheet].rank())
    return headers[sheet], filled.get(sheet, [])


def _sheets(path: Path) -> list[_Sheet]:
    from openpyxl import load_workbook  # Slow to import, and most jobs meet no workbook.

    parts = _unpacked(path)
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    books = [load_workbook(packed, read_only=True, data_only=True)]
    if any(map(_FORMULA.search, parts.values())):
        books.append(load_workbook(packed, read_only=True))
    views = zip(*(book.worksheets for book in books), strict=True)
    return [_Sheet(path, *sheet) for sheet in views]


def _unpacked(path: Path) -> dict[str, bytes]:
    """Return the parts without their empty cells, of which formatting can leave millions."""
    parts = {}
    with ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_FILE_MB * 10**6:
            raise InputError(
                f"{path} unpacks to more than the limit of {MAX_FILE_MB} MB. Save it as CSV."
            )
        for part in archive.infolist():
            with archive.open(part) as file:
                content = file.read(part.file_size)
            parts[part.filename] = content = _EMPTY_ROW.sub(b"", _EMPTY_CELL.sub(b"", content))
            check_row_count(content.count(b"</row>") - HEADER_WITHIN_ROWS, path)
            # An empty cell that does not give its address holds the place of those after it.
            if content.count(b"/>") > _MOST_EMPTY_ELEMENTS:
                raise InputError(f"{path} has millions of empty cells. Save it as CSV.")
    return parts


def _was_converted(cell: Any) -> bool:
    """`3:30`, `1-2`, `50%` and `$5` are stored as numbers, which do not say what was typed."""
    if cell.data_type != "n" or cell.value is None:
        return cell.data_type == "d"
    without_locale = re.sub(r"\[\$-\w+\]", "", cell.number_format)
    return abs(cell.value) >= 10**_DIGITS_KEPT or bool(_NOT_A_PLAIN_NUMBER.search(without_locale))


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
