"""Mel-frequency cepstral coefficients, by HTK's conventions."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from misheard.features.dynamics import STATICS
from misheard.settings.base import SAMPLE_RATE_HZ
from misheard.settings.stimuli import Features

SHIFT = SAMPLE_RATE_HZ // 100
PRE_EMPHASIS = 0.97
_LIFTER = 22


def mfcc(samples: np.ndarray, settings: Features) -> np.ndarray:
    """Return float32 `(frames, 13)`: c1 to c12, then c0 or the log energy."""
    size = round(settings.window_ms * SAMPLE_RATE_HZ / 1000)
    if len(samples) < size:
        return np.empty((0, STATICS), np.float32)
    fft = 1 << (size - 1).bit_length()
    frames = sliding_window_view(samples.astype(np.float32), size)[::SHIFT]
    frames = frames - frames.mean(axis=1, keepdims=True)
    energy = np.log((frames**2).sum(axis=1) + 1)
    frames = frames - PRE_EMPHASIS * np.hstack([frames[:, :1], frames[:, :-1]])
    window = (np.hamming if settings.window == "hamming" else np.hanning)(size)
    spectra = np.abs(np.fft.rfft(frames * window.astype(np.float32), fft))
    mels = np.log1p(np.fft.rfftfreq(fft, 1 / SAMPLE_RATE_HZ) / 700)
    step = mels[-1] / (settings.channels + 1)
    filters = np.maximum(0, 1 - np.abs(mels[:, None] / step - np.arange(1, settings.channels + 1)))
    bands = np.log(np.maximum(spectra ** (2 if settings.spectrum == "power" else 1) @ filters, 1))
    orders = np.roll(np.arange(STATICS), -1)
    cosines = np.cos(
        np.pi / settings.channels * np.outer(np.arange(settings.channels) + 0.5, orders)
    )
    cosines *= np.sqrt(2 / settings.channels) * (1 + _LIFTER / 2 * np.sin(np.pi * orders / _LIFTER))
    statics = (bands @ cosines).astype(np.float32)
    if settings.energy == "log":
        statics[:, -1] = 1 - 0.1 * np.minimum(energy.max() - energy, 5 * np.log(10))
    return statics
