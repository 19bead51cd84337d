from functools import cache

import pytest

from misheard.language.vocabulary import build_vocabulary, commonest_words
from misheard.settings.base import Language

FIT = {
    "en": "a i i'm don't he'll people",
    "de": "groß weiß straße heißt dass müssen maße masse haus",
    "nl": "u het kunt zo'n één",
    "fr": "à y a an très aujourd'hui cœur",
    "es": "y a o e también espacio",
    "it": "è e i perché città",
    "pt": "à é o não como comer",
    "ru": "я в и с это",
    "pl": "w z i się już",
    "sv": "i å är slut fanns",
}
UNFIT = {
    "en": "th ll re mr tv etc ii b lol dont obama's shit fuck fucking bitches asshole raped",
    "de": "gross strasse heisst daß usw km the scheiße scheisse arsch gefickt hitler",
    "nl": "the km t kut neuken geneukt hoeren",
    "fr": "qu jusqu l d etre the merde putain connards enculé",
    "es": "q tambien jajaja mierda puta pendejos joder",
    "it": "dell l piu cazzo stronzi vaffanculo",
    "pt": "vc nao the porra caralho merdas",
    "ru": "г ул руб блядь сука хуй дерьмо",
    "pl": "np sie the kurwa chuja zajebiście",
    "sv": "pga t the fitta jävla knullar",
}


@cache
def commonest(code):
    return set(commonest_words(8000, Language(code=code)))


@pytest.mark.parametrize("code", FIT)
def test_the_commonest_words_are_spelled_right_and_fit_for_a_lab(code):
    assert set(FIT[code].split()) - commonest(code) == set()
    assert {"http", "www", *UNFIT[code].split()} & commonest(code) == set()


@pytest.mark.parametrize(("code", "words"), [("cs", "v k smrt"), ("el", "ο η της ναι")])
def test_words_need_no_latin_vowel(code, words):
    assert set(words.split()) <= set(commonest_words(3000, Language(code=code)))


def test_the_tests_own_words_stay_whatever_they_are():
    assert {"damn", "th", "mr"} < set(build_vocabulary(["damn", "th", "mr"], 10, Language()))


def test_a_lexicon_supplies_no_obscenity_either(tmp_path):
    (tmp_path / "lexicon").write_text("cwm k U m\nfuck f V k\ntŷ t i\n", encoding="utf-8")
    assert commonest_words(2, Language(code="cy", lexicon=tmp_path / "lexicon")) == ["cwm", "tŷ"]
