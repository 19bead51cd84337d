"""The markup of WSJ's `.dot` transcripts."""

import re
from pathlib import Path

from misheard.language.lexicon import SPOKEN_NOISE
from misheard.language.normalise import entry_words

_TYPOS = {"compaign": "campaign", "reseachers": "researchers"}


def read_dot(path: Path) -> dict[str, str]:
    """Return each utterance's transcript, with its markup."""
    lines = path.read_text("latin-1").splitlines()
    matches = (re.fullmatch(r"(.*)\((\w{8})\)", line.strip()) for line in lines)
    return {match[2].lower(): match[1].strip() for match in matches if match}


def spoken_words(transcript: str) -> str:
    """Return what was said, or nothing for a recording that is marked as bad or empty."""
    tokens = transcript.lower().replace("\\", "").replace("`", "'").split()
    if "[bad_recording]" in tokens:
        return ""
    words = [word for token in tokens for word in _spoken(token)]
    return " ".join(words) if set(words) - {SPOKEN_NOISE} else ""


def _spoken(token: str) -> list[str]:
    if re.fullmatch(r"\[([</].*|.*[>/])\]", token):  # a noise during words
        return []
    if re.fullmatch(r"\[.*\]", token):  # a noise between words
        return [SPOKEN_NOISE]
    if re.search(r"\(.*\)", token):  # a fragment, with the part that went unsaid
        return [SPOKEN_NOISE]
    words = entry_words(re.sub(r"[<>*:!]", "", token), "en")
    return [_TYPOS.get(word, word) for word in words]
