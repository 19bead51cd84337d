"""The one spelling of an entry, whether a transcript, a word list or a language model has it."""

import regex

from misheard.language.normalise import normalise


def entry_words(entry: str, language_code: str) -> list[str]:
    """Return the words that are said for an entry, such as `U.S.`, `M.'S` or `WELL-KNOWN`."""
    # WSJ escapes marks with a backslash, and writes a spoken sign before its name: `&AMPERSAND`.
    bare = regex.sub(r"^[&%$#@+=](?=\p{L})", "", entry.replace("\\", ""))
    return normalise(bare, language_code)
