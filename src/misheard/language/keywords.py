"""The words of a sentence that are scored, where a test scores only some."""

from collections import Counter
from collections.abc import Sequence

from misheard.errors import some_of
from misheard.language.digits import transcript_readings
from misheard.language.scripts import characters

COLUMN_ALIASES = dict.fromkeys(["keyword", "key words", "key_words", "key-words"], "keywords")


def keywords_in(cell: str, sentence: Sequence[str], language_code: str) -> list[str]:
    """Normalise a typed list of keywords as their sentence was, its numbers included."""
    said = set(sentence)
    found: list[str] = []
    for stretch in transcript_readings(cell, language_code, sentence):
        by_character = [[part for word in one for part in characters(word)] for one in stretch]
        found += next(filter(said.issuperset, [*stretch, *by_character]), stretch[0])
    return found


def keywords_fault(cell: str, sentence: Sequence[str], language_code: str) -> str:
    """Say why nobody could get all of these keywords right, if that is so."""
    keywords = Counter(keywords_in(cell, sentence, language_code))
    if sentence and not keywords:
        return "the keywords are blank"
    if strays := [word for word in keywords if word not in sentence]:
        return f"the keywords have {some_of(strays)}, which the text does not"
    if repeats := keywords - Counter(sentence):
        return f"the keywords have {some_of(repeats)} more often than the text does"
    return ""
