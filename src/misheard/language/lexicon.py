"""Lexicon files: a word and its phones on each line, and a line for each pronunciation."""

import re
import unicodedata
from pathlib import Path

from misheard.errors import InputError
from misheard.files import whole_file
from misheard.text_files import read_text

Lexicon = dict[str, list[tuple[str, ...]]]
"""Each word's pronunciations, the usual one first."""

SPOKEN_NOISE = "<noise>"

_COMMENT = re.compile(r"^\s*(;;;|```).*|(^|\s)#(\s.*|$)")
_HEADER = re.compile(r"words?\s+(phone(me)?s|pronunciations?)", re.IGNORECASE)
_PROBABILITY = re.compile(r"\d\.\d+(e-\d+)?")
_STRESS = re.compile(r"(?<=^[AEIOU][A-Z])[012]$|(?<=^AXR)[012]$")


def read_lexicon(path: Path) -> Lexicon:
    """Read a lexicon in CMUdict's, Kaldi's or our own layout. Phones keep their case."""
    lexicon = parse_lexicon(read_text(path), str(path))
    if not lexicon:
        raise InputError(f"{path} has no words.")
    return lexicon


def parse_lexicon(text: str, source: str) -> Lexicon:
    """Parse a lexicon, dropping comments, variant numbers, probabilities and ARPAbet's stress."""
    entries = []
    for number, line in enumerate(unicodedata.normalize("NFC", text).split("\n"), 1):
        line = _COMMENT.sub("", line).strip()
        if not line or _HEADER.fullmatch(line):
            continue
        word, *phones = line.split()
        if re.search(r"\w[,;]\S", word) or " " in line.partition("\t")[0].strip() != line:
            raise InputError(
                f"{source}, line {number}: expected one word and then its phones, "
                f"with spaces between them, not {line!r}."
            )
        while phones and _PROBABILITY.fullmatch(phones[0]):
            del phones[0]
        if not phones:
            raise InputError(f"{source}, line {number}: {word!r} has no phones.")
        entries.append((re.sub(r"(?<=.)\(\d+\)$", "", word).lower().replace("’", "'"), phones))

    symbols = {phone for _, phones in entries for phone in phones}
    has_tones = any(re.search(r"\D[3-9]$", symbol) for symbol in symbols)
    plain = {symbol: symbol if has_tones else _STRESS.sub("", symbol) for symbol in symbols}
    lexicon: Lexicon = {}
    for word, phones in entries:
        pronunciation = tuple(plain[phone] for phone in phones)
        if pronunciation not in lexicon.setdefault(word, []):
            lexicon[word].append(pronunciation)
    return lexicon


def write_lexicon(lexicon: Lexicon, path: Path) -> None:
    lines = (f"{word} {' '.join(phones)}\n" for word in lexicon for phones in lexicon[word])
    with whole_file(path) as partial:
        partial.write_bytes("".join(lines).encode())


def phones_of(lexicon: Lexicon) -> set[str]:
    return {phone for variants in lexicon.values() for phones in variants for phone in phones}
