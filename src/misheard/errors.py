"""The one error that users are meant to see."""


class InputError(Exception):
    """Something the user gave is wrong. The message names it, and is shown without a traceback."""
