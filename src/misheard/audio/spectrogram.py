"""A plain spectrogram, for judging what a file holds."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

FFT_SIZE = 512
# Squared, the Hann window leaks so little that an empty band looks empty.
_WINDOW = np.hanning(FFT_SIZE).astype(np.float32) ** 2
_WINDOW /= np.linalg.norm(_WINDOW)


def power_spectrogram(samples: np.ndarray) -> np.ndarray:
    """Return `(frames, bins)` of `(samples,)`. White noise has its own power in every bin."""
    samples = np.pad(samples - samples.mean(), (0, max(FFT_SIZE - len(samples), 0)))
    frames = sliding_window_view(samples, FFT_SIZE)[:: FFT_SIZE // 2]
    return np.abs(np.fft.rfft(frames * _WINDOW)) ** 2
