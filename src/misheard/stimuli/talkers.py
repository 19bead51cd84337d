"""Keeping test talkers out of training."""

from collections.abc import Iterable

from misheard.errors import InputError, some_of


def refuse_shared_talkers(tested: Iterable[str], training: Iterable[str]) -> None:
    """Talkers whose names differ only by case are taken to be one."""
    trained = {name.casefold() for name in training}
    if shared := sorted({name for name in tested if name.casefold() in trained}):
        raise InputError(
            f"The talkers {some_of(shared)} are in both training and test. Take them out of one "
            "corpus with `exclude_speakers` or, if they are different people, rename them."
        )
