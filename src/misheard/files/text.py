"""From the bytes of a user's file to text."""

import re
from pathlib import Path

from misheard.errors import InputError
from misheard.files.code_pages import code_pages

MAX_FILE_MB = 200
MAX_ROWS = 1_000_000

STRUCTURE = re.compile(r"""\A["']?(\[[\s\[{\\]*["']|\{[\s\\]*["']|\{\s*\w+\s*:)|\{\s*"\w+"\s*:""")
"""Found in JSON and in a list or dictionary as Python prints it, even if cut short or quoted."""

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_MIN_NON_ASCII_BYTES = 10
_LEADING_LINES = 100


def read_text(path: Path, language_code: str | None = None) -> str:
    """Read a user's text file that has a row on each line, with `\\n` for every line end."""
    text = decode(read_bytes(path), path, language_code)
    check_row_count(text.count("\n") + (not text.endswith("\n")), path)
    return text


def check_row_count(rows: int, path: Path) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows.")


def leading_rows(text: str) -> list[set[str]]:
    """Return the lower-case cells of the first lines, among which a table would have its header."""
    lines = filter(str.strip, text.split("\n", _LEADING_LINES)[:_LEADING_LINES])
    return [{cell.strip(' "') for cell in re.split("[\t,;|]", line.lower())} for line in lines]


def read_bytes(path: Path) -> bytes:
    """Read a file, unless it is past the size limit."""
    try:
        if path.is_fifo():
            raise InputError(f"{path} is a pipe, which can be read only once. Save it to a file.")
        if path.stat().st_size > MAX_FILE_MB * 10**6:
            raise InputError(f"{path} is larger than the limit of {MAX_FILE_MB} MB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def decode(data: bytes, path: Path, language_code: str | None = None) -> str:
    """Turn the bytes of the file at `path`, in Unicode or the language's code page, into text."""
    import chardet  # Slow to import, and most jobs read only our own files.

    pages = code_pages(language_code)
    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=[*_UNICODE, *pages],
        no_match_encoding=pages[0],
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise InputError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    if encoding in pages and _is_ambiguous(data, is_usual_page=encoding == pages[0]):
        encoding = "utf-8"  # Which fails at the first byte that is in doubt.
    try:
        text = _with_newlines(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = _with_newlines(error.object[: error.start].decode(encoding)).count("\n") + 1
        raise InputError(
            f"{path}, line {line}: the byte 0x{error.object[error.start]:02X} is no character in "
            f"{encoding}. Correct it, or save the whole file as UTF-8."
        ) from None
    return text.replace("\ufeff", "").replace("\0", "")


def _is_ambiguous(data: bytes, *, is_usual_page: bool) -> bool:
    """A code page can decode nearly anything, also damaged UTF-8, or a few bytes of another."""
    as_utf8 = data.decode("utf-8", "replace")
    stray = as_utf8.count("\N{REPLACEMENT CHARACTER}")
    well_formed = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - stray
    return well_formed >= stray or (stray < _MIN_NON_ASCII_BYTES and not is_usual_page)


def _with_newlines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
