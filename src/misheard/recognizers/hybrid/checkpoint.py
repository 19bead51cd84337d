"""The state of a training after an epoch, as plain arrays, so that a killed job can go on."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import torch

from misheard.files.writing import remove_partials, whole_file


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    digest: str
    """Of all that decides the training. What another training has left is ignored."""

    def save(
        self, epochs: int, network: torch.nn.Module, optimizers: Sequence[torch.optim.Optimizer]
    ) -> None:
        tensors = {f"network/{name}": one for name, one in network.state_dict().items()}
        for number, optimizer in enumerate(optimizers):
            for index, state in optimizer.state_dict()["state"].items():
                tensors |= {f"{number}/{index}/{name}": one for name, one in state.items()}
        arrays = {name: tensor.cpu().numpy() for name, tensor in tensors.items()}
        with whole_file(self.path) as partial:
            np.savez(partial, allow_pickle=False, digest=self.digest, epochs=epochs, **arrays)

    def restore(self, network: torch.nn.Module, optimizers: Sequence[torch.optim.Optimizer]) -> int:
        """Take up any saved state, and return how many epochs it had finished."""
        remove_partials(self.path)
        arrays = {}
        with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(self.path) as file:
            arrays = dict(file)
        if str(arrays.pop("digest", None)) != self.digest:
            return 0
        epochs = int(arrays.pop("epochs"))
        owned: dict[str, dict[str, torch.Tensor]] = defaultdict(dict)
        for key, array in arrays.items():
            owner, _, name = key.rpartition("/")
            owned[owner][name] = torch.from_numpy(array)
        network.load_state_dict(owned["network"])
        for number, optimizer in enumerate(optimizers):
            saved = optimizer.state_dict()
            (group,) = saved["param_groups"]
            state = {index: owned[f"{number}/{index}"] for index in group["params"]}
            optimizer.load_state_dict(saved | {"state": state})
        return epochs
