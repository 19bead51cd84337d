"""Aligning a response with its reference exactly as NIST's sclite does, ties included."""

import math
import sys
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

GAP_COST = 3
SUBSTITUTION_COST = 4
CORRECT, SUBSTITUTION, DELETION, INSERTION = b"CSDI"
INTERPRETED_COMPARISONS = 200_000

Forms = Callable[[str], Sequence[object]]


def align(
    reference: Sequence[str],
    response: Sequence[str],
    *,
    forms: Forms | None = None,
    response_forms: Forms | None = None,
) -> str:
    """Return the operations from first to last: Correct, Substitution, Deletion and Insertion.

    Two tokens match if they are equal or, with `forms`, if they have one of those in common. A
    response's tokens may have others than the reference's.
    """
    numbers: dict[object, int] = {}
    if forms:
        # Sharing a form is not transitive (read, red, reed), so tokens cannot just be renamed.
        found = [
            [numbers.setdefault(form, len(numbers)) for form in own]
            for own in (*map(forms, reference), *map(response_forms or forms, response))
        ]
        width = max(map(len, found), default=1)
        flat = [number for row in found for number in row + row[:1] * (width - len(row))]
    else:
        width, flat = 1, [numbers.setdefault(one, len(numbers)) for one in (*reference, *response)]
    padded = np.array(flat, np.int32).reshape(-1, width)
    return _ALIGNER(padded[: len(reference)], padded[len(reference) :]).tobytes().decode()


class _Aligner:
    """Runs `_align` as plain Python, until that has cost about what loading numba does."""

    def __init__(self) -> None:
        self._comparisons = 0

    def __call__(self, reference: np.ndarray, response: np.ndarray) -> np.ndarray:
        self._comparisons += reference.size * response.size
        is_little = self._comparisons < INTERPRETED_COMPARISONS and "numba" not in sys.modules
        return (_align if is_little else self._compiled)(reference, response)

    @cached_property
    def _compiled(self) -> Callable[..., np.ndarray]:
        from misheard.kernels.compiled import kernel

        return kernel(_align)


_ALIGNER = _Aligner()


def _align(reference: np.ndarray, response: np.ndarray) -> np.ndarray:
    """Align (tokens, forms) arrays.

    Only the first row of each block of costs is kept, and a block is filled again when the way
    back crosses it, so memory grows with length to the power 1.5 and not with its square.
    """
    height = max(64, int(math.sqrt(len(reference))))
    blocks = max(len(reference) - 1, 0) // height + 1
    first_rows = np.empty((blocks, len(response) + 1), np.int32)
    costs = np.empty((height + 1, len(response) + 1), np.int32)

    def matches(i: int, j: int) -> bool:
        found = False
        for one in range(reference.shape[1]):
            for other in range(response.shape[1]):
                found |= reference[i, one] == response[j, other]
        return found

    def fill(block: int, end: int) -> None:
        for j in range(len(response) + 1):
            costs[0, j] = first_rows[block, j]
        for row, i in enumerate(range(block * height, end)):
            costs[row + 1, 0] = costs[row, 0] + GAP_COST
            for j in range(len(response)):
                diagonal = costs[row, j] + (0 if matches(i, j) else SUBSTITUTION_COST)
                gap = min(costs[row + 1, j], costs[row, j + 1]) + GAP_COST
                costs[row + 1, j + 1] = min(diagonal, gap)

    for j in range(len(response) + 1):
        first_rows[0, j] = GAP_COST * j
    for block in range(blocks - 1):
        fill(block, (block + 1) * height)
        for j in range(len(response) + 1):
            first_rows[block + 1, j] = costs[height, j]

    i, j = len(reference), len(response)
    operations = np.empty(i + j, np.uint8)
    at = i + j
    for block in range(blocks - 1, -1, -1):
        top = block * height
        fill(block, i)
        while i > top or (i == 0 and j > 0):
            at -= 1
            row = i - top
            match = i > 0 and j > 0 and matches(i - 1, j - 1)
            diagonal = 0 if match else SUBSTITUTION_COST
            if i > 0 and j > 0 and costs[row, j] == costs[row - 1, j - 1] + diagonal:
                operations[at], i, j = CORRECT if match else SUBSTITUTION, i - 1, j - 1
            elif j > 0 and costs[row, j] == costs[row, j - 1] + GAP_COST:
                operations[at], j = INSERTION, j - 1
            else:
                operations[at], i = DELETION, i - 1
    return operations[at:]
