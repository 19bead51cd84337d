"""Where a listening test keeps what it presented, beside its store."""

from collections.abc import Collection
from pathlib import Path

import soundfile

from misheard.files.writing import whole_file
from misheard.scoring.presented import digest, listing
from misheard.stimuli.identity import checksum, fingerprint


def audio_name(stimulus_checksum: str) -> str:
    return f"audio/{stimulus_checksum}.wav"


def frozen_fingerprint(folder: Path, stimulus_checksum: str) -> str:
    """Return the fingerprint of a frozen stimulus, or nothing if it is absent or damaged."""
    try:
        samples, _ = soundfile.read(folder / audio_name(stimulus_checksum), dtype="int16")
    except soundfile.LibsndfileError:
        return ""
    return fingerprint(samples) if checksum(samples) == stimulus_checksum else ""


def freeze_alternatives(folder: Path, alternatives: Collection[str]) -> None:
    """Keep a word list or closed set under its digest, so that a study can be given it again."""
    with whole_file(folder / "alternatives" / f"{digest(alternatives)}.txt") as partial:
        partial.write_text(listing(alternatives), encoding="utf-8")
