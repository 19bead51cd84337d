"""What a closed set offers: the items that were recorded, and any that are only listed."""

import pandas as pd

LISTED = "listed_alternatives"
"""The manifest's column with all of a token's alternatives, if it lists its own."""
SEPARATOR = "|"
DIGEST = "a[0-9a-f]{15}"
"""How a word list or closed set is named in the `alternatives` of trials and answers."""
_ITEM = ["closed_set", "target", "text", "ipa", "category", "phones"]


def offered_items(tokens: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each item of each set in a manifest or a table of trials.

    An item that nobody recorded is labelled by its text, and has no `phones`.
    """
    items = tokens.filter(items=_ITEM).drop_duplicates()
    if LISTED not in tokens:
        return items
    recorded = set(zip(items["closed_set"], items["target"], strict=True))
    unrecorded = [
        (name, text, text, text, "other", "")
        for name, texts in tokens[["closed_set", LISTED]].drop_duplicates().to_numpy()
        for text in texts.split(SEPARATOR)
        if (name, text) not in recorded
    ]
    return pd.concat([items, pd.DataFrame(unrecorded, columns=_ITEM, dtype=str)], ignore_index=True)


def set_sizes(tokens: pd.DataFrame) -> pd.Series:
    """Count the alternatives of each closed set."""
    return offered_items(tokens).groupby("closed_set")["target"].nunique()
