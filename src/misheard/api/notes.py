"""Telling a program's user what a command would print as a note."""

import warnings


class Note(UserWarning):
    """Something to know before quoting a result."""


def note(text: str, *, depth: int = 1) -> None:
    """Warn at the user's line, which lies `depth` calls above the caller."""
    warnings.warn(text, Note, stacklevel=depth + 2)
