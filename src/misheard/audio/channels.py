"""Telling channels that hold one sound from channels that hold different ones."""

import numpy as np
import soxr

from misheard.audio.spectrogram import power_spectrogram

_ANALYSIS_RATE_HZ = 8000
# An unused input is this far below the strongest channel, or less far if it is a steady hiss.
_SILENT_DB = 40
_HISS_DB = 20
_STEADY_DB = 6
# Two microphones on one talker lie above this even in a church, and a word and its masker below.
_SAME_SOUND_CORRELATION = 0.5


def only_sound(channels: np.ndarray, rate_hz: int) -> np.ndarray | None:
    """Return the strongest of `(frames, channels)`, or None if another holds a different sound.

    A mean would halve speech beside a silent channel, and cancel it beside an inverted one.
    """
    if channels.shape[1] == 1:
        return channels[:, 0]
    powers = channels.var(axis=0)
    strongest = channels[:, powers.argmax()]
    for other, power in zip(channels.T, powers, strict=True):
        if power <= powers.max() * 10 ** (-_SILENT_DB / 10) or np.array_equal(other, strongest):
            continue
        theirs = _spectrogram(other, rate_hz)
        if power < powers.max() * 10 ** (-_HISS_DB / 10) and _is_steady(theirs):
            continue
        if _correlation(theirs, _spectrogram(strongest, rate_hz)) < _SAME_SOUND_CORRELATION:
            return None
    return strongest


def _spectrogram(samples: np.ndarray, rate_hz: int) -> np.ndarray:
    return power_spectrogram(soxr.resample(samples.copy(), rate_hz, _ANALYSIS_RATE_HZ))


def _is_steady(spectrogram: np.ndarray) -> bool:
    usual, loud = np.percentile(spectrogram.sum(axis=1), [50, 95])
    return bool(loud <= usual * 10 ** (_STEADY_DB / 10))


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Compare how two `(frames, bins)` of power change, which delay and echo alter little."""
    changes = []
    for power in (first, second):
        # Half whitened, so that neither the strongest harmonic nor an empty band decides.
        amplitude = np.sqrt(power) / (power.mean(axis=0) + 1e-20) ** 0.25
        changes.append(amplitude - amplitude.mean(axis=0))
    scale = np.linalg.norm(changes[0]) * np.linalg.norm(changes[1])
    return float(np.vdot(*changes) / scale) if scale else 1.0
