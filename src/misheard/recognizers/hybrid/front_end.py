"""What a hybrid's network hears: log mel spectra, every 10 ms."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from torchaudio.functional import amplitude_to_DB, melscale_fbanks, spectrogram

from misheard.settings.base import SAMPLE_RATE_HZ

BANDS = 40
SHIFT = SAMPLE_RATE_HZ // 100
_WINDOW = torch.hann_window(SAMPLE_RATE_HZ // 40)
_LOWEST_HZ, _HIGHEST_HZ = 60, 7400
_RANGE_DB = 80
"""Below its peak. Digital silence would otherwise lie far from any room's."""
_UNIT_DB = 15
"""About the spread of speech, so that the network's input is of the order of 1."""


def log_mel(samples: np.ndarray, *, shift: int = SHIFT, warp: float = 1.0) -> torch.Tensor:
    """Return `(frames, BANDS)` of int16 `(samples,)`, less their overall level.

    A longer `shift` makes speech faster, and a `warp` above 1 raises its frequencies.
    """
    size = len(_WINDOW)
    if len(samples) < size:
        return torch.empty(0, BANDS)
    sound = torch.from_numpy(samples.astype(np.float32))
    power = spectrogram(sound, 0, _WINDOW, size, shift, size, 2, normalized=False, center=False)
    levels_db = amplitude_to_DB(power.T @ _filters(warp), 10, 1.0, 0, top_db=_RANGE_DB)
    return (levels_db - levels_db.mean()) / _UNIT_DB


def centred(utterances: Sequence[torch.Tensor]) -> list[torch.Tensor]:
    """Take each band's mean over all the utterances off each one's `(frames, BANDS)`."""
    mean = torch.cat(list(utterances)).mean(dim=0)
    return [spectra - mean for spectra in utterances]


@lru_cache(maxsize=128)
def _filters(warp: float) -> torch.Tensor:
    """(bins, BANDS) Taking the samples for faster ones moves every frequency up."""
    rate_hz = round(SAMPLE_RATE_HZ * warp)
    highest_hz = min(_HIGHEST_HZ, rate_hz / 2)
    return melscale_fbanks(len(_WINDOW) // 2 + 1, _LOWEST_HZ, highest_hz, BANDS, rate_hz)
