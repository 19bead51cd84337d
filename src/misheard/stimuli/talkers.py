"""Keeping test talkers out of training."""

import pandas as pd

from misheard.errors import InputError
from misheard.messages import some_of


def refuse_shared_talkers(tested: pd.DataFrame, training: pd.DataFrame) -> None:
    """Compare two manifests. Talkers whose names differ only by case are taken to be one."""
    trained = set(training["speaker"].str.casefold())
    if shared := sorted({name for name in tested["speaker"] if name.casefold() in trained}):
        raise InputError(
            f"The talkers {some_of(shared)} are in both training and test. Take them out of one "
            "corpus with `exclude_speakers` or, if they are different people, rename them."
        )
