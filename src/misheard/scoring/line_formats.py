"""Texts that come one to a line: Kaldi `text`, `.trn` and JSON lines. Other kinds are refused."""

import json
import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

from misheard.errors import InputError, some_of

Lines = dict[int, str]
Texts = dict[int, tuple[str, str]]
"""The id and the words on each line."""

_REMEDY = "Give a table with a column `utterance`, Kaldi text, a .trn file or JSON lines."
_MARKS_OF_OTHER_KINDS = {
    "subtitles": r"(?m)\AWEBVTT|\d:\d\d[.,]\d+ ?(-->|,) ?\d+:\d\d|^\[Script Info\]",
    "a Praat TextGrid": r'\A(File type = )?"ooTextFile',
    "an HTK label file": r"\A#!MLF!#",
    "a CHAT transcript": r"\A@(UTF8|Begin)",
    "an E-Prime log": r"\A\*\*\* Header Start",
    "XML or HTML": r"(?i)\A<(\?xml|!doctype|html|tt\b)",
    "RTF": r"\A\{\\rtf",
    "JSON that is not one object to a line": r"\A(\[\s*[\[{\"]|\{\s*\n)",
}
_LINES_OF_OTHER_KINDS = {
    "texts with times, as in STM or CTM": (
        r"(\S+\s+){0,4}(\d+\.\d+\s+\d+(\.\d+)?|\d+\s+\d+\.\d+)(\s|$)"
        r"|\S+\s+[12AB]\s+[^\d\s]\S*\s+\d+\s+\d+\s|\d+\s+\d{4,}\s+[^\d\s]"
    ),
    "a table without a column `utterance`": r"[^\s,;|]+[,;|]\S|[^\t]+\t[^\t]+\t",
}
_ID_NAMES = [
    *("utterance", "utterance_id", "utt_id", "utt", "id", "key", "audio_filepath"),
    *("audio", "file_name", "filename", "file", "path", "wav"),
]
_TEXT_KEYS = {
    "text": ["text", "reference", "sentence", "transcript", "transcription"],
    "response": ["response", "pred_text", "hypothesis", "hyp", "prediction"],
}
_TRN_LINE = re.compile(r"(.*)\(\s*([^()\s]+)(?:\s+-?\d[\d.]*)*\s*\)")
"""Sphinx puts a score after the id."""
_LIKE_AN_ID = re.compile(r"\d|\w[_./-]\w")
_LIKE_A_HYPOTHESIS = re.compile("pred|hyp|asr|out|text|trans")
_COMMENT = re.compile(r";;|// |```")
_TELLING_LINES = 1000
_TELLING_CHARACTERS = 2000


def is_json_lines(text: str) -> bool:
    lines = (line.strip() for line in text[:_TELLING_CHARACTERS].split("\n"))
    first = next((line for line in lines if line and not _COMMENT.match(line)), "")
    return bool(re.match(r"""\{\s*["']""", first))


def split_lines(path: Path, text: str, column: str) -> Texts:
    """Return the references or the responses, as `column` is `text` or `response`."""
    for kind, mark in _MARKS_OF_OTHER_KINDS.items():
        if re.search(mark, text[:_TELLING_CHARACTERS].lstrip()):
            raise InputError(f"{path}, line 1: this looks like {kind}. {_REMEDY}")
    numbered = enumerate(map(str.strip, text.split("\n")), 1)
    lines = {number: line for number, line in numbered if line and not _COMMENT.match(line)}
    if is_json_lines(text):
        return {n: _json_line(f"{path}, line {n}", line, column) for n, line in lines.items()}
    if path.suffix.lower() == ".trn" or _most(lines, _TRN_LINE.fullmatch):
        return {n: _trn_line(f"{path}, line {n}", line) for n, line in lines.items()}
    return _kaldi_lines(path, lines, column)


def _kaldi_lines(path: Path, lines: Lines, column: str) -> Texts:
    """Any line has a first field, so what shows another kind of file must be looked for."""
    for kind, pattern in _LINES_OF_OTHER_KINDS.items():
        if number := _most(lines, re.compile(pattern).match):
            raise InputError(f"{path}, line {number}: this looks like {kind}. {_REMEDY}")
    texts = {n: " ".join(line.split()).partition(" ")[::2] for n, line in lines.items()}
    for number, (name, _) in islice(texts.items(), 1):
        if name.lower() in _ID_NAMES and len(texts) > 1:
            raise InputError(
                f"{path}, line {number}: if this is a header, call {name!r} 'utterance'."
            )
    # A response's id is shown to be one when the references have it.
    if column == "text":
        _refuse_words_as_ids(path, lines, texts)
    return texts


def _most(lines: Lines, matches: Callable[[str], object]) -> int | None:
    """If over half of the first lines match, return the number of the first that does."""
    sample = list(islice(lines.items(), _TELLING_LINES))
    found = [number for number, line in sample if matches(line)]
    return found[0] if len(found) > len(sample) / 2 else None


def _refuse_words_as_ids(path: Path, lines: Lines, texts: Texts) -> None:
    """An id has a digit or a joining mark, or a tab after it. In a digit string, it must count."""
    ids = {name.lstrip("0") or "0" for name, _ in texts.values()}
    is_count = len(ids) > 1 and ids <= set(map(str, range(len(ids) + 1)))
    for number, (name, words) in texts.items():
        following = words.partition(" ")[0]
        is_like_the_next = len(name) == len(following) and (name + following).isdecimal()
        is_word = not _LIKE_AN_ID.search(name) or (is_like_the_next and not is_count)
        if is_word and not lines[number].startswith(f"{name}\t"):
            raise InputError(
                f"{path}, line {number}: {name[:80]!r} looks like a word, where an id is due. "
                "Begin each line with its utterance's id and a tab."
            )


def _trn_line(place: str, line: str) -> tuple[str, str]:
    match = _TRN_LINE.fullmatch(line)
    if not match:
        raise InputError(f"{place}: there is no id in parentheses at the end.")
    if re.search(r"\{.*/.*\}", match[1]):
        raise InputError(f"{place}: replace the alternatives in braces by one.")
    # Sphinx marks a second pronunciation as in `the(2)`.
    return match[2], re.sub(r"(?<=\w)\(\d\)", "", match[1])


def _json_line(place: str, line: str, column: str) -> tuple[str, str]:
    try:
        record = dict(json.loads(line, parse_int=str, parse_float=str))
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{place}: this is no JSON object. {_REMEDY}") from None
    keys = _TEXT_KEYS[column]
    # Beside a recognizer's words under a key that we do not know, `text` is the reference.
    others = {key: value for key, value in record.items() if key not in (*_ID_NAMES, "text")}
    if not any(
        _LIKE_A_HYPOTHESIS.search(key) or " " in str(value) for key, value in others.items()
    ):
        keys = [*keys, "text"]
    return _first_of(place, record, _ID_NAMES), _first_of(place, record, keys)


def _first_of(place: str, record: dict[str, Any], keys: list[str]) -> str:
    for key in keys:
        if isinstance(record.get(key), str):
            return record[key].strip()
    raise InputError(
        f"{place}: there is no text under {keys[0]!r}. Its keys are {some_of(record)}."
    )
