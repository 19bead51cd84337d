"""Tables as a spreadsheet in which text stays text."""

import io
import re
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell.cell import WriteOnlyCell

# openpyxl's own pattern has only the control characters, and it writes the rest as they are.
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_workbook(sheets: dict[str, pd.DataFrame]) -> bytes:
    workbook = Workbook(write_only=True)
    for name, table in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.freeze_panes = "A2"
        sheet.append([_cell(sheet, column) for column in table.columns])
        for row in table.itertuples(index=False):
            sheet.append([_cell(sheet, value) for value in row])
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def _cell(sheet: Any, value: object) -> object:
    if not isinstance(value, str):
        return None if pd.isna(value) else value
    cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", value))
    # openpyxl would make a formula of text that starts with `=`, and so would editing the cell.
    cell.data_type = "s"
    cell.quotePrefix = True
    return cell
