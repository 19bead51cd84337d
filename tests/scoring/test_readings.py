import random
from itertools import chain, product

import pytest
from rapidfuzz.distance import Levenshtein

from misheard.language.normalise import normalise
from misheard.scoring.alignment import align
from misheard.scoring.normalising import read_together
from misheard.scoring.readings import divided_like, nearest

SAME = {
    "en": [
        *("1990=nineteen ninety", "1990=one thousand nine hundred ninety", "2005=twenty oh five"),
        *("105=a hundred and five", "1,200=twelve hundred", "407=four oh seven", "4 7=four seven"),
        *("1 million=a million", "1,00,000=one hundred thousand", "0.5=point five"),
        *("$1=a dollar", "$2.50=two dollars and fifty cents", "£2.50=two pounds fifty"),
        *("$0.99=ninety nine cents", "€3.5 billion=three point five billion euros"),
        *("7:05 a.m.=seven oh five am", "8:00=eight o'clock", "8:45=quarter to nine"),
        *("the 1960s=the nineteen sixties", "22nd=twenty second", "May 3=May third"),
        *("−7°=minus seven degrees", "5%=five per cent", "2½=two and a half", "5-10=five to ten"),
        *("50¢=fifty cents", "5¢=five cents"),
    ],
    "es": [
        "21 casas=veintiuna casas",
        "12.500=doce mil quinientos",
        "3.ª=tercera",
        "8:30=ocho y media",
    ],
    "es-419": ["1,200.5=mil doscientos punto cinco", "$20=veinte pesos"],
    "de": [
        *("am 3. Mai=am dritten Mai", "1 Katze=eine Katze", "1990=neunzehnhundertneunzig"),
        *("8:30 Uhr=acht Uhr dreißig", "3,50 €=drei Euro fünfzig", "5 %=fünf Prozent"),
        *("MASSE=Maße", "Strasse=Straße", "8.30 Uhr=acht Uhr dreißig"),
    ],
    "fr": ["1re=première", "8h30=huit heures trente", "3,25=trois virgule vingt-cinq"],
    "fr-be": ["8 h=huit heures", "1h=une heure"],
    "nl": ["3,50 euro=drie euro vijftig"],
    "it": ["dell' acqua=dell'acqua"],
    "ru": ["2 книги=две книги", "1-й=первый", "еще=ещё", "за́мок=замок"],
    "el": ["ΚΑΛΗ ΜΕΡΑ=καλή μέρα"],
    "he": ["שָׁלוֹם=שלום"],
}
DIFFERENT = {
    "en": [
        *("15=fifty", "1990=nineteen nineteen", "-4=four", "$5=five", "$5=five pounds"),
        *("3=third", "3rd=three", "3.5=thirty five", "1.05=one point five", "8:00=eight hundred"),
        *("427=four seven two", "80s=eighty", "8:15=quarter to eight", "12,500=twelve point five"),
    ],
    "es": ["12,500=doce mil quinientos"],
    "de": ["Masse=Maße", "1,200=eintausendzweihundert"],
    "it": ["un po' alto=un po'alto"],
}


def pairs(examples):
    return [(language, *pair.split("=")) for language in examples for pair in examples[language]]


@pytest.mark.parametrize(("language", "one", "other"), pairs(SAME))
def test_either_side_takes_the_others_reading(language, one, other):
    for texts in ((one, other), (other, one)):
        reference, response = read_together(*texts, language)
        assert reference == response


@pytest.mark.parametrize(("language", "one", "other"), pairs(DIFFERENT))
def test_what_is_wrong_stays_wrong(language, one, other):
    for texts in ((one, other), (other, one)):
        reference, response = read_together(*texts, language)
        assert reference != response


def scored(reference, response, language):
    said, heard = read_together(reference, response, language)
    operations = align(said.split(), heard.split())
    return len(operations) - operations.count("C"), len(said.split())


@pytest.mark.parametrize("language", ["en", "de", "nl", "ru"])
def test_digit_strings_score_as_their_digits_do_however_either_is_typed(language):
    rng = random.Random(0)
    for _ in range(40):
        said, heard = ("".join(rng.choices("01259", k=rng.randint(2, 4))) for _ in range(2))
        spelled = " ".join(normalise(" ".join(heard), language))
        operations = align(said, heard)
        expected = len(operations) - operations.count("C"), len(said)
        for reference in (said, " ".join(said), f"{said}."):
            for response in (heard, " ".join(heard), "-".join(heard), spelled):
                assert scored(reference, response, language) == expected, (reference, response)


@pytest.mark.parametrize(
    ("reference", "responses", "expected"),
    [
        ("472", "four hundred and seventy two,four seventy two,4 72", (0, 3)),
        ("472", "four hundred seventy three,four seventy three,47 3", (1, 3)),
        ("1984", "nineteen eighty four,one thousand nine hundred and eighty four", (0, 4)),
        ("405", "four oh six,406,four zero six", (1, 3)),
        ("room 472", "room 472,room 4 7 2,room four seven two,room four seventy two", (0, 6)),
        ("room 472", "room 473,room 4 7 3,room four seven three,broom four seven two", (1, 6)),
        ("in 1984", "in 1985,in 1 9 8 5,in nineteen eighty five", (1, 4)),
        ("at 8:45", "at quarter to nine,at 8.45,at eight forty five", (0, 4)),
    ],
)
def test_a_reference_has_one_word_count_for_all_its_readings(reference, responses, expected):
    assert {scored(reference, response, "en") for response in responses.split(",")} == {expected}


def test_the_nearest_reading_is_the_first_of_the_best_by_brute_force():
    rng = random.Random(0)

    def words(most):
        return tuple(rng.choices("abc", k=rng.randint(0, most)))

    for _ in range(300):
        text = [[words(3) for _ in range(rng.randint(1, 3))] for _ in range(rng.randint(0, 4))]
        other = words(7)
        every = [list(chain(*choice)) for choice in product(*text)]
        assert nearest(text, other) == min(every, key=lambda one: Levenshtein.distance(one, other))


@pytest.mark.parametrize(
    ("response", "operations"),
    [("我们明天去学校", "CCCC"), ("他们昨天去学校。", "SSCC"), ("我们去大学堂", "CDCS")],
)
def test_a_response_without_spaces_is_divided_as_the_reference_is(response, operations):
    said, heard = read_together("我们 明天 去 学校", response, "cmn")
    assert align(said.split(), heard.split()) == operations


def test_dividing_loses_no_character():
    rng = random.Random(0)
    for _ in range(200):
        said, heard = (
            ["".join(rng.choices("abc", k=rng.randint(1, 3))) for _ in range(rng.randint(0, 4))]
            for _ in range(2)
        )
        assert "".join(divided_like(heard, said)) == "".join(heard)
        assert divided_like(["".join(said)], said) == said


def test_digits_among_characters():
    said, heard = read_together("我有二十一本书", "我有21本书", "cmn", by_character=True)
    assert said == heard == "我 有 二 十 一 本 书"
