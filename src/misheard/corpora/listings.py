"""The files that list a corpus: a table, Common Voice's TSV, or a JSON object on each line."""

import json
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from misheard.errors import InputError, some_of
from misheard.files.text import read_text
from misheard.tables import read_table

_USUAL_NAMES = ("metadata.csv", "metadata.jsonl", "validated.tsv")
_REQUIRED = ("audio", "text")
_SYNONYMS = {
    "audio": "file filename path wav file_name audio_filepath audio_path audio_file file_path "
    "filepath wav_filename wav_path",
    "text": "transcript transcription sentence",
    "speaker": "talker speaker_id talker_id client_id spk_id spk",
    "utterance": "id",
    "snr": "snr_db snr_(db)",
    "closed_set": "closed_set",
}
_ALIASES = {
    spelling: ours
    for ours, names in _SYNONYMS.items()
    for name in names.split()
    for spelling in (name, name.replace("_", " "))
}
_COMMON_VOICE = b"client_id\tpath\t"

_Records = Iterator[tuple[int, dict[str, str]]]
"""Line numbers and the cells on them."""


def listing_in(folder: Path) -> Path | None:
    """Return the file that lists a Hugging Face or Common Voice folder."""
    return next((folder / name for name in _USUAL_NAMES if (folder / name).is_file()), None)


def read_listing(path: Path, language_code: str | None) -> pd.DataFrame:
    """Return a table of text with our names for its columns, indexed by line number."""
    start = b""
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(64).removeprefix(b"\xef\xbb\xbf").lstrip()
    if start.startswith(b"{"):
        return _tabulate(path, _json_lines(path))
    if start.startswith(_COMMON_VOICE):
        return _tabulate(path, _common_voice(path, language_code))
    return read_table(path, required=_REQUIRED, aliases=_ALIASES, language_code=language_code)


def _tabulate(path: Path, records: _Records) -> pd.DataFrame:
    rows = dict(records)
    table = pd.DataFrame(list(rows.values()), index=list(rows), dtype=str).fillna("")
    for alias, ours in _ALIASES.items():
        if alias in table and ours not in table:
            table = table.rename(columns={alias: ours})
    if rows and (missing := [name for name in _REQUIRED if name not in table]):
        raise InputError(f"{path} has no {missing[0]!r}, only {some_of(table, most=30)}.")
    return table


def _lines(path: Path, language_code: str | None = None) -> Iterator[tuple[int, str]]:
    lines = read_text(path, language_code).split("\n")
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def _json_lines(path: Path) -> _Records:
    for number, line in _lines(path):
        try:
            # Numbers stay as they are written, since they may be ids.
            record = json.loads(line, parse_float=str, parse_int=str, parse_constant=str)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(f"{path}, line {number}: expected one whole JSON object on each line.")
        yield (
            number,
            {
                key.lower(): str(value).strip()
                for key, value in record.items()
                if isinstance(value, str | bool)
            },
        )


def _common_voice(path: Path, language_code: str | None) -> _Records:
    """Common Voice quotes nothing, and many a sentence has one quotation mark of a pair."""
    lines = _lines(path, language_code)
    names = next(lines)[1].split("\t")
    for number, line in lines:
        cells = [cell.strip() for cell in line.split("\t")]
        if any(cells[len(names) :]):
            raise InputError(
                f"{path}, line {number}: there are {len(cells)} cells under {len(names)} names."
            )
        if any(cells):
            yield number, dict(zip(names, cells, strict=False))
