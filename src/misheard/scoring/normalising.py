"""Turning a table's typed texts into the words that are scored."""

import pandas as pd

from misheard.errors import InputError
from misheard.language.normalise import normalise

MAX_WORDS = 10_000


def normalised(table: pd.DataFrame, column: str, language_code: str) -> pd.Series:
    """Return a column as normalised words with single spaces between them."""
    texts = {}
    for place, text in zip(table["place"], table[column], strict=True):
        if text not in texts:
            words = normalise(text, language_code)
            if len(words) > MAX_WORDS:
                raise InputError(f"{place}: the {column} is past the limit of {MAX_WORDS:,} words.")
            texts[text] = " ".join(words)
    return table[column].map(texts)
