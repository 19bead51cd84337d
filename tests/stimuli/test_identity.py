import numpy as np
import pytest

from misheard.stimuli.identity import are_alike, fingerprint


def sounds(count=200):
    rng = np.random.default_rng(0)
    for _ in range(count):
        level = rng.choice([300, 520, 5000])
        yield rng, rng.normal(0, level, rng.integers(2000, 40_000))


def print_of(sound):
    return fingerprint(sound.round().astype(np.int16))


def test_rounding_every_sample_anew_changes_nothing():
    for rng, sound in sounds():
        assert are_alike(print_of(sound), print_of(sound + rng.uniform(-0.5, 0.5, len(sound))))


@pytest.mark.parametrize(
    "change",
    [
        lambda rng, sound: sound + rng.normal(0, sound.std() / 20, len(sound)),
        lambda rng, sound: sound * 10 ** (0.5 / 20),
        lambda rng, sound: -sound,
        lambda rng, sound: np.roll(sound, 1),
        lambda rng, sound: sound[:-400],
        lambda rng, sound: np.pad(sound, (0, len(sound) // 5)),
    ],
    ids=["noise 26 dB down", "half a dB", "inverted", "one sample later", "cut", "padded"],
)
def test_a_real_change_is_caught(change):
    for rng, sound in sounds():
        assert not are_alike(print_of(sound), print_of(change(rng, sound)))


def test_a_fingerprint_never_changes_since_stores_hold_it():
    ramp = (np.arange(10_000) % 2001 - 1000).astype(np.int16)
    assert fingerprint(ramp) == "fff22fda000f2033c0505fce30202018c"
    assert not are_alike(fingerprint(ramp), "")
