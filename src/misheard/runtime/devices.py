"""Where networks run."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import torch


def device() -> "torch.device":
    """Return the GPU if there is one. `CUDA_VISIBLE_DEVICES=""` hides it."""
    import torch

    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
