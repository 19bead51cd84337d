"""Scoring choices among a few alternatives."""

import pandas as pd


def score_choices(table: pd.DataFrame) -> pd.DataFrame:
    """Add `errors` and `tokens` to a table of `target` and `response` labels. Case matters."""
    return table.assign(errors=(table["response"] != table["target"]).astype(int), tokens=1)
