"""The step that adds a masker at the trial's SNR."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from misheard.errors import InputError
from misheard.files.layout import Layout
from misheard.settings.base import QUIET, SAMPLE_RATE_HZ, Name, UserPath, snr_db
from misheard.settings.channels import Channel, channel_note
from misheard.stimuli.steps.step import Step, Trial

if TYPE_CHECKING:
    from misheard.audio.noise import RecordedNoise

_LEVELS = {"p56": "the active speech level (ITU-T P.56)", "rms": "the RMS of the whole file"}
_OF_ONE_TYPE = {"spectrum", "spectrum_file", "path", "channel"}


class Noise(Step):
    """The masker, and what its SNR is measured against. It also sets the speech's level."""

    step: Literal["noise"] = "noise"
    type: Literal["white", "speech-shaped", "recording", "premixed"] = "white"
    """`premixed` adds nothing: the corpus's `snr` column says what its audio already holds."""
    spectrum: Name = "byrne"
    """For speech-shaped noise: the corpus whose long-term spectrum it follows, or `byrne`."""
    spectrum_file: UserPath | None = None
    """A corpus's `spectrum.tsv` from another study, in place of `spectrum`."""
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
        if self.type != "speech-shaped" and (self.corpora() or self.spectrum_file):
            raise ValueError("`spectrum` needs `type: speech-shaped`")
        return self

    def apply(self, samples: np.ndarray, trial: Trial) -> np.ndarray:
        from misheard.audio.band import low_pass, speech_band_hz
        from misheard.audio.mixing import LEVEL_DB, as_float, mix, noise_excess_db, set_level

        measured, snr = trial.measured, snr_db(trial.snr)
        if trial.snr == QUIET or self.type == "premixed" or not len(samples):
            level_db = LEVEL_DB + (noise_excess_db(snr) if self.hold == "speech" else 0)
            speech, measured["attenuation_db"] = set_level(samples, level_db, measure=self.level)
            return as_float(speech)
        rng = trial.generator("noise", self.type, trial.snr)
        band_hz = self.band_hz or speech_band_hz(samples, source_rate_hz=trial.source_rate_hz)
        if self.path:
            masker = self.recording(band_hz)
            noise, masker_db = masker(len(samples), rng), masker.level_db
        else:
            noise, masker_db = low_pass(self.generate(len(samples), rng), band_hz), None
        mixture, measured["achieved_snr_db"], measured["attenuation_db"] = mix(
            samples, noise, snr_db=snr, measure=self.level, hold=self.hold, masker_db=masker_db
        )
        measured["band_hz"] = band_hz
        return as_float(mixture)

    @cached_property
    def generate(self) -> Callable[[int, np.random.Generator], np.ndarray]:
        """Draws so many samples of white or speech-shaped noise."""
        from misheard.audio.noise import byrne_density, shaped_noise, white_noise

        if self.spectrum_file:
            density_db = np.loadtxt(self.spectrum_file, skiprows=1, usecols=1)
            return partial(shaped_noise, density=10 ** (density_db / 10))
        return (
            white_noise if self.type == "white" else partial(shaped_noise, density=byrne_density())
        )

    @cached_property
    def recording(self) -> Callable[[float], "RecordedNoise"]:
        """Gives the noise recording below any frequency in Hz."""
        from misheard.audio.noise import RecordedNoise
        from misheard.audio.reading import read_audio

        assert self.path
        whole = read_audio(self.path, channel=self.channel)

        @cache
        def below(band_hz: float) -> RecordedNoise:
            try:
                return RecordedNoise(whole, band_hz)
            except InputError as error:
                raise InputError(f"{self.path}: {error}") from None

        return below

    def alone(self) -> "Noise":
        """Return the step that sets the speech's level as this one does, and knows no masker."""
        return self if self.type == "premixed" else Noise(level=self.level)

    def open(self) -> None:
        if self.path:
            self.recording(SAMPLE_RATE_HZ / 2)

    def describe(self) -> str:
        if self.type == "premixed":
            return "the recordings already held their noise"
        if self.path:
            masker = (
                f"a random stretch of the recorded noise {self.path.name}"
                f"{channel_note(self.channel)}, whose level was the RMS of the whole recording"
            )
        elif self.type == "white":
            masker = "white Gaussian noise"
        elif self.corpora() or self.spectrum_file:
            source = f"the corpus “{self.spectrum}”" if self.corpora() else self.spectrum_file
            masker = f"noise with the long-term spectrum of {source}"
        else:
            masker = "noise with the long-term speech spectrum of Byrne et al. (1994)"
        return (
            f"the masker was {masker}, with the SNR measured against {_LEVELS[self.level]} and "
            f"the level of the {self.hold} held fixed"
        )

    def corpora(self) -> list[str]:
        return [] if self.spectrum == "byrne" else [self.spectrum]

    def in_study(self, layout: Layout, experiment: str) -> Self:
        if self.spectrum_file or not self.corpora():
            return self
        return self.model_copy(update={"spectrum_file": layout.spectrum(self.spectrum)})

    def with_changes(self, changes: dict[str, object]) -> dict[str, object]:
        replaced = _OF_ONE_TYPE if changes.get("type", self.type) != self.type else set()
        return self.model_dump(exclude_unset=True, exclude=replaced) | changes
