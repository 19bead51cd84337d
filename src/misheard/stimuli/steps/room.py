"""The step that plays the sound in a room."""

from functools import cached_property
from typing import Literal

import numpy as np

from misheard.errors import InputError
from misheard.settings.base import SAMPLE_RATE_HZ, UserPath
from misheard.settings.channels import Channel, channel_note
from misheard.stimuli.steps.step import Step, Trial

_ONSET_DB = 20
"""The direct sound begins where the response first comes this near its peak, as in ISO 3382."""
_DECAY_DB = 60
_MAX_S = 20


class Room(Step):
    """Convolution with a measured impulse response. The sound keeps its level and gains a tail."""

    step: Literal["room"] = "room"
    path: UserPath
    """The impulse response, at any sample rate."""
    channel: Channel = 1
    """Its channel, or their `sum`. In B-format the first is the omnidirectional one."""

    def apply(self, samples: np.ndarray, trial: Trial) -> np.ndarray:
        from scipy.signal import oaconvolve

        trial.lengthen(len(samples))
        # An offset would become a thump at either end.
        dry = samples - samples.mean()
        wet = oaconvolve(dry, self.response)
        return wet * (dry[trial.speech].std() / max(wet[trial.speech].std(), 1e-20))

    @cached_property
    def response(self) -> np.ndarray:
        """(samples,) From just before the direct sound until the energy has decayed by 60 dB."""
        from misheard.audio.reading import read_audio

        whole = read_audio(self.path, channel=self.channel)
        if not whole.any() or len(whole) > _MAX_S * SAMPLE_RATE_HZ:
            raise InputError(
                f"{self.path} is no impulse response: it is silent, or over {_MAX_S} s"
            )
        power = np.square(whole, dtype=np.float64)
        onset = np.argmax(power >= power.max() * 10 ** (-_ONSET_DB / 10))
        remaining = np.cumsum(power[::-1])[::-1]
        end = np.count_nonzero(remaining >= remaining[0] * 10 ** (-_DECAY_DB / 10))
        return whole[max(onset - SAMPLE_RATE_HZ // 500, 0) : end]

    def open(self) -> None:
        _ = self.response

    def describe(self) -> str:
        return (
            f"the sound was convolved with the impulse response {self.path.name}"
            f"{channel_note(self.channel)} and kept its RMS; any later SNR refers to the "
            "reverberant speech during the utterance, without its tail"
        )
