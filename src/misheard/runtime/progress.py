"""Showing how far a long step has come."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    """Pass items through a progress bar. A log file gets one only for slow steps, and seldom."""
    delay_s, interval_s = (2, 0.2) if sys.stderr.isatty() else (3, 3)
    return tqdm(items, label, total, delay=delay_s, mininterval=interval_s, unit="")
