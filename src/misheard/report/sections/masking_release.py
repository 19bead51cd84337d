"""How far thresholds fall from the reference signal to another, for a recognizer and listeners."""

import pandas as pd

from misheard.report.blocks import Cells, Table
from misheard.report.results import Row
from misheard.report.tabulating import figure, listing
from misheard.report.wording import estimate, signal_name, who_in_any_signal

_CAPTION = (
    "The threshold in the reference less that in the signal, so a positive release is a gain. For "
    "the 95% interval of the difference, all four curves are resampled together."
)


def table(rows: pd.DataFrame, own: str, listeners: str) -> Table:
    """`own` and `listeners` head the two releases."""

    def cells(row: Row) -> Cells:
        return {
            "Recognizer": who_in_any_signal(row),
            "Signal": row["signal"],
            "Reference": row["reference"],
            listeners: figure(row, "against_release_db"),
            own: figure(row, "release_db"),
            "Difference": figure(row, "difference_db"),
            "Note": row["note"],
        }

    return Table("Masking release (dB)", listing(rows, cells), _CAPTION, "masking_release")


def finding(row: Row, verb: str) -> str:
    own, theirs, difference = (
        estimate(row, f"{name}_db", " dB") for name in ("release", "against_release", "difference")
    )
    return (
        f"The listeners' masking release from {signal_name(row['reference'])} to "
        f"{signal_name(row['signal'])} is {theirs}; {who_in_any_signal(row)} {verb} {own}, a "
        f"difference of {difference}."
    )
