"""Reading the tables that users bring, and reading and writing our own. Every cell is text."""

from misheard.tables.reading import read_table
from misheard.tables.tsv import format_tsv, read_tsv, write_tsv
from misheard.tables.workbooks import is_workbook

__all__ = ["format_tsv", "is_workbook", "read_table", "read_tsv", "write_tsv"]
