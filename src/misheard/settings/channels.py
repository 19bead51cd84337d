"""Which channel of an audio file is meant."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator

_SIDES = {"left": 1, "l": 1, "right": 2, "r": 2}


def parse_channel(value: object) -> int | Literal["sum"]:
    """Return a channel's number from 1, or `sum` for all of them added up."""
    text = str(value).strip().lower()
    if text == "sum":
        return "sum"
    if number := re.fullmatch(r"0*([1-9]\d*)(?:[.,]0+)?", text):
        return int(number[1])
    if text not in _SIDES:
        raise ValueError(f"expected a number from 1, `left`, `right` or `sum`, not {value!r}")
    return _SIDES[text]


Channel = Annotated[int | Literal["sum"], BeforeValidator(parse_channel)]


def channel_note(channel: Channel | None) -> str:
    """Such as ` (channel 2)`, to follow a recording's name in the methods."""
    if channel == "sum":
        return " (the sum of its channels)"
    return f" (channel {channel})" if channel else ""
