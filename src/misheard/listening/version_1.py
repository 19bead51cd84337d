"""Working out what a store of version 1 did not record: fingerprints and alternatives."""

import json
from pathlib import Path
from sqlite3 import Connection

import pandas as pd

from misheard.listening.frozen import frozen_fingerprint
from misheard.scoring.presented import digest


def with_what_was_presented(
    presentations: pd.DataFrame, folder: Path, trials: pd.DataFrame
) -> pd.DataFrame:
    """Fill blanks as far as the frozen audio in `folder` and the listeners' own trials tell."""
    table = presentations.copy()
    known = dict(zip(trials["checksum"], trials["fingerprint"], strict=True))
    unknown = table["checksum"][table["fingerprint"] == ""]
    found = {one: known.get(one) or frozen_fingerprint(folder, one) for one in set(unknown)}
    table.loc[unknown.index, "fingerprint"] = [found[one] for one in unknown]

    if not trials["vocabulary"].any():
        is_crossed = trials.groupby("utterance")["snr"].nunique().min() == trials["snr"].nunique()
        whole = {one for one in set(table["settings"]) if _deals_every_token(one, is_crossed)}
        rows = table[(table["alternatives"] == "") & table["settings"].isin(whole)]
        sets = rows["utterance"].map(trials.groupby("utterance")["closed_set"].first()).fillna("")
        for _, targets in rows.groupby(["responder", sets])["reference"]:
            table.loc[targets.index, "alternatives"] = digest(targets)
    return table


def fill_in(connection: Connection, trials: pd.DataFrame) -> None:
    """Hold listeners who began in version 1, and whose trials still fit, to those from here on."""
    today = trials.set_index(["trial", "signal"])
    for column in ("fingerprint", "alternatives"):
        connection.create_function("today", 2, lambda *key, c=column: today.loc[key, c])
        connection.execute(
            f"UPDATE presentations SET {column} = today(trial, signal) WHERE {column} = ''"
            " AND listener IN (SELECT pseudonym FROM people WHERE NOT set_aside)"
        )


def _deals_every_token(settings: str, is_crossed: bool) -> bool:
    """A listener who was dealt every token had just their targets to choose from."""
    test = json.loads(settings or "{}")
    return not test.get("where") and (
        is_crossed or any(one["snr"] is None for one in test.get("conditions", []))
    )
