"""What listening tests and recording sessions share: people, consent and a store."""

from abc import ABC, abstractmethod
from sqlite3 import Connection, Row
from typing import Any, ClassVar

import pandas as pd

from misheard.listening import roster
from misheard.listening.database import Database
from misheard.settings.listening import ListeningTest, Recording


class Activity(ABC):
    role: ClassVar[str]
    """What its people are called."""
    page: ClassVar[str]
    """The page that their links open."""
    progress_query: ClassVar[str]
    """Gives `done`, `total` and `last_at` for one pseudonym."""

    def __init__(self, name: str, database: Database, settings: ListeningTest | Recording) -> None:
        self.name = name
        self.database = database
        self._settings = settings

    @abstractmethod
    def state(self, pseudonym: str) -> dict[str, Any]:
        """Return what a person's page should show now."""

    @abstractmethod
    def _begin(self, connection: Connection, pseudonym: str) -> None:
        """Lay out the work of someone who has just consented."""

    @abstractmethod
    def _sheets(self, connection: Connection) -> dict[str, pd.DataFrame]:
        """Return what was collected, as named tables."""

    def add_people(self, count: int) -> None:
        with self.database.writing() as connection:
            for _ in range(count):
                roster.add_person(connection, self.role)

    def find(self, token: str) -> Row | None:
        with self.database.reading() as connection:
            return roster.find_person(connection, token)

    def consent(self, pseudonym: str) -> None:
        text, settings = self._settings.consent, self._settings.model_dump_json()
        with self.database.writing() as connection:
            if roster.record_consent(connection, pseudonym, text, settings):
                self._begin(connection, pseudonym)

    def set_aside(self, pseudonym: str, aside: bool) -> None:
        with self.database.writing() as connection:
            roster.set_aside(connection, pseudonym, aside)

    def overview(self) -> dict[str, Any]:
        """Return who is how far, for the experimenter alone: it holds their tokens."""
        with self.database.reading() as connection:
            people = connection.execute("SELECT pseudonym, token, set_aside FROM people").fetchall()
            progress = [
                {**one, **connection.execute(self.progress_query, (one["pseudonym"],)).fetchone()}
                for one in people
            ]
        return {"name": self.name, "role": self.role, "page": self.page, "people": progress}

    def sheets(self) -> dict[str, pd.DataFrame]:
        """Return everything but the tokens, for export."""
        with self.database.reading() as connection:
            people = "SELECT pseudonym, consented_at, consent, settings, set_aside FROM people"
            return {**self._sheets(connection), f"{self.role}s": pd.read_sql(people, connection)}
