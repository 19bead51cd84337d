"""The Viterbi beam search, by token passing.

A *token* is one 64-bit integer. Its upper half is a path's score in fixed point, relative to the
frame's best. Its lower half is twice the index of the path's latest *record*, plus one if the path
has since moved to another node. So following an arc is one addition, and Viterbi's choice is one
`max`, with no branch to mispredict. A record holds a node, the frame at which the path entered it
and the record before.
"""

from typing import NamedTuple

import numpy as np

from misheard.acoustic.likelihood import BLOCK_FRAMES, Densities, score_block
from misheard.compiled import inlined_kernel, kernel

UNITS_PER_NAT = 1024
MAX_BEAM = 5e5
MAX_COST = 5e4
"""These limits, in nats, keep a score within its 32 bits."""
_EMPTY = np.iinfo(np.int64).min
_UPPER, _LOWER = -(1 << 32), (1 << 32) - 1
_HISTOGRAM_BINS = 256


class Trellis(NamedTuple):
    """A network with its weights in the form that tokens add."""

    states: np.ndarray
    """(HMM nodes,)"""
    stay: np.ndarray
    """(states,)"""
    first_arc: np.ndarray
    """(nodes + 1,)"""
    arcs: np.ndarray
    """(arcs,) The weight in the upper half and the target in the lower."""


class _Front(NamedTuple):
    """The search's working memory for one frame."""

    best: np.ndarray
    """(nodes,) The best token to arrive at each node."""
    reached: np.ndarray
    """The HMM nodes at which any arrived."""
    junctions: np.ndarray
    """A circular queue of the junctions at which any arrived."""
    active: np.ndarray
    """The HMM nodes that survived pruning."""
    tokens: np.ndarray
    """Their tokens."""


def token_weights(log_weights: np.ndarray) -> np.ndarray:
    """Convert nats to what a token adds."""
    units = np.round(np.clip(log_weights, -MAX_COST, MAX_COST) * UNITS_PER_NAT)
    return units.astype(np.int64) << 32


@kernel
def best_path(
    trellis: Trellis,
    gaussians: Densities,
    frames: np.ndarray,
    task: tuple[int, int],
    beam: float,
    max_active: int,
) -> tuple[np.ndarray, float, bool]:
    """Find the best path through `frames` (frames, dimensions) from a task's start to its end.

    Returns the path's HMM nodes with the frame at which it enters each, as (steps, 2); its score;
    and whether it reached the end. If no path did, it is the best unfinished one.
    """
    start, end = task
    size, states = len(trellis.first_arc), len(trellis.stay)
    front = _Front(
        np.full(size, _EMPTY),
        np.empty(size, np.uint32),
        np.empty(2 ** int(np.log2(size) + 1), np.uint32),
        np.empty(size, np.uint32),
        np.empty(size, np.int64),
    )
    records, used = np.full((1, 3), -1, np.int32), 1
    block = np.zeros((frames.shape[1], BLOCK_FRAMES), np.float32)
    work = np.empty((np.diff(gaussians.first).max(), BLOCK_FRAMES), np.float32)
    emissions, is_scored = np.empty((BLOCK_FRAMES, states), np.int32), np.empty(states, np.bool_)

    width = int(min(beam, MAX_BEAM) * UNITS_PER_NAT) << 32
    front.best[start], front.junctions[0] = 1, start
    reached, active, score = _cross_junctions(trellis, front, 0, 1, _EMPTY), 0, 0.0
    for t in range(len(frames)):
        if reached == 0:
            return records[:0, :2].copy(), score, False
        if t % BLOCK_FRAMES == 0:
            block[:, : len(frames) - t] = frames[t : t + BLOCK_FRAMES].T
            is_scored[:] = False
        for i in range(reached):
            state = trellis.states[front.reached[i]]
            if not is_scored[state]:
                is_scored[state] = True
                score_block(gaussians, int(state), block, work)
                for lane in range(BLOCK_FRAMES):
                    emissions[lane, state] = max(work[0, lane], -MAX_COST) * UNITS_PER_NAT

        peak = _emit(trellis, front, reached, emissions[t % BLOCK_FRAMES])
        score += (peak >> 32) / UNITS_PER_NAT
        is_last = t == len(frames) - 1
        floor = (
            _EMPTY if is_last else _pruning_floor(front.tokens[:reached], peak, width, max_active)
        )
        if used + reached >= len(records):
            records, used = _collect_records(records, used, front.tokens[:reached])
        active, used = _prune(front, reached, peak, floor, records, used, t)

        # Being taken already, the end is never queued, and so keeps the token that it is given.
        front.best[end] = _EMPTY + 1
        reached, queued = _leave_states(trellis, front, active)
        reached = _cross_junctions(trellis, front, reached, queued, floor)

    is_finished = active > 0 and front.best[end] > _EMPTY + 1
    token = front.best[end] if is_finished else front.tokens[:active].max() if active else 0
    return (
        _trace_back(records, (token & _LOWER) >> 1),
        score + (token >> 32) / UNITS_PER_NAT,
        is_finished,
    )


@kernel
def _emit(trellis: Trellis, front: _Front, reached: int, emissions: np.ndarray) -> int:
    """Take the arrived tokens, add the frame's log likelihoods, and return the best score."""
    peak = _EMPTY
    for i in range(reached):
        node = front.reached[i]
        token = front.best[node] + (np.int64(emissions[trellis.states[node]]) << 32)
        front.best[node], front.tokens[i] = _EMPTY, token
        peak = max(peak, token)
    return peak & _UPPER


@kernel
def _pruning_floor(tokens: np.ndarray, peak: int, width: int, max_active: int) -> int:
    """Return the worst score, relative to the peak, that is within the beam and `max_active`."""
    if len(tokens) > max_active:
        bins_per_unit = _HISTOGRAM_BINS / (width >> 32)
        counts = np.zeros(_HISTOGRAM_BINS + 1, np.int64)
        for token in tokens:
            depth = ((peak >> 32) - (token >> 32)) * bins_per_unit
            counts[np.uint64(min(depth, _HISTOGRAM_BINS))] += 1
        kept = counts[0]
        for edge in range(1, _HISTOGRAM_BINS):
            kept += counts[edge]
            if kept > max_active:
                return -int(edge / bins_per_unit) << 32
    return -width


@kernel
def _prune(
    front: _Front, reached: int, peak: int, floor: int, records: np.ndarray, used: int, frame: int
) -> tuple[int, int]:
    """Keep the tokens above the floor, and give a record to those that have just moved.

    Here and below, an item is always written but only sometimes counted, which avoids a branch.
    """
    active = 0
    for i in range(reached):
        token = front.tokens[i] - peak
        front.active[np.uint64(active)], front.tokens[np.uint64(active)] = front.reached[i], token
        active += token >= floor
    for i in range(active):
        token = front.tokens[i]
        record, has_moved = np.uint64(used), token & 1
        records[record, 0], records[record, 1] = front.active[i], frame
        records[record, 2] = (token & _LOWER) >> 1
        front.tokens[i] = token + has_moved * (2 * used - (token & _LOWER))
        used += has_moved
    return active, used


@kernel
def _leave_states(trellis: Trellis, front: _Front, active: int) -> tuple[int, int]:
    """Pass each active token round its self-loop and along its arcs."""
    for i in range(active):
        node = front.reached[i] = front.active[i]
        front.best[node] = front.tokens[i] + trellis.stay[trellis.states[node]]
    reached, queued = active, 0
    for i in range(active):
        node, token = front.active[i], front.tokens[i] + 1
        for arc in range(trellis.first_arc[node], trellis.first_arc[node + np.uint32(1)]):
            reached, queued = _follow(trellis, front, trellis.arcs[arc], token, reached, queued)
    return reached, queued


@kernel
def _cross_junctions(trellis: Trellis, front: _Front, reached: int, queued: int, floor: int) -> int:
    """Pass tokens on from junctions until all rest in HMM nodes."""
    served = 0
    while served < queued:
        node = front.junctions[served & (len(front.junctions) - 1)]
        token, front.best[node] = front.best[node], _EMPTY
        served += 1
        for arc in range(trellis.first_arc[node], trellis.first_arc[node + np.uint32(1)]):
            if token + trellis.arcs[arc] >= floor:
                reached, queued = _follow(trellis, front, trellis.arcs[arc], token, reached, queued)
    return reached


@inlined_kernel
def _follow(
    trellis: Trellis, front: _Front, arc: int, token: int, reached: int, queued: int
) -> tuple[int, int]:
    target = np.uint64(arc & _LOWER)
    rival = front.best[target]
    front.best[target] = max(rival, token + (arc & _UPPER))
    front.reached[np.uint64(reached)] = target
    front.junctions[np.uint64(queued & (len(front.junctions) - 1))] = target
    is_new, is_hmm = rival == _EMPTY, (arc & _LOWER) < len(trellis.states)
    return reached + (is_new & is_hmm), queued + (is_new & ~is_hmm)


@kernel
def _collect_records(records: np.ndarray, used: int, tokens: np.ndarray) -> tuple[np.ndarray, int]:
    """Drop the records that no token leads back to, and leave room for many frames more."""
    moved_to = np.zeros(used, np.int32)
    moved_to[0] = 1
    for token in tokens:
        record = (token & _LOWER) >> 1
        while not moved_to[record]:
            moved_to[record], record = 1, records[record, 2]
    live = np.flatnonzero(moved_to)
    room = max(8 * (len(live) + len(tokens)), 1 << 12)
    kept = records if room <= len(records) else np.empty((2 * room, 3), np.int32)
    for new, old in enumerate(live):
        moved_to[old] = new
        kept[new, 0], kept[new, 1] = records[old, 0], records[old, 1]
        kept[new, 2] = moved_to[records[old, 2]] if old else -1
    for i, token in enumerate(tokens):
        tokens[i] = (token & (_UPPER + 1)) + 2 * moved_to[(token & _LOWER) >> 1]
    return kept, len(live)


@kernel
def _trace_back(records: np.ndarray, last: int) -> np.ndarray:
    steps, record = 0, last
    while record:
        steps, record = steps + 1, records[record, 2]
    path = np.empty((steps, 2), np.int32)
    for step in range(steps - 1, -1, -1):
        path[step, 0], path[step, 1] = records[last, 0], records[last, 1]
        last = records[last, 2]
    return path


@kernel
def words_between(trellis: Trellis, words: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Return the word, or -1, that is output between each two of a path's `nodes` (steps,).

    The search keeps no record of junctions, so this finds the best way through them again.
    """
    found = np.full(len(nodes) - 1, -1)
    for step in range(len(found)):
        best = _EMPTY
        ways = [(np.int64(nodes[step]), 0, -1)]
        while ways:
            node, score, word = ways.pop()
            for arc in range(trellis.first_arc[node], trellis.first_arc[node + 1]):
                target, total = trellis.arcs[arc] & _LOWER, score + (trellis.arcs[arc] & _UPPER)
                if target == nodes[step + 1] and total > best:
                    best, found[step] = total, max(word, words[arc])
                elif target >= len(trellis.states):
                    ways.append((target, total, max(word, words[arc])))
    return found
