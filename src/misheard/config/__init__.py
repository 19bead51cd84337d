"""A whole study: read from its config, and checked before any work."""

from misheard.config.reading import read_study
from misheard.config.study import Study

__all__ = ["Study", "read_study"]
