"""The people in a store: their pseudonyms, their secret links and their consent."""

import secrets
from sqlite3 import Connection, Row

from misheard.listening.database import now

SCHEMA = """
CREATE TABLE people (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    pseudonym TEXT NOT NULL UNIQUE,
    token TEXT NOT NULL UNIQUE,     -- the secret in their link
    created_at TEXT NOT NULL,       -- all times are ISO 8601, in UTC
    consented_at TEXT,
    consent TEXT,                   -- the text that they agreed to
    settings TEXT,                  -- JSON: the settings that they began under
    set_aside INTEGER NOT NULL DEFAULT 0
);
"""


def new_token() -> str:
    return secrets.token_hex(16)


def add_person(connection: Connection, role: str) -> None:
    """Add someone such as `listener-07`. No number is used twice, even after a deletion."""
    number = connection.execute(
        "INSERT INTO people (pseudonym, token, created_at) VALUES ('', ?, ?)", (new_token(), now())
    ).lastrowid
    connection.execute(
        "UPDATE people SET pseudonym = ? WHERE number = ?", (f"{role}-{number:02}", number)
    )


def find_person(connection: Connection, token: str) -> Row | None:
    return connection.execute("SELECT * FROM people WHERE token = ?", (token,)).fetchone()


def record_consent(connection: Connection, pseudonym: str, consent: str, settings: str) -> bool:
    """Store someone's consent, and return whether it is new."""
    return bool(
        connection.execute(
            "UPDATE people SET consented_at = ?, consent = ?, settings = ?"
            " WHERE pseudonym = ? AND consented_at IS NULL",
            (now(), consent, settings, pseudonym),
        ).rowcount
    )


def set_aside(connection: Connection, pseudonym: str, aside: bool) -> None:
    """Leave someone out of the analysis and close their link, or undo that. Nothing is deleted."""
    connection.execute("UPDATE people SET set_aside = ? WHERE pseudonym = ?", (aside, pseudonym))
