"""Where a corpus is and which part of it a study uses."""

from typing import Annotated, Literal

from pydantic import Field

from misheard.settings.base import Settings, UserPath


class LibriSpeech(Settings):
    format: Literal["librispeech"]
    path: UserPath = Field(default="$data_dir")
    subset: str
    utterances: tuple[str, ...] | None = None


Corpus = Annotated[LibriSpeech, Field(discriminator="format")]
