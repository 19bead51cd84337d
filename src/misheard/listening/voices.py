"""Which sessions of `misheard record` a corpus comes from, and what has been taken out of them."""

from collections.abc import Iterable
from pathlib import Path
from sqlite3 import Row

from misheard.listening.database import Database
from misheard.listening.recording import FORMAT, STORE_NAME

_PROMPTS = """
SELECT speaker, utterance, text, set_aside OR kept IS NULL AS is_withdrawn
FROM prompts JOIN people ON pseudonym = speaker
"""


def recordings_holding(audio: Iterable[str]) -> set[Path]:
    """Return the stores of the sessions whose takes are among some audio files."""
    folders = {Path(one).parent for one in set(audio)}
    stores = (above / STORE_NAME for folder in folders for above in folder.resolve().parents)
    return set(filter(Path.exists, stores))


def read_prompts(recordings: Path) -> list[Row]:
    """Return each prompt's `speaker`, `utterance` and `text`, and whether it `is_withdrawn`."""
    with Database(recordings, FORMAT).reading() as connection:
        return connection.execute(_PROMPTS).fetchall()


def withdrawn_utterances(audio: Iterable[str]) -> set[str]:
    """Name what a recorded corpus lacks because a talker is set aside or has withdrawn the take."""
    prompts = (row for one in recordings_holding(audio) for row in read_prompts(one))
    return {row["utterance"] for row in prompts if row["is_withdrawn"]}
