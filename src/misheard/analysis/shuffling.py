"""Shuffling word outcomes within a sentence, which keeps its difficulty and breaks carry-over."""

from functools import lru_cache

import numpy as np

from misheard.analysis.outcomes import Word
from misheard.seeds import generator

SHUFFLES = 999
SHORT_WORD_PHONES = 3


def shuffled_pairs(
    sentence: tuple[Word, ...], ends: np.ndarray, starts: np.ndarray, *, seed: int
) -> np.ndarray:
    """Count the words that end wrong before one that starts wrong: (responses, 1 + shuffles).

    `ends` and `starts` are (responses, words). The first column is the order as spoken. All
    responses to a sentence are shuffled alike: two hard words that happen to be neighbours trip up
    every listener, and are one coincidence, not many.
    """
    orders = _orders(sentence, seed)
    return np.sum(ends[:, orders[:-1]] & starts[:, orders[1:]], axis=1)


@lru_cache(maxsize=2000)
def _orders(sentence: tuple[Word, ...], seed: int) -> np.ndarray:
    """Return the words' order as spoken, then shuffled: (words, 1 + shuffles).

    Short words, which are missed more often and may come in runs, swap only with short ones. The
    first and last words stay: they have one neighbour, and are easier or harder than the rest.
    """
    rng = generator(seed, "shuffle", repr(sentence))
    orders = np.tile(np.arange(len(sentence), dtype=np.int32)[:, None], 1 + SHUFFLES)
    inner = np.arange(1, len(sentence) - 1)
    short = np.array([len(sentence[word]) <= SHORT_WORD_PHONES for word in inner], dtype=bool)
    for group in (inner[short], inner[~short]):
        orders[group, 1:] = rng.permuted(orders[group, 1:], axis=0)
    return orders
