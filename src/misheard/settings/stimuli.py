"""Which trials there are, how they sound, and the features computed from them."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from misheard.settings.base import QUIET, Name, Settings, Signal, Snr, UserPath
from misheard.settings.channels import Channel


class Noise(Settings):
    """The masker, and what its SNR is measured against."""

    type: Literal["white", "speech-shaped", "recording", "premixed"] = "white"
    """`premixed` adds nothing: the corpus's `snr` column says what its audio already holds."""
    spectrum: Name = "byrne"
    """For speech-shaped noise: the corpus whose long-term spectrum it follows, or `byrne`."""
    path: UserPath | None = None
    """The noise recording."""
    channel: Channel | None = None
    """The recording's channel, from 1, or their `sum`. Needed if they hold different sounds."""
    band_hz: float | None = Field(default=None, ge=1000, le=8000)
    """The masker's highest frequency; by default, that of each utterance."""
    level: Literal["p56", "rms"] = "p56"
    """Speech level: the active level of ITU-T P.56, or the RMS of the whole file."""
    hold: Literal["speech", "mixture"] = "speech"
    """What has the same level in every stimulus."""

    @model_validator(mode="after")
    def _options_fit_the_type(self) -> Self:
        if (self.type == "recording") != (self.path is not None):
            raise ValueError("a noise recording needs both `type: recording` and its `path`")
        if self.channel and not self.path:
            raise ValueError("a noise's `channel` needs `type: recording`")
        if self.type != "speech-shaped" and self.spectrum != "byrne":
            raise ValueError("`spectrum` needs `type: speech-shaped`")
        return self


class Design(Settings):
    design: Literal["crossed", "assigned"] = "crossed"
    """Every utterance in every condition, or each in one."""
    snrs: tuple[Snr, ...] = Field(default=(QUIET, "20", "10", "0", "-10"), min_length=1)
    """Test SNRs in dB, and `quiet`."""
    signals: tuple[Signal, ...] = Field(default=("original",), min_length=1)
    """Whether stimuli are presented as mixed, resynthesized from their features, or both."""
    vocabularies: tuple[PositiveInt, ...] = ()
    """Vocabulary sizes in words. A closed set has none."""
    noise: Noise = Noise()

    @property
    def assigns_snrs(self) -> bool:
        """Whether each utterance has one SNR, as audio that is already mixed has in any design."""
        return self.design == "assigned" or self.noise.type == "premixed"


class Features(Settings):
    """Thirteen MFCCs every 10 ms, to which the recognizer adds deltas and accelerations."""

    window: Literal["hamming", "hann"] = "hamming"
    """The shape of the analysis window."""
    window_ms: float = Field(default=25, ge=10, le=64)
    """The length of the analysis window."""
    spectrum: Literal["power", "amplitude"] = "power"
    """What the mel filters sum."""
    channels: int = Field(default=26, ge=13, le=64)
    """The number of mel filters."""
    energy: Literal["c0", "log"] = "c0"
    """The thirteenth feature: the zeroth cepstrum, or the frame's log energy."""
    mean_subtraction: Literal["none", "utterance", "talker"] = "utterance"
    """Over what the cepstral mean is taken; for closed sets the default is `none`. With `talker`,
    an answer depends on the talker's other trials in its condition."""


class Resynthesis(Settings):
    """Turning features back into sound."""

    recognizer: Name | None = None
    """The recognizer whose features and training talkers are used; by default, the first."""
    excitation: Literal["pulses", "noise", "mixed"] = "pulses"
    """What excites the spectral envelope."""
    pitch_hz: float = Field(default=130, ge=50, le=400)
    """The rate of the pulses."""
    rounds: int = Field(default=3, ge=0, le=20)
    """How often the feature error is fed back into the network. Zero is the paper's method."""


class Recipe(Settings):
    """All that decides a stimulus's samples, apart from its trial. Derived from a study."""

    seed: int
    noise: Noise
    spectrum: Path | None = None
    """The measured long-term spectrum, if the noise follows a corpus."""
    resynthesis: Resynthesis | None = None
    network: Path | None = None
    """The trained resynthesis network, if any stimulus is resynthesized."""
