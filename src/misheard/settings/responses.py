"""Responses that were collected outside the study."""

from typing import Literal

from pydantic import PositiveInt

from misheard.settings.base import Settings, Signal, Snr, UserPath


class Brought(Settings):
    """A file of responses from listeners or from an outside recognizer."""

    path: UserPath
    """The file. For a published data set, it may be a folder in which to look for its files."""
    format: Literal["table", "crowdspeech", "hillenbrand"] = "table"
    """A responses table, Kaldi text or `.trn` file, or a published data set's own layout."""
    kind: Literal["listener", "recognizer"] = "listener"
    """Who gave the responses."""
    responder: str | None = None
    """Their name, if the file has no such column. A recognizer's is by default the file's."""
    snr: Snr | None = None
    """The SNR of every response, if the file has no such column."""
    signal: Signal | None = None
    """The signal of every response, if the file has no such column."""
    vocabulary: PositiveInt | None = None
    """The vocabulary of every response, if the file has no such column."""
    optional: bool = False
    """Run without the file if it is absent."""
    note: str = ""
    """What a reader of the report should know about these responders."""
