"""Aligning a response with its reference exactly as NIST's sclite does, ties included."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from misheard.kernels.compiled import kernel

GAP_COST = 3
SUBSTITUTION_COST = 4
CORRECT, SUBSTITUTION, DELETION, INSERTION = b"CSDI"

Forms = Callable[[str], Sequence[object]]


def align(
    reference: Sequence[str],
    response: Sequence[str],
    *,
    forms: Forms = lambda token: (token,),
    response_forms: Forms | None = None,
) -> str:
    """Return the operations from first to last: Correct, Substitution, Deletion and Insertion.

    Two tokens match if they have one of their `forms` in common. A response's tokens may have
    others than the reference's.
    """
    # Sharing a form is not transitive (read, red, reed), so tokens cannot just be renamed.
    numbers: dict[object, int] = {}
    found = [
        [numbers.setdefault(form, len(numbers)) for form in own]
        for own in (*map(forms, reference), *map(response_forms or forms, response))
    ]
    width = max(map(len, found), default=1)
    padded = np.array([row + row[:1] * (width - len(row)) for row in found], np.int32)
    padded = padded.reshape(-1, width)
    return _align(padded[: len(reference)], padded[len(reference) :]).tobytes().decode()


@kernel
def _align(reference: np.ndarray, response: np.ndarray) -> np.ndarray:
    """Align (tokens, forms) arrays.

    Only the first row of each block of costs is kept, and a block is filled again when the way
    back crosses it, so memory grows with length to the power 1.5 and not with its square.
    """
    height = max(64, int(math.sqrt(len(reference))))
    blocks = max(len(reference) - 1, 0) // height + 1
    first_rows = np.empty((blocks, len(response) + 1), np.int32)
    costs = np.empty((height + 1, len(response) + 1), np.int32)
    for j in range(len(response) + 1):
        first_rows[0, j] = GAP_COST * j
    for block in range(blocks - 1):
        _fill(costs, first_rows[block], reference[block * height : (block + 1) * height], response)
        for j in range(len(response) + 1):
            first_rows[block + 1, j] = costs[height, j]

    i, j = len(reference), len(response)
    operations = np.empty(i + j, np.uint8)
    at = i + j
    for block in range(blocks - 1, -1, -1):
        top = block * height
        _fill(costs, first_rows[block], reference[top:i], response)
        while i > top or (i == 0 and j > 0):
            at -= 1
            row = i - top
            match = i > 0 and j > 0 and _match(reference, i - 1, response, j - 1)
            diagonal = 0 if match else SUBSTITUTION_COST
            if i > 0 and j > 0 and costs[row, j] == costs[row - 1, j - 1] + diagonal:
                operations[at], i, j = CORRECT if match else SUBSTITUTION, i - 1, j - 1
            elif j > 0 and costs[row, j] == costs[row, j - 1] + GAP_COST:
                operations[at], j = INSERTION, j - 1
            else:
                operations[at], i = DELETION, i - 1
    return operations[at:]


@kernel
def _fill(
    costs: np.ndarray, first_row: np.ndarray, reference: np.ndarray, response: np.ndarray
) -> None:
    for j in range(len(response) + 1):
        costs[0, j] = first_row[j]
    for i in range(len(reference)):
        costs[i + 1, 0] = costs[i, 0] + GAP_COST
        for j in range(len(response)):
            diagonal = costs[i, j] + (0 if _match(reference, i, response, j) else SUBSTITUTION_COST)
            costs[i + 1, j + 1] = min(diagonal, min(costs[i + 1, j], costs[i, j + 1]) + GAP_COST)


@kernel
def _match(reference: np.ndarray, i: int, response: np.ndarray, j: int) -> bool:
    for one in range(reference.shape[1]):
        for other in range(response.shape[1]):
            if reference[i, one] == response[j, other]:
                return True
    return False
