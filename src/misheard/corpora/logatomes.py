"""The 150 logatomes of Meyer, Wächter, Brand and Kollmeier, in OLLO's order. Phones are SAMPA."""

from dataclasses import dataclass

_SHORT_VOWELS = {"a": "a", "E": "e", "I": "i", "O": "o", "U": "u"}
_LONG_VOWELS = {"a:": "ah", "e": "eh", "i": "ie", "o": "oh", "u": "uh"}
_OUTER_CONSONANTS = ("d", "t", "g", "k", "f", "s", "b", "p")
_MIDDLE_CONSONANTS = {
    **{phone: 2 * phone for phone in _OUTER_CONSONANTS},
    "k": "ck",
    "v": "ww",
    "ts": "zz",
    "m": "mm",
    "n": "nn",
    "S": "sch",
    "l": "ll",
}
_IPA = {"E": "ɛ", "I": "ɪ", "O": "ɔ", "U": "ʊ", "S": "ʃ", "a:": "aː"}


@dataclass(frozen=True)
class Logatome:
    spelling: str
    outer: str
    middle: str
    category: str

    @property
    def phones(self) -> tuple[str, str, str]:
        return self.outer, self.middle, self.outer

    def columns(self) -> dict[str, str]:
        """Return its part of a manifest. Logatomes with the same outer phone are a closed set."""
        return {
            "closed_set": f"{self.outer}_{self.outer}",
            "target": self.middle,
            "ipa": _IPA.get(self.middle, self.middle),
            "category": self.category,
            "phones": " ".join(self.phones),
        }


_VCV = [
    Logatome(letter + middle + letter, vowel, consonant, "consonant")
    for vowel, letter in _SHORT_VOWELS.items()
    for consonant, middle in _MIDDLE_CONSONANTS.items()
]
_CVC = [
    Logatome(outer + middle + outer * (2 if vowel in _SHORT_VOWELS else 1), outer, vowel, "vowel")
    for vowel, middle in (_SHORT_VOWELS | _LONG_VOWELS).items()
    for outer in _OUTER_CONSONANTS
]
LOGATOMES = dict(enumerate(_VCV + _CVC, start=1))
