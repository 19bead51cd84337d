"""The encodings from before Unicode in which spreadsheets and editors still save each language."""

# Unless older pages are offered too, they pass for the Windows page of their script.
_WESTERN = ("cp1252", "mac-roman", "cp850")
_OLDER_CYRILLIC = ("koi8-u", "cp866", "mac-cyrillic")
_LANGUAGES = {
    ("cp1250", "iso8859-2", "cp852"): "bs cs hr hu pl ro sk sl sq tk",
    ("cp1251", "koi8-r", *_OLDER_CYRILLIC): "ba be bg cv kk ky mk nog ru tt uk",
    ("cp1251", "cp1250", *_OLDER_CYRILLIC): "sr",
    ("cp1253", "iso8859-7"): "el grc",
    ("cp1254",): "az ku tr uz",
    ("cp1255",): "he",
    ("cp1256",): "ar fa sd ug ur",
    ("cp1257",): "et lt ltg lv",
    ("cp1258",): "vi",
    ("cp874",): "th",
    ("cp932", "euc_jis_2004"): "ja",
    ("cp949",): "ko",
    ("gb18030", "big5hkscs"): "cmn zh",
    ("big5hkscs", "gb18030"): "hak yue",
}


def code_pages(language_code: str | None) -> tuple[str, ...]:
    """Return a language's code pages, that of Windows first. With no language, any will do."""
    if language_code is None:
        return tuple(dict.fromkeys([*_WESTERN, *(pages[0] for pages in _LANGUAGES)]))
    language = language_code.lower().partition("-")[0]
    own = (pages for pages, languages in _LANGUAGES.items() if language in languages.split())
    return next(own, _WESTERN)
