"""Turning a table's typed texts into the words that are scored."""

import pandas as pd

from misheard.errors import InputError
from misheard.language.normalise import MAX_WORDS, Readings, normalise, readings
from misheard.language.scripts import characters, has_unspaced_script, has_word_spaces
from misheard.language.spelling import SPOKEN_NOISE, WORD
from misheard.scoring.readings import divided_like, nearest, usual


def normalised(table: pd.DataFrame, column: str, language_code: str) -> pd.Series:
    """Return a column as normalised words with single spaces between them.

    Beside a normalised `text`, a response takes the reading that is nearest to it.
    """
    refuse_long_texts(table, column, language_code)
    if column == "text" or "text" not in table:
        texts = {text: " ".join(normalise(text, language_code)) for text in set(table[column])}
        return table[column].map(texts)
    pairs = list(zip(table["text"], table[column], strict=True))
    read = {pair: " ".join(_heard(pair[0].split(), pair[1], language_code)) for pair in set(pairs)}
    return pd.Series([read[pair] for pair in pairs], table.index, dtype=str)


def refuse_long_texts(table: pd.DataFrame, column: str, language_code: str) -> None:
    """Count Chinese and Japanese by the character, as they may be scored."""
    for place, text in zip(table["place"], table[column], strict=True):
        # No sign is read as five words, so most texts are too short to need counting.
        if 5 * len(text) > MAX_WORDS and (
            len(WORD.findall(text)) > 2 * MAX_WORDS
            or sum(len(characters(word)) for word in normalise(text, language_code)) > MAX_WORDS
        ):
            raise InputError(f"{place}: the {column} is past the limit of {MAX_WORDS:,} words.")


def read_together(
    reference: str, response: str, language_code: str, *, by_character: bool = False
) -> tuple[str, str]:
    """Normalise a typed reference and its response, each in the reading nearest to the other.

    The response gives way first, so the reference keeps its usual reading if that will do.
    """
    said = readings(reference, language_code, normalise(response, language_code))
    if by_character:
        said = _in_characters(said)
        heard = nearest(_in_characters(readings(response, language_code)), usual(said))
    else:
        heard = _heard(usual(said), response, language_code)
    return " ".join(nearest(said, heard)), " ".join(heard)


def _heard(reference: list[str], response: str, language_code: str) -> list[str]:
    words = nearest(readings(response, language_code, reference), reference)
    is_unspaced = has_unspaced_script(response) and not has_word_spaces(response)
    if not is_unspaced or not has_unspaced_script("".join(reference)):
        return words
    return divided_like(*([w for w in side if w != SPOKEN_NOISE] for side in (words, reference)))


def _in_characters(text: Readings) -> Readings:
    return [
        [tuple(part for word in words for part in characters(word)) for words in stretch]
        for stretch in text
    ]
