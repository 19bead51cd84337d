"""A whole study: read from its config, and checked before any work."""

from misheard.study.definition import Study
from misheard.study.reading import read_study

__all__ = ["Study", "read_study"]
