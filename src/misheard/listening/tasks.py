"""The two ways of answering: typing a sentence, and choosing among alternatives."""

from collections import Counter
from sqlite3 import Row
from typing import Any

import pandas as pd
from pydantic import BaseModel, Field, NonNegativeInt

from misheard.language.digits import transcript_readings
from misheard.language.lexicon import Lexicon
from misheard.language.pronunciation import Pronouncer
from misheard.listening.refusals import Refusal
from misheard.listening.suggestions import Vocabulary
from misheard.scoring.readings import usual
from misheard.settings.base import Language

MAX_TYPED_CHARACTERS = 20_000
MAX_WORDS_SUGGESTED_FOR = 5


class Reply(BaseModel):
    """What a listener's page sends."""

    position: int = Field(ge=1, lt=2**31)
    text: str = Field(default="", max_length=MAX_TYPED_CHARACTERS)
    heard_nothing: bool = False
    resumed: bool = False
    choice: NonNegativeInt | None = None
    response_ms: int | None = Field(default=None, ge=0, lt=2**53)


class Transcription:
    def __init__(self, lexicons: dict[str, Lexicon], language: Language) -> None:
        self._language = language
        pronouncer = Pronouncer(language)
        self._vocabularies = {size: Vocabulary(one, pronouncer) for size, one in lexicons.items()}

    def question(self, presentation: Row) -> dict[str, Any]:
        return {"vocabulary": presentation["vocabulary"]}

    def words(self, presentation: Row) -> list[str]:
        return self._vocabularies[presentation["vocabulary"]].words

    def check(self, presentation: Row, text: str) -> dict[str, Any]:
        """Return typed text as words, with suggestions for those outside the vocabulary."""
        vocabulary = self._vocabularies[presentation["vocabulary"]]
        words = usual(transcript_readings(text, self._language.code))
        unknown = [word for word in dict.fromkeys(words) if word not in vocabulary]
        return {
            "words": words,
            "unknown": [
                {"word": word, "suggestions": vocabulary.suggest(word)}
                for word in unknown[:MAX_WORDS_SUGGESTED_FOR]
            ],
        }

    def response(self, presentation: Row, reply: Reply) -> tuple[str, str]:
        """Return a reply as it is scored, and as it was given."""
        if reply.heard_nothing:
            return "", ""
        words = usual(transcript_readings(reply.text, self._language.code))
        if not words:
            raise Refusal("nothing_typed")
        for word in words:
            if word not in self._vocabularies[presentation["vocabulary"]]:
                raise Refusal("not_in_list", word=word)
        return " ".join(words), reply.text

    def solution(self, presentation: Row) -> str:
        return presentation["reference"]


class Choice:
    def __init__(self, trials: pd.DataFrame) -> None:
        """Take the whole trials table, so that a test's subset does not narrow the choice."""
        self._set_of = dict(zip(trials["utterance"], trials["closed_set"], strict=True))
        self._buttons = {name: _buttons(items) for name, items in trials.groupby("closed_set")}

    def question(self, presentation: Row) -> dict[str, Any]:
        return {"alternatives": list(self._buttons_for(presentation).values())}

    def response(self, presentation: Row, reply: Reply) -> tuple[str, str]:
        """Return the chosen target label, and the text on its button."""
        buttons = list(self._buttons_for(presentation).items())
        if reply.choice is None or reply.choice >= len(buttons):
            raise Refusal("nothing_chosen")
        return buttons[reply.choice]

    def solution(self, presentation: Row) -> str:
        return self._buttons_for(presentation)[presentation["reference"]]

    def _buttons_for(self, presentation: Row) -> dict[str, str]:
        return self._buttons[self._set_of[presentation["utterance"]]]


def _buttons(items: pd.DataFrame) -> dict[str, str]:
    """Map one set's targets to their spellings, in an order that is the same for all its trials."""
    items = items.sort_values(["text", "target"]).drop_duplicates("target")
    spelled = Counter(items["text"])
    return {
        item.target: item.text if spelled[item.text] == 1 else f"{item.text} /{item.ipa}/"
        for item in items.itertuples()
    }
