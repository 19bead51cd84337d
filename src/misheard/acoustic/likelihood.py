"""Log likelihoods of frames under a state's mixture, a block of frames at a time.

The search asks for a state only when a path reaches it, and a state that is needed now is nearly
always needed in the next frames too. Scoring them together fills the CPU's vector lanes.
"""

import math
from typing import NamedTuple

import numpy as np

from misheard.acoustic.mixtures import Mixtures
from misheard.kernels.compiled import inlined_kernel, kernel
from misheard.kernels.lanes import LANES, filled, load, store

BLOCK_FRAMES = LANES


class Densities(NamedTuple):
    """Mixtures in the form that is quickest to evaluate.

    log(weight * density) = constant - sum((x * slope - intercept) ** 2)
    """

    first: np.ndarray
    constants: np.ndarray
    slopes: np.ndarray
    intercepts: np.ndarray


class GaussianScores(NamedTuple):
    """Stands for the matrix (frames, states) of log likelihoods, of which a search needs few."""

    gaussians: Densities
    frames: np.ndarray
    """(frames, dimensions)"""


def densities(mixtures: Mixtures) -> Densities:
    slopes = 1 / np.sqrt(2 * mixtures.variances)
    constants = np.log(mixtures.weights) - np.log(2 * np.pi * mixtures.variances).sum(axis=1) / 2
    arrays = (constants, slopes, slopes * mixtures.means)
    return Densities(mixtures.first, *(np.ascontiguousarray(a, np.float32) for a in arrays))


@kernel
def score_block(gaussians: Densities, state: int, block: np.ndarray, work: np.ndarray) -> None:
    """Put the log likelihood of each frame of `block` (dimensions, 64 frames) in `work[0]`.

    `work` is (the largest mixture's size, 64). Both are contiguous float32.
    """
    first, end = np.uint64(gaussians.first[state]), np.uint64(gaussians.first[state + 1])
    peak = filled(-1e30)
    for g in range(first, end):
        score = filled(gaussians.constants[g])
        for d in range(np.uint64(len(block))):
            z = load(block, d) * gaussians.slopes[g, d] - gaussians.intercepts[g, d]
            score = score - z * z
        store(work, g - first, score)
        peak = max(peak, score)
    total = filled(0)
    for row in range(end - first):
        total = total + quick_exp(load(work, row) - peak)
    store(work, 0, peak + quick_log(total))


@inlined_kernel
def quick_exp(x: np.float32) -> np.float32:
    """exp(x) for x <= 0, within 1e-5, as exp(x / 32) ** 32. Unlike libm's, it works on lanes."""
    y = max(x, np.float32(-32)) * np.float32(1 / 32)
    power = np.float32(1) + y * (np.float32(1) + y * (np.float32(1 / 2) + y * np.float32(1 / 6)))
    for _ in range(5):
        power = power * power
    return power


@inlined_kernel
def quick_log(x: np.float32) -> float:
    """log(x) for x from 1 to 64, within 1e-3, by the series of atanh at the fourth root."""
    root = math.sqrt(math.sqrt(x))
    y = (root - 1) / (root + 1)
    square = y * y
    return y * (8 + square * (8 / 3 + square * (8 / 5 + square * (8 / 7 + square * (8 / 9)))))
