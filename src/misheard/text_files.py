"""From the bytes of a user's file to text."""

import re
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from misheard.errors import InputError

MAX_FILE_MB = 200
ENCODINGS = [
    *("utf_8", "utf_16", "utf_32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp932", "gb18030", "cp949", "cp950", "mac_roman"),
]
"""What spreadsheets and editors save, the likeliest first."""
_LEADING_LINES = 100


def read_text(path: Path, language_code: str | None = None) -> str:
    """Read a user's text file, whatever its encoding, with `\\n` for every line end."""
    return decode(read_bytes(path), path, language_code)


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
    """Turn the bytes of the file at `path` into text."""
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    if not matches:
        raise InputError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    text = str(min(matches, key=_doubt)).replace("\ufeff", "").replace("\0", "")
    return re.sub(r"\r\r\n|\r\n?", "\n", text)


def _doubt(match: CharsetMatch) -> tuple[bool, float]:
    """The library's own order takes IPA in UTF-8 for Korean, and `très` for Czech `trčs`."""
    rank = min(ENCODINGS.index(name) for name in match.could_be_from_charset if name in ENCODINGS)
    return rank > 0, match.chaos - 0.2 * match.coherence + 0.004 * rank
