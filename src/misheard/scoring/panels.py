"""Whether a listener's id means the same person in two files, which only the config can say."""

import pandas as pd

from misheard.errors import InputError
from misheard.settings.analysis import LISTENERS
from misheard.settings.responses import LISTENING_TEST, Brought

PANEL_COLUMNS = ["panel", "file"]


def with_panel(table: pd.DataFrame, source: Brought) -> pd.DataFrame:
    """Mark brought responses. A `responder` that the config gives to two files is one person."""
    file = "the config" if source.responder else str(source.path)
    panel = source.panel or ""
    if "panel" in table and not source.responder and (not panel or table["panel"].nunique() > 1):
        return table.assign(panel=(f"{panel}/" + table["panel"]).str.strip("/"), file=file)
    return table.assign(panel=panel, file=file)


def distinct_names(responses: pd.DataFrame) -> pd.Series:
    """Return the responders, with the panel before each id that several panels use: `leiden:1`."""
    heard = responses[(responses["kind"] == "listener") & (responses["responder"] != LISTENERS)]
    panels = heard["panel"].mask(heard["file"] == "", LISTENING_TEST)
    heard = heard.assign(panel=panels, origin=panels.where(panels != "", heard["file"]))
    origins = heard.drop_duplicates(["responder", "origin"])
    shared = origins[origins.duplicated("responder", keep=False)]
    for row in shared[shared["panel"] == ""].itertuples():
        other = shared[shared["responder"] == row.responder].drop(row.Index).iloc[0]
        raise InputError(
            f"{row.place}: the listener {row.responder!r} is also in {other['place']}. Beside each "
            f"`path` in the config, write `panel: {other['panel'] or 'lab'}` if these are the same "
            "people, and otherwise a panel of its own."
        )
    renamed = heard[heard["responder"].isin(shared["responder"]) & (panels != LISTENING_TEST)]
    return (renamed["panel"] + ":" + renamed["responder"]).combine_first(responses["responder"])
