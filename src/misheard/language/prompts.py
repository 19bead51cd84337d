"""Null-grammar sentences, as in section 2.1 of Juneja and Hasegawa-Johnson."""

from collections.abc import Sequence

import numpy as np

# The paper gives no lengths, only an example of six words.
MIN_WORDS = 5
MAX_WORDS = 7


def draw_sentences(
    vocabulary: Sequence[str], count: int, rng: np.random.Generator
) -> list[list[str]]:
    """Draw sentences in which every word is equally likely, whatever came before it."""
    sentences = []
    for _ in range(count):
        length = rng.integers(MIN_WORDS, MAX_WORDS + 1)
        sentences.append([vocabulary[i] for i in rng.integers(len(vocabulary), size=length)])
    return sentences
