"""From a trial to the very samples that listeners and recognizers hear."""

import hashlib
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from misheard.audio.level import rms_db
from misheard.audio.mixing import LEVEL_DB, as_float, mix, noise_excess_db, set_level
from misheard.audio.noise import RecordedNoise, byrne_density, shaped_noise, white_noise
from misheard.audio.reading import read_audio
from misheard.corpora.manifest import read_utterance
from misheard.errors import InputError
from misheard.features.mfcc import mfcc
from misheard.features.network_file import read_network
from misheard.features.resynthesis import resynthesize
from misheard.seeds import generator
from misheard.settings.base import QUIET, SAMPLE_RATE_HZ, snr_db
from misheard.settings.stimuli import Recipe

Masker = Callable[[int, np.random.Generator], np.ndarray]


@dataclass(frozen=True)
class Stimulus:
    samples: np.ndarray
    """int16 `(samples,)` at 16 kHz."""
    achieved_snr_db: float = math.nan
    """NaN where no noise was added."""
    attenuation_db: float = 0.0
    """How far below the usual level it had to be put so as not to clip."""

    @property
    def checksum(self) -> str:
        return hashlib.sha256(self.samples.data).hexdigest()[:16]


class Renderer:
    """Makes the stimuli of one recipe. Threads may share it."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._masker = _masker(recipe)
        self._network = read_network(recipe.network) if recipe.network else None

    def render(self, row: Mapping[str, str], snr: str, signal: str = "original") -> Stimulus:
        """Make the stimulus of a row of a manifest or of a trials table."""
        speech = read_utterance(row)
        try:
            return self.treat(speech, row["utterance"], snr, signal)
        except InputError as error:
            raise InputError(f"{row['audio']}, utterance {row['utterance']}: {error}") from None

    def treat(self, speech: np.ndarray, utterance: str, snr: str, signal: str) -> Stimulus:
        """Make a stimulus of float32 `(samples,)`. The utterance's name seeds its noise."""
        original = self._original(speech, utterance, snr)
        return original if signal == "original" else self._resynthesized(original, utterance)

    def calibration_noise(self, duration_s: float) -> np.ndarray:
        """Return int16 speech-shaped noise at the level that the stimuli hold fixed."""
        shaped = self._recipe.noise.type == "speech-shaped"
        masker = self._masker if shaped else partial(shaped_noise, density=byrne_density())
        noise = masker(round(duration_s * SAMPLE_RATE_HZ), generator(0, "calibration"))
        return set_level(noise, LEVEL_DB, measure="rms")[0]

    def _original(self, speech: np.ndarray, utterance: str, snr: str) -> Stimulus:
        settings = self._recipe.noise
        if snr == QUIET or settings.type == "premixed" or not len(speech):
            excess_db = noise_excess_db(snr_db(snr)) if settings.hold == "speech" else 0
            samples, attenuation_db = set_level(
                speech, LEVEL_DB + excess_db, measure=settings.level
            )
            return Stimulus(samples, attenuation_db=attenuation_db)
        rng = generator(self._recipe.seed, "noise", utterance, settings.type, snr)
        noise = self._masker(len(speech), rng)
        return Stimulus(
            *mix(speech, noise, snr_db=snr_db(snr), measure=settings.level, hold=settings.hold)
        )

    def _resynthesized(self, original: Stimulus, utterance: str) -> Stimulus:
        network, settings = self._network, self._recipe.resynthesis
        if not network or not settings:
            raise InputError("the experiment's `signals` do not include `resynthesized`")
        rng = generator(self._recipe.seed, "excitation", utterance)
        sound = resynthesize(mfcc(original.samples, network.features), network, settings, rng)
        level_db = rms_db(as_float(original.samples))
        samples, attenuation_db = set_level(as_float(sound), level_db, measure="rms")
        return Stimulus(samples, original.achieved_snr_db, original.attenuation_db + attenuation_db)


def _masker(recipe: Recipe) -> Masker:
    if recipe.noise.path:
        recording = read_audio(recipe.noise.path)
        try:
            return RecordedNoise(recording)
        except InputError as error:
            raise InputError(f"{recipe.noise.path}: {error}") from None
    if recipe.spectrum:
        density_db = np.loadtxt(recipe.spectrum, skiprows=1, usecols=1)
        return partial(shaped_noise, density=10 ** (density_db / 10))
    if recipe.noise.type == "speech-shaped":
        return partial(shaped_noise, density=byrne_density())
    return white_noise
