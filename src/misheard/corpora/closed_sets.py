"""The columns that make a manifest a closed-set test."""

import pandas as pd

from misheard.errors import InputError, some_of
from misheard.language.pronunciation import pronounce
from misheard.settings.base import Language


def complete(manifest: pd.DataFrame, language: Language) -> pd.DataFrame:
    """Fill in what is left out: one set, whole texts as targets, and phones from the lexicon."""
    manifest = manifest.copy()

    def fill(column: str, default: pd.Series | str) -> None:
        given = manifest.get(column)
        manifest[column] = default if given is None else given.mask(given == "", default)

    fill("closed_set", "all")
    fill("target", manifest["text"])
    fill("ipa", manifest["target"])
    fill("category", "other")
    fill("phones", "")
    if texts := set(manifest["text"][manifest["phones"] == ""]):
        fill("phones", manifest["text"].map(_spell(texts, language)))

    sizes = manifest.groupby("closed_set")["target"].nunique()
    if (sizes < 2).all():
        raise InputError(
            f"a closed set needs two or more targets, but each has one: {some_of(sizes.index)}"
        )
    return manifest


def _spell(texts: set[str], language: Language) -> dict[str, str]:
    words = sorted({word for text in texts for word in text.split()})
    lexicon, _ = pronounce(words, language)
    if unknown := [word for word in words if word not in lexicon]:
        raise InputError(
            f"no pronunciation for {some_of(unknown)}: add a `phones` column or a lexicon"
        )
    return {
        text: " ".join(phone for word in text.split() for phone in lexicon[word][0])
        for text in texts
    }
