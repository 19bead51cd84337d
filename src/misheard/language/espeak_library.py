"""espeak-ng's C interface. Run as a program, this speaks the requests on standard input.

It imports little, so that a process for each talker costs little.
"""

import ctypes
import json
import sys
from functools import cache
from pathlib import Path

import espeakng_loader

from misheard.errors import InputError

RATE_HZ = 22_050
_DATA = Path(espeakng_loader.get_data_path())
_VARIANTS = _DATA / "voices" / "!v"

# From speak_lib.h.
_SYNCHRONOUS, _DONT_EXIT = 2, 0x8000
_UTF8, _PHONEME_INPUT = 1, 0x100
_IPA, _WITH_SPACES = 2, ord(" ") << 8
_PARAMETERS = {"words_per_minute": 1, "volume": 2, "pitch": 3, "pitch_range": 4}
_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)


class _Voice(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("languages", ctypes.c_char_p),
        ("identifier", ctypes.c_char_p),
        ("rest", ctypes.c_byte * 16),
    )


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(espeakng_loader.get_library_path())
    buffer_ms = 2000
    if library.espeak_Initialize(_SYNCHRONOUS, buffer_ms, bytes(_DATA), _DONT_EXIT) != RATE_HZ:
        raise InputError(f"espeak-ng cannot load {_DATA}; install misheard under a shorter path")
    library.espeak_GetCurrentVoice.restype = ctypes.POINTER(_Voice)
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    return library


def variants() -> list[str]:
    return sorted(path.name for path in _VARIANTS.iterdir())


@cache
def variant_sex(variant: str) -> str:
    """A variant that states none keeps the sex of the languages' own voices, which is male."""
    return "female" if b"gender female" in (_VARIANTS / variant).read_bytes().lower() else "male"


def set_voice(language_code: str, variant: str = "") -> None:
    library = _library()
    # Plain `en` is British to espeak-ng, but our English dictionary is American.
    code = "en-us" if language_code.lower() == "en" else language_code.lower()
    wanted = _Voice(languages=code.encode())
    if not code or library.espeak_SetVoiceByProperties(ctypes.byref(wanted)):
        raise InputError(f"espeak-ng has no language {language_code!r}")
    if variant:
        identifier = library.espeak_GetCurrentVoice().contents.identifier.partition(b"+")[0]
        library.espeak_SetVoiceByName(identifier + b"+" + variant.encode())


def text_to_phonemes(text: str, *, ipa: bool = True) -> str:
    """Return IPA or espeak-ng's own names, with spaces between, in the current voice's language."""
    mode = _WITH_SPACES | (_IPA if ipa else 0)
    position = ctypes.c_char_p(encoded := text.encode())
    clauses = []
    while encoded and position.value is not None:
        clause = _library().espeak_TextToPhonemes(ctypes.byref(position), _UTF8, mode)
        clauses.append((clause or b"").decode())
    return " ".join(clauses)


def _synthesize(text: str) -> bytes:
    blocks = []

    @_Callback
    def collect(samples: int, count: int, _: int) -> int:
        blocks.append(ctypes.string_at(samples, 2 * count) if samples else b"")
        return 0

    encoded = text.encode()
    size = ctypes.c_size_t(len(encoded) + 1)
    _library().espeak_SetSynthCallback(collect)
    _library().espeak_Synth(encoded, size, 0, 1, 0, _UTF8 | _PHONEME_INPUT, None, None)
    return b"".join(blocks)


def main() -> None:
    """Answer each JSON request with a length in 4 bytes and that many bytes of int16 samples."""
    _library().espeak_ng_SetRandSeed(ctypes.c_long(1))
    voice = None
    for request in json.load(sys.stdin):
        if voice != request["voice"]:
            voice = request["voice"]
            language_code, _, variant = voice.partition("+")
            set_voice(language_code, variant)
        for name, number in _PARAMETERS.items():
            _library().espeak_SetParameter(number, request[name], 0)
        samples = _synthesize(request["text"])
        sys.stdout.buffer.write(len(samples).to_bytes(4) + samples)


if __name__ == "__main__":
    main()
