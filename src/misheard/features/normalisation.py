"""Cepstral mean subtraction."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Literal

import numpy as np


def subtract_means(
    utterances: Sequence[np.ndarray],
    conditions: Sequence[Hashable],
    *,
    over: Literal["none", "utterance", "talker"],
) -> None:
    """Centre one talker's `(frames, 13)` in place. A talker has a mean for each condition."""
    if over == "none":
        return
    groups = defaultdict(list)
    for index, (statics, condition) in enumerate(zip(utterances, conditions, strict=True)):
        groups[condition if over == "talker" else index].append(statics)
    for group in groups.values():
        total = sum(np.ones(len(statics)) @ statics for statics in group)
        mean = np.asarray(total / max(sum(map(len, group)), 1), np.float32)
        for statics in group:
            statics -= mean
