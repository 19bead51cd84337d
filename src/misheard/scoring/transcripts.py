"""Reading references and responses from a table, a Kaldi `text` file or an sclite `.trn` file.

Each row gets a `place`, its file and line, for messages.
"""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from misheard.errors import InputError
from misheard.messages import some_of
from misheard.scoring.normalising import normalised
from misheard.settings.base import snr_label
from misheard.tables import is_workbook, read_table
from misheard.text_files import leading_rows, read_text

CONDITIONS = ["vocabulary", "snr", "signal", "adaptation"]
REPEATS = ["trial", "repetition"]
"""Columns that tell a second presentation from a row that was pasted twice."""

_ID_COLUMNS = ["utterance id", "utterance_id", "utterance"]
_ALIASES = {
    **dict.fromkeys(_ID_COLUMNS, "utterance"),
    **dict.fromkeys(["listener", "listener id", "listener_id"], "responder"),
    **dict.fromkeys(["participant", "subject", "recognizer"], "responder"),
    **dict.fromkeys(["snr_db", "snr db", "snr (db)", "snr [db]"], "snr"),
}
_TRN_LINE = re.compile(r"(.*)\(\s*([^()\s]+)\s*\)")


def read_references(path: Path, language_code: str) -> pd.DataFrame:
    """Return a row per utterance, with its normalised `text`."""
    table = _read(path, "text", language_code)
    table["text"] = normalised(table, "text", language_code)
    table = table.drop_duplicates(["utterance", "text"])
    refuse_repeats(table, ["utterance"], "has two different texts")
    return table


def read_responses(path: Path, language_code: str) -> pd.DataFrame:
    """Return `utterance`, `response` as typed, and any other columns; `listener` is `responder`."""
    table = _read(path, "response", language_code)
    if "responder" in table and not table["responder"].any():
        del table["responder"]
    if "responder" in table:
        refuse_blanks(table, "responder")
    if "snr" in table:
        table["snr"] = table["snr"].map(_tidy_snr)
    if "vocabulary" in table:
        thousands = r"(?<=\d)[,.'\s](?=\d{3}$)|\.0$"
        table["vocabulary"] = table["vocabulary"].str.replace(thousands, "", regex=True)
    for column in {"signal", "adaptation"} & set(table):
        table[column] = table[column].str.lower().replace("resynthesised", "resynthesized")
    return table


def refuse_blanks(table: pd.DataFrame, column: str) -> None:
    for place in table.loc[table[column] == "", "place"]:
        raise InputError(f"{place}: the {column} is blank.")


def refuse_unknown(responses: pd.DataFrame, utterances: pd.Series, source: str) -> None:
    unknown = responses[~responses["utterance"].isin(utterances)]
    if len(unknown):
        raise InputError(
            f"{unknown['place'].iloc[0]}: {source} has no utterance "
            f"{some_of(unknown['utterance'].unique())}. "
            f"Ids are compared exactly, and look like {utterances.iloc[0]!r}."
        )


def refuse_double_answers(responses: pd.DataFrame, conditions: Sequence[str]) -> None:
    key = [column for column in ("utterance", "responder", *conditions) if column in responses]
    refuse_repeats(
        responses,
        [*key, *(column for column in REPEATS if column in responses)],
        "is answered twice. Remove a row, or tell them apart by a `listener`, `snr` or "
        "`repetition` column",
    )


def refuse_repeats(table: pd.DataFrame, key: list[str], complaint: str) -> None:
    """Refuse the first two rows that agree on `key`."""
    repeated = table[table.duplicated(key, keep=False)]
    for values, rows in repeated.groupby(key, sort=False):
        first, second = rows["place"].iloc[:2]
        file, _, line = second.rpartition(", ")
        named = [f"{name} {value!r}" for name, value in zip(key, values, strict=True) if value]
        raise InputError(
            f"{first} and {line if file and first.startswith(file) else second}: "
            f"{', '.join(named)} {complaint}."
        )


def with_places(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    return table.assign(place=[f"{path}, line {line}" for line in table.index])


def _read(path: Path, column: str, language_code: str) -> pd.DataFrame:
    is_table = path.suffix.lower() in (".csv", ".tsv") or is_workbook(path)
    text = "" if is_table else read_text(path, language_code)
    if is_table or any(row.intersection(_ID_COLUMNS) for row in leading_rows(text)):
        table = read_table(
            path, required=["utterance", column], aliases=_ALIASES, language_code=language_code
        )
    else:
        rows = _split_lines(path, text.split("\n"))
        table = pd.DataFrame(list(rows.values()), list(rows), ["utterance", column], dtype=str)
    if table.empty:
        raise InputError(f"{path} has no rows.")
    table = with_places(table, path)
    refuse_blanks(table, "utterance")
    return table


def _split_lines(path: Path, lines: list[str]) -> dict[int, tuple[str, str]]:
    """Return the id and the words on each line of a Kaldi `text` or `.trn` file."""
    numbered = enumerate((" ".join(line.split()) for line in lines), 1)
    filled = {number: line for number, line in numbered if line and not line.startswith(";;")}
    matches = {number: _TRN_LINE.fullmatch(line) for number, line in filled.items()}
    if path.suffix.lower() != ".trn" and sum(map(bool, matches.values())) <= len(filled) / 2:
        return {number: line.partition(" ")[::2] for number, line in filled.items()}
    rows = {}
    for number, match in matches.items():
        if not match:
            raise InputError(f"{path}, line {number}: there is no id in parentheses at the end.")
        if re.search(r"\{.*/.*\}", match[1]):
            raise InputError(f"{path}, line {number}: replace the alternatives in braces by one.")
        rows[number] = (match[2], match[1])
    return rows


def _tidy_snr(cell: str) -> str:
    with suppress(ValueError):
        return snr_label(re.sub(r"^[–—]", "-", unicodedata.normalize("NFKC", cell)))
    return cell
