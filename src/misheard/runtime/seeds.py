"""Random numbers that depend on what they are for, and never on the order of work."""

import hashlib

import numpy as np


def generator(seed: int, *purpose: str) -> np.random.Generator:
    """Return the generator for a study's seed and a purpose, such as an utterance and an SNR."""
    digest = hashlib.sha256("\0".join((str(seed), *purpose)).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))
