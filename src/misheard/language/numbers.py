"""The ways in which a number, a sum or a time that is written in digits can be read aloud."""

from collections.abc import Iterator
from itertools import product

import regex

from misheard.language.numerals import CURRENCY_SIGNS, Numerals, distinct, numerals_of

MAX_NUMBER_DIGITS = 12

_SCALE = r"thousand|[mbt]r?illion|mil(?:[lh]\w{2,6}|joen|jard)?"
_NUMBER = regex.compile(
    rf"""(?P<minus>(?<![^\s(])[-−](?=[\d{CURRENCY_SIGNS}]))?
    (?: (?P<currency>[{CURRENCY_SIGNS}])\ ? | (?P<percent>%) )?
    (?: (?P<hour>[01]?\d|2[0-4]) (?: : | \ ?h\ ? | \.(?=\d\d\ u[hu]r\b) )
        (?P<minute>[0-5]\d)(?!\d) (?:\ (?P<clock>uhr|uur)\b)?
      | (?P<above>[1-9])[/⁄](?P<below>[2-9]|10)(?![\d/])
      | (?P<digits>
          [1-9]\d{{0,2}} (?P<gap>[ \u00a0\u202f'])\d{{3}} (?:(?P=gap)\d{{3}})* (?!\d) (?:[.,]\d+)?
        | [1-9]\d{{0,2}} (?P<gap>[.,])\d{{3}} (?:(?P=gap)\d{{3}})* (?!\d) (?:(?!(?P=gap))[.,]\d+)?
        | [1-9]\d? (?:,\d\d)+ ,\d{{3}} (?!\d)
        | (?<!\d[.,]) \d+[.,]\d+ (?![.,]?\d) | \d+ | (?<![\w.,])\.\d+ ) )
    (?(currency) (?:\ (?P<scale>{_SCALE})\b | (?P<scale>k|m|bn)\b)?
      | (?:\ ?(?P<currency>[{CURRENCY_SIGNS}])(?!\d))? )
    (?: \ ?(?P<percent>%) | \ ?(?P<noon>[ap])\.?m\b | (?P<degrees>°)
      | (?P<ending>(?:\.?[ºª]|[-:'.]?[\p{{Latin}}\p{{Cyrillic}}]{{1,4}})\b) | (?P<dot>\.(?=\ \w)) )?
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_PLAIN_SIGNS = str.maketrans({"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "٫": ".", "٬": "", "٪": "%"})
_SCALES = {"k": "thousand", "m": "million", "bn": "billion"}
_MONTH = r"(?:jan|feb|march|april|may|june|july|aug|sept|oct|nov|dec)(?:r?uary|ust|[eo]m?ber)?\b"
_DAY = regex.compile(rf"(?<=\b{_MONTH}\.? )\d\d?\b|\d\d? {_MONTH}", regex.IGNORECASE)
_ONE_OF_A_SCALE = regex.compile(rf"1 (?:hundred|{_SCALE})\b", regex.IGNORECASE)
_AFTER_HOUR = {
    "de": ["uhr"],
    "en": ["o'clock"],
    "es": ["y"],
    "fr": ["heures", "heure"],
    "it": ["e"],
    "nl": ["uur"],
    "pt": ["e"],
}
_PARTS_OF_HOURS = {
    "es": {15: ["cuarto"], 30: ["media"]},
    "fr": {15: ["et quart"], 30: ["et demie"]},
    "it": {15: ["un quarto"], 30: ["mezza", "mezzo"]},
    "pt": {30: ["meia"]},
}
_OTHER_DIGITS = {"de": ("zwei", "zwo"), "en": ("zero", "oh"), "zh": ("〇", "零")}
_AND = {"de": "und", "en": "and", "es": "con", "fr": "et", "it": "e", "nl": "en", "pt": "e"}


def with_numbers_read(text: str, language_code: str) -> Iterator[list[str]]:
    """Yield the stretches of a text, each as a list of its readings with the usual one first."""
    numerals = numerals_of(language_code)
    text, position = _in_usual_signs(text, numerals), 0
    for number in _NUMBER.finditer(text) if numerals.cardinals(1) else ():
        between = text[position : number.start()]
        is_range = position and between in ("-", "–") and numerals.language == "en"
        yield ["", "to"] if is_range else [between]
        yield distinct(_read(number, numerals))
        position = number.end()
    yield [text[position:]]


def _in_usual_signs(text: str, numerals: Numerals) -> str:
    text = regex.sub(r"\b(\d\d?) ?¢", lambda cents: f"$0.{cents[1]:0>2}", text)
    if numerals.currency("€")[0]:
        text = regex.sub(r"(?i)(?<=\d[.,]\d\d) euros?\b", "€", text)
    if numerals.language == "fr":
        text = regex.sub(
            r"(?<=\b(\d\d?)) ?h\b(?! ?\d)", lambda h: " heure" + "s" * (int(h[1]) > 1), text
        )
    return text.translate(_PLAIN_SIGNS)


def _read(number: regex.Match[str], numerals: Numerals) -> list[str]:
    is_english = numerals.language == "en"
    if number["hour"]:
        forms = _time(int(number["hour"]), int(number["minute"]), numerals)
        # 8:30 Uhr is acht Uhr dreißig.
        forms.sort(key=lambda form: (number["clock"] or "").lower() not in form)
    elif number["above"]:
        forms = _fraction(int(number["above"]), int(number["below"]), numerals)
    elif number["currency"]:
        forms = _sum(number, numerals)
    elif inflected := _inflected(number, numerals):
        return inflected
    else:
        forms = _amount(number["digits"], numerals)
        if not (number["minus"] or number["percent"] or number["degrees"]):
            forms = _with_other_uses(forms, number, numerals)

    if number["minus"]:
        forms = _joined(numerals.minus(), forms)
    if number["percent"]:
        forms = [pattern.format(form) for pattern in numerals.percent() for form in forms]
    if number["noon"]:
        forms = _joined(forms, [f"{number['noon']} m", f"{number['noon']}m"])
    if number["degrees"] and is_english:
        forms = _joined(forms, ["degrees", "degree"])
    return _joined(forms, [number["ending"] or ""])


def _amount(digits: str, numerals: Numerals) -> list[str]:
    """Read a whole or decimal number as a quantity."""
    whole, mark, fraction = _parts(digits, numerals)
    if not fraction:
        return _whole(whole, numerals)
    is_english = numerals.language == "en"
    before = _whole(whole or "0", numerals)
    if is_english and not whole.strip("0"):
        before = [*before, "", "oh", "nought"] if whole else ["", *before]
    after = _digit_by_digit(fraction, numerals) + _whole(fraction, numerals)
    forms = _joined(before, numerals.point(mark) or [""], after)
    has_half = is_english and fraction == "5" and bool(whole.strip("0"))
    return forms + _joined(before, ["and a half"] * has_half)


def _parts(digits: str, numerals: Numerals) -> tuple[str, str, str]:
    """Return the whole part, the decimal mark and the fraction.

    The language decides only what could be either, as 12,500 could.
    """
    digits = regex.sub(r"[^\d.,]", "", digits)
    parts = regex.fullmatch(r"(.*)([.,])(\d+)", digits)
    if not parts:
        return digits, "", ""
    whole, mark, fraction = parts.groups()
    could_group = regex.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits)
    if mark in whole or (could_group and mark != numerals.decimal_mark):
        return digits.replace(mark, ""), "", ""
    return regex.sub(r"\D", "", whole), mark, fraction


def _whole(digits: str, numerals: Numerals) -> list[str]:
    if len(digits) > MAX_NUMBER_DIGITS or (len(digits) > 1 and not int(digits[0])):
        return _digit_by_digit(digits, numerals)
    hundreds, rest = divmod(int(digits), 100)
    forms = numerals.cardinals(int(digits))
    if numerals.language == "en" and 10 < hundreds < 100 and hundreds % 10:
        after = _joined(["and", ""], numerals.cardinals(rest)) if rest else [""]
        forms += _joined(numerals.cardinals(hundreds), ["hundred"], after)
    return forms or _digit_by_digit(digits, numerals)


def _digit_by_digit(digits: str, numerals: Numerals) -> list[str]:
    spelled = " ".join(numerals.cardinals(int(digit))[0] for digit in digits)
    other = _OTHER_DIGITS.get(numerals.language)
    return [spelled, spelled.replace(*other)] if other else [spelled]


def _with_other_uses(amounts: list[str], number: regex.Match[str], numerals: Numerals) -> list[str]:
    """Add the readings of bare digits as a year, a code, a day or a time."""
    digits, is_english = number["digits"], numerals.language == "en"
    if time := regex.fullmatch(r"(0?[1-9]|1\d|2[0-4])\.([0-5]\d)", digits):
        return amounts + _time(int(time[1]), int(time[2]), numerals)
    has_point = numerals.decimal_mark == "."
    if regex.fullmatch(r"\d+( \d+)+" + r"|\d+,\d\d?" * has_point, digits):
        # 555 123 may be two numbers, as it usually is where thousands are set off by commas.
        groups = regex.findall(r"\d+", digits)
        apart = [" ".join(_whole(group, numerals)[0] for group in groups)]
        apart += _digit_by_digit("".join(groups), numerals)
        return apart + amounts if has_point else amounts + apart
    if not digits.isdecimal() or len(digits) > MAX_NUMBER_DIGITS:
        return amounts
    value = int(digits)
    years = numerals.years(value) if len(digits) == 4 and 1100 <= value < 2100 else []
    forms = (years + amounts if is_english else amounts + years) + _digit_by_digit(digits, numerals)
    if is_english and len(digits) in (3, 4) and int(digits[0]) and value % 100:
        forms += _joined(numerals.cardinals(value // 100), _two_digits(value % 100, numerals))
    if is_english and _ONE_OF_A_SCALE.match(number.string, pos=number.start()):
        forms.append("a")
    # May 3 is the third of May, and so is the German 3. Mai.
    is_ordinal = _DAY.match(number.string, pos=number.start()) if is_english else number["dot"]
    return forms + (numerals.ordinals(value) if is_ordinal else [])


def _inflected(number: regex.Match[str], numerals: Numerals) -> list[str]:
    """Read digits with a word's ending, as in 2nd, 1ère and the 80s; nothing if it is no ending."""
    ending = (number["ending"] or "").lower().lstrip("-:'.")
    digits, _, fraction = _parts(number["digits"], numerals)
    if not ending or fraction or len(digits) > MAX_NUMBER_DIGITS:
        return []
    value = int(digits)
    if numerals.language == "en" and ending == "s":
        forms = numerals.years(value) + numerals.cardinals(value)
        return [regex.sub("y$", "ie", regex.sub("x$", "xe", form)) + "s" for form in forms]
    if numerals.language == "en" and len(ending) == 1:
        return []
    ending = ending.translate(str.maketrans("ºª", "oa")).replace("eme", "ème")
    return [form for form in numerals.ordinals(value) if form.endswith(ending)]


def _sum(number: regex.Match[str], numerals: Numerals) -> list[str]:
    units, cents = numerals.currency(number["currency"])
    whole, _, fraction = _parts(number["digits"], numerals)
    amounts = _amount(number["digits"], numerals)
    if scale := (number["scale"] or "").lower():
        amounts += ["a"] * (numerals.language == "en" and amounts == ["one"])
        of = ["", "de"] if numerals.language in ("es", "fr", "pt") else [""]
        return _joined(amounts, [_SCALES.get(scale, scale)], of, units[::-1] or [""])
    if not units:
        return amounts
    if len(fraction) != 2:
        return _joined(amounts, units[::-1]) if fraction else _counted(whole, units, numerals)
    large, small = _counted(whole or "0", units, numerals), str(int(fraction))
    if small == "0":
        return large
    change = _counted(small, cents, numerals)
    return [
        *(change if not whole.strip("0") else []),
        *_joined(large, [_AND.get(numerals.language, ""), ""], change),
        *_joined(large, _whole(small, numerals)),
        *_joined(_whole(whole or "0", numerals), _two_digits(int(small), numerals)),
        *_joined(amounts, units[::-1]),
    ]


def _counted(digits: str, nouns: tuple[str, ...], numerals: Numerals) -> list[str]:
    """Read a whole number before a noun, whose forms go from singular to plural."""
    if digits == "1":
        return _joined(numerals.cardinals(1) + ["a"] * (numerals.language == "en"), nouns)
    return _joined(_whole(digits, numerals), nouns[::-1])


def _time(hour: int, minute: int, numerals: Numerals) -> list[str]:
    hours, after_hour = numerals.cardinals(hour), _AFTER_HOUR.get(numerals.language, [])
    is_english = numerals.language == "en"
    if not minute:
        return _joined(hours, ["", *after_hour])
    if not is_english:
        part = _PARTS_OF_HOURS.get(numerals.language, {}).get(minute, [])
        linked = _joined(hours, after_hour, numerals.cardinals(minute) + part)
        return linked + _joined(hours, _two_digits(minute, numerals))
    words = {15: ["quarter", "a quarter"], 30: ["half"]}.get(min(minute, 60 - minute), [])
    counted = numerals.cardinals(min(minute, 60 - minute))
    gap = words + _joined(counted, ["", "minutes"])
    if minute <= 30:
        relative = _joined(gap, ["past", "after"], hours)
    else:
        relative = _joined(gap, ["to"], numerals.cardinals(hour % 12 + 1))
    return _joined(hours, _two_digits(minute, numerals)) + relative


def _fraction(above: int, below: int, numerals: Numerals) -> list[str]:
    forms = _joined(numerals.cardinals(above), numerals.cardinals(below))
    if numerals.language != "en":
        return forms
    parts = {2: ["half"], 4: ["quarter", "fourth"]}.get(below, numerals.ordinals(below))
    if above == 1:
        return _joined(["one", "a", "and a", *[""] * (below == 2)], parts) + forms
    return _joined(["", "and"], numerals.cardinals(above), [f"{part}s" for part in parts]) + forms


def _two_digits(value: int, numerals: Numerals) -> list[str]:
    """Read the last two digits of eight oh five or of nineteen ninety."""
    return numerals.cardinals(value) if value > 9 else _digit_by_digit(f"0{value}", numerals)[::-1]


def _joined(*parts: list[str] | tuple[str, ...]) -> list[str]:
    return [" ".join(filter(None, words)) for words in product(*parts)]
