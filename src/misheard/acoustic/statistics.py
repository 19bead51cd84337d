"""Sufficient statistics of aligned frames. Those of two parts of a corpus add."""

from dataclasses import dataclass

import numpy as np

from misheard.acoustic.likelihood import Densities, quick_exp
from misheard.kernels.compiled import kernel

MIN_POSTERIOR = 1e-3
"""A Gaussian with a smaller share of a frame is not updated, which skips most of the work."""


@dataclass(frozen=True)
class Statistics:
    occupancy: np.ndarray
    """(gaussians,) Frames, shared within a state by posterior."""
    sums: np.ndarray
    """(gaussians, dimensions)"""
    squares: np.ndarray
    """(gaussians, dimensions)"""
    visits: np.ndarray
    """(states,) How often each state was entered."""
    log_likelihood: float

    def __add__(self, other: "Statistics") -> "Statistics":
        return Statistics(*(getattr(self, name) + value for name, value in vars(other).items()))


def accumulate(gaussians: Densities, frames: np.ndarray, states: np.ndarray) -> Statistics:
    """Gather the statistics of `frames` (frames, dimensions), aligned to `states` (frames,)."""
    occupancy = np.zeros(len(gaussians.constants))
    sums, squares = np.zeros((2, *gaussians.slopes.shape))
    visits = np.zeros(len(gaussians.first) - 1)
    total = _accumulate(gaussians, frames, states, occupancy, sums, squares, visits)
    return Statistics(occupancy, sums, squares, visits, total)


@kernel
def _accumulate(
    gaussians: Densities,
    frames: np.ndarray,
    states: np.ndarray,
    occupancy: np.ndarray,
    sums: np.ndarray,
    squares: np.ndarray,
    visits: np.ndarray,
) -> float:
    slopes, intercepts = gaussians.slopes, gaussians.intercepts
    shares = np.empty(len(occupancy), np.float32)
    log_likelihood = 0.0
    for t, state in enumerate(states):
        visits[state] += t == 0 or state != states[t - 1]
        first, end = np.uint64(gaussians.first[state]), np.uint64(gaussians.first[state + 1])
        peak = np.float32(-1e30)
        for g in range(first, end):
            distance = np.float32(0)
            for d in range(frames.shape[1]):
                z = frames[t, d] * slopes[g, d] - intercepts[g, d]
                distance += z * z
            shares[g] = gaussians.constants[g] - distance
            peak = max(peak, shares[g])
        total = np.float32(0)
        for g in range(first, end):
            shares[g] = quick_exp(shares[g] - peak)
            total += shares[g]
        log_likelihood += peak + np.log(total)
        for g in range(first, end):
            posterior = np.float64(shares[g] / total)
            if posterior > MIN_POSTERIOR:
                occupancy[g] += posterior
                for d in range(frames.shape[1]):
                    sums[g, d] += posterior * frames[t, d]
                    squares[g, d] += posterior * frames[t, d] * frames[t, d]
    return log_likelihood
