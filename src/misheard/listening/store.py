"""The file that holds a listening test's answers, and how the workflow reads it."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from misheard.layout import RESPONSE_COLUMNS, Layout
from misheard.listening import roster
from misheard.listening.database import Database, Format

if TYPE_CHECKING:
    import pandas as pd

_SCHEMA = """
CREATE TABLE rotations (            -- a listener's place in the balanced design
    listener TEXT PRIMARY KEY REFERENCES people (pseudonym) ON DELETE CASCADE,
    rotation INTEGER NOT NULL
);
CREATE TABLE presentations (        -- a listener's whole test, fixed when they consent
    listener TEXT NOT NULL REFERENCES people (pseudonym) ON DELETE CASCADE,
    position INTEGER NOT NULL,      -- from 1
    block INTEGER NOT NULL,         -- from 1; 0 is practice
    trial TEXT NOT NULL,
    utterance TEXT NOT NULL,
    snr TEXT NOT NULL,
    vocabulary TEXT NOT NULL,
    signal TEXT NOT NULL,
    checksum TEXT NOT NULL,         -- of the stimulus, before any equalisation
    reference TEXT NOT NULL,        -- the right answer
    PRIMARY KEY (listener, position)
);
CREATE TABLE plays (
    listener TEXT NOT NULL,
    position INTEGER NOT NULL,
    audio TEXT NOT NULL,            -- the file that was sent, relative to this one
    started_at TEXT NOT NULL,
    finished_at TEXT,               -- null if it was cut off
    FOREIGN KEY (listener, position) REFERENCES presentations ON DELETE CASCADE
);
CREATE INDEX plays_of_presentation ON plays (listener, position);
CREATE TABLE answers (
    listener TEXT NOT NULL,
    position INTEGER NOT NULL,
    response TEXT NOT NULL,         -- normalised words or a target label; blank: heard nothing
    given TEXT NOT NULL,            -- the text as typed, or the button's
    response_ms INTEGER,            -- from the end of the first play; null after a reload
    answered_at TEXT NOT NULL,
    PRIMARY KEY (listener, position),
    FOREIGN KEY (listener, position) REFERENCES presentations ON DELETE CASCADE
);
"""
FORMAT = Format("store of listeners' answers", int.from_bytes(b"mshL"), 1, roster.SCHEMA + _SCHEMA)

_COLUMNS = (*RESPONSE_COLUMNS, "response_ms", "replays")
_SCORED_ANSWERS = """
SELECT trial, utterance, snr, vocabulary, signal, checksum, listener, 'listener', 'none', response,
    coalesce(response_ms, ''), count(*) - 1
FROM answers
JOIN presentations USING (listener, position)
JOIN plays USING (listener, position)
JOIN people ON pseudonym = listener
WHERE block > 0 AND NOT set_aside
GROUP BY listener, position
ORDER BY number, position
"""


def store_path(layout: Layout, experiment: str) -> Path:
    return layout.collected / "listening" / experiment / "answers.sqlite"


def read_answers(path: Path) -> "pd.DataFrame":
    """Return a responses table, without practice trials and listeners who were set aside."""
    import pandas as pd  # The Snakefile loads this module, and should start quickly.

    return pd.DataFrame(_scored_answers(path), columns=list(_COLUMNS), dtype=str)


def answers_stamp(path: Path) -> str:
    """Return a digest that changes exactly when `read_answers` would return something else."""
    return hashlib.sha256(repr(_scored_answers(path)).encode()).hexdigest()[:16]


def _scored_answers(path: Path) -> list[list[str]]:
    if not path.exists():
        return []
    with Database(path, FORMAT).reading() as connection:
        return [[str(cell) for cell in row] for row in connection.execute(_SCORED_ANSWERS)]
