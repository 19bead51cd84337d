"""Responses that were collected outside the study."""

from typing import Literal

from misheard.settings.base import Settings, UserPath


class Brought(Settings):
    """A file of responses from listeners or from an outside recognizer."""

    path: UserPath
    """The file."""
    format: Literal["table", "crowdspeech", "hillenbrand"] = "table"
    """A responses table, or a published data set's own layout."""
    kind: Literal["listener", "recognizer"] = "listener"
    """Who gave the responses."""
    optional: bool = False
    """Run without the file if it is absent."""
    note: str = ""
    """What a reader of the report should know about these responders."""
