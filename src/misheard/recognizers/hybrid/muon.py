"""Muon (Jordan and others, 2024): momentum whose step on a matrix is made nearly orthogonal.

torch's own always computes in bfloat16, which most processors can only emulate, very slowly.
"""

from collections.abc import Iterable

import torch

from misheard.runtime.devices import quick_precision
from misheard.runtime.parallel import map_in_order

_MOMENTUM = 0.95
_QUINTIC = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 5
_ADAM_RMS = 0.2
"""Steps are scaled to about the size of Adam's, so that both take one learning rate."""


class Muon(torch.optim.Optimizer):
    def __init__(
        self, matrices: Iterable[torch.Tensor], lr: float, weight_decay: float, *, threads: int = 1
    ) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})
        self._threads = threads

    def step(self) -> None:
        list(map_in_order(self._move, self.param_groups[0]["params"], threads=self._threads))

    @torch.no_grad()
    def _move(self, matrix: torch.Tensor) -> None:
        (group,) = self.param_groups
        momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
        momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
        with quick_precision():
            direction = orthogonalised(matrix.grad.lerp(momentum, _MOMENTUM))
        matrix.mul_(1 - group["lr"] * group["weight_decay"])
        matrix.sub_(direction, alpha=group["lr"] * _ADAM_RMS * max(matrix.shape) ** 0.5)


def orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """Bring all singular values near 1, by Newton-Schulz iteration."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    a, b, c = _QUINTIC
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
