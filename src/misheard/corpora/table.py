"""A user's corpus, listed in a table."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from misheard.corpora.entries import Entry, names_of_files
from misheard.errors import InputError
from misheard.settings.base import snr_label
from misheard.settings.corpora import Table
from misheard.tables import read_table

_REQUIRED = ("audio", "text", "speaker")
_NEVER_BLANK = ("audio", "speaker", "utterance", "snr", "vocabulary", "closed_set", "target")
_ALIASES = {
    **dict.fromkeys(("file", "filename", "path", "wav"), "audio"),
    **dict.fromkeys(("transcript", "transcription", "sentence"), "text"),
    **dict.fromkeys(("snr_db", "snr (db)"), "snr"),
    "talker": "speaker",
    "id": "utterance",
    **{
        edge + unit: f"{edge}_s"
        for edge in ("start", "end")
        for unit in ("", " s", "-s", "s", " (s)", " time", "_time")
    },
    "closed set": "closed_set",
}
_LIKE_A_TIME = re.compile(r"(start|begin|end|stop|onset|offset|from|[tx]min)(?![a-z])")
# Later tables add these columns to the manifest's, and would overwrite the user's.
_TAKEN = """trial signal checksum achieved_snr_db frames responder kind adaptation response
    response_ms replays flag errors tokens words"""


def read(corpus: Table) -> list[Entry]:
    table = read_table(corpus.path, required=_REQUIRED, aliases=_ALIASES)
    if table.empty:
        raise InputError(f"{corpus.path} has no rows")
    table = table.rename(columns={name: f"corpus_{name}" for name in _TAKEN.split()})
    # A template's unused column says nothing, whereas one blank cell is a mistake.
    unused = [name for name in table if name not in _REQUIRED and not any(table[name])]
    table = table.drop(columns=unused)
    # Were such a column passed over, each row would get the whole recording for its few words.
    timed = [name for name in table if _LIKE_A_TIME.match(name) and name not in _PARSERS]
    if timed and "start_s" not in table and table["audio"].duplicated().any():
        raise InputError(
            f"{corpus.path}: rows share an audio file, and the column {timed[0]!r} seems to say "
            "where. Give segments in seconds, in the columns start_s and end_s"
        )
    entries = [
        _entry(row, corpus.path.parent, f"{corpus.path}, line {line}")
        for line, row in zip(table.index, table.to_dict("records"), strict=True)
    ]
    return entries if "utterance" in table else _named_after_audio(entries)


def _entry(row: dict[str, str], folder: Path, source: str) -> Entry:
    faults = [f"the {name} is blank" for name in _NEVER_BLANK if row.get(name) == ""]
    for name, parse in _PARSERS.items():
        try:
            if row.get(name):
                row[name] = parse(row[name])
        except ValueError as error:
            faults.append(f"{name}: {error}")
    audio = folder / Path(row.pop("audio").replace("\\", "/")).expanduser()
    problem = f"{source}: {'; '.join(faults)}" if faults else ""
    utterance, speaker, text = (row.pop(name, "") for name in ("utterance", "speaker", "text"))
    return Entry(utterance, speaker, audio, text, row, source, problem)


def _named_after_audio(entries: list[Entry]) -> list[Entry]:
    names = names_of_files(entry.audio for entry in entries)
    named = []
    for entry in entries:
        parts = (names[entry.audio], entry.columns.get("channel"), entry.columns.get("start_s"))
        named.append(replace(entry, utterance="_".join(filter(None, parts))))
    return named


def _seconds(cell: str) -> str:
    try:
        seconds = float(cell.replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise ValueError(f"expected a number of seconds, not {cell!r}")
    return f"{seconds:.15g}"


def _count(cell: str) -> str:
    """Read 1000, 1000.0, 1,000 or 1.000, which as a whole number can mean only one thing."""
    number = re.fullmatch(r"0*([1-9]\d{0,2}(?:[,.'’\s]\d{3})+|[1-9]\d*)(?:[.,]00?)?", cell)
    if not number:
        raise ValueError(f"expected a whole number from 1, not {cell!r}")
    return re.sub(r"\D", "", number[1])


_PARSERS: dict[str, Callable[[str], str]] = {
    "snr": snr_label,
    "vocabulary": _count,
    "channel": _count,
    "start_s": _seconds,
    "end_s": _seconds,
    "category": str.lower,
}
