from pathlib import Path

import numpy as np
import pytest

from misheard.audio.level import active_level_db
from misheard.audio.mixing import LEVEL_DB, as_float
from misheard.audio.reading import read_audio
from misheard.errors import InputError
from misheard.features.mfcc import mfcc
from misheard.features.network_file import read_network
from misheard.settings.stimuli import Noise, Recipe, Resynthesis
from misheard.stimuli.rendering import Renderer

INPUTS = Path(__file__).parents[1] / "inputs"
NETWORK = Path(__file__).parents[1] / "features/version-1.npz"
SPEECH = read_audio(INPUTS / "sphere/reference.wav")
NOISES = [
    {"type": "white"},
    {"type": "speech-shaped"},
    {"type": "recording", "path": INPUTS / "kaldi/audio/both.wav"},
]


def renderer(seed=1, **noise):
    recipe = Recipe(seed=seed, noise=Noise(**noise), resynthesis=Resynthesis(), network=NETWORK)
    return Renderer(recipe)


def power_db(samples):
    return 10 * np.log10(np.mean((samples / 32768) ** 2))


def noise_in(renderer, utterance="u1", snr="0"):
    noisy, quiet = (renderer.treat(SPEECH, utterance, one, "original") for one in (snr, "quiet"))
    return noisy.samples - quiet.samples


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("snr", ["20", "-10"])
def test_a_stimulus_is_the_quiet_one_plus_noise_at_the_snr(noise, snr):
    quiet = renderer(**noise).treat(SPEECH, "u1", "quiet", "original")
    speech_db = active_level_db(as_float(quiet.samples))
    assert speech_db == pytest.approx(LEVEL_DB, abs=0.1)
    noise_db = power_db(noise_in(renderer(**noise), snr=snr))
    assert speech_db - noise_db == pytest.approx(float(snr), abs=0.1)
    assert np.isnan(quiet.achieved_snr_db)


@pytest.mark.parametrize("noise", NOISES)
def test_noise_depends_on_the_seed_the_utterance_and_the_snr_and_not_on_earlier_work(noise):
    used = renderer(**noise)
    others = [noise_in(used, "u2"), noise_in(used, snr="1"), noise_in(renderer(2, **noise))]
    np.testing.assert_array_equal(noise_in(used), noise_in(renderer(**noise)))
    for other in others:
        assert abs(np.corrcoef(other, noise_in(used))[0, 1]) < 0.2


def test_a_resynthesis_has_the_noise_and_the_level_of_its_original():
    def statics(utterance, signal):
        stimulus = renderer().treat(SPEECH, utterance, "-10", signal)
        return mfcc(stimulus.samples, read_network(NETWORK).features)

    def likeness(first, second):
        return np.mean([np.corrcoef(*pair)[0, 1] for pair in zip(first.T, second.T, strict=True)])

    # At -10 dB the features mostly follow the noise.
    assert likeness(statics("u1", "resynthesized"), statics("u1", "original")) > 0.9
    assert likeness(statics("u1", "resynthesized"), statics("u2", "original")) < 0.5
    original, resynthesized = (
        renderer().treat(SPEECH, "u1", "-10", signal) for signal in ("original", "resynthesized")
    )
    assert power_db(resynthesized.samples) == pytest.approx(power_db(original.samples), abs=0.01)
    assert resynthesized.achieved_snr_db == original.achieved_snr_db
    assert resynthesized.checksum != original.checksum


@pytest.mark.parametrize(("hold", "excess_db"), [("speech", 3.01), ("mixture", 0)])
def test_premixed_audio_gets_no_noise_but_the_level_of_a_mixture(hold, excess_db):
    premixed = renderer(type="premixed", level="rms", hold=hold)
    samples = premixed.treat(SPEECH, "u1", "0", "original").samples
    assert np.corrcoef(samples, SPEECH)[0, 1] > 0.99999
    assert power_db(samples) == pytest.approx(LEVEL_DB + excess_db, abs=0.01)


def test_the_calibration_noise_has_the_stimulis_level():
    noise = renderer().calibration_noise(2)
    assert len(noise) == 32_000
    assert power_db(noise) == pytest.approx(LEVEL_DB, abs=0.01)


@pytest.mark.parametrize("snr", ["quiet", "0"])
def test_a_silent_file_is_named(snr):
    silent = INPUTS / "wav/all-zeros.wav"
    with pytest.raises(InputError, match=r"all-zeros\.wav, utterance u1: the audio is silent"):
        renderer().render({"utterance": "u1", "audio": str(silent)}, snr)
    with pytest.raises(InputError, match=r"all-zeros\.wav: the noise recording is silent"):
        renderer(type="recording", path=silent)
