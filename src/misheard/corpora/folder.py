"""A user's corpus as a folder of audio files, each with its transcript beside it."""

import logging
import re
from pathlib import Path

from misheard.corpora.entries import Entry, files_below, names_of_files
from misheard.errors import InputError
from misheard.messages import some_of
from misheard.settings.corpora import Folder
from misheard.text_files import read_text

log = logging.getLogger(__name__)

_AUDIO = """.aac .aif .aifc .aiff .au .caf .flac .m4a .mp3 .mp4 .oga .ogg .opus .sph .w64 .wav .webm
    .wma .wv1"""
_TRANSCRIPTS = (".txt", ".lab")


def read(corpus: Folder) -> list[Entry]:
    files = list(files_below(corpus.path))
    audio_suffixes = set(_AUDIO.split())
    recordings = [path for path in files if path.suffix.lower() in audio_suffixes]
    if not recordings:
        raise InputError(f"{corpus.path} is not a folder with audio files")
    transcripts: dict[Path, list[Path]] = {}
    for path in files:
        if path.suffix.lower() in _TRANSCRIPTS:
            stem = path.with_suffix("")
            stem = stem.with_suffix("") if stem.suffix.lower() in audio_suffixes else stem
            transcripts.setdefault(stem, []).append(path)

    if spare := sorted(transcripts.keys() - {audio.with_suffix("") for audio in recordings}):
        log.warning("Text files without audio: %s", some_of(transcripts[one][0] for one in spare))
    names = names_of_files(recordings)
    entries = []
    for audio in recordings:
        text = problem = ""
        try:
            text = _transcript(audio, transcripts.get(audio.with_suffix(""), []))
        except InputError as error:
            problem = str(error)
        entries.append(Entry(names[audio], _speaker(audio, corpus), audio, text, problem=problem))
    return entries


def _transcript(audio: Path, paths: list[Path]) -> str:
    texts = {" ".join(read_text(path).split()) for path in paths}
    if not texts:
        raise InputError(f"{audio} has no transcript {audio.stem}.txt beside it")
    if len(texts) > 1:
        raise InputError(
            f"{audio} has transcripts that differ: {some_of(path.name for path in paths)}"
        )
    text = texts.pop()
    # The times would be taken for spoken numbers.
    if re.match(r"\d+([.,]\d+)? \d+([.,]\d+)? \D", text):
        raise InputError(f"{paths[0]} seems to begin with times; leave only the words, spelled out")
    return text


def _speaker(audio: Path, corpus: Folder) -> str:
    if corpus.speaker_from == "name":
        return re.split("[-_]", audio.stem)[0] or audio.stem
    folders = audio.parent.relative_to(corpus.path).parts
    return folders[0] if folders else corpus.path.resolve().name
