"""From text as people type it to the words that are scored."""

from contextlib import suppress
from decimal import Decimal

import regex
from num2words import CONVERTER_CLASSES, num2words

from misheard.language.lexicon import SPOKEN_NOISE

MAX_NUMBER_DIGITS = 12

# Vowel signs and accents are marks (M). Persian and Indic words hold joiners, Catalan ones a dot.
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*"
_WORD = regex.compile(rf"{SPOKEN_NOISE}|{_LETTERS}(?:['·\u200c\u200d]{_LETTERS})*")
_UNSPOKEN = regex.compile(r"<(/?s|sil|eps|/?[biup]|/?em|/?strong|br ?/?)>")
_NUM2WORDS_CODES = {"kk": "kz", "nb": "no", "pt-br": "pt_BR", "fr-be": "fr_BE", "fr-ch": "fr_CH"}
_DECIMAL_POINT_LANGUAGES = {"bn", "en", "he", "ja", "kn", "ko", "te", "th"}
_ENGLISH_SIGNS = {
    r"\$1(?![\d,]|\.\d)": "1 dollar ",
    r"\$(\d+(?:[.,]\d+)*)": r"\1 dollars ",
    r"(?<=\d) ?%": " percent ",
    "&": " and ",
}


def base_language(language_code: str) -> str:
    """Return `en` for `en-US`."""
    return regex.split("[-_+]", language_code.lower())[0]


def normalise(text: str, language_code: str) -> list[str]:
    """Split text into lower-case words without punctuation, with numbers spelled out.

    A hyphen splits words, and an apostrophe inside a word stays. In a language that num2words
    lacks, digits stay digits.
    """
    language = base_language(language_code)
    if language in ("tr", "az"):
        text = _repaired(text).replace("I", "ı").replace("İ", "i")
    text = _UNSPOKEN.sub(" ", _repaired(text).lower())
    if language == "en":
        for sign, words in _ENGLISH_SIGNS.items():
            text = regex.sub(sign, words, text)
    if regex.search(r"\d", text):
        text = _spell_numbers(text, _NUM2WORDS_CODES.get(language_code.lower(), language))
    return _WORD.findall(text)


def bare_word(entry: str) -> str:
    """Spell an entry of a lexicon or a grammar as it is in normalised text: `MR.` is `mr`."""
    words = _WORD.findall(entry.lower())
    return words[0] if len(words) == 1 and not entry.startswith("<") else entry.lower()


def _repaired(text: str) -> str:
    """Straighten apostrophes, compose accents, and drop what is invisible."""
    if text.isascii() and text.isprintable() and "&" not in text and "`" not in text:
        return text
    import ftfy  # Slow to import, and most jobs meet only plain text.

    text = ftfy.fix_text(text, unescape_html=True)
    return regex.sub(r"[\u00ad\u2060\u200e\u200f]", "", regex.sub("[`´′]", "'", text))


def _spell_numbers(text: str, language: str) -> str:
    # num2words's Amharic never returns from a number of seven digits.
    if language not in CONVERTER_CLASSES or language == "am":
        return text
    point, thousands = (".", ",") if language in _DECIMAL_POINT_LANGUAGES else (",", ". \u00a0")
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}\u202f]\d{{3}})+(?!\d)"
    ordinal = r"st\b|nd\b|rd\b|th\b" if language == "en" else "(?!)"

    def spell(number: regex.Match[str]) -> str:
        whole, fraction, suffix = number.groups()
        whole = regex.sub(r"\D", "", whole)
        if len(whole) <= MAX_NUMBER_DIGITS and (len(whole) == 1 or int(whole[0])):
            value = Decimal(f"{whole}.{fraction}") if fraction else int(whole)
            # Each of num2words's languages fails in its own way on numbers that it lacks.
            with suppress(Exception):
                if words := num2words(value, lang=language, ordinal=bool(suffix)):
                    return f" {words} "
        digits = (num2words(int(digit), lang=language) for digit in whole + (fraction or ""))
        return f" {' '.join(digits)} "

    return regex.sub(rf"({grouped}|\d+)(?:[{point}](\d+)|({ordinal}))?", spell, text).lower()
