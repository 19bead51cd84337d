import random
from itertools import product

import pytest
from num2words import CONVERTER_CLASSES

from misheard.language.normalise import bare_word, normalise, readings


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", "“Well-known,” she said… DON’T (or don´t)!", "well known she said don't or don't"),
        ("en", "'the boys' x_y <s> <NOISE> ???", "the boys x y <noise>"),
        ("en-US", "21 21st 1,000 3.5", "twenty one twenty first one thousand three point five"),
        ("en", "007 & 5% $2", "zero zero seven and five percent two dollars"),
        ("en", "cafe\u0301 ﬁn ＡＢ soft\u00adly", "café fin ab softly"),
        ("nl", "Zo'n 21, 3,5 & 1.000%", "zo'n eenentwintig drie komma vijf duizend procent"),
        ("de", "Straße 3", "straße drei"),
        ("fr", "l’homme 1 000", "l'homme mille"),
        ("tr", "IĞDIR İzmir", "ığdır izmir"),
        ("hi", "हिन्दी भाषा 25।", "हिन्दी भाषा पच्चीस"),
        ("fa", "می\u200cخواهم ۱۲", "می\u200cخواهم دوازده"),
        ("kok", "12", "12"),  # Konkani, which num2words would take for Korean.
    ],
)
def test_examples(language, text, words):
    assert normalise(text, language) == words.split()


def test_no_number_is_lost_in_any_language():
    for language in CONVERTER_CLASSES:
        for number in ("0.05", "0,05", "1234567", "999999999999", "1" * 40):
            assert normalise(number, language), (language, number)


def test_normalised_text_is_left_as_it_is():
    rng = random.Random(0)
    for _ in range(300):
        words = normalise("".join(rng.choices("aAé\u0301 '’-.,1 2%&ß<>", k=12)), "en")
        assert normalise(" ".join(words), "en") == words


@pytest.mark.parametrize(
    "tag",
    ["[laughter]", "<unk>", "<SPOKEN_NOISE>", "[door slams]", "(laughs)", "{cough}", "++UM++"],
)
def test_a_tag_is_a_noise(tag):
    assert normalise(f"owls {tag}, (big) !SIL mice", "en") == ["owls", "<noise>", "big", "mice"]


@pytest.mark.parametrize("entry", ["M.'S", "m.'s", "M'S", "M.’S"])
def test_a_letters_possessive_is_one_word_in_text_and_in_lexicons(entry):
    assert normalise(entry, "en") == [bare_word(entry)] == ["m's"]


def test_markers_are_no_bare_words():
    markers = ["<s>", "</s>", "<unk>", "[noise]", "!sil"]
    assert [bare_word(marker.upper()) for marker in markers] == markers


@pytest.mark.parametrize("language", ["en", "es", "de", "fr", "ru", "pl", "lt", "cmn", "ja", "hi"])
def test_no_two_numbers_share_a_reading(language):
    meanings = {}
    for number in {*range(110), *range(100, 2100, 95), 1990, 199, 2005, 10**5, 10**6, 12_500}:
        stretches = readings(str(number), language)
        for reading in product(*stretches):
            assert meanings.setdefault(sum(reading, ()), number) == number


def test_any_mixture_of_digits_and_signs_can_be_read():
    rng = random.Random(0)
    for language in ("en", "de", "es-419", "ru", "cmn", "bn", "cy", "kok"):
        for _ in range(150):
            text = "".join(rng.choices("0011259 .,:-/$€%'sth٣", k=rng.randint(1, 10)))
            usual = [word for stretch in readings(text, language) for word in stretch[0]]
            assert usual == normalise(text, language)
