"""The browser tests and the recording page."""

from misheard.settings.base import Settings


class ListeningTest(Settings):
    """What listeners hear and how they answer."""


class Recording(Settings):
    """The prompts that talkers read."""
