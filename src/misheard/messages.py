"""Wording that messages to users share."""

from collections.abc import Iterable


def some_of(names: Iterable[object], *, most: int = 10) -> str:
    """Quote the first few names, and count the rest."""
    quoted = [repr(str(name)[:80]) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
