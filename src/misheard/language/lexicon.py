"""Lexicon files: a word and its phones on each line, and a line for each pronunciation."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from misheard.errors import InputError
from misheard.files import whole_file
from misheard.tables import is_workbook, read_table
from misheard.text_files import leading_rows, read_text

Lexicon = dict[str, list[tuple[str, ...]]]
"""Each word's pronunciations, the usual one first."""

SPOKEN_NOISE = "<noise>"

_COMMENT = re.compile(r"^\s*(;;;|```).*|(^|\s)#(\s.*|$)")
_HEADER = re.compile(r"words?\s+(phone(me)?s|pronunciations?)", re.IGNORECASE)
_PHONE_COLUMNS = ("phonemes", "pronunciation", "pronunciations", "phones")
_QUOTED = re.compile(r'(?<!\S)"(?=\S)((?:[^"]|"")+)(?<=\S)"(?!\S)')
_PROBABILITY = re.compile(r"\d\.\d+(e-\d+)?")
_STRESS = re.compile(r"(?<=^[AEIOU][A-Z])[012]$|(?<=^AXR)[012]$")


def read_lexicon(path: Path) -> Lexicon:
    """Read CMUdict's, Kaldi's or our own layout, or a table with `word` and `phones`."""
    if _is_table(path):
        aliases = dict.fromkeys(_PHONE_COLUMNS, "phones")
        table = read_table(path, required=["word", "phones"], aliases=aliases)
        lexicon = _parse_lines((table["word"] + "\t" + table["phones"]).items(), str(path))
    else:
        lexicon = parse_lexicon(read_text(path), str(path))
    if not lexicon:
        raise InputError(f"{path} has no words.")
    return lexicon


def parse_lexicon(text: str, source: str) -> Lexicon:
    """Parse a lexicon, dropping comments, variant numbers, probabilities and ARPAbet's stress."""
    return _parse_lines(enumerate(text.split("\n"), 1), source)


def write_lexicon(lexicon: Lexicon, path: Path) -> None:
    lines = (f"{word} {' '.join(phones)}\n" for word in lexicon for phones in lexicon[word])
    with whole_file(path) as partial:
        partial.write_bytes("".join(lines).encode())


def phones_of(lexicon: Lexicon) -> set[str]:
    return {phone for variants in lexicon.values() for phones in variants for phone in phones}


def _is_table(path: Path) -> bool:
    return is_workbook(path) or any(
        "word" in row and row.intersection(_PHONE_COLUMNS) for row in leading_rows(read_text(path))
    )


def _parse_lines(lines: Iterable[tuple[int, str]], source: str) -> Lexicon:
    entries = []
    for number, line in lines:
        line = _COMMENT.sub("", unicodedata.normalize("NFC", line)).strip()
        if line and not _HEADER.fullmatch(line):
            entries.append(_entry(line, f"{source}, line {number}"))

    symbols = {phone for _, phones in entries for phone in phones}
    has_tones = any(re.search(r"\D[3-9]$", symbol) for symbol in symbols)
    plain = {symbol: symbol if has_tones else _STRESS.sub("", symbol) for symbol in symbols}
    lexicon: Lexicon = {}
    for word, phones in entries:
        pronunciation = tuple(plain[phone] for phone in phones)
        if pronunciation not in lexicon.setdefault(word, []):
            lexicon[word].append(pronunciation)
    return lexicon


def _entry(line: str, place: str) -> tuple[str, list[str]]:
    line = _QUOTED.sub(lambda quoted: quoted[1].replace('""', '"'), line)
    word, *phones = line.split()
    # Spaces in a cell before the last are a phrase, or phones that another column follows.
    has_other_columns = any(" " in cell.strip() for cell in line.split("\t")[:-1])
    if has_other_columns or re.search(r"\w[,;]\S", word):
        raise InputError(
            f"{place}: expected one word and then its phones, with spaces between them, "
            f"not {line!r}. A table needs a header with the columns word and phones."
        )
    while phones and _PROBABILITY.fullmatch(phones[0]):
        del phones[0]
    if not phones:
        raise InputError(f"{place}: {word!r} has no phones.")
    return re.sub(r"(?<=.)\(\d+\)$", "", word).lower().replace("’", "'"), phones
