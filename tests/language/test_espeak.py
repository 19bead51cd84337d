import numpy as np
import pytest

from misheard.errors import InputError
from misheard.language.espeak import Request, phonemize, speak_all
from misheard.runtime.parallel import map_in_order

PRONUNCIATIONS = {
    ("bath", "en"): "b æ θ",
    ("Schiff", "de"): "ʃ ɪ f",
    ("huis", "nl"): "h œy s",
    ("bonjour", "fr"): "b ɔ̃ ʒ u ʁ",
    ("weekend", "nl"): "w iː k ɛ n d",
    ("", "en"): "",
}


def speak(text, **settings):
    return speak_all([Request(text, **settings)])[0]


def test_phones_are_ipa_without_stress_or_marks_whatever_other_threads_ask():
    words = list(PRONUNCIATIONS) * 10
    phones = map_in_order(lambda word: " ".join(phonemize(*word)), words, threads=4)
    assert list(phones) == [PRONUNCIATIONS[word] for word in words]


def test_speech_does_not_depend_on_what_was_said_before():
    first = speak("red kites climb", voice="en+f2")
    speak("etwas ganz anderes", voice="de+m1", words_per_minute=300)
    np.testing.assert_array_equal(speak("red kites climb", voice="en+f2"), first)
    assert first.dtype == np.float32
    assert 0.05 < np.abs(first).max() < 1


def test_pace_and_voice_take_effect():
    def pitch_hz(samples):
        correlation = np.fft.irfft(np.abs(np.fft.rfft(samples)) ** 2)
        return 16_000 / (50 + correlation[50:250].argmax())

    text = "all our yellow lions"
    slow, fast, woman = speak_all(
        [Request(text, "en+m3", 120), Request(text, "en+m3", 240), Request(text, "en+linda")]
    )
    assert len(slow) / len(fast) == pytest.approx(2, rel=0.2)
    assert pitch_hz(slow) < 130 < 180 < pitch_hz(woman)


def test_an_unknown_language_or_voice_is_refused():
    with pytest.raises(InputError, match="no language 'xx'"):
        phonemize("word", "xx")
    with pytest.raises(InputError, match="no voice 'm99'"):
        speak("word", voice="en+m99")


@pytest.mark.parametrize(
    ("word", "language", "phone"), [("y", "fr", "i"), ("w", "pl", "v"), ("с", "ru", "s")]
)
def test_a_word_of_one_letter_is_not_the_letters_name(word, language, phone):
    assert phonemize(word, language) == [phone]
