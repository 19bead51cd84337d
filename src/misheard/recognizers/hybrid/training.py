"""Teaching a network the tied state of each frame."""

import logging
import math

import numpy as np
import torch
from torch import nn
from torchaudio.functional import mask_along_axis_iid

from misheard.acoustic.storage import StoredNetwork
from misheard.errors import InputError
from misheard.recognizers.hybrid.checkpoint import Checkpoint
from misheard.recognizers.hybrid.muon import Muon
from misheard.recognizers.hybrid.network import STRIDE, Encoder
from misheard.recognizers.hybrid.speech import BATCH_FRAMES, Labelled, TrainingSpeech
from misheard.runtime.devices import device, quick_precision
from misheard.runtime.progress import progress
from misheard.runtime.seeds import generator
from misheard.settings.hybrid import Network

log = logging.getLogger(__name__)

_WARM_UP_SHARE = 0.05
_WEIGHT_DECAY = 0.01
_WIDEST_MASK_BANDS = 8


def train(
    speech: TrainingSpeech, settings: Network, checkpoint: Checkpoint, *, threads: int
) -> tuple[StoredNetwork, np.ndarray]:
    """Return the network, and its output layer (width + 1, states) as an acoustic model has it."""
    torch.set_num_threads(threads)
    epochs = settings.epochs_for(speech.frames / 360_000)
    _seed_torch(speech.seed, "start")
    encoder, output = Encoder(settings), nn.Linear(settings.width, len(speech.state_counts))
    network = nn.Sequential(encoder, output).to(device())
    optimizers = _optimizers(network, encoder, settings.learning_rate)
    if done := checkpoint.restore(network, optimizers):
        log.info("Going on after epoch %d.", done)
    log.info("Training on %s with %d utterances.", device(), len(speech.rows))

    count = math.ceil(speech.frames / BATCH_FRAMES)
    for epoch in range(done, epochs):
        _seed_torch(speech.seed, str(epoch))
        label, losses = f"Epoch {epoch + 1} of {epochs}", []
        batches = speech.batches(epoch, settings, threads=threads)
        for number, batch in enumerate(progress(batches, label, count)):
            share = (epoch + min((number + 0.5) / count, 1)) / epochs
            rate = min(share / _WARM_UP_SHARE, (1 - share) / (1 - _WARM_UP_SHARE))
            losses.append(_step(network, optimizers, batch, settings, rate))
        checkpoint.save(epoch + 1, network, optimizers)
        log.info("%s: cross-entropy %.3f.", label, np.mean(losses))

    arrays = {name: one.cpu().numpy() for name, one in encoder.state_dict().items()}
    weights, biases = (one.detach().cpu().numpy() for one in (output.weight, output.bias))
    # Dividing a posterior by its prior gives a likelihood, but for a factor that all states share.
    log_priors = np.log((speech.state_counts + 1) / (speech.state_counts + 1).sum())
    layer = np.vstack([weights.T, biases - log_priors], dtype=np.float32)
    return StoredNetwork(settings.model_copy(update={"epochs": epochs}), arrays), layer


def _optimizers(network: nn.Module, encoder: Encoder, rate: float) -> list[torch.optim.Optimizer]:
    """Muon is for hidden matrices, and AdamW takes the rest."""
    matrices = [one for one in encoder.parameters() if one.ndim == 2]
    others = [one for one in network.parameters() if one not in set(matrices)]
    return [
        Muon(matrices, rate, _WEIGHT_DECAY),
        torch.optim.AdamW(others, rate, (0.9, 0.98), weight_decay=_WEIGHT_DECAY),
    ]


def _step(
    network: nn.Module,
    optimizers: list[torch.optim.Optimizer],
    batch: Labelled,
    settings: Network,
    share_of_rate: float,
) -> float:
    spectra, states = batch.spectra, batch.states[:, ::STRIDE]
    for _ in range(settings.masks):
        spectra = mask_along_axis_iid(spectra, _WIDEST_MASK_BANDS, 0.0, axis=2)
    with quick_precision():
        logits = network(spectra.to(device()))
        loss = nn.functional.cross_entropy(logits.flatten(0, 1), states.flatten().to(device()))
    loss.backward()
    with quick_precision():
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = share_of_rate * settings.learning_rate
            optimizer.step()
            optimizer.zero_grad()
    if not math.isfinite(value := loss.item()):
        raise InputError("The hybrid's training diverged. Lower its network's `learning_rate`.")
    return value


def _seed_torch(seed: int, purpose: str) -> None:
    """Each epoch has its own seed, so that a training that is resumed goes as it would have."""
    torch.manual_seed(int(generator(seed, "hybrid network", purpose).integers(2**63)))
