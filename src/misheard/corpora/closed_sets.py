"""The columns that make a manifest a closed-set test."""

import re
from collections.abc import Sequence

import pandas as pd

from misheard.corpora.alternatives import DIGEST, LISTED, SEPARATOR, set_sizes
from misheard.errors import InputError, some_of
from misheard.language.normalise import normalise
from misheard.language.pronunciation import pronounce
from misheard.settings.base import Language

_USUAL_LISTS = ("corpus_alternatives", f"corpus_{LISTED}")
"""The reader of tables adds the prefix, since trials have columns of these names."""


def complete(
    manifest: pd.DataFrame, language: Language, alternatives_from: Sequence[str] | None = None
) -> pd.DataFrame:
    """Fill in what is left out: one set, whole texts as targets, and phones from the lexicon."""
    manifest = manifest.copy()
    if columns := alternatives_from or _usual_lists(manifest):
        manifest = _with_listed_alternatives(manifest, columns, language)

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

    sizes = set_sizes(manifest)
    if (sizes < 2).all():
        raise InputError(
            f"a closed set needs two or more targets, but each has one: {some_of(sizes.index)}"
        )
    return manifest


def _usual_lists(manifest: pd.DataFrame) -> list[str]:
    """In a table of exported stimuli, `alternatives` only holds the digests of the sets."""
    present = manifest.filter(items=_USUAL_LISTS)
    return [name for name in present if not present[name].str.fullmatch(DIGEST).all()]


def _with_listed_alternatives(
    manifest: pd.DataFrame, columns: Sequence[str], language: Language
) -> pd.DataFrame:
    """Tokens with the same alternatives form a set. What was spoken is always among them."""
    cells = pd.concat([_column(manifest, name) for name in columns], axis=1).to_numpy()
    lists = []
    for row, own in zip(manifest.to_dict("records"), cells, strict=True):
        spoken, texts = row["text"], _texts(SEPARATOR.join(own), row, language)
        if not texts - {spoken}:
            raise InputError(f"{row['utterance']} lists no alternative to {spoken!r}")
        if " ".join(normalise(row.get("target", spoken), language.code)) != spoken:
            raise InputError(
                f"{row['utterance']} has the target {row['target']!r}, but listed alternatives are "
                "labelled by their text. Leave out the column `target`"
            )
        lists.append(SEPARATOR.join(sorted(texts | {spoken})))
    manifest = manifest.assign(target=manifest["text"], **{LISTED: lists})
    prefix = manifest["closed_set"] + ": " if "closed_set" in manifest else ""
    return manifest.assign(closed_set=prefix + manifest[LISTED])


def _texts(listed: str, row: dict[str, str], language: Language) -> set[str]:
    """Spaces part the alternatives only where they must, as in `bat mat pat` for `bat`."""
    parts = re.split(r"[|,;/\n]", listed)
    if len(parts) == 1 and len(listed.split()) > 1 and " " not in row["text"]:
        if row["text"] not in normalise(listed, language.code):
            raise InputError(
                f"{row['utterance']}: {listed!r} may be one alternative or several. "
                "Put a comma after each"
            )
        parts = listed.split()
    return {" ".join(normalise(one, language.code)) for one in parts} - {""}


def _column(manifest: pd.DataFrame, name: str) -> pd.Series:
    name = " ".join(name.lower().split())
    for column in (f"corpus_{name}", name):
        if column in manifest:
            return manifest[column]
    raise InputError(
        f"alternatives_from: the corpus has no column {name!r}, only {some_of(manifest, most=30)}"
    )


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
