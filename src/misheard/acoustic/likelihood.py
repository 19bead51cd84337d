"""Log likelihoods of frames under a state's mixture, a block of frames at a time.

The search asks for a state only when a path reaches it, and a state that is needed now is nearly
always needed in the next frames too. Looping over frames innermost fills the CPU's vector lanes.
"""

from typing import NamedTuple

import numpy as np

from misheard.acoustic.mixtures import Mixtures
from misheard.compiled import kernel

BLOCK_FRAMES = 64
STREAM = 13
"""Dimensions come in streams of 13 (statics, deltas, accelerations), a loop short enough to unroll."""


class Densities(NamedTuple):
    """Mixtures in the form that is quickest to evaluate.

    log(weight * density) = constant - sum((x * slope - intercept) ** 2)
    """

    first: np.ndarray
    constants: np.ndarray
    slopes: np.ndarray
    intercepts: np.ndarray


def densities(mixtures: Mixtures) -> Densities:
    if mixtures.means.shape[1] % STREAM:
        raise ValueError(f"features come in streams of {STREAM} dimensions")
    slopes = 1 / np.sqrt(2 * mixtures.variances)
    constants = np.log(mixtures.weights) - np.log(2 * np.pi * mixtures.variances).sum(axis=1) / 2
    arrays = (constants, slopes, slopes * mixtures.means)
    return Densities(mixtures.first, *(np.ascontiguousarray(a, np.float32) for a in arrays))


@kernel
def score_block(gaussians: Densities, state: int, block: np.ndarray, work: np.ndarray) -> None:
    """Put the log likelihood of each frame of `block` (dimensions, frames) in `work[0]`.

    `work` is (2 + the largest mixture's size, frames).
    """
    slopes, intercepts = gaussians.slopes, gaussians.intercepts
    first, frames = gaussians.first[state], block.shape[1]
    size = gaussians.first[state + 1] - first
    for m in range(size):
        g = np.uint64(first + m)
        for t in range(frames):
            work[2 + m, t] = gaussians.constants[g]
        for stream in range(block.shape[0] // STREAM):
            for t in range(frames):
                distance = np.float32(0)
                for i in range(STREAM):
                    d = np.uint64(stream * STREAM + i)
                    z = block[d, t] * slopes[g, d] - intercepts[g, d]
                    distance += z * z
                work[2 + m, t] -= distance

    # Log-sum-exp: row 0 holds the peak, and row 1 the sum relative to it.
    for t in range(frames):
        work[0, t], work[1, t] = work[2, t], 0
    for m in range(1, size):
        for t in range(frames):
            work[0, t] = max(work[0, t], work[2 + m, t])
    for m in range(size):
        for t in range(frames):
            work[1, t] += quick_exp(work[2 + m, t] - work[0, t])
    for t in range(frames):
        work[0, t] += quick_log(work[1, t])


@kernel
def quick_exp(x: np.float32) -> np.float32:
    """exp(x) for x <= 0, within 1e-5, as exp(x / 32) ** 32. Unlike libm's, it vectorises."""
    y = max(x, np.float32(-32)) * np.float32(1 / 32)
    power = np.float32(1) + y * (np.float32(1) + y * (np.float32(1 / 2) + y * np.float32(1 / 6)))
    for _ in range(5):
        power *= power
    return power


@kernel
def quick_log(x: np.float32) -> np.float32:
    """log(x) for x from 1 to 64, within 1e-3, by the series of atanh at the fourth root."""
    root = np.sqrt(np.sqrt(x))
    y = (root - np.float32(1)) / (root + np.float32(1))
    series = np.float32(0)
    for power in (9, 7, 5, 3, 1):
        series = series * y * y + np.float32(8 / power)
    return series * y
