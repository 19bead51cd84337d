"""Where networks run."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import torch


@cache
def device() -> "torch.device":
    """Return the GPU if there is one. `CUDA_VISIBLE_DEVICES=""` hides it."""
    import torch

    # Some of cuDNN's convolutions add in any order, which would undo the seed.
    torch.backends.cudnn.deterministic = True
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def quick_precision() -> "torch.autocast":
    """Multiply matrices in bfloat16 where the hardware has it. Emulating it is slow."""
    import torch

    if device().type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device().type, torch.bfloat16, enabled=is_native)
