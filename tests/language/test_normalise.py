import random

import pytest
from num2words import CONVERTER_CLASSES

from misheard.language.normalise import normalise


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
