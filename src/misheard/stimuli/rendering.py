"""From a trial to the very samples that listeners and recognizers hear."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from misheard.audio.band import FULL_BAND_HZ, low_pass, speech_band_hz
from misheard.audio.level import rms_db
from misheard.audio.mixing import LEVEL_DB, as_float, mix, noise_excess_db, set_level
from misheard.audio.noise import RecordedNoise, byrne_density, shaped_noise, white_noise
from misheard.audio.reading import read_audio
from misheard.corpora.manifest import read_utterance
from misheard.errors import InputError
from misheard.features.mfcc import mfcc
from misheard.features.network_file import read_network
from misheard.features.resynthesis import resynthesize
from misheard.runtime.seeds import generator
from misheard.settings.base import QUIET, SAMPLE_RATE_HZ, snr_db
from misheard.settings.stimuli import Noise, Recipe
from misheard.stimuli.identity import checksum

Masker = Callable[[int, np.random.Generator], np.ndarray]


@dataclass(frozen=True)
class Stimulus:
    samples: np.ndarray
    """int16 `(samples,)` at 16 kHz."""
    achieved_snr_db: float = math.nan
    """Over this stimulus alone: infinite in a masker's gap, and NaN where no noise was added."""
    attenuation_db: float = 0.0
    """How far below the usual level it had to be put so as not to clip."""
    band_hz: float = math.nan
    """The masker's highest frequency; NaN where no noise was added."""

    @property
    def checksum(self) -> str:
        return checksum(self.samples)


class Renderer:
    """Makes the stimuli of one recipe. Threads may share it."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._generate = _generated_noise(recipe)
        self._recorded = recorded_noise(recipe.noise) if recipe.noise.path else None
        self._network = read_network(recipe.network) if recipe.network else None

    def render(self, row: Mapping[str, str], snr: str, signal: str = "original") -> Stimulus:
        """Make the stimulus of a row of a manifest or of a trials table."""
        speech = read_utterance(row)
        rate_hz = int(row.get("rate_hz") or SAMPLE_RATE_HZ)
        try:
            return self.treat(speech, row["utterance"], snr, signal, source_rate_hz=rate_hz)
        except InputError as error:
            raise InputError(f"{row['audio']}, utterance {row['utterance']}: {error}") from None

    def treat(
        self,
        speech: np.ndarray,
        utterance: str,
        snr: str,
        signal: str,
        *,
        source_rate_hz: int = SAMPLE_RATE_HZ,
    ) -> Stimulus:
        """Make a stimulus of float32 `(samples,)`. The utterance's name seeds its noise."""
        original = self._original(speech, utterance, snr, source_rate_hz)
        return original if signal == "original" else self._resynthesized(original, utterance)

    def calibration_noise(self, duration_s: float) -> np.ndarray:
        """Return int16 speech-shaped noise at the level that the stimuli hold fixed."""
        shaped = self._recipe.noise.type == "speech-shaped"
        masker = self._generate if shaped else partial(shaped_noise, density=byrne_density())
        noise = masker(round(duration_s * SAMPLE_RATE_HZ), generator(0, "calibration"))
        return set_level(noise, LEVEL_DB, measure="rms")[0]

    def _original(self, speech: np.ndarray, utterance: str, snr: str, rate_hz: int) -> Stimulus:
        settings = self._recipe.noise
        if snr == QUIET or settings.type == "premixed" or not len(speech):
            excess_db = noise_excess_db(snr_db(snr)) if settings.hold == "speech" else 0
            samples, attenuation_db = set_level(
                speech, LEVEL_DB + excess_db, measure=settings.level
            )
            return Stimulus(samples, attenuation_db=attenuation_db)
        rng = generator(self._recipe.seed, "noise", utterance, settings.type, snr)
        band_hz = settings.band_hz or speech_band_hz(speech, source_rate_hz=rate_hz)
        if self._recorded:
            masker = self._recorded(band_hz)
            noise, masker_db = masker(len(speech), rng), masker.level_db
        else:
            noise, masker_db = low_pass(self._generate(len(speech), rng), band_hz), None
        mixed = mix(
            speech,
            noise,
            snr_db=snr_db(snr),
            measure=settings.level,
            hold=settings.hold,
            masker_db=masker_db,
        )
        return Stimulus(*mixed, band_hz)

    def _resynthesized(self, original: Stimulus, utterance: str) -> Stimulus:
        network, settings = self._network, self._recipe.resynthesis
        if not network or not settings:
            raise InputError("the experiment's `signals` do not include `resynthesized`")
        rng = generator(self._recipe.seed, "excitation", utterance)
        sound = resynthesize(mfcc(original.samples, network.features), network, settings, rng)
        level_db = rms_db(as_float(original.samples))
        samples, attenuation_db = set_level(as_float(sound), level_db, measure="rms")
        attenuation_db += original.attenuation_db
        return replace(original, samples=samples, attenuation_db=attenuation_db)


def recorded_noise(noise: Noise) -> Callable[[float], RecordedNoise]:
    """Read a noise recording or refuse it. The result gives it below any frequency in Hz."""
    assert noise.path
    recording = read_audio(noise.path, channel=noise.channel)

    @cache
    def below(band_hz: float) -> RecordedNoise:
        try:
            return RecordedNoise(recording, band_hz)
        except InputError as error:
            raise InputError(f"{noise.path}: {error}") from None

    below(FULL_BAND_HZ)
    return below


def _generated_noise(recipe: Recipe) -> Masker:
    if recipe.spectrum:
        density_db = np.loadtxt(recipe.spectrum, skiprows=1, usecols=1)
        return partial(shaped_noise, density=10 ** (density_db / 10))
    if recipe.noise.type == "speech-shaped":
        return partial(shaped_noise, density=byrne_density())
    return white_noise
