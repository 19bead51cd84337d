"""Stress and tone: what tells two words apart when their phones are the same."""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Prosody(NamedTuple):
    stressed_syllable: int
    tones: tuple[str, ...] = ()


Sounds = dict[str, list[tuple[tuple[str, ...], Prosody]]]
"""Each word's pronunciations in full. Words that share one are homophones."""

_ARPABET_VOWEL = re.compile(r"[AEIOU][A-Z]R?[012]")
_IPA_VOWEL = re.compile(r"[aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻäãẽĩõũ\u0329]")
_TONE = re.compile(r"(?<=\D)(\d+|ɜ)$")  # espeak-ng prints tone 3 as ɜ.


def has_stress_marks(phones: Sequence[str]) -> bool:
    """Say whether phones have ARPAbet's digits, or the marks of IPA or SAMPA."""
    return any(_ARPABET_VOWEL.fullmatch(phone) or re.search("[ˈ\"']", phone) for phone in phones)


def prosody(phones: tuple[str, ...], marked: Sequence[tuple[str, ...]]) -> list[Prosody]:
    """Return the stress and tones that a word's phones may have, by its `marked` transcriptions."""
    if not any(marked) or any(re.search("[ˈ\"'˥˦˧˨˩]|\\D\\d$", phone) for phone in phones):
        # Nothing is known, or the phones say it all: they then match whatever has the same phones.
        return [Prosody(syllable) for syllable in range(len(phones))]
    own = [one for one in marked if tuple(phone.rstrip("012") for phone in one) == phones]
    return list(dict.fromkeys(map(_prosody, own or marked)))


def _prosody(marked: tuple[str, ...]) -> Prosody:
    """Only the main stress counts, so a monosyllable is the same stressed or not."""
    if digits := "".join(phone[-1] for phone in marked if _ARPABET_VOWEL.fullmatch(phone)):
        return Prosody(max(digits.rfind("1"), 0))
    vowels = [phone for phone in marked if _IPA_VOWEL.search(phone)]
    strengths = [2 * ("ˈ" in vowel) + ("ˌ" in vowel) for vowel in vowels] or [0]
    tones = tuple(tone[0] for vowel in vowels if (tone := _TONE.search(vowel.lstrip("ˈˌ"))))
    return Prosody(strengths.index(max(strengths)), tones)
